package twin

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	// Lining two functions up takes the product of their lengths, so longer ones have no twins.
	maxFunctionLines = 250
	// A line is compared by its first tokens. A longer one is data.
	maxLineTokens = 60
)

// A line is one that is not blank.
type line struct {
	text.Span // with its line end
	content   string
	// tokens lack async and await, in which twins may differ freely.
	tokens   []string
	isProse  bool
	inHeader bool
}

func (l line) isCode() bool { return !l.isProse }

func (l line) indent() string { return text.Indent(l.content) }

// A function is a declaration cut into lines.
type function struct {
	file      *sdk.File
	decl      *sdk.Decl
	lines     []line
	bodyStart int // the offset of the first line after the header
	// wordSet is made when it is first needed, by which time the lines are final.
	wordSet map[string]bool
}

// functionOf returns nil for a function that is too long, or has no body on lines of its own.
func functionOf(f *sdk.File, decl *sdk.Decl, withProse bool) *function {
	fn := &function{file: f, decl: decl, bodyStart: bodyStart(f, decl)}
	if fn.bodyStart >= decl.Span.End || strings.Count(decl.Span.In(f.Text), "\n") > 2*maxFunctionLines {
		return nil
	}
	for _, l := range linesIn(f, decl, text.WholeLines(f.Text, decl.Span)) {
		l.inHeader = l.Start < fn.bodyStart
		if withProse || l.isCode() {
			fn.lines = append(fn.lines, l)
		}
	}
	if len(fn.lines) > maxFunctionLines {
		return nil
	}
	return fn
}

func bodyStart(f *sdk.File, decl *sdk.Decl) int {
	start := text.LineEnd(f.Text, max(decl.NameSpan.End, decl.ParamList.End, decl.Type.End))
	// The brace may stand on the next line, alone or after a clause such as throws.
	next := strings.TrimSpace(text.LineAt(f.Text, start).In(f.Text))
	if next == "{" || strings.HasPrefix(next, "throws ") {
		return text.LineEnd(f.Text, start)
	}
	return start
}

// linesIn returns the lines of a span of whole lines.
func linesIn(f *sdk.File, decl *sdk.Decl, span text.Span) []line {
	lines := looseLines(span.In(f.Text), f.Language)
	for i := range lines {
		l := &lines[i]
		l.Span = l.Shift(span.Start)
		first := l.Start + len(l.indent())
		token, _ := f.Facts.TokenAt(first)
		l.isProse = token.Kind == sdk.Comment || decl.Doc.Has(first)
	}
	return lines
}

// looseLines returns the lines of a text that has no facts.
func looseLines(s string, language *sdk.Language) []line {
	var lines []line
	end := 0
	for content := range strings.Lines(s) {
		end += len(content)
		if text.IsBlank(content) {
			continue
		}
		lines = append(lines, line{
			Span:    text.Span{Start: end - len(content), End: end},
			content: content,
			tokens:  tokensOf(content),
			isProse: language.Conventions.BeginsComment(content),
		})
	}
	return lines
}

func tokensOf(code string) []string {
	tokens := make([]text.Token, 0, min(len(code)/3+1, 2*maxLineTokens))
	for t := range text.Tokens(code) {
		if tokens = append(tokens, t); len(tokens) == 2*maxLineTokens {
			break
		}
	}
	tokens = withoutAwaits(tokens)
	return text.Texts(tokens[:min(len(tokens), maxLineTokens)])
}

// signature returns the written types of the parameters, and then that of the result.
func (fn *function) signature() []string {
	var types []string
	for _, param := range fn.decl.Params {
		if param.Kind != sdk.Receiver {
			types = append(types, param.Type.In(fn.file.Text))
		}
	}
	return append(types, fn.results()...)
}

// title names the function for a reason.
func (fn *function) title() string {
	if fn.decl.Owner == "" || fn.decl.Owner == sdk.GlobalOwner {
		return fn.decl.Name
	}
	return fn.decl.Owner + "." + fn.decl.Name
}

func isAsync(f *sdk.File, decl *sdk.Decl) bool {
	end := max(decl.NameSpan.End, decl.ParamList.Start)
	return len(text.Find(f.Text[text.LineStart(f.Text, decl.NameSpan.Start):end], "async")) > 0
}

func (fn *function) isAsync() bool { return isAsync(fn.file, fn.decl) }

// receiver returns the name that the function gives its own object, or "" if it declares none.
func (fn *function) receiver() string {
	if len(fn.decl.Params) > 0 && fn.decl.Params[0].Kind == sdk.Receiver {
		return fn.decl.Params[0].Name
	}
	beforeName := text.Span{Start: fn.decl.Span.Start, End: fn.decl.NameSpan.Start}
	for _, d := range fn.file.Facts.Decls {
		if d.Kind == sdk.Parameter && beforeName.Contains(d.NameSpan) {
			return d.Name
		}
	}
	return ""
}

// firstOfBody returns the number of the first line after the header.
func (fn *function) firstOfBody() int {
	if i := slices.IndexFunc(fn.lines, func(l line) bool { return !l.inHeader }); i >= 0 {
		return i
	}
	return len(fn.lines)
}

// indentUnit returns the step from the header's indentation to the body's.
func (fn *function) indentUnit() string {
	first := fn.firstOfBody()
	if first == len(fn.lines) || first == 0 {
		return ""
	}
	return strings.TrimPrefix(fn.lines[first].indent(), fn.lines[0].indent())
}

// class returns the type whose body holds the function, or nil.
func (fn *function) class() *sdk.Decl {
	return fn.file.Facts.Enclosing(fn.decl.NameSpan.Start, sdk.Type)
}

func (fn *function) source() string { return fn.decl.Span.In(fn.file.Text) }
