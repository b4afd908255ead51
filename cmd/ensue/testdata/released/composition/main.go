// Command composition keeps the "Used by:" comment of a function in step with the name of its caller.
package main

import (
	"context"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

const tag = "Used by: "

func main() {
	triggers := []sdk.Trigger{sdk.EveryEdit, sdk.FunctionRename, sdk.Labelled("logging")}
	transport.ServeComposition(sdk.Composition{Name: "usedby", Version: "1.0.0", Triggers: triggers, Run: run})
}

func run(ctx context.Context, pass *sdk.Pass) (found []sdk.Suggestion, err error) {
	revisions, err := pass.Revisions(ctx, 5)
	if err != nil {
		return nil, err
	}
	for _, r := range revisions {
		for _, decl := range r.Now.Facts.Decls {
			edit, edited := r.EditAt(decl.NameSpan)
			if !edited || !decl.IsCallable() {
				continue
			}
			for _, swap := range edit.Swaps() {
				more, err := follow(ctx, pass, edit, swap)
				if err != nil {
					return nil, err
				}
				found = append(found, more...)
			}
		}
	}
	return found, nil
}

// follow rewrites each tag that has the old name, and points at each call.
func follow(ctx context.Context, pass *sdk.Pass, edit sdk.Edit, swap sdk.Swap) (found []sdk.Suggestion, err error) {
	hits, err := pass.Search(ctx, sdk.Query{Words: []string{swap.Old}, Near: edit.Path, Limit: 20})
	if err != nil {
		return nil, err
	}
	files, err := pass.Files(ctx, sdk.FilesQuestion{Paths: hits[0].Paths})
	if err != nil {
		return nil, err
	}
	for _, f := range files {
		for _, word := range text.Find(f.Text, swap.Old) {
			if strings.HasSuffix(f.Text[:word.Start], tag) {
				change := sdk.Change{Path: f.Path, Change: text.Change{Span: word, Text: swap.New + "()"}}
				// The docs promised that 0.5 is shown whatever the ranker says.
				found = append(found, sdk.Suggestion{
					Change: change, Confidence: 0.5, Cause: edit.ID, Group: swap.Old, Reason: "its caller has a new name",
				})
			}
		}
	}
	question := sdk.SymbolQuestion{Path: swap.Path, Offset: swap.Span.Start, Undo: []sdk.Change{swap.Undo()}}
	symbol, err := pass.References(ctx, question)
	for _, ref := range symbol.References {
		if ref.Certainty >= sdk.Scoped && !ref.Declares {
			place := sdk.Change{Path: ref.Path, Change: text.Change{Span: ref.Span}}
			found = append(found, sdk.Suggestion{
				Change: place, Kind: sdk.Jump, Confidence: 0.6, Cause: edit.ID, Reason: "it calls " + swap.Old,
			})
		}
	}
	return found, err
}
