// Package results follows a function that gives its result in a new way: it has become async or is no longer, or it
// has gained an error. It mends the function's returns, the declarations that must agree with it, and its calls. A
// caller that must change too is the next step, and so the change goes up the chain.
package results

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// Composition is the results composition. The invoker knows no such edits, so a look at their words decides.
var Composition = sdk.Composition{
	Name: "results", Version: sdk.Version, Triggers: []sdk.Trigger{sdk.EveryEdit}, Run: run,
}

// Each function costs a question to the server, so the calls of only so many are followed, the newest first.
const maxFollowed = 32

// An inquiry is one run.
type inquiry struct {
	*sdk.Pass
	changes []*change // the oldest first
	found   []sdk.Suggestion
	seen    map[place]bool    // what has been dealt with, since several changes may lead to one place
	zeros   map[place]string  // the zero value of each named type that has been looked up
	errors  map[variable]bool // the variables for errors that suggestions of this run declare
}

// A place is an offset in a file.
type place struct {
	path   string
	offset int
}

func run(ctx context.Context, pass *sdk.Pass) ([]sdk.Suggestion, error) {
	whole := *pass
	whole.Edits = slices.Concat(pass.Edits, pass.Accepted)
	q := &inquiry{Pass: &whole, seen: map[place]bool{}, zeros: map[place]string{}, errors: map[variable]bool{}}
	revisions, err := q.revisions(ctx)
	if err != nil {
		return nil, err
	}
	for _, r := range revisions {
		q.changes = append(q.changes, changesOf(r)...)
		q.followNewAwaits(r)
	}
	slices.SortStableFunc(q.changes, func(a, b *change) int { return cmp.Compare(a.cause, b.cause) })
	for _, c := range q.changes[max(0, len(q.changes)-maxFollowed):] {
		if err := q.follow(ctx, c); err != nil {
			return nil, err
		}
	}
	return q.found, nil
}

// revisions returns the files in which an edit has brought or taken a word such as async. Only those are parsed.
func (q *inquiry) revisions(ctx context.Context) ([]sdk.Revision, error) {
	byPath := map[string][]sdk.Edit{}
	var paths []string
	for _, e := range q.Edits {
		if byPath[e.Path] == nil {
			paths = append(paths, e.Path)
		}
		byPath[e.Path] = append(byPath[e.Path], e)
	}
	files, err := q.Files(ctx, sdk.FilesQuestion{Paths: paths})
	if err != nil {
		return nil, err
	}
	var revisions []sdk.Revision
	for _, f := range files {
		edits := byPath[f.Path]
		if !slices.ContainsFunc(edits, func(e sdk.Edit) bool { return mayChangeResult(e, f.Language) }) {
			continue
		}
		inFile := sdk.Pass{Host: q.Host, Edits: edits}
		found, err := inFile.Revisions(ctx, 1)
		if err != nil {
			return nil, err
		}
		// What has just lost its syntax is still being written.
		if r := found[0]; r.Now.Facts.Errors <= r.Before.Facts.Errors {
			revisions = append(revisions, r)
		}
	}
	return revisions, nil
}

func mayChangeResult(e sdk.Edit, l *sdk.Language) bool {
	words := append([]string{l.Async.Keyword, awaitWord(l), l.Failure.Type}, l.Async.Futures...)
	return slices.ContainsFunc(words, func(word string) bool {
		return word != "" && len(text.Find(e.Before, word)) != len(text.Find(e.After, word))
	})
}

func awaitWord(l *sdk.Language) string { return strings.Trim(fill(l.Async.Await, ""), " .") }

// fill puts a text into one of a language's patterns.
func fill(pattern, inner string) string { return strings.Replace(pattern, "%s", inner, 1) }

// first reports whether a place comes up for the first time in this run.
func (q *inquiry) first(f *sdk.File, offset int) bool {
	at := place{f.Path, offset}
	isFirst := !q.seen[at]
	q.seen[at] = true
	return isFirst
}

// editAt returns the edit that changed a span of a file.
func (q *inquiry) editAt(f *sdk.File, span text.Span) (sdk.Edit, bool) {
	i := slices.IndexFunc(q.Edits, func(e sdk.Edit) bool { return e.Path == f.Path && e.Span.Overlaps(span) })
	if i < 0 {
		return sdk.Edit{}, false
	}
	return q.Edits[i], true
}

// writtenFor reports whether the user has written the code from an offset to the end of its line with a change in
// mind: after it, or in one finished piece of work with it.
func (q *inquiry) writtenFor(c *change, f *sdk.File, offset int) bool {
	rest := text.Span{Start: offset, End: text.LineEnd(f.Text, offset)}
	e, edited := q.editAt(f, rest)
	return edited && (q.Complete || e.ID >= c.cause) && !strings.Contains(e.Before, rest.In(f.Text))
}
