package engine

import (
	"context"
	"slices"

	"github.com/ensue-lsp/ensue/core/label"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// An edit keeps its labels until it is amended.
type labelKey struct {
	id            int
	before, after string
}

// labelEdits returns the edits with their labels.
func (r *run) labelEdits(ctx context.Context) []sdk.Edit {
	edits := slices.Clone(r.edits)
	for i, e := range edits {
		key, f := labelKey{e.ID, e.Before, e.After}, r.snapshot.File(e.Path)
		labels, known := r.engine.syntax.labels.Get(key)
		if !known && f != nil && e.Span.Fits(f.Text) {
			labels = label.OfEdit(ctx, e, r.snapshot.Name(e.Path), f.Text, func(ctx context.Context, _, content string) *sdk.File {
				return r.engine.syntax.parse(ctx, workspace.NewFile(e.Path, content))
			})
			if ctx.Err() == nil {
				r.engine.syntax.labels.Add(key, labels)
			}
		}
		edits[i].Labels = labels
	}
	return edits
}
