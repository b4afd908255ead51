// Package testbed gives tests the real programs: ensue, built with the race detector where the test is, its plugins,
// and the servers and editors on PATH.
package testbed

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Root returns the folder of the module.
var Root = sync.OnceValue(func() string {
	mod, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		panic("find the module: " + err.Error())
	}
	return filepath.Dir(strings.TrimSpace(string(mod)))
})

var folder string

// hasRaceDetector says that the test itself was built with it.
var hasRaceDetector = func() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}()

// buildPlain builds the programs once, and returns their folder.
var buildPlain = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(folder, "plain")
	if err := build(dir, "./cmd/..."); err != nil {
		return "", err
	}
	if library := library(); library != "" {
		return dir, os.Symlink(library, filepath.Join(dir, filepath.Base(library)))
	}
	return dir, nil
})

// buildRace is buildPlain with the race detector in ensue itself. The plugins meet the detector where tests run them
// in process. With it in their own processes, they would miss their deadlines on a slow machine.
var buildRace = sync.OnceValues(func() (string, error) {
	plain, err := buildPlain()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(folder, "race")
	if err := build(dir, "-race", "./cmd/ensue"); err != nil {
		return "", err
	}
	entries, err := os.ReadDir(plain)
	for _, entry := range entries {
		if name := entry.Name(); name != "ensue" {
			err = errors.Join(err, os.Symlink(filepath.Join(plain, name), filepath.Join(dir, name)))
		}
	}
	return dir, err
})

func build(dir string, args ...string) error {
	// Without debugging information, the many programs link in half the time.
	cmd := exec.Command("go", slices.Concat([]string{"build", "-ldflags=-s -w", "-o", dir + "/"}, args)...)
	cmd.Dir = Root()
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("build: %w\n%s", err, out)
	}
	return nil
}

// Main is the TestMain of a package that uses [Ensue].
func Main(m *testing.M) {
	if filepath.Base(os.Args[0]) == echoName {
		echo()
	}
	var err error
	if folder, err = os.MkdirTemp("", "ensue-test-"); err != nil {
		panic(err)
	}
	// The race detector otherwise sleeps for a second at each exit.
	_ = os.Setenv("GORACE", "atexit_sleep_ms=0")
	// ensue must not read the settings of whoever runs the tests; Go should.
	goenv, _ := exec.Command("go", "env", "GOENV").Output()
	_, _ = os.Setenv("GOENV", strings.TrimSpace(string(goenv))), os.Setenv("XDG_CONFIG_HOME", filepath.Join(folder, "config"))
	// Nor may it fill their cache with descriptions of plugins that are about to be deleted.
	gocache, _ := exec.Command("go", "env", "GOCACHE").Output()
	_ = os.Setenv("GOCACHE", strings.TrimSpace(string(gocache)))
	_ = os.Setenv("XDG_CACHE_HOME", filepath.Join(folder, "cache"))
	status := m.Run()
	_ = os.RemoveAll(folder)
	os.Exit(status)
}

// library returns the path of the ONNX Runtime that `make test` has installed, or "".
func library() string {
	found, _ := filepath.Glob(filepath.Join(Root(), ".tools", "ort", "libonnxruntime.*"))
	return strings.Join(found, "")
}

// Ensue returns the path of the program, beside which its plugins are.
func Ensue(t testing.TB) string {
	t.Helper()
	if hasRaceDetector {
		return programOf(t, buildRace)
	}
	return PlainEnsue(t)
}

// PlainEnsue is [Ensue] as users get it, without the race detector. It suits tests that start it very many times.
func PlainEnsue(t testing.TB) string {
	t.Helper()
	return programOf(t, buildPlain)
}

func programOf(t testing.TB, build func() (string, error)) string {
	t.Helper()
	dir, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, "ensue")
}

// Need skips a test for which a program is missing. In CI it fails instead.
func Need(t testing.TB, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err == nil {
		return
	}
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is missing, and in CI nothing may skip", program)
	}
	t.Skipf("%s is missing: `make test` installs it, most programs through micromamba", program)
}

// NeedLibrary returns the path of ONNX Runtime. Without it a test skips, as with [Need].
func NeedLibrary(t testing.TB) string {
	t.Helper()
	if library() == "" {
		Need(t, "libonnxruntime")
	}
	return library()
}

// Git runs git in a folder, as someone with no settings, and returns its output.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	var complaint strings.Builder
	cmd := exec.Command("git", append([]string{"-c", "user.name=t", "-c", "user.email=t@t.test"}, args...)...)
	cmd.Dir, cmd.Stderr, cmd.Env = dir, &complaint, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("git %q: %v\n%s", args, err, &complaint)
	}
	return string(out)
}

// Commit writes files into a repository, which it makes if need be, commits all, and returns the commit's id.
func Commit(t testing.TB, dir string, files map[string]string) string {
	t.Helper()
	Write(t, dir, files)
	Git(t, dir, "init", "-q", "-b", "main")
	Git(t, dir, "add", "-A")
	Git(t, dir, "commit", "-q", "--allow-empty", "-m", "change")
	return strings.TrimSpace(Git(t, dir, "rev-parse", "HEAD"))
}

// Write makes files under a folder. Their names have slashes.
func Write(t testing.TB, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
