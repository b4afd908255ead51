package ghost

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	openers = "([{"
	closers = ")]}"
	quotes  = "\"'`"
)

// A family is a group of file types with the same marks for comments.
type family int

const (
	slashComments family = iota
	hashComments
	otherText // prose and data
)

func familyOf(path string) family {
	switch strings.TrimPrefix(strings.ToLower(filepath.Ext(path)), ".") {
	case "go", "java", "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "rs", "c", "h", "cc", "cpp", "hpp", "cs",
		"kt", "kts", "scala", "swift", "php", "dart", "zig", "groovy", "proto", "svelte", "vue", "css", "scss":
		return slashComments
	case "py", "pyi", "rb", "sh", "bash", "pl", "r", "ex", "exs", "jl", "nix", "tf", "yaml", "yml", "toml", "mk":
		return hashComments
	}
	return otherText
}

// An opener is a bracket that has not been closed.
type opener struct {
	kind   int    // an index into openers
	line   int    // the number of line breaks before it
	indent string // of its line
}

// nesting follows brackets, strings and comments token by token. It has no grammar, and so forgets a string at the end
// of its line: a mistake then does not spread.
type nesting struct {
	family    family
	open      []opener
	balance   [len(openers)]int // opened less closed, for each kind
	quote     string            // that began the present string
	inComment bool
	line      int
	previous  string
}

func (n *nesting) inCode() bool { return n.quote == "" && !n.inComment }

// push reads one token, whose line has the given indentation.
func (n *nesting) push(t token, indent string) {
	previous, touches := n.previous, t.layout&spaced == 0
	n.previous = t.text
	switch {
	case t.text == LineBreak:
		n.quote, n.inComment = "", false
		n.line++
	case len(t.text) > 1 || n.inComment:
	case previous == `\` && touches:
		n.previous = "" // so that an escaped backslash escapes nothing
	case n.quote != "":
		if t.text == n.quote {
			n.quote = ""
		}
	case strings.Contains(quotes, t.text):
		if t.text != "'" || !touches || !precedesApostrophe(previous) {
			n.quote = t.text
		}
	case n.beginsComment(previous, t.text, touches):
		n.inComment = true
	default:
		n.pushBracket(t.text, indent)
	}
}

// precedesApostrophe tells don't and &'a from the start of a string, such as Python's f'{x}'.
func precedesApostrophe(previous string) bool {
	isStringPrefix := slices.Contains([]string{"f", "r", "b", "u", "rb", "br"}, previous)
	return previous == "&" || previous == "<" || text.IsWord(previous) && !isStringPrefix
}

func (n *nesting) beginsComment(previous, s string, touches bool) bool {
	switch n.family {
	case slashComments:
		return previous == "/" && s == "/" && touches || previous == LineBreak && s == "*"
	case hashComments:
		return s == "#"
	}
	return false
}

func (n *nesting) pushBracket(s, indent string) {
	if kind := strings.Index(openers, s); kind >= 0 {
		n.balance[kind]++
		n.open = append(n.open, opener{kind, n.line, indent})
	} else if kind := strings.Index(closers, s); kind >= 0 {
		n.balance[kind]--
		if top, ok := n.innermost(); ok && top.kind == kind {
			n.open = n.open[:len(n.open)-1]
		}
	}
}

func (n *nesting) innermost() (opener, bool) {
	if len(n.open) == 0 {
		return opener{kind: -1}, false
	}
	return n.open[len(n.open)-1], true
}

func (n *nesting) read(s string) {
	indent := text.Indent(s)
	for t := range lex(s) {
		if n.previous == LineBreak {
			indent = s[text.LineStart(s, t.offset):t.offset]
		}
		n.push(t, indent)
	}
}

// nestingAt returns the nesting at an offset, and for each kind of bracket how many more the text after the cursor
// closes than it opens. Only the top-level declaration is read, so that a stray bracket elsewhere does no harm.
func nestingAt(c *Context, offset int) (nesting, [len(openers)]int) {
	start := text.LineStart(c.Text, offset)
	for start > max(0, offset-reachBefore) && !beginsTopLevel(c.Text[start:offset]) {
		start = text.LineStart(c.Text, start-1)
	}
	end := text.LineEnd(c.Text, c.Cursor)
	for end < min(len(c.Text), c.Cursor+reachAfter) && !beginsTopLevel(c.Text[end:]) {
		end = text.LineEnd(c.Text, end)
	}
	before := nesting{family: familyOf(c.Path), previous: LineBreak}
	before.read(c.Text[start:offset])

	after := nesting{family: before.family, quote: before.quote, inComment: before.inComment}
	after.read(c.Text[c.Cursor:end])
	var closedLater [len(openers)]int
	for kind, balance := range after.balance {
		closedLater[kind] = -balance
	}
	return before, closedLater
}

func beginsTopLevel(line string) bool { return text.IsWord(line) }

func isCloser(s string) bool { return len(s) == 1 && strings.Contains(closers, s) }

func isQuote(s string) bool { return len(s) == 1 && strings.Contains(quotes, s) }
