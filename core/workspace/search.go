package workspace

import (
	"cmp"
	"math"
	"math/bits"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

type hit struct {
	path  string
	holds uint64 // one bit for each key
	score float64
}

// Search answers a query over the files that keep accepts.
func (s *Snapshot) Search(q sdk.Query, keep func(path string) bool) sdk.Hits {
	var keys []uint32
	for _, word := range q.Words {
		if !q.Parts {
			keys = append(keys, wordKey(word))
			continue
		}
		for _, part := range text.LowerParts(word) {
			keys = append(keys, partKey(part))
		}
	}
	keys = keys[:min(len(keys), 64)]
	hits, files := s.holding(keys, q.Any, filepath.Ext(q.Near))
	if q.Within != "" || q.Named != "" {
		hits = s.atPaths(q, hits)
	}
	project := s.projectOf(q.Near)
	hits = slices.DeleteFunc(hits, func(h hit) bool {
		return !keep(h.path) || q.Near != "" && s.projectOf(h.path) != project
	})
	found := sdk.Hits{Total: len(hits)}
	if q.Limit <= 0 {
		return found
	}
	for k := 0; q.Any && k < len(keys); k++ {
		holders := 0
		for _, h := range hits {
			holders += int(h.holds >> k & 1)
		}
		rarity := math.Log(float64(max(files, len(hits))+1) / float64(max(holders, 1)))
		for i := range hits {
			hits[i].score += rarity * float64(hits[i].holds>>k&1)
		}
	}
	better := func(a, b hit) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return strings.Compare(a.path, b.path)
	}
	var best []hit
	for _, h := range hits {
		if h.score += nearness(q.Near, h.path); len(best) < q.Limit || better(h, best[q.Limit-1]) < 0 {
			at, _ := slices.BinarySearchFunc(best, h, better)
			best = slices.Insert(best[:min(len(best), q.Limit-1)], at, h)
		}
	}
	for _, h := range best {
		found.Paths = append(found.Paths, h.path)
	}
	return found
}

// atPaths returns the hits whose paths a query allows, or all such files if it has no words.
func (s *Snapshot) atPaths(q sdk.Query, hits []hit) []hit {
	allowed := func(path string) bool {
		return (q.Within == "" || within(path, q.Within)) && (q.Named == "" || filepath.Base(path) == q.Named)
	}
	if len(q.Words) > 0 {
		return slices.DeleteFunc(hits, func(h hit) bool { return !allowed(h.path) })
	}
	for path := range s.Paths() {
		if allowed(path) {
			hits = append(hits, hit{path: path})
		}
	}
	return hits
}

// holding returns the files that have all of some keys or else any, and about how many have an extension.
func (s *Snapshot) holding(keys []uint32, anyWillDo bool, extension string) (hits []hit, files int) {
	isEnough := func(held uint64) bool { return held != 0 && (anyWillDo || bits.OnesCount64(held) == len(keys)) }
	holds := make([]uint64, len(s.index.files))
	for k, key := range keys {
		for number := range s.index.holders(key) {
			holds[number] |= 1 << k
		}
	}
	files = s.index.kinds[extension]
	// A file that is open, or newer than the index, is asked itself.
	ask := func(path string) {
		if number, indexed := s.index.numbers[path]; indexed {
			holds[number] = 0
		} else if filepath.Ext(path) == extension {
			files++
		}
		h, f := hit{path: path}, s.File(path)
		for k := 0; f != nil && k < len(keys); k++ {
			if f.has(keys[k]) {
				h.holds |= 1 << k
			}
		}
		if isEnough(h.holds) {
			hits = append(hits, h)
		}
	}
	for path := range s.buffers {
		ask(path)
	}
	for path := range s.newer {
		if _, open := s.buffers[path]; !open {
			ask(path)
		}
	}
	for number, held := range holds {
		if isEnough(held) {
			hits = append(hits, hit{path: s.index.files[number].Path, holds: held})
		}
	}
	return hits, files
}

// nearness is greatest for the file itself, and falls with each folder between two files.
func nearness(from, to string) float64 {
	if from == to {
		return math.Inf(1)
	}
	shared := strings.LastIndexByte(from[:text.Between(from, to).Start], filepath.Separator) + 1
	steps := strings.Count(from[shared:], string(filepath.Separator)) + strings.Count(to[shared:], string(filepath.Separator))
	return 2 / float64(1+steps)
}
