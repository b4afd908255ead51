package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const maxAlternatives = 9

// rank makes a board of the candidates whose confidence reaches least. With a
// bound above, it is of those that are withheld, which need not parse.
func (r *run) rank(ctx context.Context, found []candidate, least, most float64) *Board {
	b := &Board{Texts: map[string]string{}}
	if len(r.edits) == 0 {
		return b
	}
	b.LastEdit = Place{r.edits[0].Path, r.edits[0].Span}
	better := r.order(cmp.Or(r.request.Cursor, b.LastEdit))

	byFile := map[string][]candidate{}
	for _, c := range found {
		if c.Confidence >= least || c.Kind == sdk.Veto {
			byFile[c.Path] = append(byFile[c.Path], c)
		}
	}
	var all []candidate
	for path, candidates := range byFile {
		slices.SortStableFunc(candidates, better)
		content := r.snapshot.File(path).Text
		all = append(all, merge(content, choose(content, candidates))...)
	}
	slices.SortFunc(all, better)
	if most > 1 {
		all = r.keepParsing(ctx, all)
	} else {
		all = slices.DeleteFunc(all, func(c candidate) bool { return c.Confidence >= most })
	}

	groups := map[[2]string]int{}
	for _, c := range all {
		s := Suggestion{Change: c.Change, Jump: c.Kind == sdk.Jump, Confidence: c.Confidence, Source: c.source, Reason: c.Reason, Clues: c.Clues, Passes: c.passes, cause: b.LastEdit}
		if i := slices.IndexFunc(r.edits, func(e sdk.Edit) bool { return e.ID == c.Cause }); i >= 0 {
			s.cause = Place{r.edits[i].Path, r.edits[i].Span}
		}
		if key := [2]string{c.source, c.Group}; c.Group != "" && !s.Jump && c.Confidence >= Threshold {
			if groups[key] == 0 {
				groups[key] = len(groups) + 1
			}
			s.Group = groups[key]
		}
		withAlternatives(r.snapshot.File(c.Path).Text, &s, c.alternatives)
		b.All = append(b.All, s)
		r.keepText(b, s.Path)
		r.keepText(b, s.cause.Path)
	}
	r.keepText(b, b.LastEdit.Path)
	return b
}

func (r *run) keepText(b *Board, path string) {
	if f := r.snapshot.File(path); f != nil {
		b.Texts[path] = f.Text
	}
}

// order compares by confidence, then puts first what lies next below the cursor.
func (r *run) order(cursor Place) func(a, b candidate) int {
	away := func(c candidate) int {
		switch {
		case c.Path != cursor.Path:
			return 1 << 30
		case c.End >= cursor.Span.Start:
			return c.End - cursor.Span.Start
		}
		return 1<<24 + cursor.Span.Start - c.End
	}
	return func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.Confidence, a.Confidence), away(a)-away(b), strings.Compare(a.Path, b.Path), a.Start-b.Start,
			strings.Compare(a.source, b.source), strings.Compare(a.Text, b.Text))
	}
}

// choose keeps, of a file's candidates in order of merit, the best for each place.
func choose(content string, candidates []candidate) []candidate {
	var kept, vetoes []candidate
	for _, c := range candidates {
		if c.Kind == sdk.Veto {
			vetoes = append(vetoes, c)
			continue
		}
		if slices.ContainsFunc(vetoes, func(v candidate) bool { return v.source != c.source && c.does(content, v) }) {
			continue
		}
		switch i := slices.IndexFunc(kept, c.collides); {
		case i < 0:
			kept = append(kept, c)
		case c.Kind == sdk.Jump:
		case kept[i].Kind == sdk.Jump: // a text is worth more than a pointer to its place
			kept = slices.DeleteFunc(kept, func(k candidate) bool { return k.Kind == sdk.Jump && c.collides(k) })
			if !slices.ContainsFunc(kept, c.collides) {
				kept = append(kept, c)
			}
		case kept[i].Change == c.Change: // a deduction has the better reason, and its group must stay whole
			if kept[i].imitates && !c.imitates && c.Confidence >= Threshold {
				c.Confidence, c.alternatives = kept[i].Confidence, kept[i].alternatives
				kept[i] = c
			}
		case kept[i].lines == c.lines && len(kept[i].alternatives) < 2*maxAlternatives:
			kept[i].alternatives = append(kept[i].alternatives, c.Change.Change)
		}
	}
	return kept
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

// merge joins the changes of one group on the same or adjacent lines.
func merge(content string, candidates []candidate) []candidate {
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	var merged []candidate
	for _, c := range candidates {
		last := len(merged) - 1
		if last < 0 || !merged[last].joins(c) {
			merged = append(merged, c)
			continue
		}
		m := &merged[last]
		m.Text += content[m.End:c.Start] + c.Text
		m.End, m.lines = c.End, m.lines.Join(c.lines)
		m.Confidence, m.Confirmed, m.alternatives = max(m.Confidence, c.Confidence), m.Confirmed || c.Confirmed, nil
	}
	return merged
}

func (c candidate) joins(next candidate) bool {
	return c.Kind == sdk.Replace && next.Kind == sdk.Replace && c.Group != "" && c.Group == next.Group && c.source == next.source &&
		c.lines.Touches(next.lines) && c.End <= next.Start && onAPar(c.Confidence, next.Confidence)
}

// onAPar reports whether two confidences are both shown, or both withheld and near each other.
func onAPar(a, b float64) bool {
	return min(a, b) >= Threshold || max(a, b) < Threshold && min(a, b) >= 0.6*max(a, b)
}

// withAlternatives gives s other texts. All texts are for one range, which grows if it must.
func withAlternatives(content string, s *Suggestion, others []text.Change) {
	span := s.Span
	for _, other := range others {
		span = span.Join(other.Span)
	}
	over := func(c text.Change) string { return content[span.Start:c.Start] + c.Text + content[c.End:span.End] }
	best := over(s.Change.Change)
	for _, other := range others {
		if t := over(other); t != best && !slices.Contains(s.Alternatives, t) && len(s.Alternatives) < maxAlternatives {
			s.Alternatives = append(s.Alternatives, t)
		}
	}
	if len(s.Alternatives) > 0 {
		s.Span, s.Text = span, best
	}
}
