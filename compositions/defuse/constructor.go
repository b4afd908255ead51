package defuse

import (
	"context"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file finds the calls of a constructor that do not name its class:
// super(a), this(a), cls(a), super().__init__(a), and those of a subclass that inherits it.

// So many subclasses are asked about.
const maxHeirs = 16

// A class is a declaration of a type, and how sure it is to have the changed constructor.
type class struct {
	file      *sdk.File
	decl      *sdk.Decl
	certainty sdk.Certainty
}

// withIndirectConstructions adds those calls to the usages of the class.
func (q *inquiry) withIndirectConstructions(ctx context.Context, s *signature, usages []usage) ([]usage, error) {
	own := s.Now.Facts.Enclosing(s.now.NameSpan.Start, sdk.Type)
	if own == nil || !s.breaksCalls() {
		return usages, nil
	}
	found := class{s.Now, own, sdk.Scoped}.selfCalls()
	asked := 0
	for i := 0; i < len(usages); i++ {
		found = append(found, explicitInit(usages[i])...)
		found = append(found, inferredConstructions(usages[i])...)
		heir, ok := subclassAt(usages[i])
		if !ok {
			continue
		}
		found = append(found, heir.superCalls()...)
		if !heir.inheritsConstructor() || asked == maxHeirs {
			continue
		}
		asked++
		refs, err := q.references(ctx, sdk.SymbolQuestion{Path: heir.file.Path, Offset: heir.decl.NameSpan.Start})
		if err != nil {
			return nil, err
		}
		files, err := q.FilesOf(ctx, refs)
		if err != nil {
			return nil, err
		}
		for _, u := range usagesOf(refs, files) {
			u.certainty = min(u.certainty, heir.certainty)
			usages = append(usages, u)
		}
		found = append(found, heir.selfCalls()...)
	}
	return append(usages, found...), nil
}

// subclassAt returns the class that names u as the one that it extends.
func subclassAt(u usage) (class, bool) {
	f, name := u.file, u.name.In(u.file.Text)
	d := f.Facts.Enclosing(u.name.Start, sdk.Type)
	if d == nil || !slices.Contains(d.Supers, name) || u.name.Start < d.NameSpan.End {
		return class{}, false
	}
	// The first mention is the one in the class's header.
	if between := f.Text[d.NameSpan.End:u.name.Start]; len(text.Find(between, name)) > 0 {
		return class{}, false
	}
	if d.Supers[0] != name { // an earlier base may have a constructor too
		return class{f, d, sdk.Possible}, true
	}
	return class{f, d, u.certainty}, true
}

func (c class) inheritsConstructor() bool {
	// A decorator such as @dataclass may write one.
	decorated := strings.HasPrefix(c.decl.Span.In(c.file.Text), "@")
	return !c.file.Language.Has(sdk.Overloads) && !decorated &&
		!slices.ContainsFunc(c.file.Facts.Decls, func(d sdk.Decl) bool {
			return d.Kind == sdk.Constructor && d.Owner == c.decl.Name && c.decl.Span.Contains(d.Span)
		})
}

// selfCalls returns the calls by which a class reaches its own constructor.
func (c class) selfCalls() []usage {
	return c.callsWhere(func(name, callee string) bool {
		return slices.Contains([]string{"this", "new this", "new self", "new static", "cls", "self.__class__"}, callee)
	})
}

// superCalls returns the calls by which a class reaches the constructor of its base.
func (c class) superCalls() []usage {
	return c.callsWhere(func(name, callee string) bool {
		if c.file.Language.Name == python {
			return name == "__init__" && strings.HasPrefix(callee, "super(")
		}
		return name == "super" || callee == "parent::__construct" ||
			name == "base" && c.file.Language.Has(sdk.UsingDirectives)
	})
}

// callsWhere is given each call's name, and its text up to the arguments.
func (c class) callsWhere(keep func(name, callee string) bool) []usage {
	var found []usage
	for _, call := range c.file.Facts.Calls {
		if !c.decl.Span.Contains(call.Span) || call.Span.Start > call.Name.Start {
			continue
		}
		callee := c.file.Text[call.Span.Start:call.Name.End]
		if keep(call.Name.In(c.file.Text), callee) && c.file.Facts.Enclosing(call.Name.Start, sdk.Type) == c.decl {
			found = append(found, usage{c.file, call.Name, c.certainty})
		}
	}
	return found
}

// explicitInit returns the call in Base.__init__(self, a), if u is the Base of one.
func explicitInit(u usage) []usage {
	const member = ".__init__"
	if !strings.HasPrefix(u.file.Text[u.name.End:], member+"(") {
		return nil
	}
	return []usage{{u.file, text.Span{Start: u.name.End + 1, End: u.name.End + len(member)}, u.certainty}}
}
