package results

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file spells the zero value of a Go type.

// emptyLiteral stands for the type as written with an empty pair of braces.
const emptyLiteral = "{}"

// zeroPatterns give the zero value of the types that need no lookup: the language's own, and the standard library's
// that are most often returned by value.
var zeroPatterns = []struct {
	pattern *regexp.Regexp
	zero    string
}{
	{regexp.MustCompile(`^(\*|\[\]|<-|(map|chan|func|interface)\b|(any|error)$)`), "nil"},
	{regexp.MustCompile(`^(\[|struct\b)`), emptyLiteral},
	{regexp.MustCompile(`^string$`), `""`},
	{regexp.MustCompile(`^bool$`), "false"},
	{regexp.MustCompile(`^(u?int(8|16|32|64|ptr)?|float(32|64)|complex(64|128)|byte|rune)$`), "0"},
	{regexp.MustCompile(`^(time\.(Duration|Month|Weekday)|(os|fs)\.FileMode|reflect\.Kind|slog\.Level)$`), "0"},
	{regexp.MustCompile(`^(time\.Time|reflect\.Value|url\.URL|bytes\.Buffer|netip\.\w+|sql\.Null\w+)$`), emptyLiteral},
	{regexp.MustCompile(`^(io\.\w*(Reader|Writer|Closer|Seeker)|context\.(Context|CancelFunc)|fmt\.Stringer)$`), "nil"},
	{regexp.MustCompile(`^(http\.(Handler|HandlerFunc|Header|RoundTripper)|net\.(Conn|Listener|Addr|IP))$`), "nil"},
	{regexp.MustCompile(`^((os|fs)\.(FileInfo|DirEntry)|fs\.(FS|File)|reflect\.Type|hash\.Hash|iter\.Seq.*)$`), "nil"},
	{regexp.MustCompile(`^(json\.RawMessage|url\.Values)$`), "nil"},
}

// zeroResults returns a zero for each result of a function but its error.
func (q *inquiry) zeroResults(ctx context.Context, f *sdk.File, body *sdk.Body) ([]string, error) {
	var zeros []string
	for i, result := range body.Results[:len(body.Results)-1] {
		at := place{f.Path, result.Type.Start}
		if q.zeros[at] == "" {
			const maxAliases = 4
			zero, err := q.zeroOf(ctx, f, result.Type, maxAliases)
			if err != nil {
				return nil, err
			}
			q.zeros[at] = spellZero(zero, f, body, i)
		}
		zeros = append(zeros, q.zeros[at])
	}
	return zeros, nil
}

// spellZero returns the text for the ith result of a function, given what [inquiry.zeroOf] has found.
func spellZero(zero string, f *sdk.File, body *sdk.Body, i int) string {
	written := body.Results[i].Type.In(f.Text)
	if zero == emptyLiteral {
		return written + emptyLiteral
	}
	if zero != "" {
		return zero
	}
	// Of a library's type or a type parameter, the function's other returns may tell.
	for _, r := range body.Returns {
		if len(r.Values) != len(body.Results) {
			continue
		}
		value := r.Values[i].In(f.Text)
		if slices.Contains([]string{"nil", "0", `""`, "false", written + emptyLiteral}, value) {
			return value
		}
	}
	if name := body.Results[i].Name.In(f.Text); name != "" && name != "_" {
		return name
	}
	return "*new(" + written + ")"
}

// zeroOf returns the zero value of the type at a span, or "" if it is not known.
func (q *inquiry) zeroOf(ctx context.Context, f *sdk.File, written text.Span, depth int) (string, error) {
	for _, known := range zeroPatterns {
		if known.pattern.MatchString(written.In(f.Text)) {
			return known.zero, nil
		}
	}
	qualified, _, _ := strings.Cut(written.In(f.Text), "[")
	if depth == 0 || !text.IsName(strings.ReplaceAll(qualified, ".", "")) {
		return "", nil
	}
	declared, err := q.declarationAt(ctx, f, written.Start+strings.LastIndexByte(qualified, '.')+1)
	if err != nil || declared.Decl == nil || declared.Kind != sdk.Type {
		return "", err
	}
	home := declared.file
	if home.Facts.Scopes[declared.Scope].Kind == sdk.FunctionScope { // a type parameter
		return "", nil
	}
	return q.zeroOf(ctx, home, underlying(home, declared.Decl), depth-1)
}

// underlying returns the type that a declaration gives a name to.
func underlying(f *sdk.File, d *sdk.Decl) text.Span {
	start := d.NameSpan.End
	if strings.HasPrefix(f.Text[start:], "[") { // its type parameters
		depth := 0
		for _, t := range f.CodeIn(text.Span{Start: start, End: d.Span.End}) {
			if t.Kind == sdk.Punctuation {
				depth += strings.Count(t.In(f.Text), "[") - strings.Count(t.In(f.Text), "]")
			}
			if start = t.End; depth == 0 {
				break
			}
		}
	}
	first := f.CodeAfter(start)
	if first.In(f.Text) == "=" {
		first = f.CodeAfter(first.End)
	}
	return text.Span{Start: first.Start, End: max(first.Start, d.Span.End)}
}
