package engine

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// An edit of more lines than this is new writing, which is not repeated elsewhere.
const maxCloneLines = 40

// worthInvoking is the chance of finding a hunk from which a composition is run. On the tuning repositories, the runs below
// them bring more wrong suggestions than right ones. No scenario in testdata comes within a factor of three.
var worthInvoking = map[sdk.Trigger]float32{sdk.VariableRename: 0.03, sdk.FunctionRename: 0.03, sdk.DefUse: 0.01, sdk.Clone: 0.02}

// invoke says which triggers hold for the recent edits.
func (r *run) invoke(ctx context.Context) map[sdk.Trigger]bool {
	holds := r.invokeByRules(ctx)
	if r.models.Invoker == nil && r.observation == nil {
		return holds
	}
	row := feature.InvokerRow(r.scene(), func(path string) *sdk.Facts { return r.engine.syntax.parse(ctx, r.snapshot.File(path)).Facts })
	chances := slices.Repeat([]float32{1}, len(feature.Classes))
	if r.observation != nil {
		r.observation.InvokerRow, r.observation.ByRules = row, maps.Clone(holds)
	} else {
		chances = r.ask(r.models.Invoker, row)
	}
	for i, chance := range chances {
		holds[feature.Classes[i]] = chance >= worthInvoking[feature.Classes[i]]
	}
	return holds
}

func (r *run) invokeByRules(ctx context.Context) map[sdk.Trigger]bool {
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
