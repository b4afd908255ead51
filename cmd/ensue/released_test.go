//go:build unix

package main

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestPluginsOfTheFirstReleaseStillBuildAndWork(t *testing.T) {
	for _, kind := range []string{"composition", "adapter"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			out, stderr, status := run(t, ".", "plugins", "test", filepath.Join("testdata", "released", kind))
			if status != 0 || !strings.HasPrefix(out, "ok ") {
				t.Error(out, stderr)
			}
		})
	}
}
