package main

import (
	"path/filepath"
	"testing"

	"github.com/ensue-lsp/ensue/core/testbed"
)

// TestResultsAndCases plays the scenarios that lie beside those two compositions. They need no server, but they do
// need the other sources, which must not get in the way.
func TestResultsAndCases(t *testing.T) {
	startRuntime(t)
	t.Parallel()
	for _, name := range []string{"results", "cases"} {
		builtIn.Play(t, filepath.Join(testbed.Root(), "compositions", name, "testdata", "*.txtar"))
	}
}
