package session

import (
	"context"
	"path/filepath"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/ensue-lsp/ensue/core/complete"
	"github.com/ensue-lsp/ensue/core/endpoint"
	"github.com/ensue-lsp/ensue/core/fault"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file gets ghost text from the user's endpoint, where the built-in model has none.
//
// LSP has no way to push a text later, and most editors ask once at each pause. So the editor's request waits for the
// endpoint, for a bounded time. At most one request to the endpoint is under way, and the next key ends it.

const (
	// ghostDebounce is longer than the time between two keys of a word, so that a burst of typing sends nothing.
	ghostDebounce = 100 * time.Millisecond
	// After a failure the endpoint is left alone for a time that doubles from the first of these to the second.
	minGhostBackoff = 2 * time.Second
	maxGhostBackoff = time.Minute
)

// draftState is what the session remembers of the endpoint's ghost text.
type draftState struct {
	style   string // empty until it is known
	probe   singleflight.Group
	last    *draftRequest
	backoff time.Duration
	retryAt time.Time
}

// A draftRequest is one request to the endpoint. The session's lock guards the fields from draft on.
type draftRequest struct {
	path, content string
	cursor        int
	explicit      bool
	cancel        context.CancelFunc
	done          chan struct{}

	draft endpoint.Draft // so far
	// isBroken says that it was cancelled or has failed, so that another request could get more.
	isBroken bool
	wasShown bool
	// askers counts the editor's requests that it serves, less those that were cancelled.
	askers int
}

// A draftQuery is one of the editor's requests for ghost text, as the endpoint is asked about it.
type draftQuery struct {
	session  *Session
	client   *endpoint.Client
	input    *complete.Input
	snapshot *workspace.Snapshot
	textCtx  context.Context // ends with the next change
}

// draftQueryFor returns nil if the endpoint gives no ghost text.
func (s *Session) draftQueryFor(in *complete.Input) *draftQuery {
	s.mu.Lock()
	defer s.mu.Unlock()
	client := endpoint.New(s.settings.Endpoint)
	isOff := s.settings.Endpoint.Ghost == endpoint.Off || s.drafts.style == endpoint.Off
	if in == nil || client == nil || isOff || s.settings.Disables(suggest.SourceEndpoint) {
		return nil
	}
	return &draftQuery{session: s, client: client, input: in, snapshot: s.workspace.Snapshot(), textCtx: s.textCtx}
}

// restAt returns what is left of the draft, if the user has typed nothing but its start since it was asked for.
// The rest of the cursor's line may differ, since editors close brackets.
func (d *draftRequest) restAt(path, content string, cursor int) (endpoint.Draft, bool) {
	if d == nil || d.path != path || cursor < d.cursor || content[:d.cursor] != d.content[:d.cursor] ||
		content[text.LineEnd(content, cursor):] != d.content[text.LineEnd(d.content, d.cursor):] {
		return endpoint.Draft{}, false
	}
	return d.draft.After(content[d.cursor:cursor])
}

// continued returns the rest of a text that was shown, while the user types it by hand. It does not wait.
func (q *draftQuery) continued() (complete.Completion, bool) {
	s := q.session
	s.mu.Lock()
	last := s.drafts.last
	wasShown := last != nil && last.wasShown
	s.mu.Unlock()
	if !wasShown {
		return complete.Completion{}, false
	}
	request, ok := complete.NewRequest(q.input)
	if !ok {
		return complete.Completion{}, false
	}
	return q.textFrom(last, request)
}

func (q *draftQuery) textFrom(d *draftRequest, request *complete.Request) (complete.Completion, bool) {
	s, c := q.session, &request.Context
	s.mu.Lock()
	draft, fits := d.restAt(c.Path, c.Text, c.Cursor)
	s.mu.Unlock()
	if !fits {
		return complete.Completion{}, false
	}
	found, ok := request.FromDraft(draft)

	s.mu.Lock()
	defer s.mu.Unlock()
	d.wasShown = d.wasShown || ok
	return found, ok
}

// await returns the endpoint's text. When the time is up, it makes do with what has been written so far. The request
// then goes on, so that the editor's next one finds its text, and the server has the prompt in its cache.
func (q *draftQuery) await(ctx context.Context) (complete.Completion, bool) {
	request, ok := complete.NewRequest(q.input)
	if !ok || !request.HasRoom() {
		return complete.Completion{}, false
	}
	d := q.begin(ctx, request)
	if d == nil {
		return complete.Completion{}, false
	}
	select {
	case <-d.done:
	case <-time.After(q.client.LongestGhostWait()):
	case <-q.textCtx.Done():
	case <-ctx.Done():
		q.abandon(d)
	}
	return q.textFrom(d, request)
}

// abandon cancels a request to the endpoint once the editor has cancelled all of its own for it.
func (q *draftQuery) abandon(d *draftRequest) {
	q.session.mu.Lock()
	defer q.session.mu.Unlock()
	d.askers--
	if d.askers == 0 {
		d.isBroken = true
		d.cancel()
	}
}

// begin returns the request to the endpoint that serves this one: the last if it can, or else a new one. It returns
// nil if the endpoint is not to be asked now.
func (q *draftQuery) begin(wanted context.Context, request *complete.Request) *draftRequest {
	s, c := q.session, &request.Context
	s.mu.Lock()
	defer s.mu.Unlock()
	last := s.drafts.last
	if last != nil && last.path == c.Path && last.cursor == c.Cursor && last.content == c.Text &&
		!last.isBroken && (last.explicit || !q.input.Explicit) {
		last.askers++
		return last
	}
	if q.textCtx.Err() != nil || wanted.Err() != nil || time.Now().Before(s.drafts.retryAt) && !q.input.Explicit {
		return nil
	}
	if last != nil {
		last.cancel()
	}
	ctx, cancel := context.WithCancel(q.textCtx)
	d := &draftRequest{
		path: c.Path, content: c.Text, cursor: c.Cursor, explicit: q.input.Explicit,
		cancel: cancel, done: make(chan struct{}), askers: 1,
	}
	s.drafts.last = d
	go q.run(ctx, d, request)
	return d
}

func (q *draftQuery) run(ctx context.Context, d *draftRequest, request *complete.Request) {
	s := q.session
	defer fault.Contain(s.log, "asking the endpoint for ghost text")
	defer close(d.done)
	defer d.cancel()
	err := q.fill(ctx, d, request)

	s.mu.Lock()
	defer s.mu.Unlock()
	d.isBroken = err != nil
	if err == nil {
		s.drafts.backoff = 0
		s.endpoint.recovered = true
	} else if ctx.Err() == nil {
		s.noteDraftFailure(err)
	}
}

func (q *draftQuery) fill(ctx context.Context, d *draftRequest, request *complete.Request) error {
	if !d.explicit {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(ghostDebounce):
		}
	}
	if err := checkSending(d.path); err != nil {
		return err
	}
	style, err := q.style(ctx)
	if err != nil || style == endpoint.Off {
		return err
	}
	return q.client.Fill(ctx, style, q.gap(d), func(draft endpoint.Draft) bool {
		q.session.mu.Lock()
		d.draft = draft
		q.session.mu.Unlock()
		return request.WantsMore(draft)
	})
}

// style returns the way to ask. Finding that out outlives ctx, or a slow server would never be known to a fast typist.
func (q *draftQuery) style(ctx context.Context) (string, error) {
	s := q.session
	result := s.drafts.probe.DoChan("", func() (any, error) {
		s.mu.Lock()
		known := s.drafts.style
		s.mu.Unlock()
		if known != "" {
			return known, nil
		}
		found, err := q.client.GhostStyle(s.life)
		s.log.Debug().Err(err).Str("style", found).Msg("chose how to ask the endpoint for ghost text")

		s.mu.Lock()
		defer s.mu.Unlock()
		s.drafts.style = found
		return found, err
	})
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case r := <-result:
		style, _ := r.Val.(string)
		return style, r.Err
	}
}

// gap names files without their folders, which are no business of a server's.
func (q *draftQuery) gap(d *draftRequest) endpoint.Gap {
	gap := endpoint.Gap{Name: filepath.Base(d.path), Content: d.content, Cursor: d.cursor}
	allowed := map[string]bool{}
	for _, edit := range q.input.Edits {
		if _, known := allowed[edit.Path]; !known {
			allowed[edit.Path] = mayAccompany(q.snapshot, d.path, edit.Path)
		}
		if allowed[edit.Path] {
			gap.Edits = append(gap.Edits, endpoint.Edit{
				Name:     filepath.Base(edit.Path),
				After:    edit.After,
				SameFile: edit.Path == d.path,
				Span:     edit.Span,
			})
		}
	}
	return gap
}

func (s *Session) noteDraftFailure(err error) {
	if isNotSent(err) {
		return
	}
	s.drafts.backoff = min(max(2*s.drafts.backoff, minGhostBackoff), maxGhostBackoff)
	s.drafts.retryAt = time.Now().Add(s.drafts.backoff)
	s.reportEndpointFailure(err)
}
