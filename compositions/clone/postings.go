package clone

import (
	"slices"
	"sync"
)

// The postings of a page say which lines have each token.
type postings struct {
	tokens []int32 // the distinct numbers, in order
	ends   []int32 // for each, where its part of lines ends
	lines  []int32
}

// countsPool has the scratch space of postingsOf, which is as large as the vocabulary however small the page.
var countsPool = sync.Pool{New: func() any { return new([]int32) }}

// postingsOf sorts the lines of a page by their tokens, with a counting sort.
func postingsOf(p *page) postings {
	if len(p.numbers) == 0 {
		return postings{}
	}
	size := slices.Max(p.numbers) + 1
	scratch := countsPool.Get().(*[]int32)
	defer countsPool.Put(scratch)
	*scratch = slices.Grow((*scratch)[:0], 2*int(size))[:2*size]
	clear(*scratch)
	counts := (*scratch)[:size]
	lastLine := (*scratch)[size:] // from 1; a line counts once for a token
	total := 0
	for n := range int32(p.count()) {
		for _, number := range p.numbersOf(line(int(n))) {
			if lastLine[number] != n+1 {
				lastLine[number] = n + 1
				counts[number]++
				total++
			}
		}
	}

	sorted := postings{lines: make([]int32, total)}
	next := counts // each count gives way to the place of its token's next line
	end := int32(0)
	for number, count := range counts {
		if count > 0 {
			next[number] = end
			end += count
			sorted.tokens = append(sorted.tokens, int32(number))
			sorted.ends = append(sorted.ends, end)
		}
	}
	clear(lastLine)
	for n := range int32(p.count()) {
		for _, number := range p.numbersOf(line(int(n))) {
			if lastLine[number] != n+1 {
				lastLine[number] = n + 1
				sorted.lines[next[number]] = n
				next[number]++
			}
		}
	}
	return sorted
}

// at returns the lines of the i'th token.
func (s postings) at(i int) []int32 {
	if i == 0 {
		return s.lines[:s.ends[0]]
	}
	return s.lines[s.ends[i-1]:s.ends[i]]
}

// of returns the lines that have a token, in order.
func (s postings) of(number int32) []int32 {
	i, found := slices.BinarySearch(s.tokens, number)
	if !found {
		return nil
	}
	return s.at(i)
}
