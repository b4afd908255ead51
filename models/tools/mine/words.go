package main

import (
	"cmp"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/models/draft"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// noteWords writes, once each, the pieces of the tokens of a commit's hunks.
func noteWords(c commit, out *shards) {
	seen := map[string]bool{}
	for _, h := range c.hunks {
		for t := range text.Tokens(strings.Join(h.New, "")) {
			for _, piece := range draft.Pieces(t.Text) {
				if !seen[piece] {
					seen[piece] = true
					out.write("tokens", []byte(piece+"\n"))
				}
			}
		}
	}
	out.commits = append(out.commits, c.id)
}

// gatherWords lists the tokens that many commits of many repositories have, so that none is one project's own.
func gatherWords(dir string) error {
	const leastRepositories = 5
	files, _ := filepath.Glob(filepath.Join(dir, "*.tokens")) // the pattern is valid
	worth, holders := map[string]float64{}, map[string]int{}
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		commits := map[string]float64{}
		for word := range strings.FieldsSeq(string(content)) {
			commits[word]++
		}
		for word, n := range commits {
			worth[word], holders[word] = worth[word]+math.Sqrt(n), holders[word]+1
		}
	}
	maps.DeleteFunc(worth, func(word string, _ float64) bool { return holders[word] < min(leastRepositories, len(files)) })
	words := slices.SortedFunc(maps.Keys(worth), func(a, b string) int { return cmp.Or(cmp.Compare(worth[b], worth[a]), strings.Compare(a, b)) })
	var list strings.Builder
	for line := range slices.Chunk(words[:min(len(words), draft.Vocabulary)], 16) {
		list.WriteString(strings.Join(line, " ") + "\n")
	}
	return os.WriteFile(filepath.Join(dir, "words.txt"), []byte(list.String()), 0o644)
}
