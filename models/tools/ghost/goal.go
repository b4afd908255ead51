package main

import (
	"slices"

	"github.com/ensue-lsp/ensue/models/ghost"
	"github.com/ensue-lsp/ensue/models/typist"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A goal knows what the person wants at the cursor, and so whether a text is right.
//
// A text is right if its tokens are the next ones of the commit's hunk, and each of them is one that is still missing.
// So a copy of what already follows the cursor is wrong. Spaces are not compared, but line breaks are.
type goal struct {
	content string
	cursor  int
	lines   string // the hunk as the commit has it
	// wanted has the hunk's tokens from the cursor's word on, and is nil if the text before them is not right.
	wanted []string
	// following has the hunk's present tokens after the cursor, without line breaks.
	following []string
	// distances[i][j] is the edit distance from following[i:] to wanted[j:], line breaks aside.
	distances [][]int16
}

func newGoal(content string, hunk typist.Hunk, cursor int) *goal {
	g := &goal{content: content, cursor: cursor, lines: hunk.New}
	wordStart := cursor - len(ghost.WordBefore(content, cursor))
	if wordStart < hunk.Span.Start || cursor > hunk.Span.End {
		return g
	}
	typed := ghost.Tokens(ghost.LineBreak + content[hunk.Span.Start:wordStart])
	all := ghost.Tokens(ghost.LineBreak + hunk.New)
	if len(typed) > len(all) || !slices.Equal(typed, all[:len(typed)]) {
		return g
	}
	g.wanted = all[len(typed):]
	g.following = withoutBreaks(ghost.Tokens(content[cursor:hunk.Span.End]))
	g.distances = suffixDistances(g.following, g.wanted)
	return g
}

func withoutBreaks(tokens []string) []string {
	return slices.DeleteFunc(tokens, func(t string) bool { return t == ghost.LineBreak })
}

func suffixDistances(from, to []string) [][]int16 {
	table := make([][]int16, len(from)+1)
	for i := len(from); i >= 0; i-- {
		row := make([]int16, len(to)+1)
		row[len(to)] = int16(len(from) - i)
		for j := len(to) - 1; j >= 0; j-- {
			switch {
			case to[j] == ghost.LineBreak:
				row[j] = row[j+1]
			case i == len(from):
				row[j] = row[j+1] + 1
			case from[i] == to[j]:
				row[j] = table[i+1][j+1]
			default:
				row[j] = 1 + min(row[j+1], table[i+1][j], table[i+1][j+1])
			}
		}
		table[i] = row
	}
	return table
}

// tokenDistance returns how many tokens must be typed or deleted to turn one text into another.
func tokenDistance(from, to string) int {
	return int(suffixDistances(withoutBreaks(ghost.Tokens(from)), ghost.Tokens(to))[0][0])
}

// A progress is how far a draft has come: how many wanted tokens it has, and how many of them were there already.
type progress struct{ written, taken int }

// step reports whether a token is the right next one, and returns the progress with it.
func (g *goal) step(at progress, token string, existing bool) (progress, bool) {
	if at.written >= len(g.wanted) || g.wanted[at.written] != token {
		return at, false
	}
	left := g.distances[at.taken][at.written]
	next := progress{at.written + 1, at.taken}
	switch {
	case token == ghost.LineBreak || at.written == 0 && token == ghost.WordBefore(g.content, g.cursor):
		return next, true
	case existing:
		next.taken++
		return next, next.taken <= len(g.following) && g.distances[next.taken][next.written] == left
	}
	return next, g.distances[next.taken][next.written] == left-1
}

// gain returns how many tokens a change at the cursor saves, or 0 if it is wrong.
func (g *goal) gain(change text.Change) int {
	word := ghost.WordBefore(g.content, g.cursor)
	tokens := ghost.Tokens(word + change.Text)
	taken := len(ghost.Tokens(change.In(g.content)))
	if len(tokens) > len(g.wanted) || taken > len(g.following) || !slices.Equal(tokens, g.wanted[:len(tokens)]) {
		return 0
	}
	first := 0
	if tokens[0] == word {
		first = 1
	}
	gain := len(withoutBreaks(slices.Clone(tokens[first:]))) - taken
	if int(g.distances[0][first]-g.distances[taken][len(tokens)]) != gain {
		return 0
	}
	return gain
}
