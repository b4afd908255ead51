package syntax

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// Origins are the alternatives for what an expression or a written type is. There are none for a null.
type Origins []sdk.Origin

// Unknown returns the origins of an expression that says nothing of its type.
func Unknown() Origins { return Origins{{}} }

// Builtin returns the origins of a value of one of the language's own types.
func Builtin() Origins { return Origins{{Root: sdk.BuiltinRoot}} }

// Named returns the origins of a name, which may be a use or a declaration.
func Named(name *Node) Origins {
	if name == nil {
		return Unknown()
	}
	return Origins{{Root: sdk.NameRoot, At: name.Start}}
}

// Body returns the origins of a type that has no name.
func Body(body *Node) Origins {
	if body == nil {
		return Unknown()
	}
	return Origins{{Root: sdk.BodyRoot, At: body.Start}}
}

// Then returns the origins with more steps.
func (o Origins) Then(kinds ...sdk.StepKind) Origins {
	for _, kind := range kinds {
		o = o.With(sdk.Step{Kind: kind})
	}
	return o
}

// With returns the origins with one more step.
func (o Origins) With(step sdk.Step) Origins {
	next := make(Origins, len(o))
	for i, origin := range o {
		next[i] = origin.With(step)
	}
	return next
}

// Select returns the origins of a member.
func (o Origins) Select(name string) Origins { return o.With(sdk.Step{Kind: sdk.Selected, Name: name}) }

// HandedTo returns what the origins of an argument add to those of the result of a call.
func (o Origins) HandedTo(function *Node) Origins {
	named := slices.DeleteFunc(slices.Clone(o), func(origin sdk.Origin) bool { return origin.Root != sdk.NameRoot })
	if function == nil || len(named) == 0 {
		return nil
	}
	// One is enough to raise the doubt, and keeps nested calls from adding up.
	return named[:1].With(sdk.Step{Kind: sdk.HandedBack, Index: function.Start})
}

// Link records what some origins are to a name, or to the body of a type without a name.
func (b *Builder) Link(at *Node, role sdk.Role, origins Origins) { b.link(at, role, 0, origins) }

// LinkResult records one of the results of a function.
func (b *Builder) LinkResult(function *Node, index int, origins Origins) {
	b.link(function, sdk.ResultRole, index, origins)
}

// LinkParameter records one of the parameters of a function type.
func (b *Builder) LinkParameter(function *Node, index int, origins Origins) {
	b.link(function, sdk.ParameterRole, index, origins)
}

func (b *Builder) link(at *Node, role sdk.Role, index int, origins Origins) {
	if at == nil {
		return
	}
	for _, origin := range origins {
		b.Facts.Links = append(b.Facts.Links, sdk.Link{At: at.Start, Role: role, Index: index, Origin: origin})
	}
}

// LinkAssigned records a further value of the variable that a plain use refers to, unless that has a written type.
func (b *Builder) LinkAssigned(use *Node, origins Origins) {
	for _, origin := range origins {
		b.assigned = append(b.assigned, sdk.Link{At: use.Start, Role: sdk.ValueRole, Origin: origin})
	}
}

// UseOf records the way in which name is used, and what it belongs to.
// The receiver is as for [Builder.Use], and may be nil.
func (b *Builder) UseOf(name *Node, form sdk.Form, receiver *Node, origins Origins) {
	if name == nil || name.taken {
		return
	}
	if last := b.LastName(receiver); last != nil {
		receiver = last
	}
	b.Use(name, form, receiver)
	// Most receivers are one name, which the use already gives.
	plain := len(origins) == 1 && origins[0].Root == sdk.NameRoot && len(origins[0].Steps) == 0
	if plain && receiver != nil && origins[0].At == receiver.Start && len(receiver.Children) == 0 {
		return
	}
	if len(origins) == 0 {
		origins = Unknown()
	}
	b.Link(name, sdk.ReceiverRole, origins)
}

// UseIn records a name whose package is known, which is written as [sdk.Import.Target] is.
func (b *Builder) UseIn(name *Node, target string) {
	if name != nil && !name.taken {
		b.Use(name, sdk.Foreign, nil)
		b.Link(name, sdk.PackageRole, Unknown().Select(target))
	}
}

// finishLinks must run after the uses are resolved and sorted.
func (b *Builder) finishLinks() {
	for _, link := range b.assigned {
		use := b.Facts.UseAt(link.At)
		if use == nil || use.Decl < 0 {
			continue
		}
		// A class stays what it is, though its name may later be given to a faster one.
		d := b.Facts.Decls[use.Decl]
		if d.Type.Empty() && (d.Kind == sdk.Variable || d.Kind == sdk.Parameter || d.Kind == sdk.Field) {
			link.At = d.NameSpan.Start
			b.Facts.Links = append(b.Facts.Links, link)
		}
	}
	sortLinks(b.Facts.Links)
}

func sortLinks(links []sdk.Link) { slices.SortStableFunc(links, compareLinks) }

func compareLinks(x, y sdk.Link) int { return x.At - y.At }

// Set returns the words of a list as a set.
func Set(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
