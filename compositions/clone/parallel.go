package clone

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	// An entry of a list has at most this many lines.
	maxEntry = 8
	// Entries of one list lie within this many lines of each other.
	listReach = 3
	// A sibling on more lines than this is no mere entry of lists.
	maxSiblingLines = 150
)

// An addition is a name that was added to a list, beside others.
type addition struct {
	name     string
	siblings []string // the nearest first
	before   bool     // it precedes the nearest
	beside   int      // the line of the nearest, in a list of lines
	carried  names    // what else tells the new entry from the nearest, such as its type
}

// additionsOf returns the entries that an example adds to a list of lines, or to a list within a line.
func (c *corpus) additionsOf(x *example) []addition {
	if !x.inserts() {
		return inlineAdditions(x)
	}
	p, at := x.page, x.page.linesOf(x.at)
	var found []addition
	for _, n := range heads(p, at) {
		var a addition
		for _, step := range []int{-1, 1} {
			from := at.Start - 1
			if step > 0 {
				from = at.End
			}
			for k := from; k != from+step*2*maxEntry && len(a.siblings) < 3; k += step {
				if sibling, carried := c.siblingIn(p, n, k, &a); sibling != "" && !slices.Contains(a.siblings, sibling) {
					if a.siblings = append(a.siblings, sibling); len(a.siblings) == 1 {
						a.before, a.carried = step > 0, carried
						a.beside = k
					}
				} else if !p.isEmpty(k) && len(p.indent(k)) < len(p.indent(n)) {
					break
				}
			}
		}
		if len(a.siblings) > 0 {
			found = append(found, a)
		}
	}
	return found
}

func (p *page) indent(n int) string { return text.Indent(p.span(line(n)).In(p.Text)) }

// isRemark reports whether line n, which has a token, is a line comment or a directive such as #include.
func (p *page) isRemark(n int) bool {
	first := p.words(line(n))[0]
	code := p.Text[p.offsets[p.firsts[n]]:]
	begins := func(mark string) bool { return mark != "" && strings.HasPrefix(code, mark) }
	return first == "//" || first == "#" || slices.ContainsFunc(p.Language.Conventions.LineComments, begins)
}

// heads returns the first few of some lines that have the least indentation, and begin with a word or a string.
func heads(p *page, lines text.Span) []int {
	var found []int
	first := p.nonBlank(lines.Start, 1)
	for n := first; n < lines.End && len(found) < 3; n++ {
		if slices.ContainsFunc(p.words(line(n)), text.IsName) && p.indent(n) == p.indent(first) && !p.isRemark(n) {
			found = append(found, n)
		}
	}
	return found
}

// siblingIn returns the name that line k has in the place of the new name of line n, if the two are entries of one list.
func (c *corpus) siblingIn(p *page, n, k int, a *addition) (sibling string, carried names) {
	now, other := p.words(line(n)), p.words(line(k))
	if len(other) == 0 || p.indent(k) != p.indent(n) {
		return "", nil
	}
	// An entry of documentation is a name, a colon and free text.
	if len(now) > 2 && len(other) > 2 && now[1] == ":" && other[1] == ":" && text.IsName(now[0]) && text.IsName(other[0]) && now[0] != other[0] && (a.name == "" || a.name == now[0]) {
		a.name = now[0]
		return other[0], nil
	}
	if shape(now, other, p.Language.IsKeyword) < 0.7 {
		return "", nil
	}
	source := p.read(line(n))
	carried = p.quotes().namesOf(other, text.LexAll(source), source, align(other, now))
	best := -1
	for i, pair := range carried {
		fits := len(pair.here) == 1 && text.IsName(pair.here[0]) && text.IsName(pair.there) && !p.Language.IsKeyword(pair.there) && !p.Language.IsKeyword(pair.here[0])
		if fits && (a.name == "" || pair.there == a.name) && (best < 0 || c.frequency(pair.there) < c.frequency(carried[best].there)) {
			best = i
		}
	}
	if best < 0 {
		return "", nil
	}
	a.name, sibling = carried[best].there, carried[best].here[0]
	return sibling, slices.DeleteFunc(carried, func(o name) bool { return len(o.here) > 1 || !text.IsName(o.here[0]) })
}

// inlineAdditions finds the items that x adds to a list with commas.
func inlineAdditions(x *example) []addition {
	was, is := x.was, text.TokenTexts(x.now)
	hunks := text.Diff(was, is)
	if len(hunks) != 1 || !hunks[0].Old.Empty() || !slices.Contains(of(is, hunks[0].New), ",") || strings.Count(x.old, "\n") > 1 {
		return nil
	}
	q := x.page.quotes()
	open := opening(is, hunks[0].New.Start)
	var found []addition
	var earlier []string
	for at := open + 1; open >= 0 && at < len(is) && !isCloser(is[at-1]); at = q.argumentEnd(is, at) + 1 {
		item := is[at:q.argumentEnd(is, at)]
		if k := slices.IndexFunc(item, func(t string) bool { return t == "=" || t == ":" }); k > 0 {
			item = item[:k]
		}
		item = slices.DeleteFunc(slices.Clone(item), func(t string) bool { return !text.IsName(t) || x.page.Language.IsKeyword(t) })
		switch {
		case len(item) == 0:
		case slices.Contains(was, item[len(item)-1]):
			earlier = slices.Insert(earlier, 0, item[len(item)-1])
		case len(earlier) > 0:
			found = append(found, addition{name: item[len(item)-1], siblings: slices.Clone(earlier)})
		}
	}
	return found
}

// parallels returns, for each entry that x adds, the places where its sibling has an entry and it has none.
func (c *corpus) parallels(x *example) []site {
	var sites []site
	for _, a := range c.additionsOf(x) {
		if len(a.siblings[0]) < 2 || c.frequency(a.siblings[0]) > maxSiblingLines {
			continue
		}
		for _, p := range c.akin(x) {
			sites = append(sites, c.parallelsIn(p, x, a)...)
		}
	}
	return sites
}

// parallelsIn returns those places for one entry in one page.
func (c *corpus) parallelsIn(p *page, x *example, a addition) []site {
	from, to := text.LowerParts(a.siblings[0]), text.LowerParts(a.name)
	spans := p.spellings(from)
	if len(spans) == 0 {
		return nil
	}
	var others []int
	for _, sibling := range a.siblings[1:] {
		others = append(others, p.linesWith(sibling)...)
	}
	own := p.linesOf(text.Span{})
	if p == x.page {
		own = p.linesOf(x.at)
	}
	taken := slices.DeleteFunc(p.linesWith(a.name), own.Has)

	var sites []site
	end := 0
	for _, span := range spans {
		n := p.lineAt(span.Start)
		if n < end {
			continue
		}
		end = n + 1
		entry := p.entry(n)
		near := func(reach int) func(int) bool {
			return func(k int) bool { return entry.Start-reach <= k && k < entry.End+reach }
		}
		// The list that has got the entry may have blank lines between its entries.
		isOwnList := own.Touches(entry) && !own.Empty() || p == x.page && x.inserts() && entry.Has(a.beside)
		if isOwnList || slices.ContainsFunc(taken, near(listReach+entry.Len())) {
			continue
		}
		s, ok := c.parallelAt(x, a, p, span, entry, from, to)
		if !ok {
			continue
		}
		end = max(end, s.lines.Start)
		s.clues[inList] = yes(slices.ContainsFunc(others, near(1+entry.Len())))
		s.clues[listMissing] = yes(len(a.siblings) > 1) - s.clues[inList]
		s.clues[twinEntries] = yes(p.hasTwin(entry.Start, a) || s.clues[partOfLine] == 1 && s.clues[inList] == 1)
		s.clues[manyParts] = yes(len(from) > 1)
		s.clues[holesDiffer] = yes(span.In(p.Text) != a.siblings[0])
		s.clues[coreMass] = c.weight(a.siblings[0])
		s.clues[resultExists] = yes(c.frequency(a.name) > c.frequency(a.siblings[0])/2)
		s.declares = a.name
		sites = append(sites, s)
	}
	return sites
}

// hasTwin reports whether another sibling has an entry near line n that differs from it by the name alone.
func (p *page) hasTwin(n int, a addition) bool {
	blank := func(k int, parts []string) []string {
		words := p.words(line(k))
		for i, word := range words {
			words[i] = strings.ToLower(text.Respell(word, parts, []string{"?"}))
		}
		return words
	}
	isBlanked := func(word string) bool { return strings.Contains(word, "?") }
	own := blank(n, text.LowerParts(a.siblings[0]))
	for _, sibling := range a.siblings[1:] {
		parts := text.LowerParts(sibling)
		named := p.linesWith(sibling)
		for k := n - maxEntry; k <= n+maxEntry; k++ {
			if k == n || !slices.Contains(named, k) && !isBlanked(p.span(line(k)).In(p.Text)) {
				continue
			}
			if other := blank(k, parts); slices.ContainsFunc(other, isBlanked) && text.Likeness(own, other) >= 0.8 {
				return true
			}
		}
	}
	return false
}

func (p *page) linesWith(name string) []int {
	var lines []int
	for _, span := range p.spellings(text.LowerParts(name)) {
		lines = append(lines, p.lineAt(span.Start))
	}
	return lines
}

// entry returns line n with the deeper lines below it and the bracket that closes them.
func (p *page) entry(n int) text.Span {
	entry := line(n)
	for !p.isEmpty(entry.End) && len(p.indent(entry.End)) > len(p.indent(n)) {
		entry.End++
	}
	if imbalance(p.words(entry))[1] > 0 && !p.isEmpty(entry.End) && isCloser(p.words(line(entry.End))[0]) {
		entry.End++
	}
	return entry
}

// parallelAt copies the entry of the sibling that is named at span, with the new name.
func (c *corpus) parallelAt(x *example, a addition, p *page, span, entry text.Span, from, to []string) (site, bool) {
	s := site{example: x, page: p, way: byParallel}
	rename := func(source string) string {
		var changes []text.Change
		for _, found := range pageOfText(p, source).findSpellings(from) {
			word := found.In(source)
			respelt := text.Respell(word, from, to)
			if word == a.siblings[0] {
				respelt = a.name
			}
			changes = append(changes, realign(source, text.Change{Span: found, Text: respelt}))
		}
		return a.carried.carry(text.Apply(source, changes...))
	}
	if item, ok := p.itemAt(span); ok && (len(a.siblings) == 1 || slices.ContainsFunc(a.siblings[1:], func(o string) bool { return slices.Contains(p.words(line(entry.Start)), o) })) {
		s.lines, s.change = line(entry.Start), text.Change{Span: text.Span{Start: item.End, End: item.End}, Text: ", " + rename(item.In(p.Text))}
		if a.before {
			s.change = text.Change{Span: text.Span{Start: item.Start, End: item.Start}, Text: rename(item.In(p.Text)) + ", "}
		}
		s.clues[partOfLine] = 1
		return s, true
	}
	words := p.words(entry)
	isWhole := imbalance(words) == [2]int{} && strings.HasSuffix(p.span(entry).In(p.Text), "\n")
	if entry.Len() > maxEntry || !isWhole || words[0] == "return" {
		return s, false
	}
	source := p.read(entry)
	gap := entry.End
	if s.change.Text = rename(source); a.before {
		gap = entry.Start
	}
	if entry.Len() > 1 && p.isEmpty(entry.Start-1) { // entries that stand apart
		if a.before {
			s.change.Text += "\n"
		} else {
			s.change.Text = "\n" + s.change.Text
		}
	}
	s.lines = text.Span{Start: gap, End: gap}
	s.change.Span = p.span(s.lines)
	for _, k := range []int{p.nonBlank(entry.Start-1, -1), p.nonBlank(entry.End, 1)} {
		if p.indent(k) == p.indent(entry.Start) {
			s.clues[lineLikeness] = max(s.clues[lineLikeness], shape(p.words(line(entry.Start)), p.words(line(k)), p.Language.IsKeyword))
		}
	}
	if last := words[len(words)-1]; !a.before && last != "," && slices.Index(p.words(line(entry.Start-1)), ",") == len(p.words(line(entry.Start-1)))-1 && len(p.words(line(entry.Start-1))) > 0 {
		// The last entry of a list has no comma, and now needs one.
		s.change.Start = p.token(p.firsts[entry.End] - 1).End
		s.change.Text = "," + p.Text[s.change.Start:s.change.End] + s.change.Text
	}
	return s, true
}

// realign keeps in its column what several spaces set off after a name.
func realign(source string, c text.Change) text.Change {
	rest := strings.TrimPrefix(source[c.End:], ":")
	spaces := len(rest) - len(strings.TrimLeft(rest, " "))
	if end := len(source) - len(rest); spaces > 1 {
		c.Text += source[c.End:end] + strings.Repeat(" ", max(1, spaces-c.Growth()))
		c.End = end + spaces
	}
	return c
}

// itemAt returns the item that holds a name, if that is one of a list with commas within its line.
func (p *page) itemAt(name text.Span) (text.Span, bool) {
	n := p.lineAt(name.Start)
	first, words := p.firsts[n], p.words(line(n))
	i := slices.Index(p.offsets[first:p.firsts[n+1]], int32(name.Start))
	q := p.quotes()
	open := opening(words, i)
	if open < 0 || q.closing(words, open+1) < 0 || words[q.argumentEnd(words, open+1)] != "," {
		return text.Span{}, false
	}
	for at := open + 1; at <= i; {
		end := q.argumentEnd(words, at)
		if i < end {
			return p.token(first + at).Join(p.token(first + end - 1)), true
		}
		at = end + 1
	}
	return text.Span{}, false
}
