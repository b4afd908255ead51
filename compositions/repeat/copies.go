package repeat

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file finds the copies of a place. Equal lines alone make no copy, since `return nil` is everywhere.

// How many words two places must share. On the tuning repositories, authors repeat an edit at fewer than half of the
// places that share less.
const (
	// wordsOnBothSides is enough for old lines, if the lines above share them and so do those below.
	wordsOnBothSides = 4
	// wordsAroundGap is the same for new lines, which have no words of their own to go by.
	wordsAroundGap = 10
	// wordsOnOneSide is enough for lines that get a new text.
	wordsOnOneSide = 8
	// wordsWithin is enough for changed lines, whatever stands around them.
	wordsWithin = 10
)

const (
	// maxContextLines is how far the lines around two places are compared.
	maxContextLines = 8
	maxQueryWords   = 12
)

func countWords(lines []line) int {
	count := 0
	for _, l := range lines {
		for t := range text.Tokens(l.content) {
			if text.IsWord(t.Text) {
				count++
			}
		}
	}
	return count
}

// widened returns a place with the lines on one side that it takes to get some more words. step is -1 or 1.
func (p place) widened(step, words int) place {
	for n := 0; n < maxContextLines && words > 0; n++ {
		switch {
		case step < 0 && p.from > 0:
			p.from--
			words -= countWords(p.lines[p.from : p.from+1])
		case step > 0 && p.to < len(p.lines):
			p.to++
			words -= countWords(p.lines[p.to-1 : p.to])
		}
	}
	return p
}

// A pattern is some lines that make a copy wherever they stand together.
type pattern struct {
	lines []line
	// above is how many of them precede the edit's place.
	above int
	// paths are the files that may have them.
	paths []string
}

// patternsOf returns the ways in which a place can have a copy. isChanged says that its lines get a new text.
func patternsOf(source place, isChanged bool) []pattern {
	within := countWords(source.lines[source.from:source.to])
	var patterns []pattern
	add := func(above, below int) {
		wide := source.widened(-1, above).widened(1, below)
		if countWords(wide.lines[wide.from:source.from]) >= above && countWords(wide.lines[source.to:wide.to]) >= below {
			patterns = append(patterns, pattern{lines: wide.lines[wide.from:wide.to], above: source.from - wide.from})
		}
	}
	if isChanged && within >= wordsWithin {
		add(0, 0)
		return patterns
	}
	if source.from == source.to {
		add(wordsAroundGap, wordsAroundGap)
		return patterns
	}
	add(wordsOnBothSides, wordsOnBothSides)
	if isChanged && within > 0 {
		add(wordsOnOneSide, 0)
		add(0, wordsOnOneSide)
	}
	return patterns
}

// names returns the longest names of a pattern, which are mostly the rarest.
func (p pattern) names() []string {
	words := map[string]bool{}
	for _, l := range p.lines {
		maps.Copy(words, text.Words(l.content))
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(words)), func(word string) bool { return !text.IsName(word) })
	slices.SortStableFunc(names, func(a, b string) int { return len(b) - len(a) })
	return names[:min(len(names), maxQueryWords)]
}

// placesIn returns where a file has a pattern. Each place has as many lines as the edit has replaced.
func (p pattern) placesIn(o *original, length int) []place {
	longest := slices.MaxFunc(p.lines, func(a, b line) int { return cmp.Compare(len(a.content), len(b.content)) })
	if text.Index(o.text, longest.content) < 0 {
		return nil
	}
	o.split()
	var places []place
	isEqual := func(a, b line) bool { return a.content == b.content }
	for i := 0; i+len(p.lines) <= len(o.lines) && len(places) <= maxCopies+1; i++ {
		if slices.EqualFunc(p.lines, o.lines[i:i+len(p.lines)], isEqual) {
			places = append(places, place{o, i + p.above, i + p.above + length})
		}
	}
	return places
}

// copiesOf returns the copies of an edit's place, the nearest first. It stops once they are too many.
func (p *project) copiesOf(ctx context.Context, source place, patterns []pattern) ([]place, error) {
	var copies []place
	for _, pattern := range patterns {
		files, err := p.read(ctx, pattern.paths...)
		if err != nil {
			return nil, err
		}
		for _, f := range files {
			for _, c := range pattern.placesIn(f, source.to-source.from) {
				if c != source && f.now.Language.Name == source.now.Language.Name && !slices.Contains(copies, c) {
					copies = append(copies, c)
				}
			}
			if len(copies) > maxCopies {
				return copies, nil
			}
		}
	}
	return copies, nil
}
