package clone

import (
	"context"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file finds the clues that do not depend on the way in which a site was found.

// observe notes the clues that every site has. It refuses one in text that the user has just written.
func (c *corpus) observe(s *site, edits []sdk.Edit) bool {
	x, p := s.example, s.page
	for _, e := range edits {
		if e.Path != p.Path {
			continue
		}
		s.clues[editedFile] = 1
		if s.lines.Empty() && e.Span.Touches(s.change.Span) || e.Span.Overlaps(s.change.Span) {
			if s.clues[inEdit] = 1; s.way != byTemplate && s.way != bySpelling || written(e, s.change.Span) {
				return false
			}
		}
	}
	at := x.page.linesOf(x.at)
	if s.way != byParallel {
		s.clues[likeAbove] = c.lineLikeness(x.page, x.page.nonBlank(at.Start-1, -1), p, p.nonBlank(s.lines.Start-1, -1))
		s.clues[likeBelow] = c.lineLikeness(x.page, x.page.nonBlank(at.End, 1), p, p.nonBlank(s.lines.End, 1))
	}
	was := x.was
	if !x.inserts() && s.way != byParallel {
		s.clues[lineLikeness] = c.likenessOf(x.phrase, c.phraseAt(p, s.lines))
		s.clues[sameShape] = yes(p.hasShape(s.lines, was))
		if s.way != byTemplate && s.way != bySpelling {
			s.clues[coreMass] = min(s.clues[lineLikeness]*c.mass(was), 2)
		}
	}
	s.clues[sameLine] = yes(s.clues[lineLikeness] > 0.999)
	s.clues[sameFile] = yes(p == x.page)
	s.clues[sameFolder] = yes(p.folder == x.page.folder)
	if p == x.page {
		s.clues[nearness] = 1 / (1 + math.Abs(float64(s.lines.Start-at.Start))/30)
	}
	s.clues[otherRole] = yes(c.isTest[p] != c.isTest[x.page])
	s.clues[staleness], s.clues[partOfEdit] = math.Log(float64(1+x.age)), 1-x.share

	change := c.wordChangeOf(s)
	for _, word := range change.removed {
		if strings.Contains(x.old, word) {
			s.clues[removedWeight] = max(s.clues[removedWeight], c.weight(word))
			s.clues[removedElsewhere] = max(s.clues[removedElsewhere], c.weight(word)*yes(c.removed[word] > 1))
			s.clues[goneFromSource] = max(s.clues[goneFromSource], yes(!x.page.has(word)))
		}
	}
	s.clues[addedWeight] = change.addedWeight
	s.clues[addsNewName] = yes(change.addsNewName)
	s.clues[addedElsewhere] = change.addedElsewhere
	s.clues[onlyAdds] = yes(s.clues[removedWeight] == 0 && s.clues[addedWeight] > 0)
	s.clues[onlyRemoves] = yes(s.clues[removedWeight] > 0 && s.clues[addedWeight] == 0)
	s.clues[onlyMarks] = yes(s.clues[removedWeight] == 0 && s.clues[addedWeight] == 0)
	s.clues[likeAround] = c.overlap(x.around, c.around(p, s.lines))
	s.clues[sameName] = yes(p != x.page && filepath.Base(p.Path) == filepath.Base(x.Path))
	s.clues[size] = math.Log(float64(1 + change.size))
	return true
}

// A wordChange is what can be told from the old and the new text of a site alone. Many sites have the same.
type wordChange struct {
	removed []string // the words that only the old text has
	size    int      // how many words the new one has
	// These are of the words that only the new text has.
	addedWeight, addedElsewhere float64
	addsNewName                 bool
}

func (c *corpus) wordChangeOf(s *site) *wordChange {
	texts := [2]string{s.change.In(s.page.Text), s.change.Text}
	if change, known := c.changes[texts]; known {
		return change
	}
	before, after := text.Words(texts[0]), text.Words(texts[1])
	change := &wordChange{size: len(after)}
	for word := range before {
		if !after[word] {
			change.removed = append(change.removed, word)
		}
	}
	for word := range after {
		if before[word] {
			continue
		}
		change.addedWeight = max(change.addedWeight, c.weight(word))
		change.addedElsewhere = max(change.addedElsewhere, c.weight(word)*yes(c.added[word] > 1))
		change.addsNewName = change.addsNewName || c.written[word] > 0 && c.frequency(word) <= c.written[word]
	}
	c.changes[texts] = change
	return change
}

// written reports whether a span touches tokens that an edit brought in.
func written(e sdk.Edit, span text.Span) bool {
	now := text.LexAll(e.After)
	return slices.ContainsFunc(text.Diff(text.TokenTexts(e.Before), text.Texts(now)), func(h text.Hunk) bool {
		return between(e.After, now, h.New).Shift(e.Span.Start).Touches(span)
	})
}

// compare notes the clues that come from the other examples and the other findings.
func (c *corpus) compare(findings []*finding) {
	type kind struct {
		example *example
		way     way
	}
	rivals, best := map[kind][]*finding{}, map[*example]float64{}
	for _, f := range findings {
		k := kind{f.example, f.way}
		rivals[k], best[f.example] = append(rivals[k], f), max(best[f.example], f.clues[lineLikeness])
	}
	for k, same := range rivals {
		tallies := make([]float64, len(same))
		for i, f := range same {
			tallies[i] = f.tally()
		}
		slices.Sort(tallies)
		inSource := 0
		for _, f := range same {
			inSource += int(f.clues[sameFile])
		}
		for _, f := range same {
			// Those that look nearly as good, or better.
			worse, _ := slices.BinarySearch(tallies, f.tally()-1)
			f.clues[crowd], f.clues[sitesInAll] = math.Log(float64(len(same)-worse)), math.Log(float64(len(same)+k.example.unread[k.way]))
			f.clues[sitesInSource] = math.Log(float64(1 + inSource))
		}
	}
	for _, f := range findings {
		f.clues[behindBest] = best[f.example] - f.clues[lineLikeness]
		f.clues[agreement] = yes(len(f.ways) > 1)
		edits := map[int]bool{}
		for _, x := range f.examples {
			edits[x.ID] = true
			f.clues[staleness] = min(f.clues[staleness], math.Log(float64(1+x.age)))
			f.clues[acrossFiles] = max(f.clues[acrossFiles], yes(x.Path != f.example.Path))
		}
		f.clues[support], f.clues[supportWithin] = math.Log(float64(len(edits))), yes(len(f.examples) > len(edits))
		if len(f.examples) > 1 && f.way != byParallel {
			context := f.context()
			for word := range guard(f.examples) {
				if !context[word] {
					f.clues[guardMissed] = min(f.clues[guardMissed]+c.weight(word), 1.5)
				}
			}
		}
	}
}

// consultSyntax notes whether each site is the same kind of text as its example, and has the names that it needs.
func consultSyntax(ctx context.Context, pass *sdk.Pass, findings []*finding) error {
	var foremost, paths []string
	for _, f := range findings {
		for _, path := range []string{f.example.Path, f.page.Path} {
			if len(foremost) < maxParsedFiles && !slices.Contains(foremost, path) {
				foremost = append(foremost, path)
			}
			worth := path == f.example.Path || len(pass.Wanted) > 0 || f.tally() > worthParsing || f.isTextbook()
			if worth && slices.Contains(foremost, path) && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	files, err := pass.Files(ctx, sdk.FilesQuestion{Paths: paths, Facts: true})
	facts := map[string]*sdk.Facts{}
	for _, f := range files {
		facts[f.Path] = f.Facts
	}
	for _, f := range findings {
		x := f.example
		here, there := facts[x.Path], facts[f.page.Path]
		f.here, f.there = here, there
		if f.parsed = here != nil && there != nil; !f.parsed {
			f.clues[unchecked] = yes(!slices.Contains(foremost, x.Path) || !slices.Contains(foremost, f.page.Path))
			continue
		}
		source := min(x.at.Start+text.Between(x.old, x.now).Start+len(text.Indent(x.now[text.Between(x.old, x.now).Start:])), x.at.End)
		target := f.change.Start + len(text.Indent(f.change.In(f.page.Text)))
		// A change that takes in a whole string is one of code.
		inProse := there.InProse(target) && !f.page.quotes().isQuote(f.page.Text[target:target+1])
		wasProse := !x.deletes() && here.InProse(source) && !x.page.quotes().isQuote(x.page.Text[source:source+1])
		if f.lines.Empty() {
			inProse = there.InProse(max(f.change.Start-1, 0)) && there.InProse(f.change.Start) || wasProse && f.way != byParallel
		}
		f.clues[intoProse], f.clues[outOfProse] = yes(inProse && !wasProse && !x.deletes()), yes(wasProse && !inProse)
		f.clues[withinProse] = yes(inProse && wasProse)
		f.clues[inImports] = yes(there.InImport(target) || here.InImport(source))
		if function := here.FunctionAt(x.at.Start); function != nil && f.page == x.page {
			f.clues[sameFunction] = yes(function.Span.Has(f.change.Start))
		} else if other := there.FunctionAt(f.change.Start); function != nil && other != nil && other.Name == function.Name {
			f.clues[sameName] = 1
		}
		f.clues[outOfScope] = yes(!inProse && lacksName(f, here, there))
		if d := here.DeclAt(text.Narrow(x.now, text.Change{Span: text.Span{End: len(x.now)}, Text: x.old}).Start + x.at.Start); d != nil && !x.inserts() {
			f.clues[ofDeclaration] = 1
		}
		if named := func(d sdk.Decl) bool { return d.Name == f.declares && d.Kind != sdk.Imported }; f.way == byParallel {
			f.clues[ofDeclaration] = yes(slices.ContainsFunc(here.Decls, func(d sdk.Decl) bool { return named(d) && x.at.Contains(d.NameSpan) }))
		} else if f.way == byRemnant { // here it is the site that declares it
			f.clues[ofDeclaration] = yes(slices.ContainsFunc(there.Decls, func(d sdk.Decl) bool { return named(d) && f.change.Contains(d.NameSpan) }))
		}
	}
	return err
}

// lacksName reports whether a finding writes a name that was local to its example and is not visible at its site.
func lacksName(f *finding, here, there *sdk.Facts) bool {
	x := f.example
	added := text.Words(f.change.Text)
	had := sync.OnceValue(f.context)
	visible := sync.OnceValue(func() []*sdk.Decl { return there.Visible(f.change.Start) })
	first, _ := slices.BinarySearchFunc(here.Uses, x.at.Start, func(u sdk.Use, at int) int { return u.Start - at })
	for _, use := range here.Uses[first:] {
		if use.Start >= x.at.End {
			break
		}
		name := use.In(x.page.Text)
		if use.Decl < 0 || !added[name] || had()[name] {
			continue
		}
		if d := here.Decls[use.Decl]; d.Scope > 0 && !x.at.Contains(d.NameSpan) &&
			!slices.ContainsFunc(visible(), func(o *sdk.Decl) bool { return o.Name == name }) {
			return true
		}
	}
	return false
}
