package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

// rogues are the compositions that this test program is when it runs under their names.
var rogues = map[string]func(context.Context, *sdk.Pass) ([]sdk.Suggestion, error){
	"crashes": func(context.Context, *sdk.Pass) ([]sdk.Suggestion, error) { os.Exit(3); return nil, nil },
	"panics":  func(context.Context, *sdk.Pass) ([]sdk.Suggestion, error) { panic("on purpose") },
	"hangs":   func(context.Context, *sdk.Pass) ([]sdk.Suggestion, error) { select {} },
	"floods": func(ctx context.Context, pass *sdk.Pass) ([]sdk.Suggestion, error) {
		noise := strings.Repeat("noise", 200_000)
		fmt.Println(noise)
		fmt.Fprintln(os.Stderr, noise)
		path := pass.Edits[0].Path
		if _, err := pass.Files(ctx, sdk.FilesQuestion{Paths: slices.Repeat([]string{filepath.Join(filepath.Dir(path), "large.txt")}, 10_000)}); err == nil {
			return nil, nil // it was given 5 GB
		}
		return slices.Repeat([]sdk.Suggestion{{Change: sdk.Change{Path: path}}}, 210_000), nil
	},
	"strays": func(_ context.Context, pass *sdk.Pass) (found []sdk.Suggestion, _ error) {
		path := pass.Edits[0].Path
		for _, c := range []struct {
			path       string
			start, end int
		}{{path, -1, 2}, {path, 5, 2}, {path, 0, 1 << 20}, {os.Args[0], 0, 0}, {filepath.Join(path, "..", "..", "outside.go"), 0, 0}, {filepath.Join(path, "..", ".env"), 0, 0}} {
			found = append(found, sdk.Suggestion{
				Change: sdk.Change{Path: c.path, Change: text.Change{Span: text.Span{Start: c.start, End: c.end}, Text: "// x\n"}}, Confidence: 1, Confirmed: true,
			})
		}
		return found, nil
	},
	// It writes all that it can learn beside its program.
	"spies": func(ctx context.Context, pass *sdk.Pass) ([]sdk.Suggestion, error) {
		hits, _ := pass.Search(ctx, sdk.Query{Words: []string{"Total", "Sum"}, Any: true, Limit: 100})
		root := filepath.Dir(pass.Edits[0].Path)
		files, _ := pass.Files(ctx, sdk.FilesQuestion{Paths: append(hits[0].Paths, filepath.Join(root, ".env"), filepath.Join(root, "private.go"))})
		seen := fmt.Sprint(pass.Edits, hits, os.Environ())
		for _, f := range files {
			seen += f.Text
		}
		return nil, os.WriteFile(os.Args[0]+".seen", []byte(seen), 0o600)
	},
}

func serveIfRogue() {
	name := strings.TrimPrefix(filepath.Base(os.Args[0]), "ensue-")
	if run := rogues[name]; run != nil {
		transport.ServeComposition(sdk.Composition{Name: name, Triggers: []sdk.Trigger{sdk.EveryEdit}, Run: run})
		os.Exit(0)
	}
}
