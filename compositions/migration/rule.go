package migration

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file groups the examples by the template that explains them, and narrows that to what they have shown.

// A rule is a template, and the conditions under which it holds.
type rule struct {
	*template
	// examples are newest first, and matches has the pattern's match in each.
	examples []*example
	matches  []match
	// seen has, for each hole, the keys of its values in the examples. Only an open hole takes others.
	seen []map[string]bool
	open []bool
	// lengths has, for each run of arguments, how many the examples had. It is nil where any number will do.
	lengths []map[int]bool
	// oldNames and newNames have what each name of the pattern and of the replacement stands for in the examples.
	oldNames, newNames map[string][]binding
	// callees are the functions that a changed keyword belongs to.
	callees map[string]bool
	// followedBy is a token that must come next, or "".
	followedBy string
	// looseness is that of the replacement, if it may need brackets where the pattern did not.
	looseness int
}

// learn returns a rule for each change that the examples show at least so often, the newest first.
func learn(examples []*example, least int) []*rule {
	wholes := slices.DeleteFunc(slices.Clone(examples), func(x *example) bool { return x.whole != nil })
	var candidates []*rule
	for _, x := range wholes {
		// What the user has only accepted adds to a rule, and starts none.
		if !x.edit.FromGuess {
			candidates = append(candidates, ruleOf(templateOf(x), wholes))
		}
	}
	// One example can be read in several ways, as f(0, 0) can. The reading that explains most is the right one.
	// Of equal ones, that with the fewest line breaks has the plainest layout.
	slices.SortStableFunc(candidates, func(a, b *rule) int {
		return cmp.Or(len(b.examples)-len(a.examples), a.lineBreaks()-b.lineBreaks())
	})
	var rules []*rule
	left := slices.Clone(examples)
	for _, candidate := range candidates {
		if !slices.Contains(left, candidate.example) {
			continue
		}
		r := ruleOf(candidate.template, left)
		if len(r.examples) < least {
			continue
		}
		left = slices.DeleteFunc(left, func(x *example) bool {
			return slices.Contains(r.examples, x) || slices.Contains(r.examples, x.whole)
		})
		r.narrow()
		rules = append(rules, r)
	}
	slices.SortStableFunc(rules, func(a, b *rule) int {
		return slices.Index(examples, a.examples[0]) - slices.Index(examples, b.examples[0])
	})
	return rules
}

// ruleOf returns a rule with those of some examples that a template explains.
func ruleOf(t *template, examples []*example) *rule {
	r := &rule{template: t}
	for _, x := range examples {
		if m, ok := t.explain(x); ok {
			r.examples = append(r.examples, x)
			r.matches = append(r.matches, m)
		}
	}
	// Its own example may have a value that no hole takes. The others then show nothing of its rule.
	if !slices.Contains(r.examples, t.example) {
		return &rule{template: t}
	}
	return r
}

func (t *template) lineBreaks() int {
	breaks := 0
	for _, p := range t.replacement[1:] {
		if t.example.after.at(p.source.from).startsLine {
			breaks++
		}
	}
	return breaks
}

func (r *rule) narrow() {
	r.seen = make([]map[string]bool, len(r.holes))
	r.open = make([]bool, len(r.holes))
	r.lengths = make([]map[int]bool, len(r.holes))
	for hole := range r.holes {
		r.seen[hole] = map[string]bool{}
		for _, m := range r.matches {
			r.seen[hole][m.key(r.valueOf(m, hole))] = true
		}
		r.open[hole] = r.isOpen(hole)
		if r.holes[hole] == argumentsHole {
			r.lengths[hole] = r.lengthsOf(hole)
		}
	}
	r.oldNames = map[string][]binding{}
	r.newNames = map[string][]binding{}
	r.callees = map[string]bool{}
	for i, m := range r.matches {
		for _, at := range r.fixedTokens(m) {
			r.oldNames[m.at(at).text] = append(r.oldNames[m.at(at).text], m.bindingAt(at))
		}
		r.noteNewNames(r.examples[i], m)
		r.callees[m.calleeAround()] = true
	}
	r.followedBy = r.commonSuccessor()
	r.looseness = r.newLooseness()
}

// isOpen reports whether a hole takes values that no example had.
func (r *rule) isOpen(hole int) bool {
	varies := len(r.seen[hole]) > 1
	index := placeIn(r.pattern, hole)
	switch r.holes[hole] {
	case droppedHole:
		// A function that is dropped has a meaning which the new text keeps: map(|&x| x) is copied(), and map(f) is not.
		return varies && !r.declaresIn(hole)
	case receiverHole:
		return varies && !r.hasModuleAt(index)
	case nameHole:
		// If settings takes the place of config before two members, it does so before all. What one module shares
		// with another must be shown for each name: os has ioutil's ReadFile, and lacks its ReadAll.
		isLast := index == len(r.pattern)-1 && index >= 2 && r.example.before.isSelector(r.pattern[index-1].source.from)
		return varies && isLast && r.pattern[index-2].hole == noHole && r.removesWord() && r.isOnVariables()
	}
	return true
}

// declaresIn reports whether the value of a hole declares a name in each example, as a function literal does.
func (r *rule) declaresIn(hole int) bool {
	return !slices.ContainsFunc(r.matches, func(m match) bool {
		value := r.valueOf(m, hole)
		isDeclared := func(t token) bool { return m.declsByStart[t.Start] != nil }
		return !slices.ContainsFunc(m.tokens[value.from:value.to], isDeclared)
	})
}

// hasModuleAt reports whether a part of the pattern is a module or a class in some example.
func (r *rule) hasModuleAt(index int) bool {
	return slices.ContainsFunc(r.matches, func(m match) bool {
		value := m.parts[index]
		return m.bindingAt(value.from).isModule() && !slices.Contains(m.texts(value), "(")
	})
}

func (r *rule) isOnVariables() bool {
	return !slices.ContainsFunc(r.matches, func(m match) bool {
		kind := m.bindingAt(m.from).kind
		return kind == importedName || kind == freeName
	})
}

// lengthsOf returns how many arguments a run may have. Another number is mostly another overload:
// assertTrue(message, x) does not follow assertTrue(x).
func (r *rule) lengthsOf(hole int) map[int]bool {
	lengths := map[int]bool{}
	for _, m := range r.matches {
		lengths[len(m.arguments(r.valueOf(m, hole)))] = true
	}
	before, after := r.example.before, r.example.after
	old, now := r.values[hole], r.replacement[placeIn(r.replacement, hole)].source
	keepsCallee := r.fillsBrackets(hole) && before.at(old.from-2).text == after.at(now.from-2).text
	endsNewCall := now.to == r.example.now.to-1 && before.closes(old.to) && r.removesWord()
	hasKeyword := func(c *code, end int) bool { return c.at(end).text == "," && c.isLabel(end+1) }
	if len(lengths) > 1 || keepsCallee || endsNewCall || hasKeyword(after, now.to) || hasKeyword(before, old.to) {
		return nil
	}
	return lengths
}

// fixedTokens returns the words of a match that the rule prescribes.
func (r *rule) fixedTokens(m match) []int {
	var fixed []int
	for index, p := range r.pattern {
		isFixed := p.hole == noHole || !r.open[p.hole] && r.holes[p.hole] <= receiverHole
		// A variable's name is no condition for a receiver, whose type may speak for it.
		isVariable := p.hole != noHole && r.holes[p.hole] == receiverHole && !r.seen[p.hole][m.key(m.parts[index])]
		if at := m.parts[index].from; isFixed && !isVariable && m.at(at).isWord() {
			fixed = append(fixed, at)
		}
	}
	return fixed
}

// writtenNames returns the plain names that the replacement brings to a match.
func (r *rule) writtenNames(m match) []string {
	var names []string
	after := r.example.after
	for _, p := range r.replacement {
		b := after.bindingAt(p.source.from)
		isOwn := b.kind == declaredName || b.kind == localName && r.declares(b.name) // as a lambda's parameter is
		if r.isValue(p) || b.kind == noName || isOwn {
			continue
		}
		if p.hole == noHole {
			names = append(names, p.text)
		} else if value := r.valueOf(m, p.hole); m.bindingAt(value.from).kind == noName {
			names = append(names, m.at(value.from).text)
		}
	}
	return names
}

// declares reports whether the replacement declares a name.
func (t *template) declares(name string) bool {
	span := t.example.after.spanOf(t.example.now)
	return slices.ContainsFunc(t.example.after.declsByName[name], func(d *sdk.Decl) bool {
		return span.Contains(d.NameSpan)
	})
}

func (r *rule) noteNewNames(x *example, m match) {
	for _, name := range r.writtenNames(m) {
		r.newNames[name] = append(r.newNames[name], x.after.lookUp(name, x.after.at(x.now.from).Start))
	}
}

// calleeAround returns the name of the function that a match is an argument of, or "".
func (m match) calleeAround() string {
	return m.at(m.callAround(m.from) - 1).text
}

// commonSuccessor returns the token after all the examples, if it belongs to the change: the bracket that makes a
// member a method, or None in == None.
func (r *rule) commonSuccessor() string {
	first := r.matches[0]
	next := first.at(first.to)
	if slices.ContainsFunc(r.matches, func(m match) bool { return m.at(m.to).text != next.text }) {
		return ""
	}
	isMethod := next.text == "(" && (first.isSelector(first.to-2) || first.closes(first.to-1)) && !r.hasModuleAt(0)
	isMethod = isMethod || next.text == "(" && first.at(first.from).text == "new"
	isLiteral := slices.Contains(constants, next.text) || next.kind == sdk.Number || next.kind == sdk.String
	if isMethod || isLiteral && first.binaryLevel(first.to-1) != noOperator {
		return next.text
	}
	return ""
}

// isExpression reports whether the pattern is one, and not a keyword or a bare operator.
func (t *template) isExpression() bool {
	before, old := t.example.before, t.example.old
	return !t.example.isVague && before.expressionEnd(old.from, noOperator) >= old.to && before.endsOperand(old.to-1)
}

func (r *rule) newLooseness() int {
	after := r.example.after
	level := operandLevel
	for _, p := range r.replacement[:len(r.replacement)-1] { // a last operator is a suffix, as Rust's ? is
		at := p.source.from
		if p.hole == noHole && after.at(at).parent == after.at(r.example.now.from).parent && after.at(at).partner < 0 &&
			levelOf(p.text) != noOperator && !after.continuesOperand(at) {
			level = min(level, levelOf(p.text))
		}
	}
	didWithout := slices.ContainsFunc(r.matches, func(m match) bool {
		left, right := m.pullAround(m.tokenRange)
		return needsBrackets(level, left, right)
	})
	if !r.isExpression() || didWithout || level >= r.example.before.looseness(r.example.old) {
		return noOperator
	}
	return level
}

// name returns the rule as the user reads it: assertEquals(a, b) → assertThat(b).isEqualTo(a).
func (r *rule) name() string {
	labels := make([]string, len(r.holes))
	letter := 'a'
	for hole, kind := range r.holes {
		values := slices.Sorted(maps.Keys(r.seen[hole]))
		switch {
		case kind == argumentsHole && !r.lengths[hole][1]:
			labels[hole] = "…"
		case r.open[hole]:
			labels[hole] = string(letter)
			letter++
		case len(values) == 1:
			labels[hole] = text.Squeeze(r.example.before.spanOf(r.values[hole]).In(r.example.before.Text))
		default:
			labels[hole] = "{" + strings.ReplaceAll(strings.Join(values, "|"), " ", "") + "}"
		}
	}
	write := func(c *code, parts []part) string {
		var out strings.Builder
		for i, p := range parts {
			if i > 0 && !c.isJoined(p.source.from) && !c.opens(p.source.from-1) && !c.closes(p.source.from) {
				out.WriteString(" ")
			}
			out.WriteString(p.text)
			if p.hole != noHole {
				out.WriteString(labels[p.hole])
			}
		}
		return out.String()
	}
	return write(r.example.before, r.pattern) + " → " + write(r.example.after, r.replacement)
}
