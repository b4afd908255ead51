// Package feature makes the inputs of the models, for training and for serving
// alike. An input is a row of bytes: measures in steps of 1/32, and token ids
// of two bytes. Any change to a row calls for training its model again.
package feature

import (
	"encoding/binary"
	"math"

	"github.com/cespare/xxhash/v2"
)

// Vocabulary is the number of token ids. Id 0 is padding.
const Vocabulary = 8192

// Layout tells the training code where the parts of each row lie.
var Layout = map[string]int{
	"vocabulary": Vocabulary, "edit_measures": editMeasures, "edit_tokens": editTokens,
	"window_lines": WindowLines, "margin": margin, "line_measures": lineMeasures, "line_tokens": lineTokens,
	"file_measures": fileMeasures, "window_edits": windowEdits, "tie_measures": tieMeasures, "intent_tokens": intentTokens,
	"invoker_edits": invokerEdits, "cue_measures": cueMeasures,
	"typing_measures": typingMeasures, "typing_tokens": typingTokens, "finish": TypingWidth,
	"source_measures": sourceMeasures,
	"invoker":         InvokerWidth, "locator": WindowWidth, "ranker": RankerWidth,
}

// LayoutOf returns the named entries of [Layout], with those that every row depends on.
func LayoutOf(names ...string) map[string]int {
	part := map[string]int{}
	for _, name := range append(names, "vocabulary", "edit_measures", "edit_tokens") {
		part[name] = Layout[name]
	}
	return part
}

type row []byte

// measures appends values from 0 to 8, and fills up to width.
func (r *row) measures(width int, values ...float64) {
	for _, v := range values {
		*r = append(*r, byte(min(max(v*32+0.5, 0), 255)))
	}
	r.skip(width - len(values))
}

// tokens appends the ids of the first hashes, and fills up to n.
func (r *row) tokens(n int, hashes []uint32) {
	for _, h := range hashes[:min(n, len(hashes))] {
		*r = binary.LittleEndian.AppendUint16(*r, uint16(1+h%(Vocabulary-1)))
	}
	r.skip(2 * max(0, n-len(hashes)))
}

func (r *row) skip(n int) { *r = append(*r, make([]byte, n)...) }

func hash(s string) uint32 { return uint32(xxhash.Sum64String(s)) }

// mix derives one hash from another.
func mix(h, with uint32) uint32 {
	h = (h ^ with*0x9e3779b1) * 0x85ebca6b
	return h ^ h>>15
}

func yes(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// count squeezes a number: 1 is about a third, and 3000 is 4.
func count(n int) float64 { return math.Log1p(float64(max(n, 0))) / 2 }

// closeness is 1 at no distance, and falls to 0 at 1000 lines.
func closeness(lines int) float64 { return max(0, 1-math.Log1p(float64(lines))/7) }

// odds spreads a chance over the range of a measure.
func odds(p float64) float64 {
	p = min(max(p, 1e-6), 1-1e-6)
	return (math.Log(p/(1-p)) + 11) / 2
}

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }
