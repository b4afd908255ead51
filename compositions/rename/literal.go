package rename

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file tells what a string means by a word that is also the name of a symbol.

// A role is what such a word is there.
type role int

const (
	// data is a key, a variable of the environment, a query or any other text that the program works with.
	data role = iota
	// prose is a comment, or a string that serves as one.
	prose
	// naming means the symbol, which the program cannot find unless the string follows.
	naming
	// unparsed is code that the grammar does not look into, and that most likely means the symbol.
	unparsed
	// lookup is a name by which something is found at run time. Only the user knows whether that is the symbol.
	lookup
)

// lookupFunctions find something by a name that they are given as a string.
var lookupFunctions = text.Words(`
	getattr hasattr setattr delattr __getattribute__ __setattr__ attrgetter methodcaller patch spy parametrize usefixtures
	relationship ForeignKey OneToOneField ManyToManyField
	spyOn stub hasOwn hasOwnProperty defineProperty getOwnPropertyDescriptor toHaveProperty
	getMethod getDeclaredMethod getField getDeclaredField forName findVirtual findStatic findVarHandle newUpdater
	setField MethodSource
	MethodByName FieldByName
	GetMethod GetProperty GetField GetEvent MemberData
	method_exists property_exists function_exists is_callable call_user_func call_user_func_array array_map usort
	method shouldReceive ReflectionMethod ReflectionProperty getProperty DataProvider
	dlsym GetProcAddress`)

// A literal is one word of a string.
type literal struct {
	cursor // at the string
	word   text.Span
	// before and after are the string's text on each side of the word, with its quotes.
	before, after string
}

func literalAt(f *sdk.File, word text.Span) literal {
	c := cursorAt(f, word.Start)
	whole := c.token().Join(word)
	return literal{c, word, f.Text[whole.Start:word.Start], f.Text[word.End:whole.End]}
}

var (
	openingQuote = regexp.MustCompile("^[a-zA-Z]{0,2}[\"'`]+$")
	closingQuote = regexp.MustCompile("^[\"'`]+$")
)

// isWhole reports whether the string is the word and nothing else.
func (l literal) isWhole() bool {
	return openingQuote.MatchString(l.before) && closingQuote.MatchString(l.after)
}

// callee returns the name before the bracket that the string stands in.
func (l literal) callee() string { return l.opener().previous().text() }

// A usage says how a file uses the symbol's name in its code.
type usage struct {
	symbol   bool // as a plain name of the symbol
	namesake bool // as a plain name of something else
}

// roleOf returns the role of a word that lies in a comment or a string.
func (s *symbol) roleOf(f *sdk.File, word text.Span, used usage) role {
	l := literalAt(f, word)
	if !l.isString() {
		return prose
	}
	var found role
	switch f.Language.Name {
	case "python":
		found = s.roleInPython(l, used)
	case "typescript":
		found = s.roleInTypeScript(l)
	case "c":
		found = s.roleInC(l, used)
	}
	if found == data && s.isLookedUp(l) {
		return lookup
	}
	return found
}

var (
	// dottedPath matches what precedes the last name of "shop.cart.total" or "shop.cart:total".
	dottedPath = regexp.MustCompile(`^["'](?:[\w.]+\.)?(\w+)[.:$]$`)
	// fieldOfTemplate matches what precedes the member in "{user.name}" and "{{ .Name }}".
	fieldOfTemplate = regexp.MustCompile(`(\{\w*(\.\w+)*|\{\{[^{}]*)\.$`)
)

// isLookedUp reports whether a string may be the name by which reflection, a mock or a template finds the symbol.
func (s *symbol) isLookedUp(l literal) bool {
	if s.is(isMember) && fieldOfTemplate.MatchString(l.lineBefore()) {
		return true
	}
	path := dottedPath.FindStringSubmatch(l.before)
	if path == nil && !l.isWhole() {
		return false
	}
	if !s.is(isMember) && !s.is(isTopLevel) {
		return false
	}
	opener := l.opener()
	if opener.text() == "(" && (lookupFunctions[l.callee()] || opener.follows("patch", ".", "object")) {
		return true
	}
	return path != nil && closingQuote.MatchString(l.after) && s.liesIn(path[1])
}

// lineBefore returns the part of before that is on the word's line.
func (l literal) lineBefore() string { return l.before[text.LineStart(l.before, len(l.before)):] }

// liesIn reports whether the symbol is declared in a type, a module or a package of some name.
func (s *symbol) liesIn(name string) bool {
	return s.belongsTo(name) || slices.ContainsFunc(s.declarations, func(d declaration) bool {
		module := strings.TrimSuffix(filepath.Base(d.file.Path), filepath.Ext(d.file.Path))
		return isTopLevel(d.Decl) && (name == module || name == filepath.Base(filepath.Dir(d.file.Path)))
	})
}

// roleInTypeScript also serves for JavaScript, where a member can be reached by a string.
func (s *symbol) roleInTypeScript(l literal) role {
	if l.isWhole() && l.follows("[") && s.isModuleObject(l.file, l.previous().previous().text()) {
		return lookup
	}
	if !l.isWhole() || !s.is(isMember) {
		return data
	}
	if l.follows("[") && l.next().text() == "]" {
		switch indexed := l.previous().previous(); {
		case s.belongsTo(indexed.text()): // User["name"]
			return naming
		case indexed.token().Kind == sdk.Identifier, slices.Contains([]string{"this", ")", "]", "?.", ">"}, indexed.text()):
			return lookup
		}
	}
	union := l.cursor
	for union.previous().isString() || union.follows("|") {
		union = union.previous()
	}
	owner := union.previous().previous()
	if union.follows(",") && (owner.follows("Pick", "<") || owner.follows("Omit", "<")) {
		if s.belongsTo(owner.text()) {
			return naming
		}
		return lookup
	}
	line := text.LineAt(l.file.Text, l.word.Start).In(l.file.Text)
	if l.next().text() == "in" || strings.Contains(line, "keyof ") || strings.Contains(line, "Reflect.") {
		return lookup
	}
	return data
}

var macroHead = regexp.MustCompile(`^\s*#\s*define\s+\w+(\([^)]*\))?`)

// roleInC finds the names in the body of a macro, which the adapter gives as one string.
func (s *symbol) roleInC(l literal, used usage) role {
	start := text.LineStart(l.file.Text, l.token().Start)
	for start > 0 && strings.HasSuffix(strings.TrimRight(l.file.Text[:start], "\r\n"), `\`) {
		start = text.LineStart(l.file.Text, start-1)
	}
	head := macroHead.FindString(l.file.Text[start:l.token().Start])
	isMemberThere := strings.HasSuffix(l.before, ".") || strings.HasSuffix(l.before, "->")
	switch {
	case head == "" || strings.Count(l.before, `"`)%2 == 1 || text.Words(head)[l.word.In(l.file.Text)]:
		return data
	case s.is(isMember) && isMemberThere, s.is(isTopLevel) && !isMemberThere && !used.namesake:
		return unparsed
	case s.is(isLocal) && s.inScope(l.file, l.word), s.is(isMember) && used.symbol:
		return lookup
	}
	return data
}

// inScope reports whether a plain name at a place could mean the symbol, as far as its scope goes.
func (s *symbol) inScope(f *sdk.File, word text.Span) bool {
	return slices.ContainsFunc(s.declarations, func(d declaration) bool {
		return d.file.Path == f.Path && !isMember(d.Decl) && f.Facts.Scopes[d.Scope].Contains(word)
	})
}
