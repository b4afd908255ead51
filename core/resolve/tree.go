package resolve

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file finds the modules of a language with the trait [sdk.ModuleTree]: the one around a place, its parent and
// its root, the one that a declaration introduces, and the root of another project.

// A scope is one of the [sdk.Facts.Scopes] of a file. A module is a scope of the kind [sdk.FileScope].
type scope struct {
	file  *file
	index int
}

func (s scope) isModule() bool { return s.file.Facts.Scopes[s.index].Kind == sdk.FileScope }

func (s scope) outer() scope { return scope{s.file, max(s.file.Facts.Scopes[s.index].Parent, 0)} }

func (s scope) module() scope {
	for s.index > 0 && !s.isModule() {
		s = s.outer()
	}
	return s
}

func (s scope) values() []value { return []value{{kind: scopeValue, scope: s}} }

// scopeAt returns the innermost scope that holds a position.
func scopeAt(p position) scope {
	for i, s := range slices.Backward(p.file.Facts.Scopes) {
		if s.Has(p.at) {
			return scope{p.file, i}
		}
	}
	return scope{p.file, 0}
}

// bodyOf returns the module that a declaration introduces.
func (r *resolver) bodyOf(s site) []value {
	for i, inner := range s.file.Facts.Scopes {
		if i > 0 && inner.Kind == sdk.FileScope && s.Span.Contains(inner.Span) {
			return scope{s.file, i}.values()
		}
	}
	if f := r.loadModule(r.fileOfModule(s)); f != nil {
		return scope{f, 0}.values()
	}
	return unknown
}

// loadModule returns nil for a file that has no facts, and for no path.
func (r *resolver) loadModule(path string) *file {
	if path == "" {
		return nil
	}
	if f := r.load(path); f != nil && len(f.Facts.Scopes) > 0 {
		return f
	}
	return nil
}

// fileOfModule returns the path of the file that holds the body of a module, or "".
func (r *resolver) fileOfModule(s site) string {
	for _, export := range s.file.Facts.Exports {
		if export.At != s.NameSpan.Start || export.Target == "" {
			continue
		}
		if m := r.modules.at(filepath.FromSlash(export.Target), false); m != nil {
			return m.files[0]
		}
	}
	return ""
}

// parentOf returns the module that declares another. There is none for a root.
func (r *resolver) parentOf(module scope) (scope, bool) {
	if module.index > 0 {
		return module.outer().module(), true
	}
	parent, known := r.parents[module.file]
	if !known {
		parent = r.declarerOf(module.file)
		r.parents[module.file] = parent
	}
	return parent, parent.file != nil
}

// declarerOf searches the files near f for the declaration of its module.
func (r *resolver) declarerOf(f *file) scope {
	stem := r.modules.stem(f.Path)
	var usual []string
	if outer := r.modules.at(filepath.Dir(stem), false); outer != nil {
		usual = outer.files
	}
	folder := filepath.Dir(stem)
	near := slices.Concat(usual, r.modules.filesIn(folder), r.modules.filesIn(filepath.Dir(folder)))
	near = filter(near, func(path string) bool { return path != f.Path && r.mayDeclareModule(path, stem) })
	for _, path := range near[:min(len(near), maxTries)] {
		other := r.loadModule(path)
		if other == nil {
			continue
		}
		for _, export := range other.Facts.Exports {
			if d := other.byOffset[export.At]; d != nil && r.fileOfModule(site{other, d}) == f.Path {
				return scope{other, d.Scope}.module()
			}
		}
	}
	// A macro may declare it, or the user is yet to.
	if len(usual) > 0 {
		return scope{r.loadModule(usual[0]), 0}
	}
	return scope{}
}

// mayDeclareModule reports whether the text of a file has the name of a module after a keyword, or names its file.
func (r *resolver) mayDeclareModule(path, stem string) bool {
	content, _ := r.project.Text(path)
	name := filepath.Base(stem)
	return slices.ContainsFunc(text.Find(content, name), func(span text.Span) bool {
		return r.followsKeyword(content, span) && strings.HasPrefix(content[span.End:], ";") ||
			strings.HasPrefix(content[span.End:], filepath.Ext(path))
	})
}

func (r *resolver) followsKeyword(content string, name text.Span) bool {
	words := strings.Fields(content[text.LineStart(content, name.Start):name.Start])
	return len(words) > 0 && slices.Contains(r.language.Reserved, words[len(words)-1])
}

// rootOf returns the module at the top of the tree that holds another.
func (r *resolver) rootOf(module scope) scope {
	for range maxSupers { // modules may declare each other
		parent, found := r.parentOf(module)
		if !found {
			break
		}
		module = parent
	}
	return module
}

// asName returns the name of a project as code writes it, which has no way to write a hyphen.
func asName(project string) string { return strings.ReplaceAll(project, "-", "_") }

// projectCalled returns the root module of the project that a file knows by a name, or nil.
func (r *resolver) projectCalled(f *file, name string) *file {
	var folders []string
	for folder := range foldersAbove(f.Path) {
		if project := r.modules.manifestIn(folder); project != nil {
			for _, a := range filter(project.aliases, func(a alias) bool { return asName(a.prefix) == name }) {
				folders = append(folders, filepath.Join(folder, a.path))
			}
		}
	}
	named := filter(r.modules.list().manifests, func(folder string) bool {
		return asName(r.modules.nameOf(folder)) == name
	})
	distance := func(project string) int { return -closeness(f.Path, project+string(filepath.Separator)) }
	slices.SortStableFunc(named, func(a, b string) int { return distance(a) - distance(b) })
	for _, folder := range append(folders, named...) {
		if root := r.modules.inProject(folder, ""); root != nil {
			return r.loadModule(root.files[0])
		}
	}
	return nil
}

// isLibraryRoot reports whether a name is predeclared, or is that of a library which a file's project uses.
func (r *resolver) isLibraryRoot(f *file, name string) bool {
	return r.language.IsKeyword(name) || slices.Contains(r.language.Modules.Libraries, name) ||
		r.modules.dependsOn(f.Path, name) || r.modules.dependsOn(f.Path, strings.ReplaceAll(name, "_", "-"))
}
