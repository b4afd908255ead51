package main

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/editor"
	"github.com/ensue-lsp/ensue/core/host"
	"github.com/ensue-lsp/ensue/core/policy"
	"github.com/ensue-lsp/ensue/core/replay"
	"github.com/ensue-lsp/ensue/core/session"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A tool finds a hunk if one of its so many likeliest proposals is at one.
const toolProposals = 10

// A watcher labels each run of the pipeline by the hunks that remain, for the invoker and the ranker.
type watcher struct {
	out       *shards
	parser    *host.Parser
	root      string
	remaining []replay.Hunk
}

// mineRuns makes a commit as a user would who follows the first suggestion that is at a hunk.
func (w *watcher) mineRuns(ctx context.Context, s *sitting) error {
	for next := 0; len(s.remaining) > 0; {
		request := s.make(next)
		if s.mode == replay.Paper && len(s.remaining) == 0 {
			break
		}
		w.root, w.remaining = root, s.remaining
		answer, err := s.Suggest(request)(ctx)
		if err != nil {
			return err
		}
		next = w.firstFound(answer)
	}
	return nil
}

// firstFound returns the index of the remaining hunk that the best suggestion is at, or 0 if none is at any.
func (w *watcher) firstFound(answer *suggest.Set) int {
	for _, suggestion := range answer.All {
		if g := w.grade(answer.Texts[suggestion.Path], suggestion.Change, suggestion.Jump); g.Found {
			return g.Gold
		}
	}
	return 0
}

// mineServed replays a commit with a real server.
func (w *watcher) mineServed(ctx context.Context, s source, c commit, o session.Options) error {
	initOptions := editor.Offline
	if s.language == "go" {
		initOptions = `{"env": {"GOPROXY": "off", "GOFLAGS": "-mod=mod", "GOTOOLCHAIN": "local"}}`
	}
	server := w.parser.Language(sources[s.language][0]).PreferredServer().CommandLine
	if len(server) == 0 {
		return fmt.Errorf("no adapter names a server for %s", s.language)
	}
	result := replay.Run(ctx, replay.Commit{Repo: s.Repo, ID: c.id}, replay.Live, replay.Options{
		Relay: o, Server: server, InitOptions: initOptions, MaxHunks: 2 * maxHunks,
		Asking: func(root string, remaining []replay.Hunk) { w.root, w.remaining = root, remaining },
	})
	if result.Failure != "" {
		return errors.New(result.Failure)
	}
	return nil
}

func (w *watcher) grade(content string, c sdk.Change, jump bool) replay.Guess {
	name := filepath.ToSlash(strings.TrimPrefix(c.Path, w.root+string(filepath.Separator)))
	if !slices.ContainsFunc(w.remaining, func(h replay.Hunk) bool { return h.Path == name }) {
		return replay.Guess{}
	}
	guess := replay.PlaceOf(name, content, c.Span)
	if !jump {
		guess = replay.HunkOf(name, content, c.Change)
	}
	return replay.Live.Grade([]replay.Hunk{guess}, w.remaining, text.SplitLines(content))
}

// miningPolicy makes a run yield a sample for every decision that the models will have to make: it runs every
// composition, has the ranker score every guess, and has the generator read unlikely places too.
func miningPolicy() *policy.Policy {
	const leastGeneratedPlace = 0.08
	p := policy.Default()
	p.InvokeAll = true
	p.RankerLift = math.Inf(1)
	p.GeneratorLift = p.Guess / leastGeneratedPlace
	return &p
}

// writeSamples writes the rows of a run with their labels.
func (w *watcher) writeSamples(trace suggest.Trace) {
	if len(trace.Edits) == 0 { // no composition was called for
		return
	}
	w.out.states++
	var proposed []suggest.Scored
	for _, stage := range trace.Stages {
		if stage.Name == suggest.StageRank {
			w.writeRankerSamples(trace.Input, stage)
		} else if stage.Composition {
			proposed = append(proposed, stage.Candidates...)
		}
	}
	w.writeInvokerSample(trace, proposed)
}

func (w *watcher) gradeCandidate(in *suggest.Input, c suggest.Scored) replay.Guess {
	return w.grade(in.Text(c.Path), c.Change, !c.HasText())
}

func (w *watcher) writeRankerSamples(in *suggest.Input, stage suggest.Stage) {
	for i, c := range stage.Candidates {
		g := w.gradeCandidate(in, c)
		labels := []byte{
			feature.Right:         bit(g.Right),
			feature.Exact:         bit(g.Exact),
			feature.Found:         bit(g.Found),
			feature.RankerOutputs: bit(in.Files != nil) | bit(len(w.remaining) == 0)<<1 | bit(c.Path != in.Edits[0].Path)<<2,
		}
		row := stage.Rows[i*feature.RankerWidth:][:feature.RankerWidth]
		w.out.write("ranker", row, labels, binary.LittleEndian.AppendUint32(nil, w.out.states))
	}
}

func (w *watcher) writeInvokerSample(trace suggest.Trace, proposed []suggest.Scored) {
	in := trace.Input
	slices.SortStableFunc(proposed, func(a, b suggest.Scored) int {
		return cmp.Or(cmp.Compare(b.Prior, a.Prior), strings.Compare(a.Source, b.Source))
	})
	var found, byRules []byte
	for _, class := range feature.Classes {
		own := slices.DeleteFunc(slices.Clone(proposed), func(c suggest.Scored) bool {
			return c.Action == sdk.Veto || c.Action == sdk.Notice || classOf(c, in) != class
		})
		own = own[:min(len(own), toolProposals)]
		found = append(found, bit(slices.ContainsFunc(own, func(c suggest.Scored) bool {
			return w.gradeCandidate(in, c).Found
		})))
		byRules = append(byRules, bit(trace.ByRules[class]))
	}
	row := feature.NewContext(in, w.parser).InvokerRow(context.Background())
	w.out.write("invoker", row, found, byRules)
}

// classOf says whose tool made a proposal. A rename is of a function if the user's edit has the name before a bracket.
func classOf(c suggest.Scored, in *suggest.Input) sdk.Trigger {
	if c.Source != "rename" {
		return map[string]sdk.Trigger{"defuse": sdk.DefUse, "clone": sdk.Clone}[c.Source]
	}
	for _, e := range in.Edits {
		if e.ID == c.Cause && slices.ContainsFunc(e.Swaps(), func(s sdk.Swap) bool {
			return strings.HasPrefix(in.Text(e.Path)[s.Span.End:], "(")
		}) {
			return sdk.FunctionRename
		}
	}
	return sdk.VariableRename
}

func bit(b bool) byte {
	if b {
		return 1
	}
	return 0
}
