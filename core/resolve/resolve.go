// Package resolve finds from syntax alone which places name the same thing, and lays a server's answer, which may be
// absent or silently partial, over that.
//
// It gives each occurrence of the name a meaning, and compares it with that of the occurrence asked about. Scopes
// within a file are the adapter's work. This package follows imports to their modules, and the links of
// [sdk.Facts] from a receiver to its type. All that it knows of a language comes from the adapter.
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

// A meaning is what one occurrence of a name may stand for.
type meaning struct {
	sites []site
	// sure says that scopes, imports or types lead to the sites. Otherwise they merely have the name.
	sure bool
	// doubtful says that it may as well be something that the project does not declare.
	doubtful bool
	// outside identifies something that the project does not declare, such as a library's function.
	outside string
	member  bool
	// values is set where the name stands for something without a declaration, such as a module.
	values []value
}

// A resolver answers for one name.
type resolver struct {
	*index
	modules *moduleFinder
	name    string
	holders []*file // the files in which the name is looked for
	sites   []site  // its declarations there
	// complete says that holders are all the files that hold the name.
	complete bool

	// What has been worked out so far.
	meanings   map[position]meaning
	values     map[position][]value
	returned   map[result][]value
	lineages   map[position]lineage
	homes      map[site]value
	embedded   map[site]bool
	parents    map[*file]scope
	extending  map[memberOfType][]*file
	parts      map[position][]position
	directives *projectDirectives
	// What is being worked out, so that a cycle in the program ends.
	following map[position]bool
	offering  map[offer]bool

	depth, evaluations int
}

// NameAt returns the name that begins at offset, as its declaration spells it, or "".
func NameAt(f *sdk.File, offset int) string {
	if f.Facts != nil && f.Facts.UseAt(offset) != nil {
		return f.NameOf(f.Facts.UseAt(offset))
	}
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
	if d == nil || d.Scope == 0 || d.Owner != "" || d.IsMember() || d.Kind == sdk.Imported || d.Shorthand {
		return false
	}
	if f.Facts.Scopes[d.Scope].Kind == sdk.FileScope { // a module within the file
		return false
	}
	if f.Facts.Scopes[d.Scope].Kind == sdk.TypeScope && d.Kind == sdk.Type && !d.Private {
		return false
	}
	return d.Kind != sdk.Parameter || !f.Language.Has(sdk.KeywordArguments)
}

func newResolver(p Project, f *sdk.File, offset int) *resolver {
	r := &resolver{
		index:     newIndex(p, f.Language),
		modules:   newModuleFinder(p, f.Language),
		name:      NameAt(f, offset),
		complete:  !Local(f, offset),
		meanings:  map[position]meaning{},
		values:    map[position][]value{},
		returned:  map[result][]value{},
		lineages:  map[position]lineage{},
		homes:     map[site]value{},
		parents:   map[*file]scope{},
		extending: map[memberOfType][]*file{},
		parts:     map[position][]position{},
		following: map[position]bool{},
		offering:  map[offer]bool{},
	}
	r.holders = []*file{r.add(f)}
	if r.complete {
		for _, word := range f.Language.Forms(r.name) {
			for _, other := range p.Holding(word) {
				if r.files[other.Path] == nil {
					r.holders = append(r.holders, r.add(other))
				}
			}
		}
	}
	for _, holder := range r.holders {
		r.sites = append(r.sites, holder.declarations(r.name)...)
	}
	return r
}

// References returns every place that has the name at offset, with how sure it is to mean the same.
func References(p Project, f *sdk.File, offset int) sdk.Symbol {
	if NameAt(f, offset) == "" || f.Facts.DeclAt(offset) == nil && f.Facts.UseAt(offset) == nil {
		return sdk.Symbol{}
	}
	r := newResolver(p, f, offset)
	asked := position{r.holders[0], offset}
	t := r.newTarget(r.meaningAt(asked))

	symbol := sdk.Symbol{External: t.outside != ""}
	onLibrary := false
	for _, holder := range r.holders {
		for _, span := range holder.occurrences(r.name) {
			at := position{holder, span.Start}
			if at.decl() == nil && at.use() == nil { // a word in a comment, say
				continue
			}
			ref, m := r.reference(t, at, span)
			if at == asked {
				ref.Certainty = sdk.Scoped
			}
			onLibrary = onLibrary || m.member && m.outside != ""
			symbol.References = append(symbol.References, ref)
		}
	}
	// If one receiver is known to be a library's, then a receiver of unknown type may be as well.
	for i, ref := range symbol.References {
		if onLibrary && ref.Certainty == sdk.Likely && ref.Form == sdk.Member {
			symbol.References[i].Certainty = sdk.Possible
		}
	}
	return symbol
}

// A target is the meaning of the occurrence that is asked about.
type target struct {
	meaning
	family map[site]bool // the declarations that must keep one name
	kin    map[site]bool // those that may have to
	// unambiguous says that the sites are known, or that all which come into question belong together.
	unambiguous bool
	// reachable says that the name can follow a receiver that is more than a module's name.
	reachable bool
}

func (r *resolver) newTarget(m meaning) target {
	t := target{meaning: m, family: r.family(m.sites), reachable: m.member || len(m.sites) == 0}
	t.kin = r.kin(t.family)
	t.unambiguous = len(m.sites) > 0 && !m.doubtful && len(r.family(m.sites[:1])) == len(t.family)
	for s := range t.family {
		t.reachable = t.reachable || s.isMember() || s.Kind == sdk.Type ||
			r.language.Has(sdk.ModuleTree) && s.inModuleScope()
	}
	return t
}

func (r *resolver) reference(t target, at position, span text.Span) (sdk.Reference, meaning) {
	ref := sdk.Reference{Path: at.file.Path, Span: span, Form: at.form()}
	if ref.Form == sdk.Member && !t.reachable && (!r.complete || hasSteps(at.links(sdk.ReceiverRole))) {
		return ref, meaning{} // to find the receiver's type would take time and change nothing
	}
	m := r.meaningAt(at)
	ref.Certainty = t.compare(m)
	if d := at.decl(); d != nil {
		s := site{at.file, d}
		ref.Declares = d.Kind != sdk.Imported || slices.Contains(m.sites, s)
		ref.Related = (t.family[s] || t.kin[s] && s.IsMember()) && !slices.Contains(t.sites, s)
		if t.kin[s] {
			ref.Certainty = max(ref.Certainty, sdk.Possible)
		}
	}
	if ref.Form == sdk.Shorthand && ref.Certainty == sdk.Namesake && t.reachable && len(t.sites) > 0 {
		// It is not the variable that is asked about, but it may be the member.
		if ref.Certainty = t.compare(r.member(at, r.name)); ref.Certainty > sdk.Namesake {
			ref.Declares = false
		}
	}
	return ref, m
}

func (t target) compare(m meaning) sdk.Certainty {
	shared, akin := 0, false
	for _, s := range m.sites {
		if t.family[s] {
			shared++
		}
		akin = akin || t.kin[s] && m.member
	}
	only := shared > 0 && shared == len(m.sites) && t.unambiguous && !m.doubtful
	switch {
	case t.outside != "" && t.outside == m.outside:
		return sdk.Scoped
	case only && t.sure && m.sure:
		return sdk.Scoped
	case only:
		return sdk.Likely
	case shared > 0 || akin:
		return sdk.Possible
	case len(m.sites)+len(t.sites) == 0 && m.outside == t.outside && m.member == t.member:
		return sdk.Possible
	}
	return sdk.Namesake
}
