package engine

import (
	"cmp"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file settles between the candidates for one place.

// A deduction without a text that is this sure says that no text is safe at its place.
const sure = 0.5

// choose keeps, of a file's candidates in order of merit, the best for each place.
func choose(content string, candidates []candidate, shows func(candidate) bool) []candidate {
	var kept, notices []candidate
	vetoes := slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool { return c.Kind != sdk.Veto })
	for _, c := range candidates {
		if c.Kind == sdk.Veto || slices.ContainsFunc(vetoes, func(v candidate) bool { return c.isVetoed(content, v) }) {
			continue
		}
		if c.notice {
			if !slices.ContainsFunc(notices, func(o candidate) bool { return o.Reason == c.Reason }) {
				notices = append(notices, c)
			}
			continue
		}
		i := slices.IndexFunc(kept, c.collides)
		if i < 0 {
			kept = append(kept, c)
			continue
		}
		first := &kept[i]
		if first.Change == c.Change && first.source != c.source && c.Kind != sdk.Jump {
			first.backers++
		}
		switch {
		case shows(c) && c.explains(*first):
			c.Confidence, c.bonus, c.backers = first.Confidence, first.bonus, first.backers
			kept = replace(kept, c, c.explains)
		case c.Kind == sdk.Jump:
		case first.Kind == sdk.Jump:
			if shows(c) { // a likely text is worth more than a pointer to its place
				kept = replace(kept, c, func(k candidate) bool { return k.Kind == sdk.Jump && (k.Guess || !c.Guess || k.Confidence < sure) })
			}
		case first.Change != c.Change && first.lines == c.lines && len(first.rivals) < 2*maxAlternatives:
			first.rivals = slices.Concat(first.rivals, []candidate{c}, c.rivals)
		}
	}
	return append(kept, notices...)
}

// explains reports whether c has the better reason for the place of o: a composition's goes before the locator's.
func (c candidate) explains(o candidate) bool {
	return c.Kind == sdk.Jump && o.Kind == sdk.Jump && o.modelled && !c.modelled
}

// replace puts c in the place of those that it meets, unless one of them does not give way.
func replace(kept []candidate, c candidate, givesWay func(candidate) bool) []candidate {
	if slices.ContainsFunc(kept, func(k candidate) bool { return c.collides(k) && !givesWay(k) }) {
		return kept
	}
	return append(slices.DeleteFunc(kept, c.collides), c)
}

// isVetoed reports whether another source has ruled c out. A veto holds against every guess, and against a weaker deduction.
// Nor may a model touch the line of a namesake, or a guess from the same cause respell it.
func (c candidate) isVetoed(content string, veto candidate) bool {
	if veto.Kind != sdk.Veto || veto.Path != c.Path || veto.source == c.source || !c.Guess && c.Confidence > veto.Confidence {
		return false
	}
	onItsLine := c.modelled || c.Guess && c.Cause == veto.Cause
	return onItsLine && c.lines.Contains(veto.Span) || c.does(content, veto)
}

// does reports whether c makes a vetoed change, alone or among other swaps of one token for another.
func (c candidate) does(content string, veto candidate) bool {
	if c.Change == veto.Change || !c.Contains(veto.Span) {
		return c.Change == veto.Change
	}
	was, is := text.Lex(content, c.Span), text.LexAll(c.Text)
	i := slices.IndexFunc(was, func(t text.Token) bool { return t.Span() == veto.Span })
	return i >= 0 && len(was) == len(is) && is[i].Text == veto.Text
}

func (c candidate) collides(o candidate) bool {
	if c.Kind != o.Kind && c.source == o.source && !c.Guess && !o.Guess {
		return false // its source has a text for one part of the line, and points at another
	}
	if c.Kind == sdk.Jump || o.Kind == sdk.Jump {
		return c.lines.Overlaps(o.lines) || c.lines == o.lines
	}
	if c.lines.Empty() != o.lines.Empty() {
		return c.lines.Overlaps(o.lines) // lines can be inserted next to changed ones
	}
	return c.Touches(o.Span) && (c.lines.Overlaps(o.lines) || c.lines == o.lines)
}

// merge joins the neighbours that belong together, if they are on a par.
func merge(content string, candidates []candidate, shows func(candidate) bool, belong func(c, next candidate) bool) []candidate {
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	var merged []candidate
	for _, c := range candidates {
		last := len(merged) - 1
		if last < 0 || !belong(merged[last], c) || !onAPar(merged[last], c, shows) {
			merged = append(merged, c)
			continue
		}
		m := &merged[last]
		m.Text += content[m.End:c.Start] + c.Text
		m.End, m.lines = c.End, m.lines.Join(c.lines)
		m.Confidence, m.bonus, m.Confirmed = max(m.Confidence, c.Confidence), max(m.bonus, c.bonus), m.Confirmed || c.Confirmed
		m.rivals, m.parts = nil, m.parts+1+c.parts
	}
	return merged
}

// oneHunk reports whether two changes are of one group, on the same or adjacent lines.
func oneHunk(c, next candidate) bool {
	return c.Kind == sdk.Replace && next.Kind == sdk.Replace && c.Group != "" && c.Group == next.Group && c.Guess == next.Guess && c.source == next.source &&
		c.lines.Touches(next.lines) && c.End <= next.Start
}

// oneSuggestion also holds for adjacent lines that a composition points at for one reason. The ranker judges them singly.
func oneSuggestion(c, next candidate) bool {
	return oneHunk(c, next) || c.Kind == sdk.Jump && next.Kind == sdk.Jump && !c.modelled && c.Guess == next.Guess && !c.notice && !next.notice && c.source == next.source &&
		c.Cause == next.Cause && c.Reason == next.Reason && !c.Empty() && !next.Empty() && c.End == next.Start
}

// onAPar reports whether two candidates are both shown, or both withheld and near each other.
func onAPar(a, b candidate, shows func(candidate) bool) bool {
	return shows(a) && shows(b) || !shows(a) && !shows(b) && min(a.Confidence, b.Confidence) >= 0.6*max(a.Confidence, b.Confidence)
}
