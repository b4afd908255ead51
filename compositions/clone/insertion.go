package clone

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// insertions returns the gaps whose neighbours are like those of the lines that x inserted.
func (c *corpus) insertions(x *example) []site {
	at := x.page.linesOf(x.at)
	var sites []site
	for _, step := range []int{-1, 1} {
		neighbour := x.page.nonBlank(at.End, 1)
		if step < 0 {
			neighbour = x.page.nonBlank(at.Start-1, -1)
		}
		// A lone bracket is found by the line beyond it.
		anchor := neighbour
		for range 2 {
			if !slices.ContainsFunc(x.page.words(line(anchor)), text.IsWord) {
				anchor = x.page.nonBlank(anchor+step, step)
			}
		}
		words := x.page.words(line(anchor))
		keys := c.rarest(slices.DeleteFunc(slices.Clone(words), func(t string) bool { return !text.IsWord(t) }), 4)
		offset := at.End - anchor
		if step < 0 {
			offset = at.Start - anchor
		}
		var leads []lead
		anchorPhrase := c.phraseAt(x.page, line(anchor))
		brackets := imbalance(x.page.words(line(neighbour)))
		for _, p := range c.akin(x) {
			for _, n := range p.holding(keys) {
				like := c.likenessOf(anchorPhrase, c.phraseAt(p, line(n)))
				if like >= leastLikeness+0.1 && n+offset >= 0 && n+offset <= p.count() &&
					brackets == imbalance(p.words(line(n+neighbour-anchor))) {
					leads = append(leads, lead{p, n, like})
				}
			}
		}
		for _, l := range c.likeliest(x, byInsertion, leads) {
			if shape(words, l.page.words(line(l.line)), l.page.Language.IsKeyword) < leastShape {
				continue
			}
			if s, ok := c.insertAt(x, l.page, l.line+offset, anchor, l.line); ok {
				sites = append(sites, s)
			}
		}
	}
	return sites
}

// insertAt returns the site for x's lines before line gap of p, where line n stands for x's line anchor.
func (c *corpus) insertAt(x *example, p *page, gap, anchor, n int) (site, bool) {
	at := x.page.linesOf(x.at)
	var known names
	pairs := [][2]int{{anchor, n}, {x.page.nonBlank(at.Start-1, -1), p.nonBlank(gap-1, -1)}, {x.page.nonBlank(at.End, 1), p.nonBlank(gap, 1)}}
	for _, pair := range pairs {
		here, there := x.page.words(line(pair[0])), p.read(line(pair[1]))
		if tokens := text.LexAll(there); shape(here, text.Texts(tokens), p.Language.IsKeyword) >= leastShape {
			known = append(known, p.quotes().namesOf(here, tokens, there, align(here, text.Texts(tokens)))...)
		}
	}
	carried := known.carry(x.now)
	lines := reindentLines(carried, x.page.marginOf(x.page.read(line(anchor))), p.marginOf(p.read(line(n))))
	s := site{example: x, page: p, way: byInsertion, lines: text.Span{Start: gap, End: gap}}
	s.change = text.Change{Span: p.span(s.lines), Text: lines}
	s.clues[lineLikeness] = c.lineLikeness(x.page, anchor, p, n)
	s.clues[coreMass] = min(s.clues[lineLikeness]*c.mass(p.words(line(n))), 2)
	s.clues[holesDiffer] = yes(carried != x.now)
	s.clues[sameShape] = yes(p.hasShape(line(n), x.page.words(line(anchor))))
	s.clues[usesNeighbour] = yes(slices.ContainsFunc(c.rarest(p.words(line(n)), 3), func(w string) bool { return text.IsName(w) && text.Words(lines)[w] }))
	s.clues[twinEntries] = yes(shape(x.page.words(line(anchor)), x.page.words(line(x.page.nonBlank(at.Start, 1))), p.Language.IsKeyword) > 0.8)
	return s, text.LineStart(p.Text, s.change.Start) == s.change.Start && !c.present(p, gap, lines)
}

// present reports whether lines like some new ones stand at a gap already.
func (c *corpus) present(p *page, gap int, lines string) bool {
	key := c.heaviestLine(lines)
	reach := strings.Count(lines, "\n") + 3
	for n := gap - reach; n < gap+reach; n++ {
		if c.isLikerThan(key, c.phraseAt(p, line(n)), 0.9) {
			return true
		}
	}
	return false
}

// heaviestLine returns the line of a text that tells most. Most sites of an example insert the same text.
func (c *corpus) heaviestLine(lines string) phrase {
	heaviest, known := c.heaviest[lines]
	if known {
		return heaviest
	}
	for l := range strings.Lines(lines) {
		if p := c.phraseOf(text.TokenTexts(l)); p.mass > heaviest.mass {
			heaviest = p
		}
	}
	c.heaviest[lines] = heaviest
	return heaviest
}
