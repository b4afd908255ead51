package move

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/imports"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// python is the dialect in which a module is a file, named by dots from a root folder or from the importer's package.
type python struct {
	q        *inquiry
	language *sdk.Language
}

func (p python) moduleAt(id string) module {
	return p.q.fileModuleAt(p.language, id, ".py")
}

func (p python) moduleOf(f *sdk.File) module {
	return fileModuleOf(p.language, f)
}

// isPackage reports whether a folder is a package, or was one before it moved.
func (p python) isPackage(folder string) bool {
	marker := filepath.Join(folder, p.language.Modules.PackageMarker)
	if r, moved := p.q.relocations.of(marker); moved {
		return p.q.exists(r.to) || p.q.exists(marker)
	}
	return p.q.exists(marker)
}

// rootAbove returns the folder from which a module's dotted name begins.
func (p python) rootAbove(id string) string {
	root := filepath.Dir(id)
	for p.isPackage(root) && filepath.Dir(root) != root {
		root = filepath.Dir(root)
	}
	return root
}

// roots returns the folders from which a file's absolute imports may begin, the nearest first.
func (p python) roots(importer string) []string {
	var roots []string
	for _, folder := range foldersAbove(importer) {
		if p.isPackage(folder) {
			continue
		}
		roots = append(roots, folder)
		for _, sources := range p.language.Modules.SourceFolders {
			roots = append(roots, filepath.Join(folder, sources))
		}
	}
	return roots
}

func (p python) means(f *sdk.File, r reference, m module) bool {
	if target := filepath.FromSlash(r.target); filepath.IsAbs(target) {
		return target == m.id
	}
	first, _, isDotted := strings.Cut(r.target, "/")
	root, ends := rootOf(m.id, r.target)
	if !ends || p.isPackage(root) || slices.Contains(p.language.Modules.Libraries, first) {
		return false
	}
	for _, nearer := range p.roots(f.Path) {
		if nearer == root {
			return true
		}
		if len(p.q.read(pathsOfStem(p.language, filepath.Join(nearer, first))...)) > 0 {
			return false
		}
	}
	// A package may be installed, and so be imported from anywhere. A lone script is not.
	return isDotted || p.isPackage(m.id)
}

func (p python) locate(f *sdk.File, r reference, near module) (module, bool) {
	if target := filepath.FromSlash(r.target); filepath.IsAbs(target) {
		return p.moduleAt(target), true
	}
	first, _, _ := strings.Cut(r.target, "/")
	if slices.Contains(p.language.Modules.Libraries, first) {
		return module{}, false
	}
	for _, root := range append(p.roots(f.Path), p.rootAbove(near.id)) {
		top := filepath.Join(root, first)
		if len(p.q.read(pathsOfStem(p.language, top)...)) > 0 {
			return p.moduleAt(filepath.Join(root, filepath.FromSlash(r.target))), true
		}
	}
	return module{}, false
}

func (python) unbound(*sdk.File, int, []string) []reference { return nil }

func (p python) spell(at site, m module) string {
	folder, root := filepath.Dir(at.Path), p.rootAbove(m.id)
	isRelative := strings.HasPrefix(at.model.written, ".")
	top, _, _ := strings.Cut(relative(root, m.id), "/")
	sharesPackage := isWithin(filepath.Join(root, top), folder)
	if at.model.written == "" {
		own := slices.DeleteFunc(slices.Clone(at.habits()), func(i sdk.Import) bool {
			return !strings.HasPrefix(i.Module, ".") && !strings.HasPrefix(i.Module+".", top+".")
		})
		isRelative = sharesPackage && (len(own) == 0 || strings.HasPrefix(own[0].Module, "."))
	}
	// Folders without an __init__.py are packages too, and a relative import is the only sign of that.
	if isRelative && (sharesPackage || !p.isPackage(folder) && !p.isPackage(filepath.Dir(m.id))) {
		parts := strings.Split(relative(folder, m.id), "/")
		up := strings.Count(relative(folder, m.id)+"/", "../")
		names := slices.DeleteFunc(parts, func(part string) bool { return part == ".." || part == "." })
		return strings.Repeat(".", up+1) + strings.Join(names, ".")
	}
	// The old import shows the root where no __init__.py does.
	if old, found := rootOf(at.was.id, at.model.target); found && isWithin(old, m.id) && len(old) < len(root) {
		if rest, _ := below(old, root); !slices.Contains(p.language.Modules.SourceFolders, rest) {
			root = old
		}
	}
	parts := strings.Split(relative(root, m.id), "/")
	if slices.ContainsFunc(parts, func(part string) bool { return !text.IsName(part) }) {
		return ""
	}
	return strings.Join(parts, ".")
}

func (python) importName(_ site, written string, _ *sdk.File, decl *sdk.Decl) string {
	return "from " + written + " import " + decl.Name
}

func (p python) importModule(at site, m module) (qualifier, statement string) {
	if at.via != nil && at.via.Symbol != "" {
		at.was.id = filepath.Dir(at.was.id) // the model names the package around it
	}
	written := p.spell(at, m)
	parent, name := splitModule(written)
	switch {
	case written == "":
		return "", ""
	case parent == "" || at.via != nil && at.via.Symbol == "" && at.via.Alone == "import "+at.via.Module:
		return written, "import " + written
	}
	return name, "from " + parent + " import " + name
}

// splitModule takes the last name off a dotted module: "..a.b" gives "..a" and "b", and "..b" gives ".." and "b".
func splitModule(written string) (parent, name string) {
	at := strings.LastIndex(written, ".")
	parent, name = written[:at+1], written[at+1:]
	if strings.Trim(parent, ".") != "" {
		parent = parent[:at]
	}
	return parent, name
}

func (python) expose(*draft, *sdk.Decl, *sdk.File, motive) bool { return true }

func (p python) followFiles(moved []relocation) {
	for _, d := range p.q.importersOf(moved) {
		for _, i := range d.replaced() {
			p.renameUses(d, d.before(), i)
		}
		d.eachImport(func(*sdk.File, *sdk.Import) bool { return true }, func(i *sdk.Import) { p.mend(d, i) })
	}
}

// A redirection says that an import must lead to another module, or by another way.
type redirection struct {
	was, to module
	why     motive
}

// redirect returns where a target of a file must now lead, if a move has broken it.
func (p python) redirect(f *sdk.File, target string) (redirection, bool) {
	ids := []string{filepath.FromSlash(target)}
	origins := p.q.relocations.origins[f.Path]
	if !filepath.IsAbs(ids[0]) {
		ids = p.oldIDs(f, target)
	} else if len(origins) > 0 && !p.isModule(ids[0]) {
		way := relative(filepath.Dir(f.Path), ids[0])
		for _, origin := range origins {
			ids = slices.Insert(ids, 0, filepath.Join(filepath.Dir(origin.from), way))
		}
	}
	for k, id := range ids {
		was := module{id: id, name: filepath.Base(id)}
		r, moved := p.q.relocations.ofModule(p.language, id)
		to := stem(p.language, r.to)
		if !moved {
			r, moved = p.q.relocations.of(id)
			to = r.to
		}
		switch {
		case moved && to != id && !p.isModule(id):
			return redirection{was, p.moduleAt(to), r.why}, true
		case k < len(ids)-1 && filepath.IsAbs(target) && p.isModule(id): // only the importer has moved
			return redirection{was, p.moduleAt(id), origins[0].why}, true
		}
	}
	return redirection{}, false
}

// oldIDs returns the modules among the moved ones that an absolute import may have meant.
func (p python) oldIDs(f *sdk.File, target string) []string {
	var ids []string
	first, _, _ := strings.Cut(target, "/")
	for from := range p.q.relocations.files {
		for _, top := range append(foldersAbove(from), stem(p.language, from)) {
			id := filepath.Join(filepath.Dir(top), filepath.FromSlash(target))
			isNew := filepath.Base(top) == first && !slices.Contains(ids, id)
			if isNew && p.means(f, reference{target: target}, module{id: id}) {
				ids = append(ids, id)
			}
		}
	}
	slices.Sort(ids)
	return ids
}

func (p python) isModule(id string) bool { return len(p.q.read(pathsOfStem(p.language, id)...)) > 0 }

// asModule returns the redirection of the module that an import binds, as `import a.b` and `from a import b` do.
func (p python) asModule(f *sdk.File, i *sdk.Import) (r redirection, written string, found bool) {
	target := path.Join(i.Target, i.Symbol)
	if r, found = p.redirect(f, target); !found || i.Name == "" || i.Symbol != "" && !p.isModule(r.to.id) {
		return r, "", false
	}
	written = p.spell(site{File: f, model: reference{target, i.Module}, was: r.was}, r.to)
	return r, written, true
}

// mend changes one import that a move has broken.
func (p python) mend(d *draft, i *sdk.Import) {
	f := d.file()
	bound, written, isModule := p.asModule(f, i)
	parent, name := splitModule(written)
	outer, outerMoved := p.redirect(f, i.Target)
	// A module that has moved with its package is mended with the rest of its statement.
	if isModule && i.Symbol != "" && outerMoved && filepath.Join(outer.to.id, i.Symbol) == bound.to.id {
		isModule = false
	}
	switch {
	case isModule && written == "":
		d.point(bound.why, i.Item, "that is no name of a module")
	case isModule && i.Symbol == "":
		p.rebind(d, i, bound.why, "import "+written, written)
	case isModule && parent == "":
		p.rebind(d, i, bound.why, "import "+name, name)
	case isModule:
		p.rebind(d, i, bound.why, "from "+parent+" import "+name, name)
	case outerMoved && (!outer.why.guess || i.Symbol == "" || p.offers(outer.to, i.Symbol)):
		if written = p.spell(site{File: f, model: referenceOf(i), was: outer.was}, outer.to); written == "" {
			d.point(outer.why, i.Item, "that is no name of a module")
			return
		}
		d.respell(outer.why, i, written)
	}
}

func (p python) offers(m module, name string) bool {
	return slices.ContainsFunc(p.q.read(m.file), func(f *sdk.File) bool { return len(text.Find(f.Text, name)) > 0 })
}

// qualifierOfImport returns what code writes for the module that an import binds, and whether that is an alias.
func qualifierOfImport(f *sdk.File, i *sdk.Import) (qualifier string, isAlias bool) {
	if isAlias = strings.Contains(i.Item.In(f.Text), " as "); isAlias || i.Symbol != "" {
		return i.Name, isAlias
	}
	return i.Module, false
}

// rebind replaces the import of a module by a statement that binds a qualifier, and has the uses follow.
func (p python) rebind(d *draft, i *sdk.Import, why motive, statement, qualifier string) {
	f := d.file()
	old, isAlias := qualifierOfImport(f, i)
	head, _, _ := strings.Cut(qualifier, ".")
	isFree := !isHidden(f, head, usesOfQualifier(f, old)) && topLevel(f, head) == nil &&
		(f.Facts.ImportOf(head) == nil || head != qualifier || imports.IsTop(f, i) && p.isBoundAnew(d, head))
	// What a package passes on keeps its name, since other files use it.
	keepsName := isAlias || (passesOn(f, i) || !isFree) && text.IsName(old)
	if keepsName && old != qualifier {
		statement += " as " + old
	}
	switch {
	case !keepsName && old != qualifier && p.isBoundAnew(d, qualifier):
		d.removeImport(why, i)
	case len(fellowsOf(f, i)) == 1:
		d.change(why, text.Change{Span: i.Statement, Text: statement})
	default:
		d.substitute(why, i, statement)
	}
	if !keepsName {
		d.replace(why, usesOfQualifier(d.file(), old), qualifier)
	}
}

// isBoundAnew reports whether the recent edits have brought in the import of a name.
func (python) isBoundAnew(d *draft, name string) bool {
	return d.file().Facts.ImportOf(name) != nil && d.before().Facts.ImportOf(name) == nil
}

// renameUses has the uses of a moved module follow its import, which the user has replaced already.
func (p python) renameUses(d *draft, before *sdk.File, i *sdk.Import) {
	r, written, found := p.asModule(before, i)
	old, _ := qualifierOfImport(before, i)
	f := d.file()
	if !found || written == "" || f.Facts.ImportOf(old) != nil {
		return
	}
	t := &transfer{q: p.q, language: p}
	s := site{File: f, model: referenceOf(i), was: r.was, via: i}
	qualifier, statement := t.qualifierOf(s, r.to)
	d.replace(r.why, usesOfQualifier(f, old), qualifier)
	if uses := usesOfQualifier(d.file(), qualifier); statement != "" && len(uses) > 0 {
		d.addImport(r.why, statement, uses[0].Start)
	}
}
