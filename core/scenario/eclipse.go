package scenario

import (
	"path"
	"slices"

	"golang.org/x/tools/txtar"
)

var eclipseProject = []txtar.File{
	{Name: ".project", Data: []byte(`<projectDescription><name>scenario</name>
	<buildSpec><buildCommand><name>org.eclipse.jdt.core.javabuilder</name></buildCommand></buildSpec>
	<natures><nature>org.eclipse.jdt.core.javanature</nature></natures>
</projectDescription>`)},
	{Name: ".classpath", Data: []byte(`<classpath>
	<classpathentry kind="src" path=""/>
	<classpathentry kind="con" path="org.eclipse.jdt.launching.JRE_CONTAINER"/>
	<classpathentry kind="output" path=".classes"/>
</classpath>`)},
}

// asProject makes an Eclipse project of Java files, unless they bring their own. To a plain folder jdtls links a project
// of its making: it mistakes the packages, and drops the changes that arrive while it rebuilds its table of links.
func asProject(files []txtar.File) []txtar.File {
	if !slices.ContainsFunc(files, func(f txtar.File) bool { return path.Ext(f.Name) == ".java" }) ||
		slices.ContainsFunc(files, func(f txtar.File) bool { return f.Name == ".project" }) {
		return files
	}
	return slices.Concat(eclipseProject, files)
}
