package defuse

import (
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// inferredConstructions returns the calls of C#'s new(), which take their class from the type that u is:
// that of the variable which they initialise, or of the function which returns them.
func inferredConstructions(u usage) []usage {
	f := u.file
	if !f.Language.Has(sdk.UsingDirectives) {
		return nil
	}
	var found []usage
	for i := range f.Facts.Decls {
		d := &f.Facts.Decls[i]
		if !d.Type.Contains(u.name) || d.Holds != u.name.In(f.Text) {
			continue
		}
		for _, call := range f.Facts.Calls {
			if call.Name.In(f.Text) == "new" && d.Span.Contains(call.Span) && isValueOf(f, d, call) {
				found = append(found, usage{f, call.Name, u.certainty})
			}
		}
	}
	return found
}

func isValueOf(f *sdk.File, d *sdk.Decl, call sdk.Call) bool {
	if call.Span.Start < d.NameSpan.End {
		return false
	}
	lead := strings.TrimSpace(f.Text[max(d.NameSpan.End, min(d.ParamList.End, call.Span.Start)):call.Span.Start])
	initialisesProperty := d.Kind == sdk.Field && strings.HasSuffix(strings.Join(strings.Fields(lead), ""), "}=")
	body := f.Facts.BodyAt(call.Span.Start)
	isReturned := strings.HasSuffix(lead, "return") && body != nil && body.Name == d.NameSpan
	return lead == "=" || lead == "=>" || initialisesProperty || isReturned
}
