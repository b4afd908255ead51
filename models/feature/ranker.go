package feature

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// The ranker knows the clues of these sources. It judges any other by its confidence, its change and its place.
var knownSources = []string{
	suggest.SourceLocator, "rename", "defuse", "clone", "diagnostics", suggest.SourceGenerator,
}

// RankerWidth is that of the ranker's input.
const RankerWidth = sourceMeasures + claimMeasures + opinionMeasures + changeMeasures + locatorMeasures +
	ownMeasures + fileMeasures + editMeasures + typingRankerMeasures

const (
	clueSlots       = 504
	sourceMeasures  = 8 + clueSlots
	claimMeasures   = 21
	opinionMeasures = 7
	changeMeasures  = 20
	locatorMeasures = 14
)

// The ranker's outputs, each a chance.
const (
	Right = iota // the user makes this change, alone or in a larger one; with no text, edits this place
	Exact        // it is a whole hunk of the user's
	Found        // it is at the place of one
	RankerOutputs
)

func describeOpinion(o *suggest.Opinion) []float64 {
	if o == nil {
		return nil
	}
	return []float64{1, odds(1 - o.Stays), 2 * o.Within, odds(o.Own * o.Within), 2 * o.Own, 2 * o.Best, 2 * o.Found}
}

// RankerRows describes each candidate from one on, among all.
func (s *Survey) RankerRows(candidates []suggest.Scored, from int) []byte {
	r := make(row, 0, len(candidates)*RankerWidth)
	field := fieldOf(candidates)
	for _, c := range candidates[from:] {
		h := s.sheet(c.Path)
		if h == nil {
			r.skip(RankerWidth)
			continue
		}
		lines := h.linesOf(c.Lines)
		cause := s.edits[max(0, slices.IndexFunc(s.edits, func(e *edit) bool { return e.ID == c.Cause }))]
		k := s.liken(&h.lines[lines.Start])
		r.measures(sourceMeasures, describeSource(c)...)
		r.measures(claimMeasures, field.describe(c)...)
		r.measures(opinionMeasures, describeOpinion(c.Opinion)...)
		r.measures(changeMeasures, s.describeChange(h, c, cause)...)
		r.measures(locatorMeasures, s.describeLabels(c.Path, lines)...)
		r.measures(ownMeasures, s.describeLine(h, lines.Start, &k)...)
		r.measures(fileMeasures, s.describeWindow(h, Window{c.Path, lines.Start / Stride * Stride})...)
		r = append(r, cause.row[:editMeasures]...)
		r.measures(typingRankerMeasures, s.scene.describeTyping(c.Cause)...)
	}
	return r
}

func describeSource(c suggest.Scored) []float64 {
	values := make([]float64, sourceMeasures)
	source := slices.Index(knownSources, c.Source)
	if source < 0 {
		return nil
	}
	values[source] = 1
	set := func(name string, value float64) {
		slot := &values[sourceMeasures-clueSlots+int(hash(c.Source+name)%clueSlots)]
		*slot = max(*slot, value)
	}
	for name, value := range c.Features {
		family, clue, _ := strings.Cut(name, ".")
		set(family, 1)
		set(clue, value)
	}
	if len(c.Features) == 0 && !c.FromModel { // a deduction has one confidence for each kind of case
		set(strconv.Itoa(int(math.Round(50*c.Prior))), 1)
	}
	return values
}

// A field is all the candidates of a run.
type field struct {
	likeliest []suggest.Scored // with a text, and not too many to compare
	texts     []float64        // their confidences, rising
	places    []float64
	groups    map[[2]string]int
}

func fieldOf(candidates []suggest.Scored) field {
	f := field{groups: map[[2]string]int{}}
	for _, c := range candidates {
		if f.groups[[2]string{c.Source, c.Group}]++; c.Source == suggest.SourceLocator {
			f.places = append(f.places, c.Prior)
		} else if f.texts = append(f.texts, c.Prior); len(f.likeliest) < 200 {
			f.likeliest = append(f.likeliest, c)
		}
	}
	slices.Sort(f.texts)
	slices.Sort(f.places)
	return f
}

// describe says what a candidate's source claims for it, and how it stands among the others.
func (f field) describe(c suggest.Scored) []float64 {
	peers := f.texts
	if c.Source == suggest.SourceLocator {
		peers = f.places
	}
	behind, _ := slices.BinarySearch(peers, c.Prior*1.001)
	shown, _ := slices.BinarySearch(f.texts, 0.3)
	var here, beside, inFile, passed float64
	var twins, twinsInFile int
	for _, o := range f.likeliest {
		passed = max(passed, float64(o.Passes))
		if o.Change == c.Change {
			continue
		}
		twin := o.Text == c.Text && o.Len() == c.Len()
		if twins += int(yes(twin)); o.Path != c.Path {
			continue
		}
		twinsInFile += int(yes(twin))
		switch {
		case o.Lines.Overlaps(c.Lines) || o.Lines == c.Lines:
			here = max(here, o.Prior)
		case o.Lines.Touches(c.Lines):
			beside = max(beside, o.Prior)
		default:
			inFile = max(inFile, o.Prior)
		}
	}
	best := func(chances []float64) float64 {
		return odds(slices.Max(append([]float64{0}, chances[max(0, len(chances)-1):]...)))
	}
	return []float64{
		odds(c.Prior), c.Prior, yes(!c.HasText()), yes(c.Confirmed), yes(c.Passes > 0), count(c.Passes),
		count(c.Merged), count(c.Agreeing), yes(c.IsAlternative),
		yes(c.Group != "") * count(f.groups[[2]string{c.Source, c.Group}]), count(len(peers) - behind), count(len(f.texts)), count(len(f.texts) - shown),
		best(f.texts), best(f.places), odds(here), odds(beside), odds(inFile), count(twins), count(twinsInFile), count(int(passed)),
	}
}

func (s *Survey) describeChange(h *sheet, c suggest.Scored, cause *edit) []float64 {
	before := c.Lines.In(h.Text)
	values := []float64{yes(c.Lines.Empty()), count(strings.Count(before, "\n")), yes(cause.Path == c.Path), yes(cause.ID == c.Cause)}
	if !c.HasText() || !c.Lines.Contains(c.Span) {
		return values
	}
	after := text.Apply(before, text.Change{Span: c.Shift(-c.Lines.Start), Text: c.Text})
	before, after = firstLines(before), firstLines(after)
	removed, added := wordsOnlyIn(text.LexAll(before), after), wordsOnlyIn(text.LexAll(after), before)
	tied := func(words []string, r role) (most, all float64) {
		for _, w := range words {
			if t := s.terms[hash(w)|1]; t != nil && t.in[r] != 0 {
				most, all = max(most, t.weight), all+1/float64(len(words))
			}
		}
		return most, all
	}
	removedMost, removedAll := tied(removed, inRemoved)
	addedMost, addedAll := tied(added, inAdded)
	removedAsked, _ := tied(removed, inIntent)
	addedAsked, _ := tied(added, inIntent)
	var unknown, sameOld, sameNew int
	for _, w := range added {
		unknown += int(yes(h.holders[hash(w)|1] == 0))
	}
	was, is := text.Squeeze(before), text.Squeeze(after)
	for _, e := range s.edits {
		sameOld, sameNew = sameOld+int(yes(text.Squeeze(e.Before) == was)), sameNew+int(yes(text.Squeeze(e.After) == is))
	}
	return append(values, yes(is == ""), count(strings.Count(after, "\n")), count(len(removed)), count(len(added)), count(c.Len()), count(len(c.Text)),
		removedMost, removedAll, addedMost, addedAll, removedAsked, addedAsked, count(unknown), count(sameOld), count(sameNew),
		yes(is != "" && strings.Contains(h.Text, strings.TrimSpace(after))))
}

// describeLabels says what the locator makes of some lines and their neighbours.
func (s *Survey) describeLabels(path string, lines text.Span) []float64 {
	first, above, below := s.labelsAt(path, lines.Start), s.labelsAt(path, lines.Start-1), s.labelsAt(path, max(lines.End, lines.Start+1))
	if first[outKeep]+first[outReplace]+first[outDelete] == 0 {
		return nil
	}
	span, _ := slices.BinarySearch(Spans[:], min(lines.Len(), Spans[len(Spans)-1]))
	least := 1 - first[outKeep]
	for at := lines.Start; at < lines.End; at++ {
		least = min(least, 1-s.labelsAt(path, at)[outKeep])
	}
	values := []float64{1, float64(first[outSpans+span])}
	for _, chance := range []float32{
		first[outSpans+span], first[outReplace], first[outDelete], first[outInsert], least, first[outSpans], first[outSpans+3],
		above[outReplace] + above[outDelete], above[outInsert], below[outReplace] + below[outDelete], below[outInsert], below[outSplit],
	} {
		values = append(values, odds(float64(chance)))
	}
	return values
}
