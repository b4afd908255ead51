package pipeline_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"github.com/ensue-lsp/ensue/core/host"
	"github.com/ensue-lsp/ensue/core/pipeline"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// A slowServer finds nothing, and says so only once it is let go.
type slowServer chan struct{}

func (slowServer) Identity() string { return "slow" }

func (s slowServer) Locate(ctx context.Context, _ suggest.Question) ([][]suggest.Place, error) {
	select {
	case <-s:
		return nil, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (slowServer) QuickFixes(context.Context, string, suggest.Diagnostic, suggest.TextOf) ([]sdk.Fix, error) {
	return nil, errors.ErrUnsupported
}

// askSlowServer adds a composition that asks about a name, and is told whether the server has answered.
func (r *rig) askSlowServer(suggest func(answered bool) sdk.Suggestion) slowServer {
	server := make(slowServer)
	r.in.Server = server
	r.budget.ServerWait = time.Minute
	r.budget.SureWait = time.Millisecond
	question := sdk.SymbolQuestion{Path: r.path, Offset: r.span("first").Start}
	run := func(ctx context.Context, pass *sdk.Pass) ([]sdk.Suggestion, error) {
		_, err := pass.Definition(ctx, question)
		select {
		case <-server:
			return []sdk.Suggestion{suggest(true)}, err
		default:
			return []sdk.Suggestion{suggest(false)}, err
		}
	}
	r.compositions = append(r.compositions, sdk.Composition{Name: "asks", Triggers: everyEdit, Run: run})
	return server
}

var everyEdit = []sdk.Trigger{sdk.EveryEdit}

func TestASlowServerDoesNotHoldBackWhatIsSure(t *testing.T) {
	r := plainRig(t)
	r.askSlowServer(func(bool) sdk.Suggestion { return r.deduction("(a)", "(a, 1)") })
	r.expect("asks: first = read(a, 1)")
	if !r.result.Partial {
		t.Error("the result does not say that the server's part is missing")
	}
}

func TestASlowServerIsAwaitedIfNothingIsSure(t *testing.T) {
	r := plainRig(t)
	var server slowServer
	server = r.askSlowServer(func(answered bool) sdk.Suggestion {
		if answered {
			return r.deduction("(a)", "(a, 1)")
		}
		close(server)
		return r.guess("(a)", "(a, 2)")
	})
	r.expect("asks: first = read(a, 1)")
	if r.result.Partial {
		t.Error("the result is said to be partial")
	}
}

func TestARunOnTheSameStateCallsOnlyThoseWhoAskTheServer(t *testing.T) {
	r := plainRig(t)
	r.budget.Explicit = false
	var quietCalls, askingCalls int
	quiet := sdk.Composition{Name: "quiet", Triggers: everyEdit}
	quiet.Run = func(context.Context, *sdk.Pass) ([]sdk.Suggestion, error) {
		quietCalls++
		return []sdk.Suggestion{r.deduction("(a)", "(a, 1)")}, nil
	}
	asking := sdk.Composition{Name: "asking", Triggers: everyEdit}
	asking.Run = func(ctx context.Context, pass *sdk.Pass) ([]sdk.Suggestion, error) {
		askingCalls++
		_, err := pass.Diagnostics(ctx)
		return nil, err
	}
	p := pipeline.New(pipeline.Parts{
		Log:          zerolog.Nop(),
		Parser:       host.NewParser(func(string) *host.Adapter { return nil }),
		Models:       func(*suggest.Input) suggest.Models { return suggest.Models{} },
		Compositions: func() []sdk.Composition { return []sdk.Composition{quiet, asking} },
	})
	for i, step := range []struct {
		change func()
		calls  int
	}{
		{func() {}, 1},
		{func() {}, 1},
		{func() { r.in.Intent = "add a limit" }, 2},
		{func() { r.in.Snapshot = r.in.Snapshot.With(r.path+"i", "other = 1\n") }, 3},
		{func() { r.budget.Explicit = true }, 4},
	} {
		step.change()
		result, _ := p.Run(t.Context(), r.in, r.budget)
		r.expectIn(result.Display, "quiet: first = read(a, 1)")
		if quietCalls != step.calls || askingCalls != i+1 {
			t.Fatalf("after run %d they have had %d and %d calls", i+1, quietCalls, askingCalls)
		}
	}
}
