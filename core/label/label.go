// Package label says what kind of change each hunk is, and how the hunks belong
// together. A labeller judges each hunk, and a refiner sees the whole change:
// it links renames and moves, and takes back what they explain. Both stages
// work from syntax, or are put to a language model.
package label

import (
	"context"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/endpoint"
	"github.com/ensue-lsp/ensue/core/git"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// A Type is a kind of change.
type Type string

// The types of the paper "Beyond Summaries".
const (
	Logic             Type = "logic_change"
	ErrorHandling     Type = "error_handling"
	ExternalInterface Type = "external_interface_change"
	InternalInterface Type = "internal_interface_change"
	Output            Type = "output_handling"
	Logging           Type = "logging"
	Retype            Type = "retype"
	Testing           Type = "testing"
	Move              Type = "code_move"
	Rename            Type = "rename"
	Documentation     Type = "documentation"
	Style             Type = "style_change"
)

// Types are in the order in which they deserve a reviewer's attention.
var Types = []Type{Logic, ErrorHandling, ExternalInterface, InternalInterface, Output, Logging, Retype, Testing, Move, Rename, Documentation, Style}

// A Hunk is numbered as in a unified diff without context.
type Hunk struct {
	ID       int    `json:"id"`
	Path     string `json:"path"`
	OldPath  string `json:"oldPath"`
	OldStart int    `json:"oldStart"`
	OldLines int    `json:"oldLines"`
	NewStart int    `json:"newStart"`
	NewLines int    `json:"newLines"`

	Old []string `json:"-"`
	New []string `json:"-"`
}

// A Label gives one hunk one type.
type Label struct {
	ID         int        `json:"id"`
	Hunk       int        `json:"hunk"`
	Type       Type       `json:"type"`
	Parent     int        `json:"parent"` // the label of a rename's declaration, or of a move's addition; else 0
	Attributes Attributes `json:"attributes"`
}

// Attributes say what was renamed or retyped.
type Attributes struct {
	Kind string `json:"kind,omitempty"`
	Name string `json:"name,omitempty"`
	Old  string `json:"old,omitempty"`
	New  string `json:"new,omitempty"`
}

// A Note lists a file for what is changed in it other than lines.
type Note struct {
	Path    string `json:"path"`
	OldPath string `json:"oldPath"`
	Note    string `json:"note"`
}

// A Result is a labelled change. IDs count from 1.
type Result struct {
	Hunks  []Hunk           `json:"hunks"`
	Labels []Label          `json:"labels"`
	Files  []Note           `json:"files,omitempty"`
	Tokens *endpoint.Tokens `json:"tokens,omitempty"`
}

// A Parser gives a text its facts, which are empty if no adapter knows it. It is called concurrently.
type Parser func(ctx context.Context, path, content string) *sdk.File

// A mark is a label before it has an ID.
type mark struct {
	Type
	Attributes
	parent *mark
}

// marks are those of each hunk of a change, in order.
type marks [][]*mark

// add returns the mark of a hunk that is like m, and makes it if there is none.
func (all marks) add(hunk int, m mark) *mark {
	if i := slices.IndexFunc(all[hunk], func(o *mark) bool { return *o == m }); i >= 0 {
		return all[hunk][i]
	}
	all[hunk] = append(all[hunk], &m)
	return &m
}

func (all marks) has(hunk int, t Type) bool {
	return slices.ContainsFunc(all[hunk], func(m *mark) bool { return m.Type == t })
}

func resultOf(files []git.FileDiff, all marks) Result {
	r := Result{Hunks: []Hunk{}, Labels: []Label{}}
	for _, f := range files {
		if f.Note != "" {
			r.Files = append(r.Files, Note{f.Path, f.OldPath, f.Note})
		}
		for _, h := range f.Hunks {
			r.Hunks = append(r.Hunks, Hunk{
				ID:       len(r.Hunks) + 1,
				Path:     f.Path,
				OldPath:  f.OldPath,
				OldStart: h.OldStart + min(len(h.Old), 1),
				OldLines: len(h.Old),
				NewStart: h.NewStart + min(len(h.New), 1),
				NewLines: len(h.New),
				Old:      h.Old,
				New:      h.New,
			})
		}
	}
	ids := map[*mark]int{}
	for _, own := range all {
		slices.SortStableFunc(own, func(a, b *mark) int { return slices.Index(Types, a.Type) - slices.Index(Types, b.Type) })
		for _, m := range own {
			ids[m] = len(ids) + 1
		}
	}
	for hunk, own := range all {
		for _, m := range own {
			r.Labels = append(r.Labels, Label{ids[m], hunk + 1, m.Type, ids[m.parent], m.Attributes})
		}
	}
	return r
}

// BySyntax labels a change from the adapters' facts.
func BySyntax(ctx context.Context, files []git.FileDiff, parse Parser) Result {
	return resultOf(files, bySyntax(ctx, files, parse))
}

func bySyntax(ctx context.Context, files []git.FileDiff, parse Parser) marks {
	c := read(ctx, files, parse)
	c.markDeclarations(c.match())
	c.markUses()
	c.markMoves()
	removed, added := map[string]bool{}, map[string]bool{}
	for _, h := range c.hunks {
		for _, l := range h.old {
			removed[strings.TrimSpace(l.comment)] = true
		}
		for _, l := range h.now {
			added[strings.TrimSpace(l.comment)] = true
		}
	}
	for _, h := range c.hunks {
		for _, t := range h.judge(func(comment string) bool {
			return removed[strings.TrimSpace(comment)] && added[strings.TrimSpace(comment)]
		}) {
			c.marks.add(h.index, mark{Type: t})
		}
	}
	return c.marks
}
