// Package pipeline makes suggestions for one state of the project.
//
// The invoker first says whether the edit in progress is finished, and then which compositions the finished edits
// call for. Those compositions and the locator propose candidates. The ranker scores them. A generator writes texts
// for the likely places that have none, and the ranker scores those too. Last, the policy selects what is shown.
//
// The pipeline keeps no state between runs but caches, which change no result. It knows neither LSP nor gRPC.
package pipeline

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"github.com/ensue-lsp/ensue/core/fault"
	"github.com/ensue-lsp/ensue/core/host"
	"github.com/ensue-lsp/ensue/core/policy"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// Parts are what a pipeline is made of.
type Parts struct {
	Log    zerolog.Logger
	Parser *host.Parser
	// Compositions returns the sources that are plugins. It may wait for their discovery.
	Compositions func() []sdk.Composition
	// Models returns the learned stages for an input.
	Models func(*suggest.Input) suggest.Models
}

// A Pipeline is safe for concurrent use.
type Pipeline struct {
	Parts
	serverCache *host.ServerCache
	labels      *labelCache
	// keptAnswers holds a keptAnswer for each composition, by its name.
	keptAnswers sync.Map
	// reported holds the sources whose faults are in the log, since a fault may come back with each edit.
	reported sync.Map
}

// New returns a pipeline.
func New(parts Parts) *Pipeline {
	return &Pipeline{Parts: parts, serverCache: host.NewServerCache(), labels: newLabelCache()}
}

// A Budget says how a run is made, and what it is to return.
type Budget struct {
	Policy policy.Policy
	// ServerWait is how long questions wait for the language server.
	ServerWait time.Duration
	// SureWait, unless zero, is how long they wait if a sure edit is found without it. The result is then partial.
	SureWait time.Duration
	// Explicit says that someone waits for the result. Compositions may then wait for the server's diagnostics.
	Explicit bool
	// Quick leaves slow compositions to a later run, and the generator too if an edit is sure. If it does so, or the
	// server is late, the result is partial.
	Quick bool
	// Endpoint is the user's generator, or nil. It must answer at once, if need be with no text.
	Endpoint suggest.Generator

	// MinConfidence, unless nil, is what the answer's suggestions need, instead of what an editor's do.
	MinConfidence *float64
	// Withheld also asks for the candidates that are too weak.
	Withheld bool
}

// A Result is the suggestions of one run. They have no IDs yet.
type Result struct {
	// Display is what an editor is shown, and Answer what was asked for. They are one set unless the budget has a
	// MinConfidence.
	Display, Answer *suggest.Set
	// Withheld is nil unless the budget asks for it.
	Withheld *suggest.Set
	// Partial says that the run has gone on without the server, a composition or the generator.
	Partial bool
	// Unchanged says that the edit in progress is unfinished, and what is on show holds. The sets are then nil.
	Unchanged bool
}

// A run is one pass of the pipeline. It lives only as long as the call that makes it.
type run struct {
	*Pipeline
	in       *suggest.Input
	budget   Budget
	policy   policy.Policy
	models   suggest.Models
	timedOut bool
	// deferred says that a quick run has left the generator to the next.
	deferred bool
	// knownNames remembers which names the project has. Many guesses bring in the same few.
	knownNames sync.Map

	mu    sync.Mutex // guards trace.Stages while the sources run side by side
	trace suggest.Trace
}

func (p *Pipeline) newRun(in *suggest.Input, budget Budget) *run {
	return &run{Pipeline: p, in: in, budget: budget, policy: budget.Policy, trace: suggest.Trace{Input: in}}
}

// Run makes the suggestions for an input. If ctx ends, the result is incomplete and must not be used.
func (p *Pipeline) Run(ctx context.Context, in *suggest.Input, budget Budget) (Result, suggest.Trace) {
	r := p.newRun(in, budget)
	r.settleTyping(ctx)
	if typing := r.in.Typing; typing != nil && !typing.Finished && in.ShownIsCurrent {
		result := r.withAdaptations(ctx, in.Edits, Result{Unchanged: true})
		return result, r.trace
	}
	var candidates []suggest.Scored
	if len(r.in.Edits) > 0 {
		r.models = p.Models(r.in)
		if r.holdsGuessesBack() { // and all that they write is guesses
			r.models.Generator = nil
			r.budget.Endpoint = nil
		}
		proposed := r.propose(ctx)
		scored := slices.DeleteFunc(r.score(ctx, proposed), r.pointsNearTyping)
		candidates = r.withKept(scored, policy.Vetoes(proposed))
	} else {
		candidates = r.followMoves(ctx)
	}
	result := r.withAdaptations(ctx, in.Edits, r.selectVisible(ctx, candidates))
	return result, r.trace
}

// propose returns the compositions' candidates. The locator reads the project meanwhile.
func (r *run) propose(ctx context.Context) []suggest.Scored {
	var reading sync.WaitGroup
	if r.models.Locator != nil {
		reading.Go(func() {
			defer fault.Contain(r.Log, "locating")
			r.stage(suggest.SourceLocator, func(stage *suggest.Stage) {
				stage.Err = r.models.Locator.Read(ctx)
			})
		})
	}
	defer reading.Wait()
	return r.runCompositions(ctx)
}

// stage does one step of the run, and records it in the trace.
func (r *run) stage(name string, do func(*suggest.Stage)) {
	r.mu.Lock()
	index := len(r.trace.Stages)
	r.trace.Stages = append(r.trace.Stages, suggest.Stage{Name: name})
	r.mu.Unlock()

	stage := suggest.Stage{Name: name}
	began := time.Now()
	do(&stage)
	stage.Duration = time.Since(began)

	r.mu.Lock()
	r.trace.Stages[index] = stage
	r.mu.Unlock()
}

// isFirstFault reports whether nothing has been logged yet about a source.
func (p *Pipeline) isFirstFault(source string) bool {
	_, known := p.reported.LoadOrStore(source, true)
	return !known
}
