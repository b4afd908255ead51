package label

import (
	"context"
	"strings"

	"github.com/ensue-lsp/ensue/core/git"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// OfEdit labels one edit, as the only change of its file. name is the file's path in its project, and content its present text.
func OfEdit(ctx context.Context, e sdk.Edit, name, content string, parse Parser) (labels []sdk.EditLabel) {
	above := strings.Count(content[:e.Span.Start], "\n")
	file := git.FileDiff{
		Path: name, OldPath: name, Whole: true, Before: text.Apply(content, e.Undo().Change), After: content,
		Hunks: []git.Hunk{{
			OldStart: above, NewStart: above, Old: text.SplitLines(e.Before), New: text.SplitLines(e.After),
		}},
	}
	for _, l := range BySyntax(ctx, []git.FileDiff{file}, parse).Labels {
		a := l.Attributes
		labels = append(labels, sdk.EditLabel{Type: string(l.Type), Kind: a.Kind, Name: a.Name, Old: a.Old, New: a.New})
	}
	return labels
}
