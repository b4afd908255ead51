package git

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file pairs deleted files with untracked ones. Git finds no move to a file that it does not track yet.

const (
	// A file that has gone and a new one are the same file if they share this much of their lines, as git has it.
	minShared = 0.5
	// No more pairs of files than this are compared for that. Files with the same text are paired without it.
	maxPairs = 10_000
	// A deleted file is held against at most this many that have its very text.
	maxEquals = 200
	// A larger file is no source that was moved.
	maxMovedSize = 1 << 20
)

// A match is an untracked file that may be a deleted one. gone and come are their places in their lists.
type match struct {
	gone, come int
	// score is the share of their text that they have in common.
	score float64
}

// withUntracked adds untracked files to a change, each as a new file or as the new path of a deleted one.
func withUntracked(files []Revised, untracked []string) []Revised {
	slices.Sort(untracked)
	placed := make([]bool, len(untracked))
	pair := func(matches []match) {
		// Files that begin with the same licence all resemble each other, so the best matches go first.
		likeness := func(m match) int { return SharedEnd(files[m.gone].OldPath, untracked[m.come]) }
		slices.SortStableFunc(matches, func(a, b match) int {
			return cmp.Or(cmp.Compare(b.score, a.score), likeness(b)-likeness(a))
		})
		for _, m := range matches {
			if files[m.gone].Deleted && !placed[m.come] {
				files[m.gone].Path = untracked[m.come]
				files[m.gone].Deleted = false
				placed[m.come] = true
			}
		}
	}
	pair(samePaths(files, untracked))
	texts := movableTexts(files, untracked)
	pair(sameTexts(files, untracked, texts))
	pair(similarTexts(files, untracked, texts, placed))
	for i, path := range untracked {
		if !placed[i] {
			files = append(files, Revised{Path: path, OldPath: path})
		}
	}
	return files
}

// samePaths matches the files that were only taken out of the index. untracked is sorted.
func samePaths(files []Revised, untracked []string) []match {
	var matches []match
	for gone, f := range files {
		if come, found := slices.BinarySearch(untracked, f.Path); found && f.Deleted {
			matches = append(matches, match{gone: gone, come: come})
		}
	}
	return matches
}

// movableTexts returns the text of each untracked file, or "" if it cannot be a deleted one.
func movableTexts(files []Revised, untracked []string) []string {
	kinds := map[string]bool{}
	for _, f := range files {
		if f.Deleted {
			kinds[filepath.Ext(f.Path)] = true
		}
	}
	texts := make([]string, len(untracked))
	for i, path := range untracked {
		if !kinds[filepath.Ext(path)] {
			continue
		}
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() && info.Size() <= maxMovedSize {
			texts[i] = text.WithLineEndsOf("", strings.TrimPrefix(readRegular(path), "\ufeff"))
		}
	}
	return texts
}

func sameTexts(files []Revised, untracked, texts []string) []match {
	// Many files can have one text, such as a package's boilerplate. Those are told apart by their names.
	type key struct{ text, name string }
	byKey := map[key][]int{}
	for come, content := range texts {
		for _, name := range []string{"", filepath.Base(untracked[come])} {
			byKey[key{content, name}] = append(byKey[key{content, name}], come)
		}
	}
	var matches []match
	for gone, f := range files {
		if !f.Deleted {
			continue
		}
		equals := byKey[key{f.Before, filepath.Base(f.Path)}]
		if len(equals) == 0 {
			equals = byKey[key{f.Before, ""}]
		}
		for _, come := range equals[:min(len(equals), maxEquals)] {
			matches = append(matches, match{gone: gone, come: come})
		}
	}
	return matches
}

func similarTexts(files []Revised, untracked, texts []string, placed []bool) []match {
	var open []int
	for come, content := range texts {
		if content != "" && !placed[come] {
			open = append(open, come)
		}
	}
	var matches []match
	compared := 0
	for gone, f := range files {
		if !f.Deleted {
			continue
		}
		if compared += len(open); compared > maxPairs {
			return nil // the best match may be among the rest
		}
		for _, come := range open {
			if filepath.Ext(f.Path) != filepath.Ext(untracked[come]) {
				continue
			}
			if score := sharedText(f.Before, texts[come]); score >= minShared {
				matches = append(matches, match{gone: gone, come: come, score: score})
			}
		}
	}
	return matches
}

// sharedText returns the share of the longer of two texts that is lines of the other.
func sharedText(before, now string) float64 {
	earlier := map[string]int{}
	for line := range strings.Lines(before) {
		earlier[line]++
	}
	shared := 0
	for line := range strings.Lines(now) {
		if earlier[line] > 0 {
			earlier[line]--
			shared += len(line)
		}
	}
	return float64(shared) / float64(max(len(before), len(now)))
}

// SharedEnd returns the number of bytes with which two paths end alike.
func SharedEnd(a, b string) int {
	n := 0
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}
