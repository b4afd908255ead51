package resolve

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file finds the namespaces that [sdk.UsingDirectives] open for a file.

// A directive opens a namespace, or with static the members of a type.
type directive struct {
	target string
	static bool
}

// projectDirectives are those that hold for more than one file.
type projectDirectives struct {
	projects map[string]bool        // the folders of the manifests that mark a project
	byFolder map[string][]directive // each holds for all that is below its folder
}

// directivesAt returns those of the file, and those of its project, each once.
func (r *resolver) directivesAt(p position) []directive {
	var all []directive
	add := func(d directive) {
		if !slices.Contains(all, d) {
			all = append(all, d)
		}
	}
	for _, i := range p.file.Facts.Imports {
		if i.Name != "" {
			continue
		}
		// Within a namespace, a directive may leave out the start of its target.
		for _, around := range r.namespacesAround(position{p.file, i.Statement.Start}) {
			add(directive{path.Join(around, i.Target), isStaticImport(i)})
		}
	}
	for folder := range foldersAbove(p.file.Path) {
		for _, d := range r.sharedDirectives().byFolder[folder] {
			add(d)
		}
	}
	return all
}

func isStaticImport(i sdk.Import) bool { return slices.Contains(strings.Fields(i.Alone), "static") }

func (r *resolver) sharedDirectives() *projectDirectives {
	if r.directives != nil {
		return r.directives
	}
	shared := &projectDirectives{projects: map[string]bool{}, byFolder: map[string][]directive{}}
	r.directives = shared
	for file := range r.project.Paths() {
		r.readManifest(file)
	}
	for _, holder := range r.project.Holders("global") {
		if content, _ := r.project.Text(holder); !hasGlobalDirective(content) || r.load(holder) == nil {
			continue
		}
		folder := shared.projectOf(holder)
		for _, i := range r.load(holder).Facts.Imports {
			if i.Name == "" && strings.HasPrefix(i.Alone, "global ") {
				shared.byFolder[folder] = append(shared.byFolder[folder], directive{i.Target, isStaticImport(i)})
			}
		}
	}
	return shared
}

// hasGlobalDirective spares the parse of a file that only has global:: or the word in a comment.
func hasGlobalDirective(content string) bool {
	return slices.ContainsFunc(text.Find(content, "global"), func(word text.Span) bool {
		return strings.HasPrefix(strings.TrimLeft(content[word.End:], " \t"), "using")
	})
}

// readManifest adds the namespaces that a file opens, if it is a manifest. One whose name is a pattern marks a project.
func (r *resolver) readManifest(file string) {
	folder, name := filepath.Dir(file), filepath.Base(file)
	for _, rule := range r.language.Modules.Manifests {
		if isManifest, _ := filepath.Match(rule.File, name); !isManifest {
			continue
		}
		r.directives.projects[folder] = r.directives.projects[folder] || rule.File != name
		content, _ := r.project.Text(file)
		for _, match := range matches(rule.Dependency, content, 1) {
			target := strings.ReplaceAll(match[1], r.language.Modules.PackageSeparator, "/")
			// Only the rest of the item tells a type from a namespace, and no name is both.
			both := []directive{{target, false}, {target, true}}
			r.directives.byFolder[folder] = append(r.directives.byFolder[folder], both...)
		}
	}
}

// projectOf returns the nearest folder of a project above a file, or else the outermost folder.
func (d *projectDirectives) projectOf(file string) (folder string) {
	for folder = range foldersAbove(file) {
		if d.projects[folder] {
			break
		}
	}
	return folder
}
