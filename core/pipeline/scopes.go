package pipeline

import (
	"context"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file holds the names of a guess against the scopes of its file.

// respectsScopes reports whether a change neither uses another function's local, nor declares a name twice.
func (r *run) respectsScopes(ctx context.Context, change sdk.Change) bool {
	if !slices.ContainsFunc(r.in.Edits, func(edit sdk.Edit) bool { return edit.Path == change.Path }) {
		return true // only an edited file has its facts at hand
	}
	f := r.Parser.Parse(ctx, r.in.Snapshot.File(change.Path))
	isForeign := func(name string) bool { return isForeignLocal(f, name, change.Start) }
	if slices.ContainsFunc(newUses(f, change.Change), isForeign) {
		return false
	}
	return !r.declaresTwice(f, change.Change) && !insertsDeclarationAgain(f, change.Change)
}

// insertsDeclarationAgain reports whether a change inserts, at the top level, the very line on which the file declares
// a name there. That is what comes of repeating a new constant or function "at a similar place".
func insertsDeclarationAgain(f *sdk.File, change text.Change) bool {
	if !change.Empty() || change.Start != text.LineStart(f.Text, change.Start) {
		return false
	}
	isAround := func(scope sdk.Scope) bool {
		return scope.Parent >= 0 && scope.Start < change.Start && scope.Has(change.Start)
	}
	if slices.ContainsFunc(f.Facts.Scopes, isAround) {
		return false
	}
	for _, decl := range f.Facts.Decls {
		if decl.Scope != 0 || decl.IsMember() || decl.Name == "_" || !strings.Contains(change.Text, decl.Name) {
			continue
		}
		line := text.LineAt(f.Text, decl.NameSpan.Start).In(f.Text)
		if text.Indent(line) == "" && slices.Contains(text.SplitLines(change.Text), line) {
			return true
		}
	}
	return false
}

// newUses returns the names that a change certainly uses, and does not declare: one that it puts for another use,
// or those that it adds to the arguments of a call.
func newUses(f *sdk.File, change text.Change) []string {
	old := change.In(f.Text)
	if text.IsName(change.Text) && text.IsName(old) {
		if use := f.Facts.UseAt(change.Start); use != nil && use.Form == sdk.Plain {
			return []string{change.Text}
		}
		return nil
	}
	inCall := slices.ContainsFunc(f.Facts.Calls, func(call sdk.Call) bool { return call.ArgList.Contains(change.Span) })
	if !inCall || old != "" || !strings.Contains(change.Text, ",") {
		return nil
	}
	var names []string
	for argument := range strings.SplitSeq(change.Text, ",") {
		argument = strings.TrimSpace(argument)
		if argument != "" && !text.IsName(argument) {
			return nil
		}
		names = append(names, argument)
	}
	// Within a function that is itself an argument, they may be its parameters.
	inParameters := func(decl sdk.Decl) bool {
		return decl.Kind == sdk.Parameter && text.LineAt(f.Text, change.Start).Contains(decl.NameSpan)
	}
	if slices.ContainsFunc(f.Facts.Decls, inParameters) {
		return nil
	}
	return names
}

// isForeignLocal reports whether a name is declared in a file, but only where an offset cannot see it: check(it)
// must not become check(ctx) where only check has a ctx.
func isForeignLocal(f *sdk.File, name string, offset int) bool {
	declared := false
	for _, decl := range f.Facts.Decls {
		if decl.Name != name || decl.IsMember() {
			continue
		}
		if f.Facts.Scopes[decl.Scope].Has(offset) {
			return false
		}
		declared = true
	}
	// A use that nothing in the file declares shows that the name also comes from outside.
	return declared && !slices.ContainsFunc(f.Facts.Uses, func(use sdk.Use) bool {
		return use.Form == sdk.Plain && use.Decl < 0 && use.In(f.Text) == name
	})
}

// declaresTwice reports whether a change gives a function or a type the name of another in its scope. That is allowed
// if the user has made the same rename, as they do for each overload of a function.
func (r *run) declaresTwice(f *sdk.File, change text.Change) bool {
	renamed := f.Facts.DeclAt(change.Start)
	if renamed == nil || renamed.NameSpan != change.Span || !renamed.IsCallable() && renamed.Kind != sdk.Type {
		return false
	}
	isSameRename := func(swap sdk.Swap) bool { return swap.Old == renamed.Name && swap.New == change.Text }
	makesIt := func(edit sdk.Edit) bool { return slices.ContainsFunc(edit.Swaps(), isSameRename) }
	if slices.ContainsFunc(r.in.Edits, makesIt) {
		return false
	}
	return slices.ContainsFunc(f.Facts.Decls, func(other sdk.Decl) bool {
		return other.Name == change.Text && other.Scope == renamed.Scope && other.Owner == renamed.Owner
	})
}
