package migration

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// This file finds the extent of operands and arguments. The languages agree enough for one grammar: an operand is a
// name, a literal or a pair of brackets, with any members, calls and indexes after it.

// maxChainLinks bounds the walk back through an operand, which is made at each of its links.
const maxChainLinks = 200

var (
	usualReservedWords = strings.Fields(`and as await case const def do elif else elsif end fn for func function if in
		is let local new not of or return then unless use val var when while yield`)
	constants = strings.Fields("true false True False nil null None undefined")
	// primitiveTypes are changed now here and now there, and seldom everywhere.
	primitiveTypes = strings.Fields(`any bool boolean byte bytes char double float float32 float64 int int32 int64 long
		number short str string uint uint32 uint64 void`)
)

// How tightly operators bind. The languages differ on the bitwise ones, which therefore share a level.
const (
	noOperator = iota
	conditionalLevel
	orLevel
	andLevel
	notLevel
	comparisonLevel
	bitLevel
	sumLevel
	productLevel
	unaryLevel
	operandLevel
)

func levelOf(operator string) int {
	switch operator {
	case "?", "if":
		return conditionalLevel
	case "||", "or", "??":
		return orLevel
	case "&&", "and":
		return andLevel
	case "not":
		return notLevel
	case "==", "!=", "===", "!==", "<", ">", "<=", ">=", "in", "is", "instanceof", "as":
		return comparisonLevel
	case "|", "&", "^", "<<", ">>":
		return bitLevel
	case "+", "-":
		return sumLevel
	case "*", "/", "//", "%":
		return productLevel
	case "!", "~", "**", "await", "typeof":
		return unaryLevel
	}
	return noOperator
}

func isPrefixOperator(s string) bool {
	return slices.Contains([]string{"!", "~", "-", "*", "&", "not", "await", "typeof"}, s)
}

// isSelector reports whether a token leads from a value to its member. An arrow with spaces is a lambda's or a
// result's.
func (c *code) isSelector(i int) bool {
	switch c.at(i).text {
	case ".", "?.", "::":
		return true
	case "->":
		return c.isJoined(i) && c.isJoined(i+1)
	}
	return false
}

// isAtom reports whether a token is a name or a literal.
func (c *code) isAtom(i int) bool {
	t := c.at(i)
	if t.kind != sdk.Keyword {
		return t.kind != sdk.Punctuation
	}
	isReserved := slices.Contains(c.Language.Reserved, t.text) || slices.Contains(usualReservedWords, t.text)
	return !isReserved || c.isSelector(i-1) || slices.Contains(constants, t.text) ||
		slices.Contains(c.Language.Self, t.text) || slices.Contains(primitiveTypes, t.text)
}

func (c *code) endsOperand(i int) bool { return c.isAtom(i) || c.closes(i) }

// continuesOperand reports whether a token carries on the operand before it.
func (c *code) continuesOperand(i int) bool {
	t, previous := c.at(i), c.at(i-1)
	switch {
	case c.isSelector(i):
		return c.endsOperand(i-1) || previous.text == "!" && c.isJoined(i)
	case c.isSelector(i - 1):
		return t.isWord() || c.opens(i)
	case t.text == "!": // TypeScript's x!.y, and Rust's macros
		return c.isJoined(i) && c.endsOperand(i-1) && (c.isSelector(i+1) || c.at(i+1).text == "(")
	case t.kind == sdk.String: // the pieces of a string with placeholders
		return c.isJoined(i) && c.endsOperand(i-1)
	case !c.opens(i) || t.startsLine:
		return false
	case previous.text == "!":
		return c.continuesOperand(i - 1)
	case t.text == "(" || t.text == "[":
		return c.endsOperand(i - 1)
	}
	return c.isJoined(i) && (c.isAtom(i-1) || c.at(i-1).text == "}" || c.at(i-1).text == ">")
}

// operandEnd returns the index past the operand that begins at i, or i if none does.
func (c *code) operandEnd(i int) int {
	end := i
	if c.at(i).text == "new" && c.at(i+1).isWord() {
		end++
	}
	if !c.isAtom(end) && !c.opens(end) {
		return i
	}
	end = c.next(end)
	for c.continuesOperand(end) {
		end = c.next(end)
	}
	return end
}

// operandStart returns where the operand begins that reaches up to end, or end if none does.
func (c *code) operandStart(end int) int {
	if !c.endsOperand(end-1) && !c.continuesOperand(end-1) {
		return end
	}
	start := end
	for range maxChainLinks {
		start--
		if c.closes(start) {
			start = c.at(start).partner
		}
		if c.continuesOperand(start) {
			continue
		}
		if c.at(start-1).text == "new" {
			start--
		}
		return start
	}
	return end
}

// binaryLevel returns the level of the operator at i, if it stands between two operands.
func (c *code) binaryLevel(i int) int {
	t := c.at(i)
	if t.partner >= 0 || !c.endsOperand(i-1) || t.startsLine && (t.parent < 0 || isPrefixOperator(t.text)) {
		return noOperator
	}
	return levelOf(t.text)
}

// expressionEnd returns the index past the expression at i whose operators bind tighter than a level.
func (c *code) expressionEnd(i, level int) int {
	end := i
	for at := i; ; at = end + 1 {
		for isPrefixOperator(c.at(at).text) {
			at++
		}
		if c.operandEnd(at) == at {
			return end
		}
		end = c.operandEnd(at)
		if c.binaryLevel(end) <= max(level, conditionalLevel) {
			return end
		}
	}
}

// expressionStart is expressionEnd from the other side. It takes in no prefix operator.
func (c *code) expressionStart(end, level int) int {
	start := c.operandStart(end)
	for links := 0; start < end && links < maxChainLinks; links++ {
		if c.binaryLevel(start-1) <= max(level, conditionalLevel) {
			break
		}
		start = c.operandStart(start - 1)
	}
	return start
}

// looseness returns the level of the weakest operator of an expression.
func (c *code) looseness(r tokenRange) int {
	level := operandLevel
	for i := r.from; i < r.to; {
		end := c.operandEnd(i)
		switch {
		case end == i && i == r.from && isPrefixOperator(c.at(i).text) && c.at(i).text != "not":
			level = unaryLevel
		case end == i:
			level = min(level, max(levelOf(c.at(i).text), conditionalLevel))
		case i > r.from: // after an operator, or a cast
			level = min(level, unaryLevel)
		}
		i = max(end, i+1)
	}
	return level
}

// pullAround returns how tightly the neighbours of an expression bind to it, on its left and on its right.
func (c *code) pullAround(r tokenRange) (left, right int) {
	if before := c.at(r.from - 1); before.partner < 0 && levelOf(before.text) > conditionalLevel {
		left = levelOf(before.text)
	}
	if c.continuesOperand(r.to) {
		return left, operandLevel
	}
	return left, c.binaryLevel(r.to)
}

// needsBrackets reports whether an expression of some looseness would come apart between two neighbours.
func needsBrackets(looseness, left, right int) bool {
	// Operators group to the left, but a == b == c means something else in each language.
	return looseness < max(left, right) || looseness == left && left < unaryLevel ||
		looseness == right && right == comparisonLevel
}

// argumentEnd returns the index of the comma or the bracket that ends the argument at i.
func (c *code) argumentEnd(i int) int {
	inLambda := false // the parameters of Python's have commas, and no brackets
	for ; i < len(c.tokens) && !c.closes(i); i = c.next(i) {
		switch t := c.tokens[i]; {
		case t.text == "lambda" && t.kind == sdk.Keyword:
			inLambda = true
		case t.text == ":":
			inLambda = false
		case t.text == "," && !inLambda:
			return i
		}
	}
	return i
}

// arguments cuts some tokens at their commas.
func (c *code) arguments(r tokenRange) []tokenRange {
	var all []tokenRange
	for from := r.from; from < r.to; {
		to := min(c.argumentEnd(from), r.to)
		all = append(all, tokenRange{from, to})
		from = to + 1
	}
	return all
}

func (c *code) startsArgument(i int) bool { return c.opens(i-1) || c.at(i-1).text == "," }
func (c *code) endsArgument(i int) bool   { return c.closes(i) || c.at(i).text == "," }

// isLabel reports whether a token is the keyword of an argument, or the key of an entry.
func (c *code) isLabel(i int) bool {
	mark := c.at(i + 1).text
	inBlock := c.at(c.at(i).parent).text == "{" && mark == "="
	return c.at(i).isWord() && c.at(i).parent >= 0 && c.startsArgument(i) && (mark == "=" || mark == ":") && !inBlock
}

// isPositional reports whether an argument is one value, and neither has a keyword nor spreads.
func (c *code) isPositional(argument tokenRange) bool {
	first, last := c.at(argument.from).text, c.at(argument.to-1).text
	spreads := first == "..." || last == "..." || c.Language.Has(sdk.KeywordArguments) && strings.HasPrefix(first, "*")
	for i := argument.from; i < argument.to; i = c.next(i) {
		spreads = spreads || c.at(i).text == "for" // a generator, which must be the only argument
	}
	return !spreads && !c.isLabel(argument.from)
}

// callAround returns the opening bracket of the innermost call that has the token at i among its arguments, or -1.
// The statements of a function that is passed to it are none of those.
func (c *code) callAround(i int) int {
	open := c.at(i).parent
	if c.closes(i) {
		open = c.at(i).partner
	}
	for c.opens(open) && !c.continuesOperand(open) && c.startsArgument(open) {
		open = c.at(open).parent
	}
	if !c.opens(open) || !c.continuesOperand(open) || c.declsByStart[c.at(open-1).Start] != nil {
		return -1
	}
	return open
}
