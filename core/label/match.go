package label

import (
	"cmp"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file finds what has become of each declaration: first by its name, then by its place and its content.

const (
	// A declaration with another name is the same if it is this much alike, in its own place and elsewhere.
	alikeInPlace   = 0.5
	alikeInOwner   = 0.6
	alikeElsewhere = 0.75
	// One with the same name elsewhere has moved if it is this much alike.
	alikeMoved = 0.4
	// A feature that more declarations share than this finds none of them.
	maxHolders = 24
)

type pairing struct {
	old, now *decl
	worth    float64
}

// settle makes twins of the best pairings that are still free.
func settle(pairings []pairing) {
	slices.SortStableFunc(pairings, func(a, b pairing) int { return cmp.Compare(b.worth, a.worth) })
	for _, p := range pairings {
		if p.old.twin == nil && p.now.twin == nil {
			p.old.twin, p.now.twin = p.now, p.old
		}
	}
}

// match gives the declarations their twins, and returns the old ones.
func (c *change) match() (old []*decl) {
	var now []*decl
	for _, s := range c.sheets {
		old, now = append(old, s.old.decls...), append(now, s.now.decls...)
	}
	free := func(all []*decl, k class) []*decl {
		return slices.DeleteFunc(slices.Clone(all), func(d *decl) bool { return d.twin != nil || d.class() != k || d.isLocal() })
	}
	for _, k := range []class{aType, aFunction, aValue} {
		for range 2 { // what is nested follows its holder
			if k != aValue {
				displaced(free(old, k), free(now, k))
			}
			byName(free(old, k), free(now, k))
			moved(free(old, k), free(now, k))
			if k != aValue {
				c.byContent(free(old, k), free(now, k))
			}
		}
	}
	for _, d := range old {
		if d.class() == aFunction && d.twin != nil && len(d.side.hunksIn(d.Span))+len(d.twin.side.hunksIn(d.twin.Span)) > 0 {
			matchLocals(d, d.twin)
		}
	}
	for _, h := range c.hunks {
		c.matchInPlace(h)
	}
	return old
}

// A home is where a declaration lies, in terms of the new side.
type home struct {
	sheet  *sheet
	parent *decl
}

func (d *decl) home() home {
	switch {
	case d.parent == nil:
		return home{sheet: d.side.sheet}
	case d.side == d.side.sheet.old && d.parent.twin != nil:
		return home{parent: d.parent.twin}
	}
	return home{parent: d.parent}
}

// An address is a name within its home.
type address struct {
	home
	name string
}

// displaced pairs a declaration with its copy under a new name, where its own name has gone to something else.
func displaced(old, now []*decl) {
	was, is, fresh := map[address]int{}, map[address][]*decl{}, map[home][]*decl{}
	for _, d := range old {
		was[address{d.home(), d.Name}]++
	}
	for _, o := range now {
		k := address{o.home(), o.Name}
		if is[k] = append(is[k], o); was[k] == 0 && len(fresh[k.home]) < maxHolders && o.Kind != sdk.Constructor {
			fresh[k.home] = append(fresh[k.home], o)
		}
	}
	var pairings []pairing
	for _, d := range old {
		k := address{d.home(), d.Name}
		if was[k] > 1 || len(is[k]) != 1 || len(fresh[k.home]) == 0 || len(d.side.hunksIn(d.Span)) == 0 || len(d.profile()) < 12 {
			continue
		}
		namesake := is[k][0]
		for _, o := range fresh[k.home] {
			// If the namesake calls the copy, that was extracted from it.
			if alike := likeness(d, o); alike >= alikeElsewhere && alike > likeness(d, namesake)+0.2 && !namesake.names(o) {
				pairings = append(pairings, pairing{d, o, alike})
			}
		}
	}
	settle(pairings)
}

// names reports whether the code of d has the name of another declaration.
func (d *decl) names(o *decl) bool { return slices.Contains(d.side.words(d.Span), o.Name) }

func byName(old, now []*decl) {
	keyOf := func(d *decl) address {
		k := address{d.home(), d.Name}
		if d.Kind == sdk.Constructor {
			k.name = ""
		}
		return k
	}
	namesakes := map[address][]*decl{}
	for _, d := range now {
		namesakes[keyOf(d)] = append(namesakes[keyOf(d)], d)
	}
	var pairings []pairing
	seen := map[address]int{}
	for _, d := range old {
		others, n := namesakes[keyOf(d)], seen[keyOf(d)]
		seen[keyOf(d)]++
		for _, o := range others[min(len(others), max(0, n-maxHolders)):min(len(others), n+maxHolders)] {
			p := pairing{old: d, now: o}
			if len(others) > 1 || n > 0 || d.class() == aFunction && d.side.Language.Has(sdk.Overloads) {
				p.worth = likeness(d, o) + yes(d.paramTypes() == o.paramTypes()) + yes(d.Owner == o.Owner)
			}
			pairings = append(pairings, p)
		}
	}
	settle(pairings)
}

func moved(old, now []*decl) {
	namesakes := map[string][]*decl{}
	for _, d := range now {
		namesakes[d.Name] = append(namesakes[d.Name], d)
	}
	var pairings []pairing
	for _, d := range old {
		for _, o := range namesakes[d.Name][:min(len(namesakes[d.Name]), maxHolders)] {
			// A few words are too little to know it by, if its type is another too.
			if alike := likeness(d, o); alike >= alikeMoved && (d.written() == o.written() || len(d.profile()) >= 12) {
				pairings = append(pairings, pairing{d, o, alike})
			}
		}
	}
	settle(pairings)
}

func (c *change) byContent(old, now []*decl) {
	holders, named := map[string][]*decl{}, map[string][]*decl{}
	for _, d := range now {
		named[d.Name] = append(named[d.Name], d)
		for _, gram := range slices.Compact(slices.Clone(d.profile())) {
			holders[gram] = append(holders[gram], d)
		}
	}
	became := map[string][]string{}
	for s := range c.votes {
		became[s.old] = append(became[s.old], s.now)
	}
	var pairings []pairing
	for _, d := range old {
		shared := map[*decl]int{}
		for _, gram := range slices.Compact(slices.Clone(d.profile())) {
			for i := 0; len(holders[gram]) <= maxHolders && i < len(holders[gram]); i++ {
				shared[holders[gram][i]]++
			}
		}
		for _, name := range became[d.Name] {
			for _, o := range named[name][:min(len(named[name]), maxHolders)] {
				shared[o] += len(d.profile())
			}
		}
		inPlace := d.successor()
		if inPlace != nil && inPlace.class() == d.class() {
			shared[inPlace] += len(d.profile())
		}
		first := len(pairings)
		for o, n := range shared {
			if 8*n < len(d.profile()) || d.Kind == sdk.Constructor || o.Kind == sdk.Constructor {
				continue
			}
			alike, need := likeness(d, o), alikeElsewhere+0.3*yes(len(d.profile()) < 16)
			if o == inPlace {
				need = alikeInPlace
			} else if d.home() == o.home() {
				need = alikeInOwner + 0.3*yes(len(d.profile()) < 12)
			}
			// Its uses have gone over to the other, and so has much of its name.
			witnessed := yes(c.votes[swap{d.Name, o.Name}] > int(yes(o == inPlace)))
			if worth := alike + 0.25*witnessed + 0.15*akin(d, o); worth >= need {
				pairings = append(pairings, pairing{d, o, worth - need/2})
			}
		}
		slices.SortFunc(pairings[first:], func(a, b pairing) int { // not in the order of a map
			return cmp.Or(cmp.Compare(a.now.side.Path, b.now.side.Path), a.now.NameSpan.Start-b.now.NameSpan.Start)
		})
	}
	settle(pairings)
}

// successor returns the declaration whose name stands where that of d stood, or nil.
func (d *decl) successor() *decl {
	if h := d.side.hunkAt(d.NameSpan.Start); h != nil {
		for _, s := range h.swaps {
			if s.from == d.NameSpan.Start && h.sheet.now.named[s.to] != nil {
				return h.sheet.now.named[s.to]
			}
		}
	}
	return nil
}

// matchInPlace pairs what is left by where it is declared, or by the uses that have gone over from one to the other.
func (c *change) matchInPlace(h *hunk) {
	var pairings []pairing
	for _, s := range h.swaps {
		d, o := h.sheet.old.named[s.from], h.sheet.now.named[s.to]
		if d == nil || o == nil || d.class() != aValue || o.class() != aValue || d.isLocal() && d.parent != nil && d.parent.twin != nil {
			continue
		}
		alike := d.written() == o.written()
		if c.votes[s.swap] > 1 && (alike || akin(d, o) > 0 && c.pure[s.swap] > int(yes(s.pure))) || s.pure && alike && (!h.sheet.file.Whole || likeness(d, o) >= 0.9) {
			pairings = append(pairings, pairing{d, o, float64(c.votes[s.swap])})
		}
	}
	for _, l := range h.old {
		for _, t := range l.code {
			d := h.sheet.old.named[t.Start]
			if d == nil || d.twin != nil || d.Kind != sdk.Field || d.parent == nil || d.parent.twin == nil {
				continue
			}
			for _, o := range d.parent.twin.children[:min(len(d.parent.twin.children), 500)] {
				if n := c.votes[swap{d.Name, o.Name}]; n > 0 && o.Kind == sdk.Field && c.pure[swap{d.Name, o.Name}] > 0 && (n > 1 || d.written() == o.written() && o != d.successor()) {
					pairings = append(pairings, pairing{d, o, float64(n)})
				}
			}
		}
	}
	settle(pairings)
}

// akin is the share of their names that two declarations have in common.
func akin(a, b *decl) float64 { return text.Likeness(text.LowerParts(a.Name), text.LowerParts(b.Name)) }

func yes(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
