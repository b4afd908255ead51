package main

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/replay"
	"github.com/ensue-lsp/ensue/core/session"
	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/models/protocol"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file has the locator label the sliding windows of the TRACE paper's RQ1. docs/accuracy.md states the protocol.

const (
	slideLines = 10
	priorHunks = 3
)

// A slide is a run of lines of one file, in the text that the file has before the commit.
type slide struct {
	path  string
	lines text.Span
	// made is the index of a hunk that is made already, or -1. The lines are then counted in the text after that hunk.
	made int
}

// mineSlides writes the locator's chances and the true labels for each window of a commit.
func mineSlides(r *rehearsal, random *rand.Rand, out *shards) error {
	request := session.Request{Intent: r.commit.message}
	for _, h := range r.commit.hunks {
		if !slices.Contains(request.Files, pathOf(h.Path)) {
			request.Files = append(request.Files, pathOf(h.Path))
		}
	}
	for _, s := range slidesOf(r.commit.hunks, r.before, random) {
		priors, lines := priorsOf(s, r.commit.hunks, r.before)
		remaining := r.makeOnly(nil, priors)
		window, err := r.labelSlide(r.scene(request), pathOf(s.path), lines, remaining)
		if err != nil {
			return err
		}
		line, _ := json.Marshal(window) // strings and finite numbers
		out.write("slides", line, []byte("\n"))
	}
	return nil
}

// slidesOf cuts a commit's files into windows, and takes all that touch a hunk, a third as many that touch none, and as
// many as the first that lie around a hunk that is made.
func slidesOf(hunks []replay.Hunk, before map[string]string, random *rand.Rand) []slide {
	var touched, quiet, around []slide
	for i, h := range hunks {
		length := len(text.SplitLines(before[h.Path]))
		if !slices.ContainsFunc(hunks[:i], func(earlier replay.Hunk) bool { return earlier.Path == h.Path }) {
			for _, s := range cut(slide{path: h.Path, lines: text.Span{End: length}, made: -1}) {
				if slices.ContainsFunc(hunks, s.touches) {
					touched = append(touched, s)
				} else {
					quiet = append(quiet, s)
				}
			}
		}
		padding := slideLines - len(h.New)%slideLines
		lines := text.Span{
			Start: max(0, h.Start-(padding+1)/2),
			End:   min(h.Start+len(h.New)+padding/2, length+len(h.New)-(h.End-h.Start)),
		}
		isStub := func(s slide) bool { return s.lines.Len() <= slideLines/2 }
		around = append(around, slices.DeleteFunc(cut(slide{path: h.Path, lines: lines, made: i}), isStub)...)
	}
	some := func(all []slide, n int) []slide {
		random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
		return all[:min(len(all), max(n, 1))]
	}
	return slices.Concat(touched, some(quiet, len(touched)/3), some(around, len(touched)))
}

func cut(whole slide) (slides []slide) {
	for start := whole.lines.Start; start < whole.lines.End; start += slideLines {
		s := whole
		s.lines = text.Span{Start: start, End: min(start+slideLines, whole.lines.End)}
		slides = append(slides, s)
	}
	return slides
}

// touches reports whether a hunk changes a line of a window, or inserts at one of its gaps.
func (s slide) touches(h replay.Hunk) bool {
	lines := text.Span{Start: h.Start, End: h.End}
	return h.Path == s.path && (lines.Overlaps(s.lines) || lines.Empty() && s.lines.Contains(lines))
}

// priorsOf returns the hunks to make before a window is labelled, and where its lines are then. Beside any that the
// window lies around, they are those outside it that BM25 ranks highest for it. The best comes last.
func priorsOf(s slide, hunks []replay.Hunk, before map[string]string) (priors []int, lines text.Span) {
	content := before[s.path]
	placed := slices.Clone(hunks) // in the text in which the window's lines are counted
	if s.made >= 0 {
		content = text.Apply(content, hunks[s.made].Change(text.SplitLines(content)))
		placed = slices.Insert(replay.Without(hunks, s.made), s.made, hunks[s.made])
		priors = append(priors, s.made)
	}
	var outside []int
	var documents []string
	for i, h := range hunks {
		if i != s.made && !s.touches(placed[i]) {
			old := text.SplitLines(before[h.Path])[h.Start:h.End]
			outside = append(outside, i)
			documents = append(documents, strings.Join(slices.Concat(old, h.New), ""))
		}
	}

	lines = s.lines
	ranked := protocol.RankByBM25(strings.Join(text.SplitLines(content)[lines.Start:lines.End], ""), documents)
	for _, rank := range ranked[:min(len(ranked), priorHunks-len(priors))] {
		priors = append(priors, outside[rank])
		if h := placed[outside[rank]]; h.Path == s.path && h.End <= s.lines.Start {
			lines = lines.Shift(len(h.New) - (h.End - h.Start))
		}
	}
	slices.Reverse(priors)
	return priors, lines
}

// labelSlide has the locator read the one or two of its own windows that hold some lines and the gap below them.
func (r *rehearsal) labelSlide(
	scene feature.Scene, path string, lines text.Span, remaining []replay.Hunk,
) (window protocol.Window, err error) {
	first := lines.Start / feature.Stride * feature.Stride
	var own []feature.Window
	for start := first; start <= lines.End; start += feature.Stride {
		own = append(own, feature.Window{Path: path, Start: start})
	}
	// With no edit the locator is never asked, so it finds nothing.
	chances := make([]float32, len(own)*feature.Stride*feature.LineOutputs)
	if survey := feature.NewSurvey(scene); len(survey.Windows) > 0 {
		if chances, err = r.models.Locator.Run(survey.Rows(own)); err != nil {
			return window, err
		}
	}
	labels := labelFile(scene.Snapshot.File(path).Text, hunksIn(path, remaining))
	for at := lines.Start; at <= lines.End; at++ {
		said, truth := chances[(at-first)*feature.LineOutputs:], labels[at*labelWidth:]
		window.Gaps = append(window.Gaps, protocol.Position{Truth: int(truth[gapLabel]), Chances: [3]float32(said[3:])})
		if at < lines.End {
			line := protocol.Position{Truth: int(truth[lineLabel]) - 1, Chances: [3]float32(said)}
			window.Lines = append(window.Lines, line)
		}
	}
	return window, nil
}
