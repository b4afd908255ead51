package migration

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file cuts edits into examples. The tokens that differ are seldom a rule by themselves: "typing ." is deleted
// in typing.Iterator, and ", strict=True" is added in a call of zip. So each is widened to what it belongs to.

const (
	// An edit of more tokens is read line by line, and a longer example is new writing.
	maxEditTokens    = 300
	maxExampleTokens = 400
	// maxNeighbours is how far on each side a word is looked for, for a change that has none of its own.
	maxNeighbours = 3
)

// A stretch is some tokens of a file before the edits, and those that stand in their place now.
type stretch struct{ old, now tokenRange }

func (s stretch) join(later stretch) stretch {
	return stretch{tokenRange{s.old.from, later.old.to}, tokenRange{s.now.from, later.now.to}}
}

// An example is one change that the user has made.
type example struct {
	stretch
	before, after *code
	edit          sdk.Edit
	// hunks are the tokens that differ.
	hunks []stretch
	// whole, unless nil, is the example that it is one hunk of. Such a part can follow a rule, but is no model for one.
	whole *example
	// needsCall says that it concerns a keyword of an argument, which means something only to one function.
	needsCall bool
	// isVague says that only the words near it tell its place.
	isVague bool
}

// examplesIn returns the examples of one edit.
func examplesIn(r sdk.Revision, before, after *code, e sdk.Edit) []*example {
	var merged, parts []*example
	for _, hunk := range hunksOf(r, before, after, e) {
		x := widened(before, after, e, hunk)
		if x.isValid() {
			parts = append(parts, new(*x))
		}
		// A change of a call's name and one of its arguments are one change.
		for len(merged) > 0 && merged[len(merged)-1].meets(x) {
			x = widened(before, after, e, slices.Concat(merged[len(merged)-1].hunks, x.hunks)...)
			merged = merged[:len(merged)-1]
		}
		merged = append(merged, x)
	}
	for _, part := range parts {
		hasPart := func(x *example) bool { return slices.Contains(x.hunks, part.hunks[0]) }
		part.whole = merged[slices.IndexFunc(merged, hasPart)]
	}
	parts = slices.DeleteFunc(parts, func(part *example) bool { return part.stretch == part.whole.stretch })
	merged = slices.DeleteFunc(merged, func(x *example) bool { return !x.isValid() })
	return append(merged, parts...)
}

// hunksOf returns the runs of tokens in which an edit differs.
func hunksOf(r sdk.Revision, before, after *code, e sdk.Edit) []stretch {
	replaced := r.Replaced(e)
	units := []stretch{{before.rangeOf(replaced), after.rangeOf(e.Span)}}
	isPair := func(b sdk.Block) bool { return !b.Old.Empty() && !b.New.Empty() }
	isRewrapped := slices.ContainsFunc(e.Blocks, func(b sdk.Block) bool { return !isPair(b) })
	if !isRewrapped || units[0].old.size()+units[0].now.size() > maxEditTokens {
		units = nil
		for _, b := range e.Blocks {
			if isPair(b) {
				old, now := before.rangeOf(b.Old.Shift(replaced.Start)), after.rangeOf(b.New.Shift(e.Span.Start))
				units = append(units, stretch{old, now})
			}
		}
	}
	var hunks []stretch
	for _, unit := range units {
		if unit.old.size()+unit.now.size() > maxEditTokens {
			continue
		}
		for _, h := range text.Diff(before.texts(unit.old), after.texts(unit.now)) {
			old := tokenRange{unit.old.from + h.Old.Start, unit.old.from + h.Old.End}
			now := tokenRange{unit.now.from + h.New.Start, unit.now.from + h.New.End}
			hunks = append(hunks, stretch{old, now})
		}
	}
	return hunks
}

func (x *example) meets(later *example) bool {
	return later.old.from < x.old.to || later.now.from < x.now.to
}

// widened returns the example of some hunks, with as much around them as a rule needs.
func widened(before, after *code, e sdk.Edit, hunks ...stretch) *example {
	x := &example{stretch: hunks[0].join(hunks[len(hunks)-1]), before: before, after: after, edit: e, hunks: hunks}
	x.balance()
	x.takeOperand()
	if x.standsAlone() || x.takeLabel() || x.takeCall() {
		return x
	}
	x.takeNeighbours()
	return x
}

// grow takes in more tokens on each side. Outside the hunks, the two texts run side by side.
func (x *example) grow(left, right int) {
	left = min(left, x.old.from, x.now.from)
	right = min(right, len(x.before.tokens)-x.old.to, len(x.after.tokens)-x.now.to)
	x.old = tokenRange{x.old.from - left, x.old.to + right}
	x.now = tokenRange{x.now.from - left, x.now.to + right}
}

// missingBrackets returns how many tokens a range lacks on each side to hold both halves of its brackets.
func (c *code) missingBrackets(r tokenRange) (left, right int) {
	for _, t := range c.tokens[r.from:r.to] {
		if t.partner >= 0 {
			left = max(left, r.from-t.partner)
			right = max(right, t.partner+1-r.to)
		}
	}
	return left, right
}

func (x *example) balance() {
	for range maxNeighbours {
		left, right := x.before.missingBrackets(x.old)
		leftNow, rightNow := x.after.missingBrackets(x.now)
		x.grow(max(left, leftNow), max(right, rightNow))
	}
}

// changed returns the side that has tokens, of an example that only adds or only removes.
func (x *example) changed() (c *code, r tokenRange, ok bool) {
	if x.old.size() == 0 {
		return x.after, x.now, true
	}
	return x.before, x.old, x.now.size() == 0
}

// takeOperand takes in the receiver of a changed member, the member of a changed qualifier, and the operand beside
// an operator or a keyword that comes or goes.
func (x *example) takeOperand() {
	before, after := x.before, x.after
	c, r, oneSided := x.changed()
	isListItem := oneSided && (c.at(r.from).text == "," || c.at(r.to-1).text == ",")
	isSuffix := oneSided && !isListItem && c.binaryLevel(r.from) != noOperator
	isChained := x.old.size() > 0 && before.continuesOperand(x.old.from) ||
		x.now.size() > 0 && after.continuesOperand(x.now.from)
	if isSuffix || isChained {
		x.grow(x.old.from-before.operandStart(x.old.from), 0)
	}

	// A diff may cut a.b.c → a.c at either dot.
	isQualifier := before.isSelector(x.old.to) && before.at(x.old.to-1).isWord() &&
		(oneSided || x.old.size() == 1 || before.bindingAt(x.old.from).isModule())
	switch {
	case before.isSelector(x.old.to-1) || after.isSelector(x.now.to-1):
		x.grow(0, 1)
	case isQualifier:
		x.grow(0, 2)
	case oneSided && !isListItem && !isSuffix && !isChained && !before.at(x.old.to).startsLine:
		x.grow(0, before.calleeEnd(x.old.to)-x.old.to)
	}
	x.balance()
}

// calleeEnd returns the index past the dotted name at i and its first brackets, or i if no name is there.
func (c *code) calleeEnd(i int) int {
	if !c.at(i).isWord() {
		return i
	}
	end := c.operandEnd(i)
	for at := i; at < end; at++ {
		if c.opens(at) {
			return c.next(at)
		}
	}
	return end
}

// standsAlone reports whether the example has what tells its places from others: a name, a keyword or an operator.
func (x *example) standsAlone() bool {
	if x.old.size() == 0 || x.now.size() == 0 || x.before.isLabel(x.old.from) {
		return false
	}
	for i := x.old.from; i < x.old.to; i++ {
		if x.before.isDistinctive(i) || x.before.binaryLevel(i) != noOperator {
			return true
		}
	}
	return false
}

// isDistinctive reports whether a token is a word that means the same throughout a project.
func (c *code) isDistinctive(i int) bool {
	t := c.at(i)
	if !t.isWord() || slices.Contains(constants, t.text) || slices.Contains(primitiveTypes, t.text) {
		return false
	}
	kind := c.bindingAt(i).kind
	return kind != localName && kind != declaredName && !slices.Contains(c.Language.Self, t.text)
}

// takeLabel takes in the keyword of the argument that has changed.
func (x *example) takeLabel() bool {
	label := x.old.from - 2
	if x.before.isLabel(x.old.from) && x.after.isLabel(x.now.from) && x.old.size() == 1 {
		label = x.old.from
	}
	if x.now.size() == 0 || x.old.size() == 0 || !x.before.isLabel(label) || x.before.callAround(label) < 0 {
		return false
	}
	x.grow(x.old.from-label, max(0, label+2-x.old.to))
	x.needsCall = true
	return true
}

// takeCall takes in the call among whose arguments the change lies.
func (x *example) takeCall() bool {
	open := x.before.callAround(x.old.from)
	if open < 0 {
		return false
	}
	x.grow(x.old.from-x.before.operandStart(open), max(0, x.before.next(open)-x.old.to))
	return true
}

// takeNeighbours takes in the nearest word on each side, within the line and its brackets.
func (x *example) takeNeighbours() {
	c := x.before
	isBorder := func(i int) bool { return c.at(i).partner >= 0 || c.at(i).text == "," || c.at(i).text == ";" }
	for n := 0; n < maxNeighbours && !c.at(x.old.from).startsLine && !isBorder(x.old.from-1); n++ {
		x.grow(max(1, x.old.from-c.operandStart(x.old.from)), 0)
		if c.at(x.old.from).kind != sdk.Punctuation {
			break
		}
	}
	for n := 0; n < maxNeighbours && !c.at(x.old.to).startsLine && !isBorder(x.old.to); n++ {
		x.grow(0, max(1, c.calleeEnd(x.old.to)-x.old.to))
		if c.endsOperand(x.old.to-1) || c.at(x.old.to-1).isWord() {
			break
		}
	}
	x.isVague = true
}

// isValid reports whether the example is a change within a statement, with nothing but its hunks changed.
func (x *example) isValid() bool {
	if x.old.size() == 0 || x.now.size() == 0 || x.old.size()+x.now.size() > maxExampleTokens {
		return false
	}
	if slices.ContainsFunc(x.hunks, x.isWholeStatement) || x.before.Facts.InImport(x.before.at(x.old.from).Start) {
		return false
	}
	first, last := x.hunks[0], x.hunks[len(x.hunks)-1]
	sameHead := x.before.key(tokenRange{x.old.from, first.old.from}) == x.after.key(tokenRange{x.now.from, first.now.from})
	sameTail := x.before.key(tokenRange{last.old.to, x.old.to}) == x.after.key(tokenRange{last.now.to, x.now.to})
	return sameHead && sameTail && x.before.isBalanced(x.old) && x.after.isBalanced(x.now)
}

func (c *code) isBalanced(r tokenRange) bool {
	left, right := c.missingBrackets(r)
	return left == 0 && right == 0
}

// isWholeStatement reports whether a hunk adds or removes lines that are no arguments.
func (x *example) isWholeStatement(hunk stretch) bool {
	c, r := x.before, hunk.old
	if r.size() == 0 {
		c, r = x.after, hunk.now
	} else if hunk.now.size() > 0 {
		return false
	}
	return c.at(r.from).startsLine && c.at(r.to).startsLine && c.callAround(r.from) < 0 && !c.isSelector(r.from)
}
