package engine

import (
	"context"
	"slices"

	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	// The locator reads this many windows at a time, so that new typing soon ends its work, and it needs little memory.
	windowBatch = 4
	// Unless files are named, it reads only so many of the likeliest.
	projectWindows = 32
	// It also reads up to this many where compositions have found something.
	extraWindows = 24
	maxPlaces    = 16
)

// survey has the locator label the likeliest windows of the project.
func (r *run) survey(ctx context.Context) *feature.Survey {
	s := feature.NewSurvey(r.scene())
	windows := s.Windows
	if r.request.Files == nil {
		windows = windows[:min(len(windows), projectWindows)]
	}
	r.label(ctx, s, windows)
	return s
}

func (r *run) label(ctx context.Context, s *feature.Survey, windows []feature.Window) {
	for batch := range slices.Chunk(windows, windowBatch) {
		if r.models.Locator == nil || ctx.Err() != nil {
			return
		}
		if labels := r.ask(r.models.Locator, s.Rows(batch)); labels != nil {
			s.Absorb(batch, labels)
		}
	}
}

// places returns the locator's own candidates, once it has read the places of the others too.
func (r *run) places(ctx context.Context, s *feature.Survey, others []candidate) []candidate {
	var windows []feature.Window
	for _, c := range others {
		if len(windows) == extraWindows {
			break
		}
		if w, unread := s.WindowAt(c.Path, c.lines.Start); unread && !slices.Contains(windows, w) {
			windows = append(windows, w)
		}
	}
	r.label(ctx, s, windows)

	var found []sdk.Suggestion
	edits := r.labelled
	for _, p := range s.Places(maxPlaces) {
		cause := edits[max(0, slices.IndexFunc(edits, func(e sdk.Edit) bool { return e.ID == p.Cause }))]
		f := sdk.File{Path: cause.Path, Text: r.snapshot.File(cause.Path).Text}
		edit := "the " + cause.Noun() + " at " + f.Where(cause.Span.Start)
		jump := sdk.Suggestion{
			Change: sdk.Change{Path: p.Path, Change: text.Change{Span: p.Span}}, Kind: sdk.Jump, Confidence: p.Chance,
			Cause: cause.ID, Reason: "likely to change with " + edit,
		}
		if found = append(found, jump); p.Delete > 0 {
			deletion := jump
			deletion.Kind, deletion.Confidence, deletion.Reason = sdk.Replace, p.Chance*p.Delete, "likely to go after "+edit
			found = append(found, deletion)
		}
	}
	return r.admit(feature.Locator, true, found)
}
