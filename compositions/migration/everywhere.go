package migration

import (
	"context"
	"fmt"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file answers "Do this everywhere": all the sites of one rule.

// The limits of one preview. Both are checked on the plain texts, before any is parsed.
const (
	maxSites = 20_000
	maxFiles = 2_000
	// maxFilesSearched is how many files may have the rule's words at all.
	maxFilesSearched = 20_000
	// bytesPerParse keeps the facts of one answer well within the size of a message.
	bytesPerParse = 2 << 20
)

// everywhere returns the changes for the rule that is asked for, or else for the newest that has any.
func everywhere(ctx context.Context, pass *sdk.Pass, h *history, rules []*rule) ([]sdk.Suggestion, error) {
	if i := slices.IndexFunc(rules, func(r *rule) bool { return r.name() == pass.Rule }); i >= 0 {
		rules = rules[i : i+1]
	} else if len(rules) > 0 {
		// A change that was made once counts only if it is the last. Otherwise the user has gone on from it.
		rules = slices.DeleteFunc(rules, func(r *rule) bool {
			return len(r.examples) < minExamples && h.editsSince(pass, r) > 0
		})
	}
	for _, r := range rules[:min(len(rules), maxRules)] {
		if suggestions, err := newSearch(pass, h, r).all(ctx); err != nil || len(suggestions) > 0 {
			return suggestions, err
		}
	}
	return nil, nil
}

// all returns every site, the changes of imports, and the places that are left to the user.
func (s *search) all(ctx context.Context) ([]sdk.Suggestion, error) {
	batches, refusal, err := s.likelyFiles(ctx)
	if err != nil {
		return nil, err
	}
	model := s.suggestion()
	if refusal != "" {
		model.Kind = sdk.Notice
		model.Path = s.examples[0].edit.Path
		model.Reason = refusal
		return []sdk.Suggestion{model}, nil
	}
	var suggestions []sdk.Suggestion
	importer := newImporter(s)
	for _, paths := range batches {
		found, err := s.scan(ctx, paths)
		if err != nil {
			return nil, err
		}
		for _, f := range found {
			imports, err := importer.changesFor(ctx, &f)
			if err != nil {
				return nil, err
			}
			suggestions = append(suggestions, s.suggestionsIn(f, imports, model)...)
		}
	}
	aliased, err := s.aliased(ctx, model)
	return append(suggestions, aliased...), err
}

func (s *search) suggestionsIn(f fileSites, imports []text.Change, model sdk.Suggestion) []sdk.Suggestion {
	var suggestions []sdk.Suggestion
	model.Path = f.Path
	for _, change := range append(imports, s.changesOf(f.sites)...) {
		if change.In(f.Text) != change.Text {
			model.Change.Change = change
			suggestions = append(suggestions, model)
		}
	}
	model.Kind = sdk.Jump
	for _, left := range f.byHand {
		model.Change.Change = text.Change{Span: left.span()}
		model.Reason = left.obstacle
		suggestions = append(suggestions, model)
	}
	return suggestions
}

// likelyFiles returns the files that may have a site or do have an example, in batches to parse, or why they are too
// many.
func (s *search) likelyFiles(ctx context.Context) (batches [][]string, refusal string, err error) {
	paths, all, err := s.candidatePaths(ctx, maxFilesSearched)
	tooManyFiles := fmt.Sprintf("it has sites in more than %d files", maxFiles)
	if err != nil || !all {
		return nil, tooManyFiles, err
	}
	sites, likely, room := 0, 0, 0
	for batch := range slices.Chunk(paths, filesPerRead) {
		files, err := s.pass.Files(ctx, sdk.FilesQuestion{Paths: batch})
		if err != nil {
			return nil, "", err
		}
		for _, f := range files {
			count := len(s.phrase.FindAllStringIndex(f.Text, maxSites+1))
			if count == 0 && len(s.examplesIn(f.Path)) == 0 {
				continue
			}
			sites += count
			likely++
			switch {
			case sites > maxSites:
				return nil, fmt.Sprintf("it has more than %d sites", maxSites), nil
			case likely > maxFiles:
				return nil, tooManyFiles, nil
			case room <= 0:
				batches = append(batches, nil)
				room = bytesPerParse
			}
			room -= len(f.Text)
			batches[len(batches)-1] = append(batches[len(batches)-1], f.Path)
		}
	}
	return batches, "", nil
}

func (r *rule) examplesIn(path string) []*example {
	return slices.DeleteFunc(slices.Clone(r.examples), func(x *example) bool { return x.edit.Path != path })
}
