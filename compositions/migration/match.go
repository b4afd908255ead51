package migration

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// This file lays a pattern over tokens. It looks at their shape alone.

// A match is a place that has the shape of a pattern.
type match struct {
	*code
	tokenRange
	// parts has the tokens of each part of the pattern.
	parts []tokenRange
}

// valueOf returns the tokens that a hole has in a match.
func (t *template) valueOf(m match, hole int) tokenRange { return m.parts[placeIn(t.pattern, hole)] }

// firstFixed returns the index of the part by which matches are found: the first that is a single token.
// It is -1 if more than one hole comes before that.
func (t *template) firstFixed() int {
	first := slices.IndexFunc(t.pattern, func(p part) bool { return !t.isValue(p) })
	if first > 1 {
		return -1
	}
	return first
}

// matchAt returns the match that has its first fixed part at the token i.
func (t *template) matchAt(c *code, i int) (match, bool) {
	m := match{code: c, tokenRange: tokenRange{from: i}}
	if t.firstFixed() == 1 {
		m.from = c.operandStart(i)
		if t.holes[t.pattern[0].hole] == operandHole {
			m.from = c.expressionStart(i, t.levelBeside(0))
		}
		if m.from == i {
			return m, false
		}
		m.parts = []tokenRange{{m.from, i}}
	}
	parts, ok := t.matchRest(c, i, m.parts)
	if !ok || c.isSelector(m.from-1) {
		return m, false
	}
	m.parts = parts
	m.to = parts[len(parts)-1].to
	return m, true
}

// matchRest matches the parts that follow those that are done, from the token i on.
func (t *template) matchRest(c *code, i int, done []tokenRange) ([]tokenRange, bool) {
	index := len(done)
	if index == len(t.pattern) {
		return done, true
	}
	p := t.pattern[index]
	for _, end := range t.endsOf(c, i, index) {
		value := tokenRange{i, end}
		if first := placeIn(t.pattern, p.hole); p.hole != noHole && first < index && c.key(done[first]) != c.key(value) {
			continue
		}
		if parts, ok := t.matchRest(c, end, append(done, value)); ok {
			return parts, true
		}
	}
	return nil, false
}

// endsOf returns where a part of the pattern can end if it begins at the token i.
func (t *template) endsOf(c *code, i, index int) []int {
	p := t.pattern[index]
	endIf := func(fits bool, end int) []int {
		if fits && end > i {
			return []int{end}
		}
		return nil
	}
	if p.hole == noHole {
		// In JSX, class is a keyword, an attribute or plain text.
		return endIf(c.at(i).text == p.text && c.at(i).kind == t.example.before.at(p.source.from).kind, i+1)
	}
	switch t.holes[p.hole] {
	case nameHole:
		return endIf(c.at(i).isWord(), i+1)
	case stringHole:
		own := t.example.before.at(p.source.from).text
		return endIf(c.at(i).kind == sdk.String && unquoted(c.at(i).text) != "" && c.at(i).text[0] == own[0], i+1)
	case operandHole:
		return endIf(true, c.expressionEnd(i, t.levelBeside(index)))
	case receiverHole:
		return c.linksOf(i)
	case argumentsHole:
		return c.argumentEnds(i, t.fillsBrackets(p.hole))
	}
	return endIf(true, c.argumentEnd(i))
}

// linksOf returns the ends of the receivers within the operand at i.
func (c *code) linksOf(i int) []int {
	var links []int
	for at, end := i, c.operandEnd(i); at < end; at = c.next(at) {
		if at > i && c.isSelector(at) {
			links = append(links, at)
		}
	}
	return links
}

// argumentEnds returns the end of each argument from the one at i on.
func (c *code) argumentEnds(i int, mayBeEmpty bool) []int {
	var ends []int
	for from := i; ; from = ends[len(ends)-1] + 1 {
		end := c.argumentEnd(from)
		if end > from || mayBeEmpty {
			ends = append(ends, end)
		}
		if end == from || c.at(end).text != "," {
			return ends
		}
	}
}

// levelBeside returns the level of the tighter of the operators on both sides of a part of the pattern.
func (t *template) levelBeside(index int) int {
	level := noOperator
	for _, p := range t.pattern[max(0, index-1):min(len(t.pattern), index+2)] {
		level = max(level, levelOf(p.text))
	}
	return level
}

// fillsBrackets reports whether a run of arguments is the whole list, before the change and after it.
func (t *template) fillsBrackets(hole int) bool {
	fills := func(c *code, r tokenRange) bool { return c.opens(r.from-1) && c.closes(r.to) }
	return fills(t.example.before, t.values[hole]) &&
		fills(t.example.after, t.replacement[placeIn(t.replacement, hole)].source)
}

// explain returns the match by which a template makes the change of another example, if it does.
func (t *template) explain(x *example) (match, bool) {
	first := t.firstFixed()
	for i := x.old.from; first >= 0 && i < x.old.to && (first == 1 || i == x.old.from); i++ {
		m, ok := t.matchAt(x.before, i)
		if ok && m.tokenRange == x.old && t.gives(m, x.after.texts(x.now)) {
			return m, true
		}
	}
	return match{}, false
}

// gives reports whether the replacement for a match has some tokens. A value may have got brackets.
func (t *template) gives(m match, wanted []string) bool {
	for _, p := range t.replacement {
		tokens := []string{p.text}
		if p.hole != noHole {
			tokens = m.texts(t.valueOf(m, p.hole))
		}
		if p.hole != noHole && t.holes[p.hole] == stringHole {
			tokens[0] = t.stringFor(p, tokens[0])
		}
		if t.isValue(p) && !hasPrefix(wanted, tokens) {
			tokens = slices.Concat([]string{"("}, tokens, []string{")"})
		}
		if !hasPrefix(wanted, tokens) {
			return false
		}
		wanted = wanted[len(tokens):]
	}
	return len(wanted) == 0
}

func hasPrefix(tokens, prefix []string) bool {
	return len(tokens) >= len(prefix) && slices.Equal(tokens[:len(prefix)], prefix)
}
