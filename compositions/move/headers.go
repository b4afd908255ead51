package move

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// headers is the dialect of C and C++, where a file includes whole headers and no name is imported or qualified.
// The id of a module is the path of its file.
type headers struct{ q *inquiry }

// standardHeaders says which names the common headers of the C library declare. One of C++ is named for what it holds.
var standardHeaders = map[string]*regexp.Regexp{
	"assert.h":  regexp.MustCompile(`^assert$`),
	"ctype.h":   regexp.MustCompile(`^(is(alnum|alpha|digit|lower|print|punct|space|upper|xdigit)|to(lower|upper))$`),
	"errno.h":   regexp.MustCompile(`^errno$`),
	"math.h":    regexp.MustCompile(`^(sqrt|pow|exp|log|floor|ceil|round|fabs|fmod|a?sin|a?cos|a?tan|atan2)f?$`),
	"stdarg.h":  regexp.MustCompile(`^va_(list|start|arg|end)$`),
	"stdbool.h": regexp.MustCompile(`^(bool|true|false)$`),
	"stddef.h":  regexp.MustCompile(`^(size_t|ptrdiff_t|offsetof|NULL)$`),
	"stdint.h":  regexp.MustCompile(`^u?int(\d+|ptr|max)_t$`),
	"stdio.h":   regexp.MustCompile(`^(v?(f|s|sn)?printf|[fs]?scanf|f(open|close|read|write|gets|puts|flush)|puts|FILE)$`),
	"stdlib.h":  regexp.MustCompile(`^((m|c|re)alloc|free|exit|abort|getenv|qsort|ato[ifl]|strto\w+|abs)$`),
	"string.h":  regexp.MustCompile(`^(strn?(len|cmp|cpy|cat|dup)|strr?chr|strstr|strerror|mem(cpy|move|set|cmp|chr))$`),
}

func isHeader(path string) bool { return strings.HasPrefix(filepath.Ext(path), ".h") }

func headerAt(path string) module { return module{id: path, name: filepath.Base(path), file: path} }

func (headers) moduleOf(f *sdk.File) module { return headerAt(f.Path) }

func (h headers) means(f *sdk.File, r reference, m module) bool {
	found, _ := h.locate(f, r, m)
	return found.id == m.id
}

// locate looks beside the file, and then for the one header whose path ends so. The build's own list of folders is
// not known.
func (h headers) locate(f *sdk.File, r reference, _ module) (module, bool) {
	beside := filepath.Join(filepath.Dir(f.Path), r.written)
	if files := h.ending(r.written); !h.q.exists(beside) && len(files) == 1 {
		return headerAt(files[0].Path), true
	}
	return headerAt(beside), strings.Contains(f.Text, `"`+r.written+`"`) || h.q.exists(beside) ||
		strings.Contains(h.q.draftOf(f).before().Text, `"`+r.written+`"`)
}

func (h headers) ending(written string) []*sdk.File {
	files, _ := h.q.search(sdk.Query{Named: filepath.Base(written), Limit: maxCopyHolders})
	return slices.DeleteFunc(files, func(f *sdk.File) bool {
		_, ends := rootOf(f.Path, written)
		return !ends
	})
}

// spell keeps the folder from which the model was found, if the header lies below that.
func (headers) spell(at site, m module) string {
	if root, found := rootOf(at.was.file, at.model.written); found && isWithin(root, m.file) {
		return relative(root, m.file)
	}
	return relative(filepath.Dir(at.Path), m.file)
}

func (headers) unbound(*sdk.File, int, []string) []reference            { return nil }
func (headers) importName(site, string, *sdk.File, *sdk.Decl) string    { return "" }
func (headers) importModule(site, module) (qualifier, statement string) { return "", "" }
func (headers) expose(*draft, *sdk.Decl, *sdk.File, motive) bool        { return true }

func (h headers) followFiles(moved []relocation) {
	for _, d := range h.q.importersOf(moved) {
		d.eachImport(func(*sdk.File, *sdk.Import) bool { return true }, func(i *sdk.Import) {
			r, found := h.destination(d, i)
			if !found {
				return
			}
			at := site{File: d.file(), model: referenceOf(i), was: headerAt(r.from)}
			// A folder of the old path that is only the includer's own is no root for other headers.
			if filepath.Join(filepath.Dir(d.path()), i.Module) != r.from && len(h.q.relocations.origins[d.path()]) > 0 &&
				h.wasBeside(d, i, r) {
				at.model = reference{}
			}
			start := i.Statement.End - 1 - len(i.Module)
			path := text.Span{Start: start, End: start + len(i.Module)}
			d.change(r.why, text.Change{Span: path, Text: h.spell(at, headerAt(r.to))})
		})
	}
}

func (h headers) wasBeside(d *draft, i *sdk.Import, r relocation) bool {
	return slices.ContainsFunc(h.q.relocations.origins[d.path()], func(origin relocation) bool {
		return filepath.Join(filepath.Dir(origin.from), i.Module) == r.from
	})
}

// destination returns the header that an include used to find, if it no longer does.
func (h headers) destination(d *draft, i *sdk.Import) (relocation, bool) {
	beside := filepath.Join(filepath.Dir(d.path()), i.Module)
	isQuoted := strings.HasSuffix(i.Alone, `"`)
	// <time.h> is the system's, whatever the project calls its files.
	if i.Module == "" || isQuoted && h.q.exists(beside) || !isQuoted && !strings.Contains(i.Module, "/") {
		return relocation{}, false
	}
	if slices.ContainsFunc(h.ending(i.Module), func(f *sdk.File) bool {
		root, _ := rootOf(f.Path, i.Module)
		return filepath.Base(root) == "include" // builds search that folder
	}) {
		return relocation{}, false
	}
	if r, found := h.q.destinationOf(d.path(), i.Module); found {
		return r, true
	}
	for from, r := range h.q.relocations.files {
		if _, ends := rootOf(from, i.Module); ends && len(h.ending(i.Module)) == 0 {
			return r, true
		}
	}
	return relocation{}, false
}

// includes reports whether a file includes a header, itself or through so many others.
func (h headers) includes(f *sdk.File, header string, depth int) bool {
	return f.Path == header || depth > 0 && slices.ContainsFunc(f.Facts.Imports, func(i sdk.Import) bool {
		m, isOwn := h.locate(f, referenceOf(&i), module{})
		return isOwn && slices.ContainsFunc(h.q.read(m.file), func(inner *sdk.File) bool {
			return h.includes(h.q.draftOf(inner).file(), header, depth-1)
		})
	})
}

// maxDepth is through how many headers an include is followed. One that is added needlessly does no harm.
const maxDepth = 3

// include makes a file include a header that it needs at an offset, in the style in which it has another.
func (h headers) include(d *draft, why motive, header, like module, offset int) {
	f := d.file()
	if h.includes(f, header.file, maxDepth) {
		return
	}
	at := site{File: f, was: like}
	for _, i := range f.Facts.Imports {
		if h.means(f, referenceOf(&i), like) {
			at.model = referenceOf(&i)
		}
	}
	h.addLine(d, why, `#include "`+h.spell(at, header)+`"`, offset)
}

// addLine adds an include. The first of a header goes within its guard.
func (headers) addLine(d *draft, why motive, line string, offset int) {
	guard := includeGuard.FindStringIndex(d.text)
	if len(d.file().Facts.Imports) == 0 && guard != nil && guard[1] <= offset {
		d.change(why, insertion(guard[1], "\n"+line+"\n"))
		return
	}
	d.addImport(why, line, offset)
}

var includeGuard = regexp.MustCompile(`(?m)^(#ifndef \w+\s*\n#define \w+.*|#pragma once.*)\n`)

// followDeclarations gives moved declarations the headers that they need, and their users the header that now has them.
func (h headers) followDeclarations(t *transfer) {
	if t.source == nil {
		return
	}
	h.supply(t, t.q.draftOf(t.q.texts[t.to.file]))
	if !isHeader(t.to.file) {
		return
	}
	// The old header comes first: once it includes the new one, those that include it need nothing.
	users := t.q.holders(t.to.file, t.names, t.why)
	slices.SortStableFunc(users, func(a, b *sdk.File) int {
		rank := func(f *sdk.File) int {
			return slices.Index([]bool{f.Path == t.from.file, isHeader(f.Path), true}, true)
		}
		return rank(a) - rank(b)
	})
	for _, user := range users {
		d := t.q.draftOf(user)
		first := len(d.text)
		for _, name := range t.names {
			first = min(first, firstUse(d.file(), name))
		}
		if first < len(d.text) && h.includes(d.file(), t.from.file, maxDepth) {
			h.include(d, t.why, t.to, t.from, first)
		}
	}
}

func (h headers) supply(t *transfer, d *draft) {
	var names []string
	for _, token := range d.file().Facts.Tokens {
		if name := token.In(d.text); t.cut[name] && token.Kind != sdk.Comment && token.Kind != sdk.String {
			names = append(names, name)
		}
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	for _, i := range t.source.Facts.Imports {
		m, isOwn := h.locate(t.source, referenceOf(&i), t.from)
		own := t.q.read(m.file)
		at := slices.IndexFunc(names, func(name string) bool {
			if isOwn && len(own) > 0 {
				return topLevel(t.q.draftOf(own[0]).file(), name) != nil
			}
			return name == i.Module || standardHeaders[i.Module] != nil && standardHeaders[i.Module].MatchString(name)
		})
		switch {
		case at < 0 || strings.Contains(d.text, i.Alone):
		case len(own) > 0 && !h.includes(t.q.draftOf(own[0]).file(), d.path(), maxDepth):
			h.include(d, t.why, m, m, firstUse(d.file(), names[at]))
		case len(own) == 0:
			h.addLine(d, t.why, i.Alone, firstUse(d.file(), names[at]))
		}
	}
	for _, name := range t.freeNames(d.file()) {
		left := topLevel(t.source, name)
		switch uses := freeUses(d.file(), name); {
		case left == nil || len(uses) == 0:
		case isHeader(t.from.file):
			h.include(d, t.why, t.from, t.from, uses[0].Start)
		case text.Words(leadOf(t.source, left))["static"]:
			d.point(t.why, uses[0], name+" is static in "+t.from.name)
		}
	}
}
