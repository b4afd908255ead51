package results

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file makes declarations async: the changed function's own, its relatives' and its callers'.

func (q *inquiry) followAsync(c *change, r reach) {
	q.completeAsync(c)
	if q.gaveFuture(c, r.sites) {
		return
	}
	for _, other := range r.relatives {
		if r.rootChanged || other.overrides(c.now) || other.isRoot() && other.result() != "" {
			q.makeRelativeAsync(c, other)
		} else if !other.isRoot() {
			// A sibling need not agree until their common supertype does, and its calls of itself stay as they are.
			r.sites = slices.DeleteFunc(r.sites, other.holds)
		}
	}
	// A plain value cannot be awaited in every language, and a call may reach a relative that still gives one.
	c.mayReachSync = !c.now.file.Language.Has(sdk.ReturnAwaits) && !r.rootChanged &&
		slices.ContainsFunc(r.relatives, func(other relative) bool { return !other.givesFuture() })
	if c.now.body != nil && c.now.body.Generator {
		q.pointAtIterations(c, r.sites)
		return
	}
	q.awaitAll(c, r.sites)
	for _, u := range r.values {
		q.pointAtCallback(c, u)
	}
}

// holds reports whether a call lies in the class of a relative.
func (r relative) holds(s site) bool {
	class := r.class()
	return class != nil && r.file.Path == s.File.Path && class.Span.Contains(s.Name)
}

// completeAsync adds the half of a declaration that the user has not written: the result's type, or the keyword.
func (q *inquiry) completeAsync(c *change) {
	f, body := c.now.file, c.now.body
	switch {
	case body == nil || body.Generator:
	case body.Async && c.now.result() == c.old.result():
		if change, needed := futureResult(f, c.now.Type); needed {
			b := deduced
			if change.Text == f.Language.Async.VoidFuture { // an event's handler stays void
				b = plausible
			}
			q.suggest(c.motive, f, change, b)
		}
	case !f.Language.Async.IsFuture(c.now.result()): // a union, which allows a plain value too
	case !body.Async && !body.Fixed && !q.Complete && !c.now.returnsFuture() && c.returnsAsBefore():
		q.suggest(c.motive, f, asyncHead(f, body), usual)
	}
}

func (c *change) returnsAsBefore() bool { return slices.Equal(c.old.returned(), c.now.returned()) }

// futureResult returns the change that gives a result the type which an async function must have.
func futureResult(f *sdk.File, result text.Span) (change text.Change, needed bool) {
	async, written := &f.Language.Async, result.In(f.Text)
	if written == "" || async.Future == "" || async.IsFuture(written) {
		return text.Change{}, false
	}
	if future := futureIn(f.Language, written); future != "" {
		return text.Change{Span: result, Text: future}, true // of T | Promise<T> only the promise is left
	}
	if written == "void" && async.VoidFuture != "" {
		return text.Change{Span: result, Text: async.VoidFuture}, true
	}
	return text.Change{Span: result, Text: fill(async.Future, written)}, true
}

// asyncHead returns the change that makes a function async.
func asyncHead(f *sdk.File, body *sdk.Body) text.Change {
	keyword := insertion(body.AsyncAt, f.Language.Async.Keyword+" ")
	if result, needed := futureResult(f, body.Result); needed && staysOneHunk(f, keyword.Join(result.Span)) {
		return joined(f, keyword, result)
	}
	return keyword
}

// makeAsync offers to make the function of a body async, once.
func (q *inquiry) makeAsync(m motive, f *sdk.File, body *sdk.Body, b belief) {
	if b.chance <= optional.chance || q.first(f, body.Code.End-1) {
		m.group = "" // each such step is a decision of its own
		q.suggest(m, f, asyncHead(f, body), b)
	}
}

func (q *inquiry) makeRelativeAsync(c *change, other relative) {
	written := text.Words(other.result())
	mayBeEither := slices.ContainsFunc(other.file.Language.Async.Futures, func(name string) bool { return written[name] })
	if other.isAsync() || mayBeEither || other.result() == "" && other.returnsFuture() {
		return
	}
	m := c.because("so " + other.Owner + "." + other.Name + " must be too")
	b := usual.at(other.certainty)
	if other.body != nil {
		// A promise can be awaited where there is none, so an untyped override works as it is.
		if other.file.Language.Has(sdk.ReturnAwaits) && other.result() == "" && c.now.result() == "" {
			b = optional
		}
		q.makeAsync(m, other.file, other.body, b)
	} else if change, needed := futureResult(other.file, other.Type); needed {
		q.suggest(m, other.file, change, b)
	}
}

// followNewAwaits makes a function async in which the user has written an await.
func (q *inquiry) followNewAwaits(r sdk.Revision) {
	f := r.Now
	for _, call := range f.Facts.Calls {
		if call.Context != sdk.CallAwaited {
			continue
		}
		e, edited := r.EditAt(call.Around)
		if !edited || strings.Contains(e.Before, call.Around.In(f.Text)) {
			continue
		}
		if body := f.Facts.BodyAt(call.Name.Start); body != nil && !body.Async && !body.Fixed && !body.Generator {
			m := motive{reason: "the await in " + f.Where(call.Name.Start) + " needs an async function", cause: e.ID}
			q.makeAsync(m, f, body, belief{chance: deduced.chance, guess: true})
		}
	}
}

// returnsFuture reports whether the code of f evidently returns a future.
func (f function) returnsFuture() bool {
	async := &f.file.Language.Async
	return slices.ContainsFunc(f.returned(), func(value string) bool {
		words := text.Words(value)
		isMember := func(name string) bool { return strings.Contains(value, "."+name+"(") }
		isType := func(name string) bool { return words[name] }
		return slices.ContainsFunc(async.Futures, isType) || slices.ContainsFunc(async.Members, isMember)
	})
}

// mayReturnFuture reports whether f has no written result, and returns what another function gives it.
func (f function) mayReturnFuture() bool {
	return f.result() == "" && slices.ContainsFunc(f.returned(), func(value string) bool {
		return strings.HasSuffix(value, ")")
	})
}

// gaveFuture reports whether a function without a written result returned a future all along. Its callers then stay.
func (q *inquiry) gaveFuture(c *change, sites []site) bool {
	if c.old.result() != "" || len(c.old.returned()) == 0 {
		return false
	}
	waitedBefore := func(s site) bool {
		_, edited := q.editAt(s.File, s.call.Span)
		return !edited && s.Certainty >= sdk.Likely && (s.call.Context == sdk.CallAwaited || s.hasFutureMember())
	}
	return c.old.returnsFuture() || c.old.mayReturnFuture() && slices.ContainsFunc(sites, waitedBefore)
}

func (q *inquiry) pointAtIterations(c *change, sites []site) {
	for _, s := range sites {
		isIterated := !slices.Contains([]sdk.CallContext{sdk.CallDetached, sdk.CallAwaited, sdk.CallReturned}, s.call.Context)
		if isIterated && !q.Complete {
			if _, edited := q.editAt(s.File, s.call.Span); !edited {
				q.point(c.because("so its values must be iterated asynchronously"), s.Usage, needsEdit)
			}
		}
	}
}

// pointAtCallback points at a function that is handed to another, which now gets a future in place of its result.
func (q *inquiry) pointAtCallback(c *change, u sdk.Usage) {
	around := callsAround(u.File, u.Name)
	if len(around) == 0 || len(c.old.returned()) == 0 || q.Complete || q.writtenFor(c, u.File, u.Name.Start) {
		return
	}
	isArgument := slices.ContainsFunc(around[0].Args, func(a sdk.Arg) bool { return a.Value.End == u.Name.End })
	taker := around[0].Name.In(u.File.Text)
	if isArgument && !slices.Contains(u.File.Language.Async.Members, taker) {
		q.point(c.because("and "+taker+" may not wait for it"), u, needsEdit)
	}
}
