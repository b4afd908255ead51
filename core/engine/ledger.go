package engine

import (
	"context"
	"maps"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// An entry is a diagnostic and when it first appeared.
type entry struct {
	Diagnostic
	path  string
	since int // by the history's clock
	// inherited marks one of the first report on its file: it may have been there all along.
	inherited bool
}

type diagnosedFile struct {
	text    string
	entries []entry
	// ages keeps the age of each diagnostic of the last report, also while typing hides it.
	ages map[string][]entry
}

// A ledger holds the server's diagnostics, to tell the new ones from those that were there before the edits.
type ledger struct {
	files map[string]diagnosedFile
	// verdicts has a channel for each file that has changed since its last report. The next one closes it.
	verdicts map[string]chan struct{}
}

func newLedger() ledger {
	return ledger{files: map[string]diagnosedFile{}, verdicts: map[string]chan struct{}{}}
}

func (l *ledger) await(path string) {
	if l.verdicts[path] == nil {
		l.verdicts[path] = make(chan struct{})
	}
}

func (l *ledger) move(path, after string, changes []text.Change) {
	file, known := l.files[path]
	if !known {
		return
	}
	var kept []entry
	for _, d := range file.entries {
		var intact bool
		if d.Span, intact = text.Move(d.Span, changes...); intact {
			kept = append(kept, d)
		}
	}
	l.files[path] = diagnosedFile{after, kept, file.ages}
}

// record replaces the diagnostics of a file, and reports whether that brings or removes a new one.
func (l *ledger) record(path, content string, reported []Diagnostic, clock, since int) (news bool) {
	old, known := l.files[path]
	file := diagnosedFile{text: content, ages: map[string][]entry{}}
	for _, d := range reported {
		key := d.Code + " " + d.Message
		e := entry{Diagnostic: d, path: path, since: clock, inherited: !known}
		if n := len(file.ages[key]); n < len(old.ages[key]) {
			e.since, e.inherited = old.ages[key][n].since, old.ages[key][n].inherited
		}
		file.entries, file.ages[key] = append(file.entries, e), append(file.ages[key], e)
	}
	// A syntax error makes a server drop its other findings for a while; they are no newer when they return.
	for key, entries := range old.ages {
		if _, present := file.ages[key]; !present && entries[0].since < since {
			file.ages[key] = entries
		}
	}
	l.files[path] = file
	if verdict := l.verdicts[path]; verdict != nil {
		close(verdict)
		delete(l.verdicts, path)
	}
	isOld := func(e entry) bool { return e.since < since }
	return !slices.Equal(slices.DeleteFunc(slices.Clone(old.entries), isOld), slices.DeleteFunc(slices.Clone(file.entries), isOld))
}

// news returns the diagnostics that the edits have brought. One that may be
// older counts only if it names a word that they added or removed.
func (l *ledger) news(since int, edits []sdk.Edit) []entry {
	touched := map[string]bool{}
	for _, e := range edits {
		before, after := text.Words(e.Before), text.Words(e.After)
		for word := range text.Words(e.Before + "\n" + e.After) {
			touched[word] = touched[word] || before[word] != after[word]
		}
	}
	var found []entry
	for _, path := range slices.Sorted(maps.Keys(l.files)) {
		file := l.files[path]
		for _, d := range file.entries {
			related := !d.inherited
			for word := range text.Words(d.Span.In(file.text)) {
				related = related || touched[word]
			}
			if d.since >= since && related {
				found = append(found, d)
			}
		}
	}
	return found
}

// Diagnose records the server's diagnostics for a text of path.
func (e *Engine) Diagnose(path, content string, reported []Diagnostic) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if present, known := e.workspace.Text(path); known && present == content &&
		e.ledger.record(path, content, reported, e.history.Clock(), e.history.Since()) {
		e.reconsider()
	}
}

// newDiagnostics returns the ledger's news, once the server has reported on the awaited files or ctx ends.
func (e *Engine) newDiagnostics(ctx context.Context, await []string) []entry {
	for _, path := range await {
		e.mu.Lock()
		verdict := e.ledger.verdicts[path]
		e.mu.Unlock()
		if verdict != nil {
			select {
			case <-verdict:
			case <-ctx.Done():
			}
		}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.ledger.news(e.history.Since(), e.history.Edits())
}
