package ghost

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"sync"
)

// features collects one row of a model's input. Each value is added with its name, so the layout of a row is defined
// by the code that computes it.
type features struct {
	values []float32
	names  *[]string // nil unless the layout is being read
}

func (f *features) add(name string, value float32) {
	f.values = append(f.values, value)
	if f.names != nil {
		*f.names = append(*f.names, name)
	}
}

func (f *features) addInt(name string, value int) { f.add(name, float32(value)) }

func (f *features) addBool(name string, value bool) { f.add(name, number(value)) }

func (f *features) addAll(name string, values []float32) {
	f.values = append(f.values, values...)
	f.nameEach(name, len(values))
}

func (f *features) addShares(name string, parts, wholes []float32) {
	for i, part := range parts {
		f.values = append(f.values, share(part, wholes[i]))
	}
	f.nameEach(name, len(parts))
}

func (f *features) nameEach(name string, count int) {
	for i := 0; f.names != nil && i < count; i++ {
		*f.names = append(*f.names, fmt.Sprintf("%s_%d", name, i))
	}
}

func number(b bool) float32 {
	if b {
		return 1
	}
	return 0
}

// A Layout names a model's features in their order.
type Layout struct {
	Features []string `json:"features"`
	Hash     string   `json:"hash"`
}

func newLayout(names []string) Layout {
	sum := sha256.Sum256([]byte(strings.Join(names, "\n")))
	return Layout{Features: names, Hash: fmt.Sprintf("%x", sum[:8])}
}

// Layouts returns the layouts of the token model and of the filter.
var Layouts = sync.OnceValues(func() (token, filter Layout) {
	d := NewDraft(&Context{})
	var tokenNames, filterNames []string
	f := features{names: &tokenNames}
	d.describeState(&f, &totals{})
	d.describeCandidate(&f, Candidate{}, ranked{evidence: &evidence{}}, &totals{})
	d.describeOption(&features{names: &filterNames}, &path{}, lookahead{})
	return newLayout(tokenNames), newLayout(filterNames)
})
