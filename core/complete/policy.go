package complete

import "github.com/ensue-lsp/ensue/models/ghost"

// A Policy says how sure a text must be, and what an accept is worth.
type Policy struct {
	Line      float64 // the least probability of a text that stays on the cursor's line
	NextLine  float64 // ... of one that goes on to the next line
	MoreLines float64 // ... of a longer one
	Explicit  float64 // ... of a text of up to one line break that the user asked for

	AcceptCost float64 // the cost of the key that accepts a text, in tokens
	OpenCost   float64 // ... and of each bracket or string that the text leaves for the user to close
	// WholeLine is what a text gains, in tokens, by reaching the end of a line: it reads as one statement.
	WholeLine float64
}

// DefaultPolicy is tuned with `make score-ghost`.
var DefaultPolicy = Policy{
	Line: 0.3, NextLine: 0.35, MoreLines: 0.6, Explicit: 0.1,
	AcceptCost: 1.5, OpenCost: 1.5, WholeLine: 3,
}

// choose returns the place at which to end a draft: the one that is expected to save the most.
//
// A longer text saves more if it is right, but one wrong token loses all of it. After an accept the editor asks again,
// so the rest of the draft can be offered then, for the price of another key. It therefore pays to stop just before a
// doubtful token.
func (p Policy) choose(options []ghost.Option, explicit bool) (ghost.Option, bool) {
	// later[i] is what the rest of the draft is expected to save if the first text ends with options[i].
	later := make([]float64, len(options))
	bestAfter := func(accepted ghost.Option, first int) (best int, saving float64) {
		best = -1
		for i := first; i < len(options); i++ {
			option := options[i]
			if option.Probability < accepted.Probability*p.threshold(option.Lines-accepted.Lines, explicit) {
				continue
			}
			s := option.Probability*p.worth(option, accepted) + later[i]
			if s > saving && (first > 0 || endsWell(option)) {
				best, saving = i, s
			}
		}
		return best, saving
	}
	for i := len(options) - 1; i >= 0; i-- {
		_, later[i] = bestAfter(options[i], i+1)
	}
	best, _ := bestAfter(ghost.Option{Probability: 1}, 0)
	if best < 0 {
		return ghost.Option{}, false
	}
	return options[best], true
}

// worth returns how many tokens an option saves, if it is right, after a shorter one was accepted. It is never quite
// zero, since completing a single word saves keys too.
func (p Policy) worth(option, accepted ghost.Option) float64 {
	tokens := float64(option.Tokens - accepted.Tokens)
	worth := tokens - p.AcceptCost - p.OpenCost*float64(option.Open)
	if option.EndsLine {
		worth += p.WholeLine
	}
	return max(worth, tokens/20)
}

// endsWell reports whether a text is a part of one line, or ends with a whole line. A line with the first few tokens of
// another after it is hard to read.
func endsWell(option ghost.Option) bool {
	return option.EndsLine || option.Lines == 0 || option.Lines == 1 && beginsOnNextLine(option.Change.Text)
}

func (p Policy) threshold(lineBreaks int, explicit bool) float64 {
	switch {
	case lineBreaks > 1:
		return p.MoreLines
	case explicit:
		return p.Explicit
	case lineBreaks == 1:
		return p.NextLine
	}
	return p.Line
}
