//go:build unix

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/testbed"
)

// The configurations of the other editors are run by editor_test.go.
func TestTheUntestedEditorsGetValidJSON(t *testing.T) {
	t.Parallel()
	for _, editor := range []string{"vscode", "zed", "sublime"} {
		out, _, _ := run(t, "", "init", editor)
		contains(t, out, testbed.Ensue(t))
		for _, part := range regexp.MustCompile(`(?m)(^//.*\n)+`).Split(out, -1)[1:] {
			if !json.Valid([]byte(part)) {
				t.Errorf("%s gets %s", editor, part)
			}
		}
	}
}

func TestAShimWrapsItsServerAndReplacesNoOtherFile(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	shim := filepath.Join(dir, "it's a shim")
	for range 2 {
		if out, stderr, _ := run(t, dir, "shim", "--output", shim, "printf", "%s|", "$HOME's `id`"); out != shim+"\n" {
			t.Fatalf("it printed %q and %q", out, stderr)
		}
	}
	if out, err := exec.Command(shim, "--version").Output(); err != nil || string(out) != "$HOME's `id`|--version|" {
		t.Errorf("the shim gave %q, %v", out, err)
	}
	testbed.Write(t, dir, map[string]string{"mine": "keep"})
	_, stderr, status := run(t, dir, "shim", "--output", "mine", "printf")
	if kept, _ := os.ReadFile(filepath.Join(dir, "mine")); status != 1 || string(kept) != "keep" {
		t.Errorf("status %d, %s", status, stderr)
	}
}

func TestDoctorAndListNameEachFaultWithItsRemedy(t *testing.T) {
	out, _, status := run(t, t.TempDir(), "doctor")
	const names = "cases, clone, defuse, diagnostics, field, mention, migration, move, paste, rename, repeat, results, " +
		"twin, unused"
	if contains(t, out, "compositions: "+names); status != 0 {
		t.Errorf("status %d", status)
	}
	dir := t.TempDir()
	testbed.Write(t, dir, map[string]string{".ensue.toml": "setle = 1\n", "config.toml": `disable = ["clone"]`})
	must(t, os.WriteFile(filepath.Join(dir, "ensue-future"), []byte("#!/bin/sh\necho '1|2|unix|none|grpc'\nexec cat\n"), 0o755))
	const mismatch = "ensue-future is left out: it speaks version 2 of the plugin protocol, and ensue 0.1.0 speaks version 1: build it with"
	out, stderr, status := run(t, dir, "plugins", "list", "--plugin-dir", dir, "--config", "config.toml")
	contains(t, strings.Join(strings.Fields(out), " "),
		"clone 0.1.0 disabled clone /", "defuse 0.1.0 ready def-use /", "go 0.1.0 ready .go /", "failed")
	if contains(t, stderr, mismatch); status != 1 {
		t.Errorf("status %d", status)
	}
	t.Setenv("PATH", dir)
	out, _, status = run(t, dir, "doctor", "--plugin-dir", dir)
	if contains(t, out, mismatch, `.ensue.toml:1: "setle" is no setting; the nearest is "settle"`, "gopls is not on PATH", "go install"); status != 1 {
		t.Errorf("status %d", status)
	}
}

func TestWithoutItsPluginsEnsueSaysWhatIsMissing(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	must(t, exec.Command("cp", testbed.Ensue(t), dir).Run())
	s := start(t, filepath.Join(dir, "ensue"))
	s.rename()
	s.told("there is no composition plugin")
}

func TestShellsGetCompletions(t *testing.T) {
	t.Parallel()
	script, _, _ := run(t, "", "completion", "bash")
	choices, _, _ := run(t, "", "__complete", "init", "h")
	contains(t, script+choices, "__start_ensue", "helix\n")
}
