package move

import (
	"regexp"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/imports"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file points at the names that a move has given another meaning, or none, where no import can mend that.

// pointAtCapturedNames sees to the names in the moved code that its new file binds to something else.
func (t *transfer) pointAtCapturedNames(d *draft) {
	if t.source == nil {
		return
	}
	f := d.file()
	var moved []text.Span
	for _, name := range t.names {
		if decl := topLevel(f, name); decl != nil {
			moved = append(moved, decl.Span)
		}
	}
	seen := map[string]bool{}
	for _, use := range f.Facts.Uses {
		name := use.In(f.Text)
		isImported := use.Decl < 0 && use.Form == sdk.Plain && f.Facts.ImportOf(name) != nil
		isTop := isImported || use.Decl >= 0 && f.Facts.Decls[use.Decl].Scope == 0
		inMoved := slices.ContainsFunc(moved, func(span text.Span) bool { return span.Contains(use.Span) })
		if !isTop || !inMoved || seen[name] {
			continue
		}
		seen[name] = true
		if !t.keepsMeaning(f, name) {
			d.point(t.why, use.Span, name+" means something else in this file")
		}
	}
}

// keepsMeaning reports whether a name at the top of f means what it did at the top of the source.
func (t *transfer) keepsMeaning(f *sdk.File, name string) bool {
	if slices.ContainsFunc(t.q.transfers, func(other *transfer) bool { return other.moves(name) }) {
		return true
	}
	was, now := t.source.Facts.ImportOf(name), f.Facts.ImportOf(name)
	switch {
	case was != nil && now != nil:
		m, isOwn := t.language.locate(t.source, referenceOf(was), t.from)
		sameModule := was.Target == now.Target || isOwn && t.isFrom(f, now, m) || was.Bound != "" && was.Bound == now.Bound
		return was.Symbol == now.Symbol && sameModule
	case was != nil:
		return t.isFrom(t.source, was, t.to)
	case !t.sourceDeclares(name):
		return true // it came from the package or the language, so the user may well mean this one
	case now != nil:
		return t.isFrom(f, now, t.from)
	}
	// Many modules have their own copy of a line, such as the one that makes a logger.
	old, own := topLevel(t.source, name), topLevel(f, name)
	return own == nil || text.Squeeze(old.Span.In(t.source.Text)) == text.Squeeze(own.Span.In(f.Text))
}

// pointAtLoadedNames sees to the names that a file takes from the old module in an expression, as after import().
func (t *transfer) pointAtLoadedNames(d *draft, names []string) {
	for _, name := range names {
		for _, word := range imports.TakenAtRunTime(d.file(), t.from.file, name) {
			d.point(t.why, word, "this file loads the old module at run time")
		}
	}
}

// publicNames matches the statements that list the public names of a Python module.
var publicNames = regexp.MustCompile(`(?m)^__all__\b[^=\n]*=\s*[\[(][^\])]*`)

// pointAtListedNames sees to the names that the old module still has in __all__, which fails each wildcard import.
// Only the user knows whether such a name is to go, or to be passed on.
func (t *transfer) pointAtListedNames(d *draft, names []string) {
	f := d.file()
	if f.Path != t.from.file {
		return
	}
	for _, at := range publicNames.FindAllStringIndex(f.Text, -1) {
		for _, name := range names {
			if topLevel(f, name) != nil || f.Facts.ImportOf(name) != nil {
				continue
			}
			for _, word := range text.Find(f.Text[at[0]:at[1]], name) {
				d.point(t.why, word.Shift(at[0]), "__all__ still lists it")
			}
		}
	}
}
