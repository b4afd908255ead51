package results

import (
	"context"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file writes Go's check of an error at a call.

// A handler is what a caller does with an error. In both patterns %s stands for the error.
type handler struct {
	onError string // the statement within `if err != nil`
	assert  string // or a statement that does the check itself
	belief  belief
}

// check returns the lines that handle the error in a variable.
func (h handler) check(name, indent string) string {
	if h.assert != "" {
		return indent + fill(h.assert, name) + "\n"
	}
	return indent + "if " + name + " != nil {\n" + h.block(name, indent)
}

func (h handler) block(name, indent string) string {
	return indent + "\t" + fill(h.onError, name) + "\n" + indent + "}\n"
}

func returnsError(f *sdk.File, body *sdk.Body) bool {
	last := len(body.Results) - 1
	return last >= 0 && body.Results[last].Type.In(f.Text) == f.Language.Failure.Type
}

// handlerAt returns how the function around a call deals with an error, if it has a way.
func (q *inquiry) handlerAt(ctx context.Context, s site) (handler, bool, error) {
	f, body := s.File, s.body
	if returnsError(f, body) {
		zeros, err := q.zeroResults(ctx, f, body)
		return handler{onError: "return " + strings.Join(append(zeros, "%s"), ", "), belief: deduced}, true, err
	}
	// Only the test's own goroutine may end it.
	if t := testVariable(f, s.Name.Start); t != "" && f.CodeBefore(body.Start).In(f.Text) != "go" {
		if f.Facts.ImportOf("require") != nil {
			return handler{assert: "require.NoError(" + t + ", %s)", belief: deduced}, true, nil
		}
		return handler{onError: t + ".Fatal(%s)", belief: deduced}, true, nil
	}
	if d := f.Facts.DeclAt(body.Name.Start); d != nil && d.Kind == sdk.Function && (d.Name == "main" || d.Name == "init") {
		if log := f.Facts.ImportOf("log"); log != nil && log.Module == "log" {
			return handler{onError: "log.Fatal(%s)", belief: plausible}, true, nil
		}
		return handler{onError: "panic(%s)", belief: plausible}, true, nil
	}
	return handler{}, false, nil
}

// testVariable returns the name by which the code at an offset reaches its test, or "".
func testVariable(f *sdk.File, offset int) string {
	types := []string{"*testing.T", "*testing.B", "*testing.F", "testing.TB"}
	hidden := map[string]bool{"_": true}
	for _, d := range f.Facts.Visible(offset) {
		if d.Kind == sdk.Parameter && !hidden[d.Name] && slices.Contains(types, d.Type.In(f.Text)) {
			return d.Name
		}
		hidden[d.Name] = true
	}
	return ""
}

// checkError decides what a call needs.
func (q *inquiry) checkError(ctx context.Context, c *change, s site) error {
	f, call, count := s.File, s.call, c.oldCount()
	var a assignment
	switch call.Context {
	case sdk.CallDetached:
		return nil
	case sdk.CallDiscarded:
		if q.writtenFor(c, f, call.Span.Start) {
			return nil
		}
	case sdk.CallAssigned:
		if a = assignmentOf(s); len(a.targets) != count {
			return q.finishCheck(ctx, c, s, a)
		}
	case sdk.CallReturned:
		if s.body != nil && count > 0 && len(s.body.Results) == count && !q.isChanging(f, s.body) {
			q.passErrorUp(c, s)
		}
		return nil
	default:
		q.mendOperand(c, s)
		return nil
	}
	if why := obstacle(s, a); why != "" {
		q.point(c.because("but "+why), s.Usage, needsUser)
		return nil
	}
	h, found, err := q.handlerAt(ctx, s)
	if err != nil {
		return err
	}
	if !found {
		q.passErrorUp(c, s)
		return nil
	}
	h.belief = h.belief.at(s.Certainty)
	q.writeCheck(c, s, a, h)
	if h.belief.guess {
		q.point(c.motive, s.Usage, needsEdit)
	}
	return nil
}

// isChanging reports whether a function gets the error in this very run, as a relative of a changed one.
func (q *inquiry) isChanging(f *sdk.File, body *sdk.Body) bool {
	return !body.Name.Empty() && q.seen[place{f.Path, body.Name.Start}]
}

// obstacle says why no check can be written after a call, or returns "".
func obstacle(s site, a assignment) string {
	f, statement := s.File, s.call.Around
	lines := text.WholeLines(f.Text, statement)
	switch {
	case s.body == nil:
		return "a variable outside a function cannot check it"
	case f.CodeBefore(statement.Start).End > lines.Start || f.CodeAfter(statement.End).Start < lines.End:
		return "the check needs this call on a line of its own"
	case a.unusual:
		return "this declaration has no room for it"
	}
	return ""
}

// mendOperand sees to a call within an expression. To lift it out would need a name, and could change the order in
// which things happen.
func (q *inquiry) mendOperand(c *change, s site) {
	f := s.File
	if c.oldCount() == 0 {
		return // it had no value, so this use is of the error
	}
	if r, isWhole := s.returnedWithNil(); isWhole {
		rest := text.Span{Start: r.Values[0].End, End: r.Values[1].End}
		q.suggest(c.motive, f, text.Change{Span: rest}, deduced.at(s.Certainty))
		return
	}
	// All results can be passed on as the only argument, as in must(price(id)).
	around := callsAround(f, s.call.Span)
	isSoleArgument := len(around) > 0 && len(around[0].Args) == 1 && around[0].Args[0].Span == s.call.Span
	if isSoleArgument && (q.Complete || q.writtenFor(c, f, s.call.Span.Start)) {
		return
	}
	q.point(c.because("so this call needs a statement of its own, and a check"), s.Usage, needsUser)
}

// returnedWithNil returns the statement around a call if that is `return f(), nil`.
func (s site) returnedWithNil() (sdk.Return, bool) {
	if s.body == nil || !returnsError(s.File, s.body) {
		return sdk.Return{}, false
	}
	for _, r := range s.body.Returns {
		if len(r.Values) == 2 && r.Values[0] == s.call.Span && r.Values[1].In(s.File.Text) == "nil" {
			return r, true
		}
	}
	return sdk.Return{}, false
}

// writeCheck makes a statement take the error, and check it.
func (q *inquiry) writeCheck(c *change, s site, a assignment, h handler) {
	f, statement := s.File, s.call.Around
	indent, next := text.IndentAt(f.Text, statement.Start), text.LineEnd(f.Text, statement.End)
	start := text.Span{Start: statement.Start, End: s.call.Span.Start}
	blanks := strings.Repeat("_, ", c.oldCount())
	// Within an if, the error can neither clash with another nor outlive its check.
	fitsInIf := staysOneHunk(f, statement) && !strings.Contains(f.Text[start.End:s.Name.Start], "{")
	switch {
	case a.keepsNothing(f) && fitsInIf && h.assert != "" && blanks == "":
		q.suggest(c.motive, f, joined(f, wrapping(statement, h.assert)...), h.belief)
		return
	case a.keepsNothing(f) && fitsInIf && h.assert == "":
		q.suggest(c.motive, f, joined(f,
			text.Change{Span: start, Text: "if " + blanks + errName + " := "},
			insertion(statement.End, "; "+errName+" != nil {"),
			insertion(next, h.block(errName, indent)),
		), h.belief)
		return
	}
	v := q.variableFor(c, s, a)
	var changes []text.Change
	switch {
	case a.keepsNothing(f) && v.exists:
		changes = append(changes, text.Change{Span: start, Text: blanks + v.name + " = "})
	case a.keepsNothing(f):
		changes = append(changes, text.Change{Span: start, Text: blanks + v.name + " := "})
	case !a.declares && !v.exists:
		changes = append(changes, insertion(statement.Start, "var "+v.name+" error\n"+indent))
		fallthrough
	default:
		changes = append(changes, insertion(a.targets[len(a.targets)-1].End, ", "+v.name))
	}
	if a.isVar && v.exists { // var cannot declare it again
		changes = []text.Change{{Span: start, Text: a.list(f) + ", " + v.name + " := "}}
	}
	changes = append(changes, insertion(next, h.check(v.name, indent)))
	q.suggest(c.motive, f, joined(f, changes...), h.belief)
	if !v.exists && !h.belief.guess {
		q.mendRedeclarations(c, s, v.name, h.belief)
	}
}

// finishCheck completes a call at which the user has taken the error: with its check, if nothing reads it.
func (q *inquiry) finishCheck(ctx context.Context, c *change, s site, a assignment) error {
	f, statement := s.File, s.call.Around
	_, edited := q.editAt(f, statement)
	if !edited || len(a.targets) != c.oldCount()+1 || obstacle(s, a) != "" {
		return nil
	}
	target := a.targets[len(a.targets)-1]
	d := f.Facts.DeclAt(target.Start)
	if d == nil {
		return nil
	}
	q.mendRedeclarations(c, s, d.Name, deduced.at(s.Certainty))
	if len(mentions(f, d, f.Facts.Scopes[d.Scope].Span)) > 0 {
		return nil
	}
	h, found, err := q.handlerAt(ctx, s)
	if found && err == nil {
		check := h.check(d.Name, text.IndentAt(f.Text, statement.Start))
		q.suggest(c.motive, f, insertion(text.LineEnd(f.Text, statement.End), check), h.belief.at(s.Certainty))
	}
	return err
}
