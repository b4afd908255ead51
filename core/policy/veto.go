package policy

import (
	"slices"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// Vetoes returns those of some candidates that say where a change would be wrong.
func Vetoes(candidates []suggest.Scored) []suggest.Scored {
	var vetoes []suggest.Scored
	for _, c := range candidates {
		if c.Action == sdk.Veto {
			vetoes = append(vetoes, c)
		}
	}
	return vetoes
}

// IsVetoed reports whether another source has ruled out a candidate. content is the text of its file.
func IsVetoed(content string, c suggest.Scored, vetoes []suggest.Scored) bool {
	for i := range vetoes {
		if vetoes[i].Touches(c.Lines) && rulesOut(content, vetoes[i], c) {
			return true
		}
	}
	return false
}

func rulesOut(content string, veto, c suggest.Scored) bool {
	if veto.Path != c.Path || veto.Source == c.Source {
		return false
	}
	if c.Kind == suggest.Deduction {
		return c.Confidence <= veto.Confidence && makesChange(content, c, veto)
	}
	// A veto marks a namesake. Its line looks like work to a model, and a guess from the same edit would only
	// rename it in another spelling.
	barredFromLine := c.FromModel || c.Cause == veto.Cause
	return barredFromLine && c.Lines.Contains(veto.Span) || makesChange(content, c, veto)
}

// makesChange reports whether c makes a vetoed change, alone or among others.
func makesChange(content string, c, veto suggest.Scored) bool {
	if c.Change == veto.Change {
		return true
	}
	if !c.Contains(veto.Span) {
		return false
	}
	before := text.Lex(content, c.Span)
	after := text.LexAll(c.Text)
	i := slices.IndexFunc(before, func(t text.Token) bool { return t.Span() == veto.Span })
	if i >= 0 && len(before) == len(after) {
		return after[i].Text == veto.Text
	}
	vetoed := text.Texts(text.LexAll(veto.Text))
	return slices.ContainsFunc(text.Diff(text.Texts(before), text.Texts(after)), func(h text.Hunk) bool {
		isAtVeto := !h.Old.Empty() && before[h.Old.Start].Span().Join(before[h.Old.End-1].Span()) == veto.Span
		return isAtVeto && slices.Equal(text.Texts(after[h.New.Start:h.New.End]), vetoed)
	})
}
