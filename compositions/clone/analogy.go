package clone

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// Lines that share less of their weight and less of their shape than this are not alike.
const (
	leastLikeness = 0.3
	leastShape    = 0.55
)

// shape is the likeness of two runs of tokens when all names count as one.
func shape(a, b []string, isKeyword func(string) bool) float64 {
	blur := func(blurred, tokens []string) []string {
		for _, t := range tokens {
			if text.IsWord(t) && !isKeyword(t) {
				t = "name"
			}
			blurred = append(blurred, t)
		}
		return blurred
	}
	var first, second [32]string // on the stack
	return text.Likeness(blur(first[:0], a), blur(second[:0], b))
}

// hasShape reports whether some lines differ from a run of tokens in their names alone.
func (p *page) hasShape(lines text.Span, tokens []string) bool {
	isName := func(t string) bool { return text.IsWord(t) && !p.Language.IsKeyword(t) }
	return slices.EqualFunc(p.numbersOf(lines), tokens, func(number int32, token string) bool {
		other := p.vocabulary[number]
		return other == token || isName(other) && isName(token)
	})
}

// analogies returns the runs of lines that are like the old ones of x, each changed or deleted likewise.
func (c *corpus) analogies(x *example) []site {
	lines := text.SplitLines(x.old)
	was, is := x.was, text.TokenTexts(x.now)
	var keys [][]string // for each line, the words to find it by
	for _, l := range lines {
		words := slices.DeleteFunc(text.TokenTexts(l), func(t string) bool { return !text.IsWord(t) })
		keys = append(keys, c.rarest(words, max(1, 4/len(lines))))
	}
	var leads []lead
	var starts []int
	before, after := x.phrase, c.phraseOf(is)
	for _, p := range c.akin(x) {
		starts = starts[:0]
		for i, words := range keys {
			for _, n := range p.holding(words) {
				starts = append(starts, n-i)
			}
		}
		slices.Sort(starts)
		for _, n := range slices.Compact(starts) {
			span := text.Span{Start: n, End: n + len(lines)}
			there := p.numbersOf(span)
			if p.clamp(span) != span || len(there) > 2*len(was)+4 || 2*len(there)+4 < len(was) {
				continue
			}
			other := c.phraseAt(p, span)
			if c.mostLikeness(before, other) < leastLikeness {
				continue
			}
			like := c.likenessOf(before, other)
			if like >= leastLikeness && !c.isLikerThan(after, other, like+0.05) {
				leads = append(leads, lead{p, n, like})
			}
		}
	}
	w := byAnalogy
	if x.deletes() {
		w = byDeletion
	}
	var sites []site
	for _, l := range c.likeliest(x, w, leads) {
		s := site{example: x, page: l.page, way: w, lines: text.Span{Start: l.line, End: l.line + len(lines)}}
		if shape(was, l.page.words(s.lines), l.page.Language.IsKeyword) >= leastShape && c.transfer(&s) {
			sites = append(sites, s)
		}
	}
	return sites
}

// transfer gives a site the change of its example, if that can be made there.
func (c *corpus) transfer(s *site) bool {
	x, p := s.example, s.page
	target := p.read(s.lines)
	s.change.Span = p.span(s.lines)
	if x.deletes() {
		blanks := func(lines string) []bool {
			var blank []bool
			for l := range strings.Lines(lines) {
				blank = append(blank, text.IsBlank(l))
			}
			return blank
		}
		return imbalance(p.words(s.lines)) == imbalance(x.was) && slices.Equal(blanks(target), blanks(x.old))
	}
	from, to := x.page.marginOf(x.old), p.marginOf(target)
	result, lost, ok := x.page.quotes().merge(reindentLines(x.old, from, to), reindentLines(x.now, from, to), target)
	if !strings.HasSuffix(s.change.In(p.Text), "\n") {
		result = strings.TrimSuffix(result, "\n")
	}
	s.clues[holesDiffer] = yes(!slices.Equal(p.words(s.lines), x.was))
	s.change.Text, s.clues[lostMass] = result, min(c.mass(lost), 2)
	return ok
}
