package pipeline

import (
	"context"
	"reflect"
	"slices"
	"sync/atomic"
	"time"

	"github.com/ensue-lsp/ensue/core/fault"
	"github.com/ensue-lsp/ensue/core/host"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// This file calls the compositions of a run. It spares a composition the run that only adds the server's answer to
// an earlier one, and spares whoever asks the wait for a slow server when something is sure without it.

// A call is one run of a composition, in the background.
type call struct {
	composition sdk.Composition
	host        *watchedHost
	done        chan struct{}
	stage       suggest.Stage // once done
}

// A watchedHost notes the questions of one composition whose answers may come from the server.
type watchedHost struct {
	*host.Host
	asked, answered atomic.Int32
}

func (h *watchedHost) watch() (answered func()) {
	h.asked.Add(1)
	return func() { h.answered.Add(1) }
}

func (h *watchedHost) isWaiting() bool { return h.asked.Load() > h.answered.Load() }

func (h *watchedHost) References(ctx context.Context, q sdk.SymbolQuestion) (sdk.Symbol, error) {
	defer h.watch()()
	return h.Host.References(ctx, q)
}

func (h *watchedHost) Definition(ctx context.Context, q sdk.SymbolQuestion) (sdk.Symbol, error) {
	defer h.watch()()
	return h.Host.Definition(ctx, q)
}

func (h *watchedHost) Diagnostics(ctx context.Context, await ...string) ([]sdk.Diagnostic, error) {
	defer h.watch()()
	return h.Host.Diagnostics(ctx, await...)
}

func (h *watchedHost) QuickFixes(ctx context.Context, d sdk.Diagnostic) ([]sdk.Fix, error) {
	defer h.watch()()
	return h.Host.QuickFixes(ctx, d)
}

// A question is all that a composition's answer depends on, but for the server.
type question struct {
	pass  sdk.Pass // without its host
	texts uint64   // the digest of the project
	// errors are the counts of syntax errors in the edited files, on which the server's verdict has a bearing.
	errors []int
}

// A keptAnswer is the last answer of a composition that asked the server nothing.
type keptAnswer struct {
	question    *question
	suggestions []sdk.Suggestion
}

// newQuestion returns nil for a run that someone has asked for, in which every composition is called anew.
func (r *run) newQuestion(pass *sdk.Pass) *question {
	if r.budget.Explicit {
		return nil
	}
	q := &question{pass: *pass, texts: r.in.Snapshot.Digest()}
	q.pass.Host = nil
	for _, edit := range pass.Edits {
		if f := r.in.Snapshot.File(edit.Path); f != nil {
			if parsed := r.Parser.Cached(f); parsed != nil {
				q.errors = append(q.errors, parsed.Facts.Errors)
			}
		}
	}
	return q
}

// startCall calls a composition, unless it has answered the same question before. q may be nil.
func (r *run) startCall(ctx context.Context, composition sdk.Composition, answerer *host.Host, q *question) *call {
	c := &call{composition: composition, host: &watchedHost{Host: answerer}, done: make(chan struct{})}
	c.stage = suggest.Stage{Name: composition.Name, Composition: true}
	pass := r.newPass(answerer, r.trace.Edits)
	pass.Host = c.host
	go func() {
		defer close(c.done)
		defer fault.Contain(r.Log, "answering a composition")
		began := time.Now()
		suggestions, known := r.earlierAnswer(composition.Name, q)
		if !known {
			suggestions, c.stage.Err = composition.Run(ctx, pass)
		}
		c.stage.Candidates = r.validate(ctx, origin{source: composition.Name}, suggestions)
		c.stage.Duration = time.Since(began)
		if q != nil && c.stage.Err == nil && ctx.Err() == nil && c.host.asked.Load() == 0 {
			r.keptAnswers.Store(composition.Name, keptAnswer{question: q, suggestions: suggestions})
		}
	}()
	return c
}

func (r *run) earlierAnswer(source string, q *question) ([]sdk.Suggestion, bool) {
	value, _ := r.keptAnswers.Load(source)
	kept, exists := value.(keptAnswer)
	if !exists || !reflect.DeepEqual(kept.question, q) {
		return nil, false
	}
	return kept.suggestions, true
}

// withoutSlowServer returns finished calls that hold a sure edit, if the server keeps some of the given ones waiting
// and such an edit is found without it. Those that wait are called once more, with answers from syntax alone.
// It returns nil if the given calls are to be waited for.
func (r *run) withoutSlowServer(ctx context.Context, calls []*call) []*call {
	if r.budget.SureWait == 0 || r.in.Server == nil || !awaitSlowServer(calls, r.budget.SureWait) {
		return nil
	}
	noServer, expire := context.WithCancel(ctx)
	expire()
	bySyntax := host.New(noServer, host.Options{Log: r.Log, Input: r.in, Parser: r.Parser, Cache: r.serverCache})
	early := slices.Clone(calls)
	for i, c := range calls {
		if !c.isDone() {
			early[i] = r.startCall(ctx, c.composition, bySyntax, nil)
		}
	}
	found := false
	for _, c := range early {
		<-c.done
		found = found || slices.ContainsFunc(c.stage.Candidates, r.isSureEdit)
	}
	if !found || !slices.ContainsFunc(calls, func(c *call) bool { return !c.isDone() }) {
		return nil
	}
	return early
}

// awaitSlowServer reports, after each interval, whether a composition waits for the server. It is false as soon as all
// have answered.
func awaitSlowServer(calls []*call, interval time.Duration) bool {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for next := 0; next < len(calls); {
		select {
		case <-calls[next].done:
			next++
		case <-ticker.C:
			if slices.ContainsFunc(calls, func(c *call) bool { return c.host.isWaiting() }) {
				return true
			}
		}
	}
	return false
}

func (c *call) isDone() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}
