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

// layout returns the tokens of lines that begin with a line break. Each break,
// with the indentation after it, is a token too, so that a merge carries it over.
func layout(s string) []text.Token {
	var tokens []text.Token
	for at := 0; at < len(s); {
		end := text.LineEnd(s, at+1)
		if end > at+1 && s[end-1] == '\n' || end == at+2 && s[at+1] == '\n' {
			end--
		}
		if at+1 < len(s) && s[at+1] == '\n' {
			end = at + 1
		}
		tokens = append(tokens, text.Token{Start: at, Text: "\n" + text.Indent(s[at+1:end])})
		tokens = append(tokens, text.Lex(s, text.Span{Start: at, End: end})...)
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
func merge(old, now, target string) (result string, lost []string, ok bool) {
	old, now, target = "\n"+old, "\n"+now, "\n"+target
	o, n, t := layout(old), layout(now), layout(target)
	was, is, there := text.Texts(o), text.Texts(n), text.Texts(t)
	differences := align(was, there)
	names := namesOf(was, t, target, differences)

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
	return strings.TrimPrefix(result, "\n"), lost, imbalance(text.Texts(text.LexAll(result))) == imbalance(there) || imbalance(was) != imbalance(is)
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

// shape is the likeness of two runs of tokens when all names count as one.
func shape(a, b []string, isKeyword func(string) bool) float64 {
	blur := func(tokens []string) []string {
		blurred := slices.Clone(tokens)
		for i, t := range tokens {
			if text.IsWord(t) && !isKeyword(t) {
				blurred[i] = "name"
			}
		}
		return blurred
	}
	return text.Likeness(blur(a), blur(b))
}

// analogies returns the runs of lines that are like the old ones of x, each changed or deleted likewise.
func (c *corpus) analogies(x *example) []site {
	lines := text.SplitLines(x.old)
	was, is := text.Texts(text.LexAll(x.old)), text.Texts(text.LexAll(x.now))
	var keys [][]string // for each line, the words to find it by
	for _, l := range lines {
		keys = append(keys, c.rarest(slices.DeleteFunc(text.Texts(text.LexAll(l)), func(t string) bool { return !text.IsWord(t) }), max(1, 4/len(lines))))
	}
	var sites []site
	for _, p := range c.akin(x) {
		var starts []int
		for i, words := range keys {
			for _, n := range p.holding(words) {
				starts = append(starts, n-i)
			}
		}
		slices.Sort(starts)
		for _, n := range slices.Compact(starts) {
			s := site{example: x, page: p, way: byAnalogy, lines: text.Span{Start: n, End: n + len(lines)}}
			there := p.words(s.lines)
			if p.clamp(s.lines) != s.lines || len(there) > 2*len(was)+4 || 2*len(there)+4 < len(was) {
				continue
			}
			like := c.likeness(was, there)
			if like < leastLikeness || c.likeness(is, there) > like+0.05 || shape(was, there, p.Language.IsKeyword) < leastShape {
				continue
			}
			if c.transfer(&s) {
				sites = append(sites, s)
			}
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
		s.way = byDeletion
		blanks := func(lines string) []bool {
			var blank []bool
			for l := range strings.Lines(lines) {
				blank = append(blank, text.IsBlank(l))
			}
			return blank
		}
		return imbalance(p.words(s.lines)) == imbalance(text.Texts(text.LexAll(x.old))) && slices.Equal(blanks(target), blanks(x.old))
	}
	from, to := x.page.marginOf(x.old), p.marginOf(target)
	result, lost, ok := merge(reindentLines(x.old, from, to), reindentLines(x.now, from, to), target)
	if !strings.HasSuffix(s.change.In(p.Text), "\n") {
		result = strings.TrimSuffix(result, "\n")
	}
	s.change.Text, s.clues[lostMass] = result, min(c.mass(lost), 2)
	return ok
}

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
		for _, p := range c.akin(x) {
			for _, n := range p.holding(keys) {
				gap, there := n+offset, p.words(line(n))
				if gap < 0 || gap > p.count() || c.likeness(words, there) < leastLikeness+0.1 || shape(words, there, p.Language.IsKeyword) < leastShape ||
					imbalance(x.page.words(line(neighbour))) != imbalance(p.words(line(n+neighbour-anchor))) {
					continue
				}
				if s, ok := c.insertAt(x, p, gap, anchor, n); ok {
					sites = append(sites, s)
				}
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
			known = append(known, namesOf(here, tokens, there, align(here, text.Texts(tokens)))...)
		}
	}
	lines := reindentLines(known.carry(x.now), x.page.marginOf(x.page.read(line(anchor))), p.marginOf(p.read(line(n))))
	s := site{example: x, page: p, way: byInsertion, lines: text.Span{Start: gap, End: gap}}
	s.change = text.Change{Span: p.span(s.lines), Text: lines}
	s.clues[lineLikeness] = c.likeness(x.page.words(line(anchor)), p.words(line(n)))
	s.clues[coreMass] = min(s.clues[lineLikeness]*c.mass(p.words(line(n))), 2)
	s.clues[holesDiffer] = yes(known.carry(x.now) != x.now)
	return s, text.LineStart(p.Text, s.change.Start) == s.change.Start && !c.present(p, gap, lines)
}

// present reports whether lines like some new ones stand at a gap already.
func (c *corpus) present(p *page, gap int, lines string) bool {
	var key []string
	for l := range strings.Lines(lines) {
		if tokens := text.Texts(text.LexAll(l)); c.mass(tokens) > c.mass(key) {
			key = tokens
		}
	}
	reach := strings.Count(lines, "\n") + 3
	for n := gap - reach; n < gap+reach; n++ {
		if c.likeness(key, p.words(line(n))) > 0.9 {
			return true
		}
	}
	return false
}
