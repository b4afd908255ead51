package clone

import (
	_ "embed"
	"encoding/json"
	"math"
	"slices"
	"strings"
)

// The model is fitted to real commits by models/fit, which describes its form.
//
//go:embed model.json
var modelJSON []byte

// treesFrom is the odds above which the trees were fitted.
const treesFrom = -5

// On the commits kept for tuning, sites in other files are right more often than
// the model says, and loose matches in the example's own file less often.
const (
	elsewhereCorrection = 0.5
	nearbyCorrection    = -0.5
)

// A node of a tree adds to the odds, or else leads on by whether a clue is above a value.
type node struct {
	Clue    string
	Over    float64
	No, Yes *node
	Add     float64
	read    func(s *site, odds float64) float64
}

// link makes each node read its clue. One that the code no longer has is a mistake of the build.
func (n *node) link() {
	if n.Clue == "" {
		return
	}
	w, c := slices.Index(wayNames, strings.TrimSuffix(n.Clue, ".always")), slices.Index(clueNames[:], n.Clue)
	switch {
	case n.Clue == "odds":
		n.read = func(_ *site, odds float64) float64 { return odds }
	case w >= 0:
		n.read = func(s *site, _ float64) float64 { return yes(s.way == way(w)) }
	case c >= 0:
		n.read = func(s *site, _ float64) float64 { return rounded(s.clues[c]) }
	default:
		panic("model.json has the unknown clue " + n.Clue)
	}
	n.No.link()
	n.Yes.link()
}

var weights, trees = func() (table [wayCount]clues, trees []*node) {
	var model struct {
		Weights map[string]map[string]float64
		Trees   []*node
	}
	if err := json.Unmarshal(modelJSON, &model); err != nil {
		panic("model.json: " + err.Error())
	}
	for w := range table {
		for c, name := range clueNames {
			table[w][c] = model.Weights[wayNames[w]][name]
		}
	}
	for _, tree := range model.Trees {
		tree.link()
	}
	return table, model.Trees
}()

// odds is the logarithm of the odds by the weights alone, which is enough to sort sites out.
func (s *site) odds() float64 {
	sum := weights[s.way][always]
	for i, value := range s.clues {
		sum += weights[s.way][i] * value
	}
	return sum
}

// chance is that of the user making the change.
func (s *site) chance() float64 {
	odds := s.odds()
	sum := odds
	for i := 0; i < len(trees) && odds > treesFrom; i++ {
		n := trees[i]
		for n.read != nil {
			if n.read(s, odds) > n.Over {
				n = n.Yes
			} else {
				n = n.No
			}
		}
		sum += n.Add
	}
	switch {
	case s.clues[sameFile] == 0:
		sum += elsewhereCorrection
	case s.way == byTemplate || s.way == byRemnant:
		sum += nearbyCorrection
	}
	return 1 / (1 + math.Exp(-sum))
}
