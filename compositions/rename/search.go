package rename

import (
	"context"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// filesHolding returns the hits of a query, with their facts.
func filesHolding(ctx context.Context, pass *sdk.Pass, query sdk.Query) ([]*sdk.File, error) {
	return filesWhere(ctx, pass, query, func(*sdk.File) bool { return true })
}

// filesWhere is the same for the hits whose text passes a test. The others are not parsed.
func filesWhere(ctx context.Context, pass *sdk.Pass, query sdk.Query, test func(*sdk.File) bool) ([]*sdk.File, error) {
	hits, err := pass.Search(ctx, query)
	if err != nil {
		return nil, err
	}
	texts, err := pass.Files(ctx, sdk.FilesQuestion{Paths: hits[0].Paths})
	if err != nil {
		return nil, err
	}
	question := sdk.FilesQuestion{Facts: true}
	for _, f := range texts {
		if test(f) {
			question.Paths = append(question.Paths, f.Path)
		}
	}
	return pass.Files(ctx, question)
}
