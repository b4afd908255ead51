package rerank

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/models/draft"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// These limits bound the time whatever the size of the file and of the edits.
const (
	fileReach     = 6 << 10 // on each side of the place, in bytes
	maxEditBytes  = 2 << 10
	nearbyTokens  = 160 // on each side of the place
	contextTokens = 3   // those on each side that a text's n-grams reach into
)

// A beam is the texts for one task, with what they are held against.
type beam struct {
	task         draft.Task
	above, below []string // the tokens of the file
	old          *candidate
	candidates   []*candidate
	best         float64 // the highest of the network's chances
	ngrams       *ngram

	fileLines, nearbyLines, addedLines, removedLines lineSet
	editedTexts                                      map[string]bool // the whole new text of each edit
	swaps                                            map[swap]int    // how often the edits have made each
	removedRuns, addedRuns                           map[string]bool // the two sides of those
	// unusedNames are those that an edit brought into the file, and that stand in it only once.
	unusedNames []string
}

// A candidate is one text for the lines.
type candidate struct {
	draft.Text
	tokens []string
	// ending has the n-grams that end with each token of the text and of its context, of which lead tokens come first.
	ending [][maxOrder + 1]*ngram
	lead   int
	has    map[*ngram]int
	// runs are its differences from the old tokens, and added and removed the tokens of those.
	runs           []text.Hunk
	added, removed []string
}

// A swap is a run of tokens that took the place of another. Either may be empty.
type swap struct{ from, to string }

func swapOf(run text.Hunk, old, now []string) swap {
	return swap{join(old[run.Old.Start:run.Old.End]), join(now[run.New.Start:run.New.End])}
}

func join(tokens []string) string { return strings.Join(tokens, " ") }

func newBeam(task draft.Task, texts []draft.Text) *beam {
	content, place := task.Content, task.Lines
	b := &beam{
		task:   task,
		above:  lex(tail(content[:place.Start], fileReach)),
		below:  lex(head(content[place.End:], fileReach)),
		ngrams: &ngram{},
	}
	b.old = b.newCandidate(draft.Text{Text: place.In(content)})
	for _, t := range texts {
		c := b.newCandidate(t)
		c.runs = text.Diff(b.old.tokens, c.tokens)
		for _, run := range c.runs {
			c.removed = append(c.removed, b.old.tokens[run.Old.Start:run.Old.End]...)
			c.added = append(c.added, c.tokens[run.New.Start:run.New.End]...)
		}
		b.candidates = append(b.candidates, c)
		b.best = max(b.best, t.Chance)
	}
	b.readFile()
	b.readEdits()
	b.ngrams.count(inIntent, lex(clip(task.Intent)))
	return b
}

func (b *beam) newCandidate(t draft.Text) *candidate {
	c := &candidate{Text: t, tokens: lex(t.Text), has: map[*ngram]int{}}
	lead := last(b.above, contextTokens)
	c.lead = len(lead)
	c.ending = b.ngrams.insert(slices.Concat(lead, c.tokens, first(b.below, contextTokens)))
	for _, ngrams := range c.ending {
		for _, g := range ngrams {
			c.has[g]++
		}
	}
	return c
}

func (b *beam) readFile() {
	b.fileLines = lineSet{}
	b.nearbyLines = lineSet{}
	for _, side := range [][]string{b.above, b.below} {
		b.ngrams.count(inFile, side)
		b.fileLines.add(side)
	}
	for _, side := range [][]string{last(b.above, nearbyTokens), first(b.below, nearbyTokens)} {
		b.ngrams.count(inNearby, side)
		b.nearbyLines.add(side)
	}
}

func (b *beam) readEdits() {
	b.addedLines = lineSet{}
	b.removedLines = lineSet{}
	b.editedTexts = map[string]bool{}
	b.swaps = map[swap]int{}
	b.removedRuns = map[string]bool{}
	b.addedRuns = map[string]bool{}
	for _, e := range b.task.Edits {
		before, after := lex(clip(e.Before)), lex(clip(e.After))
		lead, trail := last(lex(clip(e.Above)), contextTokens), first(lex(clip(e.Below)), contextTokens)
		b.ngrams.count(inBefore, slices.Concat(lead, before, trail))
		b.ngrams.count(inAfter, slices.Concat(lead, after, trail))
		b.removedLines.add(before)
		b.addedLines.add(after)
		b.editedTexts[join(after)] = true
		for _, run := range text.Diff(before, after) {
			s := swapOf(run, before, after)
			b.swaps[s]++
			b.removedRuns[s.from] = true
			b.addedRuns[s.to] = true
		}
		if e.SameFile {
			b.noteUnusedNames(before, after)
		}
	}
}

func (b *beam) noteUnusedNames(before, after []string) {
	const maxNames = 16 // each costs a search of the file
	for _, name := range first(distinctNames(after), maxNames) {
		if slices.Contains(before, name) || slices.Contains(b.unusedNames, name) {
			continue
		}
		if occurrences(b.above, name)+occurrences(b.below, name)+occurrences(b.old.tokens, name) == 1 {
			b.unusedNames = append(b.unusedNames, name)
		}
	}
}

// head returns the first n bytes of a text. It counts no CR, so that CRLF gives the same part.
func head(s string, n int) string {
	s = strings.ReplaceAll(s[:min(len(s), 2*n)], "\r", "")
	return s[:min(len(s), n)]
}

// tail returns the last n bytes, counted likewise.
func tail(s string, n int) string {
	s = strings.ReplaceAll(s[max(0, len(s)-2*n):], "\r", "")
	return s[max(0, len(s)-n):]
}

func clip(s string) string { return head(s, maxEditBytes) }

func first(tokens []string, n int) []string { return tokens[:min(len(tokens), n)] }

func last(tokens []string, n int) []string { return tokens[max(0, len(tokens)-n):] }

func occurrences(tokens []string, token string) (count int) {
	for _, t := range tokens {
		if t == token {
			count++
		}
	}
	return count
}

func distinctNames(tokens []string) (names []string) {
	for _, t := range tokens {
		if text.IsName(t) && !slices.Contains(names, t) {
			names = append(names, t)
		}
	}
	return names
}
