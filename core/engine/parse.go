package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	// Checking costs a parse, so only this many guesses that change the shape of the code are kept.
	maxUnsure = 24
	// When the changes to a file break it, this many are tried one by one and the rest are dropped.
	maxSingleChecks = 6
)

// unparsable returns the changes that would add a syntax error to their file, and those that are not worth the check.
func (r *run) unparsable(ctx context.Context, all []candidate) map[sdk.Change]bool {
	broken := map[sdk.Change]bool{}
	byFile := map[string][]candidate{}
	unsure := 0
	for _, c := range all {
		if c.Kind == sdk.Jump || r.onlyRenames(c) {
			continue
		}
		if !r.shows(c) {
			if unsure++; unsure > maxUnsure {
				broken[c.Change] = true
				continue
			}
		}
		byFile[c.Path] = append(byFile[c.Path], c)
	}
	for path, candidates := range byFile {
		f := r.snapshot.File(path)
		// Two halves of a pair of brackets parse together and not alone.
		if !r.breaks(ctx, f, candidates...) && !slices.ContainsFunc(candidates, func(c candidate) bool { return unbalances(f.Text, c) }) {
			continue
		}
		for i, c := range candidates {
			broken[c.Change] = i >= maxSingleChecks || r.breaks(ctx, f, c)
		}
	}
	return broken
}

// breaks reports whether some changes add a syntax error to their file.
func (r *run) breaks(ctx context.Context, f *workspace.File, some ...candidate) bool {
	var changes []text.Change
	for _, c := range some {
		changes = append(changes, c.Change.Change)
	}
	if text.Sort(changes); !text.Valid(f.Text, changes...) {
		return true
	}
	errors := r.engine.syntax.errors(ctx, f.Path, text.Apply(f.Text, changes...))
	return errors > 0 && errors > r.engine.syntax.parse(ctx, f).Facts.Errors
}

func unbalances(content string, c candidate) bool {
	depth := func(s string) int {
		return strings.Count(s, "(") + strings.Count(s, "[") + strings.Count(s, "{") - strings.Count(s, ")") - strings.Count(s, "]") - strings.Count(s, "}")
	}
	return depth(c.In(content)) != depth(c.Text)
}

// onlyRenames reports whether a candidate only puts names for names, which cannot break a parse.
func (r *run) onlyRenames(c candidate) bool {
	language := r.engine.syntax.language(c.Path)
	free := func(t text.Token) bool { return text.IsName(t.Text) && !language.IsKeyword(t.Text) }
	return slices.EqualFunc(text.LexAll(c.In(r.snapshot.File(c.Path).Text)), text.LexAll(c.Text), func(a, b text.Token) bool {
		return a.Text == b.Text || free(a) && free(b)
	})
}
