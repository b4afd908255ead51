// Package defuse keeps declarations and their uses in step. When a signature
// changes, at its declaration or at a call, it mends the other side, and
// points at the places for which no text can be deduced.
package defuse

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// Composition is the defuse composition.
var Composition = sdk.Composition{Name: "defuse", Version: sdk.Version, Triggers: []sdk.Trigger{sdk.DefUse}, Run: run}

// Each costs a question to the server, so only so many of each kind of change are followed.
const (
	maxSignatures = 8
	maxFollowed   = 4
)

// An inquiry is one run.
type inquiry struct {
	*sdk.Pass
	revisions []sdk.Revision
	found     []sdk.Suggestion
	followed  map[string]bool // the names by which the functions with a new signature are called
}

func run(ctx context.Context, pass *sdk.Pass) ([]sdk.Suggestion, error) {
	// However many calls have been rewritten, each must be known: it would be rewritten again.
	whole := *pass
	whole.Edits = slices.Concat(pass.Edits, pass.Accepted)
	pass = &whole
	revisions, err := pass.Revisions(ctx, len(pass.Edits))
	if err != nil {
		return nil, err
	}
	// What has just lost its syntax is still being written.
	revisions = slices.DeleteFunc(revisions, func(r sdk.Revision) bool {
		return r.Now.Facts.Errors > r.Before.Facts.Errors
	})
	q := &inquiry{Pass: pass, revisions: revisions, followed: map[string]bool{}}
	for _, follow := range []func(context.Context) error{q.followSignatures, q.followCalls, q.followRemovals} {
		if err := follow(ctx); err != nil {
			return nil, err
		}
	}
	return q.found, nil
}

// edited reports whether the user has been at a span.
func (q *inquiry) edited(path string, span text.Span) bool {
	return slices.ContainsFunc(q.Edits, func(e sdk.Edit) bool { return e.Path == path && e.Span.Overlaps(span) })
}

func (q *inquiry) revisionOf(path string) (sdk.Revision, bool) {
	if i := slices.IndexFunc(q.revisions, func(r sdk.Revision) bool { return r.Now.Path == path }); i >= 0 {
		return q.revisions[i], true
	}
	return sdk.Revision{}, false
}

// age returns how many edits have been made since the one with an ID.
func (q *inquiry) age(id int) int {
	return slices.IndexFunc(q.Edits, func(e sdk.Edit) bool { return e.ID == id })
}

// newestFirst orders by the age of each one's cause, and keeps at most limit.
func newestFirst[T any](q *inquiry, all []T, limit int, cause func(T) int) []T {
	slices.SortStableFunc(all, func(a, b T) int { return q.age(cause(a)) - q.age(cause(b)) })
	return all[:min(len(all), limit)]
}

// calledName is the name by which a declaration is called.
func calledName(d *sdk.Decl) string {
	if d.Kind == sdk.Constructor {
		return d.Owner
	}
	return d.Name
}

// passed returns the parameters that a call gives arguments for.
func passed(d *sdk.Decl) []sdk.Param {
	return slices.DeleteFunc(slices.Clone(d.Params), func(p sdk.Param) bool { return p.Kind == sdk.Receiver })
}

func required(p sdk.Param) bool {
	return p.Kind == sdk.Positional || p.Kind == sdk.KeywordOnly && p.Default.Empty()
}

func sameText(a text.Span, inA *sdk.File, b text.Span, inB *sdk.File) bool {
	return slices.Equal(text.Texts(text.Lex(inA.Text, a)), text.Texts(text.Lex(inB.Text, b)))
}

// The adapters' names, for the rules that hold in one language only.
const (
	golang     = "go"
	python     = "python"
	typescript = "typescript" // and JavaScript
	cFamily    = "c"          // and C++
)

// ignoresArity reports whether a call in f may give fewer or more arguments than there are parameters.
func ignoresArity(f *sdk.File) bool {
	return slices.Contains([]string{".js", ".jsx", ".mjs", ".cjs"}, filepath.Ext(f.Path))
}
