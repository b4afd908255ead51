package feature

import (
	"context"
	"sync"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/models/draft"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// Syntax is what the features need of the language adapters.
type Syntax interface {
	Parse(context.Context, *workspace.File) *sdk.File
	Language(path string) *sdk.Language
	SameLanguage(path string) func(other string) bool
}

// A Context holds what the models of one run compute from its input, so that each part is computed once.
type Context struct {
	Scene Scene
	// Survey relates the project's lines to the edits. It is made at the first call.
	Survey func() *Survey
	syntax Syntax
}

// NewContext returns the context for an input.
func NewContext(in *suggest.Input, syntax Syntax) *Context {
	scene := Scene{Snapshot: in.Snapshot, Edits: in.Edits, Intent: in.Intent, Files: in.Files}
	scene.Language = syntax.Language
	scene.Typing = in.Typing
	scene.Progress = in.Progress
	scene.ShortPause = in.ShortPause
	scene.Feedback = in.Feedback
	if len(in.Edits) > 0 {
		scene.Akin = syntax.SameLanguage(in.Edits[0].Path)
	}
	survey := sync.OnceValue(func() *Survey { return NewSurvey(scene) })
	return &Context{Scene: scene, Survey: survey, syntax: syntax}
}

// InvokerRow returns the invoker's input.
func (c *Context) InvokerRow(ctx context.Context) []byte {
	return invokerRow(c.Scene, func(path string) *sdk.Facts {
		return c.syntax.Parse(ctx, c.Scene.Snapshot.File(path)).Facts
	})
}

// Task returns what a generator is given for lines that are known to change. There need be no edit.
func (c *Context) Task(place suggest.Place) draft.Task {
	return SurveyOf(c.Scene, place.Path).Task(place.Path, place.Span)
}
