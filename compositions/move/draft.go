package move

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/imports"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// The confidences.
const (
	deduced = 0.93 // above that of an import which is only copied from a neighbour
	guessed = 0.8
	blocked = 0.7 // a place that must change, and for which no text is safe
)

// A motive says why something is suggested.
type motive struct {
	reason string
	cause  int
	// guess says that the move was not seen, but is inferred from what the user has written.
	guess bool
}

// A draft is a file as it would be after the suggestions so far. One move can take several changes to one list of
// imports, and each is worked out on the result of the last. The suggestions are the difference at the end.
type draft struct {
	q        *inquiry
	original *sdk.File
	text     string
	parsed   *sdk.File // has text, or is out of date
	earlier  *sdk.File
	why      motive
}

// draftOf returns the draft of a file that exists.
func (q *inquiry) draftOf(f *sdk.File) *draft {
	if q.drafts[f.Path] == nil {
		q.drafts[f.Path] = &draft{q: q, original: f, text: f.Text}
	}
	return q.drafts[f.Path]
}

func (d *draft) path() string { return d.original.Path }

// file returns the draft's text with its facts.
func (d *draft) file() *sdk.File {
	if d.parsed == nil || d.parsed.Text != d.text {
		d.parsed = d.parse(d.text)
	}
	return d.parsed
}

// before returns the file as it was before the recent edits. It shows the imports that the user has already replaced.
func (d *draft) before() *sdk.File {
	if d.earlier == nil {
		undo := sdk.ChangesIn(sdk.UndoAll(d.q.Edits, d.path()), d.path())
		if len(undo) == 0 && d.text == d.original.Text {
			d.earlier = d.file()
		} else {
			d.earlier = d.parse(text.Apply(d.original.Text, undo...))
		}
	}
	return d.earlier
}

// parse returns the facts that the file would have with another text.
func (d *draft) parse(content string) *sdk.File {
	question := sdk.FilesQuestion{Paths: []string{d.path()}, Facts: true}
	if content != d.original.Text {
		question.Undo = []sdk.Change{{Path: d.path(), Change: text.Between(d.original.Text, content)}}
	}
	if files := d.q.files(question); len(files) > 0 && len(files[0].Facts.Scopes) > 0 {
		return files[0]
	}
	empty := &sdk.Facts{Scopes: []sdk.Scope{{Parent: -1}}}
	return &sdk.File{Path: d.path(), Text: content, Language: d.original.Language, Facts: empty}
}

// change makes some changes to the draft's text, and reports whether that has altered it.
func (d *draft) change(why motive, changes ...text.Change) bool {
	text.Sort(changes)
	changes = slices.Compact(changes)
	for i := range changes {
		changes[i].Text = text.WithLineEndsOf(d.text, changes[i].Text)
	}
	if !text.Valid(d.text, changes...) {
		return false
	}
	changed := text.Apply(d.text, changes...)
	if changed == d.text {
		return false
	}
	d.text = changed
	// What follows from a guess makes the whole file's changes one, since they build on each other.
	if d.why.reason == "" || why.guess && !d.why.guess {
		d.why = why
	}
	return true
}

// replace puts one text at each of some spans.
func (d *draft) replace(why motive, spans []text.Span, with string) {
	changes := make([]text.Change, len(spans))
	for i, span := range spans {
		changes[i] = text.Change{Span: span, Text: with}
	}
	d.change(why, changes...)
}

func insertion(at int, content string) text.Change {
	return text.Change{Span: text.Span{Start: at, End: at}, Text: content}
}

// point shows a span of the draft's text, with the reason why it gets no text.
func (d *draft) point(why motive, span text.Span, obstacle string) {
	span, _ = text.Move(span, text.DiffLines(d.text, d.original.Text)...)
	d.q.found = append(d.q.found, sdk.Suggestion{
		Change: sdk.Change{Path: d.path(), Change: text.Change{Span: span}}, Kind: sdk.Jump,
		Guess: why.guess, Confidence: blocked, Cause: why.cause, Reason: why.reason + ", but " + obstacle,
	})
}

// addImport adds a statement that imports one thing, or adds that thing to a list. It is first needed at an offset.
func (d *draft) addImport(why motive, statement string, firstUse int) {
	opening := ""
	if strings.HasPrefix(d.text, "<?php") {
		opening = "<?php\n"
	}
	alone := d.parse(opening + statement + "\n")
	if len(alone.Facts.Imports) == 0 {
		return
	}
	f, i := d.file(), &alone.Facts.Imports[0]
	change, ok := imports.Add(f, imports.Source{Import: i, File: alone, Written: i.Module}, firstUse)
	if !ok || !d.change(why, change) {
		d.point(why, text.LineAt(f.Text, firstUse), "there is no place for "+statement)
	}
}

// removeImport removes one import of the draft's text, and reports whether it could.
func (d *draft) removeImport(why motive, i *sdk.Import) bool {
	f := d.file()
	change, ok := imports.Remove(f, i, []*sdk.Import{i})
	if fellows := fellowsOf(f, i); i.Name == "" && i.Symbol != "" && len(fellows) > 1 { // export {a, b} from
		change, ok = withoutItem(f, fellows, i)
	}
	if !ok || imports.EmptiesBlock(f, change) || !d.change(why, change) {
		d.point(why, i.Item, "this import cannot be taken out without a loss")
		return false
	}
	return true
}

// fellowsOf returns the imports of one statement.
func fellowsOf(f *sdk.File, i *sdk.Import) []*sdk.Import {
	return imports.Where(f, func(other *sdk.Import) bool { return other.Statement == i.Statement })
}

func withoutItem(f *sdk.File, list []*sdk.Import, gone *sdk.Import) (text.Change, bool) {
	var spans []text.Span
	for _, i := range list {
		spans = append(spans, i.Item)
	}
	items := slices.DeleteFunc(text.ItemsOf(f.Text, spans), func(item text.Item) bool { return list[item.Was] == gone })
	return text.Relist(f.Text, spans[0].Join(spans[len(spans)-1]), spans, items)
}

// An importKey identifies an import across the changes of a draft.
type importKey struct{ name, symbol, module string }

func keyOf(i *sdk.Import) importKey { return importKey{i.Name, i.Symbol, i.Module} }

// eachImport visits each import that passes a test, in the text as the earlier visits have left it.
func (d *draft) eachImport(test func(*sdk.File, *sdk.Import) bool, visit func(*sdk.Import)) {
	f := d.file()
	for _, first := range imports.Where(f, func(i *sdk.Import) bool { return test(f, i) }) {
		same := imports.Where(d.file(), func(i *sdk.Import) bool { return keyOf(i) == keyOf(first) })
		if len(same) > 0 {
			visit(same[0])
		}
	}
}

// replaced returns the imports that the file had before the recent edits, and has no longer.
func (d *draft) replaced() []*sdk.Import {
	now := d.file().Facts.Imports
	return imports.Where(d.before(), func(was *sdk.Import) bool {
		return !slices.ContainsFunc(now, func(i sdk.Import) bool { return keyOf(&i) == keyOf(was) })
	})
}

func (d *draft) suggestions() []sdk.Suggestion {
	var all []sdk.Suggestion
	for _, change := range text.DiffLines(d.original.Text, d.text) {
		s := d.why.suggestion(d.path(), change)
		s.Group = "move" // the changes of one move reach into the drafts of others, so they are applied together
		all = append(all, s)
	}
	return all
}

func (m motive) suggestion(path string, change text.Change) sdk.Suggestion {
	s := sdk.Suggestion{
		Change: sdk.Change{Path: path, Change: change}, Confidence: deduced, Cause: m.cause, Reason: m.reason,
	}
	if m.guess {
		s.Guess = true
		s.Confidence = guessed
		s.Clues = map[string]float64{sdk.Expected: 1, sdk.NewNames: 1}
	}
	return s
}

// moduleIn returns where a module is written in an import statement, or in its part about one module.
func moduleIn(statement, module string) (text.Span, bool) {
	for _, quote := range []string{`"`, "'", "`"} {
		if at := strings.LastIndex(statement, quote+module+quote); at >= 0 {
			return text.Span{Start: at + 1, End: at + 1 + len(module)}, true
		}
	}
	padded := " " + statement + " "
	for from := 0; module != ""; {
		at := strings.Index(padded[from:], " "+module)
		if at < 0 {
			break
		}
		from += at + 1
		if !text.IsWordByte(padded[from+len(module)]) {
			return text.Span{Start: from - 1, End: from - 1 + len(module)}, true
		}
	}
	return text.Span{}, false
}

// respell makes an import, and the others of its list, name another module. It reports whether it could.
func (d *draft) respell(why motive, i *sdk.Import, written string) bool {
	parts := []text.Span{i.Statement}
	if i.Symbol == "" { // the statement may list several modules
		parts = []text.Span{i.Item, i.Statement}
	}
	for _, part := range parts {
		if span, found := moduleIn(part.In(d.text), i.Module); found {
			return d.change(why, text.Change{Span: span.Shift(part.Start), Text: written})
		}
	}
	return false
}

// aloneFrom returns a statement that imports only what i does, and from another module.
func aloneFrom(f *sdk.File, i *sdk.Import, written string) string {
	statement := i.Alone
	whole := i.Statement.In(f.Text)
	opening, closing := strings.Index(whole, "{"), strings.Index(whole, "}")
	switch {
	case i.Name == "" && i.Symbol != "" && opening >= 0 && closing > opening: // export {a, b} from
		statement = whole[:opening] + "{ " + i.Item.In(f.Text) + " }" + whole[closing+1:]
	case f.Language.Has(sdk.ModuleTree): // with its pub
		statement = whole[:max(0, strings.Index(whole, "use "))] + statement
	}
	if span, found := moduleIn(statement, i.Module); found {
		return text.Apply(statement, text.Change{Span: span, Text: written})
	}
	return statement
}

// passesOn reports whether an import offers its name to other files.
func passesOn(f *sdk.File, i *sdk.Import) bool {
	statement := i.Statement.In(f.Text)
	return strings.HasPrefix(statement, "export") || strings.HasPrefix(statement, "pub") ||
		i.Symbol != "" && imports.HasOtherPurpose(f, i)
}

// substitute replaces one import by a statement. That stays beside the old one where the place may matter: in a
// function, behind a condition, or among what the file passes on.
func (d *draft) substitute(why motive, i *sdk.Import, statement string) {
	f, key := d.file(), keyOf(i)
	isAlone := len(fellowsOf(f, i)) == 1
	staysHere := !imports.IsTop(f, i) || i.Name == "" || strings.HasPrefix(statement, "pub")
	switch {
	case isAlone && staysHere:
		d.change(why, text.Change{Span: i.Statement, Text: statement})
		return
	case staysHere:
		end := text.WholeLines(f.Text, i.Statement).End
		d.change(why, insertion(end, text.IndentAt(f.Text, i.Statement.Start)+statement+"\n"))
	default:
		d.addImport(why, statement, max(firstUse(f, i.Name), i.Statement.End))
	}
	isOld := func(_ *sdk.File, other *sdk.Import) bool { return keyOf(other) == key }
	removed := false
	d.eachImport(isOld, func(old *sdk.Import) { removed = removed || d.removeImport(why, old) })
}
