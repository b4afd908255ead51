package session

import (
	"maps"
	"slices"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// maxMarks is how many marks one file keeps; the oldest go first.
const maxMarks = 200

// A mark follows one suggestion through the user's edits.
type mark struct {
	suggest.Reaction
	kind   suggest.Kind
	onShow bool
	// pending says that it was on show when the user began to type at their present place. It counts as passed over
	// unless that typing turns out to follow a suggestion.
	pending bool
}

type markedFile struct {
	text  string
	marks []mark
}

// A feedbackTracker remembers which suggestions were dismissed, applied and passed over.
type feedbackTracker struct {
	files map[string]*markedFile
	bias  map[string]float64 // by source
	// previewed has, by path, the changes of a preview that the editor is about to make.
	previewed map[string]revision
	// followed says that the user is typing at a place that was on show.
	followed bool
}

func (f *feedbackTracker) add(path, content string, m mark) {
	if f.files == nil {
		f.files = map[string]*markedFile{}
	}
	if f.files[path] == nil {
		f.files[path] = &markedFile{}
	}
	file := f.files[path]
	file.text = content
	file.marks = append(file.marks[max(0, len(file.marks)-maxMarks):], m)
}

// update lets change rewrite each mark, and drops those for which it returns false.
func (f *feedbackTracker) update(change func(*mark) bool) {
	for path := range f.files {
		f.updateFile(path, change)
	}
}

func (f *feedbackTracker) updateFile(path string, change func(*mark) bool) {
	var kept []mark
	for _, m := range f.files[path].marks {
		if change(&m) {
			kept = append(kept, m)
		}
	}
	f.files[path].marks = kept
	if len(kept) == 0 {
		delete(f.files, path)
	}
}

// snapshot returns the feedback as the pipeline reads it.
func (f *feedbackTracker) snapshot() suggest.Feedback {
	feedback := suggest.Feedback{Reactions: map[string][]suggest.Reaction{}, Bias: maps.Clone(f.bias)}
	for path, file := range f.files {
		for _, m := range file.marks {
			if m.pending && !f.followed {
				m.Passes++
			}
			feedback.Reactions[path] = append(feedback.Reactions[path], m.Reaction)
		}
	}
	return feedback
}

// dismiss records changes as turned down. They are changes to the texts that textOf gives.
func (f *feedbackTracker) dismiss(changes []sdk.Change, textOf suggest.TextOf) {
	for _, c := range changes {
		if content, ok := textOf(c.Path); ok && c.Fits(content) {
			f.add(c.Path, content, mark{Reaction: suggest.Reaction{Change: c.Change, Dismissed: true}})
		}
	}
}

// offer records which suggestions of a set the user is shown.
func (f *feedbackTracker) offer(set *suggest.Set, shown []suggest.Suggestion) {
	f.update(func(m *mark) bool {
		m.onShow = false
		return m.Dismissed || m.Applied || m.pending || m.Passes > 0 || m.Superseded
	})
	for _, s := range shown {
		if file := f.files[s.Path]; file != nil {
			if i := slices.IndexFunc(file.marks, func(m mark) bool { return m.Change == s.Change.Change }); i >= 0 {
				file.marks[i].onShow = true
				continue
			}
		}
		reaction := suggest.Reaction{Change: s.Change.Change, Source: s.Source}
		f.add(s.Path, set.Texts[s.Path], mark{Reaction: reaction, onShow: true})
	}
}

// supersede records that the user has typed on in the cause of a guess that they were shown.
func (f *feedbackTracker) supersede(guess suggest.Suggestion) {
	if file := f.files[guess.Path]; file != nil {
		for i, m := range file.marks {
			if m.Change == guess.Change.Change {
				file.marks[i].Superseded = true
				file.marks[i].pending = false
				file.marks[i].onShow = false
			}
		}
	}
}

// beginTyping counts the suggestions that the user passed over while typing at their last place.
func (f *feedbackTracker) beginTyping() {
	f.update(func(m *mark) bool {
		if m.pending && !f.followed {
			m.Passes++
		}
		m.Superseded = false // the user has gone on to another place
		m.pending = m.onShow
		m.onShow = false
		return true
	})
	f.followed = false
}

// move carries the marks over a revision, and drops those that it reaches.
func (f *feedbackTracker) move(r revision) {
	if f.files[r.path] == nil {
		return
	}
	f.files[r.path].text = r.after
	f.updateFile(r.path, func(m *mark) bool {
		reached := r.withdraws(m.Span)
		if m.pending && r.worksOn(m.Span) {
			f.followed = true
		}
		m.Span, _ = text.Move(m.Span, r.changes...)
		return !reached
	})
}

// Dismiss withdraws suggestions for good, and lets the compositions learn from it.
func (s *Session) Dismiss(ids ...int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.retire(ids, suggest.Reaction{Dismissed: true})
	s.runSoon()
}

// Applied withdraws suggestions that the editor has been given to apply.
func (s *Session) Applied(ids ...int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.retire(ids, suggest.Reaction{Applied: true})
}

func (s *Session) retire(ids []int, reaction suggest.Reaction) {
	retired := map[int]bool{}
	for _, id := range ids {
		retired[id] = true
	}
	learned := map[string]bool{} // a whole group is one decision
	for _, suggestion := range s.shown.All {
		if !retired[suggestion.ID] {
			continue
		}
		if !learned[suggestion.Source] {
			learned[suggestion.Source] = true
			s.learnBias(suggestion, reaction.Applied)
		}
		reaction.Change = suggestion.Change.Change
		reaction.Source = suggestion.Source
		s.feedback.add(suggestion.Path, s.shown.Texts[suggestion.Path], mark{Reaction: reaction, kind: suggestion.Kind})
		s.actedOn[suggestion.CauseID] = true
	}
	s.outdateRuns()
	s.show(s.shown.Filter(func(suggestion suggest.Suggestion) bool { return !retired[suggestion.ID] }))
}

func (s *Session) learnBias(suggestion suggest.Suggestion, accepted bool) {
	if s.feedback.bias == nil {
		s.feedback.bias = map[string]float64{}
	}
	bias := s.feedback.bias[suggestion.Source]
	s.feedback.bias[suggestion.Source] = s.policy().LearnBias(bias, suggestion.Confidence, accepted)
}
