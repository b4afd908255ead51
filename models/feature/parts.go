package feature

import (
	_ "embed"
	"sort"
	"strconv"
	"strings"
	"sync"
)

// partsFile lists the words that names are commonly made of, in order, each with a weight that grows with its use.
// `mine parts` makes it.
//
//go:embed parts.txt
var partsFile string

// commonParts tells a word that has been typed to its end from the beginning of one: order from orde.
var commonParts = sync.OnceValue(func() partList {
	list := partList{sums: []float64{0}}
	for line := range strings.Lines(partsFile) {
		part, field, _ := strings.Cut(strings.TrimSpace(line), " ")
		weight, _ := strconv.ParseFloat(field, 64) // the file is ours
		list.parts = append(list.parts, part)
		list.sums = append(list.sums, list.sums[len(list.sums)-1]+weight)
	}
	return list
})

type partList struct {
	parts []string
	sums  []float64 // of the weights of the parts before each
}

// weights returns the weight of a part, and that of all the longer ones that begin with it.
func (l partList) weights(part string) (own, longer float64) {
	first := sort.SearchStrings(l.parts, part)
	end := sort.SearchStrings(l.parts, part+"\xff")
	if first < end && l.parts[first] == part {
		own = l.sums[first+1] - l.sums[first]
	}
	return own, l.sums[end] - l.sums[first] - own
}
