package feature

import (
	"path/filepath"
	"slices"

	"github.com/ensue-lsp/ensue/core/history"
	"github.com/ensue-lsp/ensue/models/draft"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A doubted place gets no neighbours if they make it longer than this.
const doubtedTokens = 72

// Task returns what the generator is given for some lines of a file that the project has.
func (s *Survey) Task(path string, lines text.Span) draft.Task {
	f := s.scene.Snapshot.File(path)
	p := s.scene.pageOf(f)
	t := draft.Task{Content: f.Text, Lines: lines, Intent: CleanIntent(s.scene.Intent), Holders: func(name string) int { return p.holders[hash(name)|1] }}
	t.Name = filepath.Base(path)
	if len(s.edits) == 0 {
		return t
	}
	at := p.linesOf(lines)
	best, _ := s.relevant(p.lines[max(0, at.Start-1):min(at.End+1, len(p.lines))], surveyEdits)
	if newest := slices.Index(best, 0); newest > 2 { // people go on with what they were doing
		best = slices.Insert(slices.Delete(best, newest, newest+1), 2, 0)
	}
	for _, i := range best {
		e := draft.EditIn(s.edits[i].page.Text, s.edits[i].Edit)
		e.Age, e.SameFile = s.edits[i].age, e.Path == path
		t.Edits = append(t.Edits, e)
	}
	return t
}

// Doubt returns the task for lines that may change. It has a line more on each side if there is room, since a place is
// often off by one, and the labels that the locator finds likeliest.
func (s *Survey) Doubt(path string, lines text.Span) draft.Task {
	h := s.sheet(path)
	at := h.linesOf(lines)
	wide := text.Span{Start: max(at.Start-1, 0), End: min(at.End+1, len(h.lines)-1)}
	tokens := 0
	for _, l := range h.lines[wide.Start:wide.End] {
		tokens += len(l.tokens) + 1
	}
	if tokens > doubtedTokens {
		wide = at
	}
	t := s.Task(path, text.Span{Start: h.lines[wide.Start].start, End: h.lines[wide.End].start})
	t.Doubted = true
	for line := wide.Start; line <= wide.End; line++ {
		l, gap, label := s.labelsAt(path, line), history.Null, history.Keep
		switch {
		case line < at.Start || line > at.End:
		case at.Empty() || l[outInsert] > l[outNull]:
			gap = history.Insert
		case line > at.Start && line < at.End && l[outDelete] < l[outReplace]:
			gap = history.BlockSplit
		}
		if at.Has(line) && l[outDelete] > l[outReplace] {
			label = history.Delete
		} else if at.Has(line) {
			label = history.Replace
		}
		if t.Form.Gaps = append(t.Form.Gaps, gap); line < wide.End {
			t.Form.Lines = append(t.Form.Lines, label)
		}
	}
	return t
}
