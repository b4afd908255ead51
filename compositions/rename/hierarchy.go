package rename

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// How many types of a hierarchy are visited, and how many files are searched for each.
const (
	maxRelatives = 16
	maxTypeFiles = 60
)

// collisionInHierarchy finds a member of a supertype or a subtype that the symbol would override, or be hidden by.
// A rename that is finished may have been made for just that.
func (c *checker) collisionInHierarchy() (string, error) {
	if !c.unfinished {
		return "", nil
	}
	i := slices.IndexFunc(c.symbol.declarations, func(d declaration) bool { return isMember(d.Decl) && d.Owner != "" })
	if i < 0 {
		return "", nil
	}
	own := c.symbol.declarations[i]
	hits, err := c.pass.Search(c.ctx, sdk.Query{Words: []string{c.now}, Near: own.file.Path, Limit: maxPackageFiles})
	if err != nil {
		return "", err
	}
	elsewhere := slices.ContainsFunc(hits[0].Paths, func(path string) bool { return c.symbol.files[path] == nil })
	if len(c.holders) == 0 && !elsewhere {
		return "", nil // the usual case: nothing else has the name
	}
	for _, upward := range []bool{true, false} {
		relatives, err := c.relatives(own, upward)
		if err != nil {
			return "", err
		}
		for _, relative := range relatives {
			rival, err := c.memberOf(relative)
			if err != nil {
				return "", err
			}
			if rival.Decl != nil && c.hides(own, rival, upward) {
				return c.declaredAlready(rival), nil
			}
		}
	}
	return "", nil
}

// hides reports whether one of two members in a hierarchy would take the other's place.
func (c *checker) hides(own, rival declaration, upward bool) bool {
	above := own
	if upward {
		above = rival
	}
	switch {
	case upward && rival.Abstract: // the user means to implement it
		return false
	case above.Private && own.file.Language.Has(sdk.ImplicitSelf):
		return false
	}
	return !c.written.contain(rival.file.Path, rival.NameSpan) && c.conflict(own, rival)
}

// memberOf returns the member of a type that has the new name. Its Decl is nil if there is none.
func (c *checker) memberOf(owner declaration) (declaration, error) {
	files := []*sdk.File{owner.file}
	if owner.file.Language.Has(sdk.PackageIsFolder) { // its methods may be in any file of the package
		var err error
		if files, err = c.neighbours(owner.file); err != nil {
			return declaration{}, err
		}
	}
	for _, f := range files {
		for _, rival := range c.rivalsIn(f) {
			if isMember(rival.Decl) && rival.Owner == owner.Name {
				return rival, nil
			}
		}
	}
	return declaration{}, nil
}

// relatives returns the supertypes or the subtypes of the types that declare the symbol, the nearest first.
func (c *checker) relatives(own declaration, upward bool) ([]declaration, error) {
	types, err := c.typesAround(own.file, own.Owner)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(types, func(t declaration) bool { return t.Name == own.Owner && samePackage(t.file, own.file) })
	if i < 0 {
		return nil, nil
	}
	found := []declaration{types[i]}
	for k := 0; k < len(found) && k < maxRelatives; k++ {
		next, err := c.nextRelatives(found[k], upward)
		if err != nil {
			return nil, err
		}
		for _, t := range next {
			if !slices.ContainsFunc(found, t.isSame) {
				found = append(found, t)
			}
		}
	}
	return found[1:], nil
}

func (d declaration) isSame(other declaration) bool {
	return d.file.Path == other.file.Path && d.NameSpan == other.NameSpan
}

// nextRelatives returns the direct supertypes or subtypes of a type.
func (c *checker) nextRelatives(t declaration, upward bool) ([]declaration, error) {
	if !upward {
		types, err := c.typesAround(t.file, t.Name)
		return slices.DeleteFunc(types, func(sub declaration) bool {
			return !slices.Contains(sub.Supers, t.Name) || sub.file.Path != t.file.Path && declaresType(sub.file, t.Name)
		}), err
	}
	var supers []declaration
	for _, name := range t.Supers {
		types, err := c.typesAround(t.file, name)
		if err != nil {
			return nil, err
		}
		// Of several types with the name, the nearest comes first.
		i := slices.IndexFunc(types, func(super declaration) bool { return super.Name == name && !super.isSame(t) })
		if i >= 0 {
			supers = append(supers, types[i])
		}
	}
	return supers, nil
}

func declaresType(f *sdk.File, name string) bool {
	return slices.ContainsFunc(f.Facts.Decls, func(d sdk.Decl) bool { return d.Kind == sdk.Type && d.Name == name })
}

// typesAround returns the types of the files that may declare, extend or embed a type.
func (c *checker) typesAround(near *sdk.File, name string) ([]declaration, error) {
	query := sdk.Query{Words: []string{name}, Near: near.Path, Limit: maxTypeFiles}
	files, err := filesWhere(c.ctx, c.pass, query, func(f *sdk.File) bool {
		return f.Path != near.Path && slices.ContainsFunc(text.Find(f.Text, name), func(span text.Span) bool {
			return mayHeadType(f.Language, text.LineAt(f.Text, span.Start).In(f.Text))
		})
	})
	var types []declaration
	for _, f := range append([]*sdk.File{near}, files...) {
		for i := range f.Facts.Decls {
			if d := &f.Facts.Decls[i]; d.Kind == sdk.Type {
				types = append(types, declaration{d, f})
			}
		}
	}
	return types, err
}

// mayHeadType reports whether a line may declare a type, or name a supertype. An embedded type stands alone.
func mayHeadType(language *sdk.Language, line string) bool {
	words := text.Words(line)
	return len(strings.Fields(line)) == 1 && !strings.Contains(line, "(") || words["extends"] || words["implements"] ||
		slices.ContainsFunc(language.TypeKeywords, func(keyword string) bool { return words[keyword] })
}
