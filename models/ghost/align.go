package ghost

// Scores are kept as integers, in units of 1/scoreUnit, for the speed of the inner loop.
const scoreUnit = 250

// The terms of an alignment's score. They define a feature; how much that feature counts is learned.
const (
	matchBase    = 0.5 * scoreUnit // for equal tokens
	matchPerBit  = 0.2 * scoreUnit // ... and more for rare ones
	shapeMatch   = 0.3 * scoreUnit // for two different words
	mismatch     = -1 * scoreUnit
	gapCost      = 1.3 * scoreUnit // for a token that only one side has
	lineJumpCost = 0.8 * scoreUnit // for lines that begin alike and end differently

	warmUpTokens = 24 // by then the decay has made earlier tokens nearly irrelevant
)

// decayed takes about a tenth off a score. That happens at each token, so the end of the context counts most.
func decayed(score int32) int32 { return score * 230 >> 8 }

// An alignment holds, for each position of a corpus, how well the text before it matches the end of the context. The
// token at a position with a high score is a likely next one.
//
// It is a local alignment in the manner of Smith and Waterman, advanced by one row for each token of the context. Two
// different words count as a weak match, so a line is found by its shape when its names differ.
type alignment struct {
	corpus *corpus
	scores []int32
	exact  []uint8 // how many tokens before the position equal the end of the context
	isWord []uint8 // 1 where the corpus has a word, as a number that spares the inner loop a branch
}

func newAlignment(k *corpus) *alignment {
	size := len(k.ids)
	a := &alignment{
		corpus: k,
		scores: make([]int32, size),
		exact:  make([]uint8, size),
		isWord: make([]uint8, size),
	}
	for position, id := range k.ids {
		if k.symbols[id].isWord {
			a.isWord[position] = 1
		}
	}
	for position := max(1, k.cursor-warmUpTokens); position < k.cursor; position++ {
		a.push(k.ids[position])
		// The context matches itself perfectly, which says nothing about what comes next.
		clear(a.scores[position+1 : k.cursor+1])
		clear(a.exact[position+1 : k.cursor+1])
	}
	return a
}

func (a *alignment) score(position int) float32 { return float32(a.scores[position]) / scoreUnit }

// push adds a token to the context.
func (a *alignment) push(id symbolID) {
	if id == lineBreakID {
		a.jumpToLineEnds()
	}
	match := a.matchScore(id)
	var wordBonus int32
	if a.corpus.symbols[id].isWord {
		wordBonus = shapeMatch - mismatch
	}

	// Each token of the corpus updates the position after it.
	ids := a.corpus.ids[:len(a.scores)-1]
	scores, exact, isWord := a.scores[1:][:len(ids)], a.exact[1:][:len(ids)], a.isWord[:len(ids)]
	var oneBack, twoBack int32 // the old scores of the previous positions, decayed
	var runBefore uint8
	for i, other := range ids {
		reward, run := mismatch+wordBonus*int32(isWord[i]), uint8(0)
		if other == id {
			reward, run = match, min(runBefore, 254)+1
		}
		old := decayed(scores[i])
		scores[i] = max(max(oneBack, twoBack-gapCost)+reward, old-gapCost, 0)
		oneBack, twoBack = old, oneBack
		runBefore, exact[i] = exact[i], run
	}
}

// pushCarried is push for a name that stands for the different words at some positions. There it counts as a match, so
// that a source is trusted as much after a carried name as before it.
func (a *alignment) pushCarried(id symbolID, positions []int) {
	runs := make([]uint8, len(positions))
	for i, position := range positions {
		runs[i] = min(a.exact[position], 254) + 1
	}
	a.push(id)
	for i, position := range positions {
		a.scores[position+1] += a.matchScore(id) - shapeMatch
		a.exact[position+1] = runs[i]
	}
}

func (a *alignment) matchScore(id symbolID) int32 {
	return int32(matchBase + matchPerBit*a.corpus.information(id))
}

// jumpToLineEnds lets a line that matched only in part lead on to the line after it.
func (a *alignment) jumpToLineEnds() {
	var best int32
	for position, id := range a.corpus.ids {
		best = max(best, a.scores[position])
		if id == lineBreakID {
			a.scores[position] = max(a.scores[position], best-lineJumpCost)
		}
		if id == lineBreakID || id == boundary {
			best = 0
		}
	}
}
