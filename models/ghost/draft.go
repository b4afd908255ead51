package ghost

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	// maxLineLength is the length in bytes past which a line is taken for data, and gets no text.
	maxLineLength = 1000
	// followingTokens is how much of the text below the cursor is compared with the draft.
	followingTokens = 64
)

// A Draft is a text that grows at the cursor, one token at a time. Serving appends the likeliest candidate and training
// the right one, so both see the same features.
type Draft struct {
	context   *Context
	corpus    *corpus
	alignment *alignment
	project   projectView
	nesting   nesting
	// closedLater has, for each kind of bracket, how many of the open ones the text after the cursor closes.
	closedLater [len(openers)]int

	history []symbolID // the last tokens before the cursor, and then those of the draft
	prefix  string     // the word that is being typed, until the first token is appended
	members []string   // the server's names that fit it, for as long
	steps   int
	written []byte // the text for the cursor
	indent  string // of the draft's last line
	// rest is what stands after the cursor on its line and has not been taken into the draft.
	rest []token
	// takenBytes and takenTokens say how much has.
	takenBytes, takenTokens int
	// following is the start of the text on the lines below, and repeated how much of it the draft's end repeats.
	following       []symbolID
	repeated        int
	followingIndent int
	followingBlank  bool
	startLine       int // the cursor's line, as nesting counts
	typedTokens     int
	deletedTokens   int

	evidence []evidence
}

// NewDraft returns an empty draft, or nil if no text can stand at the cursor.
func NewDraft(c *Context) *Draft {
	prefix := WordBefore(c.Text, c.Cursor)
	line := text.LineAt(c.Text, c.Cursor)
	if line.Len() > maxLineLength || prefix != "" && text.IsWord(c.Text[c.Cursor:]) {
		return nil
	}
	wordStart := c.Cursor - len(prefix)
	d := &Draft{
		context: c,
		corpus:  newCorpus(c, wordStart),
		project: newProjectView(c.Project, c.Path),
		prefix:  prefix,
		indent:  text.Indent(c.Text[line.Start:c.Cursor]),
	}
	for _, name := range c.Members {
		if strings.HasPrefix(name, prefix) {
			d.members = append(d.members, name)
		}
	}
	k := d.corpus
	d.history = slices.Clone(k.ids[max(1, k.cursor-pairedLines*maxLineTokens):k.cursor])
	for _, id := range d.history[max(0, len(d.history)-projectContextSize):] {
		d.project.push(k.symbols[id].text)
	}
	for _, passage := range d.project.relatedPassages() {
		for _, t := range passage {
			k.add(t, fromElsewhere)
		}
		k.endPassage()
	}
	d.alignment = newAlignment(k)
	d.nesting, d.closedLater = nestingAt(c, wordStart)
	d.startLine = d.nesting.line
	d.readFollowing(line)
	for _, s := range k.symbols {
		d.typedTokens += int(max(s.typed, 0))
		d.deletedTokens += int(max(-s.typed, 0))
	}
	return d
}

func (d *Draft) readFollowing(line text.Span) {
	c, k := d.context, d.corpus
	d.rest = slices.Collect(lex(strings.TrimRight(c.Text[c.Cursor:line.End], "\r\n")))
	first := min(k.cursor+1+len(d.rest)+1, k.fileEnd) // past the boundary, the rest of the line and its break
	d.following = k.ids[first:min(first+followingTokens, k.fileEnd)]
	if next := skipSpace(c.Text, line.End); next < len(c.Text) {
		d.followingIndent = next - text.LineStart(c.Text, next)
		d.followingBlank = text.LineStart(c.Text, next) > line.End
	}
	// The user may have begun to type the line that stands below.
	typed := lastLine(d.history)
	d.repeated = -1
	if len(typed) <= len(d.following) && slices.Equal(typed, d.following[:len(typed)]) {
		d.repeated = len(typed)
	}
}

// Append adds one of the present candidates to the draft. A candidate that [Candidate.Ends] cannot be appended.
func (d *Draft) Append(c Candidate) {
	t := token{text: c.Text, layout: c.layout}
	switch {
	case d.steps == 0:
		t.layout = d.typedLayout()
		if d.prefix == "" && t.layout&spaced == 0 && !d.atLineStart() {
			d.writeSpace(c)
			t.layout = c.layout
		}
	case d.atLineStart():
		d.writeLineStart(c)
	default:
		d.writeSpace(c)
	}
	if c.Text != LineBreak {
		d.written = append(d.written, c.Text[len(d.prefix):]...)
	}
	if c.Existing {
		d.takenBytes = d.rest[0].offset + len(c.Text)
		d.takenTokens++
		d.rest = d.rest[1:]
		if kind := strings.Index(closers, c.Text); kind >= 0 && d.nesting.inCode() {
			d.closedLater[kind]--
		}
	}

	d.trackRepetition(c.id)
	d.nesting.push(t, d.indent)
	d.history = append(d.history, c.id)
	d.alignment.pushCarried(c.id, c.carriers)
	d.project.push(c.Text)
	d.prefix, d.members = "", nil
	d.steps++
}

func (d *Draft) trackRepetition(id symbolID) {
	switch {
	case d.repeats(id):
		d.repeated++
	case id == lineBreakID:
		d.repeated = 0
	default:
		d.repeated = -1
	}
}

// repeats reports whether a token would go on repeating the lines below the cursor.
func (d *Draft) repeats(id symbolID) bool {
	return d.repeated >= 0 && d.repeated < len(d.following) && d.following[d.repeated] == id
}

func (d *Draft) atLineStart() bool { return endsWithBreak(d.history) }

// typedLayout returns the white space that the user has typed before the first token.
func (d *Draft) typedLayout() layout {
	c := d.context
	before := c.Text[:c.Cursor-len(d.prefix)]
	code := strings.TrimRight(before, " \t\r\n")
	switch {
	case d.atLineStart():
		return lineStartLayout(text.IndentAt(c.Text, len(code)), d.indent, strings.Count(before[len(code):], "\n")-1)
	case len(code) < len(before):
		return unspaced | spaced
	}
	return unspaced
}

func (d *Draft) writeSpace(c Candidate) {
	previous := d.corpus.symbols[d.history[len(d.history)-1]]
	if c.Text != LineBreak && (c.layout&spaced != 0 || previous.isWord && text.IsWord(c.Text)) {
		d.written = append(d.written, ' ')
	}
}

// writeLineStart writes the line break and the indentation before the first token of a new line.
func (d *Draft) writeLineStart(c Candidate) {
	d.indent = d.indentFor(c)
	lineEnd := text.WithLineEndsOf(d.context.Text, "\n")
	d.written = append(d.written, strings.Repeat(lineEnd, 1+c.layout.blankLines())+d.indent...)
}

func (d *Draft) indentFor(c Candidate) string {
	if top, ok := d.nesting.innermost(); ok && isCloser(c.Text) {
		return top.indent
	}
	change := c.layout.indent()
	if change == 0 {
		return d.indent
	}
	unit := cmp.Or(text.IndentUnit(d.surroundings()), d.indent)
	if unit == "" {
		unit = " "
		if c.layout&tabbed != 0 {
			unit = "\t"
		}
	} else if (unit[0] == '\t') != (c.layout&tabbed != 0) || change%len(unit) != 0 && !c.inFile {
		// The token comes from a file that is indented in another way.
		change = cmp.Compare(change, 0) * len(unit)
	}
	if change < 0 {
		return d.indent[:max(0, len(d.indent)+change)]
	}
	return d.indent + strings.Repeat(unit[:1], change)
}

func (d *Draft) surroundings() string {
	c := d.context
	near := text.Span{Start: max(0, c.Cursor-maxPassage), End: min(len(c.Text), c.Cursor+maxPassage)}
	return wholeLinesWithin(c.Text, near).In(c.Text)
}

// unclosed returns how many brackets of a kind are open and closed nowhere.
func (d *Draft) unclosed(kind int) int { return d.nesting.balance[kind] - d.closedLater[kind] }

// exists reports whether a token is the one that already stands next on the cursor's line.
func (d *Draft) exists(s string) bool {
	if len(d.rest) == 0 || d.rest[0].text != s || d.prefix != "" {
		return false
	}
	if kind := strings.Index(closers, s); kind >= 0 && d.nesting.inCode() {
		return d.unclosed(kind) <= 0
	}
	// A quote ends the string that the cursor is in, or else begins the one that stands next.
	return true
}

// onlyClosersRemain reports whether the rest of the line could have been added by the editor.
func (d *Draft) onlyClosersRemain() bool {
	return !slices.ContainsFunc(d.rest, func(t token) bool { return !isCloser(t.text) && !isQuote(t.text) })
}

// allows reports whether a token can come next without breaking the brackets or the line.
func (d *Draft) allows(s string) bool {
	switch {
	case !strings.HasPrefix(s, d.prefix):
		return false
	case s == LineBreak:
		return !d.atLineStart() && (d.onlyClosersRemain() || d.isInBracketsOfRest())
	case isCloser(s) && d.nesting.inCode():
		kind := strings.Index(closers, s)
		top, _ := d.nesting.innermost()
		if d.steps == 0 && d.atLineStart() && len(d.indent) > len(top.indent) {
			return false // the indentation would have to go, and ghost text cannot delete
		}
		return d.exists(s) || top.kind == kind && (d.unclosed(kind) > 0 || s == "}" && d.atLineStart())
	}
	return true
}

// isInBracketsOfRest reports whether the rest of the line begins by closing a bracket, as in f(func() {|}, 1).
func (d *Draft) isInBracketsOfRest() bool { return len(d.rest) > 0 && isCloser(d.rest[0].text) }
