package engine

import (
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ensue-lsp/ensue/core/history"
	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	// What is taken from one composition in one run.
	maxSuggestions = 5000
	maxTextSize    = 64 << 10
	// passDecay is what is left of a confidence each time that the user edits something else instead.
	passDecay = 0.35
)

// A candidate is a valid suggestion of one hunk, on its way to the board.
type candidate struct {
	sdk.Suggestion
	source   string
	modelled bool // a model made it, and no composition
	notice   bool // it is a Jump that only carries a message
	doubted  bool // its source does not find it plausible, whatever the ranker says
	plain    bool // a user would miss it
	grouped  bool // Apply all may take it
	passes   int
	lines    text.Span   // the whole lines that it changes; empty if it inserts whole lines
	rivals   []candidate // the other texts for its lines, best first
	rival    bool        // it is one of those
	parts    int         // how many more changes were merged into it
	backers  int         // how many other sources propose the same
	bonus    float64     // what it is worth beyond its confidence
	// The ranker's chances that it is at the place of a hunk, and that it is the whole of one.
	found, exact float64
	stated       float64 // the confidence of its source, once the ranker has given another
	opinion      *feature.Opinion
}

// merit orders the candidates.
func (c candidate) merit() float64 { return c.Confidence + c.bonus }

// admit takes from a source's answer what fits the text and is worth the user's attention.
func (r *run) admit(source string, modelled bool, found []sdk.Suggestion) []candidate {
	if r.disabled(source) {
		return nil
	}
	var admitted []candidate
	invalid := max(0, len(found)-maxSuggestions)
	for _, s := range found[:len(found)-invalid] {
		f := r.snapshot.File(s.Path)
		if f == nil || !s.Fits(f.Text) || len(s.Text)+len(s.Reason) > maxTextSize || !utf8.ValidString(s.Text) || !(s.Confidence >= 0) || s.Kind < 0 || s.Kind > sdk.Notice {
			invalid++
			continue
		}
		if !r.wants(s.Path) || !r.snapshot.Together(r.edits[0].Path, s.Path) {
			continue
		}
		s.Confidence, s.Reason = min(s.Confidence, 1), text.Squeeze(s.Reason)
		maps.DeleteFunc(s.Clues, func(_ string, v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }) // JSON has neither
		notice := s.Kind == sdk.Notice
		s.Guess = (s.Guess || modelled) && !notice
		if notice {
			s.Kind = sdk.Jump
		}
		for _, hunk := range hunks(f.Text, s) {
			c := candidate{Suggestion: s, source: source, modelled: modelled, notice: notice, lines: linesOf(f.Text, hunk)}
			if c.Change.Change = hunk; s.Kind == sdk.Jump {
				c.lines = hunk.Span
			}
			refused, passes := r.feedback.verdict(c.Change)
			if s.Kind != sdk.Veto && (refused || s.Kind == sdk.Replace && r.reverses(f.Text, c)) {
				continue
			}
			if s.Guess && s.Kind != sdk.Veto {
				c.passes = passes
				c.Confidence *= math.Pow(passDecay, float64(passes))
			}
			admitted = append(admitted, c)
		}
	}
	if invalid > 0 && r.engine.isNews(source) {
		r.engine.Log.Warn().Str("plugin", source).Int("count", invalid).Msg("suggestions were dropped as too many, too large, out of bounds or outside the project")
	}
	return admitted
}

// isNews reports whether this is the first fault of a source.
func (e *Engine) isNews(source string) bool {
	_, known := e.faulty.LoadOrStore(source, true)
	return !known
}

// hunks returns the smallest changes that amount to a suggestion, one for each run of changed lines.
func hunks(content string, s sdk.Suggestion) []text.Change {
	if s.Kind == sdk.Jump {
		if s.Empty() && text.LineStart(content, s.Start) == s.Start {
			return []text.Change{{Span: s.Span}}
		}
		return []text.Change{{Span: text.WholeLines(content, s.Span)}}
	}
	change := text.Change{Span: s.Span, Text: text.WithLineEndsOf(content, s.Text)}
	if change.In(content) == change.Text {
		return nil
	}
	if !strings.Contains(change.In(content)+change.Text, "\n") {
		return []text.Change{text.Narrow(content, change)}
	}
	lines := text.Span{Start: text.LineStart(content, change.Start), End: text.LineEnd(content, change.End)}
	change.Span = change.Shift(-lines.Start)
	found := text.DiffLines(lines.In(content), text.Apply(lines.In(content), change))
	for i, h := range found {
		if h.Span = h.Shift(lines.Start); !h.Empty() && h.Text != "" {
			h = text.Narrow(content, h)
		}
		found[i] = h
	}
	return found
}

func linesOf(content string, c text.Change) text.Span {
	if c.Empty() && text.LineStart(content, c.Start) == c.Start && strings.HasSuffix(c.Text, "\n") {
		return c.Span
	}
	return text.WholeLines(content, c.Span)
}

// reverses reports whether a candidate would take an edit back, or a part of it.
func (r *run) reverses(content string, c candidate) bool {
	return slices.ContainsFunc(r.edits, func(e sdk.Edit) bool {
		if e.Path != c.Path || !e.Span.Touches(c.Span) || !e.Span.Fits(content) {
			return false
		}
		region := e.Span.Join(c.Span)
		local := func(change text.Change) string {
			change.Span = change.Shift(-region.Start)
			return text.Apply(region.In(content), change)
		}
		before, then := local(e.Undo().Change), local(c.Change.Change)
		if history.SameCode(before, then) {
			return true
		}
		// It is on the way back if each token that it changes brings the text nearer to what it was.
		was, is, will := text.Texts(text.LexAll(before)), text.Texts(text.LexAll(region.In(content))), text.Texts(text.LexAll(then))
		return distance(is, will)+distance(will, was) == distance(is, was) && distance(is, will) > 0
	})
}

func distance(a, b []string) int {
	n := 0
	for _, h := range text.Diff(a, b) {
		n += h.Old.Len() + h.New.Len()
	}
	return n
}
