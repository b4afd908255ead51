package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/endpoint"
	"github.com/ensue-lsp/ensue/core/pipeline"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A RewriteRequest asks for the new text of some lines.
type RewriteRequest struct {
	suggest.Place        // whole lines, or empty for an insertion
	Intent        string // a hint; the user's standing one if empty
	Instruction   string // what must be done with these lines, if it is not empty
	Comment       bool   // a comment directly above the lines is the instruction
	Endpoint      bool   // also wait for the user's endpoint, if they have one
	// GeneratorOnly leaves the compositions out.
	GeneratorOnly bool
}

// Rewrite takes the present state at once. The function that it returns writes the texts, and changes nothing.
func (s *Session) Rewrite(request RewriteRequest) func(context.Context) (suggest.Rewrites, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	in := s.newInput(Request{Intent: request.Intent, Files: []string{request.Path}})
	budget := pipeline.Budget{Policy: s.policy()}
	if request.Endpoint {
		budget.Endpoint = s.endpointFor(in)
	}
	return func(ctx context.Context) (suggest.Rewrites, error) {
		f := in.Snapshot.File(request.Path)
		switch {
		case f == nil:
			return suggest.Rewrites{}, errors.New("the file is not part of the project, or is left out")
		case !request.Span.Fits(f.Text):
			return suggest.Rewrites{}, ErrChanged
		case strings.Count(request.Span.In(f.Text), "\n") > endpoint.MaxLines:
			return suggest.Rewrites{}, fmt.Errorf("at most %d lines can be rewritten at once", endpoint.MaxLines)
		}
		if request.GeneratorOnly {
			in.Disabled = slices.Clone(in.Disabled)
			for _, composition := range s.plugins().Compositions() {
				in.Disabled = append(in.Disabled, composition.Name)
			}
		}
		instruction := request.Instruction
		if instruction == "" && request.Comment {
			instruction = commentAbove(s.parser.Parse(ctx, f), request.Span.Start)
		}
		if instruction != "" {
			in.Intent = instruction
			return s.pipeline.Instruct(ctx, in, budget, request.Place)
		}
		return s.pipeline.Rewrite(ctx, in, budget, request.Place)
	}
}

// commentAbove returns the words of the comment lines that stand directly above an offset.
func commentAbove(f *sdk.File, offset int) string {
	start := offset
	for start > 0 {
		line := text.LineAt(f.Text, start-1)
		first, ok := f.Facts.TokenAt(line.Start + len(text.Indent(line.In(f.Text))))
		if !ok || first.Kind != sdk.Comment {
			break
		}
		start = line.Start
	}
	var lines []string
	for line := range strings.Lines(f.Text[start:offset]) {
		// Whatever the language, people pad comments and begin the lines of a block with these characters.
		lines = append(lines, strings.Trim(f.Language.Conventions.TrimComment(line), " \t/*#"))
	}
	return text.Squeeze(strings.Join(lines, " "))
}
