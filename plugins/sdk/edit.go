package sdk

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// An Edit is the net change that the user made to a run of whole lines.
type Edit struct {
	ID     int // stays the same while the edit is amended
	Path   string
	Span   text.Span // where After stands now
	Before string
	After  string
	// Blocks cut the edit into the line replacements, deletions and insertions
	// that the six-label form describes, in order.
	Blocks []Block
	Labels []EditLabel
	// FromGuess says that the user made the edit by accepting a guess. It shows that they liked that one
	// text, and is no evidence that they mean to rename or change anything else.
	FromGuess bool
}

// A Block pairs whole lines of an edit's Before with whole lines of its After.
// Old is empty for an insertion and New for a deletion; otherwise each is one line.
type Block struct{ Old, New text.Span }

// Undo returns the change that takes e back.
func (e Edit) Undo() Change { return Change{e.Path, text.Change{Span: e.Span, Text: e.Before}} }

// A Swap is one name that an edit replaced by another.
type Swap struct {
	Path     string
	Span     text.Span // where New stands now
	Old, New string
	// Alone says that nothing else on the line changed, other swaps apart.
	Alone bool
}

// Undo returns the change that takes s back.
func (s Swap) Undo() Change { return Change{s.Path, text.Change{Span: s.Span, Text: s.Old}} }

// Swaps returns the names that e replaced one for one.
func (e Edit) Swaps() []Swap {
	var swaps []Swap
	blocks := e.Blocks
	if strings.Count(e.Before, "\n") != strings.Count(e.After, "\n") && differInNames(text.LexAll(e.Before), text.LexAll(e.After)) { // a formatter has broken the lines anew
		blocks = []Block{{Old: text.Span{End: len(e.Before)}, New: text.Span{End: len(e.After)}}}
	}
	for _, b := range blocks {
		if b.Old.Empty() || b.New.Empty() {
			continue
		}
		before, after := text.Lex(e.Before, b.Old), text.Lex(e.After, b.New)
		first, alone := len(swaps), true
		for _, h := range alignNames(before, after) {
			if h.Old.Len() != h.New.Len() {
				alone = false
				continue
			}
			for i := range h.Old.Len() {
				was, is := before[h.Old.Start+i], after[h.New.Start+i]
				switch {
				case was.Text == is.Text:
				case text.IsName(was.Text) && text.IsName(is.Text):
					swaps = append(swaps, Swap{Path: e.Path, Span: is.Span().Shift(e.Span.Start), Old: was.Text, New: is.Text})
				default:
					alone = false
				}
			}
		}
		replaced := withoutMoves(swaps[first:])
		for i := range replaced {
			replaced[i].Alone = alone && len(replaced) == len(swaps)-first
		}
		swaps = append(swaps[:first], replaced...)
	}
	return swaps
}

// withoutMoves leaves out the swaps of a line whose names have only moved, as when f(a, b) becomes f(ctx, a).
func withoutMoves(swaps []Swap) []Swap {
	olds, news := map[string]bool{}, map[string]bool{}
	for _, s := range swaps {
		olds[s.Old] = true
		news[s.New] = true
	}
	return slices.DeleteFunc(slices.Clone(swaps), func(s Swap) bool { return olds[s.New] || news[s.Old] })
}

// alignNames diffs two lines. Lines that differ only in their names are laid
// side by side, where a diff might pair a name with its namesake further on.
func alignNames(before, after []text.Token) []text.Hunk {
	if differInNames(before, after) {
		return []text.Hunk{{Old: text.Span{End: len(before)}, New: text.Span{End: len(after)}}}
	}
	return text.Diff(text.Texts(before), text.Texts(after))
}

func differInNames(before, after []text.Token) bool {
	return slices.EqualFunc(before, after, func(a, b text.Token) bool { return a.Text == b.Text || text.IsName(a.Text) && text.IsName(b.Text) })
}

// UndoAll returns the changes that take back those of edits that are in path.
func UndoAll(edits []Edit, path string) []Change {
	var undo []Change
	for _, e := range edits {
		if e.Path == path {
			undo = append(undo, e.Undo())
		}
	}
	return undo
}

// ChangesIn returns those of changes that are in path, in order.
func ChangesIn(changes []Change, path string) []text.Change {
	var found []text.Change
	for _, c := range changes {
		if c.Path == path {
			found = append(found, c.Change)
		}
	}
	text.Sort(found)
	return found
}

// Where names an offset of f for a reason, as in "price.go:12".
func (f *File) Where(offset int) string {
	return filepath.Base(f.Path) + ":" + strconv.Itoa(text.LineNumber(f.Text, offset))
}
