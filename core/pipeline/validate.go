package pipeline

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ensue-lsp/ensue/core/history"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// What is taken from one source in one run.
const (
	maxSuggestions = 200_000
	maxTextSize    = 64 << 10
)

// An origin says where suggestions come from.
type origin struct {
	source string
	model  bool // and so they are all guesses
	// knowsLibraries says that a name of its texts may exist although the project does not have it.
	knowsLibraries bool
}

// validate turns a source's answer into candidates of one hunk each. It drops what does not fit the text, what the
// user has turned down, and what would take an edit of theirs back.
func (r *run) validate(ctx context.Context, from origin, suggestions []sdk.Suggestion) []suggest.Scored {
	if r.in.Disables(from.source) {
		return nil
	}
	invalid := max(0, len(suggestions)-maxSuggestions)
	var candidates []suggest.Candidate
	for _, s := range suggestions[:len(suggestions)-invalid] {
		f := r.in.Snapshot.File(s.Path)
		if f == nil || !isWellFormed(f.Text, s) {
			invalid++
			continue
		}
		if !r.in.Wants(s.Path) || !r.in.Snapshot.Together(r.in.LastEdit().Path, s.Path) {
			continue
		}
		for _, hunk := range hunksOf(f.Text, s) {
			if c, ok := r.candidateOf(ctx, from, s, f.Text, hunk); ok {
				candidates = append(candidates, c)
			}
		}
	}
	if invalid > 0 && r.isFirstFault(from.source) {
		r.Log.Warn().Str("plugin", from.source).Int("count", invalid).
			Msg("suggestions were dropped as too many, too large, out of bounds or outside the project")
	}
	return suggest.Unscored(candidates)
}

func isWellFormed(content string, s sdk.Suggestion) bool {
	return s.Fits(content) &&
		len(s.Text)+len(s.Reason) <= maxTextSize &&
		utf8.ValidString(s.Text) &&
		s.Confidence >= 0 && // false for NaN too
		s.Kind >= sdk.Replace && s.Kind <= sdk.Notice
}

// candidateOf makes the candidate for one hunk of a suggestion, and reports whether it is worth the user's attention.
func (r *run) candidateOf(
	ctx context.Context, from origin, s sdk.Suggestion, content string, hunk text.Change,
) (suggest.Candidate, bool) {
	c := suggest.Candidate{
		Change:    sdk.Change{Path: s.Path, Change: hunk},
		Lines:     linesOf(content, hunk),
		Action:    s.Kind,
		Source:    from.source,
		FromModel: from.model,
		Prior:     min(s.Confidence, 1),
		Reason:    text.Squeeze(s.Reason),
		Group:     s.Group,
		Cause:     s.Cause,
		Confirmed: s.Confirmed,
		Features:  s.Clues,
	}
	// The clues may go out as JSON, which has neither.
	maps.DeleteFunc(c.Features, func(_ string, v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) })
	if c.Action == sdk.Veto {
		return c, true
	}
	if !c.HasText() {
		c.Lines = hunk.Span
	}
	isGuess := (s.Guess || from.model) && c.Action != sdk.Notice
	if isGuess && c.HasText() {
		c.Change = r.withoutStraySpaces(c.Change)
	}
	refused, passes := r.in.Feedback.Lookup(c.Change, content)
	protected := r.in.Edits
	if cause := slices.IndexFunc(protected, func(e sdk.Edit) bool { return e.ID == c.Cause }); cause >= 0 && !isGuess {
		// An edit can make an older one wrong: a parameter is removed after its arguments were added.
		protected = protected[:cause+1]
	}
	if refused || c.HasText() && r.reverses(c.Change, protected) {
		return c, false
	}
	if !isGuess {
		return c, !r.disturbsTyping(ctx, c)
	}
	c.Kind = suggest.Guess
	c.Rule = s.Rule
	if c.Rule != "" {
		passes = 0 // to change another site by hand is not to pass this one over
	}
	c.Passes = passes
	mayGoOn := r.in.Typing != nil && r.in.Progress.Whole < r.policy.LikelyWhole
	c.Tentative = mayGoOn || r.Parser.Language(c.Path).Name == ""
	c.Prior = r.policy.Prior(c.Prior, passes)
	if r.disturbsTyping(ctx, c) || r.followsCommentedOut(c) {
		return c, false
	}
	mayCoinNames := from.knowsLibraries || c.Features[sdk.NewNames] > 0
	return c, !c.HasText() || mayCoinNames || r.usesKnownNames(ctx, c.Change)
}

// hunksOf returns the smallest changes that amount to a suggestion, one for each run of changed lines.
func hunksOf(content string, s sdk.Suggestion) []text.Change {
	if s.Kind == sdk.Jump || s.Kind == sdk.Notice {
		if s.Empty() && text.LineStart(content, s.Start) == s.Start {
			return []text.Change{{Span: s.Span}} // the gap between two lines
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
	hunks := text.DiffLines(lines.In(content), applyWithin(content, lines, change))
	for i, hunk := range hunks {
		hunk.Span = hunk.Shift(lines.Start)
		if !hunk.Empty() && hunk.Text != "" {
			hunk = text.Narrow(content, hunk)
		}
		hunks[i] = hunk
	}
	return hunks
}

// linesOf returns the whole lines that a change alters, which are empty if it inserts whole lines.
func linesOf(content string, c text.Change) text.Span {
	if c.Empty() && text.LineStart(content, c.Start) == c.Start && strings.HasSuffix(c.Text, "\n") {
		return c.Span
	}
	return text.WholeLines(content, c.Span)
}

// applyWithin returns what a region of content becomes by changes that lie in it.
func applyWithin(content string, region text.Span, changes ...text.Change) string {
	local := make([]text.Change, len(changes))
	for i, change := range changes {
		local[i] = text.Change{Span: change.Shift(-region.Start), Text: change.Text}
	}
	return text.Apply(region.In(content), local...)
}

// reverses reports whether a change would take one of some edits back, or a part of one.
func (r *run) reverses(change sdk.Change, edits []sdk.Edit) bool {
	content := r.in.Text(change.Path)
	for _, edit := range edits {
		if edit.Path != change.Path || !edit.Span.Touches(change.Span) || !edit.Span.Fits(content) {
			continue
		}
		if bringsOtherWord(change.Text, change.In(content), edit.Before) {
			continue // which spares a diff of the whole edit for each change in a large paste
		}
		region := edit.Span.Join(change.Span)
		before := applyWithin(content, region, edit.Undo().Change)
		proposed := applyWithin(content, region, change.Change)
		if history.SameCode(before, proposed) || liesBetween(region.In(content), proposed, before) {
			return true
		}
	}
	return false
}

// bringsOtherWord reports whether a text has a word that neither of two others has.
func bringsOtherWord(now, replaced, earlier string) bool {
	for word := range text.Words(now) {
		if !strings.Contains(replaced, word) && !strings.Contains(earlier, word) {
			return true
		}
	}
	return false
}

// liesBetween reports whether each token by which step differs from start brings it nearer to goal.
func liesBetween(start, step, goal string) bool {
	taken := tokenDistance(start, step)
	return taken > 0 && taken+tokenDistance(step, goal) == tokenDistance(start, goal)
}

func tokenDistance(a, b string) int {
	distance := 0
	for _, hunk := range text.Diff(text.TokenTexts(a), text.TokenTexts(b)) {
		distance += hunk.Old.Len() + hunk.New.Len()
	}
	return distance
}
