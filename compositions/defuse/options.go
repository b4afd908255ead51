package defuse

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file knows when a lost parameter may live on in one that holds options, as when f(getter, options) becomes
// f(options) and the body reads options.get. To drop its argument would then lose a value without any error.

// optionWords end the name or the type of a parameter that holds options.
var optionWords = strings.Fields("options opts opt config cfg conf configuration settings params props kwargs")

func holdsOptions(f *sdk.File, p sdk.Param) bool {
	written, _, _ := strings.Cut(p.Type.In(f.Text), "<")
	saysSo := func(name string) bool {
		parts := text.LowerParts(name)
		return len(parts) > 0 && slices.Contains(optionWords, parts[len(parts)-1])
	}
	isTakenApart := strings.HasPrefix(p.Span.In(f.Text), "{")
	return p.Kind != sdk.KeywordRest && (saysSo(p.Name) || saysSo(written) || isTakenApart)
}

// movedInto returns the parameter with options into which the kth old one may have moved.
func (s *signature) movedInto(k int) (sdk.Param, bool) {
	lost := s.was[k].Name
	if slices.Contains(s.from, k) || lost == "" || !mentions(s.Before, s.old, lost) {
		return sdk.Param{}, false // nothing needs a value that was never used
	}
	for _, p := range s.is {
		// While the body still uses the lost name, it is open where the value will come from.
		if holdsOptions(s.Now, p) && (mentions(s.Now, s.now, lost) || s.bodyTurnedTo(p, lost)) {
			return p, true
		}
	}
	return sdk.Param{}, false
}

// bodyTurnedTo reports whether the function now gets from p what it got from a lost parameter: an edit of the body
// has left p where that one was, or reads more of p than before.
func (s *signature) bodyTurnedTo(p sdk.Param, lost string) bool {
	body := text.Span{Start: s.now.ParamList.End, End: max(s.now.Span.End, s.now.ParamList.End)}
	return slices.ContainsFunc(s.Edits, func(e sdk.Edit) bool {
		if !e.Span.Overlaps(body) {
			return false
		}
		// An edit may hold the signature too, whose names do not count.
		now := text.Span{Start: max(e.Span.Start, body.Start), End: min(e.Span.End, body.End)}.In(s.Now.Text)
		replaced := s.Replaced(e)
		was := s.Before.Text[min(max(replaced.Start, s.old.ParamList.End), replaced.End):replaced.End]
		uses := len(text.Find(now, p.Name))
		return uses > len(text.Find(was, p.Name)) || uses > 0 && len(text.Find(was, lost)) > 0
	})
}

// strandedOption says which argument of a call may belong in the options now, or returns "".
func (s *signature) strandedOption(c caller, targets []int) string {
	bound, fits := bind(c.Args, s.was)
	for i, target := range targets {
		if target != dropped || !fits {
			continue
		}
		if p, moved := s.movedInto(bound[i]); moved {
			return "its argument " + excerpt(c.file, c.Args[i].Value) + " may belong in " + excerpt(s.Now, p.Span)
		}
	}
	return ""
}
