package twin

import (
	"maps"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file finds the place in the twin that stands for the edit's, and makes the change there.

// A site is the edit as the twin would have it.
type site struct {
	*pair
	change text.Change
	// above and below say how well the twin's lines on each side match the example's, from 0 to 1.
	above, below float64
	// exact says that the lines to change are the example's old ones, but for their names.
	exact bool
	// obstacle says why the place has no text, or is "".
	obstacle string
	// twinWasEdited says that the user has made an edit of their own in the twin.
	twinWasEdited bool
}

// site reports false if the edit has no place in the twin, or would not work there.
func (p *pair) site() (site, bool) {
	find := p.replacement
	if p.replaced.Empty() {
		find = p.insertion
	}
	s, found := find()
	if !found || !s.namesFit() || s.erasesDifference() {
		return site{}, false
	}
	return s, s.obstacle != "" || s.change.Text != s.change.In(p.twin.file.Text)
}

// erasesDifference reports whether the change takes away a word by which the twin differs, and brings in none of
// the twin's own. When first() becomes top() in one function, last() must not become top() in the other.
func (s *site) erasesDifference() bool {
	if s.change.Text == "" || s.kinship == syncAndAsync {
		return false
	}
	old, now := text.Words(s.change.In(s.twin.file.Text)), text.Words(s.change.Text)
	// hasOwn reports whether one side of the change has a word that its other side lacks, and so does the example.
	hasOwn := func(side, otherSide map[string]bool, example string) bool {
		shared := text.Words(example)
		return slices.ContainsFunc(slices.Collect(maps.Keys(side)), func(word string) bool {
			return !otherSide[word] && !shared[word]
		})
	}
	return hasOwn(old, now, s.Before) && !hasOwn(now, old, s.After)
}

// hasFollowed reports whether the twin has the lines that the edit brought in.
func (p *pair) hasFollowed() bool {
	const sameLine = 0.85
	twinWords := p.twin.words()
	telling := slices.DeleteFunc(slices.Clone(p.added), func(l line) bool {
		wasThere := slices.ContainsFunc(p.lines[p.replaced.Start:p.replaced.End], func(old line) bool {
			return slices.Equal(old.tokens, l.tokens)
		})
		return wasThere || len(onlyWords(l.tokens)) == 0
	})
	if len(telling) == 0 {
		return false
	}
	first := phraseOf(p.translated(telling[0].tokens, twinWords))
	for j, l := range p.twin.lines {
		like := first.likeness(phraseOf(l.tokens))
		switch i := slices.Index(p.partner, j); {
		case i < 0 && like >= sameLine:
			return true
		case i >= 0 && p.replaced.Has(i) && like > p.alike[i]: // it is nearer to the new line than to the old
			return true
		}
	}
	return false
}

// remainder returns the pair for the rest of the edit, if the twin has its first lines already. The user has then
// typed on after they accepted those, which amends the edit.
func (p *pair) remainder() *pair {
	twinWords := p.twin.words()
	taken := 0
	for j, l := range p.twin.lines {
		isNext := taken < len(p.added) && slices.Equal(p.translated(p.added[taken].tokens, twinWords), l.tokens)
		if isNext && (taken > 0 || !slices.Contains(p.partner, j)) {
			taken++
		} else if taken > 0 {
			break
		}
	}
	if taken == 0 || taken == len(p.added) || !closesBlocks(p.added[:taken], p.added[taken]) {
		return p
	}
	rest := p.Edit
	rest.Span.Start = p.added[taken-1].End
	rest.After = rest.Span.In(p.file.Text)
	rest.Blocks = nil
	if x := exampleOf(rest, p.file); x != nil {
		return newPair(x, p.twin, p.kinship)
	}
	return p
}

// closesBlocks reports whether some lines are whole statements, given the line after them.
func closesBlocks(lines []line, next line) bool {
	return next.indent() == lines[0].indent() && len(next.tokens) > 0 && text.IsWord(next.tokens[0])
}

// insertion finds the gap whose neighbours stand for those of the new lines.
func (p *pair) insertion() (site, bool) {
	var best site
	at, bestGap, anchor := p.replaced.Start, -1, -1
	for _, neighbour := range []int{at - 1, at} {
		gap := p.gapBeside(neighbour)
		if gap < 1 {
			continue
		}
		s := site{pair: p, above: p.agreement(at-1, gap-1, -1), below: p.agreement(at, gap, 1), exact: true}
		if bestGap < 0 || s.above+s.below > best.above+best.below {
			best, bestGap, anchor = s, gap, neighbour
		}
	}
	if bestGap < 0 {
		return site{}, false
	}
	isThere := func(l line) bool { return slices.Equal(l.tokens, p.added[0].tokens) && weight(l) > 1 }
	if slices.ContainsFunc(p.twin.lines[bestGap-1:min(bestGap+1, len(p.twin.lines))], isThere) {
		return site{}, false
	}
	offset := p.offsetOfGap(bestGap)
	best.change.Span = text.Span{Start: offset, End: offset}
	from, to := p.lines[anchor].indent(), p.twin.lines[bestGap+anchor-at].indent()
	if at == p.firstOfBody() { // a header may end on a line of any depth
		from, to = p.lines[0].indent(), p.twin.lines[0].indent()
	}
	best.write(from, to)
	return best, strings.HasSuffix(p.twin.file.Text[:offset], "\n")
}

// gapBeside returns the number of the twin's line before which the new lines belong, going by one of their two
// neighbours, or -1.
func (p *pair) gapBeside(neighbour int) int {
	at := p.replaced.Start
	if at == 0 || neighbour >= len(p.lines) {
		return -1
	}
	if neighbour < at && at == p.firstOfBody() && p.Span.Start >= p.bodyStart {
		return p.twin.firstOfBody()
	}
	if p.partner[neighbour] < 0 {
		return -1
	}
	gap := p.partner[neighbour] + at - neighbour
	// In a twin that breaks its lines otherwise, the gap may lie within a statement.
	if gap < 1 || continues(p.lines[at-1]) != continues(p.twin.lines[gap-1]) {
		return -1
	}
	if neighbour < at && stepAfter(p.twin.lines, gap-1) > max(0, stepAfter(p.lines, at-1)) {
		return -1
	}
	return gap
}

// continues reports whether the statement of a line goes on in the next.
func continues(l line) bool {
	last := ""
	if len(l.tokens) > 0 {
		last = l.tokens[len(l.tokens)-1]
	}
	return slices.Contains([]string{",", "(", "[", "=", "&&", "||", "+", ".", "\\"}, last)
}

// stepAfter returns how much deeper than a line the next one is indented.
func stepAfter(lines []line, n int) int {
	if n+1 >= len(lines) {
		return 0
	}
	return len(lines[n+1].indent()) - len(lines[n].indent())
}

// offsetOfGap places new lines among the blank lines and comments before one of the twin's, as the user placed them.
func (p *pair) offsetOfGap(gap int) int {
	content, at := p.twin.file.Text, p.replaced.Start
	top := p.twin.lines[gap-1].End
	if doc := p.twin.decl.Doc; !p.inProse && doc.Start >= top && gap == p.twin.firstOfBody() {
		top = text.LineEnd(content, doc.End)
	}
	if gap == len(p.twin.lines) || at == len(p.lines) || p.lines[at-1].End == p.Span.Start {
		return top
	}
	offset := p.twin.lines[gap].Start
	for range strings.Count(p.file.Text[p.Span.End:p.lines[at].Start], "\n") {
		offset = max(top, text.LineStart(content, offset-1))
	}
	// A comment stays with the line below it.
	for offset > top && !text.IsBlank(text.LineAt(content, offset-1).In(content)) {
		offset = text.LineStart(content, offset-1)
	}
	return offset
}

// replacement changes or deletes the twin's lines that stand for the old ones.
func (p *pair) replacement() (site, bool) {
	first := p.partner[p.replaced.Start]
	last := first + p.replaced.Len() - 1
	s := site{pair: p, exact: true}
	twinWords := p.twin.words()
	for i := p.replaced.Start; i < p.replaced.End; i++ {
		if first < 0 || p.partner[i] != first+i-p.replaced.Start {
			return site{}, false
		}
		s.exact = s.exact && slices.Equal(p.translated(p.lines[i].tokens, twinWords), p.twin.lines[p.partner[i]].tokens)
	}
	s.above = p.agreement(p.replaced.Start-1, first-1, -1)
	s.below = p.agreement(p.replaced.End, last+1, 1)
	s.change.Span = p.twin.lines[first].Join(p.twin.lines[last].Span)
	from, to := p.lines[p.replaced.Start].indent(), p.twin.lines[first].indent()

	// Line by line, the twin keeps what is its own in each: a comment, an await, another argument.
	if len(p.added) == p.replaced.Len() && len(text.SplitLines(p.After)) == len(text.SplitLines(p.Before)) {
		if merged, ok := p.mergeLines(first); ok {
			s.change.Text = merged
			return s, true
		}
	}
	s.write(from, to)
	return s, s.exact && !p.lines[p.replaced.Start].inHeader
}

// mergeLines makes the change of each line in its partner. The first of those has some number.
func (p *pair) mergeLines(first int) (string, bool) {
	var changes []text.Change
	region := p.twin.lines[first].Join(p.twin.lines[first+len(p.added)-1].Span)
	for i, now := range p.added {
		old, target := p.lines[p.replaced.Start+i], p.twin.lines[first+i]
		merged, ok := p.merge(old.content, p.adapted(now.Span), target.content)
		if !ok || old.indent() != now.indent() {
			return "", false
		}
		changes = append(changes, text.Change{Span: target.Shift(-region.Start), Text: merged})
	}
	return text.Apply(region.In(p.twin.file.Text), changes...), true
}

// merge makes in target the change from old to now, which is in the twin's names already.
// It fails if the twin has something of its own where the change is.
func (p *pair) merge(old, now, target string) (string, bool) {
	was := p.translated(tokensOf(old), p.twin.words())
	is, there := withoutAwaits(text.LexAll(now)), withoutAwaits(text.LexAll(target))
	if len(was) >= maxLineTokens {
		return "", false
	}
	partners := tokenPartners(was, text.Texts(there))
	var changes []text.Change
	for _, h := range text.Diff(was, text.Texts(is)) {
		place, found := placeOf(h.Old, partners, len(there))
		if !found || !slices.Equal(was[h.Old.Start:h.Old.End], text.Texts(there[place.Start:place.End])) {
			return "", false
		}
		changes = append(changes, text.Change{Span: around(target, there, place), Text: around(now, is, h.New).In(now)})
	}
	if !text.Valid(target, changes...) {
		return "", false
	}
	return text.Apply(target, changes...), true
}

func withoutAwaits(tokens []text.Token) []text.Token {
	var kept []text.Token
	for _, t := range tokens {
		switch last := len(kept) - 1; {
		case t.Text == "await" && last >= 0 && kept[last].Text == ".": // as Rust writes it
			kept = kept[:last]
		case t.Text != "await" && t.Text != "async":
			kept = append(kept, t)
		}
	}
	return kept
}

// placeOf returns the run of n other tokens that lies between the partners of the neighbours of a run.
func placeOf(run text.Span, partners []int, n int) (text.Span, bool) {
	place := text.Span{End: n}
	if run.Start > 0 {
		place.Start = partners[run.Start-1] + 1
	}
	if run.End < len(partners) {
		place.End = partners[run.End]
	}
	return place, (run.Start == 0 || place.Start > 0) && place.Len() == run.Len() && place.End >= 0
}

// around returns a run of the tokens of a line with the space on both sides, short of the line's margins.
func around(content string, tokens []text.Token, run text.Span) text.Span {
	span := text.Span{Start: len(text.Indent(content)), End: len(strings.TrimRight(content, " \t\r\n"))}
	if run.Start > 0 {
		span.Start = tokens[run.Start-1].End()
	}
	if run.End < len(tokens) {
		span.End = tokens[run.End].Start
	}
	return span
}

// write gives the site all the new lines. A line that is indented by from stands for one that is indented by to.
func (s *site) write(from, to string) {
	var lines strings.Builder
	for content := range strings.Lines(s.adapted(s.Span)) {
		content, ok := s.withTwinsResults(content)
		if !ok {
			s.obstacle = "this one returns something else"
			return
		}
		if !text.IsBlank(content) {
			content = s.reindented(text.Indent(content), from, to) + strings.TrimLeft(content, " \t")
		}
		lines.WriteString(content)
	}
	s.change.Text = lines.String()
	if s.change.Text != "" && !strings.HasSuffix(s.change.Text, "\n") { // the edit was at the end of its file
		s.change.Text += "\n"
	}
}

func (p *pair) reindented(indent, from, to string) string {
	own, other := p.indentUnit(), p.twin.indentUnit()
	if own == "" || other == "" {
		own, other = " ", " "
	}
	deeper := len(indent) - len(from)
	if deeper < 0 {
		return to[:max(0, len(to)+deeper*len(other)/len(own))]
	}
	return to + strings.ReplaceAll(indent[len(from):], own, other)
}
