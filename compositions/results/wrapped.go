package results

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file follows a function whose result is now wrapped in a type that can hold an error, as in Rust.

// unit is the value of a function that has no result.
const unit = "()"

func (q *inquiry) followWrappedError(c *change, r reach) {
	q.wrapReturns(c)
	for _, other := range r.relatives {
		if text.Squeeze(other.result()) == text.Squeeze(c.old.result()) {
			q.suggest(c.motive, other.file, c.resultFor(other.function), deduced.at(other.certainty))
		}
	}
	for _, s := range r.sites {
		q.unwrap(c, s)
	}
}

func (q *inquiry) wrapReturns(c *change) {
	f, body := c.now.file, c.now.body
	if body == nil {
		return
	}
	success := f.Language.Failure.Success
	for _, r := range body.Returns {
		switch {
		case len(r.Values) == 0:
			q.suggest(c.motive, f, insertion(f.CodeAfter(r.Start).End, " "+fill(success, unit)), deduced)
		case !slices.Contains(c.old.returned(), r.Values[0].In(f.Text)) || q.givesResult(f, r):
		case staysOneHunk(f, r.Values[0]):
			q.suggest(c.motive, f, joined(f, wrapping(r.Values[0], success)...), deduced)
		default:
			at := sdk.Usage{File: f, Name: f.CodeAfter(r.Start).Span, Certainty: sdk.Scoped}
			q.point(c.because("so this value needs "+fill(success, "…")), at, needsUser)
		}
	}
	if body.FallsOff && c.old.result() == "" {
		q.suggest(c.motive, f, lastStatement(f, body, fill(success, unit)), deduced)
	}
}

// givesResult reports whether a return needs no wrapping: it calls a function that has gained an error too, or a
// macro that does not come back.
func (q *inquiry) givesResult(f *sdk.File, r sdk.Return) bool {
	name, _, _ := strings.Cut(r.Values[0].In(f.Text), "(")
	if slices.Contains([]string{"panic!", "todo!", "unimplemented!", "unreachable!"}, name) {
		return true
	}
	call := soleCall(f, r)
	return call != nil && slices.ContainsFunc(q.changes, func(o *change) bool {
		return o.kind == gainedError && o.now.Name == call.Name.In(f.Text)
	})
}

// resultFor returns the change that wraps the result of another function as c has wrapped its own.
func (c *change) resultFor(other function) text.Change {
	own, inner := c.now.result(), other.result()
	if inner == "" {
		inner = unit
	}
	if opening := strings.IndexByte(own, '<'); opening >= 0 {
		old := c.old.result()
		if old == "" {
			old = unit
		}
		own = own[:opening] + strings.Replace(own[opening:], old, inner, 1)
	}
	if other.Type.Empty() {
		return insertion(other.ParamList.End, c.now.file.Text[c.now.ParamList.End:c.now.Type.Start]+own)
	}
	return text.Change{Span: other.Type, Text: own}
}

// unwrap makes a call give its value again.
func (q *inquiry) unwrap(c *change, s site) {
	f, failure := s.File, &s.File.Language.Failure
	value := s.call.Span
	if s.call.Context == sdk.CallAwaited {
		value = s.call.Around
	}
	handled := strings.HasPrefix(f.Text[value.End:], fill(failure.Propagate, "")) && !c.old.isOptional()
	if _, edited := q.editAt(f, value); handled || q.writtenFor(c, f, value.Start) || edited && q.Complete {
		return
	}
	if s.body == nil || s.body.Name.Empty() {
		q.point(c.because("so this call must deal with it"), s.Usage, needsUser)
		return
	}
	result := s.body.Result.In(f.Text)
	caller := f.Facts.DeclAt(s.body.Name.Start)
	switch {
	case failure.Wraps(result) && s.call.Context == sdk.CallReturned:
	case failure.Wraps(result):
		// Where the errors are of different types, only the compiler knows whether one converts to the other.
		b := deduced
		if errorPart(result) != errorPart(c.now.result()) {
			b = usual
		}
		q.suggest(c.motive, f, joined(f, wrapping(value, failure.Propagate)...), b.at(s.Certainty))
	case q.IsTest(f) || strings.Contains(f.Text[:s.body.Start], "#[cfg(test)]"):
		q.suggest(c.motive, f, joined(f, wrapping(value, failure.Assert)...), deduced.at(s.Certainty))
	default:
		m := c.because("but " + nameOf(f, s.body) + " has no error to return")
		if caller != nil && !caller.Common && q.first(f, s.body.Code.End-1) {
			m.group = ""
			q.suggest(m, f, c.resultFor(functionOf(f, caller)), plausible.at(s.Certainty))
		}
		q.pointBelowHead(m, s)
	}
}

// isOptional reports whether a ? after a call of f could have been written before f had an error.
func (f function) isOptional() bool { return strings.HasPrefix(f.result(), "Option<") }

// errorPart returns what tells the error of a result type: its last argument, or else its qualified name.
func errorPart(result string) string {
	last := result[strings.LastIndexByte(result, ',')+1:]
	if strings.Count(last, ">") == strings.Count(last, "<")+1 {
		return strings.TrimSpace(last)
	}
	name, _, _ := strings.Cut(result, "<")
	return name
}
