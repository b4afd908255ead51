package repeat

import (
	"path/filepath"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file tells the ranker how close a copy is to the edited place.

const (
	// sampledLines is how many lines of the edited file are looked for in the file of a copy.
	sampledLines = 16
	// A bundle is at least so many times as long as one of the files that it was built from.
	bundleGrowth = 3
)

// cluesFor describes the copy c, which is one of several.
func (p *project) cluesFor(e sdk.Edit, source, c place, copies []place) sdk.Clues {
	followed := 0
	for _, other := range copies {
		if _, isUntouched := other.presentSpan(other.spanLike(source, source.replacedBy(e))); !isUntouched {
			followed++
		}
	}
	from, to := source.now, c.now
	clues := sdk.Clues{
		sdk.NeedsWholeEdit:    1,
		"copy.alone":          1 / float64(len(copies)),
		"copy.followed":       float64(followed) / float64(len(copies)),
		"copy.same-above":     sharedLines(source, c, -1),
		"copy.same-below":     sharedLines(source, c, 1),
		"copy.words":          min(1, float64(countWords(source.lines[source.from:source.to]))/(4*wordsWithin)),
		"copy.shared-by-file": sharedByFile(source.original, c.original),
	}
	clues.Flag("copy.same-file", from.Path == to.Path)
	clues.Flag("copy.same-folder", filepath.Dir(from.Path) == filepath.Dir(to.Path))
	clues.Flag("copy.same-file-name", filepath.Base(from.Path) == filepath.Base(to.Path))
	clues.Flag("copy.file-edited", len(c.edits) > 0)
	clues.Flag("copy.in-bundle", isBundle(c.original, source.original))
	clues.Flag("edit.inserts", text.IsBlank(e.Before))
	clues.Flag("edit.deletes", text.IsBlank(e.After))
	// The author of a finished change may have left a copy on purpose, and a bundle is built anew and not edited.
	clues.Flag(sdk.Expected, !p.Complete && !isBundle(c.original, source.original))
	return clues
}

// sharedLines returns how far two places have the same lines on one side, from 0 to 1. step is -1 or 1.
func sharedLines(a, b place, step int) float64 {
	i, k := a.to, b.to
	if step < 0 {
		i, k = a.from-1, b.from-1
	}
	shared := 0
	for shared < maxContextLines && min(i, k) >= 0 && i < len(a.lines) && k < len(b.lines) &&
		a.lines[i].content == b.lines[k].content {
		shared++
		i += step
		k += step
	}
	return float64(shared) / maxContextLines
}

// sharedByFile estimates what part of the lines of source another file has. Short lines are everywhere,
// and do not count.
func sharedByFile(source, other *original) float64 {
	const shortLine = 20
	sampled, shared := 0, 0
	for i := 0; i < len(source.lines); i++ {
		content := source.lines[i].content
		if len(content) < shortLine {
			continue
		}
		sampled++
		if strings.Contains(other.text, content) {
			shared++
		}
		i += len(source.lines) / sampledLines
	}
	return float64(shared) / float64(max(sampled, 1))
}

// isBundle reports whether a file was built by joining source with others: it has most of source, and much more.
func isBundle(file, source *original) bool {
	return len(file.text) >= bundleGrowth*len(source.text) && sharedByFile(source, file) >= 0.5
}
