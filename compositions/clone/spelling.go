package clone

import (
	"slices"
	"strings"
	"unicode"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// A name says what a run of the example's tokens is called at another place.
type name struct {
	here  []string
	there string
}

type names []name

// namesOf reads from the differences between two runs of tokens what stands for what.
func (q quotes) namesOf(here []string, there []text.Token, source string, differences []text.Hunk) names {
	var found names
	for _, d := range differences {
		switch {
		case d.Old.Len() == d.New.Len():
			for i := range d.Old.Len() {
				if a, b := here[d.Old.Start+i], there[d.New.Start+i].Text; text.IsWord(a) && text.IsWord(b) {
					found = append(found, name{[]string{a}, b})
				}
			}
		case slices.ContainsFunc(of(here, d.Old), text.IsWord) && !d.New.Empty() && q.isUnit(text.Texts(there), d.New):
			found = append(found, name{of(here, d.Old), source[there[d.New.Start].Start:there[d.New.End-1].End()]})
		case d.Old.Empty() && d.Old.Start > 0 && text.IsWord(here[d.Old.Start-1]) && there[d.New.Start].Text == ".":
			found = append(found, name{here[d.Old.Start-1 : d.Old.Start], source[there[d.New.Start-1].Start:there[d.New.End-1].End()]})
		}
	}
	return found
}

// carry returns new text of the example with the other place's names, also where they are parts of longer ones.
func (known names) carry(s string) string {
	tokens := text.LexAll(s)
	texts := text.Texts(tokens)
	stems := known.stems()
	var changes []text.Change
	for i := 0; i < len(tokens); i++ {
		if k := slices.IndexFunc(known, func(n name) bool { return slices.Equal(n.here, texts[i:min(i+len(n.here), len(texts))]) }); k >= 0 {
			last := i + len(known[k].here) - 1
			changes, i = append(changes, text.Change{Span: tokens[i].Span().Join(tokens[last].Span()), Text: known[k].there}), last
		} else if word := stems.respell(texts[i]); word != texts[i] {
			changes = append(changes, text.Change{Span: tokens[i].Span(), Text: word})
		}
	}
	return text.Apply(s, changes...)
}

// stems are the parts of names that stand for others, in the order in which they are tried.
type stems []struct{ from, to []string }

func (known names) stems() stems {
	var all stems
	for _, n := range known {
		if len(n.here) != 1 || !text.IsName(n.there) {
			continue
		}
		from, to := text.LowerParts(n.here[0]), text.LowerParts(n.there)
		if len(n.here[0]) > 2 {
			all = append(all, stems{{from, to}}...)
		}
		if from, to = text.DifferingParts(from, to); len(strings.Join(from, "")) > 2 && len(to) > 0 {
			all = append(all, stems{{from, to}}...)
		}
	}
	return all
}

func (all stems) respell(word string) string {
	if len(all) == 0 || !text.IsName(word) {
		return word
	}
	for _, stem := range all {
		if respelt := text.Respell(word, stem.from, stem.to); respelt != word {
			return respelt
		}
	}
	return word
}

// carriesPart reports whether a name in which two places differ lives on inside a new name.
func (known names) carriesPart(old, now []string) bool {
	if len(old) != 1 {
		return false
	}
	stems := known.stems()
	return slices.ContainsFunc(now, func(word string) bool { return stems.respell(word) != word })
}

// spellings returns the names of p that have some parts in a row. Words that hyphens join count as one name.
// The result is shared: each run asks the unchanged pages for the names of the older edits again.
func (p *page) spellings(parts []string) []text.Span {
	const maxRemembered = 48
	if len(parts) == 0 {
		return nil
	}
	key := strings.Join(parts, " ")
	p.mu.Lock()
	defer p.mu.Unlock()
	spans, known := p.spelt[key]
	if !known {
		if p.spelt == nil || len(p.spelt) == maxRemembered {
			p.spelt = map[string][]text.Span{}
		}
		spans = p.findSpellings(parts)
		p.spelt[strings.Clone(key)] = spans // or it could keep a whole file in memory
	}
	return spans
}

func (p *page) findSpellings(parts []string) []text.Span {
	byLength := func(a, b string) int { return len(a) - len(b) }
	asciiRuns := strings.FieldsFunc(slices.MaxFunc(parts, byLength), func(r rune) bool { return r > unicode.MaxASCII })
	key := slices.MaxFunc(append(asciiRuns, ""), byLength)
	lower := p.lower()
	var spans []text.Span
	for n := 0; n < p.count(); n++ {
		found := text.Index(lower[p.starts[n]:], key)
		if found < 0 {
			break
		}
		n = p.lineAt(p.starts[n] + found)
		for i := p.firsts[n]; i < p.firsts[n+1]; i++ {
			span := p.token(i)
			if !text.IsWord(p.word(i)) {
				continue
			}
			for i+2 < p.firsts[n+1] && p.word(i+1) == "-" &&
				p.token(i+2).Start == span.End+1 && text.IsWord(p.word(i+2)) {
				i += 2
				span.End = p.token(i).End
			}
			word := span.In(p.Text)
			if strings.Contains(lower[span.Start:span.End], key) && text.Respell(word, parts, []string{"?"}) != word {
				spans = append(spans, span)
			}
		}
	}
	return spans
}

// respellings returns the places that have the words of a name which x replaced, spelt otherwise or within a longer name.
func (c *corpus) respellings(x *example) []site {
	if strings.Count(x.old, "\n") > 1 {
		return nil
	}
	was, is := x.was, text.TokenTexts(x.now)
	var sites []site
	var done []name
	for _, n := range x.page.quotes().namesOf(was, text.LexAll(x.now), x.now, align(was, is)) {
		if len(n.here) != 1 || !text.IsName(n.here[0]) || !text.IsName(n.there) ||
			slices.ContainsFunc(done, func(o name) bool { return o.here[0] == n.here[0] }) {
			continue
		}
		done = append(done, n)
		from, to := text.LowerParts(n.here[0]), text.LowerParts(n.there)
		runs := [][2][]string{{from, to}}
		if a, b := text.DifferingParts(from, to); len(a) > 0 && len(b) > 0 && len(a) < len(from) {
			runs = append(runs, [2][]string{a, b})
		}
		for k, run := range runs {
			for _, p := range c.akin(x) {
				for _, span := range p.spellings(run[0]) {
					word := span.In(p.Text)
					respelt := text.Respell(word, run[0], run[1])
					if word == n.here[0] || respelt == word ||
						len(run[1]) > len(run[0]) && text.Respell(word, run[1], []string{"?"}) != word {
						continue
					}
					s := site{example: x, page: p, way: bySpelling, lines: p.linesOf(span), change: text.Change{Span: span, Text: respelt}}
					s.clues[manyParts], s.clues[partOfLine] = yes(len(run[0]) > 1), yes(k > 0)
					s.clues[resultExists] = yes(c.frequency(respelt) > 0)
					sites = append(sites, s)
				}
			}
		}
	}
	return sites
}
