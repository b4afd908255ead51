package main

import (
	"math"
	"slices"
	"strings"
)

// This file boosts small trees on what the linear weights leave unexplained, which is how clues act together.

const (
	treeCount = 120
	treeDepth = 4
	shrinkage = 0.06
	// A leaf must rest on this much evidence, counted as the sum of p(1-p), and is drawn to zero as if by as much again.
	leastEvidence = 8.0
	maxBins       = 16
	// Guesses with lower odds are far from being shown, and are left to the linear weights.
	leastOdds = -5
)

// A node adds to the odds, or else leads on by whether a clue is above a value.
type node struct {
	Clue string  `json:"clue,omitempty"`
	Over float64 `json:"over,omitempty"`
	No   *node   `json:"no,omitempty"`
	Yes  *node   `json:"yes,omitempty"`
	Add  float64 `json:"add,omitempty"`
}

// A column is one clue of all rows, each value as the number of cuts below it.
type column struct {
	name string
	cuts []float64
	bins []uint8
}

type row struct {
	sample
	odds, slope, curve float64
}

func newColumn(name string, values []float64) column {
	c := column{name: name, bins: make([]uint8, len(values))}
	sorted := slices.Sorted(slices.Values(values))
	// Most values are the least one, so the cuts are spread over the others.
	others := slices.DeleteFunc(slices.Clone(sorted), func(v float64) bool { return v == sorted[0] })
	c.cuts = []float64{sorted[0]}
	for i := 1; i < maxBins && len(others) > 0; i++ {
		c.cuts = append(c.cuts, others[i*len(others)/maxBins])
	}
	c.cuts = slices.Compact(c.cuts)
	for i, v := range values {
		bin, _ := slices.BinarySearch(c.cuts, v)
		c.bins[i] = uint8(bin)
	}
	return c
}

// boost returns the trees that correct the odds which weights give. They read
// each clue, each way as "way.always", and those odds as "odds".
func (d *dataset) boost(weights []float64) []*node {
	var rows []row
	for _, s := range d.samples {
		if odds := s.odds(weights); odds > leastOdds {
			rows = append(rows, row{sample: s, odds: odds})
		}
	}
	if len(rows) == 0 {
		return nil
	}
	values, odds, all := make([][]float64, len(d.names)), make([]float64, len(rows)), make([]int, len(rows))
	for i, name := range d.names {
		if !strings.Contains(name, ".") || strings.HasSuffix(name, ".always") {
			values[i] = make([]float64, len(rows))
		}
	}
	for n, r := range rows {
		odds[n], all[n] = math.Round(100*r.odds)/100, n
		for k, i := range r.features {
			if values[i] != nil {
				values[i][n] = r.values[k]
			}
		}
	}
	columns := []column{newColumn("odds", odds)}
	for i, v := range values {
		if v != nil {
			columns = append(columns, newColumn(d.names[i], v))
		}
	}
	trees := make([]*node, treeCount)
	for t := range trees {
		for n := range rows {
			r := &rows[n]
			p := 1 / (1 + math.Exp(-r.odds))
			r.slope, r.curve = r.weight*(r.target-p), r.weight*p*(1-p)
		}
		// Each tree sees every other clue, in turns, so that no one clue decides all.
		var seen []column
		for i, c := range columns {
			if (i>>(t%5)+t/5)%2 == 0 {
				seen = append(seen, c)
			}
		}
		trees[t] = grow(rows, seen, all, treeDepth)
	}
	return trees
}

// grow returns the tree for some rows, and adds its leaves to their odds.
func grow(rows []row, columns []column, members []int, depth int) *node {
	var slope, curve float64
	for _, n := range members {
		slope, curve = slope+rows[n].slope, curve+rows[n].curve
	}
	worth := func(slope, curve float64) float64 { return slope * slope / (curve + leastEvidence) }
	best, bestColumn, bestCut := worth(slope, curve)+1, -1, 0
	for i := 0; i < len(columns) && depth > 0; i++ {
		var slopes, curves [maxBins + 1]float64
		for _, n := range members {
			bin := columns[i].bins[n]
			slopes[bin], curves[bin] = slopes[bin]+rows[n].slope, curves[bin]+rows[n].curve
		}
		var s, c float64
		for cut := range columns[i].cuts {
			s, c = s+slopes[cut], c+curves[cut]
			if w := worth(s, c) + worth(slope-s, curve-c); w > best && min(c, curve-c) >= leastEvidence {
				best, bestColumn, bestCut = w, i, cut
			}
		}
	}
	if bestColumn < 0 {
		leaf := &node{Add: math.Round(1000*shrinkage*slope/(curve+leastEvidence)) / 1000}
		for _, n := range members {
			rows[n].odds += leaf.Add
		}
		return leaf
	}
	c := columns[bestColumn]
	var no, yes []int
	for _, n := range members {
		if int(c.bins[n]) > bestCut {
			yes = append(yes, n)
		} else {
			no = append(no, n)
		}
	}
	return &node{Clue: c.name, Over: c.cuts[bestCut], No: grow(rows, columns, no, depth-1), Yes: grow(rows, columns, yes, depth-1)}
}
