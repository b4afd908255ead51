// Package twin offers an edit of one function in the functions that mirror it: its sync or async version, its
// opposite as set is of get, and the same method of a sibling class.
//
// The edited function is lined up with each candidate. That shows where the edit belongs, and what the twin calls
// each thing. The edit is then written in the twin's names, with its awaits and its results.
package twin

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// Composition is the twin composition.
var Composition = sdk.Composition{Name: "twin", Version: sdk.Version, Triggers: []sdk.Trigger{sdk.EveryEdit}, Run: run}

const (
	// Only so many edits are followed, the newest first.
	maxEdits = 60
	// A larger edit is new writing, which a twin would do in its own way.
	maxEditLines = 16
	maxEditBytes = 2000
)

// An example is an edit within a function that was there before.
type example struct {
	sdk.Edit
	*function // with its lines as they were before this edit
	// replaced are the numbers of the lines that the edit took away. For an insertion the span is empty.
	replaced text.Span
	added    []line
	// inProse says that the edit changes only comments or a docstring.
	inProse bool
}

func run(ctx context.Context, pass *sdk.Pass) ([]sdk.Suggestion, error) {
	examples, err := examplesOf(ctx, pass)
	if err != nil || len(examples) == 0 {
		return nil, err
	}
	others, err := filesWithTwins(ctx, pass, examples)
	if err != nil {
		return nil, err
	}
	var suggestions []sdk.Suggestion
	for _, x := range examples {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		suggestions = append(suggestions, x.suggestions(pass, others[x])...)
	}
	return suggestions, nil
}

func examplesOf(ctx context.Context, pass *sdk.Pass) ([]*example, error) {
	var examples []*example
	files := map[string]*sdk.File{}
	for _, e := range pass.Edits {
		if !isSmallAndOwn(e) || len(examples) == maxEdits {
			continue
		}
		if files[e.Path] == nil {
			f, err := pass.File(ctx, e.Path)
			if err != nil {
				return nil, err
			}
			files[e.Path] = f
		}
		x := exampleOf(e, files[e.Path])
		if x == nil {
			continue
		}
		broken, err := pass.BreaksSyntax(ctx, x.file)
		if err != nil {
			return nil, err
		}
		if !broken {
			examples = append(examples, x)
		}
	}
	return examples, nil
}

func isSmallAndOwn(e sdk.Edit) bool {
	lines := max(strings.Count(e.Before, "\n"), strings.Count(e.After, "\n"))
	if e.FromGuess || lines > maxEditLines || max(len(e.Before), len(e.After)) > maxEditBytes {
		return false
	}
	return !slices.Equal(text.TokenTexts(e.Before), text.TokenTexts(e.After))
}

// exampleOf returns nil for an edit that no twin should follow.
func exampleOf(e sdk.Edit, f *sdk.File) *example {
	decl := f.Facts.FunctionAt(e.Span.Start + len(text.Indent(e.After)))
	if decl == nil || !text.WholeLines(f.Text, decl.Span).Contains(e.Span) || e.CommentsOutIn(f.Language) {
		return nil
	}
	isNew := e.Span.Contains(decl.NameSpan) && len(text.Find(e.Before, decl.Name)) == 0
	// The other uses of a renamed name are rename's work, and a twin has its own variables.
	renames := slices.ContainsFunc(e.Swaps(), func(s sdk.Swap) bool {
		return s.Alone && f.Facts.DeclAt(s.Span.Start) != nil
	})
	if isNew || renames {
		return nil
	}
	x := &example{Edit: e}
	removed := looseLines(e.Before, f.Language)
	x.added = linesIn(f, decl, e.Span)
	x.inProse = !slices.ContainsFunc(x.added, line.isCode) &&
		(!slices.ContainsFunc(removed, line.isCode) || decl.Doc.Overlaps(e.Span))
	if x.function = functionOf(f, decl, x.inProse); x.function == nil {
		return nil
	}
	if !x.inProse {
		removed = slices.DeleteFunc(removed, func(l line) bool { return l.isProse })
		x.added = slices.DeleteFunc(x.added, func(l line) bool { return l.isProse })
	}
	if len(removed)+len(x.added) == 0 {
		return nil
	}
	x.takeBack(removed)
	return x
}

// takeBack puts the removed lines in the place of the added ones.
func (x *example) takeBack(removed []line) {
	first := slices.IndexFunc(x.lines, func(l line) bool { return l.Start >= x.Span.Start })
	if first < 0 {
		first = len(x.lines)
	}
	for i := range removed {
		removed[i].Span = x.Span
		removed[i].inHeader = x.Span.Start < x.bodyStart
	}
	x.lines = slices.Replace(x.lines, first, min(first+len(x.added), len(x.lines)), removed...)
	x.replaced = text.Span{Start: first, End: first + len(removed)}
}

// suggestions repeats x in its twins, which lie in its own file or in some others.
func (x *example) suggestions(pass *sdk.Pass, others []*sdk.File) []sdk.Suggestion {
	var sites []site
	followed := 0
	for _, p := range x.pairs(others) {
		p = p.remainder()
		s, found := p.site()
		switch {
		case p.hasFollowed():
			followed++
		case found && !wasEdited(pass, p.twin.file.Path, s.change.Span):
			s.twinWasEdited = slices.ContainsFunc(pass.Edits, func(e sdk.Edit) bool {
				return !e.FromGuess && e.Path == p.twin.file.Path && p.twin.decl.Span.Overlaps(e.Span)
			})
			sites = append(sites, s)
		}
	}
	suggestions := make([]sdk.Suggestion, 0, len(sites))
	for _, s := range sites {
		confidence, clues := s.confidence(sites, followed)
		if confidence == 0 {
			continue
		}
		suggestion := sdk.Suggestion{
			Change:     sdk.Change{Path: s.twin.file.Path, Change: s.change},
			Guess:      true,
			Confidence: confidence,
			Clues:      clues,
			Cause:      x.ID,
			Reason:     fmt.Sprintf("its twin %s was changed so in %s", x.title(), x.file.Where(x.Span.Start)),
		}
		if s.obstacle != "" {
			suggestion.Kind = sdk.Jump
			suggestion.Reason += ", but " + s.obstacle
		}
		suggestions = append(suggestions, suggestion)
	}
	return suggestions
}

// wasEdited reports whether the user has been at a place. They have then seen to it in their own way.
func wasEdited(pass *sdk.Pass, path string, span text.Span) bool {
	return slices.ContainsFunc(pass.Edits, func(e sdk.Edit) bool {
		if e.Path != path {
			return false
		}
		return e.Span.Overlaps(span) || span.Empty() && !e.FromGuess && e.Before == "" && e.Span.Touches(span)
	})
}
