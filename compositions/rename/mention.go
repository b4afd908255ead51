package rename

import (
	"regexp"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

var (
	// What sets a word of a comment apart as code: a mark or a tag before it, or that it heads an entry.
	markBefore = regexp.MustCompile("([`#\\[]|[@:](param|code|link|type|arg)\\b[ \\t]*(\\{.*\\}|\\w+ )?[ \\t]*)$")
	entryAfter = regexp.MustCompile(`^( ?\(.*\))? ?[:(]`)
)

// A mention is a word of a declaration's documentation that names it.
type mention struct {
	text.Span
	// formal says that tools read it as the name, as they do a tag, a link or the head of an entry. The rest is prose.
	formal bool
}

// mentions returns where the documentation of d names it. A name that is also a plain word counts only where it is
// set apart as code, or opens the text.
func (d declaration) mentions(name string) []mention {
	f, doc := d.file, d.Doc
	if d.Kind == sdk.Parameter {
		if function := f.Facts.FunctionAt(d.NameSpan.Start); function != nil && function.ParamList.Contains(d.NameSpan) {
			doc = function.Doc
		}
	}
	var found []mention
	for _, span := range text.Find(doc.In(f.Text), name) {
		span = span.Shift(doc.Start)
		before := f.Text[text.LineStart(f.Text, span.Start):span.Start]
		after := f.Text[span.End:text.LineEnd(f.Text, span.End)]
		opens := len(text.Words(f.Text[doc.Start:span.Start])) == 0 && d.Kind != sdk.Parameter
		headsEntry := len(text.Words(before)) == 0 && entryAfter.MatchString(after)
		// In Go a comment begins with the name by rule. Elsewhere its first word may be a verb that only looks like it.
		formal := markBefore.MatchString(before) || headsEntry || opens && (f.Language.Name == "go" || isDistinctive(name))
		if formal || opens || isDistinctive(name) {
			found = append(found, mention{span, formal})
		}
	}
	return found
}

// isDistinctive reports whether a name is no plain word.
func isDistinctive(name string) bool {
	return len(text.LowerParts(name)) > 1 || strings.Contains(name, "_")
}
