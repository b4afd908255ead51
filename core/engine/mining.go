package engine

import (
	"context"

	"github.com/ensue-lsp/ensue/core/history"
	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// This file shows the miner what the models are shown.

// An Observation is the models' input in one run, in which every composition was invoked.
type Observation struct {
	Scene      feature.Scene
	InvokerRow []byte
	ByRules    map[sdk.Trigger]bool // what the rules would have invoked
	Proposed   []feature.Candidate  // all that the compositions proposed
	Candidates []feature.Candidate  // those that the ranker is asked about
	RankerRows []byte
}

// observe notes that the ranker is asked about the candidates from one on.
func (r *run) observe(s *feature.Survey, pool []candidate, from int) {
	if o := r.observation; o != nil {
		o.Candidates, o.RankerRows = append(o.Candidates, described(pool[from:])...), append(o.RankerRows, s.RankerRows(described(pool), from)...)
	}
}

// Scene settles the edit in progress, and returns what the models would be asked about.
func (e *Engine) Scene(request Request) feature.Scene {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.newRun(request).scene()
}

// Parse returns a file of a scene with its facts.
func (e *Engine) Parse(ctx context.Context, scene feature.Scene, path string) *sdk.File {
	return e.syntax.parse(ctx, scene.Snapshot.File(path))
}

// Forget drops the edits and all that has followed from them. The texts stay.
func (e *Engine) Forget() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.history, e.feedback, e.ledger = history.New(), feedback{}, newLedger()
	e.show(&Board{})
}
