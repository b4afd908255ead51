package history

import (
	"regexp"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A Label is one of the six of TRACE's edit representation.
type Label string

// The first three label a line, the others a gap between lines.
const (
	Keep       Label = "KEEP"
	Replace    Label = "REPLACE"
	Delete     Label = "DELETE"
	Null       Label = "NULL"
	Insert     Label = "INSERT"
	BlockSplit Label = "BLOCK-SPLIT"
)

// A Form labels the lines that an edit began with. Gaps[i] precedes Lines[i], and one more follows the last.
type Form struct{ Lines, Gaps []Label }

// FormOf returns the six-label form of e, with some unchanged lines on each side.
func FormOf(e sdk.Edit, above, below int) Form {
	f := Form{Lines: slices.Repeat([]Label{Keep}, above), Gaps: slices.Repeat([]Label{Null}, above+1)}
	add := func(l Label) { f.Lines, f.Gaps = append(f.Lines, l), append(f.Gaps, Null) }
	for _, b := range e.Blocks {
		gap := &f.Gaps[len(f.Lines)]
		switch {
		case b.Old.Empty():
			*gap = Insert
		case b.New.Empty():
			for range text.SplitLines(b.Old.In(e.Before)) {
				add(Delete)
			}
		default:
			if *gap == Null && len(f.Lines) > 0 && f.Lines[len(f.Lines)-1] == Replace {
				*gap = BlockSplit
			}
			add(Replace)
		}
	}
	for range below {
		add(Keep)
	}
	return f
}

const (
	// Two lines that have less in common than this are not versions of each other.
	minLikeness = 0.3
	// Past this many pairs of tokens, an edit is one deletion and one insertion.
	maxPairs = 4 << 20
)

// quoted is the same for every language: the models were trained on the blocks that it leads to.
var quoted = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`)

// syntaxTokens are the plain tokens of a line, with each string as one.
func syntaxTokens(line string) []string {
	var tokens []string
	at := 0
	for _, s := range quoted.FindAllStringIndex(line, -1) {
		tokens = append(append(tokens, text.Texts(text.LexAll(line[at:s[0]]))...), line[s[0]:s[1]])
		at = s[1]
	}
	return append(tokens, text.Texts(text.LexAll(line[at:]))...)
}

type line struct {
	text.Span
	tokens []string
}

func linesOf(s string) (lines []line, tokens int) {
	at := 0
	for _, l := range text.SplitLines(s) {
		lines = append(lines, line{text.Span{Start: at, End: at + len(l)}, syntaxTokens(l)})
		at, tokens = at+len(l), tokens+len(lines[len(lines)-1].tokens)+1
	}
	return lines, tokens
}

// Align cuts a change of whole lines into blocks. It pairs the lines so that
// the pairs' common subsequences of tokens are longest in sum; the rest are
// deleted or inserted.
func Align(before, after string) []sdk.Block {
	was, m := linesOf(before)
	is, n := linesOf(after)
	var pairs [][2]int
	if m*n <= maxPairs {
		pairs = pairLines(was, is)
	}
	var blocks []sdk.Block
	var at sdk.Block // its spans end where the blocks so far do
	flush := func(oldEnd, newEnd int) {
		gone, come := text.Span{Start: at.Old.End, End: oldEnd}, text.Span{Start: at.New.End, End: newEnd}
		if !gone.Empty() && !come.Empty() && text.LineEnd(before, gone.Start) == oldEnd && text.LineEnd(after, come.Start) == newEnd {
			blocks = append(blocks, sdk.Block{Old: gone, New: come}) // one line for one, however unlike
			return
		}
		if !gone.Empty() {
			blocks = append(blocks, sdk.Block{Old: gone, New: text.Span{Start: come.Start, End: come.Start}})
		}
		if !come.Empty() {
			blocks = append(blocks, sdk.Block{Old: text.Span{Start: oldEnd, End: oldEnd}, New: come})
		}
	}
	for _, p := range pairs {
		flush(was[p[0]].Start, is[p[1]].Start)
		at = sdk.Block{Old: was[p[0]].Span, New: is[p[1]].Span}
		blocks = append(blocks, at)
	}
	flush(len(before), len(after))
	return blocks
}

func pairLines(was, is []line) [][2]int {
	weight := func(a, b line) float64 {
		if len(a.tokens) == 0 || len(b.tokens) == 0 {
			return 0
		}
		common := float64(text.Common(a.tokens, b.tokens))
		likeness := 2 * common / float64(len(a.tokens)+len(b.tokens))
		if likeness < minLikeness {
			return 0
		}
		return common + likeness
	}
	// best[i][j] is the greatest weight of a pairing of was[i:] with is[j:].
	best := make([][]float64, len(was)+1)
	for i := len(was); i >= 0; i-- {
		best[i] = make([]float64, len(is)+1)
		for j := len(is) - 1; j >= 0 && i < len(was); j-- {
			best[i][j] = max(best[i+1][j], best[i][j+1], best[i+1][j+1]+weight(was[i], is[j]))
		}
	}
	var pairs [][2]int
	for i, j := 0, 0; i < len(was) && j < len(is); {
		switch w := weight(was[i], is[j]); {
		case w > 0 && best[i][j] == best[i+1][j+1]+w:
			pairs = append(pairs, [2]int{i, j})
			i, j = i+1, j+1
		case best[i][j] == best[i+1][j]:
			i++
		default:
			j++
		}
	}
	return pairs
}
