package syntax

import (
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// Body records the code of a function. Call it while visiting the function, so that outer ones come first.
func (b *Builder) Body(body sdk.Body) {
	if !body.Code.Empty() {
		b.Facts.Bodies = append(b.Facts.Bodies, body)
	}
}

// Return records that the innermost body around n returns some values there.
func (b *Builder) Return(n *Node, values ...*Node) {
	if body := b.Facts.BodyAt(n.Start); body != nil {
		body.Returns = append(body.Returns, sdk.Return{Span: n.Span, Values: Spans(values...)})
	}
}

// Yield records that the innermost body around n is a generator.
func (b *Builder) Yield(n *Node) {
	if body := b.Facts.BodyAt(n.Start); body != nil {
		body.Generator = true
	}
}

// PlaceCall gives its context and [sdk.Call.Around] to a call that [Builder.Call] has just recorded.
func (b *Builder) PlaceCall(call *Node, context sdk.CallContext, around *Node) {
	if last := len(b.Facts.Calls) - 1; last >= 0 && b.Facts.Calls[last].Span == call.Span {
		b.Facts.Calls[last].Context = context
		b.Facts.Calls[last].Around = around.Where()
	}
}

// Require records a member that each implementation of its type must have.
func (b *Builder) Require(name *Node, signature text.Span) {
	if name != nil {
		b.Facts.Requirements = append(b.Facts.Requirements, sdk.Requirement{Name: name.Span, Signature: signature})
	}
}

// Enum records a set of cases. One that has fewer than two is left out.
func (b *Builder) Enum(n, name *Node, cases []*Node) {
	if spans := Spans(cases...); len(spans) > 1 {
		b.Facts.Enums = append(b.Facts.Enums, sdk.Enum{Span: n.Span, Name: name.Where(), Cases: spans})
	}
}

// Switch records a switch. One that has no arm is left out.
func (b *Builder) Switch(n *Node, arms []sdk.Arm, exhaustive bool) {
	if len(arms) > 0 {
		b.Facts.Switches = append(b.Facts.Switches, sdk.Switch{Span: n.Span, Arms: arms, Exhaustive: exhaustive})
	}
}

// Arm describes a branch of a switch. Its code follows mark, which is its colon or its arrow.
func Arm(n, mark *Node, labels ...*Node) sdk.Arm {
	arm := sdk.Arm{Span: n.Span, Labels: Spans(labels...), Code: n.End}
	// A grammar may count the line end, and the comments above the next arm, to this one.
	for last := n; last != nil; last = last.lastCode() {
		arm.End = last.End
	}
	arm.Code = arm.End
	if mark != nil {
		arm.Code = min(mark.End, arm.End)
	}
	return arm
}

// lastCode returns the last child that is neither a comment nor a line end, or nil. A string counts as a leaf.
func (n *Node) lastCode() *Node {
	for i := len(n.Children) - 1; i >= 0; i-- {
		if c := n.Children[i]; !c.isComment() && c.Type != "\n" {
			if i == len(n.Children)-1 && c.End < n.End {
				return nil // the node ends in text that has no node of its own
			}
			return c
		}
	}
	return nil
}

// Spans returns the spans of those nodes that are not nil.
func Spans(nodes ...*Node) []text.Span {
	var spans []text.Span
	for _, n := range nodes {
		if n != nil {
			spans = append(spans, n.Span)
		}
	}
	return spans
}

// Outermost returns the outermost of the nodes of some types that directly wrap n, such as brackets, or else n.
func (n *Node) Outermost(types ...string) *Node {
	for n.Up().Is(types...) {
		n = n.Parent
	}
	return n
}
