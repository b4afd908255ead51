package imports

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file puts an import into a file, or takes one out, in the way that the file has its others.

// Where returns the imports of f that pass a test, in order.
func Where(f *sdk.File, keep func(*sdk.Import) bool) []*sdk.Import {
	var found []*sdk.Import
	for k := range f.Facts.Imports {
		if i := &f.Facts.Imports[k]; keep(i) {
			found = append(found, i)
		}
	}
	return found
}

// IsTop reports whether an import begins its line, and so lies in no function, try or if.
func IsTop(f *sdk.File, i *sdk.Import) bool {
	if f.Language.Has(sdk.ModuleTree) && hasAttributes(f, i.Statement) {
		return false
	}
	lead := f.Text[text.LineStart(f.Text, i.Statement.Start):i.Statement.Start]
	return (lead == "" || lead == byteOrderMark || f.Facts.Head != 0 && text.IsBlank(lead)) &&
		!slices.ContainsFunc(f.Facts.Scopes[1:], func(s sdk.Scope) bool { return s.Contains(i.Statement) })
}

// IsTypeOnly reports whether an import of TypeScript brings no value.
func IsTypeOnly(i *sdk.Import) bool { return strings.HasPrefix(i.Alone, "import type ") }

// CanShareList reports whether the name of model can stand in the list of o.
func CanShareList(f *sdk.File, o, model *sdk.Import) bool {
	return IsTop(f, o) && o.Target == model.Target && o.Symbol != "" && model.Symbol != "" &&
		!o.List.Empty() && !model.List.Empty() && IsTypeOnly(o) == IsTypeOnly(model)
}

// CanReplace reports whether the name of model, which is first used at an offset, can take the place of o's.
func CanReplace(f *sdk.File, o, model *sdk.Import, firstUse int) bool {
	if !f.Language.Has(sdk.ModuleTree) {
		return CanShareList(f, o, model)
	}
	return o.Target == model.Target && o.Symbol == o.Name && model.Symbol == model.Name &&
		slices.ContainsFunc(statementsOf(f, moduleAt(f, firstUse)), func(s treeStatement) bool {
			return s.Span == o.Statement && !hasAttributes(f, s.Span)
		})
}

// Replace puts the name of a source in the place of o's, where [CanReplace] allows it.
func Replace(f *sdk.File, o *sdk.Import, from Source) text.Change {
	if !f.Language.Has(sdk.ModuleTree) {
		return text.Change{Span: o.Item, Text: from.ItemText()}
	}
	if change, ok := treeOf(f, o.Statement).replace(f, o.Item, from.Name); ok {
		return change
	}
	return text.Change{Span: text.Span{Start: o.Item.End - len(o.Name), End: o.Item.End}, Text: from.Name}
}

// isAnchor reports whether a new import can stand next to o. Python's __future__ must be first, and Go's "C" must
// follow its comment.
func isAnchor(f *sdk.File, o *sdk.Import) bool {
	return IsTop(f, o) && (o.Name != "" || o.Symbol == "") && o.Module != "__future__" && o.Module != "C"
}

func itemsOf(imports []*sdk.Import) []text.Span {
	spans := make([]text.Span, len(imports))
	for k, i := range imports {
		spans[k] = i.Item
	}
	return spans
}

// OwnsLines reports whether a span has its lines to itself, but for a comma or a semicolon.
func OwnsLines(f *sdk.File, span text.Span) bool {
	lines := text.WholeLines(f.Text, span)
	return text.IsBlank(strings.TrimPrefix(f.Text[lines.Start:span.Start], byteOrderMark)) &&
		strings.Trim(f.Text[span.End:lines.End], ",; \t\r\n") == ""
}

// DeleteLines deletes the lines of a span. It also takes the blank line that would be left doubled, or next to a
// bracket.
func DeleteLines(f *sdk.File, span text.Span) text.Change {
	lines := text.WholeLines(f.Text, span)
	above, below := text.LineAt(f.Text, max(lines.Start-1, 0)), text.LineAt(f.Text, lines.End)
	blankAbove, blankBelow := lines.Start > 0 && text.IsBlank(above.In(f.Text)), text.IsBlank(below.In(f.Text))
	switch {
	case blankBelow && (blankAbove || lines.Start == 0 || strings.HasSuffix(strings.TrimSpace(above.In(f.Text)), "(")):
		lines.End = below.End
	case blankAbove && strings.TrimSpace(below.In(f.Text)) == ")":
		lines.Start = above.Start
	}
	lines.Start = max(lines.Start, textStart(f))
	return text.Change{Span: lines}
}

// Remove removes one of the unused imports, and those that share its line. It fails where a comment would be lost.
func Remove(f *sdk.File, i *sdk.Import, unused []*sdk.Import) (text.Change, bool) {
	if f.Language.Has(sdk.ModuleTree) {
		return removeFromTree(f, i, unused)
	}
	used := func(o *sdk.Import) bool { return !slices.Contains(unused, o) }
	fellows := Where(f, func(o *sdk.Import) bool { return o.Statement == i.Statement })
	listed := Where(f, func(o *sdk.Import) bool { return !i.List.Empty() && o.List == i.List })
	switch {
	case !slices.ContainsFunc(fellows, used):
		return DeleteLines(f, i.Statement), OwnsLines(f, i.Statement) && fellows[0] == i
	case OwnsLines(f, i.Item) && (i.Symbol == "" || strings.HasPrefix(f.Text[i.Item.End:], ",")):
		return DeleteLines(f, i.Item), true
	case !slices.ContainsFunc(listed, used): // a name beside a list, or a list beside a name
		staying := Where(f, func(o *sdk.Import) bool { return o.Statement == i.Statement && used(o) })
		if len(staying) > 1 {
			list := staying[0].List
			return text.Change{Span: text.Span{Start: i.Item.Start, End: list.Start}}, i.Item.End <= list.Start
		}
		return text.Change{Span: i.Statement, Text: staying[0].Alone}, true
	}
	items := slices.DeleteFunc(text.ItemsOf(f.Text, itemsOf(listed)), func(item text.Item) bool {
		return !used(listed[item.Was])
	})
	return text.Relist(f.Text, listed[0].Item.Join(listed[len(listed)-1].Item), itemsOf(listed), items)
}

// Add adds to f the import of a source. The name is first used at an offset, and a script runs from the top.
func Add(f *sdk.File, from Source, firstUse int) (text.Change, bool) {
	if firstUse < f.Facts.Head { // a template sees a script that stands below it
		firstUse = len(f.Text)
	}
	if f.Language.Has(sdk.ModuleTree) {
		return addToTree(f, from, firstUse)
	}
	above := Where(f, func(o *sdk.Import) bool { return o.Statement.End <= firstUse })
	if change, ok := intoList(f, from, above); ok {
		return change, true
	}
	statement := strings.Replace(from.Alone, from.Module, from.Written, 1)
	anchors := slices.DeleteFunc(above, func(o *sdk.Import) bool { return !isAnchor(f, o) })
	// One that stands below other code is there for a reason of its own, such as a cycle.
	head := slices.DeleteFunc(slices.Clone(anchors), func(o *sdk.Import) bool { return followsDefinition(f, o) })
	if len(head) > 0 || f.Language.Name == python {
		anchors = head
	}
	if len(anchors) == 0 {
		return firstImport(f, statement), f.Facts.Head >= 0
	}
	return addToGroup(f, from, statement, groupsOf(f, anchors))
}

func followsDefinition(f *sdk.File, i *sdk.Import) bool {
	return slices.ContainsFunc(f.Facts.Decls, func(d sdk.Decl) bool {
		return (d.Kind == sdk.Function || d.Kind == sdk.Type) && d.Span.End <= i.Statement.Start
	})
}

// WithComment widens a span over a comment that ends its line.
func WithComment(f *sdk.File, span text.Span) text.Span {
	rest := f.Text[span.End:text.LineEnd(f.Text, span.End)]
	if t, ok := f.Facts.TokenAt(span.End + len(text.Indent(rest))); ok && t.Kind == sdk.Comment {
		span.End = t.End
	}
	return span
}

// intoList adds a name to the list in which one of some imports has others of its module.
func intoList(f *sdk.File, from Source, imports []*sdk.Import) (text.Change, bool) {
	at := slices.IndexFunc(imports, func(o *sdk.Import) bool { return CanShareList(f, o, from.Import) })
	if at < 0 {
		return text.Change{}, false
	}
	list := imports[at].List
	listed := Where(f, func(o *sdk.Import) bool { return o.List == list })
	// A file that has a statement for each name keeps that style.
	others := Where(f, func(o *sdk.Import) bool { return o.Target == from.Target && o.List != list })
	if len(listed) == 1 && len(others) > 0 {
		return text.Change{}, false
	}
	items := text.ItemsOf(f.Text, itemsOf(listed))
	names := make([]string, len(items))
	for k := range items {
		names[k] = items[k].Text
	}
	items = slices.Insert(items, placeIn(names, from.ItemText()), text.Item{Text: from.ItemText(), Was: -1})
	return text.Relist(f.Text, listed[0].Item.Join(listed[len(listed)-1].Item), itemsOf(listed), items)
}

// sortKey orders by the keywords that a statement begins with, and then by module.
func sortKey(statement, module, symbol string) string {
	words := strings.Fields(statement)
	key := words[0] + " "
	if len(words) > 2 && words[1] == "static" {
		key += words[1] + " "
	}
	if module == `\` { // a global name of PHP goes among the namespaces
		return key + symbol + "."
	}
	return key + module + "." + symbol
}

// byCase orders constants before types before the rest, as some formatters do.
func byCase(name string) string {
	switch {
	case len(name) > 1 && strings.ToUpper(name) == name:
		return "0" + name
	case strings.ToLower(name[:1]) != name[:1]:
		return "1" + strings.ToLower(name)
	}
	return "2" + strings.ToLower(name)
}

// placeIn returns where a key goes among others: in order if they mostly are, else last.
func placeIn(keys []string, own string) int {
	for _, fold := range []func(string) string{strings.ToLower, strings.Clone, byCase} {
		disorder, at := 0, 0
		for k, key := range keys {
			// Statements that begin with other keywords are in orders of their own.
			lead, _, spaced := strings.Cut(key, " ")
			if k > 0 && fold(key) < fold(keys[k-1]) && (!spaced || strings.HasPrefix(keys[k-1], lead+" ")) {
				disorder++
			}
		}
		if disorder > len(keys)/8 {
			continue
		}
		lead, _, spaced := strings.Cut(own, " ")
		akin := func(key string) bool { return !spaced || strings.HasPrefix(key, lead+" ") }
		if first := slices.IndexFunc(keys, akin); first >= 0 {
			at = first
		} else if lead != "import" {
			at = len(keys)
		}
		for k, key := range keys {
			if akin(key) && fold(key) < fold(own) {
				at = k + 1
			}
		}
		return at
	}
	return len(keys)
}
