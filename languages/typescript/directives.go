package typescript

import (
	"regexp"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file knows what Vue's directives and Svelte's tags do with the code in them.

var (
	// vueDirective has the name or its mark, and the argument.
	vueDirective = regexp.MustCompile(`^(v-[\w-]+|[:@#.]):?(\[[^\]]*\]|[^.]*)`)
	vueLoop      = regexp.MustCompile(`(?s)^\s*\(?(.*?)\)?\s+(?:in|of)\s+(.*)$`)

	svelteDirective = regexp.MustCompile(`^(bind|class|style|let|use|transition|in|out|animate):([^|]*)`)
	svelteKeyword   = regexp.MustCompile(`^\s*([#:@/])(else if|\w+)\s*`)
	// svelteLoop has the list, the variables and the key.
	svelteLoop    = regexp.MustCompile(`(?s)^(.*)\sas\s+(.*?)(?:\s\((.*)\))?\s*$`)
	svelteAwait   = regexp.MustCompile(`(?s)^(.*?)\s(?:then|catch)(?:\s(.*))?$`)
	svelteSnippet = regexp.MustCompile(`(?s)^([\w$]+)[^(]*\((.*)\)\s*$`)
)

// groups returns the span of each group of a pattern, which is empty if it took no part, or nil.
func (m *markup) groups(pattern *regexp.Regexp, within text.Span) []text.Span {
	match := pattern.FindStringSubmatchIndex(within.In(m.source))
	var spans []text.Span
	for i := 0; i < len(match); i += 2 {
		spans = append(spans, text.Span{Start: max(match[i], 0), End: max(match[i+1], 0)}.Shift(within.Start))
	}
	return spans
}

// addProp records the name of an attribute, if that is one of a component.
func (m *markup) addProp(in *piece, name, component text.Span) {
	if !component.Empty() && text.IsName(name.In(m.source)) {
		in.add(propPiece, name).tag = component
	}
}

// addAbbreviation records an attribute that is written without the variable of its name.
func (m *markup) addAbbreviation(in *piece, name, whole, component text.Span, longhand string) {
	if text.IsName(name.In(m.source)) {
		p := in.add(expressionPiece, name)
		p.tag, p.abbreviation, p.longhand = component, whole, longhand
	}
}

func (m *markup) vueAttribute(a attribute, component text.Span, whole, content *piece) {
	parts := m.groups(vueDirective, a.name)
	if parts == nil {
		switch a.name.In(m.source) {
		case "slot-scope":
			whole.add(parametersPiece, a.value)
		case "ref":
			whole.add(refPiece, a.value)
		default:
			m.addProp(whole, a.name, component)
		}
		return
	}
	directive, argument := parts[1], parts[2]
	if strings.HasPrefix(argument.In(m.source), "[") {
		whole.add(expressionPiece, argument)
	}
	switch directive.In(m.source) {
	case "v-for":
		if loop := m.groups(vueLoop, a.value); loop != nil {
			whole.add(parametersPiece, loop[1])
			m.add(expressionPiece, loop[2])
		}
	case "v-slot", "#":
		content.add(parametersPiece, a.value)
	case "v-on", "@":
		whole.add(statementsPiece, a.value)
	case "v-bind", ":", ".", "v-model":
		if a.value == (text.Span{}) {
			rest := text.Span{Start: argument.Start, End: a.name.End}
			m.addAbbreviation(whole, argument, rest, component, "{key}"+m.source[argument.End:rest.End]+`="{value}"`)
			return
		}
		m.addProp(whole, argument, component)
		whole.add(expressionPiece, a.value)
	default:
		whole.add(namePiece, directive) // v-focus is the variable vFocus
		whole.add(expressionPiece, a.value)
	}
}

func (m *markup) svelteAttribute(a attribute, component text.Span, whole, content *piece) {
	if a.name.Empty() && a.value.Len() > len("{}") && text.IsName(a.value.Inside().In(m.source)) {
		m.addAbbreviation(whole, a.value.Inside(), a.value, component, "{key}={{value}}")
		return
	}
	name, directive := a.name, ""
	if parts := m.groups(svelteDirective, a.name); parts != nil {
		directive, name = parts[1].In(m.source), parts[2]
	}
	if directive != "" && directive != "bind" {
		component = text.Span{}
	}
	switch isBare := a.value == (text.Span{}); directive {
	case "let":
		if isBare {
			p := content.add(parametersPiece, name)
			p.abbreviation, p.longhand = name, "{key}={{value}}"
		} else if a.value.Len() >= len("{}") {
			content.add(parametersPiece, a.value.Inside())
		}
		return
	case "use", "transition", "in", "out", "animate":
		whole.add(expressionPiece, name)
	case "bind", "class", "style":
		if isBare {
			rest := text.Span{Start: name.Start, End: a.name.End}
			m.addAbbreviation(whole, name, rest, component, "{key}"+m.source[name.End:rest.End]+"={{value}}")
			return
		}
	}
	m.addProp(whole, name, component)
	m.svelteValue(a.value, whole)
}

// svelteValue records each expression in the value of an attribute, such as "a {b} c", {...rest} or {@attach f}.
func (m *markup) svelteValue(value text.Span, in *piece) {
	inner := &markup{source: m.source[:value.End], at: value.Start}
	for inner.at < value.End {
		if !inner.follows("{") {
			inner.at++
			continue
		}
		code := inner.braces()
		for _, mark := range []string{"...", "@attach"} {
			if strings.HasPrefix(code.In(m.source), mark) {
				code.Start += len(mark)
			}
		}
		in.add(expressionPiece, code)
	}
}

// svelteTag records what stands between braces in the text.
func (m *markup) svelteTag(code text.Span) {
	parts := m.groups(svelteKeyword, code)
	if parts == nil {
		m.add(expressionPiece, code)
		return
	}
	mark, keyword := parts[1].In(m.source), parts[2].In(m.source)
	rest := text.Span{Start: parts[0].End, End: code.End}
	switch mark {
	case "/":
		m.close("#" + keyword)
	case "@":
		if keyword == "const" {
			m.add(declarationsPiece, rest)
		} else {
			m.add(expressionPiece, rest)
		}
	case ":": // the next branch of the innermost block
		block := ""
		for _, e := range m.open {
			if strings.HasPrefix(e.name, "#") {
				block = e.name
			}
		}
		m.close(block)
		m.svelteBlock(block, keyword, rest)
	default:
		m.svelteBlock("#"+keyword, keyword, rest)
	}
}

func (m *markup) svelteBlock(block, keyword string, code text.Span) {
	content := m.add(groupPiece, code)
	loop, await, snippet := m.groups(svelteLoop, code), m.groups(svelteAwait, code), m.groups(svelteSnippet, code)
	switch {
	case keyword == "each" && loop != nil:
		m.add(expressionPiece, loop[1])
		content.add(parametersPiece, loop[2])
		content.add(expressionPiece, loop[3])
	case keyword == "await" && await != nil:
		m.add(expressionPiece, await[1])
		content.add(parametersPiece, await[2])
	case keyword == "snippet" && snippet != nil:
		m.add(parametersPiece, snippet[1])
		content.add(parametersPiece, snippet[2])
	case keyword == "then", keyword == "catch":
		content.add(parametersPiece, code)
	default:
		m.add(expressionPiece, code)
	}
	m.enter(block, content)
}
