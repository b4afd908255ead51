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

// packages is the dialect of Java and its like, in which a file says which package it belongs to.
// The id of a module is that name with slashes.
type packages struct {
	q        *inquiry
	language *sdk.Language
}

func (p packages) mark() string { return p.language.Modules.PackageSeparator }

func (p packages) named(id, file string) module {
	return module{id: id, name: path.Base(id), file: file}
}

func (p packages) moduleOf(f *sdk.File) module {
	name := f.Facts.Package
	if name == "" && len(f.Facts.Namespaces) > 0 {
		name = f.Facts.Namespaces[0].Name
	}
	return p.named(strings.ReplaceAll(name, p.mark(), "/"), f.Path)
}

// classOf returns a class as the module of its static members.
func (p packages) classOf(f *sdk.File, name string) module {
	return module{id: path.Join(p.moduleOf(f).id, name), name: name, file: f.Path, qualified: true}
}

func (packages) means(_ *sdk.File, r reference, m module) bool { return r.target == m.id && m.id != "" }

// locate takes a package for the project's own if it begins as the importer's does.
func (p packages) locate(f *sdk.File, r reference, _ module) (module, bool) {
	own, other := strings.Split(p.moduleOf(f).id, "/"), strings.Split(r.target, "/")
	shared := min(2, max(len(own)-1, 1), len(other))
	if !slices.Equal(own[:shared], other[:shared]) {
		return module{}, false
	}
	m := p.named(r.target, "")
	files, _ := p.q.search(sdk.Query{Words: other, Near: f.Path, Limit: maxHolders})
	if at := slices.IndexFunc(files, func(f *sdk.File) bool {
		_, found := rootOf(filepath.Dir(f.Path), r.target)
		return found
	}); at >= 0 {
		m.file = files[at].Path
	}
	return m, true
}

func (p packages) unbound(f *sdk.File, offset int, qualifier []string) []reference {
	target := path.Join(qualifier...)
	if class := f.Facts.Enclosing(offset, sdk.Type); class != nil && (target == "self" || target == "static") {
		target = class.Name
	}
	references := []reference{{target: target}, {target: path.Join(p.moduleOf(f).id, target)}}
	for _, i := range imports.Where(f, isWildcard) {
		references = append(references, reference{target: path.Join(i.Target, target)})
	}
	return references
}

// spell refuses the package that has no name, from which nothing can be imported.
func (p packages) spell(_ site, m module) string { return strings.ReplaceAll(m.id, "/", p.mark()) }

func (p packages) importName(_ site, written string, _ *sdk.File, decl *sdk.Decl) string {
	if p.language.Has(sdk.UsingDirectives) {
		return "using " + written + ";"
	}
	if p.language.Has(sdk.GlobalFallback) {
		kind := map[sdk.DeclKind]string{sdk.Function: "function ", sdk.Variable: "const "}[decl.Kind]
		return "use " + kind + written + p.mark() + decl.Name + ";"
	}
	return "import " + written + p.mark() + decl.Name + ";"
}

func (p packages) importModule(at site, m module) (qualifier, statement string) {
	around := module{id: strings.TrimSuffix(path.Dir(m.id), ".")}
	isSeen := p.moduleOf(at.File).id == around.id || slices.ContainsFunc(at.Facts.Imports, func(i sdk.Import) bool {
		return isWildcard(&i) && i.Target == around.id
	})
	switch {
	case !m.qualified || strings.Contains(at.model.written, p.mark()) && at.via == nil && at.model.target == "":
		if p.language.Has(sdk.GlobalFallback) { // or it would begin in the file's own namespace
			return p.mark() + p.spell(at, m), ""
		}
		return p.spell(at, m), ""
	case isSeen:
		return m.name, ""
	}
	return m.name, p.importName(at, p.spell(at, around), nil, &sdk.Decl{Name: m.name, Kind: sdk.Type})
}

// expose makes a declaration public if only its package could name it. What is private was hidden on purpose.
func (p packages) expose(home *draft, decl *sdk.Decl, user *sdk.File, why motive) bool {
	f := home.file()
	lead := text.Words(leadOf(f, decl))
	switch {
	case lead["private"]:
		return false
	case lead["public"] || p.moduleOf(f).id == p.moduleOf(user).id || !p.language.Has(sdk.PackageFollowsFolder):
		return true
	case lead["protected"] || decl.Kind == sdk.Type && stem(p.language, filepath.Base(f.Path)) != decl.Name:
		return false // only the type that a file is named for can be public
	}
	return home.change(why, insertion(codeStart(f, decl), "public "))
}

func (p packages) followFiles(moved []relocation) {
	if p.language.Has(sdk.UsingDirectives) {
		return // no code of C# names a file or depends on its folder
	}
	packagesOf := p.packagesOf
	if p.language.Has(sdk.GlobalFallback) {
		packagesOf = p.autoloadedPackagesOf
		p.mendIncludes(moved)
	}
	for _, r := range moved {
		d := p.q.draftOf(p.q.texts[r.to])
		from, to, found := packagesOf(d, r)
		if found || p.language.Has(sdk.PackageFollowsFolder) {
			p.followFileName(d, r)
		}
		if found && from != to {
			setPackage(d, r.why, p.spell(site{}, module{id: to}))
			p.q.transferFile(p, d, p.named(from, r.from), r.why)
		}
	}
}

// packagesOf returns the packages of a moved file's old and new folder. The file's own is one of the two.
func (p packages) packagesOf(d *draft, r relocation) (from, to string, found bool) {
	own, oldFolder, newFolder := p.moduleOf(d.file()).id, filepath.Dir(r.from), filepath.Dir(r.to)
	oldRoot, fitsOld := rootOf(oldFolder, own)
	newRoot, fitsNew := rootOf(newFolder, own)
	switch {
	case fitsOld && fitsNew:
		return own, own, true
	case fitsOld:
		to, found = p.packageAt(oldRoot, newFolder, r.to)
		return own, to, found && to != ""
	case fitsNew:
		from, found = p.packageAt(newRoot, oldFolder, r.to)
		return from, own, found
	}
	return "", "", false
}

// packageAt returns the package of a folder: by its way from a root, or under another root by the files in it.
func (p packages) packageAt(root, folder, near string) (string, bool) {
	if rest, within := below(root, folder); within {
		return rest, !slices.ContainsFunc(strings.Split(rest, "/"), func(part string) bool { return !text.IsName(part) })
	}
	for _, f := range p.q.inFolder(folder, near) {
		id := p.moduleOf(p.q.draftOf(f).file()).id
		if _, fits := rootOf(folder, id); fits {
			return id, true
		}
	}
	// The roots of one project mostly end alike, as src/main/java and src/test/java do.
	for _, above := range foldersAbove(folder) {
		if filepath.Base(above) == filepath.Base(root) {
			return below(above, folder)
		}
	}
	return "", false
}

// followFileName gives the type that a file was named for the file's new name. The rename then follows from that.
func (p packages) followFileName(d *draft, r relocation) {
	was, is := stem(p.language, filepath.Base(r.from)), stem(p.language, filepath.Base(r.to))
	f := d.file()
	if decl := topLevel(f, was); decl != nil && text.IsName(is) && topLevel(f, is) == nil {
		// It is kept out of the draft, whose changes are applied together: alone it would break the uses.
		s := r.why.suggestion(f.Path, text.Change{Span: decl.NameSpan, Text: is})
		if d.text == d.original.Text {
			p.q.found = append(p.q.found, s)
		}
	}
}

// setPackage changes the package that a file says it belongs to.
func setPackage(d *draft, why motive, name string) {
	f := d.file()
	for _, token := range f.Facts.Tokens {
		if word := token.In(f.Text); token.Kind == sdk.Comment || word != "package" && word != "namespace" {
			continue
		}
		if at := strings.Index(f.Text[token.End:], f.Facts.Package); at >= 0 && f.Facts.Package != "" {
			start := token.End + at
			d.change(why, text.Change{Span: text.Span{Start: start, End: start + len(f.Facts.Package)}, Text: name})
		}
		return
	}
}

// transferFile records that all the declarations of a file have left a package for the one that the file now names.
func (q *inquiry) transferFile(language dialect, d *draft, from module, why motive) {
	to := language.moduleOf(d.file())
	at := slices.IndexFunc(q.transfers, func(t *transfer) bool {
		return t.wholeFiles != nil && t.from.id == from.id && t.to.id == to.id
	})
	var t *transfer
	if at >= 0 {
		t = q.transfers[at]
	} else {
		t = q.transferBetween(language, from, to, why)
	}
	t.wholeFiles = append(t.wholeFiles, d.path())
	for _, decl := range d.file().Facts.Decls {
		if isTopLevel(&decl) && decl.Name != "_" && decl.Name != "init" {
			t.names = append(t.names, decl.Name)
		}
	}
}

// followNested mends what the transfer of a class leaves in a file: the imports of its members, and the wildcard
// import of a package that is now empty.
func (p packages) followNested(t *transfer, d *draft) {
	d.eachImport(func(_ *sdk.File, i *sdk.Import) bool {
		rest, within := strings.CutPrefix(i.Target, t.from.id+"/")
		class, _, _ := strings.Cut(rest, "/")
		return within && t.moves(class)
	}, func(i *sdk.Import) {
		d.respell(t.why, i, p.spell(site{}, module{id: t.to.id + strings.TrimPrefix(i.Target, t.from.id)}))
	})
	if _, isGone := t.q.relocations.of(filepath.Dir(t.from.file)); isGone && t.wholeFiles != nil {
		isStale := func(f *sdk.File, i *sdk.Import) bool { return isWildcard(i) && t.isFrom(f, i, t.from) }
		d.eachImport(isStale, func(i *sdk.Import) { d.respell(t.why, i, p.spell(site{}, t.to)) })
	}
}
