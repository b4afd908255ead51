package diagnostics

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/imports"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file sees to the imports and the variables whose last use an edit has taken away.

// unusedIn returns each import whose last use an edit has taken away, and that edit.
func unusedIn(r sdk.Revision) map[*sdk.Import]sdk.Edit {
	unused := map[*sdk.Import]sdk.Edit{}
	for k := range r.Now.Facts.Imports {
		i := &r.Now.Facts.Imports[k]
		at := slices.IndexFunc(r.Edits, func(e sdk.Edit) bool {
			return len(text.Find(e.Before, i.Name)) > len(text.Find(e.After, i.Name))
		})
		old := r.Before.Facts.ImportOf(i.Name)
		if at >= 0 && old != nil && imports.IsUsed(r.Before, old) && !imports.IsUsed(r.Now, i) {
			unused[i] = r.Edits[at]
		}
	}
	return unused
}

func (q *inquiry) removeUnused(f *sdk.File, unused map[*sdk.Import]sdk.Edit) {
	all := imports.Where(f, func(i *sdk.Import) bool { return unused[i].ID != 0 && !q.handled[nameIn{f.Path, i.Name}] })
	for _, i := range all {
		q.handled[nameIn{f.Path, i.Name}] = true
		s := sdk.Suggestion{
			Confidence: importUnused, Cause: unused[i].ID, Group: "imports of " + f.Path,
			Reason: fmt.Sprintf("the last use of %s went in %s", i.Name, f.Where(unused[i].Span.Start)),
		}
		change, ok := imports.Remove(f, i, all)
		// One change may remove the other unused imports of the statement too.
		s.Guess = slices.ContainsFunc(all, func(o *sdk.Import) bool {
			return change.Contains(o.Item) && q.mayServeUnnamed(f, o)
		})
		switch {
		case imports.HasOtherPurpose(f, i):
		case ok && !imports.EmptiesBlock(f, change):
			s.Change = sdk.Change{Path: f.Path, Change: change}
			q.found = append(q.found, s)
		case f.Language.Has(sdk.UnusedImportsFail) && !imports.OwnsLines(f, imports.WithComment(f, i.Item)):
			s.Change, s.Kind = sdk.Change{Path: f.Path, Change: text.Change{Span: i.Item}}, sdk.Jump
			q.found = append(q.found, s)
		}
	}
}

// mayServeUnnamed reports whether f may need an import that it no longer names. The uses that it had tell.
func (q *inquiry) mayServeUnnamed(f *sdk.File, i *sdk.Import) bool {
	return slices.ContainsFunc(q.revisions, func(r sdk.Revision) bool {
		old := r.Before.Facts.ImportOf(i.Name)
		return r.Now.Path == f.Path && old != nil && imports.MayServeUnnamed(r.Before, old)
	})
}

// followUnusedVariables sees to the local variables of Go that an edit has left unread, which stops the build.
func (q *inquiry) followUnusedVariables(r sdk.Revision) {
	f := r.Now
	if f.Language.Name != golang {
		return
	}
	for k := range f.Facts.Decls {
		d := &f.Facts.Decls[k]
		if d.Kind != sdk.Variable || d.Scope == 0 || isConstant(f, d) {
			continue
		}
		at := slices.IndexFunc(r.Edits, func(e sdk.Edit) bool {
			return f.Facts.Scopes[d.Scope].Touches(e.Span) && takesAway(e, d.Name)
		})
		if _, written := r.EditAt(d.NameSpan); at < 0 || written {
			continue
		}
		reads, writes := usesOf(f, d)
		old := r.Before.Facts.DeclAt(r.Was(d.NameSpan).Start)
		if reads > 0 || old == nil {
			continue
		}
		if reads, _ := usesOf(r.Before, old); reads == 0 {
			continue
		}
		q.handled[nameIn{f.Path, d.Name}] = true
		s := sdk.Suggestion{
			Change: sdk.Change{Path: f.Path, Change: text.Change{Span: d.NameSpan}}, Kind: sdk.Jump,
			Confidence: variableUnused, Cause: r.Edits[at].ID,
			Reason: fmt.Sprintf("the last use of %s went in %s", d.Name, f.Where(r.Edits[at].Span.Start)),
		}
		switch {
		case mayAct(f, d):
			s.Confidence = variableActs
			s.Reason += ", but its value may do something"
		case writes == 0 && standsAlone(f, d):
			s.Change.Change, s.Kind, s.Group = imports.DeleteLines(f, d.Span), sdk.Replace, "unused in "+f.Path
		}
		q.found = append(q.found, s)
	}
}

// takesAway reports whether an edit removed a use of a name. One that put another name in its place may be a rename.
func takesAway(e sdk.Edit, name string) bool {
	return len(text.Find(e.Before, name)) > len(text.Find(e.After, name)) &&
		!slices.ContainsFunc(e.Swaps(), func(s sdk.Swap) bool { return s.Old == name })
}

// isConstant reports whether d is declared with const, alone or in a group. Go lets a constant go unused.
func isConstant(f *sdk.File, d *sdk.Decl) bool {
	head := d.Span.In(f.Text)
	if strings.HasPrefix(head, "const") && !text.IsWord(head[len("const"):]) {
		return true
	}
	above := f.Text[f.Facts.Scopes[d.Scope].Start:d.Span.Start]
	group := strings.LastIndex(above, "const (")
	return group >= 0 && strings.Count(above[group:], "(") > strings.Count(above[group:], ")")
}

// usesOf counts the places that read a variable, and those that only assign to it.
func usesOf(f *sdk.File, d *sdk.Decl) (reads, writes int) {
	for _, u := range f.Facts.Uses {
		// The key of a literal whose type is not known may be a variable too.
		mayBeKey := u.Form == sdk.Key && u.In(f.Text) == d.Name &&
			f.Facts.Scopes[d.Scope].Contains(u.Span) && u.Receiver.Empty()
		if !mayBeKey && (u.Decl < 0 || &f.Facts.Decls[u.Decl] != d) {
			continue
		}
		line := text.LineAt(f.Text, u.Start)
		if text.IsBlank(f.Text[line.Start:u.Start]) && strings.HasPrefix(f.Text[u.End:], " = ") {
			writes++
		} else {
			reads++
		}
	}
	return reads, writes
}

// mayAct reports whether the declaration of a variable calls or receives something.
func mayAct(f *sdk.File, d *sdk.Decl) bool {
	return slices.ContainsFunc(text.Lex(f.Text, d.Span), func(t text.Token) bool {
		return !f.Facts.InProse(t.Start) && (t.Text == "(" || strings.HasPrefix(f.Text[t.Start:], "<-"))
	})
}

// standsAlone reports whether a statement declares nothing but d, on lines of its own.
func standsAlone(f *sdk.File, d *sdk.Decl) bool {
	listed := strings.HasPrefix(f.Text[d.NameSpan.End:], ",") ||
		strings.Contains(f.Text[d.Span.Start:d.NameSpan.Start], ",")
	return !listed && d.Span != d.NameSpan && imports.OwnsLines(f, imports.WithComment(f, d.Span))
}
