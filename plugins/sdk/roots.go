package sdk

import "path/filepath"

// Name returns a path from its innermost root on, with slashes; or its last element, if it is outside the project.
// The folders above a root say nothing of what a file is.
func (p *Pass) Name(path string) string {
	name, longest := filepath.Base(path), -1
	for _, root := range p.Roots {
		if below, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(below) && len(root) > longest {
			name, longest = filepath.ToSlash(below), len(root)
		}
	}
	return name
}

// IsTest reports whether a file holds tests, by [Language.IsTest] of its name within the project.
func (p *Pass) IsTest(f *File) bool { return f.Language.IsTest(p.Name(f.Path)) }
