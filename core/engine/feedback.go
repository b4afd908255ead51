package engine

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// maxMarks is how many marks one file keeps; the oldest go first.
const maxMarks = 200

// A mark is what the user has made of a suggestion.
type mark struct {
	text.Change
	source    string
	dismissed bool
	applied   bool // the editor was given the change, perhaps for a buffer that we do not see
	offered   bool // it is on show
	atStake   bool // it was on show when the present run of typing began
	passes    int  // how often the user went on to edit something else
}

type markedFile struct {
	text  string
	marks []mark
}

// feedback remembers which suggestions were dismissed and which were passed over.
type feedback struct {
	files    map[string]markedFile
	leanings map[string]float64 // by source: how far accepts and dismissals have moved its log odds
	followed bool               // the present run of typing is at a place that was on show
}

func (f *feedback) add(path, content string, m mark) {
	if f.files == nil {
		f.files = map[string]markedFile{}
	}
	marks := f.files[path].marks
	f.files[path] = markedFile{content, append(slices.Clip(marks[max(0, len(marks)-maxMarks):]), m)}
}

// update rewrites each mark, and drops those for which change returns false. Copies of f stay as they are.
func (f *feedback) update(change func(path string, m *mark) bool) {
	for path, file := range f.files {
		var kept []mark
		for _, m := range file.marks {
			if change(path, &m) {
				kept = append(kept, m)
			}
		}
		if f.files[path] = (markedFile{file.text, kept}); len(kept) == 0 {
			delete(f.files, path)
		}
	}
}

// dismiss records changes as turned down. Their texts are those in known, else those of textOf.
func (f *feedback) dismiss(changes []sdk.Change, source string, known map[string]string, textOf TextOf) {
	for _, c := range changes {
		content, ok := known[c.Path]
		if !ok {
			content, ok = textOf(c.Path)
		}
		if ok && c.Fits(content) {
			f.add(c.Path, content, mark{Change: c.Change, source: source, dismissed: true})
		}
	}
}

// offer records what is on show.
func (f *feedback) offer(b *Board, shown []Suggestion) {
	f.update(func(path string, m *mark) bool {
		m.offered = false
		return m.dismissed || m.applied || m.atStake || m.passes > 0
	})
	for _, s := range shown {
		marks := f.files[s.Path].marks
		if i := slices.IndexFunc(marks, func(m mark) bool { return m.Change == s.Change.Change }); i >= 0 {
			marks[i].offered = true
		} else {
			f.add(s.Path, b.Texts[s.Path], mark{Change: s.Change.Change, source: s.Source, offered: true})
		}
	}
}

// beginRun closes the account of the last run of typing, and stakes what is on show on the next.
func (f *feedback) beginRun() {
	f.update(func(_ string, m *mark) bool {
		if m.atStake && !f.followed {
			m.passes++
		}
		m.atStake, m.offered = m.offered, false
		return true
	})
	f.followed = false
}

func (f *feedback) move(path, before, after string, changes []text.Change) {
	file, marked := f.files[path]
	if !marked {
		return
	}
	var kept []mark
	for _, m := range file.marks {
		if reaches(before, changes, m.Span) {
			f.followed = f.followed || m.atStake
			continue
		}
		// A line that is typed in begins at the end of the line above.
		f.followed = f.followed || m.atStake && m.Empty() && m.Start > 0 && reaches(before, changes, text.Span{Start: m.Start - 1, End: m.Start})
		m.Span, _ = text.Move(m.Span, changes...)
		kept = append(kept, m)
	}
	if f.files[path] = (markedFile{after, kept}); len(kept) == 0 {
		delete(f.files, path)
	}
}

// verdict says whether a change is not to be offered again, and how often it has been passed over.
func (f *feedback) verdict(c sdk.Change) (refused bool, passes int) {
	for _, m := range f.files[c.Path].marks {
		if !m.Contains(c.Span) || !strings.Contains(m.Text, c.Text) {
			continue
		}
		if m.dismissed || m.applied {
			return true, 0
		}
		n := m.passes
		if m.atStake && !f.followed {
			n++
		}
		passes = max(passes, n)
	}
	return false, passes
}

func (f *feedback) dismissals() []sdk.Dismissal {
	var all []sdk.Dismissal
	for path, file := range f.files {
		for _, m := range file.marks {
			if m.dismissed {
				all = append(all, sdk.Dismissal{Change: sdk.Change{Path: path, Change: m.Change}, Source: m.source})
			}
		}
	}
	return all
}

// Dismiss withdraws suggestions for good, and lets the compositions learn from it.
func (e *Engine) Dismiss(ids ...int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.retire(ids, mark{dismissed: true})
	e.reconsider()
}

// Applied withdraws suggestions that the editor has been given to apply.
func (e *Engine) Applied(ids ...int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.retire(ids, mark{applied: true})
}

func (e *Engine) retire(ids []int, m mark) {
	judged := map[string]bool{} // a whole group is one decision
	for _, id := range ids {
		if s, ok := e.board.Find(id); ok {
			if !judged[s.Source] {
				e.feedback.learn(s.Source, s.Confidence, m.applied)
			}
			judged[s.Source] = true
			m.Change, m.source = s.Change.Change, s.Source
			e.feedback.add(s.Path, e.board.Texts[s.Path], m)
		}
	}
	e.started++
	e.shown = e.started // a run that is under way knows nothing of this
	e.show(e.board.without(ids))
}
