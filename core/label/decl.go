package label

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A decl is a declaration on one side of a change.
type decl struct {
	*sdk.Decl
	side     *side
	parent   *decl // the type or the function that holds it, or nil
	children []*decl
	twin     *decl    // what it is on the other side, or nil
	grams    []string // see profile
}

// A class is what can be a version of what.
type class int

const (
	aType class = iota
	aFunction
	aValue
)

func (d *decl) class() class {
	switch {
	case d.Kind == sdk.Type:
		return aType
	case d.IsCallable() && d.Kind != sdk.Parameter || d.Kind == sdk.Function || d.Kind == sdk.Method || d.Kind == sdk.Constructor:
		return aFunction
	}
	return aValue
}

func (d *decl) isLocal() bool {
	return d.class() == aValue && d.Kind != sdk.Field && d.parent != nil && d.parent.class() == aFunction || d.Kind == sdk.Parameter
}

func (d *decl) kind() string {
	switch {
	case d.class() == aType:
		return "CLASS"
	case d.class() == aFunction:
		return "METHOD"
	case d.Kind == sdk.Field:
		return "ATTRIBUTE"
	case d.Kind == sdk.Parameter:
		return "PARAMETER"
	}
	return "VAR"
}

// written returns its type as written, on one line.
func (d *decl) written() string {
	return strings.TrimSpace(strings.TrimPrefix(text.Squeeze(d.Type.In(d.side.Text)), ":"))
}

func (d *decl) paramTypes() string {
	var types []string
	for _, p := range d.Params {
		types = append(types, strings.Join(d.side.words(p.Type), ""))
	}
	return strings.Join(types, ",")
}

func (s *side) readDecls() {
	s.named = map[int]*decl{}
	for i := range s.Facts.Decls {
		d := &decl{Decl: &s.Facts.Decls[i], side: s}
		if d.Kind != sdk.Imported && (d.Name != "_" || d.Kind == sdk.Variable) && s.named[d.NameSpan.Start] == nil {
			s.decls, s.named[d.NameSpan.Start] = append(s.decls, d), d
		}
	}
	slices.SortStableFunc(s.decls, func(a, b *decl) int { return a.NameSpan.Start - b.NameSpan.Start })
	var open []*decl
	for _, d := range s.decls {
		for len(open) > 0 && open[len(open)-1].Span.End <= d.NameSpan.Start {
			open = open[:len(open)-1]
		}
		for _, holder := range slices.Backward(open) { // a field that a method assigns belongs to the type
			if d.Kind != sdk.Field || holder.class() == aType || holder.Owner != d.Owner {
				d.parent, holder.children = holder, append(holder.children, d)
				break
			}
		}
		if d.class() != aValue {
			open = append(open, d)
		}
	}
}

// profile returns the sorted pairs of neighbouring tokens in a declaration, with its own name blanked.
func (d *decl) profile() []string {
	if d.grams == nil {
		previous := ""
		for _, word := range d.side.words(d.Span) {
			if word == d.Name {
				word = "\x00"
			}
			if text.IsWord(word) || text.IsWord(previous) {
				d.grams = append(d.grams, previous+" "+word)
			}
			previous = word
		}
		slices.Sort(d.grams)
	}
	return d.grams
}

// likeness is the share that two declarations have in common, from 0 to 1.
func likeness(a, b *decl) float64 {
	x, y := a.profile(), b.profile()
	common, all := 0, len(x)+len(y)
	for len(x) > 0 && len(y) > 0 {
		order := strings.Compare(x[0], y[0])
		if order <= 0 {
			x = x[1:]
		}
		if order >= 0 {
			y = y[1:]
		}
		if order == 0 {
			common++
		}
	}
	return 2 * float64(common) / float64(max(all, 1))
}

// isExposed reports whether other files can name it.
func (d *decl) isExposed() bool {
	if d.Private || d.isLocal() || strings.HasPrefix(d.Name, "_") && !strings.HasSuffix(d.Name, "__") {
		return false
	}
	return d.parent == nil && (d.IsMember() || d.Scope == 0 || d.class() != aValue) || d.parent != nil && d.parent.class() == aType && d.parent.isExposed()
}

// head returns the part of a declaration that its users depend on.
func (d *decl) head() text.Span {
	head := text.Span{Start: text.LineStart(d.side.Text, d.NameSpan.Start), End: d.NameSpan.End}
	head.Start = max(head.Start, d.Span.Start)
	if d.class() == aType { // with what it extends
		head.End = min(text.LineEnd(d.side.Text, head.End), d.Span.End)
	}
	for _, part := range []text.Span{d.Type, d.ParamList} {
		if !part.Empty() {
			head = head.Join(part)
		}
	}
	return head
}
