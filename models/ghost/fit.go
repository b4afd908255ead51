package ghost

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file fits a text that another model has written to what follows the cursor. Such a model may not have seen
// that, and then writes the closing brackets, the rest of the line and the lines below once more.

// A Cut is a place where another model's text can end. Its probability is the caller's to set.
type Cut struct {
	Option
	// Length is how many bytes of the model's text it stands for.
	Length int
}

// HasRoom reports whether any text can stand at the cursor.
func HasRoom(c *Context) bool {
	isInWord := WordBefore(c.Text, c.Cursor) != "" && text.IsWord(c.Text[c.Cursor:])
	return !isInWord && text.LineAt(c.Text, c.Cursor).Len() <= maxLineLength
}

// Fit returns the places where a text for the cursor can end, the shortest first, and whether more text could add any.
// The text has LF for line ends. Unless it has ended, its last token may be only the start of one.
func Fit(c *Context, written string, ended bool) (cuts []Cut, mayGrow bool) {
	if !HasRoom(c) {
		return nil, false
	}
	f := newFitter(c, written, ended)
	tokens := slices.Collect(lex(written))
	for i, t := range tokens {
		var next token
		if i+1 < len(tokens) {
			next = tokens[i+1]
		} else if !ended && t.offset+len(t.text) == len(written) {
			break
		}
		if !f.push(t, next) {
			return f.cuts, false
		}
	}
	if ended && len(tokens) > 0 && tokens[len(tokens)-1].text != LineBreak {
		// A model that fills in the middle stops where its text meets the rest of the line.
		f.cutBeforeRest(len(written))
	}
	return f.cuts, !ended
}

// A fitter reads a text token by token.
type fitter struct {
	context *Context
	written string
	ended   bool

	nesting     nesting
	closedLater [len(openers)]int
	startLine   int
	// depth is that of the nesting at its lowest, so the brackets above it are the text's own.
	depth     int
	ownString bool
	// rest is what stands after the cursor on its line and is not yet in the text. taken counts the bytes that are.
	rest  []token
	taken int
	// lineBelow is the first line below the cursor that is not blank, and lastLine the one that the text is writing.
	lineBelow, lastLine string
	// undecided says that the last line may yet become one that is there already.
	undecided bool

	tokens int
	cuts   []Cut
}

func newFitter(c *Context, written string, ended bool) *fitter {
	line := text.LineAt(c.Text, c.Cursor)
	f := &fitter{context: c, written: written, ended: ended}
	f.nesting, f.closedLater = nestingAt(c, c.Cursor)
	f.startLine = f.nesting.line
	f.depth = len(f.nesting.open)
	f.rest = slices.Collect(lex(strings.TrimRight(c.Text[c.Cursor:line.End], " \t\r\n")))
	if below := skipSpace(c.Text, line.End); below < len(c.Text) {
		f.lineBelow = withoutLineEnd(text.LineAt(c.Text, below).In(c.Text))
	}
	f.lastLine = withoutLineEnd(c.Text[line.Start:c.Cursor] + written[:text.LineEnd(written, 0)])
	return f
}

func withoutLineEnd(line string) string { return strings.TrimRight(line, " \t\r\n") }

// push reads a token, and reports whether the text can go on.
func (f *fitter) push(t, next token) bool {
	switch {
	case t.text == LineBreak:
		return f.beginLine(t, next)
	case f.nesting.line == f.startLine && f.lastLine == f.lineBelow:
		return false
	case f.meetsRest(t):
		return f.takeRest(t)
	case isCloser(t.text) && f.nesting.inCode() && !f.canClose(t.text):
		return false
	}
	f.read(t)
	f.tokens++

	end := t.offset + len(t.text)
	isHalfOperator := next.offset == end && next.text != "" &&
		strings.Contains(operatorCharacters, t.text) && strings.Contains(operatorCharacters, next.text)
	if !isHalfOperator && !slices.ContainsFunc(f.rest, needsLeadIn) {
		f.cut(end, next.text == LineBreak || next.text == "" && f.ended)
	}
	return true
}

// needsLeadIn reports whether a token after the cursor is code of the user's, which not just any text can stand before.
func needsLeadIn(t token) bool { return !strings.Contains(closers+quotes+";,", t.text) }

func (f *fitter) read(t token) {
	wasInString := f.nesting.quote != ""
	f.nesting.push(t, text.Indent(f.lastLine))
	f.depth = min(f.depth, len(f.nesting.open))
	f.ownString = f.nesting.quote != "" && (f.ownString || !wasInString)
}

// beginLine reports whether the text can go on with another line. It ends where it begins to write the line below,
// or its own last line again.
func (f *fitter) beginLine(lineBreak, first token) bool {
	if len(f.rest) > 0 || f.nesting.line-f.startLine >= maxLines || f.lastLine == "" {
		return false
	}
	if first.text == "" {
		return true
	}
	span := text.LineAt(f.written, first.offset)
	line := withoutLineEnd(span.In(f.written))
	isWhole := f.ended || strings.HasSuffix(span.In(f.written), "\n")
	for _, known := range []string{f.lineBelow, f.lastLine} {
		if line == known && isWhole {
			return false
		}
		// Nothing of the line is offered until it has turned out to differ.
		f.undecided = f.undecided || !isWhole && strings.HasPrefix(known, line)
	}
	f.lastLine = line
	f.nesting.push(lineBreak, "")
	return true
}

// meetsRest reports whether a token is the one that already stands next on the cursor's line.
func (f *fitter) meetsRest(t token) bool {
	if len(f.rest) == 0 || f.rest[0].text != t.text || f.ownString {
		return false
	}
	if kind := strings.Index(closers, t.text); kind >= 0 && f.nesting.inCode() {
		return f.nesting.balance[kind] <= f.closedLater[kind]
	}
	return len(f.nesting.open) == f.depth
}

// takeRest goes on past a closing bracket or quote, which the change then covers. At anything else the text ends.
func (f *fitter) takeRest(t token) bool {
	f.cutBeforeRest(t.offset)
	if !isCloser(t.text) && t.text != f.nesting.quote {
		return false
	}
	if kind := strings.Index(closers, t.text); kind >= 0 && f.nesting.inCode() {
		f.closedLater[kind]--
	}
	f.read(t)
	f.taken = f.rest[0].offset + len(t.text)
	f.rest = f.rest[1:]
	return true
}

// canClose reports whether a bracket is open that nothing after the cursor closes.
func (f *fitter) canClose(closer string) bool {
	kind := strings.Index(closers, closer)
	top, _ := f.nesting.innermost()
	return top.kind == kind && f.nesting.balance[kind] > f.closedLater[kind]
}

// cutBeforeRest ends the text where the rest of the line goes on, with one space between them if the model has one.
func (f *fitter) cutBeforeRest(end int) {
	after := f.context.Text[f.context.Cursor+f.taken:]
	if text.Indent(after) != "" {
		end = len(strings.TrimRight(f.written[:end], " \t"))
	}
	runsIntoWord := text.IsWord(after) && WordBefore(f.written, end) != ""
	if slices.ContainsFunc(f.rest, needsLeadIn) && f.tokens > 0 && !runsIntoWord && len(f.nesting.open) == f.depth {
		f.cut(end, false)
	}
}

func (f *fitter) cut(end int, endsLine bool) {
	if f.undecided {
		return
	}
	open := int(number(f.ownString))
	for _, bracket := range f.nesting.open[f.depth:] {
		open += int(number(openers[bracket.kind] != '{'))
	}
	c := f.context
	change := text.Change{
		Span: text.Span{Start: c.Cursor, End: c.Cursor + f.taken},
		Text: text.WithLineEndsOf(c.Text, f.written[:end]),
	}
	lines := f.nesting.line - f.startLine
	option := Option{Change: change, Tokens: f.tokens, Lines: lines, Open: open, EndsLine: endsLine}
	f.cuts = append(f.cuts, Cut{Option: option, Length: end})
}
