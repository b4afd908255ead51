// Package locator is the model that labels lines with what is likely to become of them.
package locator

import (
	"context"
	"slices"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/models/onnx"
)

const (
	// It reads this many windows at a time, so that new typing soon ends its work, and it needs little memory.
	windowBatch = 4
	// Unless files are named, it reads only so many of the likeliest windows.
	projectWindows = 32
	// It also reads up to this many where compositions have found something.
	extraWindows = 24
	maxLocations = 16
)

// Shape describes its file.
var Shape = onnx.Shape{
	File: "locator.onnx",
	Layout: feature.LayoutOf("locator", "window_lines", "margin", "line_measures", "line_tokens", "file_measures",
		"window_edits", "tie_measures", "intent_tokens"),
	Width:   feature.WindowWidth,
	Outputs: feature.Stride * feature.LineOutputs,
}

// A Locator is the [suggest.Locator] of one run. It leaves its labels in the features, where the ranker and the
// generator read them.
type Locator struct {
	Network  *onnx.Network
	Features *feature.Context
}

// Read labels the likeliest windows of the project.
func (l Locator) Read(ctx context.Context) error {
	windows := l.Features.Survey().Windows
	if l.Features.Scene.Files == nil {
		windows = windows[:min(len(windows), projectWindows)]
	}
	return l.label(ctx, windows)
}

// Locate also labels the windows of some other places, and returns the likeliest places of all.
func (l Locator) Locate(ctx context.Context, others []suggest.Place) ([]suggest.Location, error) {
	survey := l.Features.Survey()
	var windows []feature.Window
	for _, place := range others {
		if len(windows) == extraWindows {
			break
		}
		window, unread := survey.WindowAt(place.Path, place.Span.Start)
		if unread && !slices.Contains(windows, window) {
			windows = append(windows, window)
		}
	}
	err := l.label(ctx, windows)

	var locations []suggest.Location
	for _, p := range survey.Places(maxLocations) {
		place := suggest.Place{Path: p.Path, Span: p.Span}
		locations = append(locations, suggest.Location{Place: place, Chance: p.Chance, Delete: p.Delete, Cause: p.Cause})
	}
	return locations, err
}

func (l Locator) label(ctx context.Context, windows []feature.Window) error {
	survey := l.Features.Survey()
	for batch := range slices.Chunk(windows, windowBatch) {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		labels, err := l.Network.Run(survey.Rows(batch))
		if err != nil {
			return err
		}
		survey.Absorb(batch, labels)
	}
	return nil
}
