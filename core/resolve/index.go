package resolve

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	// maxFollowed is how many files that do not hold the name are parsed to follow types and imports.
	// Past it a receiver's type is unknown, which makes a place less certain and never wrong.
	maxFollowed = 300
	// maxTries is how many files are parsed in search of one declaration.
	maxTries = 6
	// maxRead is how many files are read to choose those.
	maxRead = 500
)

// A file is a parsed file whose declarations can be looked up.
type file struct {
	*sdk.File
	byOffset map[int]*sdk.Decl
	byName   map[string][]site
	// These are filled when they are first needed.
	wildcards    map[int][]position // by scope
	implementing []sdk.Link
}

// A site is a declaration in a file.
type site struct {
	file *file
	*sdk.Decl
}

// A position is where a name begins, or the body of a type that has none. It also identifies a type.
type position struct {
	file *file
	at   int
}

// An index has the files that one question has needed so far.
type index struct {
	project  Project
	language *sdk.Language
	files    map[string]*file // nil for a path that is no file
	followed int
	// declarers has the files that look as if they declare a name, by folder and name.
	declarers map[[2]string][]declarer
}

func newIndex(p Project, language *sdk.Language) *index {
	return &index{project: p, language: language, files: map[string]*file{}, declarers: map[[2]string][]declarer{}}
}

func (x *index) add(parsed *sdk.File) *file {
	f := &file{File: parsed, byOffset: map[int]*sdk.Decl{}, byName: map[string][]site{}}
	for i := range parsed.Facts.Decls {
		d := &parsed.Facts.Decls[i]
		f.byOffset[d.NameSpan.Start] = d
		f.byName[d.Name] = append(f.byName[d.Name], site{f, d})
	}
	x.files[parsed.Path] = f
	return f
}

// load returns a file, or nil if there is none or too many have been parsed.
func (x *index) load(path string) *file {
	if f, known := x.files[path]; known || x.followed == maxFollowed {
		return f
	}
	x.followed++
	parsed := x.project.Parse(path)
	if parsed == nil {
		x.files[path] = nil
		return nil
	}
	return x.add(parsed)
}

// declarations returns a list that must not be changed.
func (f *file) declarations(name string) []site { return slices.Clip(f.byName[name]) }

// occurrences returns where a name stands as a word, in any of its spellings. A use may also be only part of a word,
// as in `{:0width$}`, or be written in a way that only the adapter knows, as the tag <my-card> is for MyCard.
func (f *file) occurrences(name string) []text.Span {
	var spans []text.Span
	for _, word := range f.Language.Forms(name) {
		spans = append(spans, text.Find(f.Text, word)...)
	}
	for _, use := range f.Facts.Uses {
		if use.In(f.Text) == name || use.Decl >= 0 && f.Facts.Decls[use.Decl].Name == name {
			spans = append(spans, use.Span)
		}
	}
	slices.SortFunc(spans, func(a, b text.Span) int { return a.Start - b.Start })
	return slices.Compact(spans)
}

func (f *file) folder() string { return filepath.Dir(f.Path) }

func (p position) decl() *sdk.Decl { return p.file.byOffset[p.at] }
func (p position) use() *sdk.Use   { return p.file.Facts.UseAt(p.at) }

func (p position) name() string {
	if p.file == nil {
		return ""
	}
	if d := p.decl(); d != nil {
		return d.Name
	}
	if use := p.use(); use != nil {
		return p.file.NameOf(use)
	}
	return ""
}

func (p position) form() sdk.Form {
	if d := p.decl(); d != nil && d.Shorthand {
		return sdk.Shorthand
	}
	if use := p.use(); use != nil {
		return use.Form
	}
	return sdk.Plain
}

func (p position) links(roles ...sdk.Role) []sdk.Link {
	return filter(p.file.Facts.LinksAt(p.at), func(l sdk.Link) bool { return slices.Contains(roles, l.Role) })
}

func hasSteps(links []sdk.Link) bool {
	return len(links) > 0 && !slices.ContainsFunc(links, func(l sdk.Link) bool { return len(l.Origin.Steps) == 0 })
}

func (s site) position() position { return position{s.file, s.NameSpan.Start} }

// isMember also holds for a nested type, and for a parameter that is a property too.
func (s site) isMember() bool {
	return s.Owner != sdk.GlobalOwner && (s.IsMember() || s.Owner != "" && s.Kind != sdk.Constructor)
}

func (s site) isTopLevel() bool {
	if s.Owner == sdk.GlobalOwner {
		return true
	}
	return s.Scope == 0 && !s.IsMember() && s.Kind != sdk.Imported && s.Kind != sdk.Constructor
}

// filter returns a new list of the elements that keep accepts.
func filter[T any](all []T, keep func(T) bool) []T {
	var kept []T
	for _, element := range all {
		if keep(element) {
			kept = append(kept, element)
		}
	}
	return kept
}

// prefer returns the elements that better accepts, or all of them if it accepts none.
func prefer[T any](all []T, better func(T) bool) []T {
	if kept := filter(all, better); len(kept) > 0 {
		return kept
	}
	return all
}

// closeness is the number of folders that two paths begin with alike.
func closeness(a, b string) int {
	shared := 0
	for shared < len(a) && shared < len(b) && a[shared] == b[shared] {
		shared++
	}
	return strings.Count(a[:shared], string(filepath.Separator))
}

// find returns the declarations of a name that accept takes: in one folder, or in any if folder is "".
// For the name that is asked about they are all known. For another it parses the files that look as if they declare
// it, the likeliest and nearest to from first, until one does.
func (r *resolver) find(from *file, folder, name string, accept func(site) bool) []site {
	if name == r.name && r.complete {
		return filter(r.sites, func(s site) bool { return (folder == "" || s.file.folder() == folder) && accept(s) })
	}
	candidates := slices.Clone(r.likelyDeclarers(folder, name))
	slices.SortStableFunc(candidates, func(a, b declarer) int {
		return cmp.Or(b.likelihood-a.likelihood, closeness(from.Path, b.path)-closeness(from.Path, a.path))
	})
	for _, candidate := range candidates[:min(len(candidates), maxTries)] {
		if f := r.load(candidate.path); f != nil {
			if sites := filter(f.declarations(name), accept); len(sites) > 0 {
				return sites
			}
		}
	}
	return nil
}

// mayBeDeclared reports whether any line of the project looks much like a declaration of a name.
func (r *resolver) mayBeDeclared(name string) bool {
	return slices.ContainsFunc(r.likelyDeclarers("", name), func(d declarer) bool { return d.likelihood >= startsLine })
}

// How much a line looks like a declaration of a name.
const (
	notAtAll = iota
	unindented
	inGroup
	startsLine
	besideKeyword
)

// A declarer is a file that may declare some name.
type declarer struct {
	path       string
	likelihood int
}

func (r *resolver) likelyDeclarers(folder, name string) []declarer {
	key := [2]string{folder, name}
	found, known := r.declarers[key]
	if known {
		return found
	}
	var paths []string
	if folder == "" {
		paths = r.project.Holders(name)
		// Of a name in thousands of files only the nearest are read, and those that are called after it.
		if len(paths) > maxRead {
			paths = append(paths[:maxRead:maxRead], filter(paths[maxRead:], func(path string) bool {
				return strings.EqualFold(filepath.Base(r.modules.stem(path)), name)
			})...)
		}
	} else {
		paths = r.modules.filesIn(folder)
	}
	for _, path := range paths {
		content, _ := r.project.Text(path)
		likelihood := notAtAll
		for _, span := range text.Find(content, name) {
			likelihood = max(likelihood, r.looksDeclared(content, span))
		}
		if likelihood > notAtAll {
			found = append(found, declarer{path, likelihood})
		}
	}
	r.declarers[key] = found
	return found
}

// looksDeclared says from the look of its line how likely a name is declared there.
func (r *resolver) looksDeclared(content string, name text.Span) int {
	lead := content[text.LineStart(content, name.Start):name.Start]
	rest := content[name.End:text.LineEnd(content, name.End)]
	if strings.HasSuffix(lead, ".") {
		return notAtAll
	}
	before, after := strings.Fields(lead), strings.Fields(rest)
	atMargin := lead == "" || lead[0] != ' ' && lead[0] != '\t'
	switch {
	case len(before) > 0 && slices.Contains(r.language.TypeKeywords, before[len(before)-1]):
		if len(after) > 0 && strings.HasPrefix(after[0], "*") { // C's `struct tag *p` only uses the tag
			return unindented
		}
		return besideKeyword
	case len(before) == 0 && len(after) > 0 && slices.Contains(r.language.TypeKeywords, after[0]):
		return besideKeyword
	case atMargin && (len(before) == 0 || text.IsName(before[0]) || before[0] == "}"):
		if len(before) <= 1 || strings.HasPrefix(rest, "(") || strings.HasPrefix(rest, ";") {
			return startsLine
		}
		return unindented
	case len(before) == 0 && strings.HasPrefix(rest, " ") && r.language.Has(sdk.PackageIsFolder): // one of a group
		return inGroup
	}
	return notAtAll
}
