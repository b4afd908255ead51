package main

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/ensue-lsp/ensue/core/complete"
	"github.com/ensue-lsp/ensue/languages/golang"
	"github.com/ensue-lsp/ensue/languages/java"
	"github.com/ensue-lsp/ensue/languages/python"
	"github.com/ensue-lsp/ensue/languages/typescript"
	"github.com/ensue-lsp/ensue/models/typist"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

func adapterFor(path string) *sdk.Adapter {
	for _, adapter := range []*sdk.Adapter{&golang.Adapter, &java.Adapter, &python.Adapter, &typescript.Adapter} {
		if slices.Contains(adapter.Extensions, filepath.Ext(path)) {
			return adapter
		}
	}
	return nil
}

// A sitting is one person making one commit, with what ensue would know of it.
type sitting struct {
	*commit
	random  *rand.Rand
	typists map[string]*typist.Typist
	begun   []hunkID // the newest first
	facts   []complete.FileFacts
	// eagerness is the chance that the editor asks in the middle of a word, although the person does not pause.
	eagerness float64
	pasted    int // the tokens of the commit that came by pasting
}

type hunkID struct {
	path  string
	index int
}

// A pause is a moment at which the editor asks for ghost text.
type pause struct {
	input complete.Input
	goal  *goal
	// accept makes a change at the cursor, and leads to another pause.
	accept func(text.Change)
}

func (c *commit) seed() uint64 { return xxhash.Sum64String(c.id) }

func newSitting(c *commit, habits typist.Habits) *sitting {
	seed := c.seed()
	s := &sitting{commit: c, random: rand.New(rand.NewPCG(seed, 0)), typists: map[string]*typist.Typist{}}
	for _, file := range c.files {
		s.typists[file.path] = typist.New(file.before, file.after, seed, habits)
	}
	return s
}

// Text returns the present text of one of the commit's files.
func (s *sitting) Text(path string) (string, bool) {
	if person := s.typists[path]; person != nil {
		return person.Text(), true
	}
	return "", false
}

// run makes the commit, file by file in a random order, and calls visit at each pause.
func (s *sitting) run(visit func(*pause)) {
	// A session may have no facts yet, so the models must also do without them.
	hasFacts := s.random.Float64() < 0.7
	s.random.Shuffle(len(s.files), func(i, j int) { s.files[i], s.files[j] = s.files[j], s.files[i] })
	for _, file := range s.files {
		if adapter := adapterFor(file.path); adapter != nil && hasFacts {
			if facts, err := adapter.Parse(file.path, file.before, false); err == nil {
				s.facts = append(s.facts, complete.FileFacts{Path: file.path, Text: file.before, Facts: facts})
			}
		}
		for _, hunk := range s.order(s.typists[file.path].Hunks()) {
			s.make(hunkID{file.path, hunk}, visit)
		}
	}
}

// order returns a file's hunks from some hunk on and round. Imports come last, after the code that needs them.
func (s *sitting) order(hunks []typist.Hunk) []int {
	first := 0
	if s.random.Float64() < 0.5 {
		first = s.random.IntN(max(1, len(hunks)))
	}
	var code, imports []int
	for i := range hunks {
		index := (first + i) % len(hunks)
		line := strings.TrimSpace(hunks[index].New)
		if strings.HasPrefix(line, "import ") || strings.HasPrefix(line, "from ") {
			imports = append(imports, index)
		} else {
			code = append(code, index)
		}
	}
	return append(code, imports...)
}

func (s *sitting) make(id hunkID, visit func(*pause)) {
	person := s.typists[id.path]
	s.begun = slices.Insert(s.begun, 0, id)
	var deleted complete.Deletion
	before := person.Text()
	for state := range person.Make(id.index) {
		deleted = deleted.After(before, state.Change)
		if state.Action == typist.Paste {
			wanted := person.Hunks()[id.index].New
			s.pasted += tokenDistance("", wanted) - tokenDistance(state.Change.Text, wanted)
		}
		isPaused := state.Paused() || text.IsWord(state.Change.Text) && s.random.Float64() < s.eagerness
		for cursor := state.Cursor; isPaused; {
			isPaused = false
			visit(&pause{
				input: complete.Input{
					Files: s, Path: id.path, Cursor: cursor,
					Edits: s.edits(), Deleted: deleted, Facts: s.facts, Index: s.index,
				},
				goal: newGoal(person.Text(), person.Hunks()[id.index], cursor),
				accept: func(change text.Change) {
					isPaused = person.Accept(id.index, change)
					cursor = change.Start + len(change.Text)
				},
			})
		}
		before = person.Text()
	}
}

// edits returns what has changed so far. A hunk's own span would tell which lines are still to change.
func (s *sitting) edits() []sdk.Edit {
	var edits []sdk.Edit
	for _, id := range s.begun {
		person := s.typists[id.path]
		hunk := person.Hunks()[id.index]
		growth := 0
		for _, change := range text.DiffLines(hunk.Old, hunk.Span.In(person.Text())) {
			start := hunk.Span.Start + change.Start + growth
			edits = append(edits, sdk.Edit{
				Path:   id.path,
				Span:   text.Span{Start: start, End: start + len(change.Text)},
				Before: change.In(hunk.Old),
				After:  change.Text,
			})
			growth += change.Growth()
		}
	}
	return edits
}
