// Package rename finishes a rename that the user has begun by hand. It takes
// the new name back, asks what the old one referred to, and offers the new
// name at each of those places.
package rename

import (
	"context"
	"fmt"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// Composition is the rename composition.
var Composition = sdk.Composition{
	Name: "rename", Version: sdk.Version, Run: run,
	Triggers: []sdk.Trigger{sdk.VariableRename, sdk.FunctionRename},
}

// Each costs questions to the server, so only so many pairs of names are followed, and symbols for each.
const (
	maxRenamings = 5
	maxSymbols   = 4
)

// A renaming is all the places at which the user has put one name for another, newest first.
type renaming struct {
	old, now string
	swaps    []swap
}

type swap struct {
	sdk.Swap
	cause  int
	slight bool // its edit keeps each line, and most of what is on it
}

func isSlight(e sdk.Edit) bool {
	return !slices.ContainsFunc(e.Blocks, func(b sdk.Block) bool {
		was, is := text.Texts(text.Lex(e.Before, b.Old)), text.Texts(text.Lex(e.After, b.New))
		return len(was) != len(is) && text.Likeness(was, is) < 0.6
	})
}

func renamings(edits []sdk.Edit) []*renaming {
	var all []*renaming
	for _, e := range edits {
		for _, s := range e.Swaps() {
			i := slices.IndexFunc(all, func(r *renaming) bool { return r.old == s.Old && r.now == s.New })
			if i < 0 {
				i, all = len(all), append(all, &renaming{old: s.Old, now: s.New})
			}
			all[i].swaps = append(all[i].swaps, swap{s, e.ID, isSlight(e)})
		}
	}
	return all
}

func run(ctx context.Context, pass *sdk.Pass) ([]sdk.Suggestion, error) {
	var found []sdk.Suggestion
	followed := 0
	for _, r := range renamings(pass.Edits) {
		symbols, err := r.symbols(ctx, pass)
		if err != nil {
			return nil, err
		}
		for _, s := range symbols {
			places, err := r.finish(ctx, pass, s, len(symbols) == 1)
			if err != nil {
				return nil, err
			}
			found = append(found, places...)
		}
		if followed += min(len(symbols), 1); followed == maxRenamings {
			break
		}
	}
	return found, nil
}

// A symbol is one thing that is being renamed.
type symbol struct {
	sdk.Symbol
	begun  swap      // at its declaration, if the user has been there
	file   *sdk.File // of begun
	belief float64   // that this is a rename at all
	// rebound says that an import now names something else, which concerns only its own file.
	rebound bool
}

func (s symbol) covers(w swap) bool {
	return slices.ContainsFunc(s.References, func(ref sdk.Reference) bool {
		return ref.Path == w.Path && ref.Span == w.Span && ref.Certainty >= sdk.Possible
	})
}

// symbols returns the things that the swaps rename.
func (r *renaming) symbols(ctx context.Context, pass *sdk.Pass) ([]symbol, error) {
	var undo []sdk.Change
	var declarations, uses []symbol
	for _, w := range r.swaps {
		undo = append(undo, w.Undo())
		f, err := pass.File(ctx, w.Path)
		if err != nil {
			return nil, err
		}
		switch d := f.Facts.DeclAt(w.Span.Start); {
		case f.Facts.Errors > 0 && d == nil && f.Facts.UseAt(w.Span.Start) == nil, r.now == "_":
		case d != nil && d.Kind != sdk.Imported:
			declarations = append(declarations, symbol{begun: w, file: f})
		case (d != nil || f.Facts.UseAt(w.Span.Start) != nil) && !f.Language.IsKeyword(r.now):
			uses = append(uses, symbol{begun: w, file: f})
		}
	}
	slices.Reverse(uses) // the oldest stays the same while the user goes on, and so does the question
	var asked, renamed []symbol
	for _, s := range append(declarations, uses...) {
		if len(asked) == maxSymbols || slices.ContainsFunc(asked, func(o symbol) bool { return o.covers(s.begun) }) {
			continue
		}
		err := r.weigh(ctx, pass, &s, undo)
		if err != nil {
			return nil, err
		}
		if asked = append(asked, s); s.belief > 0 {
			renamed = append(renamed, s)
		}
	}
	return renamed, nil
}

// The reason names the declaration where it can, since that is what was renamed.
func (r *renaming) reason(s symbol) string {
	verb := "renamed to"
	if s.rebound {
		verb = "replaced by"
	}
	return fmt.Sprintf("%s was %s %s in %s", r.old, verb, r.now, s.file.Where(s.begun.Span.Start))
}

// trust is the chance that a place belongs to a symbol.
var trust = map[sdk.Certainty]float64{sdk.Confirmed: 0.98, sdk.Scoped: 0.9, sdk.Likely: 0.78, sdk.Possible: 0.25}

const (
	// inPassing is the chance that a comment or a string means the symbol whose unusual name it has.
	inPassing    = 0.6
	vetoStrength = 0.99
)

// finish returns the places that still have the old name. Unless the user has
// renamed several things alike, it also shields the namesakes from other compositions.
func (r *renaming) finish(ctx context.Context, pass *sdk.Pass, s symbol, alone bool) ([]sdk.Suggestion, error) {
	files, err := pass.FilesOf(ctx, s.References)
	if err != nil {
		return nil, err
	}
	if err := s.tellApart(ctx, pass); err != nil {
		return nil, err
	}
	base := sdk.Suggestion{Reason: r.reason(s), Group: r.old + " " + r.now, Cause: s.begun.cause}
	var found []sdk.Suggestion
	for _, ref := range s.References {
		f := files[ref.Path]
		if f == nil || s.rebound && (ref.Path != s.begun.Path || ref.Form != sdk.Plain && ref.Form != sdk.Shorthand) {
			continue
		}
		next := base
		next.Change = sdk.Change{Path: ref.Path, Change: text.Change{Span: ref.Span, Text: r.now}}
		// Once the declaration is renamed, a confirmed place is broken until it follows.
		next.Confidence, next.Confirmed = s.belief*trust[ref.Certainty], ref.Certainty == sdk.Confirmed && s.belief == atDeclaration
		if ref.Declares && ref.Certainty >= sdk.Likely {
			mentioned := mentions(f, ref.Span, r.old)
			for _, span := range mentioned {
				mention := base
				mention.Change, mention.Confidence = sdk.Change{Path: ref.Path, Change: text.Change{Span: span, Text: r.now}}, s.belief*trust[sdk.Likely]
				found = append(found, mention)
				// The name has its place on that line. Where it stands there again, it is a plain word.
				line := text.LineAt(f.Text, span.Start)
				for _, word := range text.Find(line.In(f.Text), r.old) {
					if mention.Span = word.Shift(line.Start); !slices.Contains(mentioned, mention.Span) && f.Facts.InProse(mention.Start) {
						mention.Kind, mention.Confidence = sdk.Veto, vetoStrength
						found = append(found, mention)
					}
				}
			}
		}
		switch {
		case ref.Span.In(f.Text) != r.old || r.writtenSince(pass.Edits, s.begun, ref):
			continue
		case ref.Certainty == sdk.Namesake && !alone:
			continue
		case ref.Certainty == sdk.Namesake:
			next.Kind, next.Confidence = sdk.Veto, vetoStrength
		case ref.Form == sdk.Shorthand:
			next.Text = r.shorthand(s, f, ref, files)
		}
		found = append(found, next)
	}
	if s.belief >= amidChanges && isDistinctive(r.old) && !slices.ContainsFunc(s.References, func(ref sdk.Reference) bool { return ref.Certainty == sdk.Namesake }) {
		for _, change := range inProse(files, r.old, r.now) {
			mention := base
			mention.Change, mention.Confidence = change, s.belief*inPassing
			found = append(found, mention)
		}
	}
	return found, nil
}

// shorthand returns the text for a name that is both a key and a variable, of which only one is renamed.
func (r *renaming) shorthand(s symbol, f *sdk.File, at sdk.Reference, files map[string]*sdk.File) string {
	for _, ref := range s.References {
		if !ref.Declares || ref.Certainty < sdk.Likely || files[ref.Path] == nil {
			continue
		}
		switch d := files[ref.Path].Facts.DeclAt(ref.Span.Start); {
		case d == nil || d.Shorthand && ref == at:
		case d.IsMember():
			return r.now + ": " + r.old
		case d.Scope == 0 && f.Facts.FunctionAt(at.Span.Start) == nil: // a module's list of exports
			return r.now
		}
	}
	if f.Facts.InImport(at.Span.Start) {
		return r.now
	}
	return r.old + ": " + r.now
}
