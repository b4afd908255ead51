package sdk

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file says how a language writes what a composition may have to write for it. In each pattern, %s stands for
// an expression or a type.

// Async describes a language's async functions. It is zero for a language that has none.
type Async struct {
	Keyword string // makes a function async
	Await   string // the pattern that waits for a value: "await %s" or "%s.await"
	// Future is the pattern for the result of an async function, as "Promise<%s>". It is "" if the type stays as it is.
	Future string
	// VoidFuture is that result where it was void, if Future does not give it: Task.
	VoidFuture string
	// Futures are the bare names of the types that can be awaited.
	Futures []string
	// Members are those of a future itself, such as then. A call that one of them follows needs no await.
	Members []string
	// Takers are the functions that take futures, with as much of their qualifier as tells them from namesakes.
	Takers []string
	// Run is the pattern that waits for a value outside any function, if Await does not: "asyncio.run(%s)".
	Run string
}

// The traits of async functions.
const (
	// ReturnAwaits says that an async function which returns a future gives that future's value.
	ReturnAwaits Trait = "return-awaits"
	// TopLevelAwait says that a file which is not [Facts.Global] may await outside any function.
	TopLevelAwait Trait = "top-level-await"
)

// IsFuture reports whether a written type can be awaited.
func (a *Async) IsFuture(written string) bool { return slices.Contains(a.Futures, outerType(written)) }

// Failure describes how a function returns an error as a value. It is zero for a language that throws.
type Failure struct {
	// Type is the bare name of the type that says so. Without Success it is a further, last result, as in Go.
	// With Success it wraps the result, as Rust's Result does.
	Type      string
	Success   string // the pattern for a returned value: "Ok(%s)"
	Propagate string // the pattern that gives a call's value, and returns its error: "%s?"
	Assert    string // the pattern that gives a call's value, and fails a test on its error: "%s.unwrap()"
}

// Wraps reports whether a written type is the one that wraps a result or an error.
func (f *Failure) Wraps(written string) bool { return f.Success != "" && outerType(written) == f.Type }

// Gained reports whether the written result now is the result old with an error added.
func (f *Failure) Gained(old, now string) bool {
	if f.Type == "" {
		return false
	}
	if f.Success != "" {
		return f.Wraps(now) && !f.Wraps(old) && hasFirstArgument(now, old)
	}
	was, is := ResultTypes(old), ResultTypes(now)
	return !slices.Contains(was, f.Type) && slices.Equal(append(was, f.Type), is)
}

// Stubs are the texts for what is yet to be written. A tab at the start of a line stands for one level of indentation.
type Stubs struct {
	// Method implements a [Requirement]. It may hold {signature}, and {receiver} for what the type's other methods
	// have in brackets before their name. {override} is "override " for a member of a class, and "" for an interface's.
	Method string
	// Arm is the code of an arm of an exhaustive switch, with the mark that ends it: "todo!(),".
	Arm string
}

// outerType returns the name of a type without its qualifier and its arguments.
func outerType(written string) string {
	written = strings.Trim(written, `"' `)
	if end := strings.IndexAny(written, "<["); end >= 0 {
		written = written[:end]
	}
	return strings.TrimSpace(written[strings.LastIndexAny(written, ".:")+1:])
}

// hasFirstArgument reports whether the first argument of a generic type is inner. An empty inner is the unit type.
func hasFirstArgument(generic, inner string) bool {
	_, arguments, isGeneric := strings.Cut(generic, "<")
	if !isGeneric {
		return inner == ""
	}
	if inner == "" {
		inner = "()"
	}
	rest, found := strings.CutPrefix(withoutSpaces(arguments), withoutSpaces(inner))
	return found && (strings.HasPrefix(rest, ",") || rest == ">")
}

func withoutSpaces(s string) string { return strings.Join(strings.Fields(s), "") }

// ResultTypes returns the type, without spaces, of each result in a list such as (x, y int, err error).
func ResultTypes(written string) []string {
	if written == "" {
		return nil
	}
	if !strings.HasPrefix(written, "(") {
		return []string{withoutSpaces(written)}
	}
	items := splitList(strings.TrimSuffix(written[1:], ")"))
	named := slices.ContainsFunc(items, beginsWithName)
	for i, item := range slices.Backward(items) {
		if named && beginsWithName(item) {
			item = item[strings.IndexByte(item, ' '):]
		} else if named && i+1 < len(items) {
			item = items[i+1] // it shares the type of the next
		}
		items[i] = withoutSpaces(item)
	}
	return items
}

func beginsWithName(result string) bool {
	first, _, more := strings.Cut(result, " ")
	isName := text.IsName(first) && len(text.LexAll(first)) == 1
	return more && isName && !slices.Contains([]string{"chan", "func", "struct", "interface"}, first)
}

// splitList cuts a list at the commas that lie in no brackets.
func splitList(list string) []string {
	var items []string
	depth, start := 0, 0
	for i, r := range list + "," {
		switch {
		case strings.ContainsRune("([{", r):
			depth++
		case strings.ContainsRune(")]}", r):
			depth--
		case r == ',' && depth == 0:
			if item := text.Squeeze(list[start:i]); item != "" {
				items = append(items, item)
			}
			start = i + 1
		}
	}
	return items
}
