package main

import (
	"path/filepath"
	"testing"
)

// These scenarios lie apart from the others, since no server belongs to their languages.
func TestScenariosWithoutAnAdapter(t *testing.T) {
	paths, _ := filepath.Glob("testdata/no-adapter/*.txtar")
	if len(paths) == 0 {
		t.Fatal("found no scenario")
	}
	startRuntime(t)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { builtIn.PlayFile(t, path) })
	}
}
