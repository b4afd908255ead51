// Package diagnostics mends what the recent edits have broken. Imports it
// deduces from syntax, which needs no server and no wait; for the rest it takes
// the server's new diagnostics and their quick fixes.
package diagnostics

import (
	"context"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// Composition is the diagnostics composition.
var Composition = sdk.Composition{
	Name: "diagnostics", Version: sdk.Version, Run: run,
	Triggers: []sdk.Trigger{sdk.EveryEdit, sdk.NewDiagnostics},
}

const (
	maxEdits = 8
	// The server is asked for the fixes of so many diagnostics.
	maxFixed = 4
	// A longer fix writes new code, such as a function with an empty body, and is no mere mending.
	maxFixLines = 3
)

// How far each kind of suggestion is believed.
const (
	importJustAdded = 0.7  // the user has added it in another file
	importKnown     = 0.65 // the project imports the name so
	importByServer  = 0.6
	importUnused    = 0.62
	preferredFix    = 0.33
	otherFix        = 0.05
	errorElsewhere  = 0.31
	errorAtHand     = 0.2 // in a file that the user is editing, where the server shows it
)

type inquiry struct {
	*sdk.Pass
	revisions []sdk.Revision
	found     []sdk.Suggestion
	// handled holds each file and name whose import syntax has seen to.
	handled map[[2]string]bool
}

func run(ctx context.Context, pass *sdk.Pass) ([]sdk.Suggestion, error) {
	revisions, err := pass.Revisions(ctx, maxEdits)
	if err != nil {
		return nil, err
	}
	q := &inquiry{Pass: pass, revisions: revisions, handled: map[[2]string]bool{}}
	var await []string
	for i, r := range revisions {
		if r.Now.Facts.Errors > r.Before.Facts.Errors { // it is still being written, and so is all that a server says of it
			if i == 0 {
				return nil, nil
			}
			continue
		}
		unused := unusedIn(r)
		unknown, err := q.addMissing(ctx, r, unused)
		if err != nil {
			return nil, err
		}
		q.removeUnused(r.Now, unused)
		if unknown && i == 0 {
			await = append(await, r.Now.Path)
		}
	}
	return q.found, q.followServer(ctx, await)
}

func (q *inquiry) followServer(ctx context.Context, await []string) error {
	news, err := q.Diagnostics(ctx, await...)
	if err != nil {
		return err
	}
	unparsed := map[string]bool{}
	for _, d := range news {
		unparsed[d.Path] = unparsed[d.Path] || d.Problem == sdk.SyntaxError
	}
	fixed := 0
	for _, d := range news {
		if unparsed[d.Path] || !d.Error && d.Problem != sdk.UnusedImport && d.Problem != sdk.UndefinedName {
			continue
		}
		f, err := q.File(ctx, d.Path)
		if err != nil {
			return err
		}
		name := d.Span.In(f.Text)
		if i := slices.IndexFunc(f.Facts.Imports, func(i sdk.Import) bool { return i.Item.Touches(d.Span) }); i >= 0 && d.Problem == sdk.UnusedImport {
			name = f.Facts.Imports[i].Name
		}
		fresh := slices.ContainsFunc(q.Edits, func(e sdk.Edit) bool { return e.Path == d.Path && e.Span.Overlaps(d.Span) })
		// The user has just written that import, and its use is yet to come.
		if q.handled[[2]string{d.Path, name}] || fresh && d.Problem == sdk.UnusedImport {
			continue
		}
		// A fix for a name that an edit took away would bring it back.
		removed := slices.ContainsFunc(q.Edits, func(e sdk.Edit) bool { return text.Words(e.Before)[name] && !text.Words(e.After)[name] })
		if fixed < maxFixed && (!removed || fresh || d.Problem == sdk.UnusedImport) {
			fixed++
			fixes, err := q.QuickFixes(ctx, d)
			if err != nil {
				return err
			}
			q.offer(f, d, fixes)
		}
		// An error in the lines that the user has just written is before their eyes.
		if d.Error && !fresh && d.Problem != sdk.UnusedImport && q.concerns(f, d) {
			confidence := errorElsewhere
			if slices.ContainsFunc(q.Edits, func(e sdk.Edit) bool { return e.Path == d.Path }) {
				confidence = errorAtHand
			}
			q.found = append(q.found, sdk.Suggestion{
				Change: sdk.Change{Path: d.Path, Change: text.Change{Span: d.Span}}, Kind: sdk.Jump, Confidence: confidence, Reason: reasonOf(d),
			})
		}
	}
	return nil
}

// concerns reports whether the place of a diagnostic has a name that an edited line had.
// A server that is still loading, or lacks a library, reports other news too.
func (q *inquiry) concerns(f *sdk.File, d sdk.Diagnostic) bool {
	for word := range text.Words(text.WholeLines(f.Text, d.Span).In(f.Text)) {
		if text.IsName(word) && !f.Language.IsKeyword(word) && !slices.Contains(f.Language.Self, word) &&
			slices.ContainsFunc(q.Edits, func(e sdk.Edit) bool { return len(text.Find(e.Before, word)) > 0 }) {
			return true
		}
	}
	return false
}

func reasonOf(d sdk.Diagnostic) string {
	first, _, _ := strings.Cut(d.Message, "\n")
	return "since your edits: " + first
}

// offer takes the server's fixes that are small and stay within the file.
func (q *inquiry) offer(f *sdk.File, d sdk.Diagnostic, fixes []sdk.Fix) {
	name := d.Span.In(f.Text)
	header := len(f.Text)
	for _, decl := range f.Facts.Decls {
		if decl.Kind != sdk.Imported {
			header = min(header, decl.Span.Start)
		}
	}
	imports := 0
	for _, fix := range fixes {
		changes := sdk.ChangesIn(fix.Changes, f.Path)
		if len(changes) < len(fix.Changes) || !text.Valid(f.Text, changes...) {
			continue
		}
		after := text.Apply(f.Text, changes...)
		hunks := text.DiffLines(f.Text, after)
		if len(hunks) == 0 || slices.ContainsFunc(hunks, func(h text.Change) bool {
			return strings.Count(h.Text, "\n") > maxFixLines+strings.Count(h.In(f.Text), "\n")
		}) {
			continue
		}
		confidence := otherFix
		switch inHeader := hunks[len(hunks)-1].End <= header; {
		case inHeader && d.Problem == sdk.UndefinedName && len(text.Find(after, name)) > len(text.Find(f.Text, name)):
			imports++
			confidence = importByServer / float64(imports*imports) // the server lists the likeliest first
		case inHeader && d.Problem == sdk.UnusedImport && len(after) < len(f.Text):
			confidence = importByServer
		case fix.Preferred || len(fixes) == 1 && d.Problem != sdk.UndefinedName:
			confidence = preferredFix
		}
		for _, h := range hunks {
			q.found = append(q.found, sdk.Suggestion{
				Change: sdk.Change{Path: f.Path, Change: h}, Confidence: confidence, Reason: fix.Title, Group: f.Where(d.Span.Start) + fix.Title,
			})
		}
	}
}
