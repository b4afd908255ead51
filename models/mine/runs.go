package main

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/editor"
	"github.com/ensue-lsp/ensue/core/engine"
	"github.com/ensue-lsp/ensue/core/replay"
	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A tool finds a hunk if one of its so many likeliest proposals is at one.
const toolProposals = 10

var servers = map[string][]string{
	"go": {"gopls"}, "python": {"pyright-langserver", "--stdio"}, "java": {"jdtls"},
	"javascript": {"typescript-language-server", "--stdio"}, "typescript": {"typescript-language-server", "--stdio"},
}

// A watcher labels each run of an engine by the hunks that remain, for the invoker and the ranker.
type watcher struct {
	out       *shards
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
		board, err := s.Suggest(request)(ctx)
		if err != nil {
			return err
		}
		next = 0
		for _, suggestion := range slices.Backward(board.All) {
			if g := w.grade(board.Texts[suggestion.Path], suggestion.Change, suggestion.Jump); g.Found {
				next = g.Gold
			}
		}
	}
	return nil
}

// mineServed replays a commit with a real server.
func (w *watcher) mineServed(ctx context.Context, s source, c commit, o engine.Options) error {
	initOptions := editor.Offline
	if s.language == "go" {
		initOptions = `{"env": {"GOPROXY": "off", "GOFLAGS": "-mod=mod", "GOTOOLCHAIN": "local"}}`
	}
	result := replay.Run(ctx, replay.Commit{Repo: s.Repo, ID: c.id}, replay.Live, replay.Options{
		Relay: o, Server: servers[s.language], InitOptions: initOptions, MaxHunks: 2 * maxHunks,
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

func (w *watcher) observe(o *engine.Observation) {
	grade := func(c feature.Candidate) replay.Guess {
		return w.grade(o.Scene.Snapshot.File(c.Path).Text, c.Change, c.Kind == sdk.Jump)
	}
	w.out.states++
	for i, c := range o.Candidates {
		g := grade(c)
		flags := bit(o.Scene.Files != nil) | bit(len(w.remaining) == 0)<<1 | bit(c.Path != o.Scene.Edits[0].Path)<<2
		w.out.write("ranker", o.RankerRows[i*feature.RankerWidth:][:feature.RankerWidth],
			[]byte{feature.Right: bit(g.Right), feature.Exact: bit(g.Exact), feature.Found: bit(g.Found), feature.RankerOutputs: flags},
			binary.LittleEndian.AppendUint32(nil, w.out.states))
	}

	slices.SortStableFunc(o.Proposed, func(a, b feature.Candidate) int { return cmp.Compare(b.Confidence, a.Confidence) })
	var found, byRules []byte
	for _, class := range feature.Classes {
		own := slices.DeleteFunc(slices.Clone(o.Proposed), func(c feature.Candidate) bool { return classOf(c, o.Scene) != class })
		found = append(found, bit(slices.ContainsFunc(own[:min(len(own), toolProposals)], func(c feature.Candidate) bool { return grade(c).Found })))
		byRules = append(byRules, bit(o.ByRules[class]))
	}
	w.out.write("invoker", o.InvokerRow, found, byRules)
}

// classOf says whose tool made a proposal. A rename is of a function if the user's edit has the name before a bracket.
func classOf(c feature.Candidate, scene feature.Scene) sdk.Trigger {
	if c.Source != "rename" {
		return map[string]sdk.Trigger{"defuse": sdk.DefUse, "clone": sdk.Clone}[c.Source]
	}
	for _, e := range scene.Edits {
		if e.ID == c.Cause && slices.ContainsFunc(e.Swaps(), func(s sdk.Swap) bool {
			return strings.HasPrefix(scene.Snapshot.File(e.Path).Text[s.Span.End:], "(")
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
