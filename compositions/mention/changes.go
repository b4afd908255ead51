package mention

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file reads from the recent edits which names and values have changed.

// An edit of more lines is a rewrite, in which two words at one place need not be about one thing.
const maxEditLines = 40

var (
	// atom matches a name, a number, a flag, a path or an address as a whole.
	atom = regexp.MustCompile(`[\pL\d_./:@-]*[\pL\d_/]`)
	// lastNumber matches the number that ends an atom, as in localhost:8080.
	lastNumber = regexp.MustCompile(`(?:^|[:-])(\d[\d_]*(?:\.\d+)?)$`)
)

// changesOf returns the changes that may have mentions, the newest first.
func changesOf(ctx context.Context, pass *sdk.Pass) ([]change, error) {
	var all []change
	for _, e := range pass.Edits {
		if e.FromGuess || strings.Count(e.Before+e.After, "\n") > maxEditLines || isInCopy(pass, e) {
			continue
		}
		swaps, atoms := e.Swaps(), swappedAtoms(e)
		if len(swaps)+len(atoms) == 0 {
			continue
		}
		f, err := pass.File(ctx, e.Path)
		if err != nil {
			return nil, err
		}
		if f.Language.Name == "" || isTest(pass, f) {
			continue
		}
		found := slices.Concat(renamedSymbols(f, swaps), changedLiterals(f, atoms))
		for _, c := range found {
			c.cause = e.ID
			c.reason = fmt.Sprintf("%s in %s", c.reason, f.Where(c.span.Start))
			if !slices.ContainsFunc(all, func(other change) bool { return other.old == c.old }) {
				all = append(all, c)
			}
		}
		if len(all) >= maxChanges {
			return all[:maxChanges], nil
		}
	}
	return all, nil
}

// isTest reports whether a file holds tests, of whose names and values no manual speaks.
func isTest(pass *sdk.Pass, f *sdk.File) bool {
	folder := filepath.Base(filepath.Dir(pass.Name(f.Path)))
	return f.Language.Conventions.NamesTest(f.Path) || sdk.IsTestWord(folder)
}

// isInCopy reports whether an edit adapts a copy, whose original keeps the old word.
func isInCopy(pass *sdk.Pass, e sdk.Edit) bool {
	return slices.ContainsFunc(pass.Pastes, func(p sdk.Paste) bool {
		return p.IsCopy() && p.Path == e.Path && p.Span.Overlaps(e.Span)
	})
}

// swappedAtoms returns the atoms that an edit has replaced on lines whose other atoms stay.
func swappedAtoms(e sdk.Edit) []sdk.Swap {
	const maxOnALine = 3
	var swaps []sdk.Swap
	for _, b := range e.Blocks {
		was := atom.FindAllString(b.Old.In(e.Before), -1)
		is := atom.FindAllStringIndex(b.New.In(e.After), -1)
		if len(was) != len(is) {
			continue
		}
		var onLine []sdk.Swap
		for i, at := range is {
			span := text.Span{Start: at[0], End: at[1]}.Shift(b.New.Start)
			if now := span.In(e.After); now != was[i] {
				onLine = append(onLine, sdk.Swap{Path: e.Path, Span: span.Shift(e.Span.Start), Old: was[i], New: now})
			}
		}
		if len(onLine) <= maxOnALine {
			swaps = append(swaps, onLine...)
		}
	}
	return swaps
}

func renamedSymbols(f *sdk.File, swaps []sdk.Swap) []change {
	var all []change
	for _, swap := range swaps {
		decl := f.Facts.DeclAt(swap.Span.Start)
		if decl == nil || !swap.Alone || !isKnownOutside(f, decl) {
			continue
		}
		all = append(all, change{
			old: swap.Old, now: swap.New, path: f.Path, span: swap.Span,
			reason: fmt.Sprintf("%s was renamed to %s", swap.Old, swap.New), subject: newSymbol(f, decl, swap),
		})
	}
	return all
}

// isKnownOutside reports whether text far from a declaration may name it.
func isKnownOutside(f *sdk.File, d *sdk.Decl) bool {
	switch d.Kind {
	case sdk.Imported, sdk.JumpLabel:
		return false
	case sdk.Parameter:
		return f.Language.Has(sdk.KeywordArguments)
	}
	return d.IsMember() || f.Facts.Scopes[d.Scope].Kind <= sdk.TypeScope
}

func changedLiterals(f *sdk.File, atoms []sdk.Swap) []change {
	var all []change
	for _, swap := range atoms {
		token, _ := f.Facts.TokenAt(swap.Span.End - 1)
		if token.Kind != sdk.String && token.Kind != sdk.Number || isProse(f, token) || f.Facts.InImport(token.Start) {
			continue
		}
		c := change{old: swap.Old, now: swap.New, path: f.Path, span: swap.Span}
		was, is := lastNumber.FindStringSubmatch(swap.Old), lastNumber.FindStringSubmatch(swap.New)
		isNumber := was != nil && is != nil && strings.TrimSuffix(swap.Old, was[1]) == strings.TrimSuffix(swap.New, is[1])
		if isNumber {
			c.old, c.now = was[1], is[1]
		}
		name := nameOfValue(f, swap.Span.Start)
		if o, found := newOption(f, swap); found && !isNumber {
			c.subject = o
			c.reason = fmt.Sprintf("%s was renamed to %s", c.old, c.now)
		} else if v, found := newValue(name, c.old, c.now); found && (isNumber || isWholeString(f, swap.Span)) {
			c.subject = v
			c.reason = fmt.Sprintf("%s changed from %s to %s", name, c.old, c.now)
		} else {
			continue
		}
		all = append(all, c)
	}
	return all
}

func isWholeString(f *sdk.File, span text.Span) bool {
	const quotes = "\"'`"
	return span.Start > 0 && span.End < len(f.Text) &&
		strings.IndexByte(quotes, f.Text[span.Start-1]) >= 0 && f.Text[span.End] == f.Text[span.Start-1]
}
