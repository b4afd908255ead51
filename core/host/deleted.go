package host

import (
	"context"
	"maps"
	"slices"

	"github.com/ensue-lsp/ensue/core/resolve"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/core/workspace"
)

// LostImports returns the imports that lead only to some deleted files. The snapshot must have those as empty files.
func LostImports(
	ctx context.Context, snapshot *workspace.Snapshot, parser *Parser, deleted []string,
) []resolve.LostImport {
	h := New(ctx, Options{Input: &suggest.Input{Snapshot: snapshot}, Parser: parser})
	byLanguage := map[string][]string{}
	for _, path := range deleted {
		if name := parser.Language(path).Name; name != "" {
			byLanguage[name] = append(byLanguage[name], path)
		}
	}
	var lost []resolve.LostImport
	for _, name := range slices.Sorted(maps.Keys(byLanguage)) {
		paths := byLanguage[name]
		p := &project{view: view{Snapshot: snapshot}, ctx: ctx, host: h, from: paths[0], limit: MaxHolders}
		lost = append(lost, resolve.LostImports(p, parser.Language(paths[0]), paths)...)
	}
	return lost
}
