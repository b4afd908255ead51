package migration

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// This file keeps a rule such as var → const from the variables that it would break. The examples cannot show that
// condition, since it lies in the rest of each variable's scope.

var (
	constantKeywords = []string{"const", "final", "val", "readonly"}
	assignments      = strings.Fields("= += -= *= /= %= **= //= &= |= ^= <<= >>= >>>= &&= ||= ??= ++ --")
)

// breaksConstant reports whether a rule would make a constant of a variable that is assigned, or confine one to its
// block that is used outside it.
func (r *rule) breaksConstant(m match) bool {
	adds := func(word string) bool { return hasLiteral(r.replacement, word) && !hasLiteral(r.pattern, word) }
	freezes := slices.ContainsFunc(constantKeywords, adds)
	confines := hasLiteral(r.pattern, "var") && (freezes || adds("let"))
	if !freezes && !confines {
		return false
	}
	statement := tokenRange{m.from, m.statementEnd(m.from)}
	for i := statement.from; i < statement.to; i++ {
		d := m.declsByStart[m.at(i).Start]
		// What the value declares, such as a function's parameters, lies in scopes of its own.
		if d == nil || !m.Facts.Scopes[d.Scope].Has(m.span().Start) {
			continue
		}
		if freezes && m.isAssigned(d, i, statement) || confines && m.leavesBlock(d, statement) {
			return true
		}
	}
	return false
}

// statementEnd returns the index past the statement, or the parameter, that has the token i.
func (c *code) statementEnd(i int) int {
	for i = c.next(i); i < len(c.tokens) && !c.closes(i) && c.at(i).text != ";"; i = c.next(i) {
		if c.at(i).startsLine && c.endsOperand(i-1) && !c.isSelector(i) {
			break
		}
	}
	return i
}

// usesOf returns the tokens that name a declaration. A field is also reached as a member.
func (c *code) usesOf(d *sdk.Decl) []int {
	if c.usesByDecl == nil {
		c.usesByDecl = map[*sdk.Decl][]sdk.Use{}
		for _, use := range c.Facts.Uses {
			if use.Decl >= 0 {
				c.usesByDecl[&c.Facts.Decls[use.Decl]] = append(c.usesByDecl[&c.Facts.Decls[use.Decl]], use)
				continue
			}
			for _, field := range c.declsByName[use.In(c.Text)] {
				if field.IsMember() {
					c.usesByDecl[field] = append(c.usesByDecl[field], use)
				}
			}
		}
	}
	var tokens []int
	for _, use := range c.usesByDecl[d] {
		tokens = append(tokens, c.rangeOf(use.Span).from)
	}
	return tokens
}

// isAssigned reports whether a variable, which a statement declares at the token i, gets a value anywhere else.
func (c *code) isAssigned(d *sdk.Decl, i int, statement tokenRange) bool {
	// A pattern or a type may stand between the name and its value.
	for c.at(i).parent >= statement.from {
		i = c.at(i).parent
	}
	hasValue := d.Kind != sdk.Variable
	for ; i < statement.to && c.at(i).text != ","; i = c.next(i) {
		isLoop := c.at(statement.from-2).text == "for" && slices.Contains([]string{"of", "in", ":"}, c.at(i).text)
		hasValue = hasValue || c.at(i).text == "=" || isLoop
	}
	return !hasValue || slices.ContainsFunc(c.usesOf(d), c.isTarget)
}

// isTarget reports whether the name at i is assigned to, alone or in a pattern such as [a, b] = [b, a].
func (c *code) isTarget(i int) bool {
	if before := c.at(i - 1).text; before == "++" || before == "--" {
		return !c.continuesOperand(i + 1)
	}
	if c.at(i-2).text == "for" && (c.at(i+1).text == "of" || c.at(i+1).text == "in") {
		return true
	}
	open := c.at(i).parent
	if c.opens(open) && !c.continuesOperand(open) && c.endsArgument(i+1) && c.at(c.next(open)).text == "=" {
		return true
	}
	return slices.Contains(assignments, c.at(i+1).text)
}

// leavesBlock reports whether a variable is declared twice, or used before its statement or after its block.
func (c *code) leavesBlock(d *sdk.Decl, statement tokenRange) bool {
	end := len(c.tokens)
	if open := c.at(statement.from).parent; c.opens(open) {
		end = c.next(open)
		if c.at(open).text == "(" { // the head of a loop
			end = c.statementEnd(end)
		}
	}
	isTwin := func(other *sdk.Decl) bool { return other != d && other.Scope == d.Scope }
	isOutside := func(i int) bool {
		// A function above may well be called later.
		runsBefore := i < statement.from && c.Facts.FunctionAt(c.at(i).Start) == c.Facts.FunctionAt(d.NameSpan.Start)
		return runsBefore || i >= end || i < c.at(statement.from).parent
	}
	return slices.ContainsFunc(c.declsByName[d.Name], isTwin) || slices.ContainsFunc(c.usesOf(d), isOutside)
}
