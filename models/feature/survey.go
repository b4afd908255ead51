package feature

import (
	"cmp"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	surveyEdits = 12
	// What is taken from the index, beside the edited files.
	queryWords   = 20
	foundFiles   = 8
	twinFiles    = 3
	namedFiles   = 32
	maxWindows   = 64
	namedWindows = 160 // when the files are named
)

// A Window is a stretch of a file that the locator labels: Stride lines from Start, read with a margin.
type Window struct {
	Path  string
	Start int
}

// A Survey relates the lines of the likeliest files to the edits. It is not safe for concurrent use.
type Survey struct {
	// Windows are those worth labelling, the likeliest first.
	Windows []Window

	scene  Scene
	edits  []*edit
	intent []string
	terms  map[uint32]*term
	keys   []uint32 // of the terms, sorted so that sums over them are always the same
	probes []probe
	sheets map[string]*sheet
	found  []string // by the index, best first
	ranks  map[Window]int
	labels map[Window][]float32
}

// A sheet is a page in the light of the edits.
type sheet struct {
	*page
	edits   []*edit
	heat    []float64 // how much of each line the edits and the intent have too
	asked   []float64 // the intent alone
	hottest float64
	about   []float64 // its measures
}

func newSurvey(scene Scene) *Survey {
	return &Survey{
		scene: scene, edits: scene.read(surveyEdits), intent: intentWords(scene.Intent),
		terms: map[uint32]*term{}, sheets: map[string]*sheet{}, ranks: map[Window]int{}, labels: map[Window][]float32{},
	}
}

// SurveyOf relates one file of the project to the edits, of which there may be none. It has no windows.
func SurveyOf(scene Scene, path string) *Survey {
	s := newSurvey(scene)
	s.gatherTerms([]*page{scene.pageOf(scene.Snapshot.File(path))})
	return s
}

// NewSurvey finds the windows for a scene.
func NewSurvey(scene Scene) *Survey {
	s := newSurvey(scene)
	if len(s.edits) == 0 {
		return s
	}
	paths, limit := scene.Files[:min(len(scene.Files), namedFiles)], namedWindows
	if scene.Files == nil {
		s.found = s.search()
		paths, limit = slices.Concat(s.editedPaths(), s.found, s.twins()), maxWindows
	}
	read := map[string]*page{}
	for _, path := range slices.Concat(paths, s.editedPaths()) {
		if f := scene.Snapshot.File(path); f != nil {
			read[path] = scene.pageOf(f)
		}
	}
	s.gatherTerms(slices.Collect(maps.Values(read)))

	promise := map[Window]float64{}
	for _, path := range paths {
		if h := s.sheet(path); h != nil {
			for start := 0; start < len(h.lines); start += Stride {
				promise[Window{path, start}] = h.promise(start)
			}
		}
	}
	s.Windows = slices.SortedFunc(maps.Keys(promise), func(a, b Window) int {
		return cmp.Or(cmp.Compare(promise[b], promise[a]), strings.Compare(a.Path, b.Path), a.Start-b.Start)
	})
	s.Windows = s.Windows[:min(len(s.Windows), limit)]
	for rank, w := range s.Windows {
		s.ranks[w] = rank + 1
	}
	return s
}

func (s *Survey) editedPaths() []string {
	var paths []string
	for _, e := range s.edits {
		if !slices.Contains(paths, e.Path) {
			paths = append(paths, e.Path)
		}
	}
	return paths
}

// search asks the index for the files that share the rarest words with the edits.
func (s *Survey) search() []string {
	worth := map[string]float64{}
	offer := func(e *edit, words []string, factor float64) {
		for _, w := range words {
			if len(w) > 2 {
				rarity := math.Log(float64(min(len(w), 12))) / (2 + count(e.page.holders[hash(w)|1]))
				worth[w] = max(worth[w], factor*rarity/(1+count(e.age)))
			}
		}
	}
	for _, e := range s.edits {
		offer(e, slices.Concat(e.removed, e.added), 2)
		offer(e, slices.Collect(maps.Keys(text.Words(firstLines(e.After)))), 1)
		for _, at := range e.page.headers(e.at.Start) {
			offer(e, slices.Collect(maps.Keys(text.Words(e.page.lineText(at)))), 1.2)
		}
	}
	offer(s.edits[0], slices.DeleteFunc(slices.Clone(s.intent), func(w string) bool { return len(text.LowerParts(w)) < 2 }), 2)
	words := slices.SortedFunc(maps.Keys(worth), func(a, b string) int { return cmp.Or(cmp.Compare(worth[b], worth[a]), strings.Compare(a, b)) })
	edited := s.editedPaths()
	return s.scene.Snapshot.Search(sdk.Query{Words: words[:min(len(words), queryWords)], Any: true, Near: edited[0], Limit: foundFiles},
		func(path string) bool { return s.scene.Akin(path) && !slices.Contains(edited, path) }).Paths
}

// twins returns the tests of the edited files, and the files that edited tests are named after.
func (s *Survey) twins() []string {
	var twins []string
	for _, edited := range s.editedPaths() {
		name := topic(edited)
		if len(name) == 0 {
			continue
		}
		var found []string
		for path := range s.scene.Snapshot.Paths() {
			if strings.Contains(filepath.Base(path), name[0][1:]) && slices.Equal(topic(path), name) &&
				s.scene.isTest(path) != s.scene.isTest(edited) && s.scene.Akin(path) && s.scene.Snapshot.Together(edited, path) {
				found = append(found, path)
			}
		}
		slices.SortFunc(found, func(a, b string) int {
			return cmp.Or(text.Between(edited, b).Start-text.Between(edited, a).Start, strings.Compare(a, b))
		})
		twins = append(twins, found[:min(len(found), 1)]...)
	}
	return twins[:min(len(twins), twinFiles)]
}

// sheet returns nil for a file that the project lacks.
func (s *Survey) sheet(path string) *sheet {
	f := s.scene.Snapshot.File(path)
	if h, made := s.sheets[path]; made || f == nil || len(s.edits) == 0 {
		return h
	}
	h := &sheet{page: s.scene.pageOf(f)}
	h.edits = slices.DeleteFunc(slices.Clone(s.edits), func(e *edit) bool { return e.Path != path })
	h.heat, h.asked = make([]float64, len(h.lines)), make([]float64, len(h.lines))
	for i, l := range h.lines {
		for _, keys := range [][]uint32{l.words, l.stems} {
			for _, key := range keys {
				if t := s.terms[key]; t != nil {
					h.heat[i] += t.heat
					h.asked[i] += t.weight * yes(t.in[inIntent] != 0)
				}
			}
		}
		if !h.edited(i) {
			h.hottest = max(h.hottest, h.heat[i])
		}
	}
	h.about = s.describeFile(h)
	s.sheets[path] = h
	return h
}

func (h *sheet) edited(at int) bool {
	return slices.ContainsFunc(h.edits, func(e *edit) bool { return e.at.Has(at) })
}

// promise is the cheap guess by which windows are chosen.
func (h *sheet) promise(start int) float64 {
	var best, sum, near float64
	for _, heat := range h.heat[start:min(start+Stride, len(h.heat))] {
		best, sum = max(best, heat), sum+heat
	}
	for _, e := range h.edits {
		near = max(near, 0.3+3*closeness(max(0, start-e.at.End, e.at.Start-start-Stride)), 2*yes(start == 0))
	}
	return best + math.Log1p(sum)/2 + near + 0.3*yes(start == 0)
}

// WindowAt returns the window that labels the line at an offset, if it is yet to be labelled.
func (s *Survey) WindowAt(path string, offset int) (Window, bool) {
	h := s.sheet(path)
	if h == nil {
		return Window{}, false
	}
	w := Window{path, h.lineAt(offset) / Stride * Stride}
	return w, s.labels[w] == nil
}
