package main

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/history"
	"github.com/ensue-lsp/ensue/core/replay"
	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	statesPerCommit = 3.5
	// Of the windows without a hunk about this many are kept for a state, each weighted for those that it stands for.
	quietWindows = 6
)

// The bytes that label one line.
const (
	lineLabel  = iota // 0 past the end of the file, else 1 + the index of keep, replace or delete
	gapLabel          // the index of null, insert or split, for the gap above
	spanBits          // bit i says that feature.Spans[i] lines from here are the place of a hunk
	coarseBits        // the three-label form: 1 for a line of a hunk, 2 for a pure insertion above
	labelWidth
)

var (
	lineLabels = []history.Label{history.Keep, history.Replace, history.Delete}
	gapLabels  = []history.Label{history.Null, history.Insert, history.BlockSplit}
)

// mineWindows makes a commit, and writes the locator's samples for some of its states: a row, its labels and a weight.
func mineWindows(s *sitting, random *rand.Rand, out *shards) {
	chance, next := statesPerCommit/float64(len(s.remaining)), 0
	for len(s.remaining) > 0 {
		scene := s.scene(s.make(next))
		if next = 0; len(s.remaining) > 0 && random.Float64() < 0.25 { // a user also follows suggestions
			next = random.IntN(min(len(s.remaining), 4))
		}
		if len(scene.Edits) > 0 && random.Float64() < chance && (s.mode == replay.Live || len(s.remaining) > 0) {
			sampleWindows(scene, s.remaining, random, out)
		}
	}
}

func sampleWindows(scene feature.Scene, remaining []replay.Hunk, random *rand.Rand, out *shards) {
	survey := feature.NewSurvey(scene)
	var total float64
	for rank := range survey.Windows {
		total += 1 / float64(rank+4)
	}
	labels := map[string][]byte{}
	for rank, w := range survey.Windows {
		if labels[w.Path] == nil {
			labels[w.Path] = labelFile(scene.Snapshot.File(w.Path).Text, hunksIn(w.Path, remaining))
		}
		own := labels[w.Path][w.Start*labelWidth:][:feature.Stride*labelWidth]
		chance := min(1, quietWindows/total/float64(rank+4))
		for line := range slices.Chunk(own, labelWidth) {
			if line[coarseBits] != 0 {
				chance = 1
			}
		}
		if random.Float64() < chance {
			out.write("locator", survey.Rows([]feature.Window{w}), own, binary.LittleEndian.AppendUint32(nil, math.Float32bits(float32(1/chance))))
		}
	}
}

// labelFile labels each line and the end of the file, and leaves room for a last window.
func labelFile(content string, hunks []replay.Hunk) []byte {
	lines := text.SplitLines(content)
	labels := make([]byte, (len(lines)+1+feature.Stride)*labelWidth)
	for at := range len(lines) + 1 {
		labels[at*labelWidth+lineLabel] = 1
	}
	for _, h := range hunks {
		before, after := strings.Join(lines[h.Start:h.End], ""), strings.Join(h.New, "")
		form := history.FormOf(sdk.Edit{Before: before, After: after, Blocks: history.Align(before, after)}, 0, 0)
		for i, l := range form.Lines {
			labels[(h.Start+i)*labelWidth+lineLabel] = byte(1 + slices.Index(lineLabels, l))
			labels[(h.Start+i)*labelWidth+coarseBits] |= 1
		}
		for i, l := range form.Gaps {
			labels[(h.Start+i)*labelWidth+gapLabel] = byte(slices.Index(gapLabels, l))
		}
		if h.Start == h.End {
			labels[h.Start*labelWidth+coarseBits] |= 2
		}
		for at := max(0, h.Start-slices.Max(feature.Spans[:])); at <= min(h.End+1, len(lines)); at++ {
			for i, n := range feature.Spans {
				if replay.SamePlace(replay.Hunk{Start: at, End: at + n}, h) {
					labels[at*labelWidth+spanBits] |= 1 << i
				}
			}
		}
	}
	return labels
}
