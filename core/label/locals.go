package label

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// This file pairs the parameters and variables of two versions of a function.

func localsOf(f *decl) []*decl {
	return slices.DeleteFunc(slices.Clone(f.children), func(d *decl) bool { return !d.isLocal() })
}

// role is the way in which a parameter takes its argument, as far as a rename must keep it; -1 for a variable.
func (d *decl) role() sdk.ParamKind {
	if d.Kind != sdk.Parameter {
		return -1
	}
	for _, p := range d.parent.Params {
		if p.Name == d.Name && p.Kind != sdk.Optional && p.Kind != sdk.KeywordOnly {
			return p.Kind
		}
	}
	return sdk.Positional
}

// strayVotes finds the lines that differ in one name alone, wherever they have gone.
func strayVotes(was, is []*line) map[swap]bool {
	votes := map[swap]bool{}
	if len(was)*len(is) > maxLinePairs {
		return nil
	}
	for _, a := range was {
		for _, b := range is {
			if len(a.words) < 5 || !sameShape(a, b) {
				continue
			}
			differing := map[swap]bool{}
			for i, word := range a.words {
				if word != b.words[i] {
					differing[swap{word, b.words[i]}] = true
				}
			}
			for s := range differing {
				votes[s] = votes[s] || len(differing) == 1
			}
		}
	}
	return votes
}

func matchLocals(old, now *decl) {
	was, is := localsOf(old), localsOf(now)
	if len(was)*len(is) > maxLinePairs {
		return
	}
	removed, added := changedLines(old, now)
	votes, declared := map[swap]float64{}, map[[2]int]bool{}
	for _, s := range swapsIn(removed, added) {
		votes[s.swap] += 0.5 + 0.5*yes(s.pure)
		declared[[2]int{s.from, s.to}] = true
	}
	for s, found := range strayVotes(removed, added) {
		votes[s] = max(votes[s], 1.1*yes(found))
	}
	var pairings []pairing
	for i, d := range was {
		for j, o := range is {
			nearness := -0.01 * float64(max(i-j, j-i))
			inPlace := declared[[2]int{d.NameSpan.Start, o.NameSpan.Start}]
			// Its uses speak for a rename, and so do its place and its name. Another type speaks against, and so does a reshaped signature.
			evidence := min(votes[swap{d.Name, o.Name}], 6) + 0.5*yes(inPlace) + akin(d, o) -
				0.75*yes(d.written() != o.written()) - 0.5*yes(d.Kind == sdk.Parameter && (len(old.Params) != len(now.Params) || old.Name != now.Name))
			switch {
			case d.Name == o.Name:
				pairings = append(pairings, pairing{d, o, 10 + likeness(d, o) + nearness})
			case d.role() == o.role() && votes[swap{d.Name, o.Name}] > 0 && evidence >= 1.1:
				pairings = append(pairings, pairing{d, o, evidence + nearness})
			}
		}
	}
	settle(pairings)
}
