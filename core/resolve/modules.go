package resolve

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// A module is what the target of an import leads to. With no files and no folder it is not in the project.
type module struct {
	target string
	files  []string // its source and its stub; or each candidate, if it is not sure
	folder string   // where its files or its submodules lie
	// isPackage says that target is the name of a package, whose files may lie anywhere.
	isPackage bool
	// sure says that no other module could be meant.
	sure bool
}

func (m *module) isLibrary() bool {
	return m.sure && !m.isPackage && len(m.files) == 0 && m.folder == ""
}

// A moduleFinder follows imports to files by a language's [sdk.Modules]. It reads paths and manifests, and no code.
type moduleFinder struct {
	project  Project
	language *sdk.Language
	rules    sdk.Modules
	located  map[[2]string]*module // by the importer's folder and the target
	*tree                          // nil until it is needed
	projects map[string]*manifest  // by folder; nil for one without a manifest
}

// A tree lists the project's files of one language.
type tree struct {
	inFolder map[string][]string
	// byName has, for the last element of a target, the paths without their suffix and the folders that end in it.
	byName    map[string][]string
	manifests []string // the folders that have one
}

func newModuleFinder(p Project, language *sdk.Language) *moduleFinder {
	rules := language.Modules
	if len(rules.Suffixes) == 0 {
		rules.Suffixes = language.Extensions
	}
	return &moduleFinder{
		project: p, language: language, rules: rules,
		located: map[[2]string]*module{}, projects: map[string]*manifest{},
	}
}

func (m *moduleFinder) list() *tree {
	if m.tree != nil {
		return m.tree
	}
	m.tree = &tree{inFolder: map[string][]string{}, byName: map[string][]string{}}
	for file := range m.project.Paths() {
		folder, name := filepath.Split(file)
		if slices.Contains(m.language.Extensions, filepath.Ext(name)) {
			folder = filepath.Clean(folder)
			m.inFolder[folder] = append(m.inFolder[folder], file)
		} else if slices.ContainsFunc(m.rules.Manifests, func(f sdk.Manifest) bool { return f.File == name }) {
			m.manifests = append(m.manifests, filepath.Clean(folder))
		}
	}
	slices.Sort(m.manifests)
	m.manifests = slices.Compact(m.manifests)
	listed := map[string]bool{}
	add := func(base string) (added bool) {
		if added = !listed[base]; added {
			listed[base] = true
			m.byName[filepath.Base(base)] = append(m.byName[filepath.Base(base)], base)
		}
		return added
	}
	for folder, files := range m.inFolder {
		slices.Sort(files)
		for add(folder) {
			folder = filepath.Dir(folder)
		}
	}
	for _, files := range m.inFolder {
		for _, file := range files {
			add(m.stem(file))
		}
	}
	return m.tree
}

func (m *moduleFinder) filesIn(folder string) []string { return m.list().inFolder[folder] }

// stem returns the path of a file without the longest of the suffixes.
func (m *moduleFinder) stem(file string) string {
	stem := file
	for _, suffix := range m.rules.Suffixes {
		if cut, found := strings.CutSuffix(file, filepath.FromSlash(suffix)); found && len(cut) < len(stem) {
			stem = cut
		}
	}
	return stem
}

// locate returns the module that a file imports. Written is the [sdk.Import.Module], or "" if there is none.
func (m *moduleFinder) locate(importer, target, written string) *module {
	key := [2]string{filepath.Dir(importer), target}
	if found := m.located[key]; found != nil {
		return found
	}
	if written == "" {
		written = target
	}
	found := m.search(importer, target, written)
	if found == nil {
		// Where a build tool can give a module any name, one that is not found may still be the project's.
		hasAliases := !m.rules.FromAnyFolder && !m.language.Has(sdk.PackageScope)
		found = &module{sure: !hasAliases || m.isLibrary(importer, target, written)}
	}
	found.target = target
	m.located[key] = found
	return found
}

func (m *moduleFinder) search(importer, target, written string) *module {
	if m.rules.PackageSeparator != "" || m.language.Has(sdk.PackageScope) && !m.language.Has(sdk.PackageIsFolder) {
		return &module{isPackage: true, sure: true}
	}
	if base := filepath.FromSlash(target); filepath.IsAbs(base) {
		return m.at(base, true)
	}
	if found := m.byManifest(importer, written); found != nil {
		return found
	}
	if m.language.Has(sdk.PackageIsFolder) {
		return m.folderByName(importer, target)
	}
	library := m.isLibrary(importer, target, written)
	if library && !m.rules.FromAnyFolder {
		return nil
	}
	if found := m.above(importer, target); found != nil || library {
		return found
	}
	return m.anywhere(importer, target)
}

// at returns the module whose path without a suffix is base. With orFolder that may be a bare folder of modules.
func (m *moduleFinder) at(base string, orFolder bool) *module {
	if m.language.Has(sdk.PackageIsFolder) {
		if len(m.filesIn(base)) == 0 {
			return nil
		}
		return &module{folder: base, sure: true}
	}
	found := &module{target: filepath.ToSlash(base), sure: true}
	for _, suffix := range m.rules.Suffixes {
		if suffix == "" && !slices.Contains(m.language.Extensions, filepath.Ext(base)) { // a style sheet, say
			continue
		}
		if _, exists := m.project.Text(base + filepath.FromSlash(suffix)); exists {
			found.files = append(found.files, base+filepath.FromSlash(suffix))
		}
	}
	if len(found.files) == 0 && (!orFolder || !slices.Contains(m.list().byName[filepath.Base(base)], base)) {
		return nil
	}
	found.folder = base
	return found
}

// within returns a submodule, or nil.
func (m *moduleFinder) within(outer *module, name string) *module {
	if outer.folder == "" || !m.rules.FromAnyFolder {
		return nil
	}
	key := [2]string{outer.folder, "/" + name}
	found, known := m.located[key]
	if !known {
		found = m.at(filepath.Join(outer.folder, name), true)
		m.located[key] = found
	}
	return found
}

func (m *moduleFinder) isLibrary(importer, target, written string) bool {
	top, _, _ := strings.Cut(target, "/")
	if slices.Contains(m.rules.Libraries, top) && strings.HasPrefix(written, top) || strings.Contains(top, ":") {
		return true
	}
	// Where a module may lie anywhere, the name of a dependency need not be that of its modules.
	return !m.rules.FromAnyFolder && m.dependsOn(importer, written)
}

// above looks for a target from each folder above the importer at which a target can begin, the nearest first.
func (m *moduleFinder) above(importer, target string) *module {
	for folder := range foldersAbove(importer) {
		if m.isPackage(folder) || !m.rules.FromAnyFolder && m.manifestIn(folder) == nil {
			continue
		}
		if found := m.inProject(folder, target); found != nil {
			return found
		}
	}
	return nil
}

func (m *moduleFinder) inProject(folder, target string) *module {
	for _, sources := range append([]string{""}, m.rules.SourceFolders...) {
		if found := m.at(filepath.Join(folder, sources, filepath.FromSlash(target)), false); found != nil {
			return found
		}
	}
	return nil
}

func (m *moduleFinder) isPackage(folder string) bool {
	_, marked := m.project.Text(filepath.Join(folder, m.rules.PackageMarker))
	return marked && m.rules.PackageMarker != ""
}

// ending returns the paths, without their suffix, whose last elements are target.
func (m *moduleFinder) ending(target string) []string {
	bases := filter(m.list().byName[path.Base(target)], func(base string) bool {
		return strings.HasSuffix(filepath.ToSlash(base), "/"+target)
	})
	slices.Sort(bases)
	return bases
}

// anywhere looks for a target in the whole tree, as where one package of a monorepo imports another.
func (m *moduleFinder) anywhere(importer, target string) *module {
	inPackage := func(base string) bool { return m.isPackage(base[:len(base)-len(target)]) }
	bases := m.ending(target)
	bases = prefer(bases, func(base string) bool { return m.at(base, false) != nil })
	bases = prefer(bases, func(base string) bool { return !inPackage(base) })
	own := m.projectOf(importer)
	bases = prefer(bases, func(base string) bool { return m.projectOf(base) == own })
	bases = prefer(bases, func(base string) bool { return m.dependsOn(importer, m.nameOf(m.projectOf(base))) })
	// Only a script that is run from within a package finds its neighbours by their bare names.
	bases = filter(bases, func(base string) bool {
		return !inPackage(base) || strings.HasPrefix(importer, base[:len(base)-len(target)])
	})
	if len(bases) == 0 {
		return nil
	}
	found := m.at(bases[0], true)
	for _, base := range bases[1:] {
		found.files = append(found.files, m.at(base, true).files...)
	}
	// Where a language has aliases that no manifest shows, a likeness of paths proves little.
	found.sure = len(bases) == 1 && !inPackage(bases[0]) && (m.rules.FromAnyFolder || len(m.rules.Manifests) == 0)
	return found
}

// folderByName finds a package in a tree whose manifest does not give the start of its path.
func (m *moduleFinder) folderByName(importer, target string) *module {
	own := m.projectOf(importer)
	if m.nameOf(own) != "" {
		return m.at(filepath.Join(own, filepath.FromSlash(target)), true)
	}
	// The path begins with the module's name, which no folder need have.
	for rest, more := target, true; more; _, rest, more = strings.Cut(rest, "/") {
		folders := filter(m.ending(rest), func(folder string) bool { return len(m.filesIn(folder)) > 0 })
		if len(folders) > 0 {
			nearest := slices.MaxFunc(folders, func(a, b string) int {
				return closeness(importer, a+string(filepath.Separator)) - closeness(importer, b+string(filepath.Separator))
			})
			return &module{folder: nearest, sure: true}
		}
	}
	for folder := range foldersAbove(importer) { // the module's own folder
		if files := m.filesIn(folder); len(files) > 0 {
			if f := m.project.Parse(files[0]); f != nil && f.Facts.Package == path.Base(target) {
				return &module{folder: folder, sure: true}
			}
		}
	}
	return nil
}
