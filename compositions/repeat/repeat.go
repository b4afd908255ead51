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
	examples, err := p.examplesOf(ctx, own[:min(len(own), maxEdits)])
	if err != nil {
		return nil, err
	}
	var suggestions []sdk.Suggestion
	for _, x := range examples {
		found, err := p.repeat(ctx, x)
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

// An example is an edit, with its place and the ways in which that can have a copy.
type example struct {
	edit     sdk.Edit
	source   place
	patterns []pattern
}

// examplesOf returns the examples of those edits that are in code. It asks the index about all of them at once, since
// a question costs more than a query.
func (p *project) examplesOf(ctx context.Context, edits []sdk.Edit) ([]example, error) {
	if len(edits) == 0 {
		return nil, nil
	}
	if _, err := p.read(ctx, p.withEdited(nil)...); err != nil {
		return nil, err
	}
	var examples []example
	var queries []sdk.Query
	for _, e := range edits {
		f := p.files[e.Path]
		if f == nil || f.now.Language.Name == "" {
			continue
		}
		x := example{edit: e, source: f.placeOf(e)}
		for _, pattern := range patternsOf(x.source, !text.IsBlank(e.Before) && !text.IsBlank(e.After)) {
			if names := pattern.names(); len(names) > 0 {
				x.patterns = append(x.patterns, pattern)
				queries = append(queries, sdk.Query{Words: names, Near: e.Path, Limit: maxFiles})
			}
		}
		examples = append(examples, x)
	}
	hits, err := p.Search(ctx, queries...)
	if err != nil {
		return nil, err
	}
	for _, x := range examples {
		for i := range x.patterns {
			// The index has the present texts, from which the edits may have taken a name.
			x.patterns[i].paths = p.withEdited(hits[i].Paths)
		}
		hits = hits[len(x.patterns):]
	}
	return examples, nil
}

// withEdited returns some paths, and after them those of the other edited files.
func (p *project) withEdited(paths []string) []string {
	paths = slices.Clone(paths)
	for _, e := range p.Edits {
		if !slices.Contains(paths, e.Path) {
			paths = append(paths, e.Path)
		}
	}
	return paths
}

// repeat returns an edit for each copy of its place.
func (p *project) repeat(ctx context.Context, x example) ([]sdk.Suggestion, error) {
	e, source := x.edit, x.source
	copies, err := p.copiesOf(ctx, source, x.patterns)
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
