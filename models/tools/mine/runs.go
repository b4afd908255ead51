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

const (
	// A tool finds a hunk if one of its so many likeliest proposals is at one.
	toolProposals = 10
	// A candidate that is farther than this from every hunk is wrong.
	gradedLines = 20
)

// A watcher labels each run of the pipeline by the hunks that remain, for the invoker and the ranker.
type watcher struct {
	out       *shards
	parser    *host.Parser
	root      string
	remaining []replay.Hunk
	trace     suggest.Trace // the last, where no sample is written from each
	commits   int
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
	// Most candidates are far from any hunk, and grading one costs several copies of its file.
	first, last := text.LineNumber(content, c.Start), text.LineNumber(content, c.End)
	isNear := func(h replay.Hunk) bool { return h.Path == name && max(first-h.End, h.Start-last) <= gradedLines }
	if !slices.ContainsFunc(w.remaining, isNear) {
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
	p.GeneratedPlaces = 3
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
		labels := []byte{feature.Right: bit(g.Right), feature.Exact: bit(g.Exact), feature.Found: bit(g.Found)}
		flags := bit(in.Files != nil) | bit(len(w.remaining) == 0)<<1 | bit(c.Path != in.Edits[0].Path)<<2
		// The training thins out what the present ranker finds plainly wrong, and weighs each commit's rows together.
		score := byte(255 * math.Sqrt(max(c.Right, c.AtPlace)))
		labels = append(labels, flags, score, byte(w.commits))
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
