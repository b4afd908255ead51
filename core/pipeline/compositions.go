package pipeline

import (
	"context"
	"slices"
	"time"

	"github.com/ensue-lsp/ensue/core/host"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

const (
	maxServerWait = time.Minute
	// A composition has hangGrace beyond the wait for the server, and at least minHangLimit. Then it is taken to hang.
	hangGrace    = 3 * time.Second
	minHangLimit = 5 * time.Second
	// It gets this much more for each file of a rename that reaches very many, up to maxHangLimit.
	timePerFarFile = 100 * time.Millisecond
	maxHangLimit   = 5 * time.Minute
	// A quick run leaves a composition that takes longer than this to the next run.
	quickLimit = time.Second
)

// runCompositions runs side by side the compositions that the edits call for. Those with a suggestion on show run
// too, or it would vanish when the invoker changes its mind.
func (r *run) runCompositions(ctx context.Context) []suggest.Scored {
	triggers := r.invoke(ctx)

	serverWait := min(r.budget.ServerWait, maxServerWait)
	serverCtx, stopAskingServer := context.WithTimeout(ctx, serverWait)
	defer stopAskingServer()
	answerer := host.New(serverCtx, host.Options{
		Log:              r.Log,
		Input:            r.in,
		Parser:           r.Parser,
		Cache:            r.serverCache,
		AwaitDiagnostics: r.budget.Explicit,
	})
	question := r.newQuestion(r.newPass(answerer, r.trace.Edits))

	passCtx, stop := withHangLimit(ctx, max(serverWait+hangGrace, minHangLimit), answerer)
	defer stop()
	cutShort := func() bool { return false }
	if r.budget.Quick {
		timer := time.AfterFunc(quickLimit, stop)
		cutShort = func() bool { return !timer.Stop() }
	}

	var calls []*call
	for _, composition := range r.Compositions() {
		calledFor := slices.ContainsFunc(composition.Triggers, func(t sdk.Trigger) bool { return triggers[t] })
		if !calledFor && !r.in.Shown.HasFrom(composition.Name) {
			continue
		}
		if r.in.Disables(composition.Name) {
			r.trace.Disabled = append(r.trace.Disabled, composition.Name)
			continue
		}
		calls = append(calls, r.startCall(passCtx, composition, answerer, question))
	}
	early := r.withoutSlowServer(passCtx, calls)
	if early != nil {
		stop()
		stopAskingServer()
	}
	for _, c := range calls {
		<-c.done
	}
	r.timedOut = cutShort() || answerer.TimedOut()
	if early != nil { // the run goes on as a quick one for which the server was late
		calls = early
		r.budget.Quick = true
		r.timedOut = true
	}
	return withoutExplained(r.record(calls))
}

// record adds some finished calls to the trace, and returns their candidates.
func (r *run) record(calls []*call) []suggest.Scored {
	r.mu.Lock()
	defer r.mu.Unlock()
	var candidates []suggest.Scored
	for _, c := range calls {
		r.trace.Stages = append(r.trace.Stages, c.stage)
		candidates = append(candidates, c.stage.Candidates...)
	}
	return candidates
}

func (r *run) newPass(answerer *host.Host, edits []sdk.Edit) *sdk.Pass {
	pass := &sdk.Pass{
		Host:      answerer,
		Roots:     r.in.Snapshot.Roots(),
		Edits:     edits,
		Accepted:  r.in.Accepted,
		Pastes:    r.in.Pastes,
		Moves:     r.in.Moves,
		Renames:   r.in.Renames,
		Dismissed: r.in.Feedback.Dismissals(),
		Intent:    r.in.Intent,
		Wanted:    r.in.Files,
		Complete:  r.in.Complete,
	}
	if r.in.Typing != nil {
		pass.Typing = &r.in.Typing.PartialEdit
	}
	return pass
}

// withHangLimit returns a context that ends as if by a deadline, which gets a composition restarted, once a limit
// and the time for the host's far files have passed.
func withHangLimit(ctx context.Context, limit time.Duration, answerer *host.Host) (context.Context, func()) {
	ctx, stop := context.WithTimeout(ctx, maxHangLimit)
	ctx, cancel := context.WithCancelCause(ctx)
	began := time.Now()
	go func() {
		for {
			left := limit + time.Duration(answerer.FarFiles())*timePerFarFile - time.Since(began)
			if left <= 0 {
				cancel(context.DeadlineExceeded)
				return
			}
			select {
			case <-time.After(left):
			case <-ctx.Done():
				cancel(nil)
				return
			}
		}
	}()
	return ctx, stop
}

func (r *run) runComposition(ctx context.Context, composition sdk.Composition, pass *sdk.Pass) []suggest.Scored {
	var candidates []suggest.Scored
	r.stage(composition.Name, func(stage *suggest.Stage) {
		suggestions, err := composition.Run(ctx, pass)
		candidates = r.validate(ctx, origin{source: composition.Name}, suggestions)
		stage.Composition = true
		stage.Candidates = candidates
		stage.Err = err
	})
	return candidates
}
