package ghost

import (
	"cmp"
	"slices"

	"github.com/ensue-lsp/ensue/models/trees"
)

// maxLikely is how many candidates are chosen for their evidence, beside those that are always considered.
const maxLikely = 7

// A Candidate is a token that may come next in a draft.
type Candidate struct {
	Text string
	// Existing says that it is the token that already stands next after the cursor.
	Existing bool
	// Ends says that the draft has run into the user's own text. Only closing brackets and quotes are taken into it.
	Ends     bool
	Features []float32

	id                    symbolID
	layout                layout
	inFile                bool
	carriers              []int
	score                 float32
	voteShare, lineShapes float32
	origin                origin
}

// ranked is a token's evidence beside that of the others.
type ranked struct {
	*evidence
	prior float32
	rival float32 // the highest prior of another token
	rank  int
}

// Candidates returns the tokens that may come next, with the features of the token model.
func (d *Draft) Candidates() []Candidate {
	sum := d.gatherEvidence()
	var all []ranked
	for i := range d.evidence {
		e := &d.evidence[i]
		s := &d.corpus.symbols[e.id]
		if d.allows(s.text) && (!s.isWord || e.projectOrder > 0 || d.isKnown(e.id)) {
			all = append(all, ranked{evidence: e, prior: prior(e, &sum)})
		}
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return cmp.Compare(b.prior, a.prior) })

	var state trees.Row
	d.describeState(&state, &sum)
	var candidates []Candidate
	for rank, r := range all {
		if rank >= maxLikely && !r.forced {
			continue
		}
		r.rank = rank
		if rank > 0 {
			r.rival = all[0].prior
		} else if len(all) > 1 {
			r.rival = all[1].prior
		}
		c := d.newCandidate(r.evidence, &sum)
		f := trees.Row{Values: append(make([]float32, 0, 2*len(state.Values)+32), state.Values...)}
		d.describeCandidate(&f, c, r, &sum)
		c.Features = f.Values
		candidates = append(candidates, c)
	}
	return candidates
}

func (d *Draft) newCandidate(e *evidence, sum *totals) Candidate {
	c := Candidate{
		Text:       d.corpus.symbols[e.id].text,
		id:         e.id,
		layout:     e.layout,
		inFile:     e.inFile,
		carriers:   e.carriers,
		score:      e.score,
		voteShare:  share(e.vote, sum.vote),
		lineShapes: e.lineShapes,
		origin:     d.corpus.origins[e.position],
	}
	c.Existing = d.exists(c.Text)
	c.Ends = c.Existing && !isCloser(c.Text) && c.Text != d.nesting.quote
	return c
}

// prior is a rough mixture of the evidence. It chooses the tokens that the model sees, and is one of its features.
func prior(e *evidence, sum *totals) float32 {
	p := share(e.vote, sum.vote) + share(e.nearVote, sum.nearVote) + share(e.nearBigram, sum.nearBigram)/2
	for order := range e.local {
		p += e.local[order] / (sum.local[order] + 1) / 3
	}
	for order := range e.project {
		p += e.project[order] / (sum.project[order] + 1) / 3
	}
	return p + 2*share(e.usage, sum.usage) + e.displaced/50
}

func share(part, whole float32) float32 {
	if whole == 0 {
		return 0
	}
	return part / whole
}
