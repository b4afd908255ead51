package resolve

import (
	"iter"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A manifest is what the files that describe a project say of it.
type manifest struct {
	name         string
	aliases      []alias
	dependencies []string
}

// An alias says that the modules whose names begin with prefix lie under a path.
type alias struct {
	prefix, path string
}

// foldersAbove yields the folder of a file, and each folder around that.
func foldersAbove(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for folder := filepath.Dir(file); yield(folder) && filepath.Dir(folder) != folder; {
			folder = filepath.Dir(folder)
		}
	}
}

// manifestIn returns nil for a folder that is not the top of a project.
func (m *moduleFinder) manifestIn(folder string) *manifest {
	found, known := m.projects[folder]
	if known {
		return found
	}
	for _, rule := range m.rules.Manifests {
		content, exists := m.project.Text(filepath.Join(folder, rule.File))
		if !exists {
			continue
		}
		if found == nil {
			found = &manifest{}
		}
		if names := matches(rule.Name, content, 1); len(names) > 0 && found.name == "" {
			found.name = names[0][1]
		}
		for _, match := range matches(rule.Alias, content, 2) {
			found.aliases = append(found.aliases, alias{match[1], filepath.FromSlash(match[2])})
		}
		for _, match := range matches(rule.Dependency, content, 1) {
			found.dependencies = append(found.dependencies, match[1])
		}
	}
	m.projects[folder] = found
	return found
}

// matches finds nothing for a pattern that does not compile or has another number of groups.
func matches(pattern, content string, groups int) [][]string {
	compiled, err := regexp.Compile(pattern)
	if err != nil || compiled.NumSubexp() != groups {
		return nil
	}
	return compiled.FindAllStringSubmatch(content, -1)
}

// projectOf returns the nearest folder above a file that has a manifest, or "".
func (m *moduleFinder) projectOf(file string) string {
	for folder := range foldersAbove(file) {
		if m.manifestIn(folder) != nil {
			return folder
		}
	}
	return ""
}

func (m *moduleFinder) nameOf(project string) string {
	if project == "" {
		return ""
	}
	return m.manifestIn(project).name
}

// below returns what follows a prefix in the name of a module.
func below(written, prefix string) (rest string, found bool) {
	rest, found = strings.CutPrefix(written, prefix)
	return strings.TrimPrefix(rest, "/"), found && prefix != "" && (rest == "" || rest[0] == '/')
}

// dependsOn reports whether a project around a file names a module, or the project that has it, as a dependency.
func (m *moduleFinder) dependsOn(file, written string) bool {
	for folder := range foldersAbove(file) {
		if project := m.manifestIn(folder); project != nil {
			if slices.ContainsFunc(project.dependencies, func(name string) bool {
				_, found := below(written, name)
				return found
			}) {
				return true
			}
		}
	}
	return false
}

// byManifest finds a module whose name begins with an alias, or with the name of a project in the tree.
func (m *moduleFinder) byManifest(importer, written string) *module {
	if m.rules.FromAnyFolder { // a project's name is no part of a target there
		return nil
	}
	for folder := range foldersAbove(importer) {
		project := m.manifestIn(folder)
		if project == nil {
			continue
		}
		for _, a := range project.aliases {
			if rest, found := below(written, a.prefix); found {
				if aliased := m.inProject(folder, m.stem(filepath.Join(a.path, rest))); aliased != nil {
					return aliased
				}
			}
		}
	}
	// Of two projects with one name, the importer's own or else the nearer is meant.
	projects := slices.Clone(m.list().manifests)
	distance := func(project string) int { return -closeness(importer, project+string(filepath.Separator)) }
	slices.SortStableFunc(projects, func(a, b string) int { return distance(a) - distance(b) })
	for _, project := range projects {
		if rest, found := below(written, m.nameOf(project)); found {
			if named := m.inProject(project, m.stem(rest)); named != nil {
				return named
			}
		}
	}
	return nil
}
