package replay

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
)

// A Share counts how often something held.
type Share struct{ Held, Of int }

func (s *Share) count(held bool) {
	if s.Of++; held {
		s.Held++
	}
}

func (s Share) percent() float64 { return math.Round(1000*float64(s.Held)/float64(s.Of)) / 10 }

func (s Share) String() string {
	if s.Of == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f", s.percent())
}

// MarshalJSON gives a percentage, or null for a share of nothing.
func (s Share) MarshalJSON() ([]byte, error) {
	if s.Of == 0 {
		return []byte("null"), nil
	}
	return json.Marshal(s.percent())
}

// Figures are those of one language, or of all.
type Figures struct {
	Language       string  `json:"language"`
	Commits        int     `json:"commits"`
	Steps          int     `json:"steps"`
	Failed         int     `json:"failed"`
	Match1         Share   `json:"match1"`
	Match3         Share   `json:"match3"`
	Match5         Share   `json:"match5"`
	Accept1        Share   `json:"accept1"`
	Accept1Of10    Share   `json:"accept1_of10"`
	Precision      Share   `json:"precision,omitzero"`
	PrecisionAll   Share   `json:"precision_all,omitzero"`
	PrecisionJumps Share   `json:"precision_jumps,omitzero"`
	Noise          Share   `json:"noise,omitzero"`
	NoiseSmall     Share   `json:"noise_small,omitzero"`
	CrossFile      Share   `json:"cross_file,omitzero"`
	MillisP50      float64 `json:"ms_p50"`
	MillisP95      float64 `json:"ms_p95"`
}

// SourceFigures are those of one composition.
type SourceFigures struct {
	Source     string `json:"source"`
	Texts      int    `json:"texts"`
	Right      Share  `json:"right"`
	Exact      Share  `json:"exact"`
	Jumps      int    `json:"jumps"`
	JumpsRight Share  `json:"jumps_right"`
	Accept1    Share  `json:"accept1"` // its part of all steps
}

// A Tally is how many there are of a kind.
type Tally struct {
	Kind  string `json:"kind"`
	Count int    `json:"count"`
}

// A Report is the figures of some commits in one mode.
type Report struct {
	Mode      Mode            `json:"mode"`
	Languages []Figures       `json:"languages"` // the last is all
	Sources   []SourceFigures `json:"sources"`
	Misses    []Tally         `json:"misses"`
	Skipped   []Tally         `json:"skipped"`
	LeftOut   int             `json:"files_left_out"`
	Results   []Result        `json:"-"`
}

// Summarise counts the results of one mode.
func Summarise(mode Mode, results []Result) Report {
	report := Report{Mode: mode, Sources: []SourceFigures{}}
	byLanguage, misses, skipped := map[string][]Result{}, map[string]int{}, map[string]int{}
	for _, r := range results {
		if r.Skipped != "" {
			skipped[string(r.Skipped)]++
			continue
		}
		report.Results, byLanguage[r.Language] = append(report.Results, r), append(byLanguage[r.Language], r)
		report.LeftOut += r.LeftOut
		for _, s := range r.Steps {
			if kind := s.Miss(); kind != "" {
				misses[kind]++
			}
		}
	}
	for _, language := range slices.Sorted(maps.Keys(byLanguage)) {
		report.Languages = append(report.Languages, figuresOf(language, byLanguage[language]))
	}
	all := figuresOf("all", report.Results)
	report.Languages, report.Sources = append(report.Languages, all), append(report.Sources, sourcesOf(report.Results, all.Steps)...)
	report.Misses, report.Skipped = tallies(misses), tallies(skipped)
	return report
}

func tallies(counts map[string]int) []Tally {
	all := []Tally{}
	for kind, n := range counts {
		all = append(all, Tally{kind, n})
	}
	slices.SortFunc(all, func(a, b Tally) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Kind, b.Kind)) })
	return all
}

func figuresOf(language string, results []Result) Figures {
	f := Figures{Language: language, Commits: len(results)}
	var times []float64
	for _, r := range results {
		if f.Steps += max(r.Hunks-1, 0); r.Failure != "" {
			f.Failed++
		}
		for _, s := range r.Steps {
			times = append(times, s.Millis)
			if r.Mode == Live {
				f.countShown(s, r.Hunks <= 2)
			}
		}
		for i := range r.Hunks - 1 {
			var s Step
			if i < len(r.Steps) {
				s = r.Steps[i]
			}
			f.countStep(s, r.Mode)
		}
	}
	if slices.Sort(times); len(times) > 0 {
		f.MillisP50, f.MillisP95 = math.Round(10*times[len(times)/2])/10, math.Round(10*times[len(times)*95/100])/10
	}
	return f
}

func (f *Figures) countStep(s Step, mode Mode) {
	rank := slices.IndexFunc(s.Guesses, func(g Guess) bool { return g.Found })
	f.Match1.count(rank == 0)
	f.Match3.count(0 <= rank && rank < 3)
	f.Match5.count(0 <= rank && rank < 5)
	f.Accept1.count(rank == 0 && s.Guesses[0].Exact)
	f.Accept1Of10.count(rank == 0 && s.Guesses[0].ExactOf10)
	if mode == Live {
		f.CrossFile.count(rank == 0 && s.Guesses[0].Exact && s.Guesses[0].Path != s.Made.Path)
	}
}

func (f *Figures) countShown(s Step, small bool) {
	if i := slices.IndexFunc(s.Guesses, func(g Guess) bool { return !g.Jump }); i >= 0 {
		f.Precision.count(s.Guesses[i].Right)
	}
	for _, g := range s.Guesses {
		if g.Jump {
			f.PrecisionJumps.count(g.Right)
		} else {
			f.PrecisionAll.count(g.Right)
		}
	}
	if s.Next == nil {
		if f.Noise.count(len(s.Guesses) > 0); small {
			f.NoiseSmall.count(len(s.Guesses) > 0)
		}
	}
}

func sourcesOf(results []Result, steps int) []SourceFigures {
	bySource := map[string]SourceFigures{}
	for _, r := range results {
		for _, s := range r.Steps {
			for rank, g := range s.Guesses {
				f := bySource[g.Source]
				if g.Jump {
					f.JumpsRight.count(g.Right)
				} else {
					f.Right.count(g.Right)
					f.Exact.count(g.Exact)
				}
				if rank == 0 && g.Exact {
					f.Accept1.Held++
				}
				f.Source, f.Texts, f.Jumps, f.Accept1.Of = g.Source, f.Right.Of, f.JumpsRight.Of, steps
				bySource[g.Source] = f
			}
		}
	}
	return slices.SortedFunc(maps.Values(bySource), func(a, b SourceFigures) int { return cmp.Compare(a.Source, b.Source) })
}

// Miss says in what way a step fell short, or "" if it did not.
func (s Step) Miss() string {
	switch {
	case s.Next == nil && len(s.Guesses) == 0:
		return ""
	case s.Next == nil:
		return "shown after the last hunk"
	case len(s.Guesses) == 0:
		return "silent before " + s.Next.kind(s.Made)
	}
	switch first := s.Guesses[0]; {
	case first.Exact:
		return ""
	case slices.ContainsFunc(s.Guesses, func(g Guess) bool { return g.ExactOf10 }):
		return "the right text was not first"
	case first.Found && first.Jump:
		return "the right place, without a text"
	case first.Right:
		return "a part of the hunk"
	case first.Found:
		return "the right place, another text"
	}
	return "a wrong place before " + s.Next.kind(s.Made)
}

func (h Hunk) kind(after Hunk) string {
	kind := "a replacement"
	if len(h.Old) == 0 {
		kind = "an insertion"
	} else if len(h.New) == 0 {
		kind = "a deletion"
	}
	if h.Path != after.Path {
		return kind + " in another file"
	}
	return kind
}
