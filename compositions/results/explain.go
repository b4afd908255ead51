package results

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file keeps other compositions from repeating, at unrelated functions, the edits that belong to a change.

// An edit of more lines than this does more than mend one place.
const maxExplainedLines = 12

// explain marks the edit at a span as one from which nothing else follows.
func (q *inquiry) explain(f *sdk.File, span text.Span) {
	e, edited := q.editAt(f, span)
	if !edited || len(text.SplitLines(e.After)) > maxExplainedLines {
		return
	}
	q.found = append(q.found, sdk.Suggestion{
		Change: sdk.Change{Path: f.Path, Change: text.Change{Span: e.Span}},
		Kind:   sdk.Veto, Cause: e.ID, Clues: map[string]float64{sdk.Explains: 1},
	})
}

// explainEdits marks the edits of a changed function, and those at its calls.
func (q *inquiry) explainEdits(c *change, r reach) {
	if c.changesOnlyResult() && (c.covered || c.accepted || !q.isRepeated(c)) {
		q.explain(c.now.file, c.now.NameSpan)
	}
	if c.kind == gainedError && c.now.body != nil {
		for _, returned := range c.now.body.Returns {
			q.explain(c.now.file, returned.Span)
		}
	}
	for _, s := range r.sites {
		// How the user deals with an error that cannot be returned is an example for the other such calls.
		hasNoResult := s.body != nil && s.body.Result.Empty()
		isOwnWay := c.kind == gainedError && hasNoResult && !q.IsTest(s.File)
		if s.Certainty >= sdk.Likely && !isOwnWay {
			q.explain(s.File, s.Name)
		}
	}
}

func (c *change) changesOnlyResult() bool {
	return c.now.Name == c.old.Name && c.now.ParamList.In(c.now.file.Text) == c.old.ParamList.In(c.old.file.Text)
}

// isRepeated reports whether the user has changed another function as c, of their own accord. They may go on.
func (q *inquiry) isRepeated(c *change) bool {
	names := func(a, b *change) bool { return len(text.Find(a.now.Span.In(a.now.file.Text), b.now.Name)) > 0 }
	return slices.ContainsFunc(q.changes, func(o *change) bool {
		return o.kind == c.kind && !o.accepted && !names(o, c) && !names(c, o)
	})
}
