// Package replay makes a commit again, hunk by hunk, in a temporary copy of its
// parent, and holds what ensue suggests against what the author did.
package replay

import (
	"cmp"
	"context"
	"crypto/sha1"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/editor"
	"github.com/ensue-lsp/ensue/core/git"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/relay"
	"github.com/ensue-lsp/ensue/core/server"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A Mode is a way to replay and to count.
type Mode string

const (
	// Live is what a user gets: hunks in a shuffled order, the whole project, the default threshold.
	Live Mode = "live"
	// Paper is TRACE's simulation: the diff's order, only files with hunks to make, the message as intent, no threshold.
	Paper Mode = "paper"
)

const (
	startLimit = 3 * time.Minute
	stepLimit  = time.Minute
)

// Options say how to replay.
type Options struct {
	Relay       relay.Options
	Server      []string // the command; none for no server
	InitOptions string   // JSON for the server
	MaxHunks    int
	Explain     bool // keep the clues, and the suggestions that were withheld
	// Asking, if set, is told before each request where the copy is and which hunks remain.
	Asking func(root string, remaining []Hunk)
}

// A Step is a hunk that was made, and what was suggested then.
type Step struct {
	Made     Hunk    `json:"made"`
	Guesses  []Guess `json:"suggestions"`
	Withheld []Guess `json:"withheld,omitempty"`
	Next     *Hunk   `json:"next"` // what is made next; nil after the last
	Millis   float64 `json:"ms"`
	// Private says that the file of Made is secret or excluded, so that no page may show its lines.
	Private bool `json:"-"`
}

// A Result is the replay of one commit in one mode.
type Result struct {
	Repo     string `json:"repo"`
	Commit   string `json:"commit"`
	Subject  string `json:"subject"`
	Language string `json:"language"`
	Mode     Mode   `json:"mode"`
	Hunks    int    `json:"hunks"`
	LeftOut  int    `json:"files_left_out"`
	Skipped  Skip   `json:"skipped,omitempty"`
	Failure  string `json:"failure,omitempty"` // the steps that it cut off count as misses
	Steps    []Step `json:"steps"`
}

// Run replays a commit.
func Run(ctx context.Context, c Commit, mode Mode, o Options) Result {
	read, err := c.read(ctx)
	r := Result{Repo: c.Repo.Name, Commit: c.ID, Language: cmp.Or(c.Language, languageOf(read.hunks)), Mode: mode, Hunks: len(read.hunks), LeftOut: read.leftOut}
	r.Subject, _, _ = strings.Cut(read.message, "\n")
	if err == nil && len(read.hunks) > o.MaxHunks {
		err = SkipLarge
	}
	if err == nil {
		err = r.replay(ctx, c, read, o)
	}
	if errors.Is(err, git.ErrMissing) {
		err = SkipBlob
	}
	if err != nil && !errors.As(err, &r.Skipped) {
		r.Failure = err.Error()
	}
	return r
}

func languageOf(hunks []Hunk) string {
	votes, best := map[string]int{}, ""
	for _, h := range hunks {
		language := cmp.Or(strings.TrimSuffix(lsp.LanguageID(h.Path), "react"), "other")
		if votes[language]++; votes[language] > votes[best] {
			best = language
		}
	}
	return best
}

func (r *Result) replay(ctx context.Context, c Commit, read change, o Options) error {
	scratch, err := os.MkdirTemp("", "ensue-replay-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	// Some servers keep their state by the name of the folder.
	root := filepath.Join(lsp.Resolve(scratch), filepath.Base(scratch))
	o.Relay.Settings.Exclude, err = checkOut(ctx, c.Repo, read.parent, root, o.Relay.Settings.Exclude)
	if err != nil {
		return err
	}
	rules := workspace.NewRules(root, o.Relay.Settings.Exclude...)
	remaining := read.hunks
	if r.Mode == Live { // people do not edit in the order of a diff
		key := func(h Hunk) string {
			return fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "%s %s %d", c.ID, h.Path, h.Start)))
		}
		slices.SortStableFunc(remaining, func(a, b Hunk) int { return strings.Compare(key(a), key(b)) })
	}

	e, stop := connect(ctx, root, o)
	defer stop()
	starting, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	if err := e.Initialize(starting, editor.Capabilities, cmp.Or(o.InitOptions, "{}")); err != nil {
		return err
	}
	if err := e.Prepare(starting, filepath.Join(root, remaining[0].Path)); err != nil {
		return err
	}
	for next, previous := 0, ""; len(remaining) > 0; {
		hunk := remaining[next]
		remaining = Without(remaining, next)
		step, cursor, err := makeHunk(e, hunk, previous)
		if err != nil || r.Mode == Paper && len(remaining) == 0 {
			return err
		}
		step.Private = rules.Private(hunk.Path)
		if o.Asking != nil {
			o.Asking(root, remaining)
		}
		if err := r.ask(ctx, e, &step, relay.SuggestParams{TextDocumentPositionParams: cursor, Limit: new(5), Explain: o.Explain}, remaining, read.message); err != nil {
			return err
		}
		next, previous = 0, hunk.Path
		if i := slices.IndexFunc(step.Guesses, func(g Guess) bool { return g.Found }); i >= 0 {
			next = step.Guesses[i].Gold
		}
		if len(remaining) > 0 {
			step.Next = new(remaining[next].shown(text.SplitLines(e.Text(filepath.Join(root, remaining[next].Path)))))
		}
		r.Steps = append(r.Steps, step)
	}
	return nil
}

// connect runs a relay in this process, as the ensue command would, and attaches an editor to it.
func connect(ctx context.Context, root string, o Options) (e *editor.Editor, stop func()) {
	var s *server.Server
	if len(o.Server) == 0 {
		s = server.StandIn()
	} else {
		cmd := exec.CommandContext(ctx, o.Server[0], o.Server[1:]...)
		cmd.Dir = root
		s = server.Start(cmd, io.Discard)
	}
	requests, toRelay := io.Pipe()
	fromRelay, replies := io.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		relay.Run(requests, replies, s, o.Relay)
	}()
	e = editor.Attach(toRelay, fromRelay, root)
	return e, func() {
		e.Quit()
		<-done
	}
}

// Without returns the other hunks, as they lie once the ith is made.
func Without(hunks []Hunk, i int) []Hunk {
	made := hunks[i]
	hunks = slices.Delete(slices.Clone(hunks), i, i+1)
	for k := range hunks {
		if h, shift := &hunks[k], len(made.New)-(made.End-made.Start); h.Path == made.Path && h.Start >= made.End {
			h.Start, h.End = h.Start+shift, h.End+shift
		}
	}
	return hunks
}

// makeHunk saves the file that the author leaves, makes a hunk, and returns where the cursor ends.
func makeHunk(e *editor.Editor, h Hunk, previous string) (step Step, cursor protocol.TextDocumentPositionParams, err error) {
	if previous != "" && previous != h.Path {
		if err := e.Save(filepath.Join(e.Root, previous)); err != nil {
			return step, cursor, err
		}
	}
	path := filepath.Join(e.Root, h.Path)
	if err := e.Open(path); err != nil {
		return step, cursor, err
	}
	lines := text.SplitLines(e.Text(path))
	if h.End > len(lines) {
		return step, cursor, fmt.Errorf("%s has changed under the replay", h.Path)
	}
	step.Made = h.shown(lines)
	c := h.Change(lines)
	e.Change(path, c)
	return step, e.At(path, c.Start+len(strings.TrimRight(c.Text, "\r\n"))), nil
}

func (r *Result) ask(ctx context.Context, e *editor.Editor, step *Step, params relay.SuggestParams, remaining []Hunk, message string) error {
	if r.Mode == Paper {
		params.Limit, params.MinConfidence, params.Intent = new(10), new(0.0), message
		for _, h := range remaining {
			params.Files = append(params.Files, lsp.URI(filepath.Join(e.Root, h.Path)))
		}
	}
	ctx, cancel := context.WithTimeout(ctx, stepLimit)
	defer cancel()
	began := time.Now()
	answer, err := e.Suggest(ctx, params)
	step.Millis = float64(time.Since(began).Microseconds()) / 1000
	step.Guesses, step.Withheld = r.gradeAll(e, answer.Suggestions, remaining), r.gradeAll(e, answer.Withheld, remaining)
	return err
}

func (r *Result) gradeAll(e *editor.Editor, suggestions []relay.Suggestion, remaining []Hunk) []Guess {
	guesses := []Guess{}
	for _, s := range suggestions {
		path, span := e.Locate(s)
		content, name := e.Text(path), filepath.ToSlash(strings.TrimPrefix(path, e.Root+string(filepath.Separator)))
		texts := []Hunk{PlaceOf(name, content, span)}
		if s.NewText != nil {
			texts = nil
			for _, t := range append([]string{*s.NewText}, s.Alternatives...) {
				texts = append(texts, HunkOf(name, content, text.Change{Span: span, Text: t}))
			}
		}
		g := r.Mode.Grade(texts, remaining, text.SplitLines(content))
		g.Source, g.Reason, g.Confidence, g.Clues, g.Passes = s.Source, s.Reason, s.Confidence, s.Clues, s.Passes
		guesses = append(guesses, g)
	}
	return guesses
}
