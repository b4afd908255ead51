package check

import (
	"context"
	"slices"

	"github.com/ensue-lsp/ensue/core/host"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file points at the imports of the files that a change has deleted.

// lostImportConfidence is what a rename states for a place that scopes and imports lead to.
const lostImportConfidence = 0.9

// addLostImports adds a finding for each such import. It has no text: what the file did for its importer is missing
// too. A deduction for the same lines knows where the code has gone, and so stands instead.
func (r *Report) addLostImports(
	ctx context.Context, snapshot *workspace.Snapshot, parser *host.Parser, exclude []string,
) {
	var deleted []string
	for _, f := range r.change.Files {
		if f.Deleted {
			deleted = append(deleted, f.Path)
		}
	}
	if len(deleted) == 0 {
		return
	}
	// A file that is ignored from now on has only left git, and the build will make it.
	rules := workspace.NewRules(r.change.Root, exclude...)
	deleted = slices.DeleteFunc(deleted, func(path string) bool { return rules.Exclusion(path) != "" })

	for _, lost := range host.LostImports(ctx, snapshot, parser, deleted) {
		content := snapshot.File(lost.Path).Text
		lines := text.WholeLines(content, lost.Span)
		isThere := func(f Finding) bool { return f.Path == lost.Path && f.lines().Overlaps(lines) }
		if slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Kind == suggest.Deduction && isThere(f) }) {
			continue
		}
		r.Findings = append(slices.DeleteFunc(r.Findings, isThere), unsilenced(Finding{
			Change:     sdk.Change{Path: lost.Path, Change: text.Change{Span: lines}},
			Kind:       suggest.Deduction,
			Confidence: lostImportConfidence,
			Source:     SourceLeftover,
			Reason:     r.change.name(lost.File) + " was deleted, and is still imported",
			content:    content,
		})...)
	}
}
