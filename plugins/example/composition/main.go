// Command ensue-scaffold is a composition for ensue. As a start, it offers to take a TODO
// comment out wherever the same words stand, once the user has removed one.
package main

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

var composition = sdk.Composition{
	Name:     "scaffold",
	Version:  "0.1.0",
	Triggers: []sdk.Trigger{sdk.Labelled("documentation")},
	Run:      run,
}

func main() { transport.ServeComposition(composition) }

func run(ctx context.Context, pass *sdk.Pass) (found []sdk.Suggestion, err error) {
	edit := pass.Edits[0]
	note := strings.TrimSpace(edit.Before)
	if edit.After != "" || !strings.Contains(note, "TODO") {
		return nil, nil
	}
	hits, err := pass.Search(ctx, sdk.Query{Words: slices.Collect(maps.Keys(text.Words(note))), Near: edit.Path, Limit: 20})
	if err != nil {
		return nil, err
	}
	files, err := pass.Files(ctx, sdk.FilesQuestion{Paths: hits[0].Paths})
	for _, f := range files {
		for _, word := range text.Find(f.Text, "TODO") {
			if line := text.LineAt(f.Text, word.Start); strings.TrimSpace(line.In(f.Text)) == note {
				found = append(found, sdk.Suggestion{
					Change:     sdk.Change{Path: f.Path, Change: text.Change{Span: line}},
					Confidence: 0.9, Reason: "this TODO is done", Group: note, Cause: edit.ID,
				})
			}
		}
	}
	return found, err
}
