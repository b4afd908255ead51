package pipeline

import (
	"context"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file keeps out the texts that would add a syntax error. Each check costs a parse of the whole file.

const (
	// Of the texts that are too weak for an editor, only this many are checked, and the rest are dropped.
	maxWeakChecks = 24
	// When the changes to a file break it together, this many are tried one by one, and the rest are dropped.
	maxSingleChecks = 6
)

// findBroken returns the changes that would add a syntax error to their file or else harm it, and those not worth
// the check.
func (r *run) findBroken(ctx context.Context, candidates []suggest.Scored) map[sdk.Change]bool {
	broken := map[sdk.Change]bool{}
	byFile := map[string][]text.Change{}
	weak := 0
	for _, c := range candidates {
		if !c.HasText() || r.onlySwapsNames(c.Change) {
			continue
		}
		if !r.policy.Shows(c) {
			weak++
			if weak > maxWeakChecks {
				broken[c.Change] = true
				continue
			}
		}
		if r.isHarmful(ctx, c) {
			broken[c.Change] = true
			continue
		}
		byFile[c.Path] = append(byFile[c.Path], c.Change.Change)
	}
	for path, changes := range byFile {
		content := r.in.Text(path)
		// Two halves of a pair of brackets parse together and not alone.
		unbalanced := slices.ContainsFunc(changes, func(c text.Change) bool {
			return bracketDepth(c.In(content)) != bracketDepth(c.Text)
		})
		if !unbalanced && !r.breaksSyntax(ctx, path, changes...) {
			continue
		}
		for i, change := range changes {
			broken[sdk.Change{Path: path, Change: change}] = i >= maxSingleChecks || r.breaksSyntax(ctx, path, change)
		}
	}
	return broken
}

// breaksSyntax reports whether some changes add a syntax error to a file.
func (r *run) breaksSyntax(ctx context.Context, path string, changes ...text.Change) bool {
	f := r.in.Snapshot.File(path)
	changes = slices.Clone(changes)
	text.Sort(changes)
	if !text.Valid(f.Text, changes...) {
		return true
	}
	errors := r.Parser.CountErrors(ctx, path, text.Apply(f.Text, changes...))
	return errors > 0 && errors > r.Parser.Parse(ctx, f).Facts.Errors
}

// bracketDepth returns how many more brackets s opens than it closes.
func bracketDepth(s string) int {
	depth := 0
	for _, c := range s {
		if strings.ContainsRune("([{", c) {
			depth++
		} else if strings.ContainsRune(")]}", c) {
			depth--
		}
	}
	return depth
}

// onlySwapsNames reports whether a change only puts names for names, which cannot break a parse.
func (r *run) onlySwapsNames(change sdk.Change) bool {
	language := r.Parser.Language(change.Path)
	isName := func(t text.Token) bool { return text.IsName(t.Text) && !language.IsKeyword(t.Text) }
	before := text.LexAll(change.In(r.in.Text(change.Path)))
	return slices.EqualFunc(before, text.LexAll(change.Text), func(a, b text.Token) bool {
		return a.Text == b.Text || isName(a) && isName(b)
	})
}
