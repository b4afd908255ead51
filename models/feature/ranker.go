package feature

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// The ranker knows the clues of these sources. It judges any other by its confidence, its change and its place.
var knownSources = []string{
	suggest.SourceLocator, suggest.SourceGenerator,
	"rename", "defuse", "clone", "diagnostics", "cases", "field", "mention", "migration", "move", "paste", "repeat",
	"results", "twin", "unused",
}

// RankerWidth is that of the ranker's input.
const RankerWidth = sourceMeasures + claimMeasures + rivalMeasures + opinionMeasures + changeMeasures + echoMeasures +
	locatorMeasures + ownMeasures + fileMeasures + editMeasures + sessionMeasures + typingRankerMeasures

const (
	sourceSlots     = 24
	clueSlots       = 488
	sourceMeasures  = sourceSlots + clueSlots
	claimMeasures   = 14
	opinionMeasures = 7
	changeMeasures  = 20
	locatorMeasures = 14
	sessionMeasures = 9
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
	echoes := echoesOf(s.edits)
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
		r.measures(claimMeasures, describeClaim(c)...)
		r.measures(rivalMeasures, field.describe(c)...)
		r.measures(opinionMeasures, describeOpinion(c.Opinion)...)
		r.measures(changeMeasures, s.describeChange(h, c, cause)...)
		r.measures(echoMeasures, echoes.describe(h.Text, c)...)
		r.measures(locatorMeasures, s.describeLabels(c.Path, lines)...)
		r.measures(ownMeasures, s.describeLine(h, lines.Start, &k)...)
		r.measures(fileMeasures, s.describeWindow(h, Window{c.Path, lines.Start / Stride * Stride})...)
		r = append(r, cause.row[:editMeasures]...)
		r.measures(sessionMeasures, s.describeSession(c, cause)...)
		r.measures(typingRankerMeasures, s.scene.describeTyping(c.Cause)...)
	}
	return r
}

// describeSource names a candidate's source and gives its clues. A clue may be named "family.clue".
func describeSource(c suggest.Scored) []float64 {
	source := slices.Index(knownSources, c.Source)
	if source < 0 {
		return nil
	}
	values := make([]float64, sourceMeasures)
	values[source] = 1
	set := func(name string, value float64) {
		slot := &values[sourceSlots+int(hash(c.Source+name)%clueSlots)]
		*slot = max(*slot, value)
	}
	for name, value := range c.Features {
		if family, clue, hasFamily := strings.Cut(name, "."); hasFamily {
			set(family, 1)
			name = clue
		}
		set(name, value)
	}
	return values
}

// describeClaim says what any source can state of a candidate.
func describeClaim(c suggest.Scored) []float64 {
	return []float64{
		odds(c.Prior), 4 * c.Prior, yes(!c.HasText()), yes(c.Kind == suggest.Deduction), yes(c.Confirmed),
		yes(c.Rule != ""), count(c.Passes), count(c.Merged), yes(c.IsAlternative), yes(c.Tentative),
		c.Features[sdk.Evident], c.Features[sdk.Expected], c.Features[sdk.NewNames], c.Features[sdk.NeedsWholeEdit],
	}
}

// describeSession says what the user has made of the guesses so far.
func (s *Survey) describeSession(c suggest.Scored, cause *edit) []float64 {
	var accepted, acceptedHere, passed, passedOfSource, passedHere int
	for _, e := range s.scene.Edits {
		accepted += int(yes(e.FromGuess))
		acceptedHere += int(yes(e.FromGuess && e.Path == c.Path))
	}
	for path, reactions := range s.scene.Feedback.Reactions {
		for _, reaction := range reactions {
			wasPassed := reaction.Passes > 0
			passed += int(yes(wasPassed))
			passedOfSource += int(yes(wasPassed && reaction.Source == c.Source))
			passedHere += int(yes(wasPassed && path == c.Path))
		}
	}
	return []float64{
		count(accepted), count(acceptedHere), yes(cause.FromGuess), yes(s.edits[0].FromGuess),
		count(passed), count(passedOfSource), count(passedHere),
		yes(s.scene.isTest(c.Path) != s.scene.isTest(cause.Path)), yes(filepath.Dir(c.Path) == filepath.Dir(cause.Path)),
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
