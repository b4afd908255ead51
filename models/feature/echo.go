package feature

import (
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file tells the ranker how far a candidate echoes the user's edits, whatever its source: whether the runs of
// tokens that it removes are ones that they removed, and those that it brings in ones that they brought in.

const (
	// Runs of up to this many tokens are compared.
	longestRun   = 3
	echoMeasures = 9 * longestRun
)

// A shift is the runs of tokens of one length that only the old side of a change has, and only the new.
type shift struct{ gone, come map[uint32]bool }

func shiftsOf(before, after string) (shifts [longestRun]shift) {
	was := text.LexAll(firstLines(before))
	is := text.LexAll(firstLines(after))
	for i := range shifts {
		gone, come := runsOf(was, i+1), runsOf(is, i+1)
		for run := range gone {
			if come[run] {
				delete(gone, run)
				delete(come, run)
			}
		}
		shifts[i] = shift{gone: gone, come: come}
	}
	return shifts
}

// runsOf returns the hashes of all runs of n tokens. They may reach beyond both ends, so that those count too.
func runsOf(tokens []text.Token, n int) map[uint32]bool {
	runs := map[uint32]bool{}
	for start := 1 - n; start < len(tokens) && len(tokens) > 0; start++ {
		var run uint32
		for _, token := range tokens[max(start, 0):min(start+n, len(tokens))] {
			run = mix(run, hash(token.Text))
		}
		runs[run] = true
	}
	return runs
}

// echoes holds the shifts of each edit.
type echoes [][longestRun]shift

func echoesOf(edits []*edit) echoes {
	all := make(echoes, len(edits))
	for i, e := range edits {
		all[i] = shiftsOf(e.Before, e.After)
	}
	return all
}

func (e echoes) describe(content string, c suggest.Scored) []float64 {
	if !c.HasText() || !c.Lines.Contains(c.Span) {
		return nil
	}
	before := c.Lines.In(content)
	after := text.Apply(before, text.Change{Span: c.Shift(-c.Lines.Start), Text: c.Text})
	var values []float64
	for n, own := range shiftsOf(before, after) {
		var bestGone, bestCome, bestWhole, bestCovered, undone float64
		var alike, whole int
		for _, edit := range e {
			gone, come := shared(own.gone, edit[n].gone), shared(own.come, edit[n].come)
			echoed := share(gone+come, len(own.gone)+len(own.come))
			bestGone = max(bestGone, share(gone, len(own.gone)))
			bestCome = max(bestCome, share(come, len(own.come)))
			bestWhole = max(bestWhole, echoed)
			bestCovered = max(bestCovered, share(gone+come, len(edit[n].gone)+len(edit[n].come)))
			reversed := shared(own.gone, edit[n].come) + shared(own.come, edit[n].gone)
			undone = max(undone, share(reversed, len(own.gone)+len(own.come)))
			alike += int(yes(echoed >= 0.5))
			whole += int(yes(echoed == 1))
		}
		values = append(values, count(len(own.gone)), count(len(own.come)),
			bestGone, bestCome, bestWhole, bestCovered, undone, count(alike), count(whole))
	}
	return values
}

func shared(a, b map[uint32]bool) (n int) {
	for run := range a {
		n += int(yes(b[run]))
	}
	return n
}
