package session

import (
	"context"
	"slices"

	"github.com/ensue-lsp/ensue/core/complete"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/models/ghost"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file keeps what ghost text is made from. Nothing in it waits for a plugin, a language server or a run.

// SourceGhost is the name by which the setting disable switches ghost text off.
const SourceGhost = "ghost"

// maxGhostFiles is for how many of the files that were last opened or edited something is kept.
const maxGhostFiles = 8

type ghostState struct {
	indexer *complete.Indexer
	files   []*ghostFile // the most recent first
}

type ghostFile struct {
	path    string
	facts   complete.FileFacts // the last that an adapter has given, if any
	deleted complete.Deletion
	offers  complete.Offers
}

// StartGhostText begins to index the project for ghost text. Until then that costs no time and no memory.
func (s *Session) StartGhostText() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ghost = &ghostState{indexer: complete.NewIndexer(s.life, s.log, s.workspace.Snapshot)}
	s.startInBackground(func() {
		if _, err := ghost.BuiltIn(); err != nil {
			s.options.Warn("there is no ghost text, because of this: " + err.Error())
		}
	})
}

func (s *Session) hasGhostText() bool { return s.ghost != nil && !s.settings.Disables(SourceGhost) }

// file returns what is kept for a path, and makes it the most recent.
func (g *ghostState) file(path string) *ghostFile {
	file := &ghostFile{path: path}
	if i := slices.IndexFunc(g.files, func(f *ghostFile) bool { return f.path == path }); i >= 0 {
		file = g.files[i]
		g.files = slices.Delete(g.files, i, i+1)
	}
	g.files = slices.Insert(g.files, 0, file)
	g.files = slices.Delete(g.files, min(len(g.files), maxGhostFiles), len(g.files))
	return file
}

func (s *Session) noteOpened(path string) {
	if !s.hasGhostText() {
		return
	}
	// Opening a file to read it must not move the index of a large project away from where the user works.
	if len(s.ghost.files) == 0 {
		s.ghost.indexer.Focus(path)
	}
	s.ghost.file(path).deleted = complete.Deletion{}
}

func (s *Session) noteKeystroke(path, before string, change text.Change) {
	if !s.hasGhostText() {
		return
	}
	s.ghost.indexer.Focus(path)
	file := s.ghost.file(path)
	file.deleted = file.deleted.After(before, change)
	s.keepFacts(file, workspace.NewFile(path, before))
}

// keepFacts keeps the facts of a text if they are at hand. Those of the present text seldom are while the user types.
func (s *Session) keepFacts(file *ghostFile, version *workspace.File) {
	if parsed := s.parser.Cached(version); parsed != nil {
		file.facts = complete.FileFacts{Path: parsed.Path, Text: parsed.Text, Facts: parsed.Facts}
	}
}

// refreshGhostIndex has the index follow changes that were not typed. It waits for a first file, which tells it
// which part of a large project to hold.
func (s *Session) refreshGhostIndex() {
	if s.hasGhostText() && len(s.ghost.files) > 0 {
		s.ghost.indexer.Refresh()
	}
}

func (s *Session) isGhostIndexCurrent() bool { return s.ghost == nil || s.ghost.indexer.IsCurrent() }

// NoteOffers records the items of a completion reply that the server has given the editor.
func (s *Session) NoteOffers(path string, offers complete.Offers) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.hasGhostText() {
		s.ghost.file(path).offers = offers
	}
}

// Complete takes the session as it is now, and returns a function that finds the ghost text at an offset of a buffer.
// That function needs no lock. If it has no text of its own it waits for the user's endpoint, which its context can
// end. With explicit, the user has pressed a key to ask.
func (s *Session) Complete(path string, cursor int, explicit bool) func(context.Context) (complete.Completion, bool) {
	in := s.ghostInput(path, cursor, explicit)
	query := s.draftQueryFor(in)
	return func(ctx context.Context) (complete.Completion, bool) {
		model, err := ghost.BuiltIn()
		if in == nil || err != nil || s.yields(path) {
			return complete.Completion{}, false
		}
		builtIn := complete.Completer{Model: model, Policy: complete.DefaultPolicy}
		if query == nil {
			return builtIn.Complete(in)
		}
		// A text that the user is typing into stays, even where the built-in model now has another.
		if found, ok := query.continued(); ok {
			return found, true
		}
		if found, ok := builtIn.Complete(in); ok {
			return found, true
		}
		return query.await(ctx)
	}
}

// ghostInput returns nil if there is to be no ghost text.
func (s *Session) ghostInput(path string, cursor int, explicit bool) *complete.Input {
	s.mu.Lock()
	defer s.mu.Unlock()
	snapshot := s.workspace.Snapshot()
	if !s.hasGhostText() || s.settings.Paused || s.settings.Manual && !explicit || snapshot.File(path) == nil {
		return nil
	}
	s.ghost.indexer.Focus(path)
	file := s.ghost.file(path)
	in := &complete.Input{
		Files:    snapshotTexts{snapshot},
		Path:     path,
		Cursor:   cursor,
		Edits:    s.history.PresentEdits(),
		Deleted:  file.deleted,
		Offers:   file.offers,
		Index:    s.ghost.indexer.Index(),
		Explicit: explicit,
	}
	for _, suggestion := range s.shown.Shown() {
		if !suggestion.Jump {
			in.Shown = append(in.Shown, suggestion.Change)
		}
	}
	for _, recent := range s.ghost.files {
		if version := snapshot.File(recent.path); version != nil {
			s.keepFacts(recent, version)
		}
		if recent.facts.Facts != nil {
			in.Facts = append(in.Facts, recent.facts)
		}
	}
	return in
}

type snapshotTexts struct{ *workspace.Snapshot }

func (s snapshotTexts) Text(path string) (string, bool) {
	if file := s.File(path); file != nil {
		return file.Text, true
	}
	return "", false
}
