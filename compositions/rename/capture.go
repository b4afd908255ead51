package rename

import (
	"fmt"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file finds the plain names whose meaning a rename would change. It has the adapter resolve a file as it was
// before the rename and as it would be after, so the rules of scope are each language's own.

// A binding is what the old or the new name means at one place of a file.
type binding struct {
	span text.Span
	// plain says that it declares the name, or is resolved by scopes.
	plain bool
	// target is the index of the binding that declares it, or -1 if the file does not.
	target int
	decl   *sdk.Decl // at target
}

// bindings returns one for each word of f that is the old or the new name. A rename keeps their number and order.
func (r *renaming) bindings(f *sdk.File) []binding {
	spans := append(text.Find(f.Text, r.old), text.Find(f.Text, r.now)...)
	slices.SortFunc(spans, func(a, b text.Span) int { return a.Start - b.Start })
	all := make([]binding, len(spans))
	index := map[text.Span]int{}
	for i, span := range spans {
		all[i] = binding{span: span, target: -1}
		index[span] = i
	}
	for k := range f.Facts.Decls {
		d := &f.Facts.Decls[k]
		if i, found := index[d.NameSpan]; found {
			all[i] = binding{span: d.NameSpan, plain: true, target: i, decl: d}
		}
	}
	for i, span := range spans {
		use := f.Facts.UseAt(span.Start)
		if use == nil || use.Form != sdk.Plain && use.Form != sdk.Shorthand || all[i].plain {
			continue
		}
		all[i].plain = true
		if use.Decl >= 0 {
			all[i].decl = &f.Facts.Decls[use.Decl]
			all[i].target = index[all[i].decl.NameSpan]
		}
	}
	return all
}

// capture checks each file that has both the symbol and something else of the new name.
func (c *checker) capture() (string, error) {
	for _, f := range c.holders {
		before, err := c.before(c.ctx, c.pass, f.Path)
		if err != nil {
			return "", err
		}
		// The host makes the changes of a question's Undo whether they lead back or forward.
		after, err := c.pass.File(c.ctx, f.Path, c.pending(f)...)
		if err != nil {
			return "", err
		}
		v := versions{c, f, c.bindings(before), c.bindings(f), c.bindings(after)}
		for i := range v.present {
			if clash := v.compare(i); clash != "" {
				return clash, nil
			}
		}
	}
	return "", nil
}

// pending returns the changes that finish the rename in f, as far as scopes see it.
func (c *checker) pending(f *sdk.File) []sdk.Change {
	var changes []sdk.Change
	for _, span := range text.Find(f.Text, c.old) {
		ref, renamed := c.renamed[place{f.Path, span}]
		keepsVariable := ref.Form == sdk.Shorthand && c.symbol.is((*sdk.Decl).IsMember)
		if renamed && !keepsVariable {
			changes = append(changes, sdk.Change{Path: f.Path, Change: text.Change{Span: span, Text: c.now}})
		}
	}
	return changes
}

// versions are the bindings of one file before the rename, now, and once it is finished.
type versions struct {
	*checker
	file                   *sdk.File
	before, present, after []binding
}

// isOurs reports whether a binding is of the symbol, and has the new name in the end.
func (v versions) isOurs(i int) bool {
	_, renamed := v.renamed[place{v.file.Path, v.present[i].span}]
	return renamed && v.after[i].span.Len() == len(v.now)
}

// isOther reports whether a binding had the new name all along, or is a declaration of it that the user has added.
func (v versions) isOther(i int) bool {
	span := v.present[i].span
	if span.In(v.file.Text) != v.now || v.isSwapped(v.file.Path, span) {
		return false
	}
	if was := v.before[i]; was.target == i {
		return was.decl.Kind != sdk.Imported || !v.importsSymbol(v.file)
	}
	return !v.written.contain(v.file.Path, span)
}

func (v versions) where(i int) string { return v.file.Where(v.present[i].span.Start) }

// compare returns how the meaning of one name changes, or "".
func (v versions) compare(i int) string {
	was, will := v.before[i], v.after[i]
	if !was.plain || !will.plain || will.target < 0 || v.areOverloads(was, will) {
		return ""
	}
	switch {
	case v.isOurs(i) && v.isOther(will.target) && was.target == i:
		return fmt.Sprintf("%s is declared already in %s", v.now, v.where(will.target))
	case v.isOurs(i) && v.isOther(will.target):
		return fmt.Sprintf("the use in %s would mean the %s declared in %s", v.where(i), v.now, v.where(will.target))
	case !v.isOther(i) || !v.isOurs(will.target):
		return ""
	case was.target == i:
		return fmt.Sprintf("%s is declared already in %s", v.now, v.where(i))
	}
	if outer := v.describeOuter(was); outer != "" {
		return fmt.Sprintf("it would shadow %s, which is used in %s", outer, v.where(i))
	}
	return ""
}

// areOverloads reports whether a call is between methods of one type, which scopes alone do not tell apart.
func (v versions) areOverloads(was, will binding) bool {
	return v.file.Language.Has(sdk.Overloads) && was.decl != nil &&
		was.decl.Kind == sdk.Method && will.decl.Kind == sdk.Method && was.decl.Owner == will.decl.Owner
}

// describeOuter names what a use of the new name meant before the rename. It returns "" if that may be nothing.
func (v versions) describeOuter(was binding) string {
	switch {
	case was.target >= 0 && !v.isOther(was.target):
		return ""
	case was.target >= 0:
		return fmt.Sprintf("the %s declared in %s", v.now, v.where(was.target))
	case v.file.Facts.ImportOf(v.now) != nil && !v.symbol.rebound && !v.importsSymbol(v.file):
		return "the import " + v.now
	case v.removesNewName(): // the symbol takes the place of what was removed
		return ""
	case v.file.Language.IsKeyword(v.now):
		return "the built-in " + v.now
	case v.unfinished: // otherwise the user has mended a misspelt declaration
		return "another " + v.now
	}
	return ""
}

// importsSymbol reports whether the import of the new name in f is that of the renamed symbol, made by
// the user or by their editor.
func (c *checker) importsSymbol(f *sdk.File) bool {
	added, old := f.Facts.ImportOf(c.now), f.Facts.ImportOf(c.old)
	if added == nil || added.Symbol != c.now || c.symbol.rebound || c.symbol.is(isLocal) {
		return false
	}
	if old != nil {
		return old.Target == added.Target
	}
	return !slices.ContainsFunc(c.symbol.declarations, func(d declaration) bool { return d.file.Path == f.Path }) &&
		c.written.contain(f.Path, added.Item)
}
