package main

import (
	"bufio"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/complete"
	"github.com/ensue-lsp/ensue/models/ghost"
	"github.com/ensue-lsp/ensue/models/trees"
	"github.com/ensue-lsp/ensue/models/typist"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	// maxTaughtSteps is how many tokens of the right text are followed from one pause.
	maxTaughtSteps = 14
	// Most candidates are plainly wrong. Of those below the first few, this share is kept, with a weight to match.
	alwaysKept = 2
	keptShare  = 0.3
	// maxPauses is about how many pauses of one commit are used, so that long commits do not outweigh the others.
	maxPauses = 70
	// One commit in so many is made as if in a small project.
	smallProjects = 3
	// A line that follows a pattern teaches nothing if it is pasted, so the typist pastes less often here.
	pasteShare = 0.4
	// Editors ask after every key, while people seldom pause inside a word.
	eagerness = 0.02
)

// A sampleFile is rows of little-endian float32: the label, the weight, and then the features. Beside it, with the
// extension .json added, is their layout.
type sampleFile struct {
	file   *os.File
	writer *bufio.Writer
	rows   int
}

func createSamples(name string, layout trees.Layout) (*sampleFile, error) {
	described, err := json.Marshal(layout)
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(name+".json", described, 0o644); err != nil {
		return nil, fmt.Errorf("write the samples' layout; see --out: %w", err)
	}
	file, err := os.Create(name)
	if err != nil {
		return nil, err
	}
	return &sampleFile{file: file, writer: bufio.NewWriter(file)}, nil
}

func (f *sampleFile) add(isRight bool, weight float32, features []float32) {
	row := append([]float32{0, weight}, features...)
	if isRight {
		row[0] = 1
	}
	_ = binary.Write(f.writer, binary.LittleEndian, row) // the writer keeps its error for Flush
	f.rows++
}

func (f *sampleFile) close() error {
	fmt.Fprintf(os.Stderr, "%s: %d rows\n", f.file.Name(), f.rows)
	return errors.Join(f.writer.Flush(), f.file.Close())
}

// A sampler writes the samples of one pause.
type sampler func(*sampleFile, *complete.Request, *goal, *rand.Rand)

// mine calls add for a share of the pauses of each commit.
func mine(ctx context.Context, o *options, layout trees.Layout, add sampler) error {
	out, err := createSamples(o.out, layout)
	if err != nil {
		return err
	}
	err = o.corpus.each(ctx, func(c *commit) {
		habits := typist.RandomHabits(c.seed())
		habits.Pastes *= pasteShare
		if c.seed()%smallProjects == 0 {
			c = c.inSmallProject()
		}
		s := newSitting(c, habits)
		s.eagerness = eagerness
		const tokensPerPause = 4
		used := float64(maxPauses*tokensPerPause) / float64(s.work()+1)
		s.run(func(p *pause) {
			if s.random.Float64() > used {
				return
			}
			p.input.Offers = simulatedOffers(p.goal, s.random)
			if request, ok := complete.NewRequest(&p.input); ok {
				add(out, request, p.goal, s.random)
			}
		})
	})
	return errors.Join(err, out.close())
}

// work returns how many tokens the commit changes.
func (s *sitting) work() int {
	total := 0
	for _, person := range s.typists {
		for _, hunk := range person.Hunks() {
			total += tokenDistance(hunk.Old, hunk.New)
		}
	}
	return total
}

func mineTokens(ctx context.Context, o *options) error {
	layout, _ := ghost.Layouts()
	return mine(ctx, o, layout, addTokenSamples)
}

// addTokenSamples labels the candidates of each step, and appends the right one for as long as there is one.
func addTokenSamples(out *sampleFile, request *complete.Request, g *goal, random *rand.Rand) {
	draft := ghost.NewDraft(&request.Context)
	var at progress
	for step := 0; draft != nil && step < maxTaughtSteps; step++ {
		var right *ghost.Candidate
		next := at
		for rank, candidate := range draft.Candidates() {
			after, isRight := g.step(at, candidate.Text, candidate.Existing)
			switch {
			case isRight:
				right, next = &candidate, after
				out.add(true, 1, candidate.Features)
			case rank < alwaysKept:
				out.add(false, 1, candidate.Features)
			case random.Float64() < keptShare:
				out.add(false, 1/keptShare, candidate.Features)
			}
		}
		if right == nil || right.Ends {
			return
		}
		draft.Append(*right)
		at = next
	}
}

func mineFilter(ctx context.Context, o *options) error {
	model, err := o.model()
	if err != nil {
		return err
	}
	_, layout := ghost.Layouts()
	return mine(ctx, o, layout, func(out *sampleFile, request *complete.Request, g *goal, _ *rand.Rand) {
		options := model.Options(&request.Context)
		for _, option := range options {
			if request.Allows(option.Change) {
				// The cuts of one draft are right or wrong together, so many of them say little more than a few.
				weight := float32(1 / math.Sqrt(float64(len(options))))
				out.add(g.gain(option.Change) > 0, weight, option.Features)
			}
		}
	})
}

var memberPattern = regexp.MustCompile(`\.[A-Za-z_]\w*`)

// simulatedOffers stands in for a server's completion reply after a dot, at some of the pauses there. Real servers are
// too slow to mine with. Like a real reply it has the wanted name, unless that is still to be declared, among few or
// many others.
func simulatedOffers(g *goal, random *rand.Rand) complete.Offers {
	word := ghost.WordBefore(g.content, g.cursor)
	line := g.content[text.LineStart(g.content, g.cursor) : g.cursor-len(word)]
	if !strings.HasSuffix(line, ".") || len(g.wanted) == 0 || !text.IsName(g.wanted[0]) || random.Float64() > 0.5 {
		return complete.Offers{}
	}
	names := memberPattern.FindAllString(g.content, -1)
	slices.Sort(names)
	names = slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return name[1:] == g.wanted[0] || name[1:] == word
	})
	random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	names = names[:min(len(names), 4<<random.IntN(6))]
	if random.Float64() < 0.9 {
		names = slices.Insert(names, random.IntN(len(names)+1), "."+g.wanted[0])
	}
	offers := complete.Offers{Line: line}
	for _, name := range names {
		offers.Items = append(offers.Items, complete.Offer{Name: name[1:]})
	}
	return offers
}
