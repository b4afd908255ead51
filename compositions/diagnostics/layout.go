package diagnostics

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file puts an import into a file, or takes one out, in the way that the file has its others.

func importsWhere(f *sdk.File, keep func(*sdk.Import) bool) []*sdk.Import {
	var found []*sdk.Import
	for k := range f.Facts.Imports {
		if i := &f.Facts.Imports[k]; keep(i) {
			found = append(found, i)
		}
	}
	return found
}

func isTop(f *sdk.File, i *sdk.Import) bool { return text.IndentAt(f.Text, i.Statement.Start) == "" }

func itemsOf(imports []*sdk.Import) []text.Span {
	spans := make([]text.Span, len(imports))
	for k, i := range imports {
		spans[k] = i.Item
	}
	return spans
}

// ownsLines reports whether a span has its lines to itself, but for a comma or a semicolon.
func ownsLines(f *sdk.File, span text.Span) bool {
	lines := text.WholeLines(f.Text, span)
	return text.IsBlank(f.Text[lines.Start:span.Start]) && strings.Trim(f.Text[span.End:lines.End], ",; \t\r\n") == ""
}

// deleteLines also takes the blank line that would be left doubled, or next to a bracket.
func deleteLines(f *sdk.File, span text.Span) text.Change {
	lines := text.WholeLines(f.Text, span)
	above, below := text.LineAt(f.Text, max(lines.Start-1, 0)), text.LineAt(f.Text, lines.End)
	blankAbove, blankBelow := lines.Start > 0 && text.IsBlank(above.In(f.Text)), text.IsBlank(below.In(f.Text))
	switch {
	case blankBelow && (blankAbove || lines.Start == 0 || strings.HasSuffix(strings.TrimSpace(above.In(f.Text)), "(")):
		lines.End = below.End
	case blankAbove && strings.TrimSpace(below.In(f.Text)) == ")":
		lines.Start = above.Start
	}
	return text.Change{Span: lines}
}

// withoutImport removes one of the unused imports, and those that share its line.
func withoutImport(f *sdk.File, i *sdk.Import, unused []*sdk.Import) (text.Change, bool) {
	used := func(o *sdk.Import) bool { return !slices.Contains(unused, o) }
	fellows := importsWhere(f, func(o *sdk.Import) bool { return o.Statement == i.Statement })
	listed := importsWhere(f, func(o *sdk.Import) bool { return !i.List.Empty() && o.List == i.List })
	switch {
	case !slices.ContainsFunc(fellows, used):
		return deleteLines(f, i.Statement), ownsLines(f, i.Statement) && fellows[0] == i
	case ownsLines(f, i.Item) && (i.Symbol == "" || strings.HasPrefix(f.Text[i.Item.End:], ",")):
		return deleteLines(f, i.Item), true
	case !slices.ContainsFunc(listed, used): // a name beside a list, or a list beside a name
		staying := importsWhere(f, func(o *sdk.Import) bool { return o.Statement == i.Statement && used(o) })
		if len(staying) > 1 {
			return text.Change{Span: text.Span{Start: i.Item.Start, End: staying[0].List.Start}}, i.Item.End <= staying[0].List.Start
		}
		return text.Change{Span: i.Statement, Text: staying[0].Alone}, true
	}
	items := slices.DeleteFunc(text.ItemsOf(f.Text, itemsOf(listed)), func(item text.Item) bool { return !used(listed[item.Was]) })
	return text.Relist(f.Text, listed[0].Item.Join(listed[len(listed)-1].Item), itemsOf(listed), items)
}

// withImport adds to f the import that another file has.
func withImport(f *sdk.File, model *sdk.Import, from *sdk.File) (text.Change, bool) {
	item := model.Item.In(from.Text)
	// Names from one module share a list, unless only one of them is of types alone.
	prefix := func(i *sdk.Import) string { return strings.Join(strings.Fields(i.Alone)[:2], " ") }
	if listed := importsWhere(f, func(o *sdk.Import) bool {
		return isTop(f, o) && o.Target == model.Target && o.Symbol != "" && !o.List.Empty() && !model.List.Empty() && (prefix(o) == "import type") == (prefix(model) == "import type")
	}); len(listed) > 0 {
		listed = slices.DeleteFunc(listed, func(o *sdk.Import) bool { return o.List != listed[0].List })
		if !slices.ContainsFunc(importsWhere(f, func(o *sdk.Import) bool { return o.Target == model.Target }), func(o *sdk.Import) bool { return len(listed) == 1 && o.List != listed[0].List }) {
			items := text.ItemsOf(f.Text, itemsOf(listed))
			names := make([]string, len(items))
			for k := range items {
				names[k] = items[k].Text
			}
			items = slices.Insert(items, placeIn(names, item), text.Item{Text: item, Was: -1})
			return text.Relist(f.Text, listed[0].Item.Join(listed[len(listed)-1].Item), itemsOf(listed), items)
		}
	}

	module := rebased(model, f.Path)
	statement := strings.Replace(model.Alone, model.Module, module, 1)
	tops := importsWhere(f, func(o *sdk.Import) bool {
		return isTop(f, o) && (o.Name != "" || o.Symbol == "")
	})
	if len(tops) == 0 {
		return firstImport(f, statement), true
	}
	// Where whole modules are listed in one statement, each is a line of it.
	grouped := func(o *sdk.Import) bool { return o.Symbol == "" && !o.List.Empty() && ownsLines(f, o.Item) }
	key := func(o *sdk.Import) string { return sortKey(o.Alone, o.Module, o.Symbol) }
	own := sortKey(statement, module, model.Symbol)
	block := nearestBlock(f, tops, own, key, grouped)
	keys := make([]string, len(block))
	for k, o := range block {
		keys[k] = key(o)
	}
	at := placeIn(keys, own)
	beside := block[max(at-1, 0)]
	unit := beside.Statement
	if grouped(beside) {
		unit, statement = beside.Item, text.IndentAt(f.Text, beside.Item.Start)+item
	}
	lines := text.WholeLines(f.Text, unit)
	if lines.Start = lines.End; at == 0 {
		lines = text.Span{Start: text.LineStart(f.Text, unit.Start), End: text.LineStart(f.Text, unit.Start)}
	}
	return text.Change{Span: lines, Text: statement + "\n"}, text.LineStart(f.Text, lines.Start) == lines.Start
}

// sortKey orders by the keywords that a statement begins with, and then by module.
func sortKey(statement, module, symbol string) string {
	words := strings.Fields(statement)
	key := words[0] + " "
	if len(words) > 2 && words[1] == "static" {
		key += words[1] + " "
	}
	return key + module + "." + symbol
}

// nearestBlock returns the run of imports, between blank lines, that has the one most like a key.
func nearestBlock(f *sdk.File, imports []*sdk.Import, own string, key func(*sdk.Import) string, grouped func(*sdk.Import) bool) []*sdk.Import {
	// A module of another maker has a dot or a slash in its name where a standard one has none.
	kind := func(key string) [2]bool {
		name := key[strings.LastIndexByte(key, ' ')+1 : strings.LastIndexByte(key, '.')]
		host, _, _ := strings.Cut(name, "/")
		return [2]bool{strings.HasPrefix(name, "."), strings.Contains(host, ".") && strings.Contains(name, "/")}
	}
	var blocks [][]*sdk.Import
	best, bestScore, end := 0, -1, -1
	for _, o := range imports {
		unit := o.Statement
		if grouped(o) {
			unit = o.Item
		}
		if end < 0 || unit.Start > end && strings.Count(f.Text[end:unit.Start], "\n") > 1 {
			blocks = append(blocks, nil)
		}
		blocks[len(blocks)-1], end = append(blocks[len(blocks)-1], o), unit.End
		score := strings.LastIndexAny(own[:text.Between(own, key(o)).Start], " ./") + 1
		if kind(own) == kind(key(o)) {
			score += 1000
		}
		if score > bestScore {
			best, bestScore = len(blocks)-1, score
		}
	}
	return blocks[best]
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
			if lead, _, spaced := strings.Cut(key, " "); k > 0 && fold(key) < fold(keys[k-1]) && (!spaced || strings.HasPrefix(keys[k-1], lead+" ")) {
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

// firstImport puts a statement above the first code of a file, but below its package clause and its documentation.
func firstImport(f *sdk.File, statement string) text.Change {
	at := 0
	for _, t := range f.Facts.Tokens {
		if text.IsBlank(t.In(f.Text)) { // the end of a statement, which takes in the blank lines below
			continue
		}
		line := text.LineAt(f.Text, t.Start)
		heading := t.Kind == sdk.String && t.Start == line.Start || f.Facts.Package != "" && strings.HasSuffix(strings.TrimRight(line.In(f.Text), "; \r\n"), " "+f.Facts.Package)
		if end := text.WholeLines(f.Text, t.Span).End; t.Start < at || heading || t.Kind == sdk.Comment && text.IsBlank(text.LineAt(f.Text, end).In(f.Text)) {
			at = max(at, end)
		} else if t.Kind != sdk.Comment {
			break
		}
	}
	if at == 0 {
		return text.Change{Text: statement + "\n\n"}
	}
	return text.Change{Span: text.Span{Start: at, End: at}, Text: "\n" + statement + "\n"}
}

// rebased returns an import's module as a file in another folder must write it.
func rebased(i *sdk.Import, path string) string {
	relative, err := filepath.Rel(filepath.Dir(path), filepath.FromSlash(i.Target))
	if !strings.HasPrefix(i.Module, ".") || err != nil {
		return i.Module
	}
	relative = filepath.ToSlash(relative)
	if !strings.Contains(i.Module, "/") && !strings.ContainsAny(i.Alone, `"'`) { // dots stand for folders
		up := strings.Count(relative+"/", "../")
		return strings.Repeat(".", up+1) + strings.ReplaceAll(strings.Trim(relative[min(3*up, len(relative)):], "."), "/", ".")
	}
	if !strings.HasPrefix(relative, ".") {
		relative = "./" + relative
	}
	if extension := filepath.Ext(i.Module); len(extension) > 1 && !strings.HasSuffix(i.Target, extension) && !strings.Contains(extension, "/") {
		relative += extension
	}
	return relative
}
