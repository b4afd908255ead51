package workspace

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ensue-lsp/ensue/core/git"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file tells a moved file from one that was deleted and another that was created. It goes by their texts, as git
// does, so it does not matter which program has moved the file, or in how many steps.

const (
	// moveWindow is how long a deletion and a creation wait for each other, as when "Save as" is followed by a delete.
	moveWindow = 5 * time.Minute
	// maxUnpaired is how many of each are remembered. A move of more files is followed in part.
	maxUnpaired = 2000
	// Texts that differ are compared only among so many pairs. More come from a checkout or a build.
	maxComparisons = 400
	// minSharedLines is the share of their lines that the two texts of one file have in common.
	minSharedLines = 0.6
)

// A Move says that the file that was at From is now at To.
type Move struct{ From, To string }

// A sighting is the text with which a file has appeared or disappeared.
type sighting struct {
	text string
	at   time.Time
}

// A moveTracker holds the files that have gone and come, by path, until they are paired.
type moveTracker struct {
	gone, come map[string]sighting
	unread     bool // there is a sighting that TakeMoves has not seen
}

// noteMove records a change of the index, and reports whether it may complete a move. It needs w.mu.
func (w *Workspace) noteMove(path string, old, now *File) bool {
	t := &w.moves
	if t.gone == nil {
		t.gone, t.come = map[string]sighting{}, map[string]sighting{}
	}
	_, wasGone := t.gone[path]
	_, hasCome := t.come[path]
	switch {
	case now == nil:
		delete(t.come, path)
		if !exists(path) { // else a rule has left it out
			t.remember(t.gone, path, old.Text)
		}
	case wasGone: // many editors save by replacing the file
		delete(t.gone, path)
	case old == nil && w.scanning == 0, hasCome && text.IsBlank(t.come[path].text):
		t.remember(t.come, path, now.Text)
	}
	return t.unread && len(t.gone) > 0 && len(t.come) > 0
}

func (t *moveTracker) remember(sightings map[string]sighting, path, content string) {
	if len(sightings) < maxUnpaired {
		sightings[path] = sighting{content, time.Now()}
		t.unread = true
	}
}

// TakeMoves returns, once, the files that have moved on disk.
func (w *Workspace) TakeMoves() []Move {
	w.mu.Lock()
	defer w.mu.Unlock()
	t := &w.moves
	isOld := func(_ string, s sighting) bool { return time.Since(s.at) > moveWindow }
	maps.DeleteFunc(t.gone, isOld)
	maps.DeleteFunc(t.come, isOld)
	if !t.unread {
		return nil
	}
	t.unread = false
	return append(t.pairEqual(), t.pairSimilar()...)
}

// pairEqual pairs the files whose texts are the same. Empty files are all alike, and so say nothing.
func (t *moveTracker) pairEqual() []Move {
	byText := map[string][]string{}
	for _, to := range slices.Sorted(maps.Keys(t.come)) {
		if content := t.come[to].text; !text.IsBlank(content) {
			byText[content] = append(byText[content], to)
		}
	}
	var moves []Move
	for _, from := range slices.Sorted(maps.Keys(t.gone)) {
		content := t.gone[from].text
		if len(byText[content]) == 0 {
			continue
		}
		byLikeness := func(a, b string) int { return git.SharedEnd(from, a) - git.SharedEnd(from, b) }
		to := slices.MaxFunc(byText[content], byLikeness)
		byText[content] = slices.DeleteFunc(byText[content], func(other string) bool { return other == to })
		moves = append(moves, t.pair(from, to))
	}
	return moves
}

// pairSimilar pairs the files that were changed on their way, as when an editor mends their imports.
func (t *moveTracker) pairSimilar() []Move {
	if len(t.gone)*len(t.come) > maxComparisons {
		return nil
	}
	var moves []Move
	for _, from := range slices.Sorted(maps.Keys(t.gone)) {
		var similar []string
		for to, arrival := range t.come {
			if filepath.Ext(to) == filepath.Ext(from) && sharedLines(t.gone[from].text, arrival.text) >= minSharedLines {
				similar = append(similar, to)
			}
		}
		if len(similar) == 1 {
			moves = append(moves, t.pair(from, similar[0]))
		}
	}
	return moves
}

func (t *moveTracker) pair(from, to string) Move {
	delete(t.gone, from)
	delete(t.come, to)
	return Move{from, to}
}

// sharedLines returns the share of the longer text's lines that the other has too. Lines without a word do not count.
func sharedLines(a, b string) float64 {
	linesOf := func(content string) map[string]bool {
		lines := map[string]bool{}
		for line := range strings.Lines(content) {
			if line = strings.TrimSpace(line); slices.ContainsFunc([]byte(line), text.IsWordByte) {
				lines[line] = true
			}
		}
		return lines
	}
	ofA, ofB := linesOf(a), linesOf(b)
	shared := 0
	for line := range ofA {
		if ofB[line] {
			shared++
		}
	}
	return float64(shared) / float64(max(len(ofA), len(ofB), 1))
}

// OpenPaths returns the paths of the editor's buffers, in no order.
func (s *Snapshot) OpenPaths() []string { return slices.Collect(maps.Keys(s.buffers)) }
