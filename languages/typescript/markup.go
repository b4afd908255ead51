package typescript

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/syntax"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file finds the scripts of a component of Vue or Svelte, and the code in its template. It reads only as much of
// HTML as that takes.

// A pieceKind says how a piece of a template is to be read.
type pieceKind int

const (
	groupPiece        pieceKind = iota // other pieces; it is a scope if one of them declares a name
	expressionPiece                    // a + b
	statementsPiece                    // the handler of an event
	parametersPiece                    // the variables of a loop or a slot, as a function would list them
	declarationsPiece                  // what would follow const
	namePiece                          // a component or a directive, perhaps with hyphens
	refPiece                           // the value of Vue's attribute ref
	propPiece                          // the name of a component's attribute
)

type piece struct {
	text.Span
	kind   pieceKind
	pieces []*piece
	// tag is the name of the component that an attribute belongs to.
	tag text.Span
	// abbreviation and longhand are set for an attribute that takes its value from the variable of its name.
	abbreviation text.Span
	longhand     string
}

type script struct {
	text.Span           // the code
	name      text.Span // the word script of its tag
	language  string
	isSetup   bool // Vue's template sees its top-level names
	isModule  bool // it is not run for each instance of a Svelte component
}

type attribute struct{ name, value text.Span }

// An element is open until its end tag. So is a block of Svelte, whose name begins with #.
type element struct {
	name    string
	content *piece
}

// A markup is a component that is being scanned.
type markup struct {
	source   string
	isSvelte bool
	at       int
	open     []element // the first is the file

	scripts []script
	unread  []text.Span
}

// maxNesting bounds the tree of pieces. What lies deeper shares a scope.
const maxNesting = 200

var (
	voidElements = syntax.Set("area base br col embed hr img input link meta source track wbr")
	tagName      = regexp.MustCompile(`^</?([A-Za-z][\w:.-]*)`)
	styleBinding = regexp.MustCompile(`v-bind\(\s*(?:'([^']*)'|"([^"]*)"|([^()'"]*))\s*\)`)
)

func scanMarkup(source string, isSvelte bool) *markup {
	m := &markup{source: source, isSvelte: isSvelte}
	m.open = []element{{content: &piece{Span: text.Span{End: len(source)}}}}
	for m.at < len(source) {
		switch rest := source[m.at:]; {
		case strings.HasPrefix(rest, "<!--"):
			m.skipTo("-->")
		case rest[0] == '<' && tagName.MatchString(rest):
			m.tag()
		case rest[0] == '{' && isSvelte:
			m.svelteTag(m.braces())
		case strings.HasPrefix(rest, "{{") && len(m.open) > 1:
			m.at += len("{{")
			m.add(expressionPiece, m.skipTo("}}"))
		default:
			m.at++
		}
	}
	return m
}

func (m *markup) current() *piece { return m.open[len(m.open)-1].content }

func (m *markup) add(kind pieceKind, span text.Span) *piece { return m.current().add(kind, span) }

func (p *piece) add(kind pieceKind, span text.Span) *piece {
	added := &piece{Span: span, kind: kind}
	p.pieces = append(p.pieces, added)
	return added
}

// skipTo moves past the next end mark, and returns what lies before that.
func (m *markup) skipTo(mark string) text.Span {
	skipped := text.Span{Start: m.at, End: len(m.source)}
	if length := strings.Index(m.source[m.at:], mark); length >= 0 {
		skipped.End = m.at + length
	}
	m.at = min(skipped.End+len(mark), len(m.source))
	return skipped
}

func (m *markup) skipWhile(test func(byte) bool) text.Span {
	start := m.at
	for m.at < len(m.source) && test(m.source[m.at]) {
		m.at++
	}
	return text.Span{Start: start, End: m.at}
}

func isSpace(c byte) bool { return strings.IndexByte(" \t\r\n", c) >= 0 }

func (m *markup) follows(prefix string) bool { return strings.HasPrefix(m.source[m.at:], prefix) }

// braces moves past the brace that closes the present one, and returns the code between them.
func (m *markup) braces() text.Span {
	code := text.Span{Start: m.at + 1, End: len(m.source)}
	for depth := 0; m.at < len(m.source); {
		c := m.source[m.at]
		m.at++
		switch {
		case c == '{':
			depth++
		case c == '}':
			if depth--; depth == 0 {
				code.End = m.at - 1
				return code
			}
		case c == '"' || c == '\'' || c == '`':
			m.skipString(c)
		case c == '/' && m.follows("*"):
			m.skipTo("*/")
		case c == '/' && m.follows("/") && isSpace(m.source[m.at-2]):
			m.skipTo("\n")
		}
	}
	return code
}

// skipString stays where it is if the quote is not closed on its line, as one in a regular expression may not be.
func (m *markup) skipString(quote byte) {
	for at := m.at; at < len(m.source) && (quote == '`' || m.source[at] != '\n'); at++ {
		switch m.source[at] {
		case '\\':
			at++
		case quote:
			m.at = at + 1
			return
		}
	}
}

func (m *markup) tag() {
	start, isEnd := m.at, m.follows("</")
	match := tagName.FindStringSubmatchIndex(m.source[m.at:])
	name := text.Span{Start: match[2], End: match[3]}.Shift(m.at)
	m.at = name.End
	attributes := m.attributes()
	isEmpty := strings.HasSuffix(m.source[:m.at], "/>") || voidElements[name.In(m.source)]
	switch {
	case isEnd:
		m.close(name.In(m.source))
		m.useTag(m.current(), name)
	case !isEmpty && m.rawElement(name, attributes):
	default:
		// The variables of a loop are visible in the attributes, and those of a slot only in the content.
		whole := m.add(groupPiece, text.Span{Start: start, End: m.at})
		content := whole.add(groupPiece, whole.Span)
		component := m.useTag(m.current(), name)
		for _, a := range attributes {
			if m.isSvelte {
				m.svelteAttribute(a, component, whole, content)
			} else {
				m.vueAttribute(a, component, whole, content)
			}
		}
		if !isEmpty {
			m.enter(name.In(m.source), content)
		}
	}
}

func (m *markup) enter(name string, content *piece) {
	if len(m.open) < maxNesting {
		content.End = len(m.source)
		m.open = append(m.open, element{name, content})
	}
}

// close also ends the elements within the named one, whose end tags may be left out.
func (m *markup) close(name string) {
	for i, e := range slices.Backward(m.open) {
		if e.name == name && i > 0 {
			for _, ended := range m.open[i:] {
				ended.content.End = m.at
			}
			m.open = m.open[:i]
			return
		}
	}
}

// useTag records the name of a tag if it may be a component's, and then returns it.
func (m *markup) useTag(in *piece, name text.Span) text.Span {
	switch written := name.In(m.source); {
	case strings.Contains(written, "."):
		in.add(expressionPiece, name)
	case strings.Contains(written, ":"):
		return text.Span{}
	case 'A' <= written[0] && written[0] <= 'Z', !m.isSvelte && strings.Contains(written, "-"):
		in.add(namePiece, name)
	default:
		return text.Span{}
	}
	return name
}

// attributes moves past the end of a tag. One of Svelte that is only braces has no name.
func (m *markup) attributes() []attribute {
	var all []attribute
	for {
		m.skipWhile(func(c byte) bool { return isSpace(c) || c == '/' })
		if m.at == len(m.source) || m.follows("<") {
			return all
		}
		if m.follows(">") {
			m.at++
			return all
		}
		a := attribute{name: m.skipWhile(func(c byte) bool {
			return !isSpace(c) && strings.IndexByte("=></", c) < 0 && (c != '{' || !m.isSvelte)
		})}
		m.skipWhile(isSpace)
		if m.follows("=") {
			m.at++
			m.skipWhile(isSpace)
			a.value = m.value()
		} else if a.name.Empty() {
			a.value = m.value()
		}
		all = append(all, a)
	}
}

// value moves past that of an attribute, and returns it without its quotes.
func (m *markup) value() text.Span {
	ends := func(c byte) bool { return isSpace(c) || c == '>' || m.follows("/>") }
	isQuoted := m.follows(`"`) || m.follows("'")
	if isQuoted {
		quote := m.source[m.at]
		ends = func(c byte) bool { return c == quote }
		m.at++
	}
	value := text.Span{Start: m.at}
	for m.at < len(m.source) && !ends(m.source[m.at]) {
		if m.isSvelte && m.follows("{") {
			m.braces()
		} else {
			m.at++
		}
	}
	value.End = m.at
	if isQuoted && m.at < len(m.source) {
		m.at++
	}
	return value
}

func (m *markup) valueOf(attributes []attribute, name string) (value string, has bool) {
	i := slices.IndexFunc(attributes, func(a attribute) bool { return a.name.In(m.source) == name })
	if i < 0 {
		return "", false
	}
	return attributes[i].value.In(m.source), true
}

// rawElement moves past an element whose content is no template, and reports whether it is one.
func (m *markup) rawElement(name text.Span, attributes []attribute) bool {
	written, atTop := name.In(m.source), len(m.open) == 1
	language, _ := m.valueOf(attributes, "lang")
	_, isVerbatim := m.valueOf(attributes, "v-pre")
	isBlock := atTop && !m.isSvelte && (written != "template" || language != "" && language != "html")
	if written != "script" && written != "style" && !isBlock && !isVerbatim {
		return false
	}
	content := m.skipTo("</" + written)
	switch {
	case written == "script" && atTop:
		s := script{Span: content, name: name, language: language}
		_, s.isSetup = m.valueOf(attributes, "setup")
		_, s.isModule = m.valueOf(attributes, "module")
		if context, _ := m.valueOf(attributes, "context"); context == "module" {
			s.isModule = true
		}
		m.scripts = append(m.scripts, s)
	case written == "style" && !m.isSvelte:
		for _, g := range styleBinding.FindAllStringSubmatchIndex(content.In(m.source), -1) {
			m.add(expressionPiece, text.Span{Start: max(g[2], g[4], g[6]), End: max(g[3], g[5], g[7])}.Shift(content.Start))
		}
	case written == "template" && atTop:
		m.unread = append(m.unread, content)
	}
	return true
}
