package results

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file decides what each call of a function that became async needs.

func (q *inquiry) awaitAll(c *change, sites []site) {
	var awaited []site
	for _, s := range sites {
		switch {
		case s.call.Context == sdk.CallAwaited:
		case s.wantsFuture() || q.startsOnPurpose(c, s):
			// Once the user has awaited one call, the others look like more of the same.
			q.veto(c.motive, s.File, joined(s.File, s.awaiting()...))
		case s.isListedArgument():
			q.point(c.because("so this list now holds futures"), s.Usage, needsUser)
		case s.call.Context == sdk.CallUnknown, s.needsBrackets() && !staysOneHunk(s.File, s.call.Span):
			q.point(c.because("so this call must be awaited"), s.Usage, needsUser)
		case s.body == nil:
			q.awaitAtTopLevel(c, s)
		case s.body.Async && s.body.Code.Contains(s.call.Span):
			awaited = append(awaited, s)
		default:
			q.followToCaller(c, s)
		}
	}
	for _, nest := range nests(awaited) {
		var changes []text.Change
		b := deduced
		for _, s := range nest {
			changes = append(changes, s.awaiting()...)
			if own := c.beliefInAwait(s); own.chance < b.chance {
				b = own
			}
		}
		q.suggest(c.motive, nest[0].File, joined(nest[0].File, changes...), b)
	}
}

func (c *change) beliefInAwait(s site) belief {
	// If the function gave a future all along, then nobody waited for it here before either.
	if s.call.Context == sdk.CallDiscarded && s.File.Language.Has(sdk.ReturnAwaits) && c.old.mayReturnFuture() {
		return plausible.at(s.Certainty)
	}
	if c.mayReachSync {
		return usual.at(s.Certainty)
	}
	return deduced.at(s.Certainty)
}

// nests groups each call with those within it, the outermost first. Their changes would overlap.
func nests(sites []site) [][]site {
	slices.SortFunc(sites, func(a, b site) int {
		return cmp.Or(strings.Compare(a.File.Path, b.File.Path), a.call.Span.Start-b.call.Span.Start,
			b.call.Span.End-a.call.Span.End)
	})
	var all [][]site
	for _, s := range sites {
		if last := len(all) - 1; last >= 0 && all[last][0].File == s.File && all[last][0].call.Span.Contains(s.call.Span) {
			all[last] = append(all[last], s)
		} else {
			all = append(all, []site{s})
		}
	}
	return all
}

func (s site) needsBrackets() bool {
	return s.call.Context == sdk.CallChained && !strings.HasPrefix(s.File.Language.Async.Await, "%s")
}

// awaiting returns the insertions that await a call.
func (s site) awaiting() []text.Change {
	pattern := s.File.Language.Async.Await
	if s.needsBrackets() {
		pattern = "(" + pattern + ")"
	}
	return wrapping(s.call.Span, pattern)
}

// wrapping returns the insertions that put a span into a pattern.
func wrapping(span text.Span, pattern string) []text.Change {
	before, after, _ := strings.Cut(pattern, "%s")
	changes := []text.Change{insertion(span.Start, before), insertion(span.End, after)}
	return slices.DeleteFunc(changes, func(c text.Change) bool { return c.Text == "" })
}

// startsOnPurpose reports whether the user means a call to run by itself, in a language in which it does.
func (q *inquiry) startsOnPurpose(c *change, s site) bool {
	if s.call.Context != sdk.CallDiscarded || !s.File.Language.Has(sdk.ReturnAwaits) {
		return false
	}
	return q.writtenFor(c, s.File, s.call.Span.Start) || q.Complete && (s.body == nil || !s.body.Async)
}

func (q *inquiry) awaitAtTopLevel(c *change, s site) {
	f, language := s.File, s.File.Language
	isModule := !f.Facts.Global && !strings.HasPrefix(filepath.Ext(f.Path), ".c") && !strings.Contains(f.Text, "require(")
	switch {
	case language.Has(sdk.TopLevelAwait) && s.call.Context == sdk.CallDiscarded &&
		strings.Trim(f.Text[s.call.Around.End:], " \t\r\n;}") == "":
		return // as in a last line main(), nothing is left that could run too early
	case language.Has(sdk.TopLevelAwait) && isModule:
		// Whether a module may wait depends on how it is built and imported.
		q.suggest(c.motive, f, joined(f, s.awaiting()...), usual.at(s.Certainty))
	case language.Async.Run != "" && staysOneHunk(f, s.call.Span):
		q.suggest(c.motive, f, joined(f, wrapping(s.call.Span, language.Async.Run)...), usual.at(s.Certainty))
	}
	q.point(c.because("but this call is in no async function"), s.Usage, needsEdit)
}

// followToCaller sees to a call in a function that is not async.
func (q *inquiry) followToCaller(c *change, s site) {
	f, body := s.File, s.body
	passesOn := s.call.Context == sdk.CallReturned && body.Result.Empty()
	switch {
	case passesOn && (q.Complete || q.writtenFor(c, f, s.call.Span.Start)):
	case passesOn && body.Name.Empty() && (!body.Fixed || !isPlainCallback(f, body)):
	case !body.Code.Contains(s.call.Span):
		q.point(c.because("but a parameter cannot wait for it"), s.Usage, needsUser)
	case body.Fixed || body.Generator:
		q.point(c.because("but "+nameOf(f, body)+" cannot simply be made async"), s.Usage, needsUser)
	default:
		m := c.because("so " + nameOf(f, body) + " must be async to await it")
		q.makeAsync(m, f, body, usual.at(s.Certainty))
		q.pointBelowHead(m, s)
	}
}

// isPlainCallback reports whether a function is handed to something that wants a plain value, as filter does. What
// is awaited, and a function of the project's own, often takes a callback of either kind.
func isPlainCallback(f *sdk.File, body *sdk.Body) bool {
	around := callsAround(f, body.Span)
	if len(around) == 0 {
		return true
	}
	use := f.Facts.UseAt(around[0].Name.Start)
	isOwn := use != nil && use.Form != sdk.Member && use.Decl >= 0
	return around[0].Context != sdk.CallAwaited && !isOwn
}

// followSync takes the awaits from the calls of a function that is no longer async.
func (q *inquiry) followSync(c *change, r reach) {
	now, language := c.now, c.now.file.Language
	stillAwaits := now.body != nil && len(text.Find(now.body.Code.In(now.file.Text), awaitWord(language))) > 0
	if stillAwaits || now.result() == "" && now.returnsFuture() || slices.ContainsFunc(r.relatives, relative.givesFuture) {
		return
	}
	b := deduced
	switch harmless := language.Has(sdk.ReturnAwaits); {
	case harmless && (q.Complete || now.result() == "" && len(now.returned()) > 0):
		return
	case harmless, now.mayReturnFuture():
		b = plausible
	}
	for _, s := range r.sites {
		if s.call.Context == sdk.CallAwaited {
			q.suggest(c.motive, s.File, s.withoutAwait(), b.at(s.Certainty))
		} else if s.call.Context != sdk.CallReturned && s.wantsFuture() {
			q.point(c.because("but this call expects a future"), s.Usage, needsEdit)
		}
	}
}

// withoutAwait returns the change that leaves only the call, and drops the brackets which the await needed.
func (s site) withoutAwait() text.Change {
	f, span := s.File, s.call.Around
	opening, closing := f.CodeBefore(span.Start), f.CodeAfter(span.End)
	bracketed := opening.Join(closing.Span)
	isArgumentList := slices.ContainsFunc(f.Facts.Calls, func(c sdk.Call) bool { return c.ArgList == bracketed })
	chains := slices.Contains([]string{".", "?.", "["}, f.CodeAfter(closing.End).In(f.Text))
	if bracketed.In(f.Text) == "("+span.In(f.Text)+")" && chains && !isArgumentList && staysOneHunk(f, span) {
		span = bracketed
	}
	return text.Change{Span: span, Text: s.call.Span.In(f.Text)}
}
