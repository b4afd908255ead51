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
		// Nor may the edit be repeated in another spelling on the line of a namesake.
		if slices.ContainsFunc(vetoes, func(v candidate) bool {
			return v.source != c.source && (c.does(content, v) || c.imitates && c.Cause == v.Cause && c.lines.Contains(v.Span))
		}) {
			continue
		}
		switch i := slices.IndexFunc(kept, c.collides); {
		case i < 0:
			kept = append(kept, c)
		case c.Kind == sdk.Jump && kept[i].Kind == sdk.Jump && kept[i].guesses() && !c.guesses() && c.Confidence >= threshold:
			c.Confidence, c.bonus = kept[i].Confidence, kept[i].bonus // a deduction has the better reason
			kept[i] = c
		case c.Kind == sdk.Jump, kept[i].Kind == sdk.Jump && c.Confidence < threshold:
		case kept[i].Kind == sdk.Jump: // a likely text is worth more than a pointer to its place
			kept = slices.DeleteFunc(kept, func(k candidate) bool { return k.Kind == sdk.Jump && c.collides(k) })
			if !slices.ContainsFunc(kept, c.collides) {
				kept = append(kept, c)
			}
		case kept[i].guesses() && c.deduces() && c.Confidence >= threshold:
			if guess := kept[i]; guess.lines == c.lines && guess.Change != c.Change {
				c.rivals = slices.Concat(c.rivals, []candidate{guess}, guess.rivals)
			}
			c.Confidence, c.bonus = kept[i].Confidence, kept[i].bonus
			kept = append(slices.DeleteFunc(kept, func(k candidate) bool { return k.guesses() && c.collides(k) }), c)
			if slices.ContainsFunc(kept[:len(kept)-1], c.collides) {
				kept = kept[:len(kept)-1]
			}
		case kept[i].Change == c.Change: // a deduction has the better reason, and its group must stay whole
			if kept[i].source != c.source {
				kept[i].backers++
			}
			if kept[i].imitates && c.deduces() && c.Confidence >= threshold {
				c.Confidence, c.bonus, c.rivals, c.backers = kept[i].Confidence, kept[i].bonus, kept[i].rivals, kept[i].backers
				kept[i] = c
			}
		case kept[i].lines == c.lines && len(kept[i].rivals) < 2*maxAlternatives:
			kept[i].rivals = slices.Concat(kept[i].rivals, []candidate{c}, c.rivals)
		}
	}
	return kept
}

// guesses reports whether c is a model's, and deduces whether it follows from the code.
func (c candidate) guesses() bool {
	return c.source == feature.Locator || c.source == Generator || c.source == Endpoint
}

func (c candidate) deduces() bool { return !c.guesses() && !c.imitates }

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

// merge joins the changes of one group on the same or adjacent lines.
func merge(content string, candidates []candidate, threshold float64) []candidate {
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	var merged []candidate
	for _, c := range candidates {
		last := len(merged) - 1
		if last < 0 || !merged[last].joins(c, threshold) {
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

func (c candidate) joins(next candidate, threshold float64) bool {
	return c.Kind == sdk.Replace && next.Kind == sdk.Replace && c.Group != "" && c.Group == next.Group && c.source == next.source &&
		c.lines.Touches(next.lines) && c.End <= next.Start && onAPar(c.Confidence, next.Confidence, threshold)
}

// onAPar reports whether two confidences are both shown, or both withheld and near each other.
func onAPar(a, b, threshold float64) bool {
	return min(a, b) >= threshold || max(a, b) < threshold && min(a, b) >= 0.6*max(a, b)
}
