package rename

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

var (
	// What sets a word of a comment apart as code: a mark or a tag before it, or that it heads an entry.
	markBefore = regexp.MustCompile("([`#\\[]|[@:](param|code|link|type|arg)\\b[ \\t]*(\\{.*\\}|\\w+ )?[ \\t]*)$")
	entryAfter = regexp.MustCompile(`^( ?\(.*\))? ?[:(]`)
)

// mentions returns where the documentation of a declaration names it. A name
// that is also a plain word counts only where it is set apart as code.
func mentions(f *sdk.File, declared text.Span, name string) []text.Span {
	d := f.Facts.DeclAt(declared.Start)
	if d == nil {
		return nil
	}
	doc := d.Doc
	if function := f.Facts.FunctionAt(declared.Start); d.Kind == sdk.Parameter && function != nil && function.ParamList.Contains(declared) {
		doc = function.Doc
	}
	var spans []text.Span
	for _, span := range text.Find(doc.In(f.Text), name) {
		span = span.Shift(doc.Start)
		before, after := f.Text[text.LineStart(f.Text, span.Start):span.Start], f.Text[span.End:text.LineEnd(f.Text, span.End)]
		heads := len(text.Words(before)) == 0
		opens := len(text.Words(f.Text[doc.Start:span.Start])) == 0 && d.Kind != sdk.Parameter
		if isDistinctive(name) || opens || markBefore.MatchString(before) || heads && entryAfter.MatchString(after) {
			spans = append(spans, span)
		}
	}
	return spans
}

// isDistinctive reports whether a name is no plain word.
func isDistinctive(name string) bool {
	return len(text.LowerParts(name)) > 1 || strings.Contains(name, "_")
}

// inProse returns the change of a name in each comment and string of some files, but for the paths of imports.
func inProse(files map[string]*sdk.File, old, now string) []sdk.Change {
	var changes []sdk.Change
	for _, path := range slices.Sorted(maps.Keys(files)) {
		f := files[path]
		for _, span := range text.Find(f.Text, old) {
			if f.Facts.InProse(span.Start) && !f.Facts.InImport(span.Start) {
				changes = append(changes, sdk.Change{Path: path, Change: text.Change{Span: span, Text: now}})
			}
		}
	}
	return changes
}
