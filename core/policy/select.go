package policy

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// maxAlternatives is how many other texts are kept for one place.
const maxAlternatives = 18

// Select returns one candidate for each place, the best first. Vetoes take effect and are dropped.
func (p Policy) Select(in *suggest.Input, candidates []suggest.Scored) []suggest.Scored {
	s := selector{policy: p, input: in, shows: p.Shows, joinsPlaces: true}
	return s.run(candidates)
}

// A selector settles between the candidates for each place, before the ranker has scored them or after.
type selector struct {
	policy Policy
	input  *suggest.Input
	shows  func(suggest.Scored) bool
	// joinsPlaces makes one suggestion of adjacent lines that a composition points at for one reason.
	// The ranker scores such lines singly.
	joinsPlaces bool
}

func (s selector) run(candidates []suggest.Scored) []suggest.Scored {
	byFile := map[string][]suggest.Scored{}
	for _, c := range candidates {
		byFile[c.Path] = append(byFile[c.Path], c)
	}
	var all []suggest.Scored
	for path, inFile := range byFile {
		slices.SortStableFunc(inFile, s.compare)
		content := s.input.Text(path)
		all = append(all, s.merge(content, s.choose(content, inFile))...)
	}
	slices.SortFunc(all, s.compare)
	return all
}

// compare puts the deductions first and the notices last. Within each part it goes by priority, and then by what
// lies next below the cursor. The rest only makes the order the same on every run.
func (s selector) compare(a, b suggest.Scored) int {
	return cmp.Or(
		cmp.Compare(s.tier(a), s.tier(b)),
		cmp.Compare(b.Priority, a.Priority),
		cmp.Compare(s.distance(a), s.distance(b)),
		strings.Compare(a.Path, b.Path),
		cmp.Compare(a.Start, b.Start),
		strings.Compare(a.Source, b.Source),
		strings.Compare(a.Text, b.Text),
	)
}

func (s selector) tier(c suggest.Scored) int {
	switch {
	case c.Action == sdk.Notice:
		return 2
	case c.Kind == suggest.Deduction && c.Action != sdk.Veto && s.shows(c):
		return 0
	}
	return 1
}

// distance is least just below the cursor, greater anywhere above it, and greatest in another file.
func (s selector) distance(c suggest.Scored) int {
	const above, elsewhere = 1 << 24, 1 << 30
	cursor := cmp.Or(s.input.Cursor, s.input.LastEdit())
	switch {
	case c.Path != cursor.Path:
		return elsewhere
	case c.End >= cursor.Span.Start:
		return c.End - cursor.Span.Start
	}
	return above + cursor.Span.Start - c.End
}

// choose keeps the best for each place of one file's candidates, which are in order.
func (s selector) choose(content string, candidates []suggest.Scored) []suggest.Scored {
	vetoes := Vetoes(candidates)
	var kept, notices []suggest.Scored
	for _, c := range candidates {
		switch {
		case c.Action == sdk.Veto || IsVetoed(content, c, vetoes):
		case c.Action == sdk.Notice:
			if !slices.ContainsFunc(notices, func(other suggest.Scored) bool { return other.Reason == c.Reason }) {
				notices = append(notices, c)
			}
		default:
			kept = s.place(kept, c)
		}
	}
	return append(kept, notices...)
}

// place adds c to the candidates that are kept, or settles between it and the better one that has its place.
func (s selector) place(kept []suggest.Scored, c suggest.Scored) []suggest.Scored {
	// A rename may have thousands of places in a file, so the search first compares spans and copies nothing.
	i := 0
	for i < len(kept) && (!kept[i].Lines.Touches(c.Lines) || !collide(c, kept[i])) {
		i++
	}
	if i == len(kept) {
		return append(kept, c)
	}
	holder := &kept[i]
	if c.HasText() && holder.Change == c.Change && holder.Source != c.Source {
		holder.Agreeing++
	}
	switch {
	case c.HasText() && holder.Change == c.Change:
		// The source that is surer of it has the better reason.
		if c.Kind == holder.Kind && isSurer(c, *holder) && !c.Kept && !holder.Kept && s.shows(c) {
			holder.Candidate = c.Candidate
			holder.Evident = holder.Evident || c.Evident
		}
	case !c.HasText():
		// A composition's reason for a place says more than the locator's.
		isLocators := func(other suggest.Scored) bool { return other.FromModel && !other.HasText() }
		if s.shows(c) && !c.FromModel && isLocators(*holder) {
			c.Confidence = holder.Confidence
			c.Priority = holder.Priority
			return displace(kept, c, isLocators)
		}
	case !holder.HasText():
		// A likely text is worth more than a pointer to its place.
		if s.shows(c) {
			return displace(kept, c, func(other suggest.Scored) bool { return !other.HasText() && !s.blocks(other, c) })
		}
		// So is a fair one for whoever asks to see what is withheld.
		isWithheldPlace := func(other suggest.Scored) bool { return !other.HasText() && !s.shows(other) }
		if c.Ranked && s.policy.ChanceGivenPlace(c) >= s.policy.GoodRewrite {
			c.Priority = holder.Priority
			return displace(kept, c, isWithheldPlace)
		}
	case holder.Lines == c.Lines && holder.Touches(c.Span) && len(holder.Alternatives) < maxAlternatives:
		holder.Alternatives = slices.Concat(holder.Alternatives, []suggest.Scored{c}, c.Alternatives)
	}
	return kept
}

// isSurer reports whether the source of a is surer of it than that of b. A source that marks a guess as expected knows
// the construct, which counts for more than the confidence of one that has only found a likeness.
func isSurer(a, b suggest.Scored) bool {
	byMark := cmp.Compare(a.Features[sdk.Expected], b.Features[sdk.Expected])
	return cmp.Or(byMark, cmp.Compare(a.Prior, b.Prior)) > 0
}

// blocks reports whether a place without a text keeps the text of c off its lines.
func (s selector) blocks(place, c suggest.Scored) bool {
	return place.Kind == suggest.Deduction && c.Kind == suggest.Guess && place.Confidence >= s.policy.BlockingPlace
}

// displace puts c in the place of those that it collides with, unless one of them does not give way.
func displace(kept []suggest.Scored, c suggest.Scored, givesWay func(suggest.Scored) bool) []suggest.Scored {
	for _, other := range kept {
		if collide(c, other) && !givesWay(other) {
			return kept
		}
	}
	kept = slices.DeleteFunc(kept, func(other suggest.Scored) bool { return collide(c, other) })
	return append(kept, c)
}

// collide reports whether two candidates of one file compete for a place.
func collide(a, b suggest.Scored) bool {
	sameLines := a.Lines.Overlaps(b.Lines) || a.Lines == b.Lines
	deduced := a.Kind == suggest.Deduction && b.Kind == suggest.Deduction
	switch {
	case a.Action != b.Action && a.Source == b.Source && deduced:
		return false // the source has a text for one part of the line, and points at another
	case !a.HasText() || !b.HasText():
		return sameLines
	case a.Lines.Empty() != b.Lines.Empty():
		return a.Lines.Overlaps(b.Lines) // lines can be inserted next to changed ones
	}
	// A guess waits until the deductions of its lines are done.
	return sameLines && (a.Touches(b.Span) || a.Kind != b.Kind)
}

// merge joins the neighbours in one file that belong together.
func (s selector) merge(content string, candidates []suggest.Scored) []suggest.Scored {
	slices.SortStableFunc(candidates, func(a, b suggest.Scored) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	var merged []suggest.Scored
	for _, c := range candidates {
		if len(merged) == 0 || !s.belongTogether(merged[len(merged)-1], c) {
			merged = append(merged, c)
			continue
		}
		last := &merged[len(merged)-1]
		last.Text += content[last.End:c.Start] + c.Text
		last.End = c.End
		last.Lines = last.Lines.Join(c.Lines)
		last.Prior = max(last.Prior, c.Prior)
		last.Confidence = max(last.Confidence, c.Confidence)
		last.Priority = max(last.Priority, c.Priority)
		last.Confirmed = last.Confirmed || c.Confirmed
		last.Alternatives = nil
		last.Merged += 1 + c.Merged
	}
	return merged
}

// belongTogether reports whether a candidate and the next in its file make one suggestion.
func (s selector) belongTogether(c, next suggest.Scored) bool {
	if c.Source != next.Source || c.Kind != next.Kind || c.Action != next.Action || !s.comparable(c, next) {
		return false
	}
	switch c.Action {
	case sdk.Replace:
		return c.Group != "" && c.Group == next.Group && c.Lines.Touches(next.Lines) && c.End <= next.Start
	case sdk.Jump:
		adjacent := !c.Empty() && !next.Empty() && c.End == next.Start
		return s.joinsPlaces && adjacent && !c.FromModel && c.Cause == next.Cause && c.Reason == next.Reason
	}
	return false
}

// comparable reports whether two candidates are both shown, or both withheld and of like confidence.
func (s selector) comparable(a, b suggest.Scored) bool {
	if s.shows(a) || s.shows(b) {
		return s.shows(a) && s.shows(b)
	}
	return min(a.Confidence, b.Confidence) >= s.policy.MergeRatio*max(a.Confidence, b.Confidence)
}
