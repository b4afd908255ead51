package move

import (
	"path/filepath"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// This file serves the languages in which each file is a module, known by its path without the extension.

// fileModuleAt returns the module of such a path. One that has no file yet gets the usual extension.
func (q *inquiry) fileModuleAt(language *sdk.Language, id, extension string) module {
	m := module{id: id, name: filepath.Base(id), file: id + extension}
	if files := q.read(pathsOfStem(language, id)...); len(files) > 0 {
		m.file = files[0].Path
	}
	return m
}

func fileModuleOf(language *sdk.Language, f *sdk.File) module {
	id := stem(language, f.Path)
	return module{id: id, name: filepath.Base(id), file: f.Path}
}
