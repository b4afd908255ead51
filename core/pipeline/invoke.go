package pipeline

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// An edit of more lines than this is new writing, which is not repeated elsewhere.
const maxCloneLines = 40

// invoke says which triggers hold for the edits. Rules decide on those that the invoker does not know, and on all
// if there is no invoker.
func (r *run) invoke(ctx context.Context) map[sdk.Trigger]bool {
	r.stage(suggest.StageInvoke, func(stage *suggest.Stage) {
		r.trace.ByRules = r.triggersByRules(ctx)
		r.trace.Triggers = maps.Clone(r.trace.ByRules)
		if len(r.in.Edits) == 0 { // a file has moved, or the server has renamed something
			return
		}
		for trigger := range r.policy.Invoke {
			r.trace.Triggers[trigger] = r.trace.Triggers[trigger] || r.policy.InvokeAll
		}
		if r.models.Invoker == nil || r.policy.InvokeAll {
			return
		}
		var chances map[sdk.Trigger]float64
		chances, stage.Err = r.models.Invoker.Invoke(ctx)
		for trigger, chance := range chances {
			r.trace.Triggers[trigger] = chance >= r.policy.Invoke[trigger]
		}
		// A changed parameter list breaks its calls, however seldom commits show that.
		if slices.ContainsFunc(r.in.Edits, func(edit sdk.Edit) bool { return r.changesParameters(ctx, edit) }) {
			r.trace.Triggers[sdk.DefUse] = true
		}
	})
	r.stage(suggest.StageLabel, func(*suggest.Stage) {
		r.trace.Edits = r.labelEdits(ctx)
	})
	for _, edit := range r.trace.Edits {
		for _, label := range edit.Labels {
			r.trace.Triggers[sdk.Labelled(label.Type)] = true
		}
	}
	return r.trace.Triggers
}

func (r *run) triggersByRules(ctx context.Context) map[sdk.Trigger]bool {
	holds := map[sdk.Trigger]bool{
		sdk.EveryEdit:      len(r.in.Edits) > 0,
		sdk.FileMoved:      len(r.in.Moves) > 0,
		sdk.ServerRenamed:  len(r.in.Renames) > 0,
		sdk.Pasting:        len(r.in.Pastes) > 0,
		sdk.NewDiagnostics: len(r.in.Edits) > 0 && len(r.in.Diagnostics(ctx, nil)) > 0,
	}
	for _, edit := range r.in.Edits {
		f := r.in.Snapshot.File(edit.Path)
		if f == nil {
			continue
		}
		for _, swap := range edit.Swaps() {
			if strings.HasPrefix(f.Text[swap.Span.End:], "(") {
				holds[sdk.FunctionRename] = true
			} else {
				holds[sdk.VariableRename] = true
			}
		}
		if strings.Count(edit.Before+edit.After, "\n") <= 2*maxCloneLines {
			holds[sdk.Clone] = true
		}
		if !holds[sdk.DefUse] {
			holds[sdk.DefUse] = mayChangeSignature(edit, r.Parser.Parse(ctx, f).Facts)
		}
	}
	return holds
}

// changesParameters reports whether an edit reaches the parameters of a function that was there before.
func (r *run) changesParameters(ctx context.Context, edit sdk.Edit) bool {
	f := r.in.Snapshot.File(edit.Path)
	return f != nil && slices.ContainsFunc(r.Parser.Parse(ctx, f).Facts.Decls, func(d sdk.Decl) bool {
		isNew := edit.Span.Contains(d.NameSpan) && len(text.Find(edit.Before, d.Name)) == 0
		return d.IsCallable() && d.ParamList.Touches(edit.Span) && !isNew
	})
}

// mayChangeSignature reports whether an edit reaches a list of parameters or arguments, or removes lines.
func mayChangeSignature(edit sdk.Edit, facts *sdk.Facts) bool {
	removesLines := slices.ContainsFunc(edit.Blocks, func(b sdk.Block) bool { return b.New.Empty() })
	inCall := slices.ContainsFunc(facts.Calls, func(c sdk.Call) bool { return c.ArgList.Touches(edit.Span) })
	inSignature := slices.ContainsFunc(facts.Decls, func(d sdk.Decl) bool {
		inResult := d.Type != text.Span{} && d.Type.Touches(edit.Span)
		return d.IsCallable() && (d.ParamList.Touches(edit.Span) || inResult)
	})
	return removesLines || inCall || inSignature
}
