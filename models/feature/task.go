package feature

import (
	"slices"

	"github.com/ensue-lsp/ensue/core/history"
	"github.com/ensue-lsp/ensue/models/draft"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// Task returns what the generator is given for some lines of a file that the project has.
func (s *Survey) Task(path string, lines text.Span) draft.Task {
	f := s.scene.Snapshot.File(path)
	t := draft.Task{Content: f.Text, Lines: lines, Intent: CleanIntent(s.scene.Intent)}
	if len(s.edits) == 0 {
		return t
	}
	p := pageOf(f)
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

// Form returns the labels that the locator finds likeliest for some lines, given that they change. It is empty if they were not read.
func (s *Survey) Form(path string, lines text.Span) (f history.Form) {
	at := s.sheet(path).linesOf(lines)
	for line := at.Start; line <= at.End; line++ {
		l := s.labelsAt(path, line)
		if l[outNull] == 0 {
			return history.Form{}
		}
		gap := history.Null
		if at.Empty() || l[outInsert] > l[outNull] {
			gap = history.Insert
		} else if line > at.Start && line < at.End && l[outDelete] < l[outReplace] {
			gap = history.BlockSplit
		}
		if f.Gaps = append(f.Gaps, gap); line < at.End && l[outDelete] > l[outReplace] {
			f.Lines = append(f.Lines, history.Delete)
		} else if line < at.End {
			f.Lines = append(f.Lines, history.Replace)
		}
	}
	return f
}
