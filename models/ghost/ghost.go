// Package ghost predicts the text that the user will type next at the cursor.
//
// It copies, and invents nothing. At each step it gathers the tokens that have followed a similar context: in the file,
// in the user's recent edits, in the text that is being replaced, and in an n-gram index of the project. Contexts are
// compared by their shape as well as their words, and a source's names are exchanged for those of this place.
//
// Two small sets of decision trees are learned from simulated typing. The token model chooses among each step's
// candidates, which gives a draft. The filter estimates, for each place where the draft could end, the chance that all
// of it is right. Both are evaluated in plain Go. docs/ghost-text.md describes how they are trained.
package ghost

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"github.com/ensue-lsp/ensue/models/trees"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A Context is all that the models know about one request. Offsets count bytes, and must fit their texts.
type Context struct {
	Path   string
	Text   string
	Cursor int
	// Typing is the lines of the edit in progress, and Replaced what stood there before it.
	Typing   text.Span
	Replaced string
	Edits    []Edit // the newest first
	// Names are those in scope at the cursor, if they are known. They may be of an older text.
	Names []string
	// Offered are the names that a language server has offered for the cursor's word. After a dot they are Members.
	Offered, Members []string
	// Signature is the call at the cursor with its parameters' names for arguments, as in "resize(width, height)".
	Signature string
	Project   []*Shard
}

// An Edit is an earlier change of whole lines.
type Edit struct {
	Path     string
	Text     string    // of its file, with the edit made
	Span     text.Span // of its lines in Text
	Replaced string
	// Proposed says that it is a suggestion on show, which the file does not have.
	Proposed bool
}

// The names of the weights' files.
const (
	TokensFile = "tokens.json"
	FilterFile = "filter.json"
)

// A Model is the token model and the filter. It is safe for concurrent use.
type Model struct {
	tokens, filter *trees.Model
}

//go:embed weights
var weights embed.FS

// BuiltIn returns the model that ships with ensue.
var BuiltIn = sync.OnceValues(func() (*Model, error) {
	folder, err := fs.Sub(weights, "weights")
	if err != nil {
		return nil, err
	}
	return Load(folder)
})

// Load reads a model from a folder. Without a filter, whose training needs the token model's drafts, every option has
// the probability 0.
func Load(folder fs.FS) (*Model, error) {
	tokenLayout, filterLayout := Layouts()
	tokens, err := loadTrees(folder, TokensFile, tokenLayout)
	if err != nil {
		return nil, err
	}
	filter, err := loadTrees(folder, FilterFile, filterLayout)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return &Model{tokens: tokens, filter: filter}, nil
}

func loadTrees(folder fs.FS, name string, layout trees.Layout) (*trees.Model, error) {
	content, err := fs.ReadFile(folder, name)
	if err != nil {
		return nil, fmt.Errorf("load the ghost text model: %w", err)
	}
	t, err := trees.Parse(content, layout)
	if err != nil {
		return nil, fmt.Errorf("load the ghost text model's %s: %w", name, err)
	}
	return t, nil
}

const (
	// After this many trees, the sum for a hopeless candidate is already below hopelessLogit.
	decisiveTrees = 40
	hopelessLogit = -3.5
)

// quickProbability runs the token model. It is exact for a likely candidate, and rough for the others, which are most.
func (m *Model) quickProbability(features []float32) float32 {
	first := min(decisiveTrees, m.tokens.Len())
	logit := m.tokens.PartialScore(features, 0, first)
	if logit > hopelessLogit {
		logit += m.tokens.PartialScore(features, first, m.tokens.Len())
	}
	return trees.Sigmoid(logit)
}
