package move

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// rust is the dialect in which modules form a tree, and each is declared by its parent.
type rust struct {
	q        *inquiry
	language *sdk.Language
}

func (r rust) moduleAt(id string) module {
	return r.q.fileModuleAt(r.language, id, ".rs")
}

func (r rust) moduleOf(f *sdk.File) module {
	return fileModuleOf(r.language, f)
}

// crate returns the folder of the modules of the library that a path belongs to, and its name in code.
func (r rust) crate(path string) (sources, name string) {
	folder, name := r.q.project(r.language, path)
	return filepath.Join(folder, "src"), strings.ReplaceAll(name, "-", "_")
}

func (r rust) means(f *sdk.File, ref reference, m module) bool {
	return m.id != "" && slices.Contains(r.readings(f, ref.target, m), m.id)
}

// readings returns the modules that a target may mean: from the file's own module, or from the crate of another.
func (r rust) readings(f *sdk.File, target string, near module) []string {
	if id := filepath.FromSlash(target); filepath.IsAbs(id) {
		return []string{id}
	}
	first, rest, _ := strings.Cut(target, "/")
	var ids []string
	if declaresModule(f, first) {
		ids = append(ids, filepath.Join(r.moduleOf(f).id, target))
	}
	if sources, name := r.crate(near.id + ".rs"); name == first || near.id != "" && r.isCrateAt(near.id, first) {
		if filepath.Base(near.id) == "src" {
			sources = near.id
		}
		ids = append(ids, filepath.Join(sources, rest))
	}
	return ids
}

func (r rust) isCrateAt(id, name string) bool {
	sources, own := r.crate(filepath.Join(id, "lib.rs"))
	return sources == id && own == name
}

func declaresModule(f *sdk.File, name string) bool {
	return slices.ContainsFunc(f.Facts.Decls, func(d sdk.Decl) bool { return d.Kind == sdk.Module && d.Name == name })
}

func (r rust) locate(f *sdk.File, ref reference, near module) (module, bool) {
	if ids := r.readings(f, ref.target, near); len(ids) > 0 {
		return r.moduleAt(ids[0]), true
	}
	return module{}, false
}

func (r rust) unbound(f *sdk.File, offset int, qualifier []string) []reference {
	id := r.moduleOf(f).id
	for _, d := range f.Facts.Decls {
		if d.Kind == sdk.Module && d.Span.Has(offset) && d.NameSpan.End < offset {
			id = filepath.Join(id, d.Name)
		}
	}
	direct := reference{target: strings.Join(qualifier, "/")}
	for _, name := range qualifier {
		switch name {
		case "crate":
			if id, _ = r.crate(f.Path); !isWithin(id, f.Path) {
				id = filepath.Dir(f.Path)
			}
		case "super":
			id = filepath.Dir(id)
		case "self":
		default:
			id = filepath.Join(id, name)
		}
	}
	return []reference{direct, {target: filepath.ToSlash(id)}}
}

func (r rust) spell(at site, m module) string {
	model := strings.Split(at.model.written, "::")
	last := len(model) - 1
	// A module beside the old one is reached the same way.
	if at.was.id != m.id && model[last] == at.was.name && filepath.Dir(at.was.id) == filepath.Dir(m.id) {
		return strings.Join(append(model[:last], m.name), "::")
	}
	sources, name := r.crate(filepath.Join(m.id, "mod.rs"))
	rest, within := below(sources, m.id)
	own, _ := r.crate(at.Path)
	isProgram := filepath.Base(at.Path) == "main.rs" && r.q.exists(filepath.Join(sources, "lib.rs")) && model[0] != "crate"
	switch {
	case !within:
		return ""
	case own == sources && isWithin(sources, at.Path) && !isProgram && model[0] != name:
		name = "crate"
	case own != sources && model[0] != name:
		return "" // its crate may not depend on that one
	}
	return strings.TrimSuffix(name+"::"+strings.ReplaceAll(rest, "/", "::"), "::")
}

func (rust) importName(_ site, written string, _ *sdk.File, decl *sdk.Decl) string {
	return "use " + written + "::" + decl.Name + ";"
}

func (r rust) importModule(at site, m module) (qualifier, statement string) {
	if at.via != nil && at.via.Symbol != "" {
		at.model.written += "::" + at.via.Symbol
	}
	written := r.spell(at, m)
	if at.via == nil || !strings.Contains(written, "::") {
		return written, ""
	}
	return m.name, "use " + written + ";"
}

// expose widens a private item to its crate. The modules below its own see it as it is.
func (r rust) expose(home *draft, decl *sdk.Decl, user *sdk.File, why motive) bool {
	f := home.file()
	if text.Words(leadOf(f, decl))["pub"] || isWithin(r.moduleOf(f).id, user.Path) {
		return true
	}
	return decl.Kind != sdk.Macro && home.change(why, insertion(codeStart(f, decl), "pub(crate) "))
}

// parentOf returns the files that may declare a module. A crate can have both a library and a program.
func (r rust) parentOf(m module) []*draft {
	var drafts []*draft
	for _, f := range r.q.read(pathsOfStem(r.language, filepath.Dir(m.id))...) {
		drafts = append(drafts, r.q.draftOf(f))
	}
	return drafts
}

// declare has the parent of a module declare it, unless it does already. The visibility may be "".
func (r rust) declare(m module, visibility string, why motive) {
	parents := r.parentOf(m)
	isDeclared := func(d *draft) bool { return declaresModule(d.file(), m.name) }
	if len(parents) == 0 || slices.ContainsFunc(parents, isDeclared) || !text.IsName(m.name) {
		return
	}
	d := parents[0]
	if visibility == "" && filepath.Base(filepath.Dir(m.id)) != "src" {
		visibility = "pub(crate) "
	}
	f, line := d.file(), visibility+"mod "+m.name+";\n"
	at := -1
	for _, other := range f.Facts.Decls {
		if other.Kind != sdk.Module || other.Scope != 0 || !strings.HasSuffix(other.Span.In(f.Text), ";") {
			continue
		}
		if at < 0 || other.Name < m.name {
			at = text.WholeLines(f.Text, other.Span).End
		}
	}
	if at < 0 {
		at = len(f.Text)
		for _, token := range f.Facts.Tokens {
			lead := f.Text[text.LineStart(f.Text, token.Start):]
			if !strings.HasPrefix(lead, "//!") && !strings.HasPrefix(lead, "#![") {
				at, line = text.LineStart(f.Text, token.Start), line+"\n"
				break
			}
		}
	}
	d.change(why, insertion(at, line))
}

func (r rust) followFiles(moved []relocation) {
	importers := r.q.importersOf(moved)
	for _, move := range moved {
		from := module{id: stem(r.language, move.from), file: move.from}
		from.name = filepath.Base(from.id)
		to := r.moduleOf(r.q.texts[move.to])
		parent, parentMoved := r.q.relocations.ofModule(r.language, filepath.Dir(from.id))
		followsParent := parentMoved && filepath.Join(stem(r.language, parent.to), from.name) == to.id
		if from.id == to.id || followsParent || !text.IsName(to.name) || r.q.exists(r.moduleAt(from.id).file) {
			continue
		}
		if !move.why.guess && !r.redeclare(from, to, move.why) {
			continue
		}
		for _, d := range importers {
			if len(text.Find(d.text, from.name)) > 0 {
				r.mendPaths(d, from, to, move.why)
				r.mendImports(d, from, to, move.why)
			}
		}
		r.mendSuper(r.q.draftOf(r.q.texts[move.to]), from, to, move.why)
	}
}

// redeclare moves the declaration of a module. It reports false for a file that was none, such as a test or an example.
func (r rust) redeclare(from, to module, why motive) bool {
	wasDeclared := false
	for _, d := range r.parentOf(from) {
		before := d.before()
		at := slices.IndexFunc(before.Facts.Decls, func(decl sdk.Decl) bool {
			return decl.Kind == sdk.Module && decl.Name == from.name && strings.HasSuffix(decl.Span.In(before.Text), ";")
		})
		if at < 0 {
			continue
		}
		wasDeclared = true
		old := &before.Facts.Decls[at]
		visibility := strings.TrimSuffix(before.Text[codeStart(before, old):old.NameSpan.Start], "mod ")
		isSibling := filepath.Dir(from.id) == filepath.Dir(to.id)
		if !isSibling && len(r.parentOf(to)) == 0 {
			r.q.notify(to.file, why, "its folder has no module that could declare it")
			return false
		}
		f := d.file()
		for _, decl := range f.Facts.Decls {
			if decl.Kind == sdk.Module && decl.Name == from.name && isSibling {
				d.change(why, text.Change{Span: decl.NameSpan, Text: to.name})
			} else if decl.Kind == sdk.Module && decl.Name == from.name {
				r.undeclare(d, &decl, why)
			}
		}
		r.declare(to, visibility, why)
	}
	declaresIt := func(d *draft) bool { return declaresModule(d.file(), to.name) }
	return wasDeclared || slices.ContainsFunc(r.parentOf(to), declaresIt)
}

func (rust) undeclare(d *draft, decl *sdk.Decl, why motive) {
	lines := text.WholeLines(d.text, decl.NameSpan)
	above := strings.TrimSpace(text.LineAt(d.text, max(lines.Start-1, 0)).In(d.text))
	if lines.Start > 0 && (strings.HasPrefix(above, "#[") || strings.HasPrefix(above, "///")) {
		d.point(why, decl.NameSpan, "what stands above this line must move with it")
		return
	}
	d.change(why, text.Change{Span: lines})
}

// mendPaths changes the paths in code that lead through a moved module.
func (r rust) mendPaths(d *draft, from, to module, why motive) {
	f := d.file()
	var changes []text.Change
	for _, word := range inCode(f, from.name) {
		if !strings.HasPrefix(f.Text[word.End:], "::") {
			continue
		}
		qualifier, span := qualifierBefore(f, word.Start)
		via, leads := leadsTo(r, d, span.Start, append(qualifier, from.name), from)
		whole := span.Join(word)
		switch {
		case !leads:
		case via != nil && len(qualifier) == 0:
			changes = append(changes, text.Change{Span: word, Text: to.name})
		default:
			at := site{File: f, model: reference{written: whole.In(f.Text)}, was: from}
			if written := r.spell(at, to); written != "" {
				changes = append(changes, text.Change{Span: whole, Text: written})
			}
		}
	}
	d.change(why, changes...)
}

// mendImports changes the use declarations that lead through a moved module.
func (r rust) mendImports(d *draft, from, to module, why motive) {
	// beyond returns the part of an import's path that lies below the moved module.
	beyond := func(f *sdk.File, i *sdk.Import) (rest string, leads bool) {
		ids := slices.Concat(r.readings(f, i.Target+"/"+i.Symbol, from), r.readings(d.before(), i.Target+"/"+i.Symbol, from))
		for _, id := range ids {
			if rest, within := below(from.id, filepath.Clean(id)); within && text.Words(i.Alone)[from.name] {
				return rest, true
			}
		}
		return "", false
	}
	isStale := func(f *sdk.File, i *sdk.Import) bool {
		_, leads := beyond(f, i)
		return leads
	}
	d.eachImport(isStale, func(i *sdk.Import) {
		f := d.file()
		if filepath.Dir(from.id) == filepath.Dir(to.id) {
			// In a tree of paths, the last that begins before the item leads to it.
			if words := text.Find(f.Text[i.Statement.Start:i.Item.End], from.name); len(words) > 0 {
				d.change(why, text.Change{Span: segmentOf(f, i, words), Text: to.name})
			}
			return
		}
		rest, _ := beyond(f, i)
		written := r.spell(site{File: f, model: referenceOf(i)}, module{id: filepath.Join(to.id, rest)})
		if written == "" {
			d.point(why, i.Item, "this crate may not reach its new place")
			return
		}
		whole := i.Statement.In(f.Text)
		tail := strings.TrimPrefix(strings.TrimPrefix(i.Alone, "use "+i.Module), "::"+i.Symbol)
		if isWildcard(i) {
			tail = "::*;"
		}
		statement := whole[:strings.Index(whole, "use ")] + "use " + written + tail
		if len(fellowsOf(f, i)) == 1 {
			d.change(why, text.Change{Span: i.Statement, Text: statement})
			return
		}
		d.substitute(why, i, statement)
	})
}

// segmentOf returns the one of some words of a statement that is on the path to an import: the last that a path goes on
// from, or else the imported name itself. In `use slug::slug` that is the first.
func segmentOf(f *sdk.File, i *sdk.Import, words []text.Span) text.Span {
	for _, word := range slices.Backward(words) {
		word = word.Shift(i.Statement.Start)
		if strings.HasPrefix(f.Text[word.End:], "::") && text.Words(i.Module)[word.In(f.Text)] {
			return word
		}
	}
	return words[len(words)-1].Shift(i.Statement.Start)
}

// mendSuper spells out the paths by which a moved file has reached its old parent.
func (r rust) mendSuper(d *draft, from, to module, why motive) {
	oldParent := r.moduleAt(filepath.Dir(from.id))
	if filepath.Dir(from.id) == filepath.Dir(to.id) || why.guess {
		return
	}
	f := d.file()
	written := r.spell(site{File: f}, oldParent)
	var spans []text.Span
	for _, word := range text.Find(f.Text, "super") {
		next := text.Lex(f.Text, text.Span{Start: word.End, End: text.LineEnd(f.Text, word.End)})
		isFirst := !strings.HasSuffix(f.Text[:word.Start], "::") && f.Facts.Enclosing(word.Start, sdk.Module) == nil
		if f.Facts.InProse(word.Start) || !isFirst || len(next) < 2 || next[0].Text != "::" || next[1].Text == "super" {
			continue
		}
		// If the new parent has the name, the path may have been mended already.
		if !slices.ContainsFunc(r.parentOf(to), func(parent *draft) bool {
			return text.IsName(next[1].Text) && text.Words(parent.text)[next[1].Text]
		}) {
			spans = append(spans, word)
		}
	}
	if written != "" {
		d.replace(why, spans, written)
	}
}
