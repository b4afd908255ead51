package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const maxAlternatives = 9

// shows reports whether a candidate is likely enough for an editor.
func (r *run) shows(c candidate) bool { return c.Confidence >= r.bar(c) }

// showsEarly is the same before the server has answered. It leaves for later what that answer may well withdraw.
func (r *run) showsEarly(c candidate) bool { return r.shows(c) && !c.doubted && !c.modelled }

func (r *run) bar(c candidate) float64 {
	if !c.Guess {
		return cmp.Or(r.settings.Threshold, plausible)
	}
	if c.source == feature.Locator && c.Kind == sdk.Jump {
		return r.threshold + (1-r.threshold)*(jumpThreshold-rankedThreshold)/(1-rankedThreshold)
	}
	return r.threshold
}

// rank makes a board of the wanted candidates.
func (r *run) rank(ctx context.Context, found []candidate, wanted func(candidate) bool) *Board {
	found = slices.DeleteFunc(slices.Clone(found), func(c candidate) bool { return c.Kind != sdk.Veto && !wanted(c) })
	all := r.settlePlaces(found, r.shows, oneSuggestion)
	broken := r.unparsable(ctx, all)
	// A text that does not parse must not take its rivals with it.
	misleads := func(c candidate) bool { return r.shows(c) && broken[c.Change] }
	if slices.ContainsFunc(all, misleads) {
		all = r.settlePlaces(slices.DeleteFunc(found, misleads), r.shows, oneSuggestion)
		broken = r.unparsable(ctx, all)
	}
	all = slices.DeleteFunc(all, func(c candidate) bool { return broken[c.Change] })
	for i, c := range all {
		all[i].grouped = !c.Guess && r.shows(c)
	}
	level(all)
	return r.board(all)
}

// withheld makes a board of the other candidates, which need not parse.
func (r *run) withheld(found []candidate, wanted func(candidate) bool) *Board {
	return r.board(slices.DeleteFunc(r.settlePlaces(found, r.shows, oneSuggestion), wanted))
}

// settlePlaces returns one candidate for each place, the best first.
func (r *run) settlePlaces(found []candidate, shows func(candidate) bool, belong func(c, next candidate) bool) []candidate {
	if len(found) == 0 {
		return nil
	}
	better := order(cmp.Or(r.request.Cursor, Place{r.edits[0].Path, r.edits[0].Span}), shows)
	byFile := map[string][]candidate{}
	for _, c := range found {
		byFile[c.Path] = append(byFile[c.Path], c)
	}
	var all []candidate
	for path, candidates := range byFile {
		slices.SortStableFunc(candidates, better)
		content := r.snapshot.File(path).Text
		all = append(all, merge(content, choose(content, candidates, shows), shows, belong)...)
	}
	slices.SortFunc(all, better)
	return all
}

// level makes the confidences fall along a list, and keeps their sum: neighbours that rise share their mean.
func level(all []candidate) {
	var starts []int
	for end := range all {
		start := end
		for len(starts) > 0 && all[start-1].Confidence < all[start].Confidence {
			before := starts[len(starts)-1]
			mean := (all[before].Confidence*float64(start-before) + all[start].Confidence*float64(end+1-start)) / float64(end+1-before)
			for i := before; i <= end; i++ {
				all[i].Confidence = mean
			}
			start, starts = before, starts[:len(starts)-1]
		}
		starts = append(starts, start)
	}
}

func (r *run) board(all []candidate) *Board {
	b := &Board{Texts: map[string]string{}}
	if len(r.edits) == 0 {
		return b
	}
	b.LastEdit = Place{r.edits[0].Path, r.edits[0].Span}
	groups := map[[2]string]int{}
	for _, c := range all {
		s := Suggestion{Change: c.Change, Jump: c.Kind == sdk.Jump, Guess: c.Guess, Notice: c.notice, Confidence: c.Confidence, Source: c.source, Reason: c.Reason, Clues: c.Clues, Passes: c.passes, cause: b.LastEdit}
		if i := slices.IndexFunc(r.edits, func(e sdk.Edit) bool { return e.ID == c.Cause }); i >= 0 {
			s.cause = Place{r.edits[i].Path, r.edits[i].Span}
		}
		if key := [2]string{c.source, c.Group}; c.Group != "" && !s.Jump && c.grouped {
			if groups[key] == 0 {
				groups[key] = len(groups) + 1
			}
			s.Group = groups[key]
		}
		withAlternatives(r.snapshot.File(c.Path).Text, &s, c.rivals)
		b.All = append(b.All, s)
		r.keepText(b, s.Path)
		r.keepText(b, s.cause.Path)
	}
	r.keepText(b, b.LastEdit.Path)
	return b
}

func (r *run) keepText(b *Board, path string) {
	if f := r.snapshot.File(path); f != nil {
		b.Texts[path] = f.Text
	}
}

// order puts deductions first and notices last. It then compares by merit, and puts first what lies next below the cursor.
func order(cursor Place, shows func(candidate) bool) func(a, b candidate) int {
	tier := func(c candidate) int {
		switch {
		case c.notice:
			return 2
		case !c.Guess && c.Kind != sdk.Veto && shows(c):
			return 0
		}
		return 1
	}
	away := func(c candidate) int {
		switch {
		case c.Path != cursor.Path:
			return 1 << 30
		case c.End >= cursor.Span.Start:
			return c.End - cursor.Span.Start
		}
		return 1<<24 + cursor.Span.Start - c.End
	}
	return func(a, b candidate) int {
		return cmp.Or(tier(a)-tier(b), cmp.Compare(b.merit(), a.merit()), away(a)-away(b), strings.Compare(a.Path, b.Path), a.Start-b.Start,
			strings.Compare(a.source, b.source), strings.Compare(a.Text, b.Text))
	}
}

// withAlternatives gives s other texts. All texts are for one range, which grows if it must.
func withAlternatives(content string, s *Suggestion, others []candidate) {
	span := s.Span
	for _, other := range others {
		span = span.Join(other.Span)
	}
	over := func(c text.Change) string { return content[span.Start:c.Start] + c.Text + content[c.End:span.End] }
	best := over(s.Change.Change)
	for _, other := range others {
		if t := over(other.Change.Change); t != best && !slices.Contains(s.Alternatives, t) && len(s.Alternatives) < maxAlternatives {
			s.Alternatives = append(s.Alternatives, t)
		}
	}
	if len(s.Alternatives) > 0 {
		s.Span, s.Text = span, best
	}
}
