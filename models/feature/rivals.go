package feature

import (
	"slices"

	"github.com/ensue-lsp/ensue/core/suggest"
)

// This file tells the ranker how a candidate stands among the others of its run.

const (
	rivalMeasures = 25
	// A candidate is compared with this many others, the likeliest.
	maxRivals = 200
	// From this confidence a source takes its candidate for plausible.
	plausible = 0.3
)

// A field is all the candidates of a run.
type field struct {
	// rivals leaves out the locator's, whose labels the ranker reads anyway.
	rivals []suggest.Scored
	// texts and places are the confidences of the other sources' candidates and of the locator's, rising.
	texts, places []float64
	groups        map[group]int
}

type group struct{ source, name string }

func fieldOf(candidates []suggest.Scored) *field {
	f := &field{groups: map[group]int{}}
	for _, c := range candidates {
		f.groups[group{c.Source, c.Group}]++
		if c.Source == suggest.SourceLocator {
			f.places = append(f.places, c.Prior)
			continue
		}
		f.texts = append(f.texts, c.Prior)
		if len(f.rivals) < maxRivals {
			f.rivals = append(f.rivals, c)
		}
	}
	slices.Sort(f.texts)
	slices.Sort(f.places)
	return f
}

// A standing is what the rivals of a candidate say about it. Each chance is that of the likeliest such rival.
type standing struct {
	agreeing, agreeingHere int // other sources with the same change, and with any for the same lines
	agreeingChance         float64
	deducedHere            bool
	// here, beside and inFile are for other changes: of the same lines, of the next ones, and of the rest of the file.
	here, beside, inFile float64
	// twins put the same text for as many bytes somewhere else.
	twins, twinsInFile, twinsPassed, twinsAbove int
	twinChance                                  float64
	// kin have the same source and cause.
	kin, betterKin int
	passes         int
}

func (f *field) standingOf(c *suggest.Scored) standing {
	var s standing
	for i := range f.rivals {
		rival := &f.rivals[i]
		s.passes = max(s.passes, rival.Passes)
		if rival.Change == c.Change {
			if rival.Source != c.Source {
				s.agreeing++
				s.agreeingChance = max(s.agreeingChance, rival.Prior)
			}
			continue
		}
		if rival.Source == c.Source && rival.Cause == c.Cause {
			s.kin++
			s.betterKin += int(yes(rival.Prior > c.Prior))
		}
		if rival.Text == c.Text && rival.Len() == c.Len() && rival.Source == c.Source {
			s.addTwin(c, rival)
		}
		if rival.Path == c.Path {
			s.addNeighbour(c, rival)
		}
	}
	return s
}

func (s *standing) addTwin(c, twin *suggest.Scored) {
	s.twins++
	s.twinsInFile += int(yes(twin.Path == c.Path))
	s.twinsAbove += int(yes(twin.Path == c.Path && twin.Start < c.Start))
	s.twinsPassed += int(yes(twin.Passes > 0))
	s.twinChance = max(s.twinChance, twin.Prior)
}

func (s *standing) addNeighbour(c, other *suggest.Scored) {
	switch {
	case other.Lines.Overlaps(c.Lines) || other.Lines == c.Lines:
		s.here = max(s.here, other.Prior)
		s.agreeingHere += int(yes(other.Source != c.Source))
		s.deducedHere = s.deducedHere || other.Kind == suggest.Deduction
	case other.Lines.Touches(c.Lines):
		s.beside = max(s.beside, other.Prior)
	default:
		s.inFile = max(s.inFile, other.Prior)
	}
}

func (f *field) describe(c suggest.Scored) []float64 {
	peers := f.texts
	if c.Source == suggest.SourceLocator {
		peers = f.places
	}
	atLeast := func(chances []float64, least float64) float64 {
		weaker, _ := slices.BinarySearch(chances, least)
		return count(len(chances) - weaker)
	}
	best := func(chances []float64) float64 {
		if len(chances) == 0 {
			return 0
		}
		return odds(chances[len(chances)-1])
	}
	s := f.standingOf(&c)
	return []float64{
		yes(c.Group != "") * count(f.groups[group{c.Source, c.Group}]),
		atLeast(peers, c.Prior*1.001), count(len(f.texts)), atLeast(f.texts, plausible), best(f.texts), best(f.places),
		count(max(s.agreeing, c.Agreeing)), odds(s.agreeingChance), count(s.agreeingHere), yes(s.deducedHere),
		odds(s.here), odds(s.beside), odds(s.inFile), (odds(c.Prior)-odds(s.here))/2 + 4,
		count(s.twins), count(s.twinsInFile), count(s.twinsAbove), count(s.twinsPassed), odds(s.twinChance),
		count(s.twins - s.twinsInFile), count(s.kin), count(s.betterKin), count(s.passes),
		atLeast(f.places, plausible), (odds(c.Prior)-best(peers))/2 + 4,
	}
}
