package session

import (
	"context"
	"path/filepath"

	"github.com/ensue-lsp/ensue/core/endpoint"
	"github.com/ensue-lsp/ensue/core/fault"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/models/feature"
)

// endpointState is what the session remembers of the user's endpoint.
type endpointState struct {
	// digest identifies the texts that it was last asked about, and path the file.
	digest uint64
	path   string
	// answer has no text while it is awaited.
	answer suggest.Generation
	// lastFailure is not told twice.
	lastFailure string
}

// An endpointGenerator is the user's endpoint as a [suggest.Generator] for one input.
type endpointGenerator struct {
	client   *endpoint.Client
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
	return endpointGenerator{client: client, features: features}
}

func (g endpointGenerator) Generate(ctx context.Context, task suggest.Task) (suggest.Generation, error) {
	input := g.features().Task(task.Place)
	// Files are named without their folders, which are no business of a server's.
	request := endpoint.Task{
		Name:    filepath.Base(task.Path),
		Content: input.Content,
		Lines:   input.Lines,
		Intent:  input.Intent,
	}
	for _, edit := range input.Edits {
		request.Edits = append(request.Edits, endpoint.Edit{
			Name:   filepath.Base(edit.Path),
			Before: edit.Before,
			After:  edit.After,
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
	if generator == nil {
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
		s.endpoint = endpointState{digest: digest, path: task.Path, lastFailure: s.endpoint.lastFailure}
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
		s.endpoint.lastFailure = ""
		s.endpoint.answer = answer
		s.runSoon()
	}
}

func (s *Session) reportEndpointFailure(err error) {
	if err.Error() == s.endpoint.lastFailure {
		return
	}
	s.endpoint.lastFailure = err.Error()
	s.log.Warn().Err(err).Msg("the endpoint failed")
	s.options.Warn(err.Error())
}
