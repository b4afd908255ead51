package defuse

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file tells the arguments that are mere values from those that may do something when they are evaluated.
// It errs on the side of doing: the price is a place without a text.

var (
	// A comprehension is among them since its `for` may use up an iterator.
	actingKeywords  = strings.Fields("await yield new delete throw for co_await co_yield return break continue")
	actingOperators = strings.Fields("++ -- <- = := += -= *= /= %= &= |= ^= <<= >>= >>>= **= &&= ||= ??=")

	// inertBuiltins are the predeclared functions and conversions that only give a value.
	inertBuiltins = map[string][]string{
		golang: strings.Fields(`len cap min max make new complex real imag any bool byte rune string error
			float32 float64 int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 uintptr`),
		python: {"len", "isinstance"},
		rust:   {"Some", "Ok", "Err"},
	}
)

// mayAct reports whether evaluating the expression at span may change something, wait, or be needed for its own sake.
func mayAct(f *sdk.File, span text.Span) bool {
	tokens := withoutFunctions(f, span, f.CodeIn(span))
	for i, t := range tokens {
		word := t.In(f.Text)
		switch {
		case t.Kind == sdk.Keyword && slices.Contains(actingKeywords, word):
			return true
		case t.Kind == sdk.Punctuation && slices.Contains(actingOperators, word):
			return true
		case i > 0 && actsAfter(f, tokens[i-1], t):
			return true
		}
	}
	return false
}

// withoutFunctions keeps of each function literal only its closing brace. To write a function down does not run it.
func withoutFunctions(f *sdk.File, span text.Span, tokens []sdk.Token) []sdk.Token {
	for _, scope := range f.Facts.Scopes {
		if scope.Kind != sdk.FunctionScope || !span.Contains(scope.Span) {
			continue
		}
		// Python evaluates the defaults of a lambda at once.
		if head, _, _ := strings.Cut(scope.In(f.Text), ":"); f.Language.Name == python && strings.Contains(head, "(") {
			continue
		}
		tokens = slices.DeleteFunc(tokens, func(t sdk.Token) bool {
			return scope.Contains(t.Span) && (t.End < scope.End || t.In(f.Text) != "}")
		})
	}
	return tokens
}

// actsAfter reports whether a token does something with the one before it, as a bracket calls a name.
func actsAfter(f *sdk.File, before, t sdk.Token) bool {
	previous, word := before.In(f.Text), t.In(f.Text)
	endsOperand := before.Kind == sdk.Identifier || slices.Contains([]string{")", "]", "}", ">", "?."}, previous)
	switch language := f.Language.Name; {
	case word == "(" && isInertBuiltin(f, before):
		return false
	case word == "(":
		// In TypeScript f!() is a call, while a && !(b) is not.
		return endsOperand || f.Facts.CallAt(before.Start) != nil || previous == "!" && followsWord(f, before)
	case language == typescript: // a tagged template, or the spread of what may be an iterator
		return endsOperand && strings.HasPrefix(word, "`") || previous == "[" && word == "..."
	case language == python:
		return (previous == "[" || previous == "(" || previous == ",") && word == "*"
	case language == rust: // a return, or a macro
		return word == "?" || previous == "!" && followsWord(f, before) && (word == "[" || word == "{")
	case language == cFamily: // a constructor, or a stream
		return endsOperand && (word == "{" || word == "<<" || word == ">>")
	}
	return false
}

func followsWord(f *sdk.File, t sdk.Token) bool {
	return t.Start > 0 && text.IsWordByte(f.Text[t.Start-1])
}

func isInertBuiltin(f *sdk.File, t sdk.Token) bool {
	use := f.Facts.UseAt(t.Start)
	return use != nil && use.Form == sdk.Plain && use.Decl < 0 &&
		slices.Contains(inertBuiltins[f.Language.Name], t.In(f.Text))
}

// hazard says why a call cannot safely be given a new list of arguments, or returns "".
// An argument that may do something must stay, and so must the order of it and each other one: in f(n, n++) both count.
func hazard(c caller, items []text.Item) string {
	place := func(i int) int { return slices.IndexFunc(items, func(item text.Item) bool { return item.Was == i }) }
	for i, arg := range c.Args {
		if !mayAct(c.file, arg.Value) {
			continue
		}
		if place(i) < 0 {
			return fmt.Sprintf("its argument %s may do something that would be lost", excerpt(c.file, arg.Value))
		}
		for other := range c.Args {
			if place(other) >= 0 && (other < i) != (place(other) < place(i)) {
				return fmt.Sprintf("its argument %s may do something, so the order matters", excerpt(c.file, arg.Value))
			}
		}
	}
	return ""
}

// excerpt returns the beginning of an expression, on one line.
func excerpt(f *sdk.File, span text.Span) string {
	const most = 40
	letters := []rune(text.Squeeze(span.In(f.Text)))
	if len(letters) > most {
		return string(letters[:most]) + "…"
	}
	return string(letters)
}
