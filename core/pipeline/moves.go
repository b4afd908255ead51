package pipeline

import (
	"context"

	"github.com/ensue-lsp/ensue/core/suggest"
)

// followMoves returns the candidates of a run that has no edit, but may have moved files or renames by the server.
// The models know only edits, and so do the compositions that have not asked for those.
func (r *run) followMoves(ctx context.Context) []suggest.Scored {
	if len(r.in.Moves)+len(r.in.Renames) == 0 {
		return nil
	}
	in := *r.in
	in.Shown = &suggest.Set{} // or the sources of what is on show would run too
	r.in = &in
	return r.scoreWithoutRanker(r.runCompositions(ctx))
}
