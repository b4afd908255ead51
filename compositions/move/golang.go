package move

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// golang is the dialect in which a module is a folder, and its names are always qualified from outside.
type golang struct {
	q        *inquiry
	language *sdk.Language
}

// importPath returns the path by which the package of a file is imported, or its folder if no go.mod tells.
func (g golang) importPath(file string) string {
	root, name := g.q.project(g.language, file)
	if rest, within := below(root, filepath.Dir(file)); within {
		return path.Join(name, rest)
	}
	return filepath.Dir(file)
}

func (g golang) moduleOf(f *sdk.File) module {
	m := module{id: g.importPath(f.Path), name: f.Facts.Package, file: f.Path, qualified: true}
	if strings.HasSuffix(m.name, "_test") {
		m.id += "_test"
	}
	return m
}

func (golang) means(_ *sdk.File, r reference, m module) bool { return r.written == m.id && m.id != "" }

func (g golang) locate(f *sdk.File, r reference, _ module) (module, bool) {
	root, name := g.q.project(g.language, f.Path)
	rest, isOwn := strings.CutPrefix(r.written+"/", name+"/")
	if name == "" || !isOwn {
		return module{}, false
	}
	folder := filepath.Join(root, rest)
	m := module{id: r.written, name: path.Base(r.written), file: filepath.Join(folder, "doc.go"), qualified: true}
	if files := g.sources(folder, f.Path); len(files) > 0 {
		m.file = files[0].Path
	}
	return m, true
}

// sources returns the files of a folder's package, without its tests.
func (g golang) sources(folder, near string) []*sdk.File {
	return slices.DeleteFunc(g.q.inFolder(folder, near), func(f *sdk.File) bool {
		return g.language.Conventions.NamesTest(f.Path) || strings.Contains(f.Text, "//go:build ignore")
	})
}

func (golang) unbound(*sdk.File, int, []string) []reference { return nil }

// spell refuses a program, and an internal package of another tree.
func (g golang) spell(at site, m module) string {
	internal := strings.LastIndex(m.id+"/", "/internal/")
	isHidden := internal >= 0 && !strings.HasPrefix(g.importPath(at.Path)+"/", m.id[:internal+1])
	if isHidden || m.name == "main" || filepath.IsAbs(m.id) || strings.HasSuffix(m.name, "_test") {
		return ""
	}
	return m.id
}

func (golang) importName(site, string, *sdk.File, *sdk.Decl) string { return "" }

func (g golang) importModule(at site, m module) (qualifier, statement string) {
	if g.spell(at, m) == "" {
		return "", ""
	}
	return m.name, `import "` + m.id + `"`
}

// expose changes nothing: to export a name is to rename it, which the user should choose to do.
func (golang) expose(_ *draft, decl *sdk.Decl, _ *sdk.File, _ motive) bool { return !decl.Private }

func (g golang) followFiles(moved []relocation) {
	var whole []relocation
	for _, r := range moved {
		from, to := filepath.Dir(r.from), filepath.Dir(r.to)
		stayed := g.sources(from, r.to)
		residents := slices.DeleteFunc(g.sources(to, r.to), func(f *sdk.File) bool {
			return len(g.q.relocations.origins[f.Path]) > 0
		})
		switch {
		case from == to:
		case r.why.guess || len(stayed) == 0 && len(residents) == 0:
			whole = append(whole, r)
		default:
			g.changePackage(r, stayed, residents)
		}
	}
	seen := map[string]bool{}
	for _, r := range whole {
		if folder := filepath.Dir(r.from); !seen[folder] {
			seen[folder] = true
			g.followPackage(r)
		}
	}
}

// changePackage sees to one file that has left its package for another.
func (g golang) changePackage(r relocation, stayed, residents []*sdk.File) {
	d := g.q.draftOf(g.q.texts[r.to])
	own, isExternalTest := strings.CutSuffix(d.file().Facts.Package, "_test")
	from := module{id: g.importPath(r.from), name: own, file: r.from, qualified: true}
	if len(stayed) > 0 {
		from.name = g.q.draftOf(stayed[0]).file().Facts.Package
	} else {
		from.name = strings.TrimSuffix(d.before().Facts.Package, "_test")
	}
	name := own
	if folder := filepath.Base(filepath.Dir(r.to)); own == from.name && own != "main" && text.IsName(folder) {
		name = folder
	}
	if len(residents) > 0 {
		name = g.q.draftOf(residents[0]).file().Facts.Package
	}
	if isExternalTest {
		setPackage(d, r.why, name+"_test")
		return
	}
	setPackage(d, r.why, name)
	g.q.transferFile(g, d, from, r.why)
}

// followPackage mends the imports of a package whose whole folder has moved. It keeps its name, unless the user changes
// that too.
func (g golang) followPackage(r relocation) {
	from, to := g.importPath(r.from), g.importPath(r.to)
	files := g.sources(filepath.Dir(r.to), r.to)
	if from == to || len(files) == 0 {
		return
	}
	why := r.why
	if !why.guess {
		why.reason = describe(filepath.Dir(r.from), filepath.Dir(r.to))
	}
	was, is := g.packageNames(files, path.Base(from))
	if was != is {
		for _, f := range g.q.inFolder(filepath.Dir(r.to), r.to) {
			d := g.q.draftOf(f)
			if suffix, found := strings.CutPrefix(d.file().Facts.Package, was); found && (suffix == "" || suffix == "_test") {
				setPackage(d, why, is+suffix)
			}
		}
	}
	for _, f := range g.q.holders(r.to, []string{lastWord(from), was}, why) {
		if strings.Contains(f.Text, `"`+from+`"`) || strings.Contains(f.Text, `"`+to+`"`) {
			g.mendImporter(g.q.draftOf(f), why, module{id: from, name: was}, module{id: to, name: is})
		}
	}
}

// packageNames returns the name by which importers have known a package, and the name that it has now. They differ once
// any of its files has a name other than that of the old folder.
func (g golang) packageNames(files []*sdk.File, oldFolder string) (was, is string) {
	is = oldFolder
	for _, f := range files {
		if name := g.q.draftOf(f).file().Facts.Package; name != oldFolder && name != "" {
			is = name
		}
	}
	if is != filepath.Base(filepath.Dir(files[0].Path)) {
		return is, is
	}
	return oldFolder, is
}

func (golang) mendImporter(d *draft, why motive, from, to module) {
	isEither := func(_ *sdk.File, i *sdk.Import) bool { return i.Module == from.id || i.Module == to.id }
	d.eachImport(isEither, func(i *sdk.Import) {
		f := d.file()
		hasAlias := !strings.HasPrefix(i.Item.In(f.Text), `"`)
		uses := usesOfQualifier(f, from.name)
		isOthers := slices.ContainsFunc(f.Facts.Imports, func(o sdk.Import) bool {
			return o.Name == from.name && o.Item != i.Item
		})
		switch {
		case hasAlias || from.name == to.name || isOthers || len(uses) == 0:
			d.respell(why, i, to.id)
		case isHidden(f, to.name, uses) || i.Name != to.name && isTaken(f, to.name, uses):
			d.change(why, text.Change{Span: i.Item, Text: from.name + ` "` + to.id + `"`})
		default:
			d.respell(why, i, to.id)
			d.replace(why, usesOfQualifier(d.file(), from.name), to.name)
		}
	})
}
