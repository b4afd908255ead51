package main

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ensue-lsp/ensue/core/replay"
	"github.com/ensue-lsp/ensue/core/session"
	"github.com/ensue-lsp/ensue/models"
	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// root is where a project pretends to be. Nothing is written there.
const root = "/ensue/project"

const bystanders = 3

// A project is a session that holds the source files of one commit after another.
type project struct {
	source
	*session.Session
	models models.Set        // those of the next run
	names  []string          // some that earlier files declare
	blobs  map[string]string // the object that each file holds, or "" once it is a buffer
	recent []string          // the files that openOnly has opened, the oldest first
}

func newProject(s source, o session.Options) *project {
	// No timer may fire: the miner asks for each run itself.
	o.Settings.Settle = 1000 * time.Hour
	o.Settings.Expire = 1000 * time.Hour
	p := &project{source: s, blobs: map[string]string{}}
	if o.Models != nil {
		p.models = o.Models()
	}
	o.Models = func() models.Set { return p.models }
	p.Session = session.New(o)
	p.Supply(root, nil, nil)
	for !p.Status().Ready { // until then the session reads the models on another goroutine
		time.Sleep(10 * time.Millisecond)
	}
	return p
}

// scene returns what the models would be asked about for a request.
func (p *project) scene(request session.Request) feature.Scene {
	return feature.NewContext(p.Input(request), p.Parser()).Scene
}

func pathOf(name string) string { return filepath.Join(root, name) }

func hunksIn(path string, hunks []replay.Hunk) []replay.Hunk {
	return slices.DeleteFunc(slices.Clone(hunks), func(h replay.Hunk) bool { return pathOf(h.Path) != path })
}

// checkOut makes the project that of a commit, with no edits.
func (p *project) checkOut(ctx context.Context, id string) error {
	entries, err := p.Tree(ctx, id)
	if err != nil {
		return fmt.Errorf("list %s of %s: %w", id, p.Name, err)
	}
	var names, ids []string
	for name, blob := range p.blobs {
		if blob == "" {
			p.Close(pathOf(name))
		}
	}
	gone := maps.Clone(p.blobs)
	for _, e := range entries {
		delete(gone, e.Path)
		if p.holdsCode(e.Path) && p.blobs[e.Path] != e.Blob {
			names = append(names, e.Path)
			ids = append(ids, e.Blob)
		}
	}
	var gonePaths []string
	for name := range gone {
		gonePaths = append(gonePaths, pathOf(name))
		delete(p.blobs, name)
	}
	texts := map[string]string{}
	err = p.Blobs(ctx, ids, func(i int, content []byte) error {
		texts[pathOf(names[i])] = strings.TrimPrefix(string(content), "\ufeff")
		p.blobs[names[i]] = ids[i]
		return nil
	})
	p.Supply(root, texts, gonePaths)
	p.Forget()
	return err
}

// openOnly gives the project the files of a commit, as they were before it. A few of earlier ones stay, as files that need no edit.
func (p *project) openOnly(ctx context.Context, c commit) error {
	p.Forget()
	var names, ids []string
	for _, h := range c.hunks {
		if !slices.Contains(names, h.Path) {
			names, ids = append(names, h.Path), append(ids, c.parent+":"+h.Path)
		}
	}
	p.recent = slices.DeleteFunc(p.recent, func(name string) bool { return slices.Contains(names, name) })
	for ; len(p.recent) > bystanders; p.recent = p.recent[1:] {
		p.Close(pathOf(p.recent[0]))
	}
	p.recent = append(p.recent, names...)
	return p.Blobs(ctx, ids, func(i int, content []byte) error {
		p.Open(pathOf(names[i]), strings.TrimPrefix(string(content), "\ufeff"))
		p.blobs[names[i]] = ""
		return nil
	})
}

// holds reports whether the project has each file of a commit: it leaves out generated and vendored ones.
func (p *project) holds(c commit) bool {
	return !slices.ContainsFunc(c.hunks, func(h replay.Hunk) bool {
		content, known := p.Text(pathOf(h.Path))
		return !known || h.End > strings.Count(content, "\n")+1
	})
}

// A sitting is one way of making a commit.
type sitting struct {
	*project
	mode      replay.Mode
	intent    string
	remaining []replay.Hunk
}

// sit chooses how a commit is made: in the order of its diff or in none, with its files named or not, with its message or without.
func (p *project) sit(c commit, random *rand.Rand) *sitting {
	s := &sitting{project: p, mode: replay.Live, remaining: slices.Clone(c.hunks)}
	shuffled, stated := 0.75, 0.3
	if len(c.hunks) > 2 && random.Float64() < 0.5 {
		s.mode, shuffled, stated = replay.Paper, 0.05, 0.85
	}
	if random.Float64() < shuffled {
		random.Shuffle(len(s.remaining), func(i, j int) { s.remaining[i], s.remaining[j] = s.remaining[j], s.remaining[i] })
	}
	if random.Float64() < stated {
		s.intent = c.message
	}
	return s
}

// halve cuts the next hunk in two, as a user does who stops after some of its lines.
func (s *sitting) halve(random *rand.Rand) {
	first := s.remaining[0]
	if len(first.New) < 2 {
		return
	}
	lines := 1 + random.IntN(len(first.New)-1)
	second := first
	first.New = first.New[:lines]
	first.End = min(first.End, first.Start+lines)
	second.New = second.New[lines:]
	second.Start = first.End
	s.remaining = slices.Replace(slices.Clone(s.remaining), 0, 1, first, second)
}

// make applies the ith of the hunks that remain, and returns the request that follows.
func (s *sitting) make(i int) session.Request {
	h := s.remaining[i]
	s.remaining, s.blobs[h.Path] = replay.Without(s.remaining, i), ""
	content, _ := s.Text(pathOf(h.Path))
	s.Change(pathOf(h.Path), text.Apply(content, h.Change(text.SplitLines(content))))
	if _, known := s.Text(pathOf(h.Path)); !known { // the hunk has marked its file as generated
		s.remaining = slices.DeleteFunc(s.remaining, func(other replay.Hunk) bool { return other.Path == h.Path })
	}
	return s.request()
}

func (s *sitting) request() session.Request {
	request := session.Request{Intent: s.intent, Limit: 5, Wait: session.DefaultWait, Finish: true}
	if s.mode == replay.Paper {
		request.Limit, request.MinConfidence, request.Files = 10, new(0.0), []string{}
		for _, h := range s.remaining {
			if !slices.Contains(request.Files, pathOf(h.Path)) {
				request.Files = append(request.Files, pathOf(h.Path))
			}
		}
	}
	return request
}
