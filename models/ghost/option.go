package ghost

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/models/trees"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	maxTokens = 64
	maxLines  = 6
	// minPathProbability ends a draft that the filter would not show any more of.
	minPathProbability = 0.12
)

// An Option is a text that could be shown: the likeliest draft, cut after one of its tokens.
type Option struct {
	// Change begins at the cursor. It replaces nothing, or closing brackets and quotes that its text has too.
	Change text.Change
	// Tokens is how many tokens it writes or completes, and Lines how many line breaks it has.
	Tokens, Lines int
	// Open is how many round or square brackets and strings it begins and does not end.
	Open int
	// EndsLine says that nothing more is expected on its last line.
	EndsLine bool
	// Probability is the filter's estimate that it is what the user will type.
	Probability float64
	Features    []float32
}

// A path sums up the tokens of a draft so far.
type path struct {
	probability, first, last, least float32
	tokens, words, carried          int
	fromEdits                       int
	// agreement and lineShapes are the least vote share and the fewest lines of the same shape that a token has had.
	agreement, lineShapes float32
	scores                float32
	startsWithBreak       bool
	prefix                int
	lastClass             int
	// open is the depth of the nesting at its lowest, so the brackets above it are the draft's own.
	open      int
	ownString bool
}

// lookahead is what the token model expects after a cut.
type lookahead struct {
	next      Candidate
	best      float32
	lineBreak float32
	existing  float32
}

// Options writes the likeliest draft at the cursor, and returns each place where it could end, the shortest first.
func (m *Model) Options(c *Context) []Option {
	d := NewDraft(c)
	if d == nil {
		return nil
	}
	p := path{
		probability: 1, least: 1, agreement: 1, lineShapes: farAway,
		prefix: len(d.prefix), open: len(d.nesting.open),
	}
	var options []Option
	isNew := false // the last token has added text
	for !d.isLooping() {
		ahead := m.look(d)
		if isNew {
			if option, ok := d.cut(&p, ahead); ok {
				options = append(options, option)
			}
		}
		isTooLong := d.steps >= maxTokens || d.nesting.line-d.startLine >= maxLines
		if isTooLong || ahead.next.Ends || p.probability*ahead.best < minPathProbability {
			break
		}
		// A closing bracket that is there already adds nothing to a text, unless the text has moved it to another line.
		staysInPlace := ahead.next.Existing && d.nesting.line == d.startLine
		isNew = ahead.next.Text != LineBreak && ahead.next.Text != d.prefix && !staysInPlace
		p.extend(d, ahead)
	}
	if m.filter != nil {
		for i := range options {
			options[i].Probability = float64(m.filter.Probability(options[i].Features))
		}
	}
	return options
}

// isLooping reports whether the draft is writing its previous line again, which it would do for ever.
func (d *Draft) isLooping() bool {
	line := lastLine(d.history)
	if d.nesting.line == d.startLine || len(line) < 3 || len(line) == len(d.history) {
		return false
	}
	return slices.Equal(line, lastLine(d.history[:len(d.history)-len(line)-1]))
}

func (m *Model) look(d *Draft) lookahead {
	var ahead lookahead
	for _, c := range d.Candidates() {
		probability := m.quickProbability(c.Features)
		if probability > ahead.best {
			ahead.next, ahead.best = c, probability
		}
		if c.Text == LineBreak {
			ahead.lineBreak = probability
		}
		if c.Existing {
			ahead.existing = probability
		}
	}
	return ahead
}

// extend appends the likeliest token to a draft.
func (p *path) extend(d *Draft, ahead lookahead) {
	c := ahead.next
	p.probability *= ahead.best
	p.last, p.least = ahead.best, min(p.least, ahead.best)
	p.lastClass = classOf(c.Text)
	if c.Text == LineBreak && len(d.written) == 0 {
		p.startsWithBreak = true
	}
	if c.Text != LineBreak && c.Text != d.prefix && !c.Existing {
		if p.tokens++; p.tokens == 1 {
			p.first = p.probability
		}
		p.scores += c.score
		p.agreement, p.lineShapes = min(p.agreement, c.voteShare), min(p.lineShapes, c.lineShapes)
		p.words += int(number(text.IsWord(c.Text)))
		p.carried += int(number(len(c.carriers) > 0))
		p.fromEdits += int(number(c.origin == fromEdit))
	}
	wasInString := d.nesting.quote != ""
	d.Append(c)
	p.open = min(p.open, len(d.nesting.open))
	p.ownString = d.nesting.quote != "" && (p.ownString || !wasInString)
}

// cut returns the draft as it is, if it can end there.
func (d *Draft) cut(p *path, ahead lookahead) (Option, bool) {
	written, ok := d.fitted(ahead)
	if !ok || p.tokens == 0 {
		return Option{}, false
	}
	cursor := d.context.Cursor
	var f trees.Row
	d.describeOption(&f, p, ahead)
	return Option{
		Change:   text.Change{Span: text.Span{Start: cursor, End: cursor + d.takenBytes}, Text: written},
		Tokens:   p.tokens,
		Lines:    d.nesting.line - d.startLine,
		Open:     d.leftOpen(p),
		EndsLine: ahead.next.Text == LineBreak,
		Features: f.Values,
	}, true
}

const operatorCharacters = "=!<>&|+-*/:?"

// fitted returns the draft's text with the white space that the rest of the line needs before it.
func (d *Draft) fitted(ahead lookahead) (string, bool) {
	written, next := string(d.written), ahead.next
	last := written[max(0, len(written)-1):]
	isHalfOperator := strings.Contains(operatorCharacters, last) && strings.Contains(operatorCharacters, next.Text) &&
		next.layout&spaced == 0
	if isHalfOperator && next.Text != "" {
		return "", false
	}
	if len(d.rest) == 0 {
		return written, true
	}

	after := d.context.Text[d.context.Cursor+d.takenBytes:]
	top, _ := d.nesting.innermost()
	switch {
	case isCloser(d.rest[0].text) && top.line == d.startLine && d.nesting.line > d.startLine:
		// The pair was on one line and now has lines between: its end gets a line too, as when the user breaks it.
		written += text.WithLineEndsOf(d.context.Text, "\n") + top.indent
		return written, d.rest[0].text == "}" || ahead.next.Text == LineBreak
	case text.IsWord(after):
		// Anything but the lead-in to that word would run into it.
		if next.layout&spaced != 0 || text.IsWord(WordBefore(written, len(written))) {
			written += " "
		}
		return written, next.Existing
	case next.Existing && next.layout&spaced != 0 && text.Indent(after) == "":
		return written + " ", true
	}
	return written, true
}

func (d *Draft) leftOpen(p *path) int {
	count := int(number(p.ownString))
	for _, bracket := range d.nesting.open[min(p.open, len(d.nesting.open)):] {
		if openers[bracket.kind] != '{' {
			count++
		}
	}
	return count
}

// describeOption adds the features of the filter.
func (d *Draft) describeOption(f *trees.Row, p *path, ahead lookahead) {
	f.Add("path_probability", p.probability)
	f.Add("first_probability", p.first)
	f.Add("last_probability", p.last)
	f.Add("least_probability", p.least)
	f.Add("next_probability", ahead.best)
	f.Add("line_break_probability", ahead.lineBreak)
	f.Add("existing_probability", ahead.existing)
	f.AddInt("tokens", p.tokens)
	f.AddInt("words", p.words)
	f.Add("least_agreement", p.agreement)
	f.Add("least_line_shapes", p.lineShapes)
	f.AddInt("carried_names", p.carried)
	f.Add("share_from_edits", share(float32(p.fromEdits), float32(p.tokens)))
	f.Add("mean_score", share(p.scores, float32(p.tokens)))
	f.AddInt("lines_written", d.nesting.line-d.startLine)
	f.AddBool("starts_with_break", p.startsWithBreak)
	f.AddInt("prefix_length", p.prefix)
	f.AddInt("last_class", p.lastClass)
	f.AddInt("left_open", d.leftOpen(p))
	f.AddInt("bytes_replaced", d.takenBytes)
	d.describePlace(f)
}
