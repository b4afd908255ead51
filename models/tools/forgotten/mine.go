package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"github.com/ensue-lsp/ensue/core/check"
	"github.com/ensue-lsp/ensue/core/git"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/replay"
	"github.com/ensue-lsp/ensue/core/session"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/models"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// minHunks is the size of the smallest commit of which a hunk is left out. Too little is left of a smaller one.
const minHunks = 3

// A trial is one check of one commit.
type trial struct {
	Repo   string `json:"repo"`
	Commit string `json:"commit"`
	// Changed are the files that the check sees changed.
	Changed []string `json:"changed"`
	// Hidden is the hunk that was left out, or nil if the commit is whole.
	Hidden  *replay.Hunk `json:"hidden"`
	Samples []sample     `json:"samples"`
}

// A sample is a candidate with its grade.
type sample struct {
	replay.Guess
	Deduction bool `json:"deduction"`
	// Features is nil if the candidate is reported on its source's word.
	Features check.Features `json:"features"`
}

// A miner makes trials, one commit after another.
type miner struct {
	clones, pluginDir, work string
	every, skip, hidden     int

	options session.Options
	// root holds the files of one commit. blobs has their objects, so that only what differs is written for the next.
	root  string
	blobs map[string]string
}

// sharedPlugins outlive the session of one commit.
type sharedPlugins struct{ session.Plugins }

func (sharedPlugins) Close() {}

func (m *miner) run(ctx context.Context, list string, out io.Writer) error {
	rows, err := readTable(list, "language", "repo", "commit")
	if err != nil {
		return err
	}
	loaded, err := models.Load(models.Options{Without: []string{"invoker"}})
	if err != nil {
		return err
	}
	owner := session.New(session.Options{Log: zerolog.Nop(), PluginDirs: []string{m.pluginDir}})
	defer owner.Stop()
	m.options = session.Options{Log: zerolog.Nop(), Plugins: sharedPlugins{owner.Plugins()}}
	m.options.Models = func() models.Set { return loaded }
	m.root = filepath.Join(m.work, "tree")
	if err := errors.Join(os.RemoveAll(m.root), os.MkdirAll(m.root, 0o700)); err != nil {
		return err
	}
	m.root = lsp.Resolve(m.root)

	for i := m.skip; i < len(rows); i += max(m.every, 1) {
		name, commit := rows[i][1], rows[i][2]
		if err := m.mineCommit(ctx, name, commit, json.NewEncoder(out)); err != nil {
			log.Printf("%s@%s is passed over: %v", name, commit, err)
		}
	}
	return nil
}

// readTable returns the rows of a table that begins with some columns.
func readTable(path string, columns ...string) ([][]string, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	reader := csv.NewReader(bytes.NewReader(content))
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	if err != nil || len(rows) == 0 || !slices.Equal(rows[0][:min(len(rows[0]), len(columns))], columns) {
		return nil, fmt.Errorf("%s is no table with the columns %s", path, strings.Join(columns, ", "))
	}
	return rows[1:], nil
}

func (m *miner) mineCommit(ctx context.Context, name, commit string, out *json.Encoder) error {
	repo, err := git.OpenClone(m.clones, name)
	if err != nil {
		return err
	}
	diffs, _, err := repo.Edits(ctx, commit+"^", commit)
	if err != nil {
		return err
	}
	if err := m.checkOut(ctx, repo, commit); err != nil {
		return err
	}
	s := session.New(m.options)
	defer s.Stop()
	s.AddRoot(m.root)
	snapshot, err := s.AwaitIndex(ctx)
	if err != nil {
		return err
	}

	files, undo := m.changeOf(snapshot, diffs)
	for i, taken := range append([]*replay.Hunk{nil}, m.choose(commit, undo)...) {
		t := trial{Repo: name, Commit: commit}
		state := t.hide(snapshot, taken)
		review, err := remembered(filepath.Join(m.work, fmt.Sprint(commit, ".", i)), func() (suggest.Review, error) {
			return s.Review(ctx, state, files)
		})
		if err != nil {
			return err
		}
		t.grade(ctx, s, state, review)
		if err := out.Encode(t); err != nil {
			return err
		}
	}
	return nil
}

// changeOf returns the files of a commit that is checked out, and the hunks that take each of its own back.
func (m *miner) changeOf(snapshot *workspace.Snapshot, diffs []git.FileDiff) ([]suggest.ChangedFile, []replay.Hunk) {
	var files []suggest.ChangedFile
	var undo []replay.Hunk
	for _, diff := range diffs {
		f := snapshot.File(filepath.Join(m.root, diff.Path))
		if f == nil {
			continue
		}
		lines := text.SplitLines(f.Text)
		var changes []text.Change
		for _, h := range diff.Hunks {
			back := replay.Hunk{Path: f.Path, Start: h.NewStart, End: h.NewStart + len(h.New), Old: h.New, New: h.Old}
			undo = append(undo, back)
			changes = append(changes, back.Change(lines))
		}
		files = append(files, suggest.ChangedFile{Path: f.Path, Before: text.Apply(f.Text, changes...)})
	}
	return files, undo
}

// choose returns the hunks to leave out, which are the same on each run.
func (m *miner) choose(commit string, hunks []replay.Hunk) []*replay.Hunk {
	if len(hunks) < minHunks {
		return nil
	}
	seed := fnv.New64()
	_, _ = io.WriteString(seed, commit)
	var chosen []*replay.Hunk
	for _, i := range rand.New(rand.NewPCG(seed.Sum64(), 0)).Perm(len(hunks))[:min(m.hidden, len(hunks))] {
		chosen = append(chosen, &hunks[i])
	}
	return chosen
}

// checkOut brings the root to the state of a commit.
func (m *miner) checkOut(ctx context.Context, repo git.Repo, commit string) error {
	entries, err := repo.Tree(ctx, commit)
	if err != nil {
		return err
	}
	wanted := map[string]string{}
	for _, e := range entries {
		wanted[e.Path] = e.Blob
	}
	for path := range m.blobs {
		if wanted[path] != "" {
			continue
		}
		// Its folders go too, once they are empty, since a file may take the name of one.
		for path != "." && os.Remove(filepath.Join(m.root, path)) == nil {
			path = filepath.Dir(path)
		}
	}
	entries = slices.DeleteFunc(entries, func(e git.Entry) bool { return m.blobs[e.Path] == e.Blob })
	m.blobs = wanted
	return repo.Extract(ctx, entries, m.root)
}

// remembered returns the review that a file holds, or else makes it and stores it there. The pipeline takes most of
// the time, and need not run again when only the features have changed.
func remembered(path string, run func() (suggest.Review, error)) (review suggest.Review, err error) {
	if stored, err := os.ReadFile(path); err == nil {
		return review, gob.NewDecoder(bytes.NewReader(stored)).Decode(&review)
	}
	if review, err = run(); err != nil {
		return review, err
	}
	var stored bytes.Buffer
	if err := gob.NewEncoder(&stored).Encode(review); err != nil {
		return review, err
	}
	return review, os.WriteFile(path, stored.Bytes(), 0o600)
}

// hide returns the project after one hunk of its commit is taken back, unless that is nil.
func (t *trial) hide(snapshot *workspace.Snapshot, undo *replay.Hunk) *workspace.Snapshot {
	if undo == nil {
		return snapshot
	}
	t.Hidden = &replay.Hunk{Path: snapshot.Name(undo.Path), Line: undo.Start + 1, Old: undo.New, New: undo.Old}
	t.Hidden.Start = undo.Start
	t.Hidden.End = undo.Start + len(undo.New)
	content := snapshot.File(undo.Path).Text
	return snapshot.With(undo.Path, text.Apply(content, undo.Change(text.SplitLines(content))))
}

// grade makes the samples of a review.
func (t *trial) grade(ctx context.Context, s *session.Session, snapshot *workspace.Snapshot, review suggest.Review) {
	var remaining []replay.Hunk
	if t.Hidden != nil {
		remaining = append(remaining, *t.Hidden)
	}
	for _, edit := range review.Edits {
		if name := snapshot.Name(edit.Path); !slices.Contains(t.Changed, name) {
			t.Changed = append(t.Changed, name)
		}
	}
	for _, c := range check.Describe(ctx, snapshot, s.Parser(), review) {
		name, content := snapshot.Name(c.Path), snapshot.File(c.Path).Text
		hunk := replay.PlaceOf(name, content, c.Span)
		if c.HasText() {
			hunk = replay.HunkOf(name, content, c.Change.Change)
		}
		graded := replay.Live.Grade([]replay.Hunk{hunk}, remaining, text.SplitLines(content))
		graded.Source = c.Source
		graded.Reason = c.Reason
		graded.Confidence = c.Confidence
		t.Samples = append(t.Samples, sample{Guess: graded, Deduction: c.Kind == suggest.Deduction, Features: c.Features})
	}
}
