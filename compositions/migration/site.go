package migration

import (
	"cmp"
	"slices"
	"sort"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file decides which matches of a rule's pattern are its sites.

// A site is a match at which the rule holds.
type site struct {
	match
	// obstacle says why the user must change it by hand, or is "".
	obstacle string
	// lacks are the names of the new text that the file has yet to import.
	lacks []string
}

// A fileSites is what a rule finds in one file.
type fileSites struct {
	*code
	// sites are in order, an outer one first.
	sites, byHand []site
	// refused are the matches that have the rule's words and yet are no sites, such as those of a namesake.
	refused []match
}

// sitesIn returns the sites of a rule in one file.
func (s *search) sitesIn(c *code) fileSites {
	found := fileSites{code: c}
	first := s.pattern[s.firstFixed()]
	for i, t := range c.tokens {
		if first.hole == noHole && t.text != first.text || first.hole != noHole && !s.seen[first.hole][t.text] {
			continue
		}
		m, ok := s.matchAt(c, i)
		if !ok || !s.fits(m) || s.isDone(m) || s.isSettled(m) {
			continue
		}
		if !s.meansTheSame(m) || s.breaksConstant(m) || s.isInReplacement(m) || s.losesReceiver(m) {
			found.refused = append(found.refused, m)
			continue
		}
		if next := s.siteAt(m); next.obstacle == "" {
			found.sites = append(found.sites, next)
		} else {
			found.byHand = append(found.byHand, next)
		}
	}
	slices.SortStableFunc(found.sites, func(a, b site) int { return cmp.Or(a.from-b.from, b.to-a.to) })
	return found
}

// fits reports whether a match has what all the examples have.
func (s *search) fits(m match) bool {
	for hole := range s.holes {
		if !s.takes(m, hole) {
			return false
		}
	}
	if s.followedBy != "" && m.at(m.to).text != s.followedBy || s.example.needsCall && !s.callees[m.calleeAround()] {
		return false
	}
	// len(x) == 0 is not there in n + len(x) == 0.
	if looseness := m.looseness(m.tokenRange); s.isExpression() && looseness < unaryLevel {
		left, right := m.pullAround(m.tokenRange)
		if max(left, right) > looseness {
			return false
		}
	}
	// Nor is f(size=1) there in f(size=1 + n), or the variable size in f(size=1).
	before, old := s.example.before, s.example.old
	if s.example.needsCall && before.endsArgument(old.to) && !m.endsArgument(m.to) {
		return false
	}
	return m.isLabel(m.from) == before.isLabel(old.from) && !m.Facts.InImport(m.span().Start)
}

// takes reports whether a hole takes the value that it has in a match.
func (s *search) takes(m match, hole int) bool {
	value := s.valueOf(m, hole)
	kind := s.holes[hole]
	if !s.open[hole] {
		return s.seen[hole][m.key(value)] || kind == receiverHole && s.certaintyAt(m) >= sdk.Scoped
	}
	if kind == receiverHole {
		return value.size() > 1 || !m.bindingAt(value.from).isModule()
	}
	if kind != argumentHole && kind != droppedHole && s.lengths[hole] == nil {
		return true
	}
	arguments := m.arguments(value)
	if kind == argumentsHole && !s.lengths[hole][len(arguments)] {
		return false
	}
	before := s.example.before
	arePositional := func(c *code, arguments []tokenRange) bool {
		return !slices.ContainsFunc(arguments, func(a tokenRange) bool { return !c.isPositional(a) })
	}
	return arePositional(m.code, arguments) || !arePositional(before, before.arguments(s.values[hole]))
}

// isDone reports whether a match has what a rule that only adds would add. It would else match for ever.
func (r *rule) isDone(m match) bool {
	if !r.onlyAdds() {
		return false
	}
	first := slices.Index(r.origins, 0)
	last := slices.Index(r.origins, len(r.pattern)-1)
	for _, p := range r.replacement[first:last] {
		if text.IsWord(p.text) && !hasLiteral(r.pattern, p.text) {
			return slices.Contains(m.texts(m.tokenRange), p.text)
		}
	}
	has := func(from int, parts []part) bool {
		for i, p := range parts {
			if p.hole == noHole && m.at(from+i).text != p.text {
				return false
			}
		}
		return true
	}
	head, tail := r.replacement[:first], r.replacement[last+1:]
	if len(head) > 0 {
		tail = nil // a wrapper may have other arguments here
	}
	return len(head)+len(tail) > 0 && has(m.from-len(head), head) && has(m.to, tail[:min(len(tail), 2)])
}

// isSettled reports whether the user has just written a match as it is, or has turned its change down.
func (s *search) isSettled(m match) bool {
	span := m.span()
	edits := s.editsByPath[m.Path]
	first := sort.Search(len(edits), func(i int) bool { return edits[i].Span.End > span.Start })
	for _, e := range edits[first:] {
		if e.Span.Start >= span.End {
			break
		}
		if slices.ContainsFunc(s.changedBy(e), func(changed text.Span) bool { return s.reachesFixedPart(m, changed) }) {
			return true
		}
	}
	// The host sees to what is shown. For a preview an undo does not count, since that may have been of all sites.
	return s.pass.Everywhere && slices.ContainsFunc(s.pass.Dismissed, func(d sdk.Dismissal) bool {
		return d.Source != "" && d.Path == m.Path && d.Touches(span)
	})
}

// reachesFixedPart reports whether a change has made a match what it is. One within a value has not, unless the rule
// only moves values: then the match looks the same when it is done.
func (r *rule) reachesFixedPart(m match, changed text.Span) bool {
	if !changed.Overlaps(m.span()) {
		return false
	}
	return !r.removesWord() || slices.ContainsFunc(r.fixedTokens(m), func(i int) bool {
		return changed.Overlaps(m.at(i).Span)
	})
}

// changedBy returns the spans of the present text in which an edit's tokens differ.
func (s *search) changedBy(e sdk.Edit) []text.Span {
	if spans, known := s.changedSpans[e.ID]; known {
		return spans
	}
	var spans []text.Span
	for _, b := range e.Blocks {
		old, now := text.Lex(e.Before, b.Old), text.Lex(e.After, b.New)
		for _, h := range text.Diff(text.Texts(old), text.Texts(now)) {
			span := text.Span{Start: b.New.End, End: b.New.End}
			if h.New.Start < len(now) {
				span = text.Span{Start: now[h.New.Start].Start, End: now[h.New.Start].Start}
			}
			if !h.New.Empty() {
				span.End = now[h.New.End-1].End()
			}
			spans = append(spans, span.Shift(e.Span.Start))
		}
	}
	s.changedSpans[e.ID] = spans
	return spans
}

// meansTheSame reports whether the names of a match stand for what they do in the examples.
func (s *search) meansTheSame(m match) bool {
	for _, at := range s.fixedTokens(m) {
		here := m.bindingAt(at)
		if !slices.ContainsFunc(s.oldNames[m.at(at).text], func(there binding) bool { return agrees(here, there) }) {
			return false
		}
	}
	return s.certaintyAt(m) != sdk.Namesake
}

// isInReplacement reports whether a match lies in the function that the rule leads to, which would then call itself.
func (r *rule) isInReplacement(m match) bool {
	return slices.ContainsFunc(r.replacement, func(p part) bool {
		after := r.example.after
		name := p.text
		if p.hole != noHole && r.removesWord() {
			name = m.key(r.valueOf(m, p.hole))
		}
		if r.isValue(p) || after.at(p.source.to).text != "(" || hasLiteral(r.pattern, name) {
			return false
		}
		// A function may well have the name of the library's that it calls.
		qualifier := after.bindingAt(p.source.from - 2)
		if after.isSelector(p.source.from-1) && qualifier.kind == importedName && !leadsTo(qualifier.source, m.Path) {
			return false
		}
		return slices.ContainsFunc(m.declsByName[name], func(d *sdk.Decl) bool {
			return d.IsCallable() && d.Span.Contains(m.span())
		})
	})
}

// losesReceiver reports whether a rule would write this for a variable in an inner function, where this is another
// object. That is what JavaScript's `var self = this` is for.
func (r *rule) losesReceiver(m match) bool {
	if !hasLiteral(r.replacement, "this") || hasLiteral(r.pattern, "this") {
		return false
	}
	return slices.ContainsFunc(r.fixedTokens(m), func(i int) bool {
		use := m.Facts.UseAt(m.at(i).Start)
		if use == nil || use.Decl < 0 {
			return false
		}
		declared := m.Facts.Decls[use.Decl].NameSpan.Start
		for open := m.at(i).parent; open >= 0 && m.at(open).Start > declared; open = m.at(open).parent {
			parameters := m.at(open - 1).partner
			if m.at(open).text == "{" && (m.at(parameters-1).text == "function" || m.at(parameters-2).text == "function") {
				return true
			}
		}
		return false
	})
}

// siteAt looks up the names that the new text of a match would have.
func (r *rule) siteAt(m match) site {
	s := site{match: m}
	if r.losesComment(m) {
		s.obstacle = "a comment would be lost"
	}
	for _, name := range r.writtenNames(m) {
		here := m.lookUp(name, m.span().Start)
		wanted := r.newNames[name]
		has := func(kind bindingKind) bool {
			return slices.ContainsFunc(wanted, func(b binding) bool { return b.kind == kind })
		}
		switch {
		case here.kind == freeName && has(freeName) && !m.Language.IsKeyword(name):
			s.lacks = append(s.lacks, name) // the examples may lack the import too
		case slices.ContainsFunc(wanted, func(there binding) bool { return here.provides(there) }):
		case here.kind != freeName:
			s.obstacle = name + " means something else here"
		case has(localName):
			s.obstacle = name + " is not in scope"
		default:
			s.lacks = append(s.lacks, name)
		}
	}
	return s
}

// provides reports whether a name that is bound so at a site can do what it does in an example.
func (b binding) provides(wanted binding) bool {
	switch {
	case b.kind == freeName && wanted.kind == importedName:
		return b.file.hasWildcard(wanted.source.Module) ||
			b.file.Facts.Package != "" && b.file.Facts.Package == wanted.source.Module
	case wanted.kind == freeName && b.kind == importedName:
		return !b.file.Language.IsKeyword(b.name) // the user has yet to import it in the example
	case wanted.kind == localName && b.kind == topLevelName:
		return true
	}
	return agrees(b, wanted)
}
