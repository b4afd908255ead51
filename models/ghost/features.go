package ghost

import (
	"sync"

	"github.com/ensue-lsp/ensue/models/trees"
)

func number(b bool) float32 {
	if b {
		return 1
	}
	return 0
}

// Layouts returns the layouts of the token model and of the filter.
var Layouts = sync.OnceValues(func() (token, filter trees.Layout) {
	d := NewDraft(&Context{})
	token = trees.LayoutOf(func(f *trees.Row) {
		d.describeState(f, &totals{})
		d.describeCandidate(f, Candidate{}, ranked{evidence: &evidence{}}, &totals{})
	})
	filter = trees.LayoutOf(func(f *trees.Row) { d.describeOption(f, &path{}, lookahead{}) })
	return token, filter
})
