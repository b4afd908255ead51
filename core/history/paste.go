package history

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file follows pasted lines. They are kept apart from the edits, since an edit is a diff: it merges with its
// neighbours, and slides or splits where the text repeats, as it does beside a copy.

const (
	maxPastes = 8
	// A duplicated line has at least this many tokens, as `Red,` does.
	minCopiedTokens = 2
	// Where a paste begins or ends like the lines beside it, its source is sought for so many other cuts each way.
	maxSlide = 8
)

type paste struct {
	sdk.Paste
	stamp int // of the run that made it
}

// Pastes returns the pasted lines that a settled edit lies in, newest first.
func (h *History) Pastes() []sdk.Paste {
	if len(h.pastes) == 0 {
		return nil
	}
	edits := h.Edits()
	var all []sdk.Paste
	for _, p := range slices.Backward(h.pastes) {
		if i := slices.IndexFunc(edits, p.meets); i >= 0 {
			p.Cause = edits[i].ID
			all = append(all, p.Paste)
		}
	}
	return all
}

// meets reports whether an edit lies in p, or in the lines above of which a diff cannot tell p apart.
func (p paste) meets(e sdk.Edit) bool { return e.Path == p.Path && e.Span.Touches(p.Span) }

// expirePastes forgets the pastes whose edits are forgotten.
func (h *History) expirePastes() {
	h.pastes = slices.DeleteFunc(h.pastes, func(p paste) bool {
		d := h.docs[p.Path]
		return d == nil || !slices.ContainsFunc(d.settled.edits, func(e entry) bool { return e.Span.Touches(p.Span) })
	})
}

// movePastes carries the pastes and their sources over a change of a file's text.
func (h *History) movePastes(path, before, after string) {
	if !slices.ContainsFunc(h.pastes, func(p paste) bool { return p.Path == path || p.SourcePath == path }) {
		return
	}
	change := text.Between(before, after)
	steps := []text.Change{change}
	if strings.Contains(change.In(before), "\n") || strings.Count(change.Text, "\n") > 0 && change.Len() > 0 {
		steps = lineByLine(before, text.DiffLines(before, after))
	} else if strings.Contains(change.Text, "\n") {
		steps = insertionOf(before, after, change)
	} else {
		h.chooseCopy(path, before, change.Span)
	}
	var kept []paste
	for _, p := range h.pastes {
		if p.SourcePath == path {
			if p.Source = moveLines(p.Source, after, steps); p.Source.Empty() {
				p.SourcePath = ""
			}
		}
		if p.Path == path {
			p.Span = moveLines(p.Span, after, steps)
		}
		if !p.Span.Empty() {
			kept = append(kept, p)
		}
	}
	h.pastes = kept
}

// insertionOf returns an insertion as one of whole lines if it can be read so, and else as it is.
func insertionOf(before, after string, change text.Change) []text.Change {
	if steps := text.DiffLines(before, after); len(steps) == 1 && steps[0].Empty() {
		return steps
	}
	return []text.Change{change}
}

// moveLines returns where some lines lie after steps have led to content. The span is empty if nothing is left of them.
func moveLines(lines text.Span, content string, steps []text.Change) text.Span {
	moved, _ := text.Move(lines, steps...)
	if !moved.Fits(content) || text.IsBlank(moved.In(content)) {
		return text.Span{}
	}
	return text.WholeLines(content, moved)
}

// chooseCopy settles which of two equal neighbours is the copy: the one that the user changes first. The text does not
// tell a line that was duplicated upwards from one that was duplicated downwards.
func (h *History) chooseCopy(path, content string, changed text.Span) {
	if slices.ContainsFunc(h.pastes, func(p paste) bool { return p.Path == path && p.Span.Has(changed.Start) }) {
		return
	}
	for i := range h.pastes {
		p := &h.pastes[i]
		if p.Path != path || p.SourcePath != path || !p.Source.Has(changed.Start) || !p.Span.Fits(content) {
			continue
		}
		between := text.Span{Start: min(p.Span.End, p.Source.End), End: max(p.Span.Start, p.Source.Start)}
		adjacent := between.Fits(content) && text.IsBlank(between.In(content))
		if adjacent && p.Span.In(content) == p.Original && SameCode(p.Source.In(content), p.Original) {
			p.Span, p.Source = p.Source, p.Span
			p.Original = strings.Clone(p.Span.In(content))
			return
		}
	}
}

// notePaste records a change of the user's if it is a paste.
func (h *History) notePaste(d *doc, before string, change text.Change) {
	lines, ok := pastedLines(before, d.now, change)
	if !ok || slices.Contains(d.past, maphash.String(seed, d.now)) { // an undo brings lines back
		return
	}
	p := paste{Paste: sdk.Paste{Path: d.path, Span: lines}, stamp: d.stamp}
	p.findSource(d.now, d.path, d.now)
	p.Original = strings.Clone(p.Span.In(d.now))
	h.newPaste = &p
	if p.IsCopy() || strings.Contains(strings.TrimSpace(p.Original), "\n") {
		h.addPaste(p)
	}
}

func (h *History) addPaste(p paste) {
	h.pastes = append(h.pastes[max(0, len(h.pastes)+1-maxPastes):], p)
}

// pastedLines returns the lines that a change brings in at once. They may take the place of a blank line, or if they
// are several, of one line such as `pass`.
func pastedLines(before, after string, change text.Change) (text.Span, bool) {
	tokens := 0
	for range text.Tokens(change.Text) {
		if tokens++; tokens == minPastedTokens {
			break
		}
	}
	addsLine := strings.Contains(change.Text, "\n")
	if tokens < minPastedTokens && (!addsLine || tokens < minCopiedTokens) {
		return text.Span{}, false
	}
	steps := text.DiffLines(before, after)
	if len(steps) == 0 {
		return text.Span{}, false
	}
	// A diff may match a blank line that was pasted over with one of the block's.
	replaced := steps[0].Join(steps[len(steps)-1].Span)
	lines := text.Span{Start: replaced.Start, End: replaced.End + len(after) - len(before)}
	old := strings.TrimSpace(replaced.In(before))
	isBlock := strings.Count(strings.TrimSpace(lines.In(after)), "\n") > 1
	if first := text.LineAt(after, lines.Start); old != "" && old == strings.TrimSpace(first.In(after)) {
		lines.Start = first.End // the file's last line has only gained a line end
		old = ""
	}
	replacesLine := isBlock && !strings.Contains(old, "\n") && !strings.Contains(lines.In(after), old)
	return lines, !lines.Empty() && (old == "" || replacesLine)
}

// SeekSource looks in other files for the source of a paste that the last change has made, if its own file has none.
// filesLike returns the files that may hold some text, the likeliest first.
func (h *History) SeekSource(filesLike func(path, block string) []sdk.File) {
	p := h.newPaste
	h.newPaste = nil
	if p == nil || p.IsCopy() {
		return
	}
	content := h.docs[p.Path].now
	recorded := *p
	for _, f := range filesLike(p.Path, p.Original) {
		if f.Path != p.Path && p.findSource(content, f.Path, f.Text) {
			p.Original = strings.Clone(p.Span.In(content))
			h.doc(f.Path, f.Text) // from now on its changes move the source
			h.pastes = slices.DeleteFunc(h.pastes, func(other paste) bool { return other == recorded })
			h.addPaste(*p)
			return
		}
	}
}

// findSource looks for the lines of p in a file, whatever their indentation. content is the text of p's own file.
// If it finds them only for another cut of the paste, p takes that cut.
func (p *paste) findSource(content, path, other string) bool {
	index := indexLines(other)
	for _, cut := range cutsOf(content, p.Span) {
		taken := text.Span{}
		if path == p.Path {
			taken = cut
		}
		if source, found := index.nearest(indexLines(cut.In(content)).joined, taken); found {
			p.Span = cut
			p.SourcePath = path
			p.Source = source
			return true
		}
	}
	return false
}

// cutsOf returns some inserted lines, and the other runs of lines whose insertion would have led to the same text.
func cutsOf(content string, lines text.Span) []text.Span {
	cuts := []text.Span{lines}
	for up, n := lines, 0; up.Start > 0 && n < maxSlide; n++ {
		above, last := text.LineAt(content, up.Start-1), text.LineAt(content, up.End-1)
		if above.In(content) != last.In(content) {
			break
		}
		up = text.Span{Start: above.Start, End: last.Start}
		cuts = append(cuts, up)
	}
	for down, n := lines, 0; down.End < len(content) && n < maxSlide; n++ {
		first, below := text.LineAt(content, down.Start), text.LineAt(content, down.End)
		if first.In(content) != below.In(content) {
			break
		}
		down = text.Span{Start: first.End, End: below.End}
		cuts = append(cuts, down)
	}
	return cuts
}

// A lineIndex is a text without its blank lines and without the white space at the ends of the others.
type lineIndex struct {
	joined string      // a line feed stands before each line, and after the last
	starts []int       // of each line's line feed in joined
	lines  []text.Span // in the text
}

func indexLines(content string) lineIndex {
	var index lineIndex
	var joined strings.Builder
	at := 0
	for line := range strings.Lines(content) {
		if trimmed := strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")); trimmed != "" {
			index.starts = append(index.starts, joined.Len())
			index.lines = append(index.lines, text.Span{Start: at, End: at + len(line)})
			joined.WriteByte('\n')
			joined.WriteString(trimmed)
		}
		at += len(line)
	}
	joined.WriteByte('\n')
	index.joined = joined.String()
	return index
}

// nearest returns the lines that read as the joined text of another index: the last before taken, or else the first
// after it. People copy downwards more often than upwards.
func (index lineIndex) nearest(wanted string, taken text.Span) (text.Span, bool) {
	if len(wanted) <= 1 {
		return text.Span{}, false
	}
	offsetOf := func(at int) int {
		i, _ := slices.BinarySearchFunc(index.lines, at, func(line text.Span, at int) int { return line.Start - at })
		if i == len(index.starts) {
			return len(index.joined) - 1
		}
		return index.starts[i]
	}
	at := strings.LastIndex(index.joined[:offsetOf(taken.Start)+1], wanted)
	if at < 0 {
		rest := offsetOf(taken.End)
		if at = strings.Index(index.joined[rest:], wanted); at < 0 {
			return text.Span{}, false
		}
		at += rest
	}
	first, _ := slices.BinarySearch(index.starts, at)
	last := first + strings.Count(wanted, "\n") - 2
	return index.lines[first].Join(index.lines[last]), true
}

// adaptsCopy reports whether a step only gives another name to something that came with a copy. That is no rename of
// the source's symbol. It is one of the copy's own only if the user has since used the name outside the copy.
func (h *History) adaptsCopy(d *doc, r record, step text.Change) bool {
	name := step.In(r.text)
	i := slices.IndexFunc(h.pastes, func(p paste) bool {
		return p.IsCopy() && p.Path == d.path && p.Span.Has(step.Start) && len(text.Find(p.Original, name)) > 0
	})
	if i < 0 {
		return false
	}
	for _, other := range h.docs {
		edits, steps := other.settled.edits, []text.Change(nil)
		if other == d {
			edits, steps = r.edits, []text.Change{step}
		}
		for _, e := range edits {
			if e.ID > h.pastes[i].stamp && h.usesOutsideCopies(other.path, e, name, steps) {
				return false
			}
		}
	}
	return true
}

func (h *History) usesOutsideCopies(path string, e entry, name string, steps []text.Change) bool {
	return slices.ContainsFunc(text.Find(e.After, name), func(use text.Span) bool {
		use, _ = text.Move(use.Shift(e.Span.Start), steps...)
		return !slices.ContainsFunc(h.pastes, func(p paste) bool {
			return p.IsCopy() && (p.Contains(path, use) || p.SourcePath == path && p.Source.Contains(use))
		})
	})
}
