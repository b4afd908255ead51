package field

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file says where the lists of a roster are looked for.

// A longer function is not read.
const maxRegionBytes = 40_000

// stepsForParameters sees to a function's documentation and body. A constructor's parameter also needs a field.
func (r *roster) stepsForParameters() []step {
	steps := r.stepsInDocs(r.function.Doc)
	if class := r.classAround(r.function); r.function.Kind == sdk.Constructor && class != nil {
		steps = append(steps, r.stepsInDocs(class.Doc)...)
	}
	body := r.regionOf(r.file, r.function)
	own := body.steps()
	steps = append(steps, own...)
	for _, m := range r.newMembers() {
		isStored := slices.ContainsFunc(own, func(s step) bool { return s.member == m && !s.pointsOnly })
		if r.owner != "" && (isStored || body.stores(m)) {
			steps = append(steps, r.declare(m)...)
		}
	}
	return append(steps, r.stepsInFactories()...)
}

func (r *roster) classAround(d *sdk.Decl) *sdk.Decl {
	return r.file.Facts.Enclosing(d.NameSpan.Start, sdk.Type)
}

// stepsForFields sees to each function that works on the type, in its file and in those beside it.
func (r *roster) stepsForFields() []step {
	var steps []step
	for i := range r.file.Facts.Decls {
		if d := &r.file.Facts.Decls[i]; d.Kind == sdk.Type && d.Name == r.owner {
			steps = append(steps, r.stepsInDocs(d.Doc)...)
		}
	}
	for _, m := range r.newMembers() {
		steps = append(steps, r.declare(m)...)
	}
	for _, f := range r.filesOfFunctions() {
		for i := range f.Facts.Decls {
			if d := &f.Facts.Decls[i]; r.worksOnType(f, d) && !r.isWritten(f, d) {
				steps = append(steps, r.stepsInFunction(f, d)...)
			}
		}
	}
	return steps
}

// filesOfFunctions returns the roster's file, and the nearest others that name the type and two of its fields.
func (r *roster) filesOfFunctions() []*sdk.File {
	old := slices.DeleteFunc(slices.Clone(r.members), func(m *member) bool { return m.isNew })
	words := []string{r.owner, old[0].field, old[len(old)-1].field}
	files := []*sdk.File{r.file}
	for _, f := range r.filesWith(r.file.Path, words...) {
		// Another folder may have its own type of that name. A test sets only the fields that it needs.
		isNamesake := len(fieldsOf(f, r.owner)) > 0
		if f.Path != r.file.Path && !isNamesake && !f.Language.IsTest(filepath.Base(f.Path)) {
			files = append(files, f)
		}
	}
	return files
}

// worksOnType reports whether a declaration is a method or a constant of the type, or a function that takes, gives
// or writes out a value of it.
func (r *roster) worksOnType(f *sdk.File, d *sdk.Decl) bool {
	if !d.IsCallable() || d.Kind == sdk.Type {
		return d.Kind == sdk.Field && d.Owner == r.owner && isShared(f, d)
	}
	header := d.ParamList.In(f.Text) + " " + d.Type.In(f.Text)
	return d.Owner == r.owner || len(text.Find(header, r.owner)) > 0 || slices.Contains(keyedTypesIn(f, d), r.owner)
}

func (r *roster) stepsInFunction(f *sdk.File, d *sdk.Decl) []step {
	g := r.regionOf(f, d)
	if constructed(f, d) != r.owner {
		return g.steps()
	}
	// The assignment needs the parameter, so they come together.
	parameters := r.stepsInSignature(f, d)
	g.gains = slices.ContainsFunc(parameters, func(s step) bool { return !s.pointsOnly })
	steps := g.steps()
	parameters = slices.DeleteFunc(parameters, func(p step) bool {
		isStored := slices.ContainsFunc(steps, func(s step) bool { return s.member == p.member && !s.pointsOnly })
		return !isStored && !g.awaits(p.member)
	})
	return append(parameters, steps...)
}

// awaits reports whether the body uses a variable of a member's name that nothing declares.
func (g *region) awaits(m *member) bool {
	return slices.ContainsFunc(g.mentions, func(o mention) bool {
		use := g.f.Facts.UseAt(o.Start)
		if o.member != m || use == nil || use.Form != sdk.Plain {
			return false
		}
		// In Java, this.depth = depth assigns the field to itself.
		isOwnField := use.Decl >= 0 && g.f.Facts.Decls[use.Decl].Kind == sdk.Field
		return use.Decl < 0 || isOwnField && strings.HasSuffix(g.f.Text[:o.Start], o.Text+" = ")
	})
}

// stores reports whether the body has put a parameter into a field.
func (g *region) stores(m *member) bool {
	return slices.ContainsFunc(g.mentions, func(o mention) bool {
		use := g.f.Facts.UseAt(o.Start)
		return o.member == m && use != nil && (use.Form == sdk.Member || use.Form == sdk.Key) &&
			g.holderOf(use) == g.owner
	})
}

// regionOf finds the lists in a declaration.
func (r *roster) regionOf(f *sdk.File, d *sdk.Decl) *region {
	g := &region{roster: r, f: f, decl: d, purpose: purposeOf(f, d)}
	if r.function != nil && g.purpose != construction { // a parameter of equals is nothing to compare
		g.purpose = unknown
	}
	body := text.Span{Start: max(d.NameSpan.End, d.ParamList.End, d.Type.End), End: d.Span.End}
	if d.Doc.Start > body.Start {
		body.Start = d.Doc.End
	}
	if body.Empty() || body.Len() > maxRegionBytes {
		return g
	}
	g.mentions = r.mentionsIn(f, body)
	c := codeIn(f, body)
	if len(c) > 0 && c[0].is(":") && !f.Language.Has(sdk.TypeFirst) {
		c = c[1:]
	}
	switch last := len(c) - 1; {
	case len(g.mentions) == 0 || last < 0:
	case d.IsCallable() && c[last].is("{") && !c.has("return", "="):
		if c[0].is(":") { // the initialisers of a C++ constructor
			g.findInExpression(c[1:last], element{}, nil)
		}
		g.findInBlock(c[last].children)
	default:
		g.findInBlock(c)
	}
	return g
}

// steps returns the entries that the new members lack in the region's lists.
func (g *region) steps() []step {
	var steps []step
	for _, m := range g.newMembers() {
		steps = append(steps, g.stepsFor(m)...)
	}
	return steps
}

// stepsFor points at one list only if no list of the region gets a text.
func (g *region) stepsFor(m *member) []step {
	var texts, places []step
	var covered []text.Span
	// An outer list comes before those within its entries, which are copied with it.
	for _, l := range g.lists {
		if slices.ContainsFunc(covered, func(span text.Span) bool { return span.Contains(l.items[0].span()) }) {
			continue
		}
		s, ok := l.stepFor(m)
		if !ok || s.pointsOnly {
			if initial, found := l.initialValueFor(m); found {
				s, ok = initial, true
			}
		}
		switch {
		case ok && s.pointsOnly:
			places = append(places, s)
			continue
		case ok:
			texts = append(texts, s)
		case !slices.Contains(membersOf(l.entries), m):
			continue
		}
		for _, e := range l.entries {
			covered = append(covered, e.span())
		}
	}
	isSeenTo := slices.ContainsFunc(g.mentions, func(o mention) bool { return o.member == m })
	if len(texts) > 0 || isSeenTo {
		return texts
	}
	return places[:min(len(places), 1)]
}
