package instruction

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file has the edits that put one piece of code in the place of another.

// find returns the places of some code in the lines, however it is spaced there. It matches whole tokens.
func (s selection) find(code string) []text.Span {
	wanted := text.Texts(text.LexAll(code))
	tokens := text.Lex(s.Text, s.lines)
	var found []text.Span
	for i := 0; len(wanted) > 0 && i+len(wanted) <= len(tokens); i++ {
		run := tokens[i : i+len(wanted)]
		if slices.Equal(text.Texts(run), wanted) {
			found = append(found, run[0].Span().Join(run[len(run)-1].Span()))
			i += len(wanted) - 1
		}
	}
	return found
}

// findInCode is find without the places inside strings and comments.
func (s selection) findInCode(code string) []text.Span {
	return slices.DeleteFunc(s.find(code), func(place text.Span) bool {
		token, ok := s.Facts.TokenAt(place.Start)
		isProse := token.Kind == sdk.String || token.Kind == sdk.Comment
		return ok && isProse && !isQuoted(code)
	})
}

func isQuoted(code string) bool {
	return len(code) >= 2 && strings.ContainsRune(`"'`, rune(code[0])) && code[len(code)-1] == code[0]
}

func unquoted(code string) string {
	if isQuoted(code) {
		return code[1 : len(code)-1]
	}
	return code
}

func missing(code string) error { return fmt.Errorf("these lines have no `%s`", code) }

func replaced(places []text.Span, with string) []text.Change {
	changes := make([]text.Change, len(places))
	for i, place := range places {
		changes[i] = text.Change{Span: place, Text: with}
	}
	return changes
}

// rename leaves strings alone, since they may be keys or queries.
func (s selection) rename(o operands) ([]text.Change, error) {
	old, name := unquoted(o["OLD"]), unquoted(o["NEW"])
	places := s.findInCode(old)
	switch {
	case !text.IsName(name):
		return nil, fmt.Errorf("`%s` is no name", name)
	case len(places) == 0:
		return nil, missing(old)
	case len(s.findInCode(name)) > 0:
		return nil, fmt.Errorf("these lines have a `%s` already; say `replace` to make the two one", name)
	}
	return replaced(places, name), nil
}

// replace changes strings and comments only if the code has no such place.
func (s selection) replace(o operands) ([]text.Change, error) {
	old, now := o["OLD"], o["NEW"]
	if len(s.find(old)) == 0 { // so the quotes are the instruction's, and no part of the code
		old, now = unquoted(old), unquoted(now)
	}
	places := s.findInCode(old)
	if len(places) == 0 {
		places = s.find(old)
	}
	if len(places) == 0 {
		return nil, missing(old)
	}
	return replaced(places, now), nil
}

func (s selection) swap(o operands) ([]text.Change, error) {
	one, err := s.replace(o)
	if err != nil {
		return nil, err
	}
	other, err := s.replace(operands{"OLD": o["NEW"], "NEW": o["OLD"]})
	return append(one, other...), err
}

// change is the one verb that may mean a name or its value. "Change timeout to 30" means the value, and "change mode
// to FAST" could mean either.
func (s selection) change(o operands) ([]text.Change, error) {
	old, now := o["OLD"], o["NEW"]
	if !text.IsName(old) || s.Language.IsKeyword(old) {
		return s.replace(o)
	}
	isAssigned := len(s.valuesOf(old)) > 0
	isValue := !text.IsName(now) || s.Language.IsKeyword(now)
	switch {
	case isAssigned && isValue:
		return s.set(o)
	case isAssigned:
		return nil, fmt.Errorf("that could mean the name `%s` or its value; say `rename` or `set`", old)
	case s.Language.IsKeyword(now): // as in "change load to async"
		return nil, ErrFreeForm
	}
	return s.replace(o)
}

func (s selection) set(o operands) ([]text.Change, error) {
	values := s.valuesOf(o["OLD"])
	if len(values) != 1 {
		return nil, fmt.Errorf("these lines must give `%s` a value once, on one line, and do so %d times",
			o["OLD"], len(values))
	}
	return replaced(values, o["NEW"]), nil
}

// valuesOf returns the values that the lines give a name, by an assignment or as a key.
func (s selection) valuesOf(name string) []text.Span {
	var values []text.Span
	for _, place := range s.findInCode(name) {
		rest := s.codeTokens(text.Span{Start: place.End, End: text.LineEnd(s.Text, place.End)})
		if value, ok := valueIn(rest); ok {
			values = append(values, value)
		}
	}
	return values
}

// codeTokens returns the tokens of a span, with each string as one and without comments.
func (s selection) codeTokens(span text.Span) []text.Token {
	var tokens []text.Token
	next := span.Start
	for _, token := range text.Lex(s.Text, span) {
		leaf, ok := s.Facts.TokenAt(token.Start)
		if token.Start < next || ok && leaf.Kind == sdk.Comment {
			continue
		}
		if ok && leaf.Kind == sdk.String {
			token.Text = s.Text[token.Start:leaf.End]
		}
		tokens = append(tokens, token)
		next = token.End()
	}
	return tokens
}

// valueIn reads the tokens that follow a name on its line: `= value`, `: value` or `: type = value`.
func valueIn(tokens []text.Token) (text.Span, bool) {
	if len(tokens) == 0 || !slices.Contains([]string{"=", ":=", ":"}, tokens[0].Text) {
		return text.Span{}, false
	}
	first, end, depth := 1, 1, 0
	for ; end < len(tokens); end++ {
		word := tokens[end].Text
		if depth == 0 && slices.Contains([]string{",", ";", ")", "]", "}"}, word) {
			break
		}
		switch word {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		case "=":
			if depth == 0 {
				first = end + 1
			}
		}
	}
	if depth > 0 || first >= end {
		return text.Span{}, false
	}
	return tokens[first].Span().Join(tokens[end-1].Span()), true
}
