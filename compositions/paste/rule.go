package paste

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file makes rules of the names that the user has changed.

// How likely the rest of a block is to follow a rule.
const (
	fromCode      = 0.8
	fromProse     = 0.65
	fromCompanion = 0.6
	doubtful      = 0.3
	// expectedFrom is the confidence from which a guess is shown on this composition's word.
	expectedFrom = 0.5
)

const (
	// maxSwaps bounds the work. A block with more different ones is being rewritten, and not adapted.
	maxSwaps = 16
	// In a block with more lines of the user's own, only a swap in code is followed.
	maxOwnLines = 2
)

// A rule says that some words become others, however they are spelt.
type rule struct {
	from       []string
	to         []part
	example    *example
	confidence float64
	// paired says that the words are a known pair, so that a name with the one is likely to have a twin with the other.
	paired bool
	// unproven says that the rule holds only if it leads to a name that exists. The added word of SetMaxWidth may
	// describe a variant and rename nothing.
	unproven bool
	// isInflected says that the words are another form of the example's, such as its plural.
	isInflected bool
}

// An example is the swap that some rules come from.
type example struct {
	swap
	role   role
	decl   *sdk.Decl // what the new name declares, or nil
	inType bool
	isCall bool // the name is that of a function
	reason string
}

// ownRules returns the rules of the block's own swaps.
func (b *block) ownRules() []rule {
	// Lines with no source were moved, or are all of a file that was replaced. A change of name in them is a rename
	// like any other.
	if !b.IsCopy() {
		return nil
	}
	var examples []*example
	for _, s := range b.swaps {
		// A swap in code says more than the same in a comment, and one at a declaration says most.
		i := slices.IndexFunc(examples, func(x *example) bool { return x.old == s.old && x.now == s.now })
		if i >= 0 && examples[i].role != prose && b.roleAt(s.span.Start) != declaration {
			continue
		}
		switch x := b.exampleOf(s); {
		case x == nil:
		case i >= 0:
			examples[i] = x
		case len(examples) == maxSwaps:
			return nil
		default:
			examples = append(examples, x)
		}
	}
	var rules []rule
	for _, x := range examples {
		rules = append(rules, b.rulesOf(x)...)
	}
	return withoutConflicts(rules)
}

// exampleOf returns nil for a swap from which nothing follows.
func (b *block) exampleOf(s swap) *example {
	if s.rewritten || s.now == "_" || b.isHalfTyped(s) {
		return nil
	}
	x := &example{swap: s, role: b.roleAt(s.span.Start), decl: b.names().declAt[s.span.Start]}
	x.reason = fmt.Sprintf("%s became %s in this copy, at %s", s.old, s.now, b.file.Where(s.span.Start))
	x.isCall = b.isCallAt(s.span.Start)
	switch x.role {
	case prose:
		// An escape such as \x1b is no name. And where much else is new, a changed word is part of that.
		if strings.HasSuffix(b.file.Text[:s.span.Start], `\`) || b.ownLines > maxOwnLines {
			return nil
		}
	case plain:
		// The block goes on declaring the old name, so the user has only chosen another value here.
		if b.names().own[s.old] && b.isInScope(s.now, s.span.Start) {
			return nil
		}
	case keyword:
		if x.inType = b.inType(s.span.Start); !x.inType && !arePaired(s.old, s.now) || isLiteral(s.old) {
			return nil
		}
	}
	if x.role != declaration && b.wasPassedOver(x) {
		return nil
	}
	// Both names were there, and the user has picked the other for this place.
	if x.role != declaration && b.originalWords[s.now] && !arePaired(strings.ToLower(s.old), strings.ToLower(s.now)) {
		return nil
	}
	return x
}

// wasPassedOver reports whether the user has left the old name of an example on the way from their first change down
// to it. The swap is then meant for its own place alone, as when one of several assertions becomes another.
func (b *block) wasPassedOver(x *example) bool {
	line := text.LineStart(b.file.Text, x.span.Start)
	isFirst := !slices.ContainsFunc(b.swaps, func(other swap) bool {
		return other.old == x.old && other.now == x.now && other.span.Start < x.span.Start
	})
	return isFirst && slices.ContainsFunc(b.kept, func(token text.Token) bool {
		isOnTheWay := b.firstChange <= token.Start && token.Start < line
		// People change the code first and its comments later.
		return token.Text == x.old && isOnTheWay && (x.role == prose || !b.isProse(token))
	})
}

// isLiteral reports whether a keyword is a value, which is changed for its own place alone.
func isLiteral(word string) bool {
	return strings.EqualFold(word, "true") || strings.EqualFold(word, "false")
}

// rulesOf returns the rules of one example, the most specific first.
func (b *block) rulesOf(x *example) []rule {
	from, to := partsOf(x.old), partsOf(x.now)
	if len(from) == 0 || len(to) == 0 {
		return nil
	}
	whole := rule{from: lowers(from), to: to, example: x, confidence: fromCode}
	if x.role == prose {
		whole.confidence = fromProse
	}
	if slices.Equal(whole.from, lowers(to)) {
		return []rule{whole} // only the style has changed
	}
	rules := []rule{whole}
	core := whole.core()
	if len(core.from) < len(whole.from) {
		rules = append(rules, core)
	}
	if len(core.from) > 1 && len(core.from) == len(core.to) {
		// minWidth for maxHeight is two changes.
		for i, word := range core.from {
			if arePaired(word, core.to[i].lower) {
				rules = append(rules, core.with(pair{word, core.to[i].lower}))
			}
		}
	}
	if len(core.from) > 1 {
		// A name may be written as one word, as in a host name.
		glued := part{lower: strings.Join(lowers(core.to), "")}
		rules = append(rules, core.with(pair{strings.Join(core.from, ""), glued.lower}))
	}
	for i, r := range rules {
		rules[i].paired = len(r.from) == 1 && len(r.to) == 1 && arePaired(r.from[0], r.to[0].lower)
	}
	for _, r := range slices.Clone(rules) {
		rules = append(rules, r.inflected()...)
		if r.paired {
			rules = append(rules, b.pairedRules(r)...)
		}
	}
	return rules
}

// core returns a rule without the words with which both of its sides begin or end.
func (r rule) core() rule {
	from, to := r.from, r.to
	start := 0
	for start < min(len(from), len(to)) && from[start] == to[start].lower {
		start++
	}
	end := 0
	for start+end < min(len(from), len(to)) && from[len(from)-1-end] == to[len(to)-1-end].lower {
		end++
	}
	if start+end == min(len(from), len(to)) {
		// Words were only added or removed. The word after them tells where, or else the word before.
		if end > 0 {
			end--
		} else {
			start--
		}
		r.unproven = true
	}
	r.from = from[start : len(from)-end]
	r.to = to[start : len(to)-end]
	return r
}

// with returns a rule like r for other words.
func (r rule) with(words pair) rule {
	r.from = []string{words[0]}
	r.to = []part{{lower: words[1]}}
	return r
}

// inflected returns the rule for the other forms of its last word.
func (r rule) inflected() []rule {
	var rules []rule
	for _, form := range inflections(r.from[len(r.from)-1], r.to[len(r.to)-1].lower) {
		other := r
		other.isInflected = true
		other.from = append(slices.Clone(r.from[:len(r.from)-1]), form[0])
		other.to = append(slices.Clone(r.to[:len(r.to)-1]), part{lower: form[1]})
		rules = append(rules, other)
	}
	return rules
}

// pairedRules returns what else follows from putting one word of a pair for the other. A block that has both is
// mirrored, as rotateLeft is to make rotateRight. Otherwise the pairs of the same family change too.
func (b *block) pairedRules(r rule) []rule {
	from, to := r.from[0], r.to[0].lower
	r.confidence = min(r.confidence, fromCompanion)
	var rules []rule
	if b.originalParts[to] {
		rules = append(rules, r.with(pair{to, from}))
	}
	for _, p := range companions(from, to) {
		if b.originalParts[p[0]] && !b.originalParts[p[1]] {
			companion := r.with(p)
			companion.unproven = true // x may be any value
			rules = append(rules, companion)
		}
	}
	return rules
}

// withoutConflicts sorts rules by the number of their words, and drops those for words that the user has changed in
// two ways.
func withoutConflicts(rules []rule) []rule {
	kept := slices.DeleteFunc(slices.Clone(rules), func(r rule) bool {
		return slices.ContainsFunc(rules, func(other rule) bool {
			differs := slices.Equal(r.from, other.from) && !slices.Equal(lowers(r.to), lowers(other.to))
			return differs && other.example != r.example && other.confidence >= r.confidence
		})
	})
	slices.SortStableFunc(kept, func(a, b rule) int { return len(b.from) - len(a.from) })
	return kept
}
