package engine

import (
	"cmp"
	"slices"

	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file settles between the candidates for one place.

// choose keeps, of a file's candidates in order of merit, the best for each place.
func choose(content string, candidates []candidate, threshold float64) []candidate {
	var kept, vetoes []candidate
	for _, c := range candidates {
		if c.Kind == sdk.Veto {
			vetoes = append(vetoes, c)
			continue
		}
		if slices.ContainsFunc(vetoes, func(v candidate) bool { return c.isVetoed(content, v) }) {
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
		case c.Confidence >= threshold && c.explains(*first):
			if first.Change == c.Change {
				c.rivals = first.rivals
			} else if c.Kind != sdk.Jump && first.lines == c.lines {
				c.rivals = slices.Concat(c.rivals, []candidate{*first}, first.rivals)
			}
			c.Confidence, c.bonus, c.backers = first.Confidence, first.bonus, first.backers
			kept = replace(kept, c, c.explains)
		case c.Kind == sdk.Jump:
		case first.Kind == sdk.Jump:
			if c.Confidence >= threshold { // a likely text is worth more than a pointer to its place
				kept = replace(kept, c, func(k candidate) bool { return k.Kind == sdk.Jump })
			}
		case first.Change != c.Change && first.lines == c.lines && len(first.rivals) < 2*maxAlternatives:
			first.rivals = slices.Concat(first.rivals, []candidate{c}, c.rivals)
		}
	}
	return kept
}

// explains reports whether c has the better reason for the place of o: any other goes before a
// guess at a place, and a deduction before a guess at a text and before a clone that says the same.
func (c candidate) explains(o candidate) bool {
	if c.Kind == sdk.Jump || o.Kind == sdk.Jump {
		return c.Kind == o.Kind && o.guesses() && !c.guesses()
	}
	return c.deduces() && (o.guesses() || o.imitates && o.Change == c.Change)
}

// replace puts c in the place of those that it meets, unless one of them does not give way.
func replace(kept []candidate, c candidate, givesWay func(candidate) bool) []candidate {
	if slices.ContainsFunc(kept, func(k candidate) bool { return c.collides(k) && !givesWay(k) }) {
		return kept
	}
	return append(slices.DeleteFunc(kept, c.collides), c)
}

// guesses reports whether c is a model's, and deduces whether it follows from the code.
func (c candidate) guesses() bool {
	return c.source == feature.Locator || c.source == Generator || c.source == Endpoint
}

func (c candidate) deduces() bool { return !c.guesses() && !c.imitates }

// isVetoed reports whether another source has ruled c out. Nor may a guess touch the line of a namesake, or a clone respell it.
func (c candidate) isVetoed(content string, veto candidate) bool {
	onItsLine := c.guesses() || c.imitates && c.Cause == veto.Cause
	return veto.Kind == sdk.Veto && veto.Path == c.Path && veto.source != c.source && (onItsLine && c.lines.Contains(veto.Span) || c.does(content, veto))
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
	if c.Kind == sdk.Jump || o.Kind == sdk.Jump {
		return c.lines.Overlaps(o.lines) || c.lines == o.lines
	}
	if c.lines.Empty() != o.lines.Empty() {
		return c.lines.Overlaps(o.lines) // lines can be inserted next to changed ones
	}
	return c.Touches(o.Span) && (c.lines.Overlaps(o.lines) || c.lines == o.lines)
}

// merge joins the neighbours that belong together, if they are on a par.
func merge(content string, candidates []candidate, threshold float64, belong func(c, next candidate) bool) []candidate {
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	var merged []candidate
	for _, c := range candidates {
		last := len(merged) - 1
		if last < 0 || !belong(merged[last], c) || !onAPar(merged[last].Confidence, c.Confidence, threshold) {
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
	return c.Kind == sdk.Replace && next.Kind == sdk.Replace && c.Group != "" && c.Group == next.Group && c.source == next.source &&
		c.lines.Touches(next.lines) && c.End <= next.Start
}

// oneSuggestion also holds for adjacent lines that a composition points at for one reason. The ranker judges them singly.
func oneSuggestion(c, next candidate) bool {
	return oneHunk(c, next) || c.Kind == sdk.Jump && next.Kind == sdk.Jump && !c.guesses() && c.source == next.source &&
		c.Cause == next.Cause && c.Reason == next.Reason && !c.Empty() && !next.Empty() && c.End == next.Start
}

// onAPar reports whether two confidences are both shown, or both withheld and near each other.
func onAPar(a, b, threshold float64) bool {
	return min(a, b) >= threshold || max(a, b) < threshold && min(a, b) >= 0.6*max(a, b)
}
