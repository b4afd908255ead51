package main

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/ensue-lsp/ensue/core/session"
	"github.com/ensue-lsp/ensue/models/draft"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file makes the pre-training task of CodeEditor: a language model refills blanks in a function, and the original
// is to be restored.

const (
	minFunctionTokens = 12
	maxFunctionTokens = 100
	functionsPerFile  = 60
	// The language model learns from so many files of a project.
	refillerFiles = 600
	// At most so many states of a project are read, spread over its history.
	functionStates = 4
)

var functionKinds = []sdk.DeclKind{sdk.Function, sdk.Method, sdk.Constructor}

// A functionMiner writes one sample for each different function of a project.
type functionMiner struct {
	*project
	wanted int
	taken  map[string]bool // by their text
	model  *refiller
	random *rand.Rand
	out    *shards
}

// mineFunctions writes samples for up to n functions. Most projects have fewer, so it goes on to their older states.
func (p *project) mineFunctions(ctx context.Context, n, depth int, out *shards) error {
	history, err := p.Log(ctx, p.head, depth)
	if err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(xxhash.Sum64String(p.Name), 0))
	m := functionMiner{project: p, wanted: n, taken: map[string]bool{}, random: random, out: out}
	for i := 0; i < len(history) && len(m.taken) < n; i += 1 + len(history)/functionStates {
		if err := p.checkOut(ctx, history[i].ID); err != nil {
			return err
		}
		out.commits = append(out.commits, history[i].ID)
		m.mineState(ctx)
	}
	return nil
}

// mineState takes the functions of the files that the project holds.
func (m *functionMiner) mineState(ctx context.Context) {
	snapshot := m.scene(session.Request{}).Snapshot
	paths := slices.Sorted(snapshot.Paths())
	m.random.Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
	m.model = newRefiller()
	for _, path := range paths[:min(len(paths), refillerFiles)] {
		m.model.learn(snapshot.File(path).Text)
	}
	for _, path := range paths {
		limit := min(m.wanted, len(m.taken)+functionsPerFile)
		if len(m.taken) == limit {
			return
		}
		f := m.Parser().Parse(ctx, snapshot.File(path))
		for _, d := range f.Facts.Decls {
			if len(m.taken) < limit && slices.Contains(functionKinds, d.Kind) {
				m.take(text.WholeLines(f.Text, d.Span).In(f.Text), d.Doc.In(f.Text))
			}
		}
	}
}

// take writes the sample for a function that is new and of a fitting size. As in CodeEditor, it stands
// without its file.
func (m *functionMiner) take(original, comment string) {
	if m.taken[original] || len(original) > 16*maxFunctionTokens {
		return
	}
	size := len(text.LexAll(original)) + strings.Count(original, "\n")
	if size < minFunctionTokens || size > maxFunctionTokens {
		return
	}
	damaged := m.model.damage(original, m.random)
	task := draft.Task{Content: damaged, Lines: text.Span{End: len(damaged)}, Intent: comment}
	if damaged != original && writeSample(task, draft.Within, original, m.out) {
		m.taken[original] = true
	}
}
