package paste

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file says what a word of the block is, and which names the file has around it.

// A role is what a word is in its place.
type role int

const (
	unparsed    role = iota // no adapter knows the file
	prose                   // in a comment or a string
	number                  //
	keyword                 // reserved or predeclared
	declaration             //
	member                  // after a dot, or the keyword of an argument
	key                     // of a literal
	plain                   // any other name
)

func (b *block) roleAt(offset int) role {
	facts := b.file.Facts
	if b.file.Language.Name == "" {
		return unparsed
	}
	if b.names().declAt[offset] != nil {
		return declaration
	}
	use := facts.UseAt(offset)
	switch {
	case use == nil && facts.InProse(offset):
		return prose
	case use != nil && use.Form == sdk.Key:
		return key
	case use != nil && use.Form != sdk.Plain && use.Form != sdk.Shorthand:
		return member
	}
	word := wordAt(b.file.Text, offset)
	switch {
	case !text.IsName(word):
		return number
	case (use == nil || use.Decl < 0) && b.file.Language.IsKeyword(word):
		return keyword
	}
	return plain
}

func wordAt(content string, offset int) string {
	for token := range text.Tokens(content[offset:]) {
		return token.Text
	}
	return ""
}

// A fileIndex is the names of a block's file.
type fileIndex struct {
	declAt map[int]*sdk.Decl // by the start of the name
	named  map[string][]*sdk.Decl
	// own are the names that the block declares.
	own map[string]bool
	// members and plains are the names that are declared or used in that way outside the block.
	members, plains map[string]bool
	// called are those of them that are functions.
	called map[string]bool
	// snakeCase says that the file's own names are more often written max_width than maxWidth.
	snakeCase bool
}

func (b *block) names() *fileIndex {
	if b.index != nil {
		return b.index
	}
	index := &fileIndex{
		declAt: map[int]*sdk.Decl{}, named: map[string][]*sdk.Decl{},
		own: map[string]bool{}, members: map[string]bool{}, plains: map[string]bool{}, called: map[string]bool{},
	}
	snakes := 0
	for i := range b.file.Facts.Decls {
		d := &b.file.Facts.Decls[i]
		index.declAt[d.NameSpan.Start] = d
		index.named[d.Name] = append(index.named[d.Name], d)
		snakes += snakeVote(d.Name)
		switch {
		case b.Span.Contains(d.NameSpan):
			index.own[d.Name] = d.Kind != sdk.Imported
		case d.IsMember() || d.Kind == sdk.Parameter && b.file.Language.Has(sdk.KeywordArguments):
			index.members[d.Name] = true
			index.called[d.Name] = index.called[d.Name] || d.IsCallable()
		}
	}
	for _, use := range b.file.Facts.Uses {
		switch {
		case b.Span.Contains(use.Span):
		case use.Form != sdk.Plain:
			index.members[use.In(b.file.Text)] = true
		case use.Decl < 0:
			index.plains[use.In(b.file.Text)] = true
		}
	}
	for _, call := range b.file.Facts.Calls {
		if !b.Span.Contains(call.Name) {
			index.called[call.Name.In(b.file.Text)] = true
		}
	}
	index.snakeCase = snakes > 0
	b.index = index
	return index
}

// declOf returns the declaration that the plain name at an offset leads to within the file, or nil.
func (b *block) declOf(offset int) *sdk.Decl {
	if use := b.file.Facts.UseAt(offset); use != nil && use.Decl >= 0 && use.Form != sdk.Member {
		return &b.file.Facts.Decls[use.Decl]
	}
	return nil
}

// declares reports whether the block brings its own declaration of d. An assignment that declares a name in the source
// is only a use of it in a copy within the same function, until it is given another name.
func (b *block) declares(d *sdk.Decl) bool {
	inSource := b.SourcePath == b.Path && b.Source.Contains(d.NameSpan)
	return d.Kind != sdk.Imported && (b.Span.Contains(d.NameSpan) || inSource)
}

// isInScope reports whether the file declares a name so that it can stand alone at an offset.
func (b *block) isInScope(name string, offset int) bool {
	return slices.ContainsFunc(b.names().named[name], func(d *sdk.Decl) bool {
		standsAlone := !d.IsMember() || b.file.Language.Has(sdk.ImplicitSelf)
		return standsAlone && b.file.Facts.Scopes[d.Scope].Has(offset)
	})
}

// isLocal reports whether d is a parameter or a variable of a function.
func isLocal(facts *sdk.Facts, d *sdk.Decl) bool {
	return d.Kind == sdk.Parameter || d.Kind == sdk.Variable && facts.Scopes[d.Scope].Kind >= sdk.FunctionScope
}

// isCallAt reports whether the name at an offset is called, or declares a function.
func (b *block) isCallAt(offset int) bool {
	d := b.names().declAt[offset]
	return d != nil && d.IsCallable() || b.file.Facts.CallAt(offset) != nil
}

// isOnSelf reports whether the member at an offset is reached through the object of its method.
func (b *block) isOnSelf(offset int) bool {
	use := b.file.Facts.UseAt(offset)
	if use == nil || use.Form != sdk.Member {
		return false
	}
	receiver := use.Receiver.In(b.file.Text)
	if slices.Contains(b.file.Language.Self, receiver) {
		return true
	}
	// A receiver that is declared before the method's name, as Go has it.
	d := b.declOf(use.Receiver.Start)
	if d == nil || d.Kind != sdk.Parameter {
		return false
	}
	method := b.file.Facts.FunctionAt(d.NameSpan.Start)
	return method != nil && d.NameSpan.End < method.NameSpan.Start
}

// isOnModule reports whether the member at an offset is reached through an imported name.
func (b *block) isOnModule(offset int) bool {
	use := b.file.Facts.UseAt(offset)
	return use != nil && use.Form == sdk.Member && b.file.Facts.ImportOf(use.Receiver.In(b.file.Text)) != nil
}

// inType reports whether an offset lies in the written type of a declaration.
func (b *block) inType(offset int) bool {
	return slices.ContainsFunc(b.file.Facts.Decls, func(d sdk.Decl) bool { return d.Type.Has(offset) })
}
