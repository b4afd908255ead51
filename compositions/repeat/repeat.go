// Package repeat offers an edit again in the copies of the code that it changed.
//
// Projects keep copies: a file for each platform, a second build for another runtime, the same block in many tests.
// Whoever changes one mostly changes the others, letter for letter. So this composition compares whole lines and
// generalises nothing, and for that reason one example is enough, however long it is.
package repeat

import (
	"context"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// Composition is the repeat composition.
var Composition = sdk.Composition{
	Name:     "repeat",
	Version:  sdk.Version,
	Triggers: []sdk.Trigger{sdk.EveryEdit},
	Run:      run,
}

const (
	// Only so many of the user's edits are followed, the newest first.
	maxEdits = 12
	// An edit of more bytes is a paste or a generated text.
	maxEditBytes = 8 << 10
	// Code with more copies is an idiom or a licence, which people change at one place for that place's own reasons.
	maxCopies = 12
	// maxFiles is how many files are read for one question to the index.
	maxFiles = 40

	// confidence is about the share of such copies that the commits of the tuning repositories change alike.
	confidence = 0.7
)

func run(ctx context.Context, pass *sdk.Pass) ([]sdk.Suggestion, error) {
	own := slices.DeleteFunc(slices.Clone(pass.Edits), func(e sdk.Edit) bool {
		return e.FromGuess || len(e.Before)+len(e.After) > maxEditBytes || text.Squeeze(e.Before) == text.Squeeze(e.After)
	})
	p := &project{Pass: pass, files: map[string]*original{}}
	var suggestions []sdk.Suggestion
	for _, e := range own[:min(len(own), maxEdits)] {
		found, err := p.repeat(ctx, e)
		if err != nil {
			return nil, err
		}
		for _, s := range found {
			// Of two edits that reach one copy, the newer knows better.
			meets := func(other sdk.Suggestion) bool { return other.Path == s.Path && other.Touches(s.Span) }
			if !slices.ContainsFunc(suggestions, meets) {
				suggestions = append(suggestions, s)
			}
		}
	}
	return suggestions, nil
}

// repeat returns an edit for each copy of its place.
func (p *project) repeat(ctx context.Context, e sdk.Edit) ([]sdk.Suggestion, error) {
	files, err := p.read(ctx, e.Path)
	if err != nil || len(files) == 0 || files[0].now.Language.Name == "" {
		return nil, err
	}
	source := files[0].placeOf(e)
	copies, err := p.copiesOf(ctx, source, !text.IsBlank(e.Before) && !text.IsBlank(e.After))
	if err != nil || len(copies) > maxCopies {
		return nil, err
	}
	var suggestions []sdk.Suggestion
	for _, c := range copies {
		change, ok := changeAt(c, source, e)
		if !ok {
			continue
		}
		if ok, err = p.namesAllow(ctx, e, change); err != nil {
			return nil, err
		} else if !ok {
			continue
		}
		suggestions = append(suggestions, sdk.Suggestion{
			Change:     change,
			Guess:      true,
			Confidence: confidence,
			Reason:     "a copy of the lines that you changed at " + source.now.Where(e.Span.Start),
			Group:      c.now.Where(change.Start),
			Cause:      e.ID,
			Clues:      p.cluesFor(e, source, c, copies),
		})
	}
	return suggestions, nil
}
