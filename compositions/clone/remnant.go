package clone

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// A name on more lines than this is not being done away with.
const maxRemnants = 12

// remnants returns the entries that still have a rare name which x has removed, each to be deleted.
func (c *corpus) remnants(x *example) []site {
	kept := text.Words(x.now)
	gone := slices.DeleteFunc(slices.Clone(x.was), func(t string) bool {
		return kept[t] || !text.IsName(t) || len(t) < 3 || x.page.Language.IsKeyword(t) || c.frequency(t) > maxRemnants
	})
	adds := func(h text.Hunk) bool { return !h.New.Empty() }
	if len(kept) > 0 && slices.ContainsFunc(text.Diff(x.was, text.TokenTexts(x.now)), adds) {
		return nil
	}
	var sites []site
	for _, name := range c.rarest(gone, 3) {
		for _, p := range c.akin(x) {
			for _, n := range p.holding([]string{name}) {
				s := site{example: x, page: p, way: byRemnant, lines: p.entry(n)}
				s.change.Span = p.span(s.lines)
				at := slices.Index(p.words(line(n)), name)
				if item, listed := p.itemAt(p.token(p.firsts[n] + at)); listed {
					s.lines, s.change.Span, s.clues[partOfLine] = line(n), withComma(p.Text, item), 1
				} else if s.lines.Len() > maxLines || imbalance(p.words(s.lines)) != [2]int{} {
					continue
				}
				s.clues[coreMass], s.clues[manyParts] = c.weight(name), yes(len(text.LowerParts(name)) > 1)
				s.clues[inList] = yes(at <= 2)
				s.clues[sameRight], s.declares = yes(x.deletes()), name
				sites = append(sites, s)
			}
		}
	}
	return sites
}

// withComma widens an item of a list by the comma after it, or for the last one by that before it.
func withComma(s string, item text.Span) text.Span {
	if rest, follows := strings.CutPrefix(s[item.End:], ","); follows {
		return text.Span{Start: item.Start, End: len(s) - len(strings.TrimLeft(rest, " "))}
	}
	return text.Span{Start: len(strings.TrimRight(s[:item.Start], ", ")), End: item.End}
}
