// Package cases leads from a new entry of a closed list to the code that covers the rest of that list: from a case of
// an enum to the switches that lack it, and from a member of an interface to the implementations that lack it.
package cases

import (
	"context"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// Composition is the cases composition.
var Composition = sdk.Composition{
	Name: "cases", Version: sdk.Version, Triggers: []sdk.Trigger{sdk.EveryEdit}, Run: run,
}

const (
	// Each list costs questions to the server, so only so many are followed, the newest first.
	maxLists = 12
	// A search reads this many files, the nearest first.
	maxFiles = 60
)

// An inquiry is one run.
type inquiry struct {
	*sdk.Pass
	found []sdk.Suggestion
	lists int // how many have been followed
}

func run(ctx context.Context, pass *sdk.Pass) ([]sdk.Suggestion, error) {
	q := &inquiry{Pass: pass}
	byPath := map[string][]sdk.Edit{}
	question := sdk.FilesQuestion{Facts: true}
	for _, e := range slices.Concat(pass.Edits, pass.Accepted) {
		byPath[e.Path] = append(byPath[e.Path], e)
		if addsCode(e) && !slices.Contains(question.Paths, e.Path) {
			question.Paths = append(question.Paths, e.Path)
		}
	}
	if len(question.Paths) == 0 {
		return nil, nil
	}
	files, err := pass.Files(ctx, question)
	if err != nil {
		return nil, err
	}
	for _, f := range files {
		if err := q.followFile(ctx, f, byPath[f.Path]); err != nil {
			return nil, err
		}
	}
	return q.found, nil
}

// addsCode reports whether an edit may have added an entry. One that only renames or removes has not.
func addsCode(e sdk.Edit) bool { return len(text.LexAll(e.After)) > len(text.LexAll(e.Before)) }

func (q *inquiry) followFile(ctx context.Context, f *sdk.File, edits []sdk.Edit) error {
	// A list that an edit has brought in whole is covered nowhere yet.
	inEnum := func(e sdk.Edit) bool {
		return slices.ContainsFunc(f.Facts.Enums, func(enum sdk.Enum) bool {
			return e.Span.Overlaps(enum.Span) && (e.Before != "" || !e.Span.Contains(enum.Span))
		})
	}
	inInterface := func(e sdk.Edit) bool {
		return slices.ContainsFunc(f.Facts.Requirements, func(r sdk.Requirement) bool { return e.Span.Contains(r.Name) })
	}
	if !slices.ContainsFunc(edits, inEnum) && !slices.ContainsFunc(edits, inInterface) {
		return nil
	}
	inFile := sdk.Pass{Host: q.Host, Edits: edits}
	revisions, err := inFile.Revisions(ctx, 1)
	if err != nil {
		return err
	}
	r := revisions[0]
	if r.Now.Facts.Errors > r.Before.Facts.Errors { // it is still being written
		return nil
	}
	for _, g := range grownEnums(r) {
		if err := q.followEnum(ctx, g); err != nil {
			return err
		}
	}
	for _, g := range grownInterfaces(r) {
		if err := q.followInterface(ctx, g); err != nil {
			return err
		}
	}
	return nil
}

// hasRoom counts one more list, and reports whether it is within the limit.
func (q *inquiry) hasRoom() bool {
	q.lists++
	return q.lists <= maxLists
}

// additions returns the indexes of the entries of now that are new. One that stands in the place of a lost entry has
// only been renamed.
func additions(old, now []string) []int {
	var added []int
	for _, hunk := range text.Diff(old, now) {
		renamed := 0
		for _, entry := range old[hunk.Old.Start:hunk.Old.End] {
			if !slices.Contains(now, entry) {
				renamed++
			}
		}
		for i := hunk.New.Start; i < hunk.New.End; i++ {
			if slices.Contains(old, now[i]) {
				continue
			}
			if renamed--; renamed < 0 {
				added = append(added, i)
			}
		}
	}
	return added
}

// A belief is the confidence of a suggestion, and its kind.
type belief struct {
	chance float64
	guess  bool
}

var (
	// The code is broken or incomplete without the entry. Below 0.5 any source's text can take the place.
	lacking = belief{chance: 0.45}
	// The text follows the pattern of all the other arms.
	patterned = belief{chance: 0.7, guess: true}
	// The code covers all other entries, but something else may take this one.
	probable = belief{chance: 0.4, guess: true}
	// The head of a method is known, but not where the user wants it. The ranker decides whether it is shown.
	begun = belief{chance: 0.35, guess: true}
	// A stub lets the code compile and fail later. It is seldom what stays, so it waits to be asked for.
	stubbed = belief{chance: 0.14, guess: true}
	// The ranker may find more in it.
	possible = belief{chance: 0.15, guess: true}
)

// isExpected reports whether a guess is shown without the ranker's word.
func (b belief) isExpected() bool { return b.chance >= probable.chance }

// A motive is why suggestions are made.
type motive struct {
	reason string
	cause  int
}

func (q *inquiry) add(kind sdk.SuggestionKind, m motive, f *sdk.File, change text.Change, b belief) {
	// A finished change has passed over on purpose what still works.
	if q.Complete && b.guess {
		return
	}
	s := sdk.Suggestion{
		Change: sdk.Change{Path: f.Path, Change: change}, Kind: kind, Confidence: b.chance, Guess: b.guess,
		Reason: m.reason, Cause: m.cause,
	}
	if b.guess {
		s.Clues = map[string]float64{sdk.NewNames: 1}
		if b.isExpected() {
			s.Clues[sdk.Expected] = 1
		}
	}
	q.found = append(q.found, s)
}

// A draft is some lines that may fill a gap.
type draft struct {
	lines string
	belief
}

// offer marks a gap, and suggests for it the drafts that have lines. A text takes the place of the mark for as long as
// it is shown.
func (q *inquiry) offer(m motive, f *sdk.File, gap text.Span, need belief, drafts ...draft) {
	mark, hasText := gap, false
	for _, d := range drafts {
		if d.lines == "" {
			continue
		}
		// The host moves new lines past a blank one if that reads better, and the mark must lie where they do.
		change := text.Change{Span: gap, Text: d.lines}
		below := f.Text[gap.Start:text.LineEnd(f.Text, gap.Start)]
		if hunks := text.DiffLines(below, text.WithLineEndsOf(f.Text, d.lines)+below); len(hunks) == 1 {
			change = text.Change{Span: hunks[0].Shift(gap.Start), Text: hunks[0].Text}
		}
		q.add(sdk.Replace, m, f, change, d.belief)
		mark, hasText = change.Span, hasText || d.isExpected()
	}
	if !need.guess || !hasText {
		q.add(sdk.Jump, m, f, text.Change{Span: mark}, need)
	}
}

// gapAfter returns the place for new lines below a span. It fails if other code shares the span's lines.
func gapAfter(f *sdk.File, span text.Span) (text.Span, bool) {
	lines := text.WholeLines(f.Text, span)
	next := f.CodeAfter(span.End)
	if mark := next.In(f.Text); mark == "," || mark == ";" {
		next = f.CodeAfter(next.End)
	}
	isAlone := f.CodeBefore(span.Start).End <= lines.Start && next.Start >= lines.End
	return text.Span{Start: lines.End, End: lines.End}, isAlone && strings.HasSuffix(lines.In(f.Text), "\n")
}
