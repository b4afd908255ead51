package registry

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/transport"
)

// unbundle lists each composition of a bundle as if it were an executable of its own name beside the bundle. So it
// takes its place in their order, and a user's ensue-twin replaces the bundled twin as it would replace a file.
func unbundle(executables []*Plugin) []*Plugin {
	var plugins []*Plugin
	folderOrder := map[string]int{}
	for i, p := range slices.Backward(executables) {
		folderOrder[filepath.Dir(p.Path)] = i
	}
	for _, p := range executables {
		if len(p.Bundled) == 0 {
			plugins = append(plugins, p)
			continue
		}
		for _, d := range append([]transport.Description{p.Description}, p.Bundled...) {
			d.Bundled = nil
			plugins = append(plugins, &Plugin{Path: p.Path, Description: d, bundle: p})
		}
	}
	slices.SortStableFunc(plugins, func(a, b *Plugin) int {
		byFolder := folderOrder[filepath.Dir(a.Path)] - folderOrder[filepath.Dir(b.Path)]
		return cmp.Or(byFolder, strings.Compare(a.fileName(), b.fileName()))
	})
	seen := map[string]bool{}
	return slices.DeleteFunc(plugins, func(p *Plugin) bool {
		isReplaced := seen[p.fileName()]
		seen[p.fileName()] = true
		return isReplaced
	})
}

func (p *Plugin) fileName() string {
	if p.bundle != nil {
		return FileName(p.Name)
	}
	return filepath.Base(p.Path)
}
