package move

import (
	"path/filepath"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// foldersAbove returns the folders that hold a path, the nearest first.
func foldersAbove(path string) []string {
	var folders []string
	for filepath.Dir(path) != path {
		path = filepath.Dir(path)
		folders = append(folders, path)
	}
	return folders
}

// below returns a path from a folder on, with slashes, if it lies in that folder. The folder itself gives "".
func below(folder, path string) (rest string, within bool) {
	if path == folder {
		return "", true
	}
	rest, within = strings.CutPrefix(path, folder+string(filepath.Separator))
	return filepath.ToSlash(rest), within && folder != ""
}

func isWithin(folder, path string) bool {
	_, within := below(folder, path)
	return within
}

// rootOf returns the folder from which a path is reached by an ending that is written with slashes.
func rootOf(path, ending string) (root string, found bool) {
	return strings.CutSuffix(path, filepath.FromSlash("/"+ending))
}

// relative returns the way from a folder to a path, with slashes.
func relative(folder, path string) string {
	way, err := filepath.Rel(folder, path)
	if err != nil {
		return filepath.ToSlash(path) // they lie on different drives
	}
	return filepath.ToSlash(way)
}

// stem returns the path of a file without the longest suffix by which its language leads from a module to a file.
func stem(language *sdk.Language, path string) string {
	shortest := strings.TrimSuffix(path, filepath.Ext(path))
	for _, suffix := range language.Modules.Suffixes {
		if cut, found := strings.CutSuffix(path, filepath.FromSlash(suffix)); found && len(cut) < len(shortest) {
			shortest = cut
		}
	}
	return shortest
}

// pathsOfStem returns the files that a module may have.
func pathsOfStem(language *sdk.Language, stem string) []string {
	var paths []string
	for _, suffix := range language.Modules.Suffixes {
		paths = append(paths, stem+filepath.FromSlash(suffix))
	}
	return paths
}
