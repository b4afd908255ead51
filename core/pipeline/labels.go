package pipeline

import (
	"context"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/ensue-lsp/ensue/core/label"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

const cachedLabels = 64

// A labelCache keeps the labels of each edit until the edit is amended. Labelling parses the text before the edit.
type labelCache = lru.Cache[labelKey, []sdk.EditLabel]

type labelKey struct {
	id            int
	before, after string
}

func newLabelCache() *labelCache {
	cache, _ := lru.New[labelKey, []sdk.EditLabel](cachedLabels) // fails only for a size below one
	return cache
}

// labelEdits returns the input's edits with their labels.
func (r *run) labelEdits(ctx context.Context) []sdk.Edit {
	if r.in.Complete {
		return r.in.Edits
	}
	edits := slices.Clone(r.in.Edits)
	for i, edit := range edits {
		edits[i].Labels = r.labelsOf(ctx, edit)
	}
	return edits
}

func (r *run) labelsOf(ctx context.Context, edit sdk.Edit) []sdk.EditLabel {
	key := labelKey{id: edit.ID, before: edit.Before, after: edit.After}
	if labels, known := r.labels.Get(key); known {
		return labels
	}
	f := r.in.Snapshot.File(edit.Path)
	if f == nil || !edit.Span.Fits(f.Text) {
		return nil
	}
	parse := func(ctx context.Context, _, content string) *sdk.File {
		return r.Parser.Parse(ctx, workspace.NewFile(edit.Path, content))
	}
	labels := label.OfEdit(ctx, edit, r.in.Snapshot.Name(edit.Path), f.Text, parse)
	if ctx.Err() == nil { // or the labels were made without facts
		r.labels.Add(key, labels)
	}
	return labels
}
