package trees

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// A Row collects a model's input. Each value is added with its name, so the layout of a row is defined by the code that
// computes it. The zero value is ready for use.
type Row struct {
	Values []float32
	names  *[]string // nil unless the layout is being read
}

// Add appends a feature.
func (r *Row) Add(name string, value float32) {
	r.Values = append(r.Values, value)
	if r.names != nil {
		*r.names = append(*r.names, name)
	}
}

// AddInt appends a count.
func (r *Row) AddInt(name string, value int) { r.Add(name, float32(value)) }

// AddBool appends 1 or 0.
func (r *Row) AddBool(name string, value bool) {
	if value {
		r.Add(name, 1)
	} else {
		r.Add(name, 0)
	}
}

// AddAll appends features whose names differ by their index.
func (r *Row) AddAll(name string, values []float32) {
	r.Values = append(r.Values, values...)
	r.nameEach(name, len(values))
}

// AddShares appends each part divided by its whole, or 0 for a whole of 0.
func (r *Row) AddShares(name string, parts, wholes []float32) {
	for i, part := range parts {
		var share float32
		if wholes[i] != 0 {
			share = part / wholes[i]
		}
		r.Values = append(r.Values, share)
	}
	r.nameEach(name, len(parts))
}

func (r *Row) nameEach(name string, count int) {
	for i := 0; r.names != nil && i < count; i++ {
		*r.names = append(*r.names, fmt.Sprintf("%s_%d", name, i))
	}
}

// A Layout names a model's features in their order.
type Layout struct {
	Features []string `json:"features"`
	Hash     string   `json:"hash"`
}

// LayoutOf returns the layout of the rows that a function fills.
func LayoutOf(fill func(*Row)) Layout {
	var names []string
	fill(&Row{names: &names})
	sum := sha256.Sum256([]byte(strings.Join(names, "\n")))
	return Layout{Features: names, Hash: fmt.Sprintf("%x", sum[:8])}
}
