package paste

import (
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// shieldSource vetoes the block's swaps in the lines that it was copied from. To other sources those lines look like
// the best place there is to repeat the edit.
func (b *block) shieldSource() []sdk.Suggestion {
	if !b.IsCopy() || len(b.swaps) == 0 {
		return nil
	}
	f := b.project.file(b.SourcePath)
	if f == nil || !b.Source.Fits(f.Text) {
		return nil
	}
	source := newBlock(b.project, f, sdk.Paste{Path: f.Path, Span: b.Source, Original: b.Source.In(f.Text)})
	var rules []rule
	seen := map[pair]bool{}
	for _, s := range b.swaps {
		if words := (pair{s.old, s.now}); !seen[words] && len(seen) < maxSwaps && !b.isRenamedElsewhere(s) {
			seen[words] = true
			rules = append(rules, b.rulesOf(&example{swap: s, role: plain})...)
		}
	}
	var vetoes []sdk.Suggestion
	for _, s := range source.sites(rules) {
		veto := sdk.Suggestion{Kind: sdk.Veto, Confidence: 1, Cause: b.Cause}
		veto.Path = f.Path
		veto.Change.Change = s.Change
		vetoes = append(vetoes, veto)
	}
	return vetoes
}

// isRenamedElsewhere reports whether the user has made the same swap outside all pastes. It is then a real rename,
// which reaches the copy and its source alike.
func (b *block) isRenamedElsewhere(s swap) bool {
	pass := b.project.pass
	for _, edit := range pass.Edits {
		if edit.FromGuess || len(text.Find(edit.Before, s.old)) == 0 {
			continue
		}
		for _, other := range edit.Swaps() {
			if other.Old == s.old && other.New == s.now && !inPaste(pass, other.Path, other.Span) {
				return true
			}
		}
	}
	return false
}

func inPaste(pass *sdk.Pass, path string, span text.Span) bool {
	for _, paste := range pass.Pastes {
		if paste.Contains(path, span) {
			return true
		}
	}
	return false
}
