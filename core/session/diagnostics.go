package session

import (
	"context"
	"maps"
	"slices"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// An agedDiagnostic is a diagnostic, and when it first appeared.
type agedDiagnostic struct {
	suggest.Diagnostic
	since int // by the history's clock
	// inherited marks one of the first report on its file: it may have been there all along.
	inherited bool
}

type diagnosedFile struct {
	text    string
	present []agedDiagnostic
	// byMessage keeps the age of each diagnostic of the last report, also while typing hides it.
	byMessage map[string][]agedDiagnostic
}

// A diagnosticTracker holds the server's diagnostics, to tell the new ones from those that were there before the edits.
type diagnosticTracker struct {
	files map[string]diagnosedFile
	// awaited has a channel for each file that has changed since its last report. The next report closes it.
	awaited map[string]chan struct{}
}

func newDiagnosticTracker() diagnosticTracker {
	return diagnosticTracker{files: map[string]diagnosedFile{}, awaited: map[string]chan struct{}{}}
}

// expectReport notes that the server's last report on a file is out of date.
func (t *diagnosticTracker) expectReport(path string) {
	if t.awaited[path] == nil {
		t.awaited[path] = make(chan struct{})
	}
}

// move carries the diagnostics over a revision, and drops those that it hits.
func (t *diagnosticTracker) move(r revision) {
	file, known := t.files[r.path]
	if !known {
		return
	}
	var kept []agedDiagnostic
	for _, d := range file.present {
		if moved, intact := text.Move(d.Span, r.changes...); intact {
			d.Span = moved
			kept = append(kept, d)
		}
	}
	t.files[r.path] = diagnosedFile{text: r.after, present: kept, byMessage: file.byMessage}
}

// record replaces the diagnostics of a file, and reports whether that brings or removes one that is not older than
// the edits, which began at editsBegan.
func (t *diagnosticTracker) record(path, content string, reported []suggest.Diagnostic, now, editsBegan int) bool {
	old, known := t.files[path]
	file := diagnosedFile{text: content, byMessage: map[string][]agedDiagnostic{}}
	for _, d := range reported {
		key := d.Code + " " + d.Message
		aged := agedDiagnostic{Diagnostic: d, since: now, inherited: !known}
		if n := len(file.byMessage[key]); n < len(old.byMessage[key]) {
			aged.since = old.byMessage[key][n].since
			aged.inherited = old.byMessage[key][n].inherited
		}
		file.present = append(file.present, aged)
		file.byMessage[key] = append(file.byMessage[key], aged)
	}
	// A syntax error makes a server drop its other findings for a while; they are no newer when they return.
	for key, earlier := range old.byMessage {
		if file.byMessage[key] == nil && earlier[0].since < editsBegan {
			file.byMessage[key] = earlier
		}
	}
	t.files[path] = file
	if report := t.awaited[path]; report != nil {
		close(report)
		delete(t.awaited, path)
	}

	recent := func(all []agedDiagnostic) []agedDiagnostic {
		return slices.DeleteFunc(slices.Clone(all), func(d agedDiagnostic) bool { return d.since < editsBegan })
	}
	return !slices.Equal(recent(old.present), recent(file.present))
}

// causedBy returns the diagnostics that the edits have brought. One that may be older counts only if it names a
// word that they added or removed.
func (t *diagnosticTracker) causedBy(edits []sdk.Edit, editsBegan int) []suggest.FileDiagnostic {
	changedWords := wordsChangedBy(edits)
	var found []suggest.FileDiagnostic
	for _, path := range slices.Sorted(maps.Keys(t.files)) {
		file := t.files[path]
		for _, d := range file.present {
			related := !d.inherited
			for word := range text.Words(d.Span.In(file.text)) {
				related = related || changedWords[word]
			}
			if d.since >= editsBegan && related {
				found = append(found, suggest.FileDiagnostic{Diagnostic: d.Diagnostic, Path: path})
			}
		}
	}
	return found
}

func wordsChangedBy(edits []sdk.Edit) map[string]bool {
	changed := map[string]bool{}
	for _, edit := range edits {
		before := text.Words(edit.Before)
		after := text.Words(edit.After)
		for word := range text.Words(edit.Before + "\n" + edit.After) {
			if before[word] != after[word] {
				changed[word] = true
			}
		}
	}
	return changed
}

// Diagnose records the server's diagnostics for a text of path.
func (s *Session) Diagnose(path, content string, reported []suggest.Diagnostic) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if present, known := s.workspace.Text(path); !known || present != content {
		return
	}
	if s.diagnostics.record(path, content, reported, s.history.Clock(), s.history.Since()) {
		s.runSoon()
	}
}

// newDiagnostics is [suggest.Input.Diagnostics].
func (s *Session) newDiagnostics(ctx context.Context, await []string) []suggest.FileDiagnostic {
	for _, path := range await {
		s.mu.Lock()
		report := s.diagnostics.awaited[path]
		s.mu.Unlock()
		if report != nil {
			select {
			case <-report:
			case <-ctx.Done():
			}
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.diagnostics.causedBy(s.history.Edits(), s.history.Since())
}
