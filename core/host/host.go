// Package host answers the questions of compositions: about files, the index, names and diagnostics.
//
// A [Host] serves one run, and all its answers describe that run's snapshot. What outlives a run, the facts of
// texts and the language server's answers, is kept in a [Parser] and a [ServerCache].
package host

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/rs/zerolog"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// maxAnswerBytes is the size of the texts that one question can bring.
const maxAnswerBytes = 48 << 20

// Options are what a host answers from.
type Options struct {
	Log    zerolog.Logger
	Input  *suggest.Input
	Parser *Parser
	Cache  *ServerCache
	// AwaitDiagnostics lets a composition wait for the server's next report. A run that nobody waits for has no
	// need to: late diagnostics bring a run of their own.
	AwaitDiagnostics bool
}

// A Host is the [sdk.Host] of the compositions in one run. It is safe for concurrent use.
type Host struct {
	Options
	// serverCtx ends when the server has had its time. Questions are then answered from syntax.
	serverCtx context.Context
	timedOut  atomic.Bool
	farFiles  atomic.Int64

	mu          sync.Mutex
	diagnostics []suggest.FileDiagnostic // those handed to compositions; an ID is an index
}

// New returns a host that asks the language server until serverCtx ends.
func New(serverCtx context.Context, options Options) *Host {
	return &Host{Options: options, serverCtx: serverCtx}
}

// TimedOut reports whether an answer lacks the server's part because the server was too slow.
func (h *Host) TimedOut() bool { return h.timedOut.Load() }

// FarFiles counts the files that were read for names that are in very many. A run needs more time for each.
func (h *Host) FarFiles() int { return int(h.farFiles.Load()) }

// noteServerFailure records why the server has not answered a question.
func (h *Host) noteServerFailure(cause error) {
	if errors.Is(cause, context.DeadlineExceeded) {
		h.timedOut.Store(true)
	}
	h.Log.Debug().Err(cause).Msg("the answer comes from syntax alone")
}

// Files implements [sdk.Host].
func (h *Host) Files(ctx context.Context, q sdk.FilesQuestion) ([]*sdk.File, error) {
	v, err := newView(h.Input.Snapshot, q.Undo)
	if err != nil {
		return nil, err
	}
	size := 0
	for _, path := range q.Paths {
		content, _ := v.Text(path)
		size += len(content) + len(path)
		if size > maxAnswerBytes {
			return nil, fmt.Errorf("the files have over %d MB: ask for fewer at once", maxAnswerBytes>>20)
		}
	}
	return h.Parser.Files(ctx, v.Snapshot, q.Paths, q.Facts), ctx.Err()
}

// Search implements [sdk.Host].
func (h *Host) Search(ctx context.Context, queries ...sdk.Query) ([]sdk.Hits, error) {
	hits := make([]sdk.Hits, len(queries))
	for i, query := range queries {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		hits[i] = h.search(query)
	}
	return hits, nil
}

func (h *Host) search(query sdk.Query) sdk.Hits {
	in := h.Input
	keep := func(string) bool { return true }
	if query.Near != "" {
		keep = h.Parser.SameLanguage(query.Near)
	}
	hits := in.Snapshot.Search(query, keep)
	if in.Files != nil {
		// The files that were asked about must not be lost to the query's limit.
		wanted := in.Snapshot.Search(query, func(path string) bool { return keep(path) && in.Wants(path) })
		hits.Paths = append(wanted.Paths, slices.DeleteFunc(hits.Paths, in.Wants)...)
	}
	return hits
}

// A view is the project with some changes taken back.
type view struct {
	*workspace.Snapshot
	undone map[string][]text.Change // by path, in the present text
}

func newView(present *workspace.Snapshot, undo []sdk.Change) (view, error) {
	v := view{Snapshot: present, undone: map[string][]text.Change{}}
	for _, change := range undo {
		path := change.Path
		if v.undone[path] != nil {
			continue
		}
		changes := sdk.ChangesIn(undo, path)
		f := present.File(path)
		if f == nil || !text.Valid(f.Text, changes...) {
			return v, fmt.Errorf("the changes to undo overlap, or do not fit %s", path)
		}
		v.Snapshot = v.With(path, text.Apply(f.Text, changes...))
		v.undone[path] = changes
	}
	return v, nil
}

// Text returns the text of a file in the view.
func (v view) Text(path string) (string, bool) {
	if f := v.File(path); f != nil {
		return f.Text, true
	}
	return "", false
}
