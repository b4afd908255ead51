package transport

import (
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
	"github.com/ensue-lsp/ensue/plugins/wire"
)

// This file carries bodies, switches, enums and requirements, and a language's idioms. Lists of spans travel as
// packed integers.

func putSpans(spans ...text.Span) []int32 {
	packed := make([]int32, 0, 2*len(spans))
	for _, s := range spans {
		packed = append(packed, int32(s.Start), int32(s.End))
	}
	return packed
}

// spans decodes a list whose length must be a multiple of width.
func (r *factsReader) spans(packed []int32, width int) []text.Span {
	if len(packed)%(2*width) != 0 {
		r.bad = true
		return nil
	}
	var spans []text.Span
	for i := 0; i < len(packed); i += 2 {
		spans = append(spans, r.ends(packed[i], packed[i+1]))
	}
	return spans
}

func putFlow(w *wire.Facts, f *sdk.Facts) {
	w.Bodies = each(f.Bodies, putBody)
	w.Switches = each(f.Switches, func(s sdk.Switch) *wire.Switch {
		return &wire.Switch{Span: putSpan(s.Span), Exhaustive: s.Exhaustive, Arms: each(s.Arms, putArm)}
	})
	w.Enums = each(f.Enums, func(e sdk.Enum) *wire.Enum {
		return &wire.Enum{Span: putSpan(e.Span), Name: putSpan(e.Name), Cases: putSpans(e.Cases...)}
	})
	for _, required := range f.Requirements {
		w.Requirements = append(w.Requirements, putSpans(required.Name, required.Signature)...)
	}
}

func (r *factsReader) flow(f *sdk.Facts, w *wire.Facts) {
	f.Bodies = each(w.Bodies, r.body)
	f.Switches = each(w.Switches, func(s *wire.Switch) sdk.Switch {
		return sdk.Switch{Span: r.span(s.Span), Exhaustive: s.Exhaustive, Arms: each(s.Arms, r.arm)}
	})
	f.Enums = each(w.Enums, func(e *wire.Enum) sdk.Enum {
		return sdk.Enum{Span: r.span(e.Span), Name: r.span(e.Name), Cases: r.spans(e.Cases, 1)}
	})
	for pairs := r.spans(w.Requirements, 2); len(pairs) > 0; pairs = pairs[2:] {
		f.Requirements = append(f.Requirements, sdk.Requirement{Name: pairs[0], Signature: pairs[1]})
	}
}

func putArm(a sdk.Arm) *wire.Arm {
	return &wire.Arm{Span: putSpan(a.Span), Labels: putSpans(a.Labels...), Code: int32(a.Code)}
}

func (r *factsReader) arm(a *wire.Arm) sdk.Arm {
	return sdk.Arm{Span: r.span(a.Span), Labels: r.spans(a.Labels, 1), Code: r.offset(a.Code)}
}

func putBody(b sdk.Body) *wire.Body {
	w := &wire.Body{
		Span: putSpan(b.Span), Name: putSpan(b.Name), Code: putSpan(b.Code), Result: putSpan(b.Result),
		Async: b.Async, AsyncAt: int32(b.AsyncAt), Fixed: b.Fixed, Generator: b.Generator, FallsOff: b.FallsOff,
	}
	for _, result := range b.Results {
		w.Results = append(w.Results, putSpans(result.Name, result.Type)...)
	}
	for _, returned := range b.Returns {
		w.Returns = append(w.Returns, putSpans(returned.Span)...)
		w.Returns = append(w.Returns, putSpans(returned.Values...)...)
		w.ValueCounts = append(w.ValueCounts, int32(len(returned.Values)))
	}
	return w
}

func (r *factsReader) body(w *wire.Body) sdk.Body {
	b := sdk.Body{
		Span: r.span(w.Span), Name: r.span(w.Name), Code: r.span(w.Code), Result: r.span(w.Result),
		Async: w.Async, AsyncAt: r.offset(w.AsyncAt), Fixed: w.Fixed, Generator: w.Generator, FallsOff: w.FallsOff,
	}
	for pairs := r.spans(w.Results, 2); len(pairs) > 0; pairs = pairs[2:] {
		b.Results = append(b.Results, sdk.Result{Name: pairs[0], Type: pairs[1]})
	}
	spans := r.spans(w.Returns, 1)
	for _, count := range w.ValueCounts {
		end := 1 + r.index(count, 0, len(spans))
		if r.bad {
			break
		}
		b.Returns = append(b.Returns, sdk.Return{Span: spans[0], Values: spans[1:end:end]})
		spans = spans[end:]
	}
	return b
}

func putIdioms(w *wire.Language, l *sdk.Language) {
	a, f := l.Async, l.Failure
	w.Async = &wire.Async{
		Keyword: a.Keyword, Await: a.Await, Future: a.Future, VoidFuture: a.VoidFuture,
		Futures: a.Futures, Members: a.Members, Takers: a.Takers, Run: a.Run,
	}
	w.Failure = &wire.Failure{Type: f.Type, Success: f.Success, Propagate: f.Propagate, Assert: f.Assert}
	w.Stubs = &wire.Stubs{Method: l.Stubs.Method, Arm: l.Stubs.Arm}
}

func getIdioms(l *sdk.Language, w *wire.Language) {
	a, f := w.GetAsync(), w.GetFailure()
	l.Async = sdk.Async{
		Keyword: a.GetKeyword(), Await: a.GetAwait(), Future: a.GetFuture(), VoidFuture: a.GetVoidFuture(),
		Futures: a.GetFutures(), Members: a.GetMembers(), Takers: a.GetTakers(), Run: a.GetRun(),
	}
	l.Failure = sdk.Failure{
		Type: f.GetType(), Success: f.GetSuccess(), Propagate: f.GetPropagate(), Assert: f.GetAssert(),
	}
	l.Stubs = sdk.Stubs{Method: w.GetStubs().GetMethod(), Arm: w.GetStubs().GetArm()}
}
