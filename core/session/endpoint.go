package session

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/ensue-lsp/ensue/core/config"
	"github.com/ensue-lsp/ensue/core/endpoint"
	"github.com/ensue-lsp/ensue/core/fault"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/models/feature"
)

// endpointState is what the session remembers of the user's endpoint.
type endpointState struct {
	// digest identifies the texts that it was last asked about, and path the file.
	digest uint64
	path   string
	// answer has no text while it is awaited.
	answer suggest.Generation
	// failedAt is the time of the last failure, and recovered says that the endpoint has answered since.
	failedAt  time.Time
	recovered bool
}

// newOutageAfter is how long the endpoint must have gone without a failure for the next to be told.
const newOutageAfter = 10 * time.Minute

// An endpointGenerator is the user's endpoint as a [suggest.Generator] for one input.
type endpointGenerator struct {
	client   *endpoint.Client
	snapshot *workspace.Snapshot
	features func() *feature.Context
}

// endpointFor returns nil if the user has named no endpoint, or the project has switched it off.
func (s *Session) endpointFor(in *suggest.Input) suggest.Generator {
	client := endpoint.New(s.settings.Endpoint)
	if client == nil || in.Disables(suggest.SourceEndpoint) {
		return nil
	}
	// The features wait for the plugins, which must not happen while the session is locked.
	features := func() *feature.Context { return feature.NewContext(in, s.parser) }
	return endpointGenerator{client: client, snapshot: in.Snapshot, features: features}
}

// checkSending fails if a file's own project keeps it from the endpoint. The session has the settings of its roots,
// but a file can lie outside them, or below a folder with settings of its own. It reads the disk.
func checkSending(path string) error {
	if err := config.CheckSending(filepath.Dir(path)); err != nil {
		return notSentError{fmt.Errorf("%s is not sent to the endpoint, because %w", filepath.Base(path), err)}
	}
	return nil
}

// A notSentError is the user's choice, and no failure of the endpoint.
type notSentError struct{ error }

func isNotSent(err error) bool { return errors.As(err, new(notSentError)) }

// mayAccompany reports whether an edit of another file may be sent along with a file.
func mayAccompany(snapshot *workspace.Snapshot, path, other string) bool {
	return other == path || snapshot.File(other) != nil && snapshot.Together(path, other) && checkSending(other) == nil
}

func (g endpointGenerator) Generate(ctx context.Context, task suggest.Task) (suggest.Generation, error) {
	if err := checkSending(task.Path); err != nil {
		return suggest.Generation{}, err
	}
	input := g.features().Task(task.Place)
	// Files are named without their folders, which are no business of a server's.
	request := endpoint.Task{
		Name:    filepath.Base(task.Path),
		Content: input.Content,
		Lines:   input.Lines,
		Intent:  input.Intent,
	}
	for _, edit := range input.Edits {
		if !mayAccompany(g.snapshot, task.Path, edit.Path) {
			continue
		}
		request.Edits = append(request.Edits, endpoint.Edit{
			Name:     filepath.Base(edit.Path),
			Before:   edit.Before,
			After:    edit.After,
			Age:      edit.Age,
			SameFile: edit.SameFile,
			Span:     edit.Span,
		})
	}
	change, err := g.client.Rewrite(ctx, request)
	if err != nil {
		return suggest.Generation{}, err
	}
	return suggest.Generation{Lines: change.Span, Texts: []suggest.Text{{Text: change.Text, Chance: 1}}}, nil
}

// A backgroundGenerator keeps runs from waiting for the endpoint. It answers from what the endpoint has said about
// the same texts. If it has said nothing yet, it is asked, and its answer brings a run of its own.
type backgroundGenerator struct {
	session  *Session
	input    *suggest.Input
	endpoint suggest.Generator
	textCtx  context.Context // outlives the run, and ends with its texts
}

func (s *Session) backgroundEndpoint(in *suggest.Input) suggest.Generator {
	generator := s.endpointFor(in)
	if generator == nil || s.settings.Endpoint.Prompt == endpoint.Off {
		return nil
	}
	return backgroundGenerator{session: s, input: in, endpoint: generator, textCtx: s.textCtx}
}

func (g backgroundGenerator) Generate(_ context.Context, task suggest.Task) (suggest.Generation, error) {
	s := g.session
	digest := g.input.Snapshot.Digest()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.endpoint.digest == digest && s.endpoint.path == task.Path {
		return s.endpoint.answer, nil
	}
	if g.textCtx.Err() == nil {
		s.endpoint.digest = digest
		s.endpoint.path = task.Path
		s.endpoint.answer = suggest.Generation{}
		go g.ask(task, digest)
	}
	return suggest.Generation{}, nil
}

func (g backgroundGenerator) ask(task suggest.Task, digest uint64) {
	s := g.session
	defer fault.Contain(s.log, "asking the endpoint")
	answer, err := g.endpoint.Generate(g.textCtx, task)

	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case g.textCtx.Err() != nil:
	case err != nil:
		s.reportEndpointFailure(err)
	case s.endpoint.digest == digest && s.endpoint.path == task.Path:
		s.endpoint.recovered = true
		s.endpoint.answer = answer
		s.runSoon()
	}
}

// reportEndpointFailure tells the user of an outage once, although its requests may each fail in other words, and
// some may succeed.
func (s *Session) reportEndpointFailure(err error) {
	if isNotSent(err) {
		return
	}
	isNew := s.endpoint.failedAt.IsZero() || s.endpoint.recovered && time.Since(s.endpoint.failedAt) > newOutageAfter
	s.endpoint.failedAt = time.Now()
	s.endpoint.recovered = false
	if !isNew {
		s.log.Debug().Err(err).Msg("the endpoint failed again")
		return
	}
	s.log.Warn().Err(err).Msg("the endpoint failed")
	s.options.Warn(err.Error())
}
