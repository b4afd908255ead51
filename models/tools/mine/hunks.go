package main

import (
	"encoding/binary"
	"math/rand/v2"
	"strings"

	"github.com/ensue-lsp/ensue/core/history"
	"github.com/ensue-lsp/ensue/core/replay"
	"github.com/ensue-lsp/ensue/models/draft"
	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	// In some states of a commit the locator reads a few windows, and its likeliest places become samples.
	doubtWindows = 6
	doubtPlaces  = 2
	leastDoubted = 0.06
	// Of a longer text only the beginning is learned.
	maxSteps = 96
)

// hunkRates say which of the generator's tasks are taken from a commit.
type hunkRates struct {
	hunks, doubts float64 // about so many hunks at most, and states in which the locator's places are taken
	// The shares of the hunks that have unchanged lines around them, as a selection has, and that have their labels.
	widened, labelled float64
	// The shares of the small hunks that are also asked for by an instruction, and of the others that are also taken
	// when they are half made.
	instructed, halved float64
}

var generatorRates = hunkRates{hunks: 12, doubts: 3, widened: 0.25, labelled: 0.1, instructed: 0.15, halved: 0.2}

// A taskSink takes a task, what becomes of its lines, and their new text if that lies within them.
type taskSink func(task draft.Task, verdict draft.Verdict, now string)

// mineHunks writes the generator's samples for a commit.
func mineHunks(s *sitting, random *rand.Rand, out *shards) error {
	return sampleHunks(s, generatorRates, random, func(task draft.Task, verdict draft.Verdict, now string) {
		writeSample(task, verdict, now, out)
	})
}

// sampleHunks makes a commit. It takes the task for a hunk just before that is made, and some for the locator's places.
func sampleHunks(s *sitting, rates hunkRates, random *rand.Rand, take taskSink) error {
	hunks := float64(len(s.remaining))
	for {
		scene := s.scene(s.request())
		isAsked := s.mode == replay.Live || len(s.remaining) > 0
		if len(scene.Edits) > 0 && random.Float64() < min(rates.doubts/hunks, 0.4) && isAsked {
			if err := sampleDoubts(s, scene, take); err != nil {
				return err
			}
		}
		if len(s.remaining) == 0 {
			return nil
		}
		if random.Float64() < rates.hunks/hunks && (len(scene.Edits) > 0 || random.Float64() < 0.2) {
			task, now := taskOf(scene, s.remaining[0], rates, random)
			take(task, draft.Within, now)
			if random.Float64() < rates.instructed {
				sampleInstructed(scene, s.remaining[0], random, take)
			}
		}
		if random.Float64() < rates.halved {
			s.halve(random)
		}
		s.make(0)
	}
}

// sampleInstructed takes a hunk as a user asks for it: in a selection, by an instruction, and mostly with no edit
// before.
func sampleInstructed(scene feature.Scene, h replay.Hunk, random *rand.Rand, take taskSink) {
	task, now := taskOf(scene, h, hunkRates{widened: 0.7}, random)
	task.Intent = instructionFor(task.Lines.In(task.Content), now, random)
	if random.Float64() < 0.7 {
		task.Edits = nil
	}
	if task.Intent != "" {
		take(task, draft.Within, now)
	}
}

// sampleDoubts takes the task for each of the likeliest places that the locator finds.
func sampleDoubts(s *sitting, scene feature.Scene, take taskSink) error {
	survey := feature.NewSurvey(scene)
	windows := survey.Windows[:min(len(survey.Windows), doubtWindows)]
	labels, err := s.models.Locator.Run(survey.Rows(windows))
	if err != nil {
		return err
	}
	survey.Absorb(windows, labels)
	for _, place := range survey.Places(doubtPlaces) {
		if place.Chance >= leastDoubted {
			task := survey.Doubt(place.Path, place.Span)
			verdict, now := outcome(task, hunksIn(place.Path, s.remaining))
			take(task, verdict, now)
		}
	}
	return nil
}

// outcome says what the hunks of a file make of the lines of a task.
func outcome(task draft.Task, hunks []replay.Hunk) (draft.Verdict, string) {
	lines := text.SplitLines(task.Content)
	var within []text.Change
	for _, h := range hunks {
		switch c := h.Change(lines); {
		case task.Lines.Contains(c.Span):
			c.Span = c.Shift(-task.Lines.Start)
			within = append(within, c)
		case task.Lines.Overlaps(c.Span):
			return draft.Beyond, ""
		}
	}
	if len(within) == 0 {
		return draft.Stays, ""
	}
	text.Sort(within)
	return draft.Within, text.Apply(task.Lines.In(task.Content), within...)
}

func taskOf(scene feature.Scene, h replay.Hunk, rates hunkRates, random *rand.Rand) (task draft.Task, now string) {
	path := pathOf(h.Path)
	content := scene.Snapshot.File(path).Text
	lines := text.SplitLines(content)
	change := h.Change(lines)
	var above, below int
	if random.Float64() < rates.widened {
		above, below = min((1+random.IntN(4))/2, h.Start), min((1+random.IntN(4))/2, len(lines)-h.End)
	}
	head, tail := strings.Join(lines[h.Start-above:h.Start], ""), strings.Join(lines[h.End:h.End+below], "")
	task = feature.SurveyOf(scene, path).Task(path, text.Span{Start: change.Start - len(head), End: change.End + len(tail)})
	if before := change.In(content); random.Float64() < rates.labelled {
		task.Form = history.FormOf(sdk.Edit{Before: before, After: change.Text, Blocks: history.Align(before, change.Text)}, above, below)
	}
	return task, head + change.Text + tail
}

// writeSample writes a source with the number of its steps, and the steps apart, since they vary in number.
func writeSample(task draft.Task, verdict draft.Verdict, now string, out *shards) bool {
	source, err := draft.Read(task)
	if err != nil {
		return false
	}
	steps := source.Rule(verdict)
	if verdict == draft.Within {
		steps = source.Steps(now, maxSteps)
	}
	out.write("generator", source.Row(), binary.LittleEndian.AppendUint16(nil, uint16(len(steps)/(draft.StepWidth+draft.LabelWidth))))
	out.write("steps", steps)
	return true
}
