// Package resolve finds from syntax alone which places name the same thing.
// It is the floor under a server's answer, which may be absent or silently partial.
package resolve

import (
	"iter"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A Project gives the files of one language, with their facts.
type Project interface {
	// Holding returns the files that hold a word, or the nearest of them if they are many.
	Holding(word string) []*sdk.File
	// Holders returns the paths of the files that hold a word, the nearest first. It parses none.
	Holders(word string) []string
	// Parse returns one file with its facts, or nil.
	Parse(path string) *sdk.File
	// Text returns the text of a file of any kind, such as a manifest.
	Text(path string) (string, bool)
	// Paths yields the path of each file of any kind, in no order.
	Paths() iter.Seq[string]
}

// A site is a declaration in a file.
type site struct {
	file *sdk.File
	*sdk.Decl
}

// A meaning is what one occurrence of a name may stand for.
type meaning struct {
	sites []site
	sure  bool // it is these, and not merely any that have the name
	// outside identifies something that the project does not declare, such as a library's function.
	outside string
	member  bool
}

// A resolver answers for one name.
type resolver struct {
	project  Project
	language *sdk.Language
	name     string
	files    []*sdk.File
	sites    []site // every declaration of the name
	types    map[string][]site
}

// NameAt returns the name that begins at offset, or "".
func NameAt(f *sdk.File, offset int) string {
	for t := range text.Tokens(f.Text[offset:]) {
		if t.Start == 0 && text.IsName(t.Text) {
			return t.Text
		}
		break
	}
	return ""
}

// Local reports whether the name at offset can be known in f alone.
func Local(f *sdk.File, offset int) bool {
	d := f.Facts.DeclAt(offset)
	if u := f.Facts.UseAt(offset); u != nil && u.Decl >= 0 {
		d = &f.Facts.Decls[u.Decl]
	}
	if d == nil || d.Scope == 0 || d.Owner != "" || d.Kind == sdk.Imported || d.Shorthand {
		return false
	}
	return d.Kind != sdk.Parameter || !f.Language.Has(sdk.KeywordArguments)
}

// References returns every place that has the name at offset, with how sure it is to mean the same.
func References(p Project, f *sdk.File, offset int) sdk.Symbol {
	r := &resolver{project: p, language: f.Language, name: NameAt(f, offset), files: []*sdk.File{f}, types: map[string][]site{}}
	if r.name == "" {
		return sdk.Symbol{}
	}
	if !Local(f, offset) {
		r.files = append(r.files, slices.DeleteFunc(p.Holding(r.name), func(o *sdk.File) bool { return o.Path == f.Path })...)
	}
	for _, file := range r.files {
		r.sites = append(r.sites, declarations(file, r.name)...)
	}
	target, known := r.meaningAt(f, offset)
	if !known {
		return sdk.Symbol{}
	}
	family := r.family(target.sites)
	// A name of unknown meaning is as good as known if all its declarations belong together.
	unambiguous := target.sure || len(target.sites) > 0 && len(r.family(target.sites[:1])) == len(family)

	symbol := sdk.Symbol{External: target.outside != ""}
	for _, file := range r.files {
		for _, span := range text.Find(file.Text, r.name) {
			m, known := r.meaningAt(file, span.Start)
			if !known {
				continue
			}
			ref := sdk.Reference{Path: file.Path, Span: span, Certainty: compare(target, family, unambiguous, m)}
			if d := file.Facts.DeclAt(span.Start); d != nil {
				ref.Declares = d.Kind != sdk.Imported || slices.Contains(m.sites, site{file, d})
				ref.Related = slices.Contains(family, site{file, d}) && !slices.Contains(target.sites, site{file, d})
				if d.Shorthand {
					ref.Form = sdk.Shorthand
				}
			} else {
				ref.Form = file.Facts.UseAt(span.Start).Form
			}
			switch {
			case file == f && span.Start == offset:
				ref.Certainty = sdk.Scoped
			case ref.Form == sdk.Key && !m.sure: // any literal may have such a key
				ref.Certainty = min(ref.Certainty, sdk.Possible)
			}
			symbol.References = append(symbol.References, ref)
		}
	}
	return symbol
}

func compare(target meaning, family []site, unambiguous bool, m meaning) sdk.Certainty {
	shared := 0
	for _, s := range m.sites {
		if slices.Contains(family, s) {
			shared++
		}
	}
	switch {
	case target.outside != "" && target.outside == m.outside:
		return sdk.Scoped
	case shared > 0 && target.sure && m.sure:
		return sdk.Scoped
	case shared > 0 && unambiguous && shared == len(m.sites):
		return sdk.Likely
	case shared > 0:
		return sdk.Possible
	case len(m.sites)+len(target.sites) == 0 && m.outside == target.outside && m.member == target.member:
		return sdk.Possible
	}
	return sdk.Namesake
}

func declarations(f *sdk.File, name string) []site {
	var sites []site
	for i := range f.Facts.Decls {
		if d := &f.Facts.Decls[i]; d.Name == name {
			sites = append(sites, site{f, d})
		}
	}
	return sites
}

func (r *resolver) where(keep func(site) bool) []site {
	var sites []site
	for _, s := range r.sites {
		if keep(s) {
			sites = append(sites, s)
		}
	}
	return sites
}

// meaningAt resolves an occurrence. It is not known if it is no name of the code, as in a comment.
func (r *resolver) meaningAt(f *sdk.File, offset int) (m meaning, known bool) {
	if d := f.Facts.DeclAt(offset); d != nil {
		return r.declared(site{f, d}), true
	}
	use := f.Facts.UseAt(offset)
	if use == nil {
		return meaning{}, false
	}
	switch use.Form {
	case sdk.Member, sdk.Key:
		m = r.member(f, use)
	case sdk.Label:
		m = r.label(use.Receiver.In(f.Text))
	case sdk.Foreign:
		m = r.foreign(f, offset)
	default:
		m = r.plain(f, use)
	}
	if call := f.Facts.CallAt(offset); r.language.Has(sdk.Overloads) {
		m = overload(m, call)
	}
	return m, true
}

func (r *resolver) declared(s site) meaning {
	switch i := s.file.Facts.ImportOf(s.Name); {
	case s.Kind == sdk.Imported && i != nil && i.Symbol == s.Name:
		return r.imported(s.file, i)
	case s.Kind == sdk.Constructor && s.Name == s.Owner: // it must change with its type
		return meaning{sure: true, sites: r.where(func(o site) bool { return o.file == s.file && o.Kind == sdk.Type })}
	}
	return meaning{sites: []site{s}, sure: true, member: s.IsMember()}
}

func (r *resolver) plain(f *sdk.File, use *sdk.Use) meaning {
	if use.Decl >= 0 {
		d := &f.Facts.Decls[use.Decl]
		if d.Kind == sdk.Method { // or one of its overloads
			return meaning{sure: true, member: true, sites: r.where(func(s site) bool { return s.file == f && s.Scope == d.Scope && s.Kind == sdk.Method })}
		}
		return r.declared(site{f, d})
	}
	if r.language.Has(sdk.ImplicitSelf) {
		if sites := r.lookUp(enclosingType(f, use.Start)); len(sites) > 0 {
			return meaning{sites: sites, sure: true, member: true}
		}
	}
	if sites := r.where(func(s site) bool { return isTopLevel(s) && r.samePackage(f, s.file) }); len(sites) > 0 {
		return meaning{sites: sites, sure: true}
	}
	for i := range f.Facts.Imports {
		if wildcard := &f.Facts.Imports[i]; wildcard.Name == "" {
			if sites := r.exportedBy(wildcard.Target); len(sites) > 0 {
				return meaning{sites: sites, sure: true}
			}
		}
	}
	return meaning{}
}

// label resolves the keyword of an argument to the parameters of the functions that are called by that name.
func (r *resolver) label(called string) meaning {
	sites := r.where(func(s site) bool {
		if s.Kind != sdk.Parameter {
			return false
		}
		function := s.file.Facts.FunctionAt(s.NameSpan.Start)
		return function != nil && function.ParamList.Contains(s.NameSpan) &&
			(function.Name == called || function.Kind == sdk.Constructor && function.Owner == called)
	})
	if len(sites) == 0 { // the field of a class whose constructor is made from its fields
		sites = r.where(func(s site) bool {
			return s.Kind == sdk.Field && s.Owner == called && s.file.Facts.FunctionAt(s.NameSpan.Start) == nil
		})
	}
	if len(sites) == 0 {
		return meaning{outside: "keyword of " + called}
	}
	return meaning{sites: sites, sure: len(sites) == 1}
}

// overload keeps the methods that take as many arguments as a call gives, or the fields if there is no call.
func overload(m meaning, call *sdk.Call) meaning {
	fitting := slices.DeleteFunc(slices.Clone(m.sites), func(s site) bool {
		if call == nil {
			return s.Kind == sdk.Method
		}
		return s.Kind == sdk.Field || s.Kind == sdk.Method && !s.Accepts(len(call.Args))
	})
	if len(fitting) > 0 {
		m.sites = fitting
	}
	if len(m.sites) > 1 && m.sites[0].Owner == m.sites[1].Owner && m.member {
		m.sure = false
	}
	return m
}
