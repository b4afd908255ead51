package clone

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	// Only the best sites are held against the syntax of their files, and returned.
	maxSites       = 150
	maxParsedFiles = 16
	// A file is not parsed for sites whose tally is below this: syntax seldom changes their fate.
	worthParsing = 1.5
)

// A finding is the sites of all examples that come to the same change.
type finding struct {
	site
	examples []*example // one for each place that the user has changed so
	ways     map[way]bool
	parsed   bool
	// here and there are the facts of the example's file and of the site's, if parsed.
	here, there *sdk.Facts
	rank        float64 // its tally when it was last sorted
}

// weigh turns sites into suggestions.
func (c *corpus) weigh(ctx context.Context, pass *sdk.Pass, sites []*site) ([]sdk.Suggestion, error) {
	findings := slices.DeleteFunc(c.findings(pass, sites), (*finding).repeatsOnlyGuesses)
	c.compare(findings)
	findings = slices.DeleteFunc(findings, func(f *finding) bool { return len(c.wanted) > 0 && !slices.Contains(c.wanted, f.page.Path) })
	sortByTally(findings)
	findings = findings[:min(len(findings), maxSites)]
	findings, err := c.withKnownNames(ctx, pass, findings)
	if err != nil {
		return nil, err
	}
	if err := consultSyntax(ctx, pass, findings); err != nil {
		return nil, err
	}
	findings = slices.DeleteFunc(findings, func(f *finding) bool {
		return f.clues[outOfScope] > 0 || f.renamesData() || f.reordersOtherParameters() || c.deletesUsed(f)
	})
	findings = narrow(findings, pass.Dismissed, sites)
	sortByTally(findings)
	groups := join(findings)
	confidences := settle(findings)

	suggestions := make([]sdk.Suggestion, len(findings))
	for i, f := range findings {
		suggestions[i] = sdk.Suggestion{
			Guess:  true,
			Change: sdk.Change{Path: f.page.Path, Change: f.change}, Confidence: confidences[i], Clues: f.stated(),
			Reason: strings.Replace(reasons[f.way], "edit", f.example.Noun(), 1) + f.example.page.Where(f.example.at.Start), Cause: f.example.ID, Group: groups[i],
		}
	}
	return suggestions, nil
}

func sortByTally(findings []*finding) {
	for _, f := range findings {
		f.rank = f.tally()
	}
	slices.SortStableFunc(findings, func(a, b *finding) int { return cmp.Compare(b.rank, a.rank) })
}

// join returns the group of each finding: the first edit that it repeats. One
// next to a likelier finding takes that one's group, so that they become one hunk.
func join(findings []*finding) []string {
	groups := make([]string, len(findings))
	for i, f := range findings {
		first := slices.MaxFunc(f.examples, func(a, b *example) int { return a.age - b.age })
		groups[i] = strconv.Itoa(first.ID)
		if k := slices.IndexFunc(findings[:i], func(o *finding) bool {
			return o.page == f.page && o.lines.Touches(f.lines) && !o.change.Touches(f.change.Span)
		}); k >= 0 {
			groups[i], f.clues[besideBetter] = groups[k], findings[k].chance()
		}
	}
	return groups
}

// smallest returns a site's change without what it leaves as it is, so that equal ones can be told.
func smallest(s *site) text.Change {
	lines := text.Span{Start: text.LineStart(s.page.Text, s.change.Start), End: text.LineEnd(s.page.Text, s.change.End)}
	if s.lines.Empty() || s.change.Text == "" && s.change.Span == s.page.span(s.lines) {
		return s.change
	}
	change := text.Change{Span: s.change.Shift(-lines.Start), Text: text.WithLineEndsOf(s.page.Text, s.change.Text)}
	return text.Narrow(s.page.Text, text.Change{Span: lines, Text: text.Apply(lines.In(s.page.Text), change)})
}

func (c *corpus) findings(pass *sdk.Pass, sites []*site) []*finding {
	var findings []*finding
	byChange := make(map[sdk.Change]*finding, len(sites))
	for _, original := range sites {
		s := *original
		s.change = smallest(&s)
		s.change = withoutStraySpace(&s)
		if s.change.In(s.page.Text) == s.change.Text || redundant(&s) || !c.observe(&s, pass.Edits) {
			continue
		}
		key := sdk.Change{Path: s.page.Path, Change: s.change}
		f := byChange[key]
		if f == nil {
			f = &finding{site: s, ways: map[way]bool{}}
			byChange[key], findings = f, append(findings, f)
		} else if s.tally() > f.tally() {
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
func redundant(s *site) bool {
	if s.lines.Empty() {
		return false
	}
	if !isSubsequence(s.change.In(s.page.Text), s.change.Text) { // which spares most sites the diff
		return false
	}
	old, now := text.TokenTexts(s.change.In(s.page.Text)), text.TokenTexts(s.change.Text)
	hunks := text.Diff(old, now)
	if slices.ContainsFunc(hunks, func(h text.Hunk) bool { return !h.Old.Empty() }) {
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

// isSubsequence reports whether whole has the tokens of part in their order, if only within longer ones.
func isSubsequence(part, whole string) bool {
	for token := range text.Tokens(part) {
		_, rest, found := strings.Cut(whole, token.Text)
		if !found {
			return false
		}
		whole = rest
	}
	return true
}
