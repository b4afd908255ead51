package sdk

import "github.com/ensue-lsp/ensue/plugins/text"

// This file has the facts about where results go: the code of functions, their returns, and what surrounds a call.

// A Body is the code of a function, named or not. It also stands for other code in which the function around it
// cannot await or return, such as the body of a class. That is Fixed and has no Name.
type Body struct {
	text.Span           // the whole function, from its first modifier
	Name      text.Span // the [Decl.NameSpan] of the function, or of the variable that holds it; or empty
	Code      text.Span // the block with its braces, or the expression that stands for it
	Result    text.Span // the result as written, or empty
	// Results has an entry for each result, in a language that can have several.
	Results []Result
	Returns []Return // those of this function, and not of one within it

	Async bool
	// AsyncAt is where [Async.Keyword] stands, or would be inserted.
	AsyncAt int
	// Fixed says that it cannot be made async, as a constructor cannot, or that its caller would not wait for it.
	Fixed     bool
	Generator bool
	// FallsOff says that the end of Code can be reached without a return. It is needed only with [Language.Failure].
	FallsOff bool
}

// A Result is one of the values that a function returns. Name is empty if it has none.
type Result struct{ Name, Type text.Span }

// A Return is a return statement, or an expression whose value a function returns without one.
type Return struct {
	text.Span
	Values []text.Span
}

// A CallContext says what becomes of the result of a call. Brackets around the call make no difference, but for
// [CallChained].
type CallContext int

// The contexts of a call.
const (
	// CallUnknown says nothing, or that to await the call is not as simple as [Async.Await].
	CallUnknown CallContext = iota
	// CallOperand is any use of the value that has no other context: an argument, a condition, a term.
	CallOperand
	// CallChained is followed by what binds tighter than a prefix: a member, an index or another call.
	CallChained
	CallDiscarded // is a whole statement
	CallAssigned  // is all that a declaration or a plain assignment assigns
	CallReturned  // is all that is returned, and no handler of the function would catch its failure
	CallAwaited
	CallDetached // is not waited for on purpose, as after go, defer or void
)

// BodyAt returns the innermost body whose function holds offset, or nil.
func (f *Facts) BodyAt(offset int) *Body {
	for i := len(f.Bodies) - 1; i >= 0; i-- {
		if f.Bodies[i].Has(offset) {
			return &f.Bodies[i]
		}
	}
	return nil
}

// BodyOf returns the body of a function, or nil if it has none.
func (f *Facts) BodyOf(d *Decl) *Body {
	for i := range f.Bodies {
		if f.Bodies[i].Name == d.NameSpan {
			return &f.Bodies[i]
		}
	}
	return nil
}
