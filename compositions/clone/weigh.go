package clone

import (
	"cmp"
	"context"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	// Only the best sites are held against the syntax of their files, and returned.
	maxSites       = 150
	maxParsedFiles = 16
	// What a dismissal takes from the sites that share its flaw, and from all if none can be told.
	doubtOfAlike = 0.9
	doubtOfAll   = 0.25
)

// A finding is the sites of all examples that come to the same change.
type finding struct {
	site
	examples []*example // one for each place that the user has changed so
	ways     map[way]bool
	doubt    float64 // the share of its chance that dismissals have taken
}

// weigh turns sites into suggestions.
func (c *corpus) weigh(ctx context.Context, pass *sdk.Pass, sites []site) ([]sdk.Suggestion, error) {
	findings := c.findings(pass, sites)
	c.compare(findings)
	better := func(a, b *finding) int { return cmp.Compare(b.odds(), a.odds()) }
	slices.SortStableFunc(findings, better)
	findings = findings[:min(len(findings), maxSites)]
	if err := consultSyntax(ctx, pass, findings); err != nil {
		return nil, err
	}
	c.narrow(findings, pass.Dismissed, sites)

	suggestions := make([]sdk.Suggestion, len(findings))
	for i, f := range findings {
		first := slices.MaxFunc(f.examples, func(a, b *example) int { return a.age - b.age })
		suggestions[i] = sdk.Suggestion{
			Change: sdk.Change{Path: f.page.Path, Change: f.change}, Confidence: f.chance() * (1 - f.doubt), Clues: f.named(),
			Reason: reasons[f.way] + f.example.page.Where(f.example.at.Start), Cause: f.example.ID, Group: first.page.Where(first.Span.Start),
		}
	}
	return suggestions, nil
}

// smallest returns a site's change without what it leaves as it is, so that equal ones can be told.
func smallest(s site) text.Change {
	lines := text.Span{Start: text.LineStart(s.page.Text, s.change.Start), End: text.LineEnd(s.page.Text, s.change.End)}
	if s.lines.Empty() || s.way == byDeletion {
		return s.change
	}
	change := text.Change{Span: s.change.Shift(-lines.Start), Text: text.WithLineEndsOf(s.page.Text, s.change.Text)}
	return text.Narrow(s.page.Text, text.Change{Span: lines, Text: text.Apply(lines.In(s.page.Text), change)})
}

func (c *corpus) findings(pass *sdk.Pass, sites []site) []*finding {
	var findings []*finding
	byChange := map[sdk.Change]*finding{}
	for _, s := range sites {
		if s.change = smallest(s); s.change.In(s.page.Text) == s.change.Text || redundant(s) || !c.observe(&s, pass.Edits) {
			continue
		}
		key := sdk.Change{Path: s.page.Path, Change: s.change}
		f := byChange[key]
		if f == nil {
			f = &finding{site: s, ways: map[way]bool{}}
			byChange[key], findings = f, append(findings, f)
		} else if s.odds() > f.odds() {
			f.site = s
		}
		if f.ways[s.way] = true; !slices.ContainsFunc(f.examples, func(x *example) bool {
			return x.ID == s.example.ID && x.at.Touches(s.example.at) && (x.share == 1 || x == s.example)
		}) {
			f.examples = append(f.examples, s.example)
		}
	}
	return findings
}

// redundant reports whether a site has all that its change would add.
func redundant(s site) bool {
	old, now := text.Texts(text.LexAll(s.change.In(s.page.Text))), text.Texts(text.LexAll(s.change.Text))
	hunks := text.Diff(old, now)
	if s.lines.Empty() || slices.ContainsFunc(hunks, func(h text.Hunk) bool { return !h.Old.Empty() }) {
		return false
	}
	var added []string
	for _, h := range hunks {
		added = append(added, of(now, h.New)...)
	}
	there := s.page.words(s.lines)
	if words := slices.DeleteFunc(slices.Clone(added), func(t string) bool { return !text.IsWord(t) || slices.Contains(old, t) }); len(words) > 0 {
		return !slices.ContainsFunc(words, func(w string) bool { return !slices.Contains(there, w) }) && !strings.Contains(s.example.old, words[0])
	}
	addition := strings.TrimSpace(s.change.Text)
	return strings.HasPrefix(strings.TrimLeft(s.page.Text[s.change.Start:], " "), addition) || strings.HasSuffix(strings.TrimRight(s.page.Text[:s.change.End], " "), addition)
}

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
		s.clues[likeAbove] = c.likeness(x.page.words(line(x.page.nonBlank(at.Start-1, -1))), p.words(line(p.nonBlank(s.lines.Start-1, -1))))
		s.clues[likeBelow] = c.likeness(x.page.words(line(x.page.nonBlank(at.End, 1))), p.words(line(p.nonBlank(s.lines.End, 1))))
	}
	was := text.Texts(text.LexAll(x.old))
	if !x.inserts() && s.way != byParallel {
		s.clues[lineLikeness] = c.likeness(was, p.words(s.lines))
		if s.way != byTemplate && s.way != bySpelling {
			s.clues[coreMass] = min(s.clues[lineLikeness]*c.mass(was), 2)
		}
	}
	s.clues[sameLine] = yes(s.clues[lineLikeness] > 0.999)
	s.clues[sameFile], s.clues[sameFolder] = yes(p == x.page), yes(filepath.Dir(p.Path) == filepath.Dir(x.Path))
	if p == x.page {
		s.clues[nearness] = 1 / (1 + math.Abs(float64(s.lines.Start-at.Start))/30)
	}
	s.clues[otherRole] = yes(isTest(p.Path) != isTest(x.Path))
	s.clues[staleness], s.clues[partOfEdit] = math.Log(float64(1+x.age)), 1-x.share

	removed, added := text.Words(s.change.In(p.Text)), text.Words(s.change.Text)
	for word := range removed {
		if !added[word] && strings.Contains(x.old, word) {
			s.clues[removedWeight] = max(s.clues[removedWeight], c.weight(word))
			s.clues[goneFromSource] = max(s.clues[goneFromSource], yes(len(x.page.holders[word]) == 0))
		}
	}
	for word := range added {
		if !removed[word] {
			s.clues[addedWeight] = max(s.clues[addedWeight], c.weight(word))
		}
	}
	s.clues[size] = math.Log(float64(1 + len(added)))
	return true
}

// written reports whether a span touches tokens that an edit brought in.
func written(e sdk.Edit, span text.Span) bool {
	now := text.LexAll(e.After)
	return slices.ContainsFunc(text.Diff(text.Texts(text.LexAll(e.Before)), text.Texts(now)), func(h text.Hunk) bool {
		return between(e.After, now, h.New).Shift(e.Span.Start).Touches(span)
	})
}

func isTest(path string) bool {
	parts := text.LowerParts(filepath.Base(filepath.Dir(path)) + " " + filepath.Base(path))
	return slices.ContainsFunc(parts, func(part string) bool { return part == "test" || part == "tests" || part == "spec" })
}

// guard returns the words that stand around the change in all of some examples.
func guard(examples []*example) map[string]bool {
	var shared map[string]bool
	for _, x := range examples {
		words := text.Words(x.old)
		if x.inserts() {
			words = surroundings(x.page, x.page.linesOf(x.at))
		}
		kept := text.Words(x.now)
		maps.DeleteFunc(words, func(w string, _ bool) bool {
			return shared != nil && !shared[w] || !x.inserts() && !x.deletes() && !kept[w]
		})
		shared = words
	}
	return shared
}

// surroundings returns the words of some lines, or for new lines those of their neighbours.
func surroundings(p *page, lines text.Span) map[string]bool {
	return text.Words(p.read(line(p.nonBlank(lines.Start-1, -1))) + p.read(line(p.nonBlank(lines.End, 1))))
}

func (s *site) context() map[string]bool {
	if s.lines.Empty() {
		return surroundings(s.page, s.lines)
	}
	return text.Words(s.page.read(s.lines))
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
	for _, same := range rivals {
		odds := make([]float64, len(same))
		for i, f := range same {
			odds[i] = f.odds()
		}
		slices.Sort(odds)
		for _, f := range same {
			// Those that look nearly as good, or better.
			worse, _ := slices.BinarySearch(odds, f.odds()-1)
			f.clues[crowd], f.clues[sitesInAll] = math.Log(float64(len(same)-worse)), math.Log(float64(len(same)))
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
	var paths []string
	for _, f := range findings {
		for _, path := range []string{f.example.Path, f.page.Path} {
			if len(paths) < maxParsedFiles && !slices.Contains(paths, path) {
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
		if here == nil || there == nil {
			f.clues[unchecked] = 1
			continue
		}
		source := min(x.at.Start+text.Between(x.old, x.now).Start+len(text.Indent(x.now[text.Between(x.old, x.now).Start:])), x.at.End)
		target := f.change.Start + len(text.Indent(f.change.In(f.page.Text)))
		inProse := !f.lines.Empty() && there.InProse(target)
		wasProse := !x.deletes() && here.InProse(source)
		f.clues[intoProse], f.clues[outOfProse] = yes(inProse && !wasProse && !x.deletes()), yes(wasProse && !inProse && !f.lines.Empty())
		f.clues[withinProse] = yes(inProse && wasProse)
		f.clues[inImports] = yes(there.InImport(target) || here.InImport(source))
		if function := here.FunctionAt(x.at.Start); function != nil && f.page == x.page {
			f.clues[sameFunction] = yes(function.Span.Has(f.change.Start))
		}
		f.clues[outOfScope] = yes(!inProse && lacksName(f, here, there))
		if d := here.DeclAt(text.Narrow(x.now, text.Change{Span: text.Span{End: len(x.now)}, Text: x.old}).Start + x.at.Start); d != nil && !x.inserts() {
			f.clues[ofDeclaration] = 1
		}
	}
	return err
}

// lacksName reports whether a finding writes a name that was local to its example and is not visible at its site.
func lacksName(f *finding, here, there *sdk.Facts) bool {
	x := f.example
	added, had := text.Words(f.change.Text), f.context()
	first, _ := slices.BinarySearchFunc(here.Uses, x.at.Start, func(u sdk.Use, at int) int { return u.Start - at })
	for _, use := range here.Uses[first:] {
		if use.Start >= x.at.End {
			break
		}
		name := use.In(x.page.Text)
		if use.Decl < 0 || !added[name] || had[name] {
			continue
		}
		if d := here.Decls[use.Decl]; d.Scope > 0 && !x.at.Contains(d.NameSpan) &&
			!slices.ContainsFunc(there.Visible(f.change.Start), func(o *sdk.Decl) bool { return o.Name == name }) {
			return true
		}
	}
	return false
}

// narrow learns from dismissals. What the examples have and a dismissed site
// lacks becomes a condition; if there is no such word, all sites lose some credit.
func (c *corpus) narrow(findings []*finding, dismissed []sdk.Dismissal, sites []site) {
	refused := map[*example][]map[string]bool{}
	for _, d := range dismissed {
		for _, s := range sites {
			if s.page.Path == d.Path && s.change.Touches(d.Span) && d.Touches(smallest(s).Span) {
				refused[s.example] = append(refused[s.example], s.context())
			}
		}
	}
	for _, f := range findings {
		context := f.context()
		for _, counter := range refused[f.example] {
			conditions := guard(f.examples)
			maps.DeleteFunc(conditions, func(word string, _ bool) bool { return counter[word] })
			met := slices.ContainsFunc(slices.Collect(maps.Keys(conditions)), func(word string) bool { return context[word] })
			if len(conditions) == 0 {
				f.doubt += (1 - f.doubt) * doubtOfAll
			} else if !met {
				f.doubt = max(f.doubt, doubtOfAlike)
			}
		}
	}
}
