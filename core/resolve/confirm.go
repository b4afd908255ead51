package resolve

import (
	"slices"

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
	named := narrow(p, answer.Places, NameAt(f, offset))
	if len(named) == 0 {
		return
	}
	index := map[Place]int{}
	for i, ref := range symbol.References {
		index[Place{ref.Path, ref.Span}] = i
	}
	searched, listed := map[string]bool{}, map[int]bool{}
	method := methodOf(symbol, p)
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
			ref.Certainty = raised(ref.Certainty, method)
		}
	}
	for i := range symbol.References {
		switch ref := &symbol.References[i]; {
		case listed[i] || ref.Related:
		case answer.Definition:
			if ref.Declares {
				ref.Certainty = sdk.Namesake
			}
		case f.Language.Has(sdk.DynamicMembers):
		case ref.Certainty == sdk.Possible:
			ref.Certainty = sdk.Namesake
		case ref.Certainty == sdk.Likely,
			ref.Certainty == sdk.Scoped && searched[ref.Path] && !ref.Declares && len(named) > 1:
			ref.Certainty = sdk.Possible
		}
	}
}

// methodOf returns the declaration of a symbol if it is a method.
func methodOf(symbol *sdk.Symbol, p Project) *sdk.Decl {
	for _, ref := range symbol.References {
		if !ref.Declares || ref.Certainty < sdk.Likely {
			continue
		}
		if f := p.Parse(ref.Path); f != nil {
			if d := f.Facts.DeclAt(ref.Span.Start); d != nil && d.Kind == sdk.Method && d.Owner != sdk.GlobalOwner {
				return d
			}
		}
	}
	return nil
}

// raised returns the certainty of a place that the server lists as a reference.
//
// For a method, servers also list the calls of each interface method that it implements. For Door.Close gopls lists
// r.Body.Close(), which must keep its name since io.Closer does. So for a method the server cannot overrule syntax, and
// where a library has the name it cannot settle a doubt either.
func raised(bySyntax sdk.Certainty, method *sdk.Decl) sdk.Certainty {
	switch {
	case method == nil || bySyntax >= sdk.Likely:
		return sdk.Confirmed
	case method.Common:
		return bySyntax
	case bySyntax == sdk.Namesake:
		return sdk.Possible
	}
	return sdk.Confirmed
}

// narrow cuts each place down to the name in it. It drops a place that has none, as where an alias is used.
func narrow(p Project, places []Place, name string) []Place {
	var named []Place
	for _, place := range places {
		content, _ := p.Text(place.Path)
		if !place.Span.Fits(content) {
			continue
		}
		if spans := text.Find(place.Span.In(content), name); len(spans) > 0 {
			named = append(named, Place{place.Path, spans[0].Shift(place.Span.Start)})
		}
	}
	return slices.Compact(named)
}
