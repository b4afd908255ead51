package imports

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file adds to and removes from imports that are trees of paths, as Rust's `use std::{fmt, io::{self, Read}}` is.

// A branch is a path in such a tree, with the list that it ends in, if any.
type branch struct {
	text.Span
	path     []string // all the way from the root
	list     text.Span
	children []*branch
}

// treeOf reads an import statement. It returns nil for one that is not whole.
func treeOf(f *sdk.File, statement text.Span) *branch {
	tokens := slices.DeleteFunc(text.Lex(f.Text, statement), func(t text.Token) bool { return f.Facts.InProse(t.Start) })
	start := slices.IndexFunc(tokens, func(t text.Token) bool { return t.Text == "use" })
	root, rest := readBranch(tokens[start+1:], nil)
	if len(rest) != 1 || rest[0].Text != ";" {
		return nil
	}
	return root
}

func readBranch(tokens []text.Token, prefix []string) (b *branch, rest []text.Token) {
	if len(tokens) == 0 {
		return nil, nil
	}
	b = &branch{Span: tokens[0].Span(), path: slices.Clone(prefix)}
	for ; len(tokens) > 0 && !strings.Contains(",};", tokens[0].Text); tokens = tokens[1:] {
		if tokens[0].Text == "{" {
			if tokens = b.readList(tokens); len(tokens) == 0 {
				return b, nil
			}
		} else if tokens[0].Text != "::" {
			b.path = append(b.path, tokens[0].Text)
		}
		b.End = tokens[0].End()
	}
	return b, tokens
}

// readList returns the tokens from the closing brace on.
func (b *branch) readList(tokens []text.Token) []text.Token {
	b.list = tokens[0].Span()
	for len(tokens) > 1 && (tokens[0].Text == "{" || tokens[0].Text == ",") {
		if tokens = tokens[1:]; tokens[0].Text != "}" {
			var child *branch
			child, tokens = readBranch(tokens, b.path)
			b.children = append(b.children, child)
		}
	}
	if len(tokens) == 0 || tokens[0].Text != "}" {
		return nil
	}
	b.list.End = tokens[0].End()
	return tokens
}

func (b *branch) childSpans() []text.Span {
	spans := make([]text.Span, len(b.children))
	for i, child := range b.children {
		spans[i] = child.Span
	}
	return spans
}

// without returns the text of a branch without some items, which is "" if none is left.
func (b *branch) without(f *sdk.File, gone []text.Span) (written string, ok bool) {
	if slices.Contains(gone, b.Span) {
		return "", true
	}
	if !slices.ContainsFunc(gone, b.Contains) {
		return b.In(f.Text), true
	}
	var items []text.Item
	for i, child := range b.children {
		kept, ok := child.without(f, gone)
		if !ok {
			return "", false
		}
		if kept != "" {
			items = append(items, text.Item{Text: kept, Was: i})
		}
	}
	lead := f.Text[b.Start:b.list.Start]
	switch hasComment := strings.Contains(b.In(f.Text), "/"); {
	case len(items) == 0:
		return "", !hasComment
	case len(items) == 1 && items[0].Text == "self":
		return strings.TrimSuffix(lead, "::"), !hasComment
	case len(items) == 1 && !strings.Contains(items[0].Text, "\n") && !strings.HasPrefix(items[0].Text, "self "):
		return lead + items[0].Text, !hasComment
	}
	change, ok := text.Relist(f.Text, b.list.Inside(), b.childSpans(), items)
	if !ok {
		return "", false
	}
	return f.Text[b.Start:change.Start] + change.Text + f.Text[change.End:b.End], true
}

// removeFromTree removes all the unused imports of a statement at the first of them.
func removeFromTree(f *sdk.File, i *sdk.Import, unused []*sdk.Import) (text.Change, bool) {
	fellows := slices.DeleteFunc(slices.Clone(unused), func(o *sdk.Import) bool { return o.Statement != i.Statement })
	root := treeOf(f, i.Statement)
	if root == nil || len(fellows) == 0 || fellows[0] != i {
		return text.Change{}, false
	}
	written, ok := root.without(f, itemsOf(fellows))
	if written != "" {
		return text.Change{Span: root.Span, Text: written}, ok
	}
	// An attribute that stayed would pass to the next item.
	whole := text.Span{Start: aboveAttributes(f, i.Statement.Start), End: i.Statement.End}
	return DeleteLines(f, whole), ok && OwnsLines(f, i.Statement)
}

// aboveAttributes returns the start of the line at an offset, or of the attributes that stand directly above it.
func aboveAttributes(f *sdk.File, offset int) int {
	start := text.LineStart(f.Text, offset)
	for start > 0 && strings.HasPrefix(strings.TrimLeft(text.LineAt(f.Text, start-1).In(f.Text), "\t \ufeff"), "#[") {
		start = text.LineStart(f.Text, start-1)
	}
	return max(start, textStart(f))
}

// hasAttributes reports whether attributes stand above a statement. They mostly put it behind a condition.
func hasAttributes(f *sdk.File, statement text.Span) bool {
	return aboveAttributes(f, statement.Start) < text.LineStart(f.Text, statement.Start)
}

// moduleAt returns the index of the scope of the innermost module that holds an offset.
func moduleAt(f *sdk.File, offset int) int {
	for i, scope := range slices.Backward(f.Facts.Scopes) {
		if scope.Kind == sdk.FileScope && scope.Has(offset) {
			return i
		}
	}
	return 0
}

// A treeStatement is an import statement with its tree.
type treeStatement struct {
	text.Span
	root *branch
}

// statementsOf returns the imports that a module has for its own use, in order.
func statementsOf(f *sdk.File, module int) []treeStatement {
	var all []treeStatement
	for _, i := range f.Facts.Imports {
		nested := slices.ContainsFunc(f.Facts.Scopes[module+1:], func(s sdk.Scope) bool { return s.Contains(i.Statement) })
		repeated := len(all) > 0 && all[len(all)-1].Span == i.Statement
		if nested || repeated || !f.Facts.Scopes[module].Contains(i.Statement) || isPassedOn(f, &i) {
			continue
		}
		if root := treeOf(f, i.Statement); root != nil && OwnsLines(f, WithComment(f, i.Statement)) {
			all = append(all, treeStatement{i.Statement, root})
		}
	}
	return all
}

// isPassedOn reports whether an import offers its name to other modules, as `pub use` does.
func isPassedOn(f *sdk.File, i *sdk.Import) bool {
	return f.Language.Has(sdk.ModuleTree) && strings.HasPrefix(i.Statement.In(f.Text), "pub")
}

// addToTree adds an import to the module in which its name is first used.
func addToTree(f *sdk.File, from Source, firstUse int) (text.Change, bool) {
	statement := "use " + from.Written + strings.TrimPrefix(from.Alone, "use "+from.Module)
	path := strings.Split(strings.TrimSuffix(strings.TrimPrefix(statement, "use "), ";"), "::")
	module := moduleAt(f, firstUse)
	statements := statementsOf(f, module)
	if len(statements) == 0 {
		return firstInModule(f, module, statement)
	}
	// A file that has a statement for each name keeps that style.
	var unconditional []*branch
	for _, s := range statements {
		if !hasAttributes(f, s.Span) {
			unconditional = append(unconditional, s.root)
		}
	}
	if change, ok := graft(f, unconditional, path); ok {
		return change, true
	}
	return besideKin(f, statements, path, statement), true
}

// graft adds a path to the one of some branches that leads to its module, or part of the way there.
func graft(f *sdk.File, branches []*branch, path []string) (text.Change, bool) {
	module, name := path[:len(path)-1], path[len(path)-1]
	var sisters []*branch
	for _, b := range branches {
		isSister := len(module) > 0 && len(b.path) == len(path) && slices.Equal(b.path[:len(module)], module)
		switch {
		case len(b.children) == 0 && isSister:
			sisters = append(sisters, b)
		case len(b.children) == 0 || len(b.path) > len(module) || !slices.Equal(b.path, module[:len(b.path)]):
		case len(b.path) == len(module):
			return b.insert(f, name, -1)
		case strings.Contains(b.list.In(f.Text), "::"): // the file nests its paths
			if change, ok := graft(f, b.children, path); ok {
				return change, true
			}
			return b.insert(f, strings.Join(path[len(b.path):], "::"), -1)
		}
	}
	if len(sisters) != 1 || sisters[0].path[len(module)] == "*" {
		return text.Change{}, false
	}
	sister := sisters[0].path[len(module)]
	names := []string{sister}
	names = slices.Insert(names, placeInTree(f, names, name), name)
	last := text.Span{Start: sisters[0].End - len(sister), End: sisters[0].End}
	return text.Change{Span: last, Text: "{" + strings.Join(names, ", ") + "}"}, true
}

// replace puts a name into the list that has another as a whole item, and takes that one out.
func (b *branch) replace(f *sdk.File, gone text.Span, name string) (text.Change, bool) {
	for i, child := range b.children {
		if child.Span == gone && len(child.path) == len(b.path)+1 {
			return b.insert(f, name, i)
		}
		if child.Contains(gone) {
			return child.replace(f, gone, name)
		}
	}
	return text.Change{}, false
}

// insert puts an item into a list, in order. The item with the index gone goes, unless that is -1.
func (b *branch) insert(f *sdk.File, item string, gone int) (text.Change, bool) {
	items := slices.DeleteFunc(text.ItemsOf(f.Text, b.childSpans()), func(o text.Item) bool { return o.Was == gone })
	var written []string
	for _, other := range items {
		written = append(written, other.Text)
	}
	items = slices.Insert(items, placeInTree(f, written, item), text.Item{Text: item, Was: -1})
	return text.Relist(f.Text, b.list.Inside(), b.childSpans(), items)
}

// besideKin puts a statement into the run of imports, between blank lines, that has the path most like its own.
func besideKin(f *sdk.File, statements []treeStatement, path []string, statement string) text.Change {
	likeness := func(s treeStatement) int {
		shared := 0
		for shared < min(len(path), len(s.root.path)) && path[shared] == s.root.path[shared] {
			shared++
		}
		if len(s.root.path) > 0 && groupOf(s.root.path[0]) == groupOf(path[0]) {
			shared++
		}
		return shared
	}
	best := slices.MaxFunc(statements, func(a, b treeStatement) int { return likeness(a) - likeness(b) })
	first := slices.Index(statements, best)
	adjoin := func(k int) bool {
		return strings.Count(f.Text[statements[k].End:aboveAttributes(f, statements[k+1].Start)], "\n") == 1
	}
	for first > 0 && adjoin(first-1) {
		first--
	}
	written := []string{statements[first].root.In(f.Text)}
	for k := first; k+1 < len(statements) && adjoin(k); k++ {
		written = append(written, statements[k+1].root.In(f.Text))
	}
	offset := aboveAttributes(f, statements[first].Start)
	if at := placeInTree(f, written, strings.Join(path, "::")); at > 0 {
		offset = text.WholeLines(f.Text, statements[first+at-1].Span).End
	}
	line := text.IndentAt(f.Text, best.Start) + statement + "\n"
	return text.Change{Span: text.Span{Start: offset, End: offset}, Text: strings.TrimPrefix(line, byteOrderMark)}
}

// groupOf tells the standard library from other crates, and those from the file's own.
func groupOf(root string) int {
	switch root {
	case "std", "core", "alloc":
		return 0
	case "crate", "super", "self":
		return 2
	}
	return 1
}

// placeInTree returns where rustfmt puts a path among others. Since the edition of 2024 it puts capitals first, and
// before that last. The file's lists show which it follows.
func placeInTree(f *sdk.File, others []string, own string) int {
	capitalsFirst := false
	for k := 1; k < len(f.Facts.Imports); k++ {
		a, b := f.Facts.Imports[k-1], f.Facts.Imports[k]
		if !a.List.Empty() && a.List == b.List && a.Symbol != "" && b.Symbol != "" {
			capitalsFirst = capitalsFirst || caseRank(a.Symbol) > caseRank(b.Symbol)
		}
	}
	compare := func(a, b string) int {
		keywords := []string{"crate", "super", "self"}
		if order := slices.Index(keywords, b) - slices.Index(keywords, a); order != 0 || capitalsFirst {
			return cmp.Or(order, strings.Compare(a, b))
		}
		return cmp.Or(caseRank(a)-caseRank(b), strings.Compare(a, b))
	}
	at := 0
	for k, other := range others {
		if slices.CompareFunc(strings.Split(other, "::"), strings.Split(own, "::"), compare) < 0 {
			at = k + 1
		}
	}
	return at
}

// caseRank orders snake_case before CamelCase before UPPER_CASE, and all before a list or a wildcard.
func caseRank(name string) int {
	switch {
	case !text.IsWord(name):
		return 3
	case strings.ToLower(name[:1]) == name[:1]:
		return 0
	case strings.ToUpper(name) != name:
		return 1
	}
	return 2
}

// firstInModule puts a statement below what must come first in a module: its documentation and its own attributes.
func firstInModule(f *sdk.File, module int, statement string) (text.Change, bool) {
	scope := f.Facts.Scopes[module]
	at := prologueEnd(f)
	if module > 0 {
		at = text.WholeLines(f.Text, text.Span{Start: scope.Start, End: scope.Start + 1}).End
	}
	for next := at; next < scope.End; {
		line := text.WholeLines(f.Text, text.Span{Start: next, End: next + 1})
		lead := strings.TrimSpace(line.In(f.Text))
		next = line.End
		switch {
		case strings.HasPrefix(lead, "#!["):
			next = closingLineEnd(f, line.Start, "]")
			at = next
		case strings.HasPrefix(lead, "/*!"):
			next = closingLineEnd(f, line.Start, "*/")
			at = next
		case strings.HasPrefix(lead, "//!"):
			at = next
		case lead != "" && !strings.HasPrefix(lead, "//"):
			next = scope.End
		}
	}
	change := text.Change{Span: text.Span{Start: at, End: at}, Text: statement + "\n"}
	if module > 0 {
		code := scope.End - len(strings.TrimLeft(f.Text[min(at, scope.End):scope.End], " \t\r\n"))
		change.Text = text.IndentAt(f.Text, code) + change.Text
	} else if at > textStart(f) {
		change.Text = "\n" + change.Text
	}
	if !text.IsBlank(text.LineAt(f.Text, at).In(f.Text)) {
		change.Text += "\n"
	}
	return change, at < scope.End
}

// closingLineEnd returns the end of the first line from an offset on that ends in a mark.
func closingLineEnd(f *sdk.File, offset int, mark string) int {
	for line := range strings.Lines(f.Text[offset:]) {
		if offset += len(line); strings.HasSuffix(strings.TrimSpace(line), mark) {
			break
		}
	}
	return offset
}
