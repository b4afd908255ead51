package rename

import (
	"context"
	"slices"
	"sort"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file reads from the recent edits which names were put for which.

// A renaming is all the places at which the user has put one name for another, newest first.
type renaming struct {
	old, now string
	swaps    []swap
	undo     []sdk.Change // takes the swaps back
	swapped  map[place]bool
	edits    []edit // all recent edits, newest first, and then the older accepted suggestions
}

// An edit is a recent edit with its swaps, which take a diff to find.
type edit struct {
	sdk.Edit
	swaps []sdk.Swap
}

type swap struct {
	sdk.Swap
	cause     int  // the ID of its edit
	age       int  // the index of its edit
	slight    bool // its edit keeps each line, and most of what is on it
	fromGuess bool
	// alias is ":" or "as" if the old name is still there, and the user has put that and the new name after it.
	alias string
}

// renamings returns the pairs of names that the user has swapped, the newest first.
func renamings(recent []sdk.Edit) []*renaming {
	edits := make([]edit, len(recent))
	var all []*renaming
	for age, e := range recent {
		edits[age] = edit{e, e.Swaps()}
		swaps := aliasesOf(e)
		for _, s := range edits[age].swaps {
			swaps = append(swaps, swap{Swap: s})
		}
		slight := len(swaps) > 0 && isSlight(e)
		for _, s := range swaps {
			s.cause, s.age, s.slight, s.fromGuess = e.ID, age, slight, e.FromGuess
			i := slices.IndexFunc(all, func(r *renaming) bool { return r.old == s.Old && r.now == s.New })
			if i < 0 {
				i = len(all)
				all = append(all, &renaming{old: s.Old, now: s.New, edits: edits, swapped: map[place]bool{}})
			}
			all[i].add(s)
		}
	}
	return slices.DeleteFunc(all, func(r *renaming) bool {
		return r.now == "_" || !slices.ContainsFunc(r.swaps, func(w swap) bool { return !w.fromGuess })
	})
}

// aliasesOf returns the names that e may have given another, as `import a as b` and `const {a: b} = x` do. Each counts
// as a swap at b. Taken back it reads `a as a`, which means what the line did before.
func aliasesOf(e sdk.Edit) []swap {
	var found []swap
	for _, b := range e.Blocks {
		was, is := text.Lex(e.Before, b.Old), text.Lex(e.After, b.New)
		if len(is) != len(was)+2 {
			continue
		}
		hunks := text.Diff(text.Texts(was), text.Texts(is))
		if len(hunks) != 1 || !hunks[0].Old.Empty() || hunks[0].New.Start == 0 {
			continue
		}
		at := hunks[0].New.Start
		old, mark, now := is[at-1].Text, is[at].Text, is[at+1]
		if (mark == ":" || mark == "as") && text.IsName(old) && text.IsName(now.Text) && old != now.Text {
			s := sdk.Swap{Path: e.Path, Span: now.Span().Shift(e.Span.Start), Old: old, New: now.Text, Alone: true}
			found = append(found, swap{Swap: s, alias: mark})
		}
	}
	return found
}

// isAlias tells a real alias from what looks like one, such as `x: int` or `except Error as e`.
// d is what the new name declares.
func (w swap) isAlias(f *sdk.File, d *sdk.Decl) bool {
	if d == nil || d.Kind == sdk.Imported {
		return d != nil
	}
	return w.alias == ":" && cursorAt(f, w.Span.Start).opener().text() == "{" && f.Language.Has(sdk.TypeAfterColon)
}

func (r *renaming) add(w swap) {
	r.swaps = append(r.swaps, w)
	r.undo = append(r.undo, w.Undo())
	r.swapped[place{w.Path, w.Span}] = true
}

// before returns a file with the swaps taken back.
func (r *renaming) before(ctx context.Context, pass *sdk.Pass, path string) (*sdk.File, error) {
	undo := slices.DeleteFunc(slices.Clone(r.undo), func(c sdk.Change) bool { return c.Path != path })
	return pass.File(ctx, path, undo...)
}

// offsets translates between the present text of a file and its text with the swaps taken back.
type offsets struct {
	swaps  []int // where each starts now, in order
	growth int   // how much longer the new name is
}

func (r *renaming) offsetsIn(path string) offsets {
	o := offsets{growth: len(r.now) - len(r.old)}
	for _, change := range sdk.ChangesIn(r.undo, path) {
		o.swaps = append(o.swaps, change.Start)
	}
	return o
}

// before returns where a word started that now starts at offset.
func (o offsets) before(offset int) int { return offset - sort.SearchInts(o.swaps, offset)*o.growth }

func isSlight(e sdk.Edit) bool {
	return !slices.ContainsFunc(e.Blocks, func(b sdk.Block) bool {
		was, is := text.Texts(text.Lex(e.Before, b.Old)), text.Texts(text.Lex(e.After, b.New))
		return len(was) != len(is) && text.Likeness(was, is) < 0.6
	})
}

// growth returns how many more times e has a name than it had, leaving the swaps of r aside.
func (r *renaming) growth(e edit, name string) int {
	n := len(text.Find(e.After, name)) - len(text.Find(e.Before, name))
	for _, s := range e.swaps {
		if s.Old != r.old || s.New != r.now {
			continue
		}
		if name == r.old {
			n++
		} else {
			n--
		}
	}
	return n
}

// writing returns those of edits that bring in one of the two names, other than by the swaps of r.
func (r *renaming) writing(edits []edit, name string) regions {
	var found regions
	for _, e := range edits {
		if r.growth(e, name) > 0 {
			found = append(found, place{e.Path, e.Span})
		}
	}
	return found
}

// removesNewName reports whether a recent edit has done away with something that had the new name.
func (r *renaming) removesNewName() bool {
	return slices.ContainsFunc(r.edits, func(e edit) bool { return r.growth(e, r.now) < 0 })
}

// isSwapped reports whether the user has put the new name at a place.
func (r *renaming) isSwapped(path string, span text.Span) bool {
	return r.swapped[place{path, span}]
}

// A place is a span of a file's present text.
type place struct {
	path string
	span text.Span
}

type regions []place

func (all regions) contain(path string, span text.Span) bool {
	return slices.ContainsFunc(all, func(p place) bool { return p.path == path && p.span.Contains(span) })
}
