package results

import (
	"context"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file follows a function that has gained an error as its last result, as in Go: to its returns, to the
// declarations that must agree with it, and to a caller that must gain one too.

func (q *inquiry) followError(ctx context.Context, c *change, r reach) error {
	if c.now.file.Language.Failure.Success != "" {
		q.followWrappedError(c, r)
		return nil
	}
	if err := q.mendReturns(ctx, c, c.now, deduced); err != nil {
		return err
	}
	for _, other := range r.relatives {
		if len(sdk.ResultTypes(other.result())) != c.oldCount() {
			continue
		}
		b := deduced.at(other.certainty)
		q.suggest(c.motive, other.file, errorResult(other.file, other.Decl), b)
		if !b.guess {
			if err := q.mendReturns(ctx, c, other.function, b); err != nil {
				return err
			}
		}
	}
	for _, s := range r.sites {
		if err := q.checkError(ctx, c, s); err != nil {
			return err
		}
	}
	for _, u := range r.values {
		if !q.Complete && !q.writtenFor(c, u.File, u.Name.Start) {
			q.point(c.because("and is used here as a value of its old type"), u, needsEdit)
		}
	}
	return nil
}

// oldCount returns how many results the function had.
func (c *change) oldCount() int { return len(sdk.ResultTypes(c.old.result())) }

// errorResult returns the change that adds an error to the results of a function.
func errorResult(file *sdk.File, d *sdk.Decl) text.Change {
	written, added := d.Type.In(file.Text), file.Language.Failure.Type
	if written == "" {
		return insertion(d.ParamList.End, " "+added)
	}
	if !strings.HasPrefix(written, "(") {
		return text.Change{Span: d.Type, Text: "(" + written + ", " + added + ")"}
	}
	first := file.CodeAfter(d.Type.Start + 1)
	if file.Facts.DeclAt(first.Start) != nil { // all results are named, or none
		added = errName + " " + added
	}
	last := file.CodeBefore(d.Type.End - 1)
	if last.In(file.Text) == "," {
		last = file.CodeBefore(last.Start)
	}
	return insertion(last.End, ", "+added)
}

// mendReturns makes each return of a function give the error too.
func (q *inquiry) mendReturns(ctx context.Context, c *change, fn function, b belief) error {
	f, body, count := fn.file, fn.body, c.oldCount()
	if body == nil {
		return nil
	}
	named := len(body.Results) > 0 && !body.Results[0].Name.Empty()
	for _, r := range body.Returns {
		switch n := len(r.Values); {
		case n == 0 && count == 0 && !named:
			q.suggest(c.motive, f, insertion(r.End, " nil"), b)
		case n == 0 || n > count:
		case n == 1 || n == count:
			if err := q.addNil(ctx, c, f, r, b); err != nil {
				return err
			}
		}
	}
	if body.FallsOff && count == 0 {
		q.suggest(c.motive, f, lastStatement(f, body, "return nil"), b)
	}
	return nil
}

func (q *inquiry) addNil(ctx context.Context, c *change, f *sdk.File, r sdk.Return, b belief) error {
	passes, err := q.passesErrorOn(ctx, c, f, r)
	switch {
	case err != nil || passes:
	case len(r.Values) == c.oldCount():
		q.suggest(c.motive, f, insertion(r.End, ", nil"), b)
	default:
		at := sdk.Usage{File: f, Name: r.Span, Certainty: sdk.Scoped}
		q.point(c.because("but this returns the results of another function"), at, needsUser)
	}
	return err
}

// lastStatement returns the change that ends a function with one more statement.
func lastStatement(f *sdk.File, body *sdk.Body, statement string) text.Change {
	closing := body.Code.End - 1
	line := text.LineStart(f.Text, closing)
	if text.IsBlank(f.Text[line:closing]) {
		indent := f.Text[line:closing] + "\t"
		if first := f.CodeAfter(body.Code.Start + 1); first.Start < line {
			indent = text.IndentAt(f.Text, first.Start)
		}
		return insertion(line, indent+statement+"\n")
	}
	last := f.CodeBefore(closing)
	if mark := last.In(f.Text); mark != "{" && mark != ";" {
		statement = "; " + statement
	} else {
		statement = " " + statement
	}
	return text.Change{Span: text.Span{Start: last.End, End: closing}, Text: statement + " "}
}

// soleCall returns the call that is all that a return gives, or nil.
func soleCall(f *sdk.File, r sdk.Return) *sdk.Call {
	i := slices.IndexFunc(f.Facts.Calls, func(call sdk.Call) bool {
		return len(r.Values) == 1 && call.Span == r.Values[0]
	})
	if i < 0 {
		return nil
	}
	return &f.Facts.Calls[i]
}

// passesErrorOn reports whether a return gives the results of a call that has an error of its own.
func (q *inquiry) passesErrorOn(ctx context.Context, c *change, f *sdk.File, r sdk.Return) (bool, error) {
	call := soleCall(f, r)
	if call == nil || f.Language.IsKeyword(call.Name.In(f.Text)) {
		return false, nil
	}
	callee, err := q.declarationAt(ctx, f, call.Name.Start)
	switch {
	case err != nil:
		return false, err
	case callee.Decl == nil || !isFunction(callee.Decl):
		// Its results are not known. They fitted the old signature, unless the user has been here.
		return q.writtenFor(c, f, r.Start), nil
	}
	return len(sdk.ResultTypes(callee.result())) > c.oldCount() || q.isRelative(callee), nil
}

// isRelative reports whether a function is about to get the error as well.
func (q *inquiry) isRelative(f function) bool { return q.seen[place{f.file.Path, f.NameSpan.Start}] }

// declarationAt returns what the name at an offset refers to. Its Decl is nil if the project does not surely have it.
func (q *inquiry) declarationAt(ctx context.Context, f *sdk.File, offset int) (function, error) {
	if use := f.Facts.UseAt(offset); use != nil && use.Decl >= 0 && f.Facts.Decls[use.Decl].Kind != sdk.Imported {
		return functionOf(f, &f.Facts.Decls[use.Decl]), nil
	}
	symbol, err := q.Definition(ctx, sdk.SymbolQuestion{Path: f.Path, Offset: offset})
	refs := symbol.References
	if err != nil || len(refs) == 0 {
		return function{}, err
	}
	// The declaration that a call names comes before those that only implement it.
	best := slices.MaxFunc(refs, func(a, b sdk.Reference) int { return rank(a) - rank(b) })
	if best.Certainty < sdk.Likely {
		return function{}, nil
	}
	home, err := q.File(ctx, best.Path)
	if err != nil {
		return function{}, err
	}
	if d := home.Facts.DeclAt(best.Span.Start); d != nil {
		return functionOf(home, d), nil
	}
	return function{}, nil
}

func rank(ref sdk.Reference) int {
	if ref.Related {
		return 2 * int(ref.Certainty)
	}
	return 2*int(ref.Certainty) + 1
}

// passErrorUp sees to a call in a function that has no error to return: that function is the next step.
func (q *inquiry) passErrorUp(c *change, s site) {
	f := s.File
	m := c.because("but " + nameOf(f, s.body) + " has no error to return")
	ignorable := s.call.Context == sdk.CallDiscarded
	if ignorable && q.Complete {
		return
	}
	if d := f.Facts.DeclAt(s.body.Name.Start); d != nil && q.mayGainError(f, d) && q.first(f, s.body.Code.End-1) {
		m.group = ""
		q.suggest(m, f, errorResult(f, d), plausible.at(s.Certainty))
	}
	if s.body.Result.Empty() { // another source may repeat how the user has dealt with it elsewhere
		q.point(m, s.Usage, needsEdit)
	} else {
		q.pointBelowHead(m, s)
	}
}

// mayGainError reports whether the signature of a function is the project's to choose.
func (q *inquiry) mayGainError(f *sdk.File, d *sdk.Decl) bool {
	isHandler := strings.Contains(d.ParamList.In(f.Text), "ResponseWriter")
	isExample := q.IsTest(f) && !d.Private && d.Kind == sdk.Function
	hasOne := slices.Contains(sdk.ResultTypes(d.Type.In(f.Text)), f.Language.Failure.Type)
	return isFunction(d) && !d.Common && !isHandler && !isExample && !hasOne
}
