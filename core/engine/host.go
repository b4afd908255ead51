package engine

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file makes a run the [sdk.Host] of its compositions.

// maxAsked is the size of the texts that one question can bring.
const maxAsked = 48 << 20

// A view is the project with some changes taken back.
type view struct {
	*workspace.Snapshot
	undone map[string][]text.Change // by path, in the present text
}

func (r *run) view(undo []sdk.Change) (view, error) {
	v := view{r.snapshot, map[string][]text.Change{}}
	for _, c := range undo {
		if v.undone[c.Path] != nil {
			continue
		}
		changes := sdk.ChangesIn(undo, c.Path)
		f := r.snapshot.File(c.Path)
		if f == nil || !text.Valid(f.Text, changes...) {
			return v, fmt.Errorf("the changes to undo overlap, or do not fit %s", c.Path)
		}
		v.Snapshot, v.undone[c.Path] = v.With(c.Path, text.Apply(f.Text, changes...)), changes
	}
	return v, nil
}

func (v view) text(path string) (string, bool) {
	if f := v.File(path); f != nil {
		return f.Text, true
	}
	return "", false
}

func (r *run) Files(ctx context.Context, q sdk.FilesQuestion) ([]*sdk.File, error) {
	v, err := r.view(q.Undo)
	if err != nil {
		return nil, err
	}
	size := 0
	for _, path := range q.Paths {
		content, _ := v.text(path)
		if size += len(content) + len(path); size > maxAsked {
			return nil, fmt.Errorf("the files have over %d MB: ask for fewer at once", maxAsked>>20)
		}
	}
	return r.engine.syntax.files(ctx, v.Snapshot, q.Paths, q.Facts), ctx.Err()
}

func (r *run) Search(ctx context.Context, queries ...sdk.Query) ([]sdk.Hits, error) {
	hits := make([]sdk.Hits, len(queries))
	for i, q := range queries {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		keep := func(string) bool { return true }
		if q.Near != "" {
			keep = r.engine.syntax.akin(q.Near)
		}
		hits[i] = r.snapshot.Search(q, keep)
		if r.request.Files != nil { // these must not be lost to the limit
			first := r.snapshot.Search(q, func(path string) bool { return keep(path) && r.wants(path) }).Paths
			hits[i].Paths = append(first, slices.DeleteFunc(hits[i].Paths, r.wants)...)
		}
	}
	return hits, nil
}

// wants reports whether suggestions are asked for in a file.
func (r *run) wants(path string) bool {
	return r.request.Files == nil || slices.Contains(r.request.Files, path)
}

// serverFor returns what the adapter for path knows of the wrapped server, if there is one.
func (e *Engine) serverFor(path string) (known sdk.Server, present bool) {
	if e.Server == nil {
		return sdk.Server{}, false
	}
	identity := strings.ToLower(e.Server.Identity())
	for _, s := range e.syntax.language(path).Servers {
		if strings.Contains(identity, strings.ToLower(s.Command)) {
			return s, true
		}
	}
	return sdk.Server{}, true
}

func (r *run) Diagnostics(ctx context.Context, await ...string) ([]sdk.Diagnostic, error) {
	if !r.eager || r.engine.Server == nil {
		await = nil
	}
	news := r.engine.newDiagnostics(r.patience, await)
	r.mu.Lock()
	defer r.mu.Unlock()
	var found []sdk.Diagnostic
	for _, d := range news {
		if f := r.snapshot.File(d.path); f == nil || !d.Span.Fits(f.Text) {
			continue
		}
		server, _ := r.engine.serverFor(d.path)
		found = append(found, sdk.Diagnostic{
			ID: len(r.diagnostics), Path: d.path, Span: d.Span, Message: d.Message, Error: d.Error, Problem: problemOf(server, d.Diagnostic),
		})
		r.diagnostics = append(r.diagnostics, d)
	}
	return found, ctx.Err()
}

func problemOf(server sdk.Server, d Diagnostic) sdk.Problem {
	for _, rule := range server.Rules {
		code, _ := regexp.MatchString(rule.Code, d.Code) // a pattern that does not compile matches nothing
		if message, _ := regexp.MatchString(rule.Message, d.Message); code && message {
			return rule.Problem
		}
	}
	return ""
}

func (r *run) QuickFixes(ctx context.Context, d sdk.Diagnostic) ([]sdk.Fix, error) {
	r.mu.Lock()
	handed := r.diagnostics
	r.mu.Unlock()
	if d.ID < 0 || d.ID >= len(handed) {
		return nil, fmt.Errorf("diagnostic %d is not one of this pass", d.ID)
	}
	fixes, err := r.engine.Server.QuickFixes(r.patience, handed[d.ID].path, handed[d.ID].Diagnostic, view{Snapshot: r.snapshot}.text)
	if err != nil {
		r.doWithout(err)
	}
	return fixes, ctx.Err()
}

// doWithout notes why the server has not answered a question.
func (r *run) doWithout(cause error) {
	if errors.Is(cause, context.DeadlineExceeded) {
		r.hurried.Store(true)
	}
	r.engine.Log.Debug().Err(cause).Msg("the answer comes from syntax alone")
}
