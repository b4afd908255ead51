package suggest

import (
	"context"
	"errors"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// Models are the learned stages of one run. They are made for one [Input], so that they can share what they
// compute from it. A stage whose model is not loaded is nil, and the pipeline does without it.
type Models struct {
	Invoker   Invoker
	Locator   Locator
	Ranker    Ranker
	Generator Generator
}

// An Invoker says whether the edit in progress is finished, and which compositions are then worth running.
type Invoker interface {
	// Finished says how far the user has come with [Input.Typing].
	Finished(context.Context) (Progress, error)
	// Invoke gives, for each trigger that it knows, the probability that its compositions find something.
	Invoke(context.Context) (map[sdk.Trigger]float64, error)
}

// Progress is how far an edit in progress has come. Each field is a probability.
type Progress struct {
	// Finished is that the change at the cursor is typed to its end, as a new name or a new parameter is.
	Finished float64
	// Whole is that nothing is left to change in its lines or next to them either.
	Whole float64
}

// A Locator finds the places that are likely to change next.
type Locator interface {
	// Read labels the likeliest parts of the project. It runs while the compositions do.
	Read(context.Context) error
	// Locate also reads around some places that others have found, and returns the likeliest of all.
	Locate(ctx context.Context, others []Place) ([]Location, error)
}

// A Location is where the locator expects a hunk.
type Location struct {
	Place          // whole lines, or empty for a gap between lines
	Chance float64 // that there is one
	Delete float64 // given that, the chance that the lines go; 0 if they are likelier to change
	Cause  int     // the ID of the edit that the lines have most in common with
}

// A Ranker scores the candidates of all sources on one scale.
type Ranker interface {
	// Score scores pool[from:]. The earlier candidates are only context.
	Score(pool []Scored, from int) (Ranking, error)
}

// A Ranking is a ranker's answer.
type Ranking struct {
	// Scores has one item for each candidate, or is nil if the ranker has no weights.
	Scores []Score
	// Rows are the features that it read, for training.
	Rows []byte
}

// A Generator writes the new text of some lines. It is the built-in network, or the user's endpoint.
type Generator interface {
	Generate(context.Context, Task) (Generation, error)
}

// ErrTooLong says that a task has more text than a generator reads.
var ErrTooLong = errors.New("the lines are too long for the built-in generator")

// A Task asks a generator for texts.
type Task struct {
	Place // whole lines, or empty for an insertion
	// Uncertain says that the lines may need no change, or be off by one. The generator may then widen them.
	Uncertain bool
	MaxTexts  int
	MinChance float64
	// Proposed are texts of other sources for the same lines, whose chances are wanted too.
	Proposed []string
}

// A Generation is a generator's answer.
type Generation struct {
	// Lines are those that the texts replace.
	Lines text.Span
	Texts []Text
	// Proposed has the chance of each text of [Task.Proposed].
	Proposed []float64
	// Stays and Within are set for an uncertain task; see [Opinion].
	Stays, Within float64
}

// A Text is one way to write some lines, with its probability given that they change.
type Text struct {
	Text   string
	Chance float64
}
