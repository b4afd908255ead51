package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// An edit of more lines than this is new writing, which is not repeated elsewhere.
const maxCloneLines = 40

// invoke says by plain rules which triggers hold for the recent edits.
func (r *run) invoke(ctx context.Context) map[sdk.Trigger]bool {
	holds := map[sdk.Trigger]bool{sdk.EveryEdit: true, sdk.NewDiagnostics: len(r.engine.newDiagnostics(ctx, nil)) > 0}
	for _, e := range r.edits {
		f := r.snapshot.File(e.Path)
		if f == nil {
			continue
		}
		for _, swap := range e.Swaps() {
			if strings.HasPrefix(f.Text[swap.Span.End:], "(") {
				holds[sdk.FunctionRename] = true
			} else {
				holds[sdk.VariableRename] = true
			}
		}
		if strings.Count(e.Before+e.After, "\n") <= 2*maxCloneLines {
			holds[sdk.Clone] = true
		}
		if !holds[sdk.DefUse] {
			holds[sdk.DefUse] = mayChangeSignature(e, r.engine.syntax.parse(ctx, f).Facts)
		}
	}
	return holds
}

// mayChangeSignature reports whether an edit reaches a list of parameters or arguments, or removes lines.
func mayChangeSignature(e sdk.Edit, facts *sdk.Facts) bool {
	return slices.ContainsFunc(e.Blocks, func(b sdk.Block) bool { return b.New.Empty() }) ||
		slices.ContainsFunc(facts.Calls, func(c sdk.Call) bool { return c.ArgList.Touches(e.Span) }) ||
		slices.ContainsFunc(facts.Decls, func(d sdk.Decl) bool {
			return d.IsCallable() && (d.ParamList.Touches(e.Span) || d.Type != text.Span{} && d.Type.Touches(e.Span))
		})
}
