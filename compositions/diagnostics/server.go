package diagnostics

import (
	"context"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/imports"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file follows the server's new diagnostics, and their quick fixes.

const (
	// The server is asked for the fixes of so many names.
	maxFixed = 6
	// A longer fix writes new code, such as a function with an empty body, and is no mere mending.
	maxFixLines = 3
)

func (q *inquiry) followServer(ctx context.Context, await []string) error {
	news, err := q.Diagnostics(ctx, await...)
	if err != nil {
		return err
	}
	unparsed := map[string]bool{}
	for _, d := range news {
		unparsed[d.Path] = unparsed[d.Path] || d.Problem == sdk.SyntaxError
	}
	asked := map[nameIn]bool{}
	for _, d := range news {
		if unparsed[d.Path] || !d.Error && d.Problem != sdk.UnusedImport && d.Problem != sdk.UndefinedName {
			continue
		}
		f, err := q.File(ctx, d.Path)
		if err != nil {
			return err
		}
		if err := q.followDiagnostic(ctx, f, d, asked); err != nil {
			return err
		}
	}
	return nil
}

func (q *inquiry) followDiagnostic(ctx context.Context, f *sdk.File, d sdk.Diagnostic, asked map[nameIn]bool) error {
	name := d.Span.In(f.Text)
	unusedImport := d.Problem == sdk.UnusedImport
	if i := importAt(f, d.Span); i != nil && unusedImport {
		name = i.Name
	}
	key := nameIn{d.Path, name}
	fresh := slices.ContainsFunc(q.Edits, func(e sdk.Edit) bool { return e.Path == d.Path && e.Span.Overlaps(d.Span) })
	// The user has just written that import, and its use is yet to come.
	if q.handled[key] || fresh && unusedImport {
		return nil
	}
	// A fix for a name that an edit took away would bring it back.
	removed := slices.ContainsFunc(q.Edits, func(e sdk.Edit) bool {
		return text.Words(e.Before)[name] && !text.Words(e.After)[name]
	})
	repeated := asked[key] && d.Problem == sdk.UndefinedName
	if len(asked) < maxFixed && !repeated && (!removed || fresh || unusedImport) {
		asked[key] = true
		fixes, err := q.QuickFixes(ctx, d)
		if err != nil {
			return err
		}
		if err := q.offer(ctx, f, d, fixes); err != nil {
			return err
		}
	}
	// An error in the lines that the user has just written is before their eyes.
	if d.Error && !fresh && !unusedImport && q.borrowedFor(key) == nil && q.concerns(f, d) {
		q.pointAtError(d)
	}
	return nil
}

func importAt(f *sdk.File, span text.Span) *sdk.Import {
	if found := imports.Where(f, func(i *sdk.Import) bool { return i.Item.Touches(span) }); len(found) > 0 {
		return found[0]
	}
	return nil
}

// pointAtError makes a guess, since the error may be better mended somewhere else.
func (q *inquiry) pointAtError(d sdk.Diagnostic) {
	s := sdk.Suggestion{
		Change: sdk.Change{Path: d.Path, Change: text.Change{Span: d.Span}}, Kind: sdk.Jump, Guess: true,
		Confidence: errorElsewhere, Reason: reasonOf(d), Clues: evident(),
	}
	if slices.ContainsFunc(q.Edits, func(e sdk.Edit) bool { return e.Path == d.Path }) {
		s.Confidence, s.Clues = errorAtHand, nil
	}
	q.found = append(q.found, s)
}

func evident() map[string]float64 { return map[string]float64{sdk.Evident: 1} }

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

// A smallFix is a quick fix that is short and stays within its file.
type smallFix struct {
	sdk.Fix
	hunks    []text.Change
	inHeader bool // it changes nothing below the imports
}

func smallFixes(f *sdk.File, fixes []sdk.Fix) []smallFix {
	header := len(f.Text)
	for _, decl := range f.Facts.Decls {
		if decl.Kind != sdk.Imported {
			header = min(header, decl.Span.Start)
		}
	}
	var small []smallFix
	for _, fix := range fixes {
		changes := sdk.ChangesIn(fix.Changes, f.Path)
		if len(changes) < len(fix.Changes) || !text.Valid(f.Text, changes...) {
			continue
		}
		hunks := text.DiffLines(f.Text, text.Apply(f.Text, changes...))
		long := slices.ContainsFunc(hunks, func(h text.Change) bool {
			return strings.Count(h.Text, "\n") > maxFixLines+strings.Count(h.In(f.Text), "\n")
		})
		if len(hunks) > 0 && !long {
			small = append(small, smallFix{fix, hunks, hunks[len(hunks)-1].End <= header})
		}
	}
	return small
}

// suggestions returns one for each hunk of the fix of d.
func (fix smallFix) suggestions(f *sdk.File, d sdk.Diagnostic, confidence float64, guess bool) []sdk.Suggestion {
	var all []sdk.Suggestion
	for _, h := range fix.hunks {
		s := sdk.Suggestion{
			Change: sdk.Change{Path: f.Path, Change: h}, Confidence: confidence, Guess: guess,
			Reason: fix.Title, Group: f.Where(d.Span.Start) + fix.Title,
		}
		if guess && confidence >= importByServer {
			s.Clues = evident()
		}
		all = append(all, s)
	}
	return all
}

// offer takes the server's small fixes. Only those for imports can be deductions: the others may do anything.
func (q *inquiry) offer(ctx context.Context, f *sdk.File, d sdk.Diagnostic, fixes []sdk.Fix) error {
	name := d.Span.In(f.Text)
	borrowed := q.borrowedFor(nameIn{f.Path, name})
	var offered []importFix
	for _, fix := range smallFixes(f, fixes) {
		after := text.Apply(f.Text, fix.hunks...)
		if d.Problem == sdk.UndefinedName && f.Facts.ImportOf(name) == nil {
			fixed, err := q.File(ctx, f.Path, fix.Changes...)
			if err != nil {
				return err
			}
			if i := fixed.Facts.ImportOf(name); i != nil {
				offered = append(offered, importFix{fix, imports.Source{Import: i, File: fixed, Written: i.Module}})
				continue
			}
		}
		confidence, guess := otherFix, true
		switch {
		case borrowed != nil:
			continue
		case fix.inHeader && d.Problem == sdk.UnusedImport && len(after) < len(f.Text):
			i := importAt(f, d.Span)
			if i != nil && imports.HasOtherPurpose(f, i) {
				continue
			}
			confidence, guess = importByServer, i == nil || i.Name == "" // a header may give macros
		case fix.Preferred || len(fixes) == 1 && d.Problem != sdk.UndefinedName:
			confidence = preferredFix
		}
		q.found = append(q.found, fix.suggestions(f, d, confidence, guess)...)
	}
	q.offerImports(f, d, offered, borrowed)
	return nil
}

// An importFix is a fix that imports a name.
type importFix struct {
	smallFix
	from imports.Source
}

// offerImports puts the server's imports in the place of a neighbour's, unless that is one of them.
func (q *inquiry) offerImports(f *sdk.File, d sdk.Diagnostic, fixes []importFix, borrowed *borrowedImport) {
	need := needOf(f, d.Span.In(f.Text))
	fixes = slices.DeleteFunc(fixes, func(fix importFix) bool {
		return knownMembers(f, fix.from.Import, need) == lacks
	})
	if len(fixes) == 0 {
		return
	}
	if borrowed != nil {
		agrees := func(fix importFix) bool { return originOf(fix.from) == originOf(borrowed.from.Source) }
		if slices.ContainsFunc(fixes, agrees) {
			borrowed.confirm(len(fixes) == 1)
			return
		}
		borrowed.withdraw()
	}
	// Several servers offer a module for any word, also for a variable that is yet to be declared.
	guess := len(fixes) > 1 || !need.looksImported(fixes[0].from.Import)
	for i, fix := range fixes {
		if !isAllowedPlace(fix.from, need) {
			change, ok := imports.Add(f, fix.from, need.first.Start)
			if !ok {
				continue
			}
			fix.hunks = []text.Change{change}
		}
		rank := float64(i + 1) // the server lists the likeliest first
		q.found = append(q.found, fix.suggestions(f, d, importByServer/(rank*rank), guess)...)
	}
}

// isAllowedPlace reports whether a server has put an import at the top level, below the prologue and above its use.
func isAllowedPlace(from imports.Source, need need) bool {
	f := from.File
	for _, t := range f.Facts.Tokens {
		precedes := func(d sdk.Decl) bool { return d.Kind != sdk.Imported && d.Span.Start < t.Start }
		if t.Start > from.Statement.End && imports.IsPrologue(f, t) && !slices.ContainsFunc(f.Facts.Decls, precedes) {
			return false
		}
	}
	return imports.IsTop(f, from.Import) && from.Statement.Start <= need.first.Start
}
