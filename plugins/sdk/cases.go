package sdk

import "github.com/ensue-lsp/ensue/plugins/text"

// This file has the facts about lists that other code must cover: the cases of an enum, the members of an interface.

// An Enum is a closed set of values: an enum, a block of constants, or a union of literals.
type Enum struct {
	text.Span
	Name  text.Span   // the name of its type, or empty
	Cases []text.Span // the name of each, or its literal with the quotes
}

// A Switch chooses by the value of one expression: a switch, a match, or a chain of comparisons.
type Switch struct {
	text.Span
	Arms []Arm
	// Exhaustive says that it does not compile unless its arms cover every value.
	Exhaustive bool
}

// An Arm is one branch of a switch, from its first keyword or label to the end of its code.
type Arm struct {
	text.Span
	// Labels are the values that choose it, each with its qualifier but without a payload or a guard: Shape::Circle
	// for `Shape::Circle(r) if r > 0`. The default has none.
	Labels []text.Span
	// Code is where its code begins, after the colon or arrow. It is the end of the arm if that only falls through.
	Code int
}

// A Requirement is a member of an interface, protocol, trait or abstract class that each implementation must have.
type Requirement struct {
	Name text.Span // its [Decl.NameSpan]
	// Signature is what an implementation repeats, as [Stubs.Method] needs it. It is empty for what is no method.
	Signature text.Span
}
