package rename

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// Python names more things by strings than the other languages do.

var (
	// namedByArgument make a type whose name is their first argument.
	namedByArgument = text.Words("TypeVar TypeVarTuple ParamSpec NewType NamedTuple namedtuple TypedDict Enum")
	// genericTypes take types in their square brackets, also outside an annotation.
	genericTypes = text.Words(`Optional Union List Dict Set FrozenSet Tuple Type Callable Sequence Iterable Iterator
		Mapping Awaitable Generic list set tuple`)
	// listOfNames matches a statement that lists the names of a module or a class, up to its first item.
	listOfNames = regexp.MustCompile(`^\s*(__all__|__slots__|__match_args__)\b`)
	// formatsVariables matches a call that fills a template from the variables in scope.
	formatsVariables = regexp.MustCompile(`^\s*\)?\s*(%|\.format\(\s*\*\*|\.format_map\()\s*(locals|vars|globals)\(\)`)
)

func (s *symbol) roleInPython(l literal, used usage) role {
	switch {
	case l.isDocstring():
		return prose
	case l.isPlaceholder():
		return s.roleOfPlaceholder(l)
	case s.is(mayBeType) && l.isAnnotation():
		if strings.HasSuffix(l.before, ".") { // a name in another module
			return lookup
		}
		return roleOfName(used)
	case s.is(isParameter) && l.callee() == "parametrize" && s.isDecoratedAt(l):
		return lookup
	case !l.isWhole():
		return data
	}
	switch list := l.listName(); {
	case list == "__all__" && (s.is(isTopLevel) || s.rebound):
		if used == (usage{}) && !slices.ContainsFunc(l.file.Facts.Imports, isWildcard) {
			return data // a submodule of that name
		}
		return roleOfName(used)
	case list != "" && list != "__all__":
		if class := l.file.Facts.Enclosing(l.word.Start, sdk.Type); class != nil && s.belongsTo(class.Name) {
			return s.roleOfSlot(l)
		}
	case l.follows("(") && namedByArgument[l.callee()] && s.isDeclaredAround(l):
		return naming
	case l.follows("[") && s.isKeyOfObject(l), s.isSpreadKeyword(l):
		return lookup
	}
	return data
}

// roleOfName returns the role of a string that names whatever its file means by that name.
func roleOfName(used usage) role {
	switch {
	case used.symbol:
		return naming
	case used.namesake:
		return data
	}
	return unparsed
}

// roleOfSlot tells the symbol's own class from one of the same name in another module.
func (s *symbol) roleOfSlot(l literal) role {
	if slices.ContainsFunc(s.declarations, func(d declaration) bool { return d.file.Path == l.file.Path }) {
		return naming
	}
	return data
}

// mayBeType also holds for a variable of a module, which can be an alias or a type variable.
func mayBeType(d *sdk.Decl) bool { return d.Kind == sdk.Type || d.Kind == sdk.Variable && d.Scope == 0 }

func isParameter(d *sdk.Decl) bool { return d.Kind == sdk.Parameter }

func (l literal) isDocstring() bool {
	if !l.previous().valid() {
		return true
	}
	documents := func(d sdk.Decl) bool { return d.Doc.Contains(l.word) }
	return l.follows(":") && slices.ContainsFunc(l.file.Facts.Decls, documents)
}

// listName returns __all__ or its like, if the string is an item of that.
func (l literal) listName() string {
	start := l.token().Start
	if opener := l.opener(); opener.valid() {
		start = opener.token().Start
	}
	if match := listOfNames.FindStringSubmatch(l.file.Text[text.LineStart(l.file.Text, start):start]); match != nil {
		return match[1]
	}
	return ""
}

// isAnnotation reports whether the string is a type, written in quotes because it is declared further down.
func (l literal) isAnnotation() bool {
	callee := l.callee()
	switch {
	case callee == "Literal" || callee == "Annotated" && !l.follows("["), strings.Contains(l.before, "Literal["):
		return false
	case l.opener().text() == "(":
		if callee == "cast" && l.follows("(") || callee == "TypeVar" && l.follows("bound", "=") {
			return true
		}
		// The arguments of a call are values, also within an annotation.
		if l.file.Facts.CallAt(l.opener().previous().token().Start) != nil {
			return false
		}
	case l.opener().text() == "[" && genericTypes[callee], l.follows("TypeAlias", "="):
		return true
	}
	return slices.ContainsFunc(l.file.Facts.Decls, func(d sdk.Decl) bool { return d.Type.Contains(l.word) })
}

// roleOfPlaceholder follows a placeholder only where it is filled from the variables, as by format(**locals()).
// Any other goes with a keyword or a key.
func (s *symbol) roleOfPlaceholder(l literal) role {
	last := l.cursor
	for last.next().isString() {
		last = last.next()
	}
	if !formatsVariables.MatchString(l.file.Text[last.token().End:]) || !s.inScope(l.file, l.word) {
		return data
	}
	if s.is(isTopLevel) && l.file.Facts.FunctionAt(l.word.Start) != nil { // the function's own variables, most likely
		return lookup
	}
	return naming
}

// isKeyOfObject reports whether a subscript reaches members: those of a TypedDict, or any through __dict__.
func (s *symbol) isKeyOfObject(l literal) bool {
	if !s.is(isMember) {
		return s.is(isTopLevel) && l.follows("globals", "(", ")", "[")
	}
	return l.follows("__dict__", "[") || slices.ContainsFunc(s.declarations, func(d declaration) bool {
		class := d.file.Facts.Enclosing(d.NameSpan.Start, sdk.Type)
		return class != nil && slices.Contains(class.Supers, "TypedDict")
	})
}

// isSpreadKeyword reports whether a string is a key in f(**{"name": value}), where the symbol is a parameter of f.
func (s *symbol) isSpreadKeyword(l literal) bool {
	brace := l.opener()
	if brace.text() != "{" || !brace.follows("**") || l.next().text() != ":" {
		return false
	}
	return slices.ContainsFunc(s.declarations, func(d declaration) bool {
		function := d.file.Facts.FunctionAt(d.NameSpan.Start)
		return isParameter(d.Decl) && function != nil && slices.ContainsFunc(l.file.Facts.Calls, func(call sdk.Call) bool {
			return call.ArgList.Contains(l.word) && call.Name.In(l.file.Text) == function.Name
		})
	})
}

func (s *symbol) isDeclaredAround(l literal) bool {
	return slices.ContainsFunc(s.declarations, func(d declaration) bool {
		return d.file.Path == l.file.Path && d.Span.Contains(l.word)
	})
}

// isDecoratedAt reports whether a string is in a decorator of the function that declares the symbol.
func (s *symbol) isDecoratedAt(l literal) bool {
	function := l.file.Facts.FunctionAt(l.word.Start)
	return function != nil && slices.ContainsFunc(s.declarations, func(d declaration) bool {
		return d.file.Path == l.file.Path && function.ParamList.Contains(d.NameSpan)
	})
}
