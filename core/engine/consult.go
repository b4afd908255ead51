package engine

import (
	"context"
	"path/filepath"

	"github.com/ensue-lsp/ensue/core/endpoint"
	"github.com/ensue-lsp/ensue/core/fault"
	"github.com/ensue-lsp/ensue/models/draft"
	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file asks the user's endpoint about a likely place. No run waits for it: its answer brings a run of its own.

// Endpoint is the source of its suggestions.
const Endpoint = "endpoint"

// An advice is what the endpoint made of one state of the project.
type advice struct {
	state      uint64
	suggestion *sdk.Suggestion // nil while it is awaited, and if there is none
}

// consult returns the endpoint's candidates if it has answered for this state, and else asks it.
func (r *run) consult(s *feature.Survey, pool []candidate) []candidate {
	client, e := r.endpoint(), r.engine
	if client == nil {
		return nil
	}
	state, places := r.snapshot.Digest(), wanting(pool, r.threshold, 1)
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.advice.state == state && e.advice.suggestion != nil {
		found := r.admit(Endpoint, true, []sdk.Suggestion{*e.advice.suggestion})
		for i := range found {
			found[i].Confidence = r.feedback.shift(Endpoint, found[i].Confidence)
			found[i].bonus = found[i].Confidence
		}
		return found
	}
	if e.advice.state == state || len(places) == 0 || r.epoch.Err() != nil {
		return nil
	}
	e.advice = advice{state: state}
	place := places[0]
	task := s.Task(place.Path, place.lines)
	go func() {
		defer fault.Contain(e.Log, "asking the endpoint")
		change, err := client.Rewrite(r.epoch, taskFor(place.Path, task))
		e.mu.Lock()
		defer e.mu.Unlock()
		switch {
		case r.epoch.Err() != nil:
		case err != nil && err.Error() != e.complaint:
			e.complaint = err.Error()
			e.Log.Warn().Err(err).Msg("the endpoint failed")
			e.Warn(e.complaint)
		case err == nil && e.advice.state == state:
			place.lines = change.Span
			e.complaint, e.advice.suggestion = "", new(place.withText(task.Content, change.Text, calibrated(place.found)))
			e.reconsider()
		}
	}()
	return nil
}

// endpoint returns nil if the user has named none, or the project has switched it off.
func (r *run) endpoint() *endpoint.Client {
	if r.disabled(Endpoint) {
		return nil
	}
	return endpoint.New(r.settings.Endpoint)
}

// taskFor names files without their folders, which are no business of a server's.
func taskFor(path string, t draft.Task) endpoint.Task {
	task := endpoint.Task{Name: filepath.Base(path), Content: t.Content, Lines: t.Lines, Intent: t.Intent}
	for _, e := range t.Edits {
		task.Edits = append(task.Edits, endpoint.Edit{Name: filepath.Base(e.Path), Before: e.Before, After: e.After})
	}
	return task
}

// advised returns the endpoint's text for exactly the lines of a task, if it has changed no others.
func advised(ctx context.Context, client *endpoint.Client, path string, task draft.Task) (string, bool, error) {
	change, err := client.Rewrite(ctx, taskFor(path, task))
	if err != nil {
		return "", false, err
	}
	now, within := textFor(task.Content, task.Lines, text.Change{Span: change.Span, Text: fitted(task.Content, change.Span, change.Text)})
	return now, within, nil
}
