// Package unused offers to delete a declaration once an edit has taken its last use away.
//
// These are guesses: reflection, another project or the user's next edit may still need the declaration. Imports and
// Go's local variables are left to the diagnostics composition, which deduces their removal.
package unused

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// Composition is the unused composition.
var Composition = sdk.Composition{
	Name:     "unused",
	Version:  sdk.Version,
	Triggers: []sdk.Trigger{sdk.EveryEdit},
	Run:      run,
}

const (
	// Only so many edits are followed, the newest first, and so many names that they have lost.
	maxEdits = 12
	maxNames = 48
	// A name that more files have is taken to be in use.
	maxFiles = 4

	// internalConfidence is for a declaration that no other project can name, and publicConfidence for the rest.
	internalConfidence = 0.6
	publicConfidence   = 0.35
)

// A loss is a use of a name that an edit has removed.
type loss struct {
	sdk.Revision
	edit sdk.Edit
	name string
	// decl is what scopes resolved the use to before the edit, or nil.
	decl *sdk.Decl
}

func run(ctx context.Context, pass *sdk.Pass) ([]sdk.Suggestion, error) {
	losses, err := lossesOf(ctx, pass)
	if err != nil {
		return nil, err
	}
	var suggestions []sdk.Suggestion
	for _, l := range losses[:min(len(losses), maxNames)] {
		found, err := l.unusedDeclaration(ctx, pass)
		if err != nil {
			return nil, err
		}
		change, ok := found.deletion()
		isNew := !slices.ContainsFunc(suggestions, func(s sdk.Suggestion) bool { return s.Change == change })
		if ok && isNew && !isEdited(pass, found) {
			suggestions = append(suggestions, l.suggestion(pass, found, change))
		}
	}
	return suggestions, nil
}

func (l loss) suggestion(pass *sdk.Pass, d declaration, change sdk.Change) sdk.Suggestion {
	s := sdk.Suggestion{
		Change:     change,
		Guess:      true,
		Confidence: publicConfidence,
		Reason:     fmt.Sprintf("the last use of %s went in %s", l.name, l.Now.Where(l.edit.Span.Start)),
		Cause:      l.edit.ID,
		Clues:      l.clues(pass, d),
	}
	// Whoever has been working on a declaration means to call it again, or is about to rename it.
	if d.isInternal() && !pass.Complete && !wasWorkedOn(pass, d) {
		s.Confidence = internalConfidence
		s.Clues[sdk.Expected] = 1
	}
	return s
}

// clues describes for the ranker a declaration, and the edit that took its last use.
func (l loss) clues(pass *sdk.Pass, d declaration) sdk.Clues {
	const manyLines = 40
	clues := sdk.Clues{
		sdk.NeedsWholeEdit:  1,
		sdk.Evident:         1,
		"declaration.lines": min(1, float64(strings.Count(d.Span.In(d.file.Text), "\n"))/manyLines),
	}
	clues.Flag("declaration.local", d.isLocal())
	clues.Flag("declaration.internal", d.isInternal())
	clues.Flag("declaration.callable", d.IsCallable())
	clues.Flag("declaration.type", d.Kind == sdk.Type)
	clues.Flag("declaration.member", d.IsMember())
	clues.Flag("declaration.documented", !d.Doc.Empty())
	clues.Flag("declaration.worked-on", wasWorkedOn(pass, d))
	clues.Flag("use.same-file", d.file.Path == l.Now.Path)
	clues.Flag("use.deleted", text.IsBlank(l.edit.After))
	clues.Flag("use.replaced", slices.ContainsFunc(l.edit.Swaps(), func(s sdk.Swap) bool { return s.Old == l.name }))
	return clues
}

// wasWorkedOn reports whether the user has written something within a declaration.
func wasWorkedOn(pass *sdk.Pass, d declaration) bool {
	return slices.ContainsFunc(pass.Edits, func(e sdk.Edit) bool {
		return e.Path == d.file.Path && e.Span.Overlaps(d.Span) && !e.FromGuess && !text.IsBlank(e.After)
	})
}

// isEdited reports whether the user has just written the name of a declaration, and so has plans for it.
func isEdited(pass *sdk.Pass, d declaration) bool {
	return slices.ContainsFunc(pass.Edits, func(e sdk.Edit) bool {
		return e.Path == d.file.Path && e.Span.Contains(d.NameSpan) && !text.Words(e.Before)[d.Name]
	})
}

// lossesOf returns the names whose uses the recent edits have removed.
func lossesOf(ctx context.Context, pass *sdk.Pass) ([]loss, error) {
	recent := pass.Edits[:min(len(pass.Edits), maxEdits)]
	if !slices.ContainsFunc(recent, func(e sdk.Edit) bool { return !text.IsBlank(e.Before) }) {
		return nil, nil
	}
	revisions, err := pass.Revisions(ctx, maxEdits)
	if err != nil {
		return nil, err
	}
	var losses []loss
	for _, e := range recent {
		r := revisions[slices.IndexFunc(revisions, func(r sdk.Revision) bool { return r.Now.Path == e.Path })]
		// Code that is still being written may hide a use from the parser.
		if r.Now.Facts.Errors <= r.Before.Facts.Errors {
			losses = append(losses, lossesIn(r, e)...)
		}
	}
	return slices.DeleteFunc(losses, func(l loss) bool { return isRenamed(revisions, l.name) }), nil
}

// isRenamed reports whether a declaration has had a name and got another. Its uses have then only followed it, and
// what still has the name is a namesake.
func isRenamed(revisions []sdk.Revision, name string) bool {
	for _, r := range revisions {
		for _, e := range r.Edits {
			if !strings.Contains(e.Before, name) {
				continue
			}
			isAtDeclaration := func(s sdk.Swap) bool { return s.Old == name && r.Now.Facts.DeclAt(s.Span.Start) != nil }
			if slices.ContainsFunc(e.Swaps(), isAtDeclaration) {
				return true
			}
		}
	}
	return false
}

func lossesIn(r sdk.Revision, e sdk.Edit) []loss {
	replaced := r.Replaced(e)
	seen := text.Words(e.After)
	var losses []loss
	for _, use := range r.Before.Facts.Uses {
		name := use.In(r.Before.Text)
		if !replaced.Contains(use.Span) || seen[name] {
			continue
		}
		seen[name] = true
		l := loss{Revision: r, edit: e, name: name}
		if use.Decl >= 0 {
			l.decl = &r.Before.Facts.Decls[use.Decl]
		}
		if l.decl == nil || l.decl.Kind != sdk.Imported {
			losses = append(losses, l)
		}
	}
	// Another file's declaration loses its last mention with the import.
	for _, i := range r.Before.Facts.Imports {
		if i.Symbol != "" && replaced.Contains(i.Item) && !text.Words(e.After)[i.Symbol] {
			losses = append(losses, loss{Revision: r, edit: e, name: i.Symbol})
		}
	}
	return losses
}
