package migration

import (
	"context"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file keeps other sources from reading the examples more widely than the rule does. To them, the removal of
// "typing." before Iterator is a reason to remove it before cast.

const (
	// Other sources look about so far for what an edit has removed.
	maxVetoedFiles = 40
	maxVetoes      = 400
	// Lines with so many different words are not the same as an example's by chance.
	wordsOfCopy = 7
)

// vetoes returns one for each place that has the tokens which the rule removes, and is no site.
func (s *search) vetoes(ctx context.Context, found []fileSites) ([]sdk.Suggestion, error) {
	x := s.example
	i := slices.IndexFunc(x.hunks, func(h stretch) bool { return h.old.size() > 0 })
	if i < 0 {
		return s.vetoesOfInsertion(found), nil
	}
	removed := x.before.texts(x.hunks[i].old)
	words := slices.DeleteFunc(slices.Clone(removed), func(token string) bool { return !text.IsName(token) })
	files, err := s.filesWith(ctx, words, found)
	if err != nil {
		return nil, err
	}
	veto := sdk.Suggestion{Kind: sdk.Veto, Cause: s.suggestion().Cause}
	veto.Text = x.after.spanOf(x.hunks[i].now).In(x.after.Text)
	phrase := phraseOf(removed)
	var vetoes []sdk.Suggestion
	for _, f := range files {
		for _, at := range phrase.FindAllStringIndex(f.Text, -1) {
			veto.Path = f.Path
			veto.Span = text.Span{Start: at[0], End: at[1]}
			if len(vetoes) < maxVetoes && !cutsWord(f.Text, at[0]) && !cutsWord(f.Text, at[1]) && s.rulesOut(f, veto.Span) {
				vetoes = append(vetoes, veto)
			}
		}
	}
	return vetoes, nil
}

// vetoesOfInsertion returns the rule's own change for the places that it has refused.
func (s *search) vetoesOfInsertion(found []fileSites) []sdk.Suggestion {
	var vetoes []sdk.Suggestion
	veto := sdk.Suggestion{Kind: sdk.Veto, Cause: s.suggestion().Cause}
	for _, f := range found {
		for _, m := range f.refused[:min(len(f.refused), maxVetoes-len(vetoes))] {
			if s.isInCopy(f.Text, m.span()) {
				continue
			}
			veto.Change = sdk.Change{Path: f.Path, Change: text.Change{Span: m.span(), Text: s.render(m, nil)}}
			vetoes = append(vetoes, veto)
		}
	}
	return vetoes
}

// filesWith returns the files that were scanned, and the nearest that have some words and cannot have a site.
func (s *search) filesWith(ctx context.Context, words []string, found []fileSites) ([]fileSites, error) {
	if len(words) == 0 || !s.isExact() {
		return found, nil
	}
	hits, err := s.pass.Search(ctx, sdk.Query{Words: words, Near: s.examples[0].edit.Path, Limit: maxVetoedFiles})
	if err != nil {
		return nil, err
	}
	files, err := s.pass.Files(ctx, sdk.FilesQuestion{Paths: hits[0].Paths})
	var all []fileSites
	for _, f := range files {
		if i := slices.IndexFunc(found, func(other fileSites) bool { return other.Path == f.Path }); i >= 0 {
			all = append(all, found[i])
		} else if !s.phrase.MatchString(f.Text) {
			all = append(all, fileSites{code: &code{File: f}})
		}
	}
	return all, err
}

// isExact reports whether the examples agree on all that the rule prescribes. If they differ in a name, or have one
// variable by chance, the user may well mean more than they have shown.
func (r *rule) isExact() bool {
	for hole, kind := range r.holes {
		isOnModule := r.hasModuleAt(0)
		if !r.open[hole] && !isOnModule && (len(r.seen[hole]) > 1 || kind == receiverHole) {
			return false
		}
	}
	return true
}

func (s *search) rulesOut(f fileSites, span text.Span) bool {
	next := sort.Search(len(f.sites), func(i int) bool { return f.sites[i].span().Start >= span.End })
	// Sites nest, so the nearest one before need not be the one around.
	const maxNesting = 16
	if slices.ContainsFunc(f.sites[max(0, next-maxNesting):next], func(s site) bool { return s.span().Overlaps(span) }) {
		return false
	}
	isRefused := func(m match) bool { return m.span().Overlaps(span) }
	isWider := s.isExact() || f.Facts.InProse(span.Start) || slices.ContainsFunc(f.refused, isRefused)
	return isWider && !s.isInCopy(f.Text, span)
}

// isInCopy reports whether a span lies in a copy of all the lines that an example's edit has replaced. To repeat the
// edit there is no wider reading, even where the rule fails, as it does if the copy has declarations of its own.
func (r *rule) isInCopy(content string, span text.Span) bool {
	return slices.ContainsFunc(r.examples, func(x *example) bool {
		lines := strings.TrimSpace(x.edit.Before)
		around := content[max(0, span.Start-len(lines)):min(len(content), span.End+len(lines))]
		return strings.Contains(around, lines) && len(text.Words(lines)) >= wordsOfCopy
	})
}

func cutsWord(content string, offset int) bool {
	return offset > 0 && offset < len(content) && text.IsWordByte(content[offset-1]) && text.IsWordByte(content[offset])
}

// phraseOf matches some tokens in any layout. It leaves the ends of words to [cutsWord], since a pattern that begins
// with a literal is found many times faster.
func phraseOf(tokens []string) *regexp.Regexp {
	quoted := make([]string, len(tokens))
	for i, token := range tokens {
		quoted[i] = regexp.QuoteMeta(strings.ToValidUTF8(token, ""))
	}
	return regexp.MustCompile(strings.Join(quoted, `\s*`))
}
