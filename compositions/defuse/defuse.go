// Package defuse keeps declarations and their uses in step. When a signature
// changes, at its declaration or at a call, it mends the other side, and
// points at the places for which no text can be deduced.
package defuse

import (
	"context"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// Composition is the defuse composition.
var Composition = sdk.Composition{Name: "defuse", Version: sdk.Version, Triggers: []sdk.Trigger{sdk.DefUse}, Run: run}

const (
	maxEdits = 12
	// Each costs a question to the server, so only so many of each kind of change are followed.
	maxFollowed = 4
)

// How far each kind of suggestion is believed, at a place that surely belongs to the function.
const (
	deduced     = 0.8  // the text follows from the signature alone
	fromScope   = 0.7  // an argument is a variable of the parameter's name
	fromExample = 0.55 // an argument is the one given at another call
	fromType    = 0.45 // an argument is the only variable of the parameter's type
	optional    = 0.35 // the code works without it
	fromCall    = 0.5  // a parameter is made from an argument
	orphaned    = 0.5  // the server says that it uses what was removed
	needsEdit   = 0.37 // the place must change, in a way that cannot be deduced
	mayNeedEdit = 0.32
	weakGuess   = 0.03
	manyPlaces  = 12 // past this many, a place that only may need an edit is a weak guess
)

// trust is the chance that a place belongs to a symbol.
var trust = map[sdk.Certainty]float64{sdk.Confirmed: 1, sdk.Scoped: 0.97, sdk.Likely: 0.9, sdk.Possible: 0.2}

// An inquiry is one run.
type inquiry struct {
	*sdk.Pass
	revisions []sdk.Revision
	found     []sdk.Suggestion
}

func run(ctx context.Context, pass *sdk.Pass) ([]sdk.Suggestion, error) {
	revisions, err := pass.Revisions(ctx, maxEdits)
	if err != nil {
		return nil, err
	}
	// What has just lost its syntax is still being written.
	revisions = slices.DeleteFunc(revisions, func(r sdk.Revision) bool { return r.Now.Facts.Errors > r.Before.Facts.Errors })
	q := &inquiry{Pass: pass, revisions: revisions}
	for _, follow := range []func(context.Context) error{q.followSignatures, q.followCalls, q.followRemovals} {
		if err := follow(ctx); err != nil {
			return nil, err
		}
	}
	return q.found, nil
}

// A motive is why suggestions are made.
type motive struct {
	reason, group string
	cause         int
}

func (q *inquiry) suggest(m motive, f *sdk.File, change text.Change, confidence float64) {
	q.found = append(q.found, sdk.Suggestion{
		Change: sdk.Change{Path: f.Path, Change: change}, Confidence: confidence, Reason: m.reason, Group: m.group, Cause: m.cause,
	})
}

func (q *inquiry) point(m motive, f *sdk.File, span text.Span, confidence float64) {
	q.suggest(m, f, text.Change{Span: span}, confidence)
	q.found[len(q.found)-1].Kind = sdk.Jump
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

// newestFirst orders by the age of each one's cause, and keeps as many as are followed.
func newestFirst[T any](q *inquiry, all []T, cause func(T) int) []T {
	age := func(t T) int { return slices.IndexFunc(q.Edits, func(e sdk.Edit) bool { return e.ID == cause(t) }) }
	slices.SortStableFunc(all, func(a, b T) int { return age(a) - age(b) })
	return all[:min(len(all), maxFollowed)]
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
