package migration

import (
	"context"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/imports"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file adds the imports that the sites of a file will need, and removes those that they leave unused.

// maxLenders is how many files are read to learn how the project imports a name.
const maxLenders = 12

type importer struct {
	*search
	// sources remembers the import that was found for each name. Its Import is nil if there is none.
	sources map[string]imports.Source
}

func newImporter(s *search) *importer {
	return &importer{search: s, sources: map[string]imports.Source{}}
}

// An importStep returns one change of a file's imports, or none.
type importStep func(*sdk.File) (text.Change, bool)

// changesFor returns the changes of one file's imports. It leaves to the user the sites whose import it cannot write.
func (im *importer) changesFor(ctx context.Context, f *fileSites) ([]text.Change, error) {
	var steps []importStep
	for _, name := range im.lackedNames(*f) {
		source, obstacle, err := im.sourceFor(ctx, f.code, name)
		if err != nil {
			return nil, err
		}
		if source.Import != nil {
			steps = append(steps, im.adding(*f, source))
		} else if obstacle != "" {
			f.leaveToUser(name, obstacle)
		}
	}
	for _, source := range im.namelessImports(*f) {
		steps = append(steps, im.adding(*f, source))
	}
	unused := im.unusedNames(*f)
	for _, name := range unused {
		steps = append(steps, removing(name, unused))
	}
	changes, err := im.carryOut(ctx, f.File, steps)
	// An import in the middle of a file may have a site on its line.
	return slices.DeleteFunc(changes, func(c text.Change) bool {
		return slices.ContainsFunc(f.sites, func(s site) bool { return s.span().Overlaps(c.Span) })
	}), err
}

// lackedNames returns the names that the sites of a file lack, or that the examples in it still do.
func (im *importer) lackedNames(f fileSites) []string {
	var names []string
	for _, s := range f.sites {
		names = append(names, s.lacks...)
	}
	for name, bindings := range im.newNames {
		isLacked := func(b binding) bool { return b.kind == freeName && b.file.Path == f.Path }
		if slices.ContainsFunc(bindings, isLacked) && !f.Language.IsKeyword(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (f *fileSites) leaveToUser(name, obstacle string) {
	f.sites = slices.DeleteFunc(f.sites, func(s site) bool {
		if s.obstacle = obstacle; slices.Contains(s.lacks, name) {
			f.byHand = append(f.byHand, s)
			return true
		}
		return false
	})
}

// sourceFor returns the import by which a file gets a name. With neither that nor an obstacle, it needs none.
func (im *importer) sourceFor(ctx context.Context, c *code, name string) (_ imports.Source, obstacle string, _ error) {
	source, err := im.findSource(ctx, name)
	if err != nil {
		return source, "", err
	}
	if source.Import == nil {
		// If it is free in the examples too, it is the language's, the package's or a supertype's.
		isFree := func(b binding) bool {
			return b.kind == freeName && (agrees(b, c.bindingOf(name, nil)) || im.isQualifier(name))
		}
		if slices.ContainsFunc(im.newNames[name], isFree) {
			return source, "", nil
		}
		return source, "no file shows how to import " + name, nil
	}
	if c.bindingOf(name, nil).provides(binding{kind: importedName, name: name, source: source.Import}) {
		return imports.Source{}, "", nil
	}
	source.Written, err = imports.ModuleFrom(ctx, im.pass, c.File, source)
	if source.Written == "" {
		return imports.Source{}, name + " cannot be imported here", err
	}
	if c.Language.Name == "typescript" && !imports.AllowsStyle(c.File, strings.HasPrefix(source.Alone, "import")) {
		return imports.Source{}, "this file imports in another style", err
	}
	return source, "", err
}

// isQualifier reports whether a member follows a name in the replacement.
func (r *rule) isQualifier(name string) bool { return len(r.membersOf(name)) > 0 }

func (r *rule) membersOf(name string) []string {
	var members []string
	after := r.example.after
	for _, p := range r.replacement {
		if p.text == name && after.isSelector(p.source.to) {
			members = append(members, after.at(p.source.to+1).text)
		}
	}
	return members
}

// findSource returns the import of a name in an example's file, or else the one that the nearest files agree on.
func (im *importer) findSource(ctx context.Context, name string) (imports.Source, error) {
	if source, known := im.sources[name]; known {
		return source, nil
	}
	wanted := im.newNames[name]
	for _, b := range wanted {
		if b.kind == importedName {
			return imports.Source{Import: b.source, File: b.file.File}, nil
		}
	}
	near := im.examples[0].edit.Path
	hits, err := im.pass.Search(ctx,
		sdk.Query{Words: append(im.membersOf(name), name), Near: near, Limit: maxLenders},
		sdk.Query{Words: []string{name}, Near: near, Limit: maxLenders})
	if err != nil {
		return imports.Source{}, err
	}
	var source imports.Source
	// The files that use the same member know best: there is more than one rand.
	for _, found := range hits {
		files, err := im.pass.Files(ctx, sdk.FilesQuestion{Paths: found.Paths, Facts: true})
		if err != nil {
			return imports.Source{}, err
		}
		if source = agreedImport(files, name, wanted); source.Import != nil {
			break
		}
	}
	im.sources[name] = source
	return source, nil
}

// agreedImport returns the import of a name that some files have, unless they have different ones.
func agreedImport(files []*sdk.File, name string, wanted []binding) imports.Source {
	var source imports.Source
	for _, f := range files {
		i := f.Facts.ImportOf(name)
		fits := func(b binding) bool { return b.kind == freeName || b.kind == topLevelName && leadsTo(i, b.file.Path) }
		switch {
		case i == nil || !slices.ContainsFunc(wanted, fits):
		case source.Import == nil:
			source = imports.Source{Import: i, File: f}
		case !isSameImport(source.Import, i):
			return imports.Source{}
		}
	}
	return source
}

// namelessImports returns the includes and wildcards that the user has added for the examples, and that f lacks.
func (im *importer) namelessImports(f fileSites) []imports.Source {
	if !slices.ContainsFunc(f.sites, func(s site) bool { return len(s.lacks) > 0 }) {
		return nil
	}
	var sources []imports.Source
	for _, x := range im.examples {
		for _, i := range imports.Where(x.after.File, func(i *sdk.Import) bool { return i.Name == "" }) {
			isListed := slices.ContainsFunc(sources, func(s imports.Source) bool { return s.Module == i.Module })
			isRelative := strings.HasPrefix(i.Module, ".")
			if !isListed && !isRelative && !x.before.hasWildcard(i.Module) && !f.hasWildcard(i.Module) {
				sources = append(sources, imports.Source{Import: i, File: x.after.File, Written: i.Module})
			}
		}
	}
	return sources
}

// adding returns the step that puts an import above the first place of a file that needs it.
func (im *importer) adding(f fileSites, source imports.Source) importStep {
	firstUse := len(f.Text)
	if len(f.sites) > 0 {
		firstUse = f.sites[0].span().Start
	}
	for _, x := range im.examplesIn(f.Path) {
		firstUse = min(firstUse, x.after.at(x.now.from).Start)
	}
	// Earlier steps change only what is above, so the distance from the end stays.
	fromEnd := len(f.Text) - firstUse
	return func(f *sdk.File) (text.Change, bool) { return imports.Add(f, source, len(f.Text)-fromEnd) }
}

// unusedNames returns the imported names whose last uses go with the sites of a file, or went with its examples.
func (im *importer) unusedNames(f fileSites) []string {
	going := map[int]bool{}
	candidates := map[string]bool{}
	note := func(m match, isSite bool) {
		for index, p := range im.pattern {
			if p.hole != noHole && placeIn(im.replacement, p.hole) >= 0 {
				continue
			}
			for _, t := range m.tokens[m.parts[index].from:m.parts[index].to] {
				candidates[t.text] = !hasLiteral(im.replacement, t.text)
				going[t.Start] = going[t.Start] || isSite
			}
		}
	}
	for _, s := range f.sites {
		note(s.match, true)
	}
	for _, m := range im.matches {
		if m.Path == f.Path {
			note(m, false)
		}
	}
	facts := *f.Facts
	facts.Uses = slices.DeleteFunc(slices.Clone(facts.Uses), func(use sdk.Use) bool { return going[use.Start] })
	migrated := *f.File
	migrated.Facts = &facts
	var names []string
	for _, i := range imports.Where(f.File, func(i *sdk.Import) bool { return candidates[i.Name] }) {
		if !imports.IsUsed(&migrated, i) && !imports.HasOtherPurpose(f.File, i) {
			names = append(names, i.Name)
		}
	}
	return names
}

// removing returns the step that removes the import of one of the unused names.
func removing(name string, unused []string) importStep {
	return func(f *sdk.File) (text.Change, bool) {
		i := f.Facts.ImportOf(name)
		if i == nil {
			return text.Change{}, false
		}
		all := imports.Where(f, func(i *sdk.Import) bool { return slices.Contains(unused, i.Name) })
		change, ok := imports.Remove(f, i, all)
		return change, ok && !imports.EmptiesBlock(f, change)
	}
}

// carryOut returns the changes of some steps. Each is made for the text that the steps before it leave, since two
// often concern one list or one blank line.
func (im *importer) carryOut(ctx context.Context, f *sdk.File, steps []importStep) ([]text.Change, error) {
	var changes []text.Change
	present := f
	for i, step := range steps {
		change, ok := step(present)
		if !ok {
			continue
		}
		change.Text = text.WithLineEndsOf(f.Text, change.Text)
		changes = text.DiffLines(f.Text, text.Apply(present.Text, change))
		if i == len(steps)-1 {
			break
		}
		// The host parses any text that some changes lead to.
		whole := sdk.Change{Path: f.Path, Change: text.Between(f.Text, text.Apply(present.Text, change))}
		var err error
		if present, err = im.pass.File(ctx, f.Path, whole); err != nil {
			return nil, err
		}
	}
	return changes, nil
}
