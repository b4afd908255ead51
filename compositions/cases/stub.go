package cases

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file writes the stub of a method that an implementation lacks.

func (q *inquiry) suggestMembers(g *grownInterface, impl implementation, missing []member, b belief) {
	f := impl.file
	var names []string
	for _, m := range missing {
		names = append(names, m.Name)
	}
	where := g.file.Where(missing[0].NameSpan.Start)
	subject := cmp.Or(impl.name, "this object")
	if subject == g.Name { // an anonymous class goes by the name of its interface
		subject = "this class"
	}
	m := motive{
		reason: subject + " lacks " + strings.Join(names, ", ") + ", which " + g.Name + " has gained in " + where,
		cause:  g.cause,
	}
	neighbour := impl.neighbour(g, missing[0])
	var gap text.Span
	hasGap := false
	if neighbour != nil {
		gap, hasGap = gapAfter(f, neighbour.Span)
	}
	if !hasGap {
		q.add(sdk.Jump, m, f, text.Change{Span: cmp.Or(impl.class, impl.method).NameSpan}, b)
		return
	}
	if impl.class == nil && f.Language.Has(sdk.DynamicMembers) { // an object literal writes its methods in many ways
		q.offer(m, f, gap, b)
		return
	}
	written := func(pattern string) string {
		var all strings.Builder
		for _, wanted := range missing {
			if stub := g.stubOf(pattern, wanted, f, neighbour); stub != "" {
				all.WriteString("\n" + stub)
			}
		}
		return all.String()
	}
	pattern := f.Language.Stubs.Method
	drafts := []draft{{written(pattern), stubbed}}
	if strings.HasSuffix(pattern, "}") { // where a body may be empty, the user need not delete one first
		drafts = append(drafts, draft{written(stubCode.ReplaceAllString(pattern, "")), begun})
	}
	q.offer(m, f, gap, b, drafts...)
}

// stubCode matches the indented lines of a stub.
var stubCode = regexp.MustCompile(`\n\t.*`)

// neighbour returns the member below which a new one belongs: the one above it in the interface, or else the last
// of its kind.
func (impl implementation) neighbour(g *grownInterface, wanted member) *sdk.Decl {
	f := impl.file
	var own []*sdk.Decl
	for i := range f.Facts.Decls {
		d := &f.Facts.Decls[i]
		inClass := impl.class == nil || impl.class.Span.Contains(d.Span)
		if d.Kind == wanted.Kind && inClass && impl.owns(f, d) && f.Facts.FunctionAt(d.Span.Start-1) == impl.around() {
			own = append(own, d)
		}
	}
	for _, above := range slices.Backward(g.old) {
		i := slices.IndexFunc(own, func(d *sdk.Decl) bool { return key(f, d) == key(g.file, above.Decl) })
		if i >= 0 && above.Span.Start < wanted.Span.Start {
			return own[i]
		}
	}
	if len(own) == 0 || impl.class == nil {
		return impl.method
	}
	return own[len(own)-1]
}

// around returns the function in which the type is declared, or nil.
func (impl implementation) around() *sdk.Decl {
	return impl.file.Facts.FunctionAt(cmp.Or(impl.class, impl.method).Span.Start - 1)
}

// stubOf returns the lines that implement a member beside another method, or "" if that takes more than a copy.
func (g *grownInterface) stubOf(pattern string, m member, f *sdk.File, neighbour *sdk.Decl) string {
	if pattern == "" || m.signature.Empty() || g.usesTypeParameter(m) {
		return ""
	}
	indent, unit := text.IndentAt(f.Text, neighbour.Span.Start), cmp.Or(text.IndentUnit(f.Text), "\t")
	if strings.Count(f.Text, `"`) > strings.Count(f.Text, "'") {
		pattern = strings.ReplaceAll(pattern, "'", `"`)
	}
	head := f.Text[neighbour.Span.Start:neighbour.NameSpan.Start]
	if head == "public " && strings.HasPrefix(pattern, "{signature}") { // the word is optional, and this class writes it
		pattern = head + pattern
	}
	var lines strings.Builder
	for line := range strings.SplitSeq(pattern, "\n") {
		code := strings.TrimLeft(line, "\t")
		lines.WriteString(indent + strings.Repeat(unit, len(line)-len(code)) + code + "\n")
	}
	override := "override "
	if g.Abstract {
		override = ""
	}
	signature := strings.ReplaceAll(g.signatureIn(m, f), "\n"+text.IndentAt(g.file.Text, m.signature.Start), "\n"+indent)
	return strings.NewReplacer(
		"{signature}", strings.TrimSpace(signature),
		"{receiver}", strings.TrimSpace(head[max(0, strings.IndexByte(head, '(')):]),
		"{override}", override,
	).Replace(lines.String())
}

// usesTypeParameter reports whether a signature has a type for which each implementation puts its own.
func (g *grownInterface) usesTypeParameter(m member) bool {
	return slices.ContainsFunc(g.file.CodeIn(m.signature), func(t sdk.Token) bool {
		use := g.file.Facts.UseAt(t.Start)
		if use == nil || use.Decl < 0 {
			return false
		}
		d := &g.file.Facts.Decls[use.Decl]
		inHead := g.NameSpan.End <= d.NameSpan.Start && d.NameSpan.Start < text.LineEnd(g.file.Text, g.NameSpan.End)
		return d.Kind == sdk.Type && inHead && !m.Span.Contains(d.NameSpan)
	})
}

// signatureIn returns a signature as another file must write it. Where a package's names are reached through the
// package's own name, they gain or lose that.
func (g *grownInterface) signatureIn(m member, f *sdk.File) string {
	home := g.file
	if !home.Language.Has(sdk.PackageIsFolder) || filepath.Dir(home.Path) == filepath.Dir(f.Path) {
		return m.signature.In(home.Text)
	}
	var changes []text.Change
	for _, t := range home.CodeIn(m.signature) {
		name, use := t.In(home.Text), home.Facts.UseAt(t.Start)
		local := t.Shift(-m.signature.Start)
		switch dot := home.CodeAfter(t.End); {
		case use == nil || use.Form != sdk.Plain || home.Language.IsKeyword(name):
		case dot.In(home.Text) != ".":
			changes = append(changes, text.Change{Span: local, Text: home.Facts.Package + "." + name})
		case name == f.Facts.Package:
			changes = append(changes, text.Change{Span: local.Join(dot.Shift(-m.signature.Start))})
		}
	}
	return text.Apply(m.signature.In(home.Text), changes...)
}
