//go:build unix && install

package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/testbed"
	"github.com/ensue-lsp/ensue/models/onnx"
)

// TestEachWayToInstallRunsTheMainJob builds the last commit three times, so only `make test-install` runs it.
func TestEachWayToInstallRunsTheMainJob(t *testing.T) {
	t.Setenv(onnx.LibraryVariable, "")
	dir := t.TempDir()
	sh := exec.Command("sh", "-ec", `git clone -q "file://$1" clone && cd clone
		make install dist PREFIX="$2/my prefix"
		GOBIN="$2/go" go install -trimpath ./cmd/...
		mkdir ../archive && tar -xzf dist/*.tar.gz -C ../archive --strip-components 1
		cd .. && rm -rf clone`, "sh", testbed.Root(), dir)
	sh.Dir, sh.Stdout, sh.Stderr = dir, t.Output(), t.Output()
	must(t, sh.Run())
	for program, loaded := range map[string]int{"my prefix/bin/ensue": 4, "archive/ensue": 4, "go/ensue": 0} {
		s := start(t, filepath.Join(dir, program))
		s.rename()
		if contains(t, strings.Join(s.sources(), " "), "rename"); strings.Count(s.status("models"), `"`) != 2*loaded {
			t.Errorf("%s has the models %s", program, s.status("models"))
		}
	}
}
