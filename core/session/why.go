package session

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/ensue-lsp/ensue/core/phrase"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// An outcome is what the command `why` needs of the last run for the display. It holds none of that run's texts.
type outcome struct {
	expired bool
	// unfinished says that the edit in progress was not followed.
	unfinished bool
	// edit describes the newest edit, as "rename at price.go:12" does.
	edit string
	// withheldAt is the place of the best guess that was too weak, or "".
	withheldAt string
	// failed names a composition that gave no answer, or is "".
	failed string
	// disabled names a composition that the edits called for in vain, or is "".
	disabled string
}

func outcomeOf(trace suggest.Trace) outcome {
	o := outcome{unfinished: trace.Input.Typing != nil && !trace.Input.Typing.Finished}
	where := func(path string, offset int) string {
		return (&sdk.File{Path: path, Text: trace.Input.Text(path)}).Where(offset)
	}
	if len(trace.Edits) > 0 {
		edit := trace.Edits[0]
		o.edit = edit.Noun() + " at " + where(edit.Path, edit.Span.Start)
	} else if moves := trace.Input.Moves; len(moves) > 0 {
		o.edit = "move of " + filepath.Base(moves[0].From)
	} else if renames := trace.Input.Renames; len(renames) > 0 {
		o.edit = "rename of " + renames[0].Old
	}
	// Of several, the first in the settings is named.
	for _, name := range slices.Backward(trace.Input.Disabled) {
		if slices.Contains(trace.Disabled, name) {
			o.disabled = name
		}
	}
	if best := trace.BestWithheld; best != nil {
		o.withheldAt = where(best.Path, best.Start)
	}
	for _, stage := range trace.Stages {
		if stage.Composition && stage.Err != nil {
			o.failed = stage.Name
		}
	}
	return o
}

// Why says in one line what ensue has made of the last edit, which the editor made in path, and what the user can do.
func (s *Session) Why(path string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if reason := s.whyNoRun(path); reason != "" {
		return reason
	}
	last := s.lastOutcome
	indexed, _ := s.workspace.Ready()
	switch {
	case last.failed != "":
		return fmt.Sprintf("the plugin %s failed after the %s: see the log", last.failed, last.edit)
	case len(s.shown.All) > 0:
		count := phrase.Count(len(s.shown.All), "suggestion")
		return fmt.Sprintf("%s after the %s: the key goes to the first", count, last.edit)
	case last.disabled != "":
		return fmt.Sprintf("saw the %s, but %s is switched off", last.edit, last.disabled)
	case !indexed:
		return "the project is still being indexed: suggestions will follow"
	case last.withheldAt != "":
		return fmt.Sprintf("the best guess (%s) is too uncertain. Press the key to see it.", last.withheldAt)
	}
	return fmt.Sprintf("nothing follows from the %s", last.edit)
}

// whyNoRun says what keeps the pipeline from following the user's edits, or returns "".
func (s *Session) whyNoRun(path string) string {
	name := filepath.Base(path)
	leftOut := s.workspace.WhyLeftOut(path)
	hasEdits := len(s.history.Edits()) > 0 || s.history.HasMoves() || s.history.HasRenames()
	switch {
	case s.settings.Paused:
		return "suggestions are paused: ensue.resume brings them back"
	case leftOut != nil:
		return fmt.Sprintf("%s is left out, because %s", name, leftOut)
	case s.yields(path):
		return "another ensue in this editor makes the suggestions for " + name
	case s.starting == 0 && len(s.plugins().Compositions()) == 0:
		return "no composition plugin was found: run `ensue doctor`"
	case s.settings.Manual && s.changed:
		return "the mode is manual: the command ensue.suggest asks for suggestions"
	case s.changed:
		return "you are still typing: suggestions follow a pause"
	case s.lastOutcome.unfinished:
		return "your edit seems unfinished: go on, save, or press the key"
	case s.history.Quiet() && len(s.shown.All) == 0:
		return "the last change was an undo, from which nothing follows"
	case !hasEdits && s.lastOutcome.expired:
		return "the suggestions have expired, since nothing was edited for long"
	case !hasEdits:
		return "there is no edit of yours to follow: formatting and reloads do not count"
	case s.lastOutcome.edit == "":
		return "the suggestions for your edit are being made"
	}
	return ""
}
