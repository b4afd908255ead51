package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/session"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	maxParts = 13000
	// A part that fewer repositories have is one project's own.
	leastPartRepositories = 2
)

// mineParts writes the parts of the names in a repository, each with the number of files that have it.
func (p *project) mineParts(ctx context.Context, out *shards) error {
	if err := p.checkOut(ctx, p.head); err != nil {
		return err
	}
	snapshot := p.Input(session.Request{}).Snapshot
	files := map[string]int{}
	for path := range snapshot.Paths() {
		inFile := map[string]bool{}
		for word := range text.Words(snapshot.File(path).Text) {
			for _, part := range text.LowerParts(word) {
				inFile[part] = true
			}
		}
		for part := range inFile {
			files[part]++
		}
	}
	for part, n := range files {
		if strings.Trim(part, "abcdefghijklmnopqrstuvwxyz") == "" {
			out.write("parts", fmt.Appendln(nil, part, n))
		}
	}
	return nil
}

// gatherParts lists the commonest parts of all repositories, as models/feature reads them.
func gatherParts(dir string) error {
	files, _ := filepath.Glob(filepath.Join(dir, "*.parts")) // the pattern is valid
	weights := map[string]float64{}
	repositories := map[string]int{}
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		for line := range strings.Lines(string(content)) {
			var part string
			var n float64
			if _, err := fmt.Sscan(line, &part, &n); err != nil {
				return fmt.Errorf("%s: %w", file, err)
			}
			weights[part] += math.Sqrt(n) // so that no large repository decides alone
			repositories[part]++
		}
	}
	maps.DeleteFunc(weights, func(part string, _ float64) bool {
		return repositories[part] < min(leastPartRepositories, len(files))
	})
	parts := slices.SortedFunc(maps.Keys(weights), func(a, b string) int {
		return cmp.Or(cmp.Compare(weights[b], weights[a]), strings.Compare(a, b))
	})
	var list []byte
	for _, part := range slices.Sorted(slices.Values(parts[:min(len(parts), maxParts)])) {
		list = fmt.Appendf(list, "%s %.0f\n", part, weights[part])
	}
	return os.WriteFile(filepath.Join(dir, "parts.txt"), list, 0o644)
}
