package sdk

import "github.com/ensue-lsp/ensue/plugins/text"

// Modules says how the [Import.Target] of a language leads to files. The zero value suits a language in which a
// target is the end of a file's path, without its extension.
type Modules struct {
	// Suffixes turn a target into the path of its file, as ".py" and "/__init__.py" do.
	// The default is the language's extensions. With "" a target may end in one of those itself.
	Suffixes []string
	// Manifests are the files that mark the folder of a project.
	Manifests []Manifest
	// SourceFolders are where a project keeps the modules that do not lie beside its manifest, such as "src".
	SourceFolders []string
	// FromAnyFolder says that a target may be relative to any folder above the importing file, and then hides a
	// library of its name.
	FromAnyFolder bool
	// PackageMarker is a file that makes its folder part of a target, which therefore cannot begin inside it.
	PackageMarker string
	// Libraries are the first elements of the targets that come with the language.
	Libraries []string
	// PackageSeparator is set where a target is no path but names a [Facts.Package] or a [Namespace].
	// It is what joins the parts of such a name.
	PackageSeparator string
}

// A Manifest is a file that describes a project. Its other fields are regular expressions, and may be empty.
type Manifest struct {
	File string
	// Name has one group: the name under which the project's modules are imported.
	Name string
	// Alias has two groups: the start of an [Import.Module], and the path from the manifest that it stands for.
	Alias string
	// Dependency has one group: the name of another project that this one uses.
	Dependency string
}

// An Export is a name that a module offers, other than by declaring it at its top.
type Export struct {
	// Name is "" if this takes the place of the whole module, and "*" for all the names of Target.
	Name string
	// At is where the name begins that is offered. It is not read if Target is set.
	At int
	// Target is a module that is passed on, written as [Import.Target] is.
	Target string
}

// A Namespace is a part of a file whose top-level names belong to a package of their own, within the one around it.
type Namespace struct {
	text.Span
	Name string
}
