package feature

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// The locator's outputs for one line, each a chance.
const (
	outKeep = iota
	outReplace
	outDelete
	outNull // this and the next two are of the gap above the line
	outInsert
	outSplit
	outSpans // then one for each of Spans
	// LineOutputs is their number.
	LineOutputs = outSpans + len(Spans)
)

// Spans are lengths in lines. For each, the locator also says whether so many lines from this one are the place of a hunk.
var Spans = [...]int{0, 1, 2, 3, 5, 8}

// A Place is where the locator expects a hunk.
type Place struct {
	Path   string
	Span   text.Span // whole lines, or empty for a gap
	Chance float64
	Delete float64 // the chance that the lines go rather than change, or 0 if that is the less likely
	Cause  int     // the ID of the edit that the lines have most in common with
}

// Absorb takes in the locator's output for some windows.
func (s *Survey) Absorb(windows []Window, output []float32) {
	for i, w := range windows {
		s.labels[w] = output[i*Stride*LineOutputs:][:Stride*LineOutputs]
	}
}

var unlabelled = make([]float32, LineOutputs)

func (s *Survey) labelsAt(path string, at int) []float32 {
	if labels := s.labels[Window{path, at / Stride * Stride}]; labels != nil && at >= 0 {
		return labels[at%Stride*LineOutputs:][:LineOutputs]
	}
	return unlabelled
}

// Places returns the n likeliest places, which lie apart from each other.
func (s *Survey) Places(n int) []Place {
	type place struct {
		Place
		lines text.Span
	}
	var all []place
	for w := range s.labels {
		h := s.sheets[w.Path]
		for at := w.Start; at < min(w.Start+Stride, len(h.lines)); at++ {
			l := s.labelsAt(w.Path, at)
			inserts := s.labelsAt(w.Path, at-1)[outInsert]+l[outInsert]+s.labelsAt(w.Path, at+1)[outInsert] > l[outReplace]+l[outDelete]
			best := int(yes(!inserts && at < len(h.lines)-1))
			for i := 2; i < len(Spans) && at+Spans[i] < len(h.lines); i++ {
				if l[outSpans+i] > l[outSpans+best] {
					best = i
				}
			}
			if chance := float64(l[outSpans+best]); chance > 1e-4 {
				span := text.Span{Start: h.lines[at].start, End: h.lines[at+Spans[best]].start}
				goes := yes(best > 0 && l[outDelete] > l[outReplace]) * float64(l[outDelete]/(l[outDelete]+l[outReplace]+1e-9))
				all = append(all, place{Place{Path: w.Path, Span: span, Chance: chance, Delete: goes}, text.Span{Start: at, End: at + Spans[best]}})
			}
		}
	}
	slices.SortFunc(all, func(a, b place) int {
		return cmp.Or(cmp.Compare(b.Chance, a.Chance), strings.Compare(a.Path, b.Path), a.lines.Start-b.lines.Start)
	})
	var kept []place
	var places []Place
	for _, p := range all {
		if len(kept) < n && !slices.ContainsFunc(kept, func(k place) bool {
			return k.Path == p.Path && max(k.lines.Start-p.lines.End, p.lines.Start-k.lines.End) < 1+int(yes(k.lines.Empty() && p.lines.Empty()))
		}) {
			lines := s.sheets[p.Path].lines
			nearest, _ := s.relevant(lines[max(0, p.lines.Start-1):min(p.lines.End+1, len(lines))], 1)
			p.Cause = s.edits[nearest[0]].ID
			kept, places = append(kept, p), append(places, p.Place)
		}
	}
	return places
}
