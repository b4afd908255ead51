package imports

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file chooses the group of imports that a new one joins. Blank lines part the groups, mostly by origin.

// An origin is where a module comes from.
type origin int

// The origins, in the order in which files have them.
const (
	standard origin = iota
	foreign
	project
	relative
	static // Java's members of classes, wherever those come from
)

// elementsOf cuts a module into the names of its packages or folders.
func elementsOf(f *sdk.File, module string) []string {
	separators := `./\:`
	if f.Language.Name == golang { // it begins with the name of a host
		separators = "/"
	}
	return strings.FieldsFunc(module, func(r rune) bool { return strings.ContainsRune(separators, r) })
}

func originOf(f *sdk.File, statement, module string) origin {
	elements := elementsOf(f, module)
	switch {
	case strings.HasPrefix(statement, "import static "):
		return static
	case strings.HasPrefix(module, ".") || len(elements) == 0:
		return relative
	case slices.Contains(standardModules[f.Language.Name], elements[0]):
		return standard
	case f.Language.Name == python && strings.Contains(filepath.ToSlash(f.Path), "/"+elements[0]+"/"):
		return project
	}
	return foreign
}

// broadly takes the project's own modules for foreign ones, since one file does not always tell them apart.
func (o origin) broadly() origin {
	if o == project {
		return foreign
	}
	return o
}

// isListed reports whether an import is a line of a statement that lists whole modules, as in Go.
func isListed(f *sdk.File, o *sdk.Import) bool {
	return f.Language.Name == golang && o.Symbol == "" && !o.List.Empty() && OwnsLines(f, WithComment(f, o.Item))
}

// unitOf returns the part of an import that a new one is written beside.
func unitOf(f *sdk.File, o *sdk.Import) text.Span {
	if isListed(f, o) {
		return o.Item
	}
	return o.Statement
}

// groupsOf cuts some imports into runs between blank lines.
func groupsOf(f *sdk.File, imports []*sdk.Import) [][]*sdk.Import {
	var groups [][]*sdk.Import
	end := -1
	for _, o := range imports {
		unit := unitOf(f, o)
		if end < 0 || unit.Start > end && strings.Count(f.Text[end:unit.Start], "\n") > 1 {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], o)
		end = unit.End
	}
	return groups
}

// addToGroup puts a statement into the group that it belongs to, or begins that group.
func addToGroup(f *sdk.File, from Source, statement string, groups [][]*sdk.Import) (text.Change, bool) {
	group := nearestGroup(f, statement, from.Written, groups)
	keys := make([]string, len(group))
	for k, o := range group {
		keys[k] = sortKey(o.Alone, o.Module, o.Symbol)
	}
	at := placeIn(keys, sortKey(statement, from.Written, from.Symbol))
	beside, isAbove := group[max(at-1, 0)], at == 0
	index, isNew := newGroupAt(f, from, statement, groups)
	if isNew {
		beside, isAbove = groups[0][0], index == 0
		if !isAbove {
			beside = groups[index-1][len(groups[index-1])-1]
		}
	}
	unit := unitOf(f, beside)
	switch {
	case isListed(f, beside):
		statement = text.IndentAt(f.Text, unit.Start) + from.ItemText()
	case f.Facts.Head != 0:
		statement = text.IndentAt(f.Text, unit.Start) + statement
	}
	offset := text.WholeLines(f.Text, unit).End
	if isAbove {
		offset = aboveDirectives(f, unit.Start)
	}
	switch {
	case isNew && isAbove:
		statement += "\n"
	case isNew:
		statement = "\n" + statement
	}
	change := text.Change{Span: text.Span{Start: offset, End: offset}, Text: statement + "\n"}
	return change, offset == textStart(f) || text.LineStart(f.Text, offset) == offset
}

// nearestGroup returns the group that has the import most like a new one: by its origin, then by the packages that
// the two share, then by its first keyword.
func nearestGroup(f *sdk.File, statement, module string, groups [][]*sdk.Import) []*sdk.Import {
	own, elements := originOf(f, statement, module), elementsOf(f, module)
	keyword, _, _ := strings.Cut(statement, " ")
	var best []*sdk.Import
	var bestLikeness []int
	for _, group := range groups {
		for _, o := range group {
			other := originOf(f, o.Alone, o.Module)
			likeness := []int{
				-distance(own, other),
				sharedPrefix(elements, elementsOf(f, o.Module)),
				sharedPrefix([]string{keyword}, strings.Fields(o.Alone)),
			}
			if best == nil || slices.Compare(likeness, bestLikeness) > 0 {
				best, bestLikeness = group, likeness
			}
		}
	}
	return best
}

func distance(a, b origin) int { return int(max(a-b, b-a)) }

func sharedPrefix(a, b []string) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// newGroupAt returns the index of the group that a statement begins. It reports false unless it is the file's first of
// its origin, the file keeps its origins apart, and the language's formatters would keep this one apart too.
func newGroupAt(f *sdk.File, from Source, statement string, groups [][]*sdk.Import) (int, bool) {
	rank := func(statement, module string) origin {
		o := originOf(f, statement, module).broadly()
		switch {
		case f.Language.Name == python || f.Language.Name == golang:
			return o
		case o != static:
			return standard // elsewhere each project has its own groups
		case beginsWithStatic(f) || beginsWithStatic(from.File):
			return standard - 1
		}
		return static
	}
	own, index := rank(statement, from.Written), 0
	for k, group := range groups {
		first := rank(group[0].Alone, group[0].Module)
		isOther := func(o *sdk.Import) bool { return rank(o.Alone, o.Module) != first }
		isOwnStatement := f.Language.Name == golang && !isListed(f, group[0])
		if first == own || slices.ContainsFunc(group, isOther) || isOwnStatement {
			return 0, false
		}
		if first < own {
			index = k + 1
		}
	}
	return index, true
}

// beginsWithStatic reports whether a file of Java has static imports above its others.
func beginsWithStatic(f *sdk.File) bool {
	all := f.Facts.Imports
	isStatic := func(i sdk.Import) bool { return originOf(f, i.Alone, i.Module) == static }
	return len(all) > 0 && isStatic(all[0]) && !isStatic(all[len(all)-1])
}
