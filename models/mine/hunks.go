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
	hunksPerCommit = 7.0
	// Of a longer text only the beginning is learned.
	maxSteps = 80
	// The shares of the samples that have unchanged lines around the hunk, as a selection has, and that have their labels.
	widened  = 0.12
	labelled = 0.2
)

// mineHunks makes a commit, and writes the generator's sample for a hunk just before it is made.
func mineHunks(s *sitting, random *rand.Rand, out *shards) {
	chance := hunksPerCommit / float64(len(s.remaining))
	for len(s.remaining) > 0 {
		scene, h := s.Scene(s.request()), s.remaining[0]
		if random.Float64() < chance && (len(scene.Edits) > 0 || random.Float64() < 0.35) {
			task, now := taskOf(scene, h, random)
			writeSample(task, now, out)
		}
		s.make(0)
	}
}

func taskOf(scene feature.Scene, h replay.Hunk, random *rand.Rand) (task draft.Task, now string) {
	path := pathOf(h.Path)
	content := scene.Snapshot.File(path).Text
	lines := text.SplitLines(content)
	change := h.Change(lines)
	var above, below int
	if random.Float64() < widened {
		above, below = min(random.IntN(3), h.Start), min(random.IntN(3), len(lines)-h.End)
	}
	head, tail := strings.Join(lines[h.Start-above:h.Start], ""), strings.Join(lines[h.End:h.End+below], "")
	task = feature.SurveyOf(scene, path).Task(path, text.Span{Start: change.Start - len(head), End: change.End + len(tail)})
	if before := change.In(content); random.Float64() < labelled {
		task.Form = history.FormOf(sdk.Edit{Before: before, After: change.Text, Blocks: history.Align(before, change.Text)}, above, below)
	}
	return task, head + change.Text + tail
}

// writeSample writes a source with the number of its steps, and the steps apart, since they vary in number.
func writeSample(task draft.Task, now string, out *shards) bool {
	source, err := draft.Read(task)
	if err != nil {
		return false
	}
	steps := source.Steps(now, maxSteps)
	out.write("generator", source.Row(), binary.LittleEndian.AppendUint16(nil, uint16(len(steps)/(draft.StepWidth+draft.LabelWidth))))
	out.write("steps", steps)
	return true
}
