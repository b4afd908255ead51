package clone

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// maxHoleTokens is the most tokens that all holes of a match take together.
const maxHoleTokens = 5 * maxExpression

// match reports whether pattern fits tokens from at on, and notes what its holes take.
func (q quotes) match(pattern []element, tokens []string, at int, bound []text.Span) (end int, ok bool) {
	if len(pattern) == 0 {
		return at, true
	}
	if at >= len(tokens) {
		return 0, false
	}
	e := pattern[0]
	if e.hole == 0 {
		if tokens[at] != e.token {
			return 0, false
		}
		return q.match(pattern[1:], tokens, at+1, bound)
	}
	ends := q.operandEnds(tokens, at)
	if e.argument {
		ends = []int{q.argumentEnd(tokens, at)}
	} else if len(pattern) == 1 && len(ends) > 0 {
		ends = ends[len(ends)-1:]
	}
	earlier := bound[e.hole-1]
	for _, end := range slices.Backward(ends) {
		if end == at || !earlier.Empty() && !slices.Equal(of(tokens, earlier), tokens[at:end]) {
			continue
		}
		bound[e.hole-1] = text.Span{Start: at, End: end}
		if end, ok := q.match(pattern[1:], tokens, end, bound); ok {
			return end, true
		}
	}
	bound[e.hole-1] = earlier
	return 0, false
}

// matches returns the sites at which a template of x fits.
func (c *corpus) matches(x *example) []site {
	var sites []site
	for _, t := range templatesOf(x) {
		var literals []string
		for _, e := range t.pattern {
			if e.hole == 0 {
				literals = append(literals, e.token)
			}
		}
		if slices.ContainsFunc(literals, func(l string) bool { return c.frequency(l) == 0 }) {
			continue
		}
		anchor := c.rarest(literals, 1)
		if len(anchor) == 0 {
			anchor = c.rarest(slices.Concat(t.holes...), 2)
		}
		for _, p := range c.akin(x) {
			lines := p.holding(anchor)
			if len(lines) > 0 && !slices.ContainsFunc(literals, func(l string) bool { return !p.has(l) }) {
				sites = c.appendMatches(sites, x, t, literals, p, lines)
			}
		}
	}
	return sites
}

// appendMatches appends the sites at which a template fits, and which begin at some lines or just above them.
func (c *corpus) appendMatches(sites []site, x *example, t template, literals []string, p *page, lines []int) []site {
	above := strings.Count(x.old, "\n") - 1
	bound := make([]text.Span, len(t.holes))
	// A match reads the token before it, and no more than these after its line. Only they are spelt out.
	reach := len(t.pattern)
	if len(t.holes) > 0 {
		reach += maxHoleTokens
	}
	c.spelt = slices.Grow(c.spelt[:0], len(p.numbers))
	texts := c.spelt
	next := 0
	for _, n := range lines {
		first := p.firsts[max(n-above, 0)]
		from := max(len(texts), first-1)
		texts = texts[:min(len(p.numbers), p.firsts[n+1]+reach)]
		for i := from; i < len(texts); i++ {
			texts[i] = p.word(i)
		}
		for at := max(next, first); at < p.firsts[n+1]; at = next {
			next = at + 1
			clear(bound)
			end, ok := p.quotes().match(t.pattern, texts, at, bound)
			if ok && (t.pattern[0].hole == 0 || at == 0 || texts[at-1] != ".") {
				sites = append(sites, c.fill(x, t, p, text.Span{Start: at, End: end}, bound, literals))
				next = end
			}
		}
	}
	return sites
}

// fill returns the site at which a template has matched some tokens.
func (c *corpus) fill(x *example, t template, p *page, tokens text.Span, bound []text.Span, literals []string) site {
	bytes := func(s text.Span) text.Span { return p.token(s.Start).Join(p.token(s.End - 1)) }
	s := site{example: x, page: p, way: byTemplate, change: text.Change{Span: bytes(tokens)}}
	s.lines = p.linesOf(s.change.Span)
	from, to := x.page.marginOf(x.old), p.marginOf(p.read(s.lines))
	if len(t.left) > 0 {
		from.indent = text.IndentAt(x.old, x.oldTokens[len(t.left)].Start)
	}
	for _, piece := range t.result {
		if s.change.Text += reindent(piece.text, from, to); piece.hole > 0 {
			s.change.Text += bytes(bound[piece.hole-1]).In(p.Text)
		}
	}
	line := text.Span{Start: p.firsts[s.lines.Start], End: p.firsts[s.lines.End]}
	if len(t.result) == 0 { // what is left gets the spacing that it has in the example
		switch {
		case tokens.Start > line.Start && tokens.End < line.End:
			s.change = t.closeGap(p, tokens)
		case tokens.End < line.End:
			s.change.End = p.token(tokens.End).Start
		case tokens.Start > line.Start:
			s.change.Start = p.token(tokens.Start - 1).End
		default:
			s.change.Span = p.span(s.lines)
		}
	}

	shared := c.mass(literals)
	for i, held := range t.holes {
		if slices.Equal(held, p.textsOf(p.numbers[bound[i].Start:bound[i].End])) {
			shared += c.mass(held)
		} else {
			s.clues[holesDiffer] = 1
			// A hole may well hold another name, but hardly another constant.
			s.clues[lostMass] += yes(!text.IsName(held[0]))
		}
	}
	left, right := 0, 0
	for left < len(t.left) && tokens.Start-left > line.Start &&
		t.left[len(t.left)-1-left] == p.word(tokens.Start-1-left) {
		left++
	}
	for right < len(t.right) && tokens.End+right < line.End && t.right[right] == p.word(tokens.End+right) {
		right++
	}
	s.clues[coreMass] = min(shared, 2)
	s.clues[contextMass] = min(c.mass(t.left[len(t.left)-left:])+c.mass(t.right[:right]), 2)
	s.clues[sameLeft] = yes(left > 0 || len(t.left) == 0 && tokens.Start == line.Start)
	s.clues[sameRight] = yes(right > 0 || len(t.right) == 0 && tokens.End == line.End)
	s.clues[partOfLine] = yes(!t.whole)
	s.clues[rearranges] = yes(t.whole && len(t.holes) > 0 && slices.ContainsFunc(literals, func(l string) bool { return text.IsWord(l) && !text.Words(x.now)[l] }))
	s.clues[manyParts] = yes(len(slices.DeleteFunc(slices.Clone(literals), func(l string) bool { return !text.IsWord(l) })) > 1)
	return s
}

// closeGap returns the change that removes some tokens from the middle of a line.
func (t template) closeGap(p *page, tokens text.Span) text.Change {
	span := text.Span{Start: p.token(tokens.Start - 1).End, End: p.token(tokens.End).Start}
	gap := t.gap
	if t.keepsLeft && !t.keepsRight { // as when a qualifier goes
		gap = p.Text[span.Start:p.token(tokens.Start).Start]
	} else if t.keepsRight && !t.keepsLeft {
		gap = p.Text[p.token(tokens.End-1).End:span.End]
	}
	if gap == "" && text.IsWord(p.word(tokens.Start-1)) && text.IsWord(p.word(tokens.End)) {
		gap = " "
	}
	return text.Change{Span: span, Text: gap}
}
