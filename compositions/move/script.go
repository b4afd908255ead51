package move

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/imports"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// script is the dialect of JavaScript and TypeScript, where an import is a path to a file.
type script struct {
	q        *inquiry
	language *sdk.Language
}

var (
	// The facts lack `export *`, `import()` and the mocks of test runners, so paths are found in the text.
	specifier = regexp.MustCompile(`(?:\b(?:from|import)|\b(?:import|require|require\.resolve|[mM]ock|unmock|doMock|` +
		`(?:require|import)Actual)\s*\(|<reference path=)\s*['"` + "`" + `]([^'"\s$` + "`" + `?]+)`)
	baseURL = regexp.MustCompile(`"baseUrl"\s*:\s*"([^"]+)"`)
	// exportList is the usual way in which a module of CommonJS offers its names.
	exportList = regexp.MustCompile(`(?m)^module\.exports\s*=\s*\{([\w$\s,]*)\}`)
)

// An alias is a start of a path that stands for a folder.
type alias struct{ prefix, folder string }

// isFolder reports whether more of a path may follow the alias.
func (a alias) isFolder() bool { return a.prefix == "" || strings.HasSuffix(a.prefix, "/") }

// aliases returns those that hold for a file, the longest first.
func (s script) aliases(path string) []alias {
	var all []alias
	for _, f := range s.q.manifests(s.language, path) {
		folder := filepath.Dir(f.Path)
		if base := baseURL.FindStringSubmatch(f.Text); base != nil {
			folder = filepath.Join(folder, base[1])
			all = append(all, alias{"", folder})
		}
		for _, manifest := range s.language.Modules.Manifests {
			for _, groups := range matches(manifest.Alias, f.Text) {
				if strings.Contains(groups[0], `/*"`) {
					groups[1] += "/"
				}
				if manifest.File == filepath.Base(f.Path) {
					all = append(all, alias{groups[1], filepath.Join(folder, groups[2])})
				}
			}
		}
	}
	slices.SortStableFunc(all, func(a, b alias) int { return len(b.prefix) - len(a.prefix) })
	return all
}

// resolve returns the path that a file means by what it writes, and the alias that leads there. It is "" for a package.
func (s script) resolve(importer, written string) (path string, through *alias) {
	if strings.HasPrefix(written, ".") {
		return filepath.Join(filepath.Dir(importer), written), nil
	}
	for _, a := range s.aliases(importer) {
		rest, has := strings.CutPrefix(written, a.prefix)
		if has && (rest == "" || a.isFolder()) && !s.isLibrary(importer, written, a) {
			return filepath.Join(a.folder, rest), &a
		}
	}
	return "", nil
}

// isLibrary tells a package from a path below the base folder, which look alike.
func (s script) isLibrary(importer, written string, a alias) bool {
	first, _, _ := strings.Cut(written, "/")
	isListed := slices.ContainsFunc(s.q.manifests(s.language, importer), func(f *sdk.File) bool {
		return filepath.Base(f.Path) == "package.json" && strings.Contains(f.Text, `"`+first+`":`)
	})
	isSpecial := strings.ContainsAny(first, "@:") || slices.Contains(s.language.Modules.Libraries, first)
	return a.prefix == "" && (isListed || isSpecial)
}

// candidates returns the files that a path may mean. TypeScript writes .js for a file that ends in .ts.
func (s script) candidates(path string) []string {
	paths := append([]string{path}, pathsOfStem(s.language, path)...)
	if s.isCode(path) {
		paths = append(paths, pathsOfStem(s.language, strings.TrimSuffix(path, filepath.Ext(path)))...)
	}
	return paths
}

func (s script) isCode(path string) bool {
	return slices.Contains(s.language.Extensions, filepath.Ext(path))
}

func (s script) moduleAt(path string) module {
	id := stem(s.language, path)
	return module{id: id, name: filepath.Base(id), file: path}
}

func (s script) moduleOf(f *sdk.File) module { return s.moduleAt(f.Path) }

func (s script) means(f *sdk.File, r reference, m module) bool {
	path := filepath.FromSlash(r.target)
	if r.written != "" {
		path, _ = s.resolve(f.Path, r.written)
	}
	return filepath.IsAbs(path) && m.file != "" && slices.Contains(s.candidates(path), m.file)
}

func (s script) locate(f *sdk.File, r reference, _ module) (module, bool) {
	path, through := s.resolve(f.Path, r.written)
	if path == "" {
		return module{}, false
	}
	if files := s.q.read(s.candidates(path)...); len(files) > 0 {
		return s.moduleAt(files[0].Path), true
	}
	if !s.isCode(path) {
		path += filepath.Ext(f.Path)
	}
	return s.moduleAt(path), through == nil || through.prefix != ""
}

func (script) unbound(*sdk.File, int, []string) []reference { return nil }

func (s script) spell(at site, m module) string {
	model := at.model.written
	if model == "" {
		habits := at.habits()
		if i := slices.IndexFunc(habits, func(i sdk.Import) bool {
			return strings.HasPrefix(i.Module, ".") && (s.isCode(i.Module) || filepath.Ext(filepath.Base(i.Module)) == "")
		}); i >= 0 {
			model = "./file" + filepath.Ext(strings.TrimLeft(habits[i].Module, "./"))
		}
	}
	return s.spellPath(at.Path, m.file, cmp.Or(model, "./file"))
}

// spellPath returns the path from one file to another in the style of a model: with its alias, extension and index.
func (s script) spellPath(importer, path, model string) string {
	bare := strings.TrimSuffix(strings.TrimSuffix(path, filepath.Ext(path)), ".d")
	switch {
	case !s.isCode(path):
	case s.isCode(model) && strings.Contains(filepath.Ext(model), "js"):
		path = bare + strings.NewReplacer("tsx", "js", "ts", "js").Replace(filepath.Ext(path))
	case s.isCode(model):
	case filepath.Base(model) == "index":
		path = bare
	default:
		path = stem(s.language, path)
	}
	if _, through := s.resolve(importer, model); through != nil {
		for _, a := range append([]alias{*through}, s.aliases(importer)...) {
			rest, within := below(a.folder, path)
			if within && rest != "" && a.isFolder() {
				return a.prefix + rest
			}
		}
	}
	way := relative(filepath.Dir(importer), path)
	if way == "." || way == ".." || strings.HasPrefix(way, "../") {
		return way
	}
	return "./" + way
}

// A style is how a file writes an import.
type style struct {
	quote, end, pad string
	requires        bool
}

func styleOf(at site) style {
	found := style{quote: "'", pad: " ", requires: !imports.AllowsStyle(at.File, true)}
	if habits := at.habits(); len(habits) > 0 {
		found.requires = found.requires || len(at.Facts.Imports) == 0 && strings.Contains(habits[0].Alone, "require(") &&
			imports.AllowsStyle(at.File, false)
		if strings.Contains(habits[0].Alone, `"`) {
			found.quote = `"`
		}
		if strings.HasSuffix(habits[0].Alone, ";") {
			found.end = ";"
		}
		if strings.Contains(habits[0].Alone, "{") && !strings.Contains(habits[0].Alone, "{ ") {
			found.pad = ""
		}
		return found
	}
	if strings.Count(at.Text, `"`) > strings.Count(at.Text, "'") {
		found.quote = `"`
	}
	if strings.Contains(at.Text, ";") {
		found.end = ";"
	}
	return found
}

func (st style) statement(bound, written string) string {
	quoted := st.quote + written + st.quote
	if st.requires {
		return fmt.Sprintf("const %s = require(%s)%s", strings.TrimPrefix(bound, "* as "), quoted, st.end)
	}
	return fmt.Sprintf("import %s from %s%s", bound, quoted, st.end)
}

func (script) importName(at site, written string, home *sdk.File, decl *sdk.Decl) string {
	st := styleOf(at)
	lead := text.Words(leadOf(home, decl))
	switch {
	case lead["default"]:
		return st.statement(decl.Name, written)
	case (lead["interface"] || lead["type"]) && slices.ContainsFunc(at.habits(), func(i sdk.Import) bool {
		return imports.IsTypeOnly(&i)
	}):
		return st.statement("type {"+st.pad+decl.Name+st.pad+"}", written)
	}
	return st.statement("{"+st.pad+decl.Name+st.pad+"}", written)
}

func (s script) importModule(at site, m module) (qualifier, statement string) {
	for i, part := range text.LowerParts(strings.NewReplacer("-", "_", ".", "_").Replace(m.name)) {
		if i > 0 {
			part = strings.ToUpper(part[:1]) + part[1:]
		}
		qualifier += part
	}
	if !text.IsName(qualifier) || s.language.IsKeyword(qualifier) {
		return "", ""
	}
	return qualifier, styleOf(at).statement("* as "+qualifier, s.spell(at, m))
}

// isExported reports whether a file offers a declaration, in either system of modules.
func isExported(f *sdk.File, decl *sdk.Decl) bool {
	list := exportList.FindStringSubmatch(f.Text)
	return text.Words(leadOf(f, decl))["export"] || list != nil && text.Words(list[1])[decl.Name] ||
		strings.Contains(f.Text, "exports."+decl.Name+" ") ||
		slices.ContainsFunc(f.Facts.Exports, func(e sdk.Export) bool { return e.Name == decl.Name })
}

// wasExported is the same for the file that a name was cut from. If that is not known, some file has imported the name.
func wasExported(source *sdk.File, name string) bool {
	if source == nil {
		return true
	}
	decl := topLevel(source, name)
	return decl != nil && isExported(source, decl)
}

func (script) expose(home *draft, decl *sdk.Decl, user *sdk.File, why motive) bool {
	f := home.file()
	if isExported(f, decl) {
		return true
	}
	if changeExportList(home, why, decl.Name, true) {
		return true
	}
	st := styleOf(site{File: f, peer: user})
	switch {
	case strings.Contains(f.Text, "module.exports"):
		return false
	case st.requires:
		return home.change(why, insertion(len(f.Text), "\nmodule.exports = { "+decl.Name+" }"+st.end+"\n"))
	}
	return home.change(why, insertion(codeStart(f, decl), "export "))
}

// changeExportList adds a name to `module.exports = {a, b}` or takes it out, and reports whether it has.
func changeExportList(d *draft, why motive, name string, add bool) bool {
	at := exportList.FindStringSubmatchIndex(d.text)
	if at == nil {
		return false
	}
	inside := text.Span{Start: at[2], End: at[3]}
	var spans []text.Span
	for _, token := range text.Lex(d.text, inside) {
		if token.Text != "," {
			spans = append(spans, token.Span())
		}
	}
	items := slices.DeleteFunc(text.ItemsOf(d.text, spans), func(item text.Item) bool { return item.Text == name })
	if add {
		items = append(items, text.Item{Text: name, Was: -1})
	}
	change, ok := text.Relist(d.text, inside, spans, items)
	return ok && len(items) != len(spans) && d.change(why, change)
}

// followExports sees to the names that a file has offered to others: in its list of CommonJS, or by `export *`.
func (s script) followExports(t *transfer, d *draft, names []string) {
	for _, name := range names {
		if list := exportList.FindStringSubmatch(d.before().Text); d.path() == t.from.file && list != nil &&
			text.Words(list[1])[name] {
			changeExportList(d, t.why, name, false)
			t.admit(d.file(), name, t.to)
		}
	}
	f := d.file()
	var star text.Span
	for _, span := range s.specifiers(d) {
		line := text.WholeLines(f.Text, span)
		r := reference{written: span.In(f.Text)}
		switch isStar := strings.HasPrefix(line.In(f.Text), "export * from"); {
		case isStar && s.means(f, r, t.to):
			return
		case isStar && s.means(f, r, t.from):
			star = span
		}
	}
	if star.Empty() || f.Path == t.to.file {
		return
	}
	line := text.WholeLines(f.Text, star)
	ending := f.Text[star.Start-1:star.Start] + s.spellPath(f.Path, t.to.file, star.In(f.Text)) + f.Text[star.End:line.End]
	var lines string
	for _, name := range names {
		home, decl := t.declaration(t.to, name)
		if decl == nil || len(text.Find(f.Text, name)) > 0 || !wasExported(t.source, name) {
			continue
		}
		keywords := "export "
		if lead := text.Words(leadOf(home.file(), decl)); lead["interface"] || lead["type"] {
			keywords += "type "
		}
		if t.admit(f, name, t.to) == "" {
			lines += keywords + "{ " + name + " } from " + strings.TrimRight(ending, "\r\n") + "\n"
		}
	}
	d.change(t.why, insertion(line.Start, lines))
}

// specifiers returns where a file writes the path of a module.
func (script) specifiers(d *draft) []text.Span {
	var spans []text.Span
	for _, at := range specifier.FindAllStringSubmatchIndex(d.text, -1) {
		spans = append(spans, text.Span{Start: at[2], End: at[3]})
	}
	return spans
}

func (s script) followFiles(moved []relocation) {
	for _, d := range s.q.importersOf(moved) {
		s.mendPaths(d)
	}
}

// followAssets mends the scripts that import a moved file of no language, such as a style sheet.
func (q *inquiry) followAssets(moved []relocation) {
	const maxAssets = 50
	for _, r := range moved[:min(len(moved), maxAssets)] {
		words := slices.DeleteFunc(text.Texts(text.LexAll(strings.TrimSuffix(filepath.Base(r.from), filepath.Ext(r.from)))),
			func(token string) bool { return !text.IsWord(token) })
		files, _ := q.search(sdk.Query{Words: words, Limit: maxHolders})
		for _, f := range files {
			if scripts, is := q.dialectOf(f.Language).(script); is {
				scripts.mendPaths(q.draftOf(f))
			}
		}
	}
}

// mendPaths changes each path of a file that a move has broken.
func (s script) mendPaths(d *draft) {
	for _, span := range slices.Backward(s.specifiers(d)) {
		written := span.In(d.text)
		r, found := s.destination(d, span)
		if !found {
			continue
		}
		// In a string that only quotes an import, as a test's fixture does, the path is not this file's.
		if token, _ := d.file().Facts.TokenAt(span.Start); token.Kind == sdk.String && token.Start < span.Start-1 {
			continue
		}
		mended := s.spellPath(d.path(), r.to, written)
		if !s.isCode(r.to) && filepath.Ext(written) != filepath.Ext(r.from) { // require finds a .json without it
			mended = strings.TrimSuffix(mended, filepath.Ext(r.to))
		}
		d.change(r.why, text.Change{Span: span, Text: mended})
	}
}

// destination returns the file that a path used to lead to, if it no longer does.
func (s script) destination(d *draft, span text.Span) (relocation, bool) {
	written := span.In(d.text)
	path, _ := s.resolve(d.path(), written)
	if path == "" {
		return relocation{}, false
	}
	origins := s.q.relocations.origins[d.path()]
	r, moved := s.movedFrom(path)
	if !moved && len(origins) == 0 {
		return relocation{}, false
	}
	if present := s.q.read(append(s.candidates(path), path+".json")...); len(present) > 0 {
		// From its new place a file may reach a namesake by the same path.
		if len(origins) == 0 || offersAll(d, span, present[0]) {
			return relocation{}, false
		}
		moved = false
	}
	for _, origin := range origins {
		old, _ := s.resolve(origin.from, written)
		if target, hasMoved := s.movedFrom(old); hasMoved {
			return target, true
		}
		if files := s.q.read(append(s.candidates(old), old+".json")...); len(files) > 0 && old != path {
			return relocation{files[0].Path, files[0].Path, origin.why}, true
		}
	}
	return r, moved && (!r.why.guess || offersAll(d, span, s.q.texts[r.to]))
}

func (s script) movedFrom(path string) (relocation, bool) {
	for _, candidate := range append(s.candidates(path), path+".json") {
		if r, moved := s.q.relocations.files[candidate]; moved {
			return r, true
		}
	}
	return relocation{}, false
}

// offersAll reports whether a file has each name that the import around a span takes.
func offersAll(d *draft, span text.Span, module *sdk.File) bool {
	isMissing := func(i sdk.Import) bool {
		return i.Statement.Contains(span) && i.Symbol != "default" && !strings.Contains(module.Text, i.Symbol)
	}
	return strings.Contains(module.Text, "export *") || !slices.ContainsFunc(d.file().Facts.Imports, isMissing)
}
