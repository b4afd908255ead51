package resolve

import (
	"slices"
	"sync"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A Place is a span of a file of the project.
type Place struct {
	Path string
	Span text.Span
}

// A ServerAnswer is what a language server has said about a name.
type ServerAnswer struct {
	// Definition says that it was asked where the name is declared, and not where it is used.
	Definition bool
	// Places are those within the project. Each may be a whole qualified name or call.
	Places []Place
	// Outside says that it also named a place outside the project.
	Outside bool
}

// Confirm lays a server's answer about the name at offset over the symbol that [References] gave for it.
// It raises the places that the server names, and lowers those that the server had reason to name.
func Confirm(symbol *sdk.Symbol, p Project, f *sdk.File, offset int, answer ServerAnswer) {
	symbol.Answered = true
	symbol.External = symbol.External || answer.Definition && answer.Outside
	named := narrow(p, answer.Places, f.Language.Forms(NameAt(f, offset)))
	if len(named) == 0 {
		return
	}
	index := map[Place]int{}
	for i, ref := range symbol.References {
		index[Place{ref.Path, ref.Span}] = i
	}
	searched, listed := map[string]bool{}, map[int]bool{}
	overlay := overlay{
		member:   memberOf(symbol, p),
		language: f.Language,
		byChance: f.Language.Has(sdk.StructuralTypes) && slices.ContainsFunc(symbol.References, func(ref sdk.Reference) bool {
			return ref.Related && ref.Certainty == sdk.Possible
		}),
		resolver: sync.OnceValue(func() *resolver { return newResolver(p, f, offset) }),
	}
	for _, place := range named {
		i, known := index[place]
		if !known {
			i = len(symbol.References)
			index[place] = i
			symbol.References = append(symbol.References,
				sdk.Reference{Path: place.Path, Span: place.Span, Declares: answer.Definition})
		}
		ref := &symbol.References[i]
		searched[place.Path] = true
		listed[i] = true
		if answer.Definition || !known {
			ref.Certainty = sdk.Confirmed
		} else {
			ref.Certainty = overlay.raised(*ref)
		}
	}
	mayBeEmbedded := overlay.member == nil && f.Language.Has(sdk.StructuralTypes)
	for i := range symbol.References {
		switch ref := &symbol.References[i]; {
		case listed[i] || ref.Related:
		case answer.Definition:
			if ref.Declares {
				ref.Certainty = sdk.Namesake
			}
		case f.Language.Has(sdk.DynamicMembers):
		case mayBeEmbedded && (ref.Form == sdk.Member || ref.Form == sdk.Key):
			// The field that embeds a type must keep the type's name, but to a server it is another symbol.
		case ref.Certainty == sdk.Scoped && f.Language.Has(sdk.ModuleTree):
			// Its server passes over code that is configured out, and over the macros that it cannot expand.
		case ref.Certainty == sdk.Possible:
			ref.Certainty = sdk.Namesake
		case ref.Certainty == sdk.Likely,
			ref.Certainty == sdk.Scoped && searched[ref.Path] && !ref.Declares && len(named) > 1:
			ref.Certainty = sdk.Possible
		}
	}
}

// memberOf returns the declaration of a symbol if it is a member.
func memberOf(symbol *sdk.Symbol, p Project) *sdk.Decl {
	for _, ref := range symbol.References {
		if !ref.Declares || ref.Certainty < sdk.Likely {
			continue
		}
		if f := p.Parse(ref.Path); f != nil {
			if d := f.Facts.DeclAt(ref.Span.Start); d != nil && d.IsMember() {
				return d
			}
		}
	}
	return nil
}

// An overlay weighs the places that a server lists against what syntax says of them.
type overlay struct {
	member   *sdk.Decl // nil if the symbol is none
	language *sdk.Language
	resolver func() *resolver
	// byChance says that the method fits an interface which may have nothing to do with it. A server cannot tell either.
	byChance bool
}

// raised returns the certainty of a place that the server lists as a reference.
//
// For a method, servers also list the calls of each interface method that it implements. For Door.Close gopls lists
// r.Body.Close(), which must keep its name since io.Closer does. So for a method the server cannot overrule syntax, and
// where a library has the name it cannot settle whether a receiver is the library's either.
func (o overlay) raised(ref sdk.Reference) sdk.Certainty {
	switch {
	case o.member == nil || ref.Certainty >= sdk.Likely:
		return sdk.Confirmed
	case o.member.Kind == sdk.Field:
		// Where a field can implement a library's, the same may hold for it.
		if o.member.Common && ref.Certainty == sdk.Namesake && o.language.Has(sdk.DynamicMembers) {
			return sdk.Possible
		}
		return sdk.Confirmed
	case ref.Certainty == sdk.Namesake && o.member.Common:
		return sdk.Namesake
	case ref.Certainty == sdk.Namesake, o.byChance, o.mayBeOutside(ref):
		return sdk.Possible
	}
	return sdk.Confirmed
}

// mayBeOutside tells a doubt about the receiver from one about overloads, which the server does settle.
func (o overlay) mayBeOutside(ref sdk.Reference) bool {
	if !o.member.Common {
		return false
	}
	f := o.resolver().load(ref.Path)
	return f == nil || o.resolver().meaningAt(position{f, ref.Span.Start}).doubtful
}

// narrow cuts each place down to the name in it. It drops a place that has none, as where an alias is used.
func narrow(p Project, places []Place, spellings []string) []Place {
	var named []Place
	for _, place := range places {
		content, _ := p.Text(place.Path)
		if !place.Span.Fits(content) {
			continue
		}
		for _, name := range spellings {
			if spans := text.Find(place.Span.In(content), name); len(spans) > 0 {
				named = append(named, Place{place.Path, spans[0].Shift(place.Span.Start)})
				break
			}
		}
	}
	return slices.Compact(named)
}
