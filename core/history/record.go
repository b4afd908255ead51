package history

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A record is a text and the edits that led to it. It never changes. Its
// edits are always the diff between the text without them and the text, so
// they do not depend on the keys that made them.
type record struct {
	text  string
	edits []entry // in the order of the text
}

type entry struct {
	sdk.Edit
	stamp    int    // greater for a more recent one
	accepted bool   // it is made of suggestions alone
	pasted   string // the block that it began with
}

// without returns r with the edits that drop accepts taken as part of the original text.
func (r record) without(drop func(entry) bool) record {
	return record{r.text, slices.DeleteFunc(slices.Clone(r.edits), drop)}
}

// base returns the text with the edits taken back and with more changes made, which must lie clear of them.
func (r record) base(more ...text.Change) string {
	changes := slices.Clone(more)
	for _, e := range r.edits {
		changes = append(changes, e.Undo().Change)
	}
	text.Sort(changes)
	return text.Apply(r.text, changes...)
}

// follow returns the record of now against base. Steps lead from r's text to
// now. An edit inherits from the one that stood in its place; finish completes
// it, and is told whether it differs from that one.
func (r record) follow(base, now string, steps []text.Change, finish func(e *entry, changed bool)) record {
	next := record{text: now}
	hunks := text.DiffLines(base, now)
	moved := make([]text.Span, len(r.edits))
	for i, old := range r.edits {
		moved[i], _ = text.Move(old.Span, steps...)
	}
	first := 0 // both lists are in the order of the text
	for i, undo := range text.Invert(base, hunks) {
		e := entry{Edit: sdk.Edit{Span: undo.Span, Before: undo.Text, After: hunks[i].Text}}
		changed := true
		for first < len(moved) && moved[first].End < e.Span.Start {
			first++
		}
		for k := first; k < len(moved) && moved[k].Start <= e.Span.End; k++ {
			if old := r.edits[k]; changed {
				isFirst := e.ID == 0
				e.pasted = old.pasted
				e.accepted = old.accepted && (isFirst || e.accepted)
				e.FromGuess = old.FromGuess && (isFirst || e.FromGuess)
				e.ID, e.stamp = old.ID, max(e.stamp, old.stamp)
				if old.Before == e.Before && old.After == e.After {
					e.Blocks, changed = old.Blocks, false
				}
			}
		}
		if changed {
			e.Blocks = Align(e.Before, e.After)
		}
		if finish(&e, changed); e.ID != 0 && !SameCode(e.Before, e.After) {
			next.edits = append(next.edits, e)
		}
	}
	return next
}

// rebase returns the record after a change that was not the user's. An edit
// whose lines it changed is forgotten, unless the change is only formatting.
func (r record) rebase(now string, formatting bool) record {
	if len(r.edits) == 0 || r.text == now {
		return record{now, r.edits}
	}
	steps := lineByLine(r.text, text.DiffLines(r.text, now))
	if !formatting {
		r = r.without(func(e entry) bool {
			return slices.ContainsFunc(steps, func(c text.Change) bool { return c.Overlaps(e.Span) || e.Span.Empty() && c.Touches(e.Span) })
		})
	}
	apart := slices.DeleteFunc(slices.Clone(steps), func(c text.Change) bool {
		return slices.ContainsFunc(r.edits, func(e entry) bool { return c.Overlaps(e.Span) })
	})
	return r.follow(r.base(apart...), now, steps, func(*entry, bool) {})
}

// lineByLine splits each change that keeps its number of lines into one for each line.
func lineByLine(s string, changes []text.Change) []text.Change {
	var split []text.Change
	for _, c := range changes {
		was, is := text.SplitLines(c.In(s)), text.SplitLines(c.Text)
		if len(was) != len(is) {
			split = append(split, c)
			continue
		}
		at := c.Start
		for i := range was {
			split = append(split, text.Change{Span: text.Span{Start: at, End: at + len(was[i])}, Text: is[i]})
			at += len(was[i])
		}
	}
	return split
}

// SameCode reports whether two texts differ in white space at most.
func SameCode(a, b string) bool { return sameBut(a, b, "") }

func sameBut(a, b, marks string) bool {
	c := text.Narrow(a, text.Change{Span: text.Span{End: len(a)}, Text: b})
	significant := func(s string) []string {
		return slices.DeleteFunc(text.TokenTexts(s), func(t string) bool { return len(t) == 1 && strings.Contains(marks, t) })
	}
	return slices.Equal(significant(c.In(a)), significant(c.Text))
}

// isFormatting reports whether a change looks like a formatter's: it alters
// only white space, or at several places only the marks that formatters choose.
func isFormatting(before, after string) bool {
	return SameCode(before, after) || sameBut(before, after, `"',;()`) && len(text.DiffLines(before, after)) >= 3
}
