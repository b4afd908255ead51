package cases

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file writes the arm for a new case, where the other arms show how.

func (q *inquiry) suggestArms(g *grownEnum, c coverage, missing []int, b belief) {
	f := c.file
	var names []string
	for _, i := range missing {
		names = append(names, g.names[i])
	}
	where := g.file.Where(g.Cases[missing[0]].Start)
	m := motive{reason: "this switch lacks " + strings.Join(names, ", ") + ", which is new in " + where, cause: g.cause}
	gap, hasGap := gapAfter(f, c.armBefore(missing[0]).Span)
	if !hasGap {
		q.add(sdk.Jump, m, f, text.Change{Span: f.CodeAfter(c.Start).Span}, b)
		return
	}
	var arms draft
	if b != possible {
		arms = c.armsFor(g, missing)
	}
	q.offer(m, f, gap, b, arms)
}

// armsFor returns the arms for some cases, or no lines if only the user can write them.
func (c coverage) armsFor(g *grownEnum, missing []int) draft {
	model, hasModel := c.model(g)
	write, b := c.stubArm, stubbed
	switch {
	case hasModel && c.followsPattern(g, model):
		write, b = c.patternedArm, patterned
	case !hasModel || !c.Exhaustive || c.fallback != nil || c.file.Language.Stubs.Arm == "":
		return draft{}
	}
	var arms strings.Builder
	for _, i := range missing {
		arms.WriteString(c.separator() + text.IndentAt(c.file.Text, model.Start) + write(g, model, i) + "\n")
	}
	return draft{arms.String(), b}
}

// armBefore returns the arm below which that of a case belongs: its neighbour's in the enum, or else the last.
func (c coverage) armBefore(i int) sdk.Arm {
	last := 0
	for _, k := range c.armOf {
		last = max(last, k)
	}
	k := last
	for i--; i >= 0; i-- {
		if neighbour, covered := c.armOf[i]; covered {
			k = neighbour
			break
		}
	}
	for k < last && c.Arms[k].Code == c.Arms[k].End { // it shares the code of the next
		k++
	}
	return c.Arms[k]
}

// separator returns the blank line that the switch has between its arms, if it has one.
func (c coverage) separator() string {
	if len(c.Arms) < 2 || c.Arms[0].End > c.Arms[1].Start {
		return ""
	}
	if between := c.file.Text[c.Arms[0].End:c.Arms[1].Start]; text.IsBlank(between) && strings.Count(between, "\n") > 1 {
		return "\n"
	}
	return ""
}

// model returns the last arm that is for one case alone.
func (c coverage) model(g *grownEnum) (sdk.Arm, bool) {
	for _, arm := range slices.Backward(c.Arms) {
		if len(arm.Labels) == 1 && arm.Code < arm.End && g.caseOf(c.file, arm.Labels[0]) >= 0 {
			return arm, true
		}
	}
	return sdk.Arm{}, false
}

// code returns the code of an arm, with the comma that may follow it.
func (c coverage) code(arm sdk.Arm) string {
	end := arm.End
	if next := c.file.CodeAfter(end); next.In(c.file.Text) == "," {
		end = next.End
	}
	return c.file.Text[arm.Code:end]
}

// respelt returns the code of an arm with the name of another case for that of its own, in every spelling.
func (c coverage) respelt(g *grownEnum, arm sdk.Arm, i int) string {
	own := g.names[g.caseOf(c.file, arm.Labels[0])]
	from, to := text.DifferingParts(text.LowerParts(own), text.LowerParts(g.names[i]))
	code := c.code(arm)
	var changes []text.Change
	for _, t := range text.LexAll(code) {
		if text.IsName(t.Text) {
			changes = append(changes, text.Change{Span: t.Span(), Text: text.Respell(t.Text, from, to)})
		}
	}
	return text.Apply(code, changes...)
}

// followsPattern reports whether all arms differ in the name of their case, and in nothing else.
func (c coverage) followsPattern(g *grownEnum, model sdk.Arm) bool {
	alike := 0
	for i, k := range c.armOf {
		arm := c.Arms[k]
		if arm.Span == model.Span || g.isMarker(i) {
			continue
		}
		respelt := c.respelt(g, model, i)
		if len(arm.Labels) != 1 || respelt == c.code(model) || text.Squeeze(respelt) != text.Squeeze(c.code(arm)) {
			return false
		}
		alike++
	}
	return alike > 0
}

func (c coverage) patternedArm(g *grownEnum, model sdk.Arm, i int) string {
	return c.head(g, model, i) + c.respelt(g, model, i)
}

func (c coverage) stubArm(g *grownEnum, model sdk.Arm, i int) string {
	return c.head(g, model, i) + " " + c.file.Language.Stubs.Arm
}

// head returns the start of an arm for a case, up to its colon or arrow.
func (c coverage) head(g *grownEnum, model sdk.Arm, i int) string {
	f, label := c.file, model.Labels[0]
	written, own := label.In(f.Text), g.names[g.caseOf(f, label)]
	at := strings.LastIndex(written, own)
	written = written[:at] + g.names[i] + written[at+len(own):]
	// Where an arm begins with its pattern, that must allow for the fields of the case.
	if model.Start == label.Start {
		switch g.file.CodeAfter(g.Cases[i].End).In(g.file.Text) {
		case "(":
			written += "(..)"
		case "{":
			written += " { .. }"
		}
	}
	mark := f.CodeBefore(model.Code)
	beforeMark := max(label.End, f.CodeBefore(mark.Start).End)
	return f.Text[model.Start:label.Start] + written + f.Text[min(beforeMark, model.Code):model.Code]
}
