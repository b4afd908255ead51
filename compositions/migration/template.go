package migration

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file makes a template of one example: what the change carries over becomes a hole. Which values a hole takes
// is for the rule to say, from all its examples.

// A holeKind says what a hole stands for.
type holeKind int

const (
	nameHole      holeKind = iota // a member, or a name that is called: Iterator in typing.Iterator
	receiverHole                  // what stands before a member
	operandHole                   // an expression beside an operator or a keyword
	argumentHole                  // one argument
	argumentsHole                 // a run of arguments
	droppedHole                   // an argument that the change removes or replaces
	stringHole                    // a string whose text becomes part of another
)

// noHole marks a part that is a literal token.
const noHole = -1

// A part is one token or one hole of a template.
type part struct {
	hole int
	// source is where the example has it: in the old text for the pattern, and in the new for the replacement.
	source tokenRange
	text   string // of a literal
}

// A template is a pattern and its replacement.
type template struct {
	example              *example
	pattern, replacement []part
	holes                []holeKind
	// values are the example's own tokens for each hole.
	values []tokenRange
	// origins has, for each part of the replacement, the index of the same part in the pattern, or -1.
	origins []int
}

// A templateBuilder looks for the pieces of an example's old text in its new one.
type templateBuilder struct {
	*template
	before, after *code
	// claims has the part of the replacement that begins at each token, and claimed all the tokens of such parts.
	claims  map[int]part
	claimed map[int]bool
}

func templateOf(x *example) *template {
	b := templateBuilder{
		template: &template{example: x},
		before:   x.before,
		after:    x.after,
		claims:   map[int]part{},
		claimed:  map[int]bool{},
	}
	b.addTokens(x.old)
	// A value may be used twice, as in x && x.y. A literal that recurs is more likely chance.
	for hole, value := range b.values {
		for b.holes[hole] >= receiverHole && b.holes[hole] <= argumentHole && b.before.at(value.from).kind == sdk.Identifier {
			at := b.find(value)
			if at < 0 {
				break
			}
			b.claim(hole, tokenRange{at, at + value.size()})
		}
	}
	for i := x.now.from; i < x.now.to; {
		p, isHole := b.claims[i]
		if !isHole {
			p = part{hole: noHole, source: tokenRange{i, i + 1}, text: b.after.at(i).text}
		}
		b.replacement = append(b.replacement, p)
		i = p.source.to
	}
	b.align()
	return b.template
}

// align finds the parts that the replacement keeps in their order.
func (t *template) align() {
	symbols := func(parts []part) []string {
		all := make([]string, len(parts))
		for i, p := range parts {
			all[i] = p.text + strings.Repeat("\x00", p.hole+1)
		}
		return all
	}
	t.origins = slices.Repeat([]int{-1}, len(t.replacement))
	end := text.Hunk{Old: text.Span{Start: len(t.pattern)}, New: text.Span{Start: len(t.replacement)}}
	old, now := 0, 0
	for _, hunk := range append(text.Diff(symbols(t.pattern), symbols(t.replacement)), end) {
		for ; now < hunk.New.Start; now++ {
			t.origins[now] = old
			old++
		}
		old, now = hunk.Old.End, hunk.New.End
	}
}

// find returns where the new text has some old tokens unclaimed, or -1. A whole argument goes before a whole operand,
// and that before the start of one.
func (b *templateBuilder) find(old tokenRange) int {
	best, bestFit := -1, -1
	wanted := b.before.texts(old)
	for from := b.example.now.from; from+len(wanted) <= b.example.now.to; from++ {
		to := from + len(wanted)
		if !b.isFree(from, wanted) || b.after.isSelector(from-1) || b.after.isLabel(from) != b.before.isLabel(old.from) {
			continue
		}
		fit := 0
		if b.after.startsArgument(from) && b.after.endsArgument(to) {
			fit = 2
		} else if !b.after.continuesOperand(to) {
			fit = 1
		}
		if fit > bestFit {
			best, bestFit = from, fit
		}
	}
	return best
}

func (b *templateBuilder) isFree(from int, wanted []string) bool {
	for i, word := range wanted {
		if b.claimed[from+i] || b.after.at(from+i).text != word {
			return false
		}
	}
	return true
}

func (b *templateBuilder) claim(hole int, now tokenRange) {
	b.claims[now.from] = part{hole: hole, source: now}
	for i := now.from; i < now.to; i++ {
		b.claimed[i] = true
	}
}

func (b *templateBuilder) addLiteral(i int) {
	b.pattern = append(b.pattern, part{hole: noHole, source: tokenRange{i, i + 1}, text: b.before.at(i).text})
}

// addHole adds a hole for some old tokens, which stand at an index of the new text, or nowhere if that is -1.
func (b *templateBuilder) addHole(kind holeKind, old tokenRange, at int) {
	hole := len(b.holes)
	b.holes = append(b.holes, kind)
	b.values = append(b.values, old)
	b.pattern = append(b.pattern, part{hole: hole, source: old})
	if at >= 0 {
		b.claim(hole, tokenRange{at, at + old.size()})
	}
}

// addCarried adds a hole for some tokens if the new text has them, or an earlier hole does.
func (b *templateBuilder) addCarried(kind holeKind, old tokenRange) bool {
	if at := b.find(old); at >= 0 {
		b.addHole(kind, old, at)
		return true
	}
	for hole, value := range b.values {
		if b.holes[hole] != nameHole && b.holes[hole] <= argumentHole && b.before.key(value) == b.before.key(old) {
			b.pattern = append(b.pattern, part{hole: hole, source: old})
			return true
		}
	}
	return false
}

func (b *templateBuilder) addTokens(r tokenRange) {
	for i := r.from; i < r.to; {
		operand := tokenRange{i, min(b.before.operandEnd(i), r.to)}
		switch {
		case operand.size() == 0 || b.before.isLabel(i):
			operand.to = i + 1
			b.addLiteral(i)
		case !b.isPlaceholder(operand) || !b.addCarried(operandHole, operand):
			b.addOperand(operand)
		}
		i = operand.to
	}
}

// isPlaceholder reports whether any other operand could stand in the place of one that is carried over.
func (b *templateBuilder) isPlaceholder(operand tokenRange) bool {
	x := b.example
	first := b.before.at(operand.from)
	if slices.Contains(constants, first.text) || operand == x.old {
		return false
	}
	// Where the change adds to an operand, takes a keyword off it or lies near it, that operand is what it is about.
	hasOperator := b.before.binaryLevel(operand.to) != noOperator && operand.to < x.old.to ||
		b.before.binaryLevel(operand.from-1) != noOperator && operand.from > x.old.from
	isInner := b.before.at(operand.from).parent != b.before.at(x.old.from).parent
	isVariable := operand.size() == 1 && first.kind == sdk.Identifier && !b.before.isDistinctive(operand.from)
	return hasOperator || isInner || isVariable
}

func (b *templateBuilder) addOperand(operand tokenRange) {
	i := operand.from
	for end := operand.to - 1; end > operand.from; end-- {
		isLink := b.before.isSelector(end) && b.before.at(end).parent == b.before.at(operand.from).parent
		if isLink && b.addCarried(receiverHole, tokenRange{operand.from, end}) {
			i = end
			break
		}
	}
	for ; i < operand.to; i = b.before.next(i) {
		if !b.before.opens(i) {
			b.addWord(i)
			continue
		}
		b.addLiteral(i)
		b.addArguments(tokenRange{i + 1, b.before.at(i).partner})
		b.addLiteral(b.before.at(i).partner)
	}
}

func (b *templateBuilder) addWord(i int) {
	t := b.before.at(i)
	for at := b.example.now.from; at < b.example.now.to && t.kind == sdk.Identifier; at++ {
		if b.isFree(at, []string{t.text}) {
			b.addHole(nameHole, tokenRange{i, i + 1}, at)
			return
		}
	}
	b.addLiteral(i)
}

func (b *templateBuilder) addArguments(inside tokenRange) {
	arguments := b.before.arguments(inside)
	run := b.onlyRun(arguments)
	for _, argument := range arguments {
		switch {
		case run.size() > 0 && argument.from == run.from:
			b.addHole(argumentsHole, run, b.find(run))
		case argument.from < run.from || argument.from >= run.to:
			b.addArgument(argument)
		}
		if argument.to < inside.to && (argument.to < run.from || argument.to >= run.to) {
			b.addLiteral(argument.to)
		}
	}
}

// onlyRun returns all the arguments that are carried over, if they stay side by side in a list. Else it is empty.
func (b *templateBuilder) onlyRun(arguments []tokenRange) tokenRange {
	carried := slices.DeleteFunc(slices.Clone(arguments), func(a tokenRange) bool {
		return a.size() == 0 || b.find(a) < 0
	})
	if len(carried) == 0 {
		return tokenRange{}
	}
	run := tokenRange{carried[0].from, carried[len(carried)-1].to}
	at := b.find(run)
	if at <= b.example.now.from || !b.after.startsArgument(at) || !b.after.endsArgument(at+run.size()) {
		return tokenRange{}
	}
	return run
}

func (b *templateBuilder) addArgument(argument tokenRange) {
	if argument.size() == 0 || b.addCarried(argumentHole, argument) {
		return
	}
	if b.before.isLabel(argument.from) {
		b.addLiteral(argument.from)
		b.addLiteral(argument.from + 1)
		b.addArgument(tokenRange{argument.from + 2, argument.to})
		return
	}
	if at := b.findString(argument); at >= 0 {
		b.addHole(stringHole, argument, at)
		return
	}
	for i := argument.from; i < argument.to; i++ {
		if b.before.isAtom(i) && b.keeps(i) {
			b.addTokens(argument)
			return
		}
	}
	b.addHole(droppedHole, argument, -1)
}

// keeps reports whether the new text has an old token, unclaimed.
func (b *templateBuilder) keeps(i int) bool {
	for at := b.example.now.from; at < b.example.now.to; at++ {
		if b.isFree(at, []string{b.before.at(i).text}) {
			return true
		}
	}
	return false
}

// findString returns the new string that has the text of an old one in it, as "open: %w" has "open", or -1.
func (b *templateBuilder) findString(argument tokenRange) int {
	old := b.before.at(argument.from)
	if argument.size() != 1 || old.kind != sdk.String || unquoted(old.text) == "" {
		return -1
	}
	for at := b.example.now.from; at < b.example.now.to; at++ {
		now := b.after.at(at)
		if !b.claimed[at] && now.kind == sdk.String && strings.Count(unquoted(now.text), unquoted(old.text)) == 1 {
			return at
		}
	}
	return -1
}

// unquoted returns the text of a string between plain quotes, or "" for any other.
func unquoted(literal string) string {
	if len(literal) < 2 || literal[0] != literal[len(literal)-1] || literal[0] == literal[1] {
		return ""
	}
	return literal[1 : len(literal)-1]
}

// hasLiteral reports whether some parts have a token.
func hasLiteral(parts []part, word string) bool {
	return slices.ContainsFunc(parts, func(p part) bool { return p.text == word })
}

// removesWord reports whether the pattern has a word that the replacement lacks.
func (t *template) removesWord() bool {
	return slices.ContainsFunc(t.pattern, func(p part) bool {
		return text.IsWord(p.text) && !hasLiteral(t.replacement, p.text)
	})
}

// onlyAdds reports whether the replacement has all of the pattern, in order.
func (t *template) onlyAdds() bool {
	kept := 0
	for _, origin := range t.origins {
		if origin >= 0 {
			kept++
		}
	}
	return kept == len(t.pattern)
}

// isValue reports whether a part is a hole for an expression, whose names are none of the template's business.
func (t *template) isValue(p part) bool { return p.hole != noHole && t.holes[p.hole] != nameHole }

// placeIn returns the index of a hole among some parts, or -1.
func placeIn(parts []part, hole int) int {
	return slices.IndexFunc(parts, func(p part) bool { return p.hole == hole })
}
