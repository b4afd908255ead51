package rerank

import (
	"math"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/models/trees"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// describe fills the row of one text.
func (b *beam) describe(row *trees.Row, c *candidate) {
	row.Add("log_chance", float32(math.Log(max(c.Chance, leastChance))))
	row.Add("share_of_best", float32(c.Chance/max(b.best, leastChance)))
	row.Add("best_chance", float32(b.best))
	row.AddBool("doubted", b.task.Doubted)
	row.AddInt("edits", len(b.task.Edits))
	row.AddBool("has_intent", b.task.Intent != "")
	b.describeSize(row, c)
	b.describeSyntax(row, c)
	b.describeSurprise(row, c)
	b.describeNgrams(row, c)
	b.describeSwaps(row, c)
	b.describeLines(row, c)
	b.describeAddedNames(row, c)
	b.describeRemovedNames(row, c)
}

func (b *beam) describeSize(row *trees.Row, c *candidate) {
	old := b.old
	row.AddInt("old_tokens", len(old.tokens))
	row.AddInt("tokens", len(c.tokens))
	row.AddInt("growth", len(c.tokens)-len(old.tokens))
	row.AddInt("old_lines", occurrences(old.tokens, lineEnd))
	row.AddInt("line_growth", occurrences(c.tokens, lineEnd)-occurrences(old.tokens, lineEnd))
	row.AddInt("runs", len(c.runs))
	row.AddInt("added", len(c.added))
	row.AddInt("removed", len(c.removed))
	row.AddInt("added_words", countOf(c.added, text.IsWord))
	row.AddInt("removed_words", countOf(c.removed, text.IsWord))
}

// describeSyntax says whether a text would leave the file's brackets and strings as balanced as they were.
func (b *beam) describeSyntax(row *trees.Row, c *candidate) {
	growth := func(token string) int { return occurrences(c.tokens, token) - occurrences(b.old.tokens, token) }
	unbalanced := 0
	for _, pair := range []string{"()", "[]", "{}"} {
		opened := growth(pair[:1]) - growth(pair[1:])
		unbalanced += max(opened, -opened)
	}
	row.AddInt("unbalanced_brackets", unbalanced)
	row.AddInt("unbalanced_quotes", growth(`"`)&1+growth("'")&1+growth("`")&1)
	row.AddBool("same_start", slices.Equal(first(c.tokens, 1), first(b.old.tokens, 1)))
	row.AddBool("same_end", slices.Equal(last(c.tokens, 2), last(b.old.tokens, 2)))
	row.AddBool("comment", slices.ContainsFunc(c.tokens, func(t string) bool { return t == "//" || t == "#" }))
	row.AddBool("quoted", slices.ContainsFunc(c.tokens, func(t string) bool { return t == `"` || t == "'" }))
}

// describeSurprise says how well an n-gram model of each corpus predicts a text: as a whole beside the old one, and at
// the tokens that changed. The token after a run counts as changed, so that a deletion has one.
func (b *beam) describeSurprise(row *trees.Row, c *candidate) {
	var growth, mean, worst [inBefore + 1]float32
	for in := range inBefore + 1 {
		growth[in] = c.surprise(in) - b.old.surprise(in)
		changed := 0
		for _, run := range c.runs {
			for i := c.lead + run.New.Start; i <= min(c.lead+run.New.End, len(c.ending)-1); i++ {
				bits := surprise(c.ending, i, in)
				mean[in] += bits
				worst[in] = max(worst[in], bits)
				changed++
			}
		}
		mean[in] /= float32(max(changed, 1))
	}
	row.AddAll("surprise_growth", growth[:])
	row.AddAll("mean_surprise", mean[:])
	row.AddAll("worst_surprise", worst[:])
	row.Add("towards_edits", growth[inBefore]-growth[inAfter])
}

func (c *candidate) surprise(in corpus) (bits float32) {
	for i := c.lead; i < len(c.ending); i++ {
		bits += surprise(c.ending, i, in)
	}
	return bits
}

// describeNgrams holds the n-grams that a text gains, loses and keeps against those that the edits gained and lost.
func (b *beam) describeNgrams(row *trees.Row, c *candidate) {
	editsGained := func(g *ngram) bool { return g.counts[inAfter] > g.counts[inBefore] }
	editsLost := func(g *ngram) bool { return g.counts[inAfter] < g.counts[inBefore] }
	inTheFile := func(g *ngram) bool { return g.counts[inFile] > 0 }
	for _, n := range []int{1, 2, 3, 5} {
		gained, lost := c.ngramsBeyond(b.old, n), b.old.ngramsBeyond(c, n)
		order := string(rune('0' + n))
		row.Add("gained_as_edits_"+order, shareOf(gained, editsGained))
		row.Add("gained_in_file_"+order, shareOf(gained, inTheFile))
		row.AddInt("gained_unseen_"+order, countOf(gained, func(g *ngram) bool {
			return g.counts[inFile]+g.counts[inAfter]+g.counts[inIntent] == 0
		}))
		row.AddInt("gained_against_edits_"+order, countOf(gained, editsLost))
		row.Add("lost_as_edits_"+order, shareOf(lost, editsLost))
		row.AddInt("lost_unlike_edits_"+order, len(lost)-countOf(lost, editsLost))
		row.Add("lost_in_file_"+order, shareOf(lost, inTheFile))
		row.AddInt("kept_against_edits_"+order, countOf(c.ending, func(ngrams [maxOrder + 1]*ngram) bool {
			return ngrams[n] != nil && editsLost(ngrams[n]) && ngrams[n].counts[inAfter] == 0
		}))
	}
}

// ngramsBeyond returns the n-grams of one order that a text has more of than another.
func (c *candidate) ngramsBeyond(other *candidate, n int) (beyond []*ngram) {
	for _, ngrams := range c.ending {
		if g := ngrams[n]; g != nil && c.has[g] > other.has[g] {
			beyond = append(beyond, g)
		}
	}
	return beyond
}

// describeSwaps says whether a text changes just what an edit has changed.
func (b *beam) describeSwaps(row *trees.Row, c *candidate) {
	var swaps []swap
	for _, run := range c.runs {
		swaps = append(swaps, swapOf(run, b.old.tokens, c.tokens))
	}
	repeated := func(s swap) bool { return b.swaps[s] > 0 }
	row.Add("swaps_repeated", shareOf(swaps, repeated))
	row.AddInt("swaps_new", len(swaps)-countOf(swaps, repeated))
	row.AddInt("swaps_undone", countOf(swaps, func(s swap) bool { return repeated(swap{s.to, s.from}) }))
	row.Add("swaps_from_known", shareOf(swaps, func(s swap) bool { return s.from == "" || b.removedRuns[s.from] }))
	row.Add("swaps_to_known", shareOf(swaps, func(s swap) bool { return s.to == "" || b.addedRuns[s.to] }))
	row.Add("swaps_of_akin_names", shareOf(swaps, func(s swap) bool {
		return text.IsName(s.from) && text.IsName(s.to) && text.Common(text.LowerParts(s.from), text.LowerParts(s.to)) > 0
	}))
	row.AddBool("text_of_an_edit", b.editedTexts[join(c.tokens)])
}

func (b *beam) describeLines(row *trees.Row, c *candidate) {
	gained, lost := linesOnlyIn(c.tokens, b.old.tokens), linesOnlyIn(b.old.tokens, c.tokens)
	row.AddAll("lines_in_file", b.fileLines.shares(gained))
	row.AddAll("lines_nearby", b.nearbyLines.shares(gained))
	row.AddAll("lines_added_by_edits", b.addedLines.shares(gained))
	row.AddAll("lines_removed_by_edits", b.removedLines.shares(gained))
	row.AddAll("lost_lines_in_file", b.fileLines.shares(lost))
	row.AddAll("lost_lines_removed_by_edits", b.removedLines.shares(lost))
	row.AddInt("repeated_lines", repeatedLines(c.tokens)-repeatedLines(b.old.tokens))
}

func repeatedLines(tokens []string) (count int) {
	seen := map[line]bool{}
	for l := range linesOf(tokens) {
		if seen[l] {
			count++
		}
		seen[l] = true
	}
	return count
}

// describeAddedNames says where the names come from that a text brings to the place. How far above a name last stood
// tells whether it is in scope, in any language.
func (b *beam) describeAddedNames(row *trees.Row, c *candidate) {
	names := namesOnlyIn(c.added, b.old.tokens)
	farthest, rarest := -1, math.MaxInt16
	for _, name := range names {
		farthest = max(farthest, b.distanceAbove(name))
		rarest = min(rarest, b.countOf(name, inFile))
	}
	in := func(corpus corpus) func(string) bool {
		return func(name string) bool { return b.countOf(name, corpus) > 0 }
	}
	isUnused := func(name string) bool { return slices.Contains(b.unusedNames, name) }
	row.AddInt("names", len(names))
	row.AddInt("farthest_name", farthest)
	row.AddInt("rarest_name", rarest)
	row.AddInt("names_not_in_file", len(names)-countOf(names, in(inFile)))
	row.Add("names_nearby", shareOf(names, in(inNearby)))
	row.Add("names_in_edits", shareOf(names, in(inAfter)))
	row.Add("names_in_intent", shareOf(names, in(inIntent)))
	row.AddInt("unused_names_taken", countOf(names, isUnused))
	row.AddInt("unused_names_left", len(b.unusedNames)-countOf(names, isUnused))
	row.AddInt("names_only_below", countOf(names, func(name string) bool {
		return in(inFile)(name) && b.distanceAbove(name) == farAway
	}))
}

// describeRemovedNames says whether the names that a text takes from the place are still in use.
func (b *beam) describeRemovedNames(row *trees.Row, c *candidate) {
	names := namesOnlyIn(c.removed, c.tokens)
	row.AddInt("lost_names", len(names))
	row.Add("lost_names_gone", shareOf(names, func(name string) bool { return b.countOf(name, inFile) == 0 }))
	row.AddInt("lost_names_left_once", countOf(names, func(name string) bool { return b.countOf(name, inFile) == 1 }))
	row.AddInt("lost_names_only_below", countOf(names, func(name string) bool {
		return b.countOf(name, inFile) > 0 && b.distanceAbove(name) == farAway
	}))
	row.Add("lost_names_in_intent", shareOf(names, func(name string) bool {
		return strings.Contains(b.task.Intent, name)
	}))
}

func namesOnlyIn(tokens, others []string) []string {
	return slices.DeleteFunc(distinctNames(tokens), func(name string) bool { return slices.Contains(others, name) })
}

// countOf returns how often a token of one of the texts stands in a corpus.
func (b *beam) countOf(token string, in corpus) int { return b.ngrams.next[token].counts[in] }

const farAway = 1 << 15

// distanceAbove returns how many tokens lie between the place and the last occurrence of a name above it.
func (b *beam) distanceAbove(name string) int {
	if b.countOf(name, inFile) == 0 {
		return farAway
	}
	for i, token := range slices.Backward(b.above) {
		if token == name {
			return len(b.above) - 1 - i
		}
	}
	return farAway
}
