package clone

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// layout returns the tokens of lines that begin with a line break. Each break,
// with the indentation after it, is a token too, so that a merge carries it over.
func layout(s string) []text.Token {
	tokens := make([]text.Token, 0, len(s)/3+4)
	for at := 0; at < len(s); {
		body, _, _ := strings.Cut(s[at+1:], "\n")
		end := at + 1 + len(body)
		tokens = append(tokens, text.Token{Start: at, Text: "\n" + text.Indent(s[at+1:end])})
		for t := range text.Tokens(s[at:end]) {
			t.Start += at
			tokens = append(tokens, t)
		}
		at = end
	}
	return tokens
}

// align diffs two runs of tokens. Those that differ only in their words are laid side by side.
func align(a, b []string) []text.Hunk {
	if !slices.EqualFunc(a, b, func(x, y string) bool { return x == y || text.IsWord(x) && text.IsWord(y) }) {
		return text.Diff(a, b)
	}
	var hunks []text.Hunk
	for i := range a {
		if a[i] != b[i] {
			hunks = append(hunks, text.Hunk{Old: line(i), New: line(i)})
		}
	}
	return hunks
}

// merge makes at target the changes that lead from old to now. All are whole
// lines at one margin. lost is the tokens in which target differs and which the changes remove.
func (q quotes) merge(old, now, target string) (result string, lost []string, ok bool) {
	old, now, target = "\n"+old, "\n"+now, "\n"+target
	o, n, t := layout(old), layout(now), layout(target)
	was, is, there := text.Texts(o), text.Texts(n), text.Texts(t)
	differences := align(was, there)
	names := q.namesOf(was, t, target, differences)

	// across returns the index in target of a boundary between old tokens.
	across := func(i int, afterInserted bool) (int, bool) {
		shift := 0
		for _, d := range differences {
			switch {
			case d.Old.End < i || d.Old.End == i && (!d.Old.Empty() || afterInserted):
				shift = d.New.End - d.Old.End
			case d.Old.Start < i:
				return 0, false
			}
		}
		return i + shift, true
	}
	var changes []text.Change
	for _, h := range text.Diff(was, is) {
		h = slideLeft(was, is, h)
		beforeCloser := h.Old.Empty() && h.Old.Start < len(was) && (isCloser(was[h.Old.Start]) || strings.ContainsAny(was[h.Old.Start][:1], ",;\n"))
		start, fromOK := across(h.Old.Start, !h.Old.Empty() || beforeCloser)
		end, toOK := across(h.Old.End, beforeCloser)
		if !fromOK || !toOK || end < start {
			return "", nil, false
		}
		for _, d := range differences {
			if d.Old.Overlaps(h.Old) && (d.Old.Empty() || len(occurrences(is, of(was, d.Old))) == 0 && !names.carriesPart(of(was, d.Old), of(is, h.New))) {
				lost = append(append(lost, of(was, d.Old)...), of(there, d.New)...)
			}
		}
		from := between(now, n, h.New)
		changes = append(changes, text.Change{Span: between(target, t, text.Span{Start: start, End: end}), Text: names.carry(from.In(now))})
	}
	if !text.Valid(target, changes...) {
		return "", nil, false
	}
	result = text.Apply(target, changes...)
	ok = imbalance(text.TokenTexts(result)) == imbalance(there) || imbalance(was) != imbalance(is)
	return strings.TrimPrefix(result, "\n"), lost, ok
}

// slideLeft makes inserted lines begin with their break, where a diff has cut them elsewhere.
func slideLeft(was, is []string, h text.Hunk) text.Hunk {
	for moved := h; h.Old.Empty() && moved.New.Start > 0 && moved.Old.Start > 0 && is[moved.New.Start-1] == is[moved.New.End-1] && was[moved.Old.Start-1] == is[moved.New.Start-1]; {
		if moved = (text.Hunk{Old: moved.Old.Shift(-1), New: moved.New.Shift(-1)}); is[moved.New.Start][0] == '\n' {
			return moved
		}
	}
	return h
}

// between returns the bytes of some tokens with the space on both sides.
func between(s string, tokens []text.Token, run text.Span) text.Span {
	span := text.Span{End: len(s)}
	if run.Start > 0 {
		span.Start = tokens[run.Start-1].End()
	}
	if run.End < len(tokens) {
		span.End = tokens[run.End].Start
	}
	return span
}
