package kit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/ensue-lsp/ensue/core/registry"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

// A Built is the executable of a plugin, and what that says of itself.
type Built struct {
	Path string
	transport.Description
}

// build compiles the plugin in dir into a folder, under the name that it is installed by, and sees that it starts.
func build(ctx context.Context, dir, into string) (Built, error) {
	source, err := filepath.Abs(dir)
	if err != nil {
		return Built{}, err
	}
	if usesSDKCopy(dir) {
		if err := refreshSDK(ctx, dir); err != nil {
			return Built{}, err
		}
	}
	built := Built{Path: filepath.Join(into, registry.FileName(filepath.Base(source)))}
	if err := goTool(ctx, dir, "build", "-buildvcs=false", "-o", built.Path, "."); err != nil {
		return Built{}, err
	}
	if built.Description, err = registry.Describe(ctx, built.Path); err != nil {
		return Built{}, fmt.Errorf("the program in %s is no plugin, whose main calls ServeComposition or ServeAdapter: %w",
			dir, err)
	}
	return built, nil
}

// Install builds the plugin in dir, and puts it into the folder of plugins. An earlier copy stays unless the new one
// starts, and an ensue that is running never meets half a file.
func Install(ctx context.Context, dir, plugins string) (Built, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return Built{}, fmt.Errorf("name the folder of a plugin: %w", err)
	}
	if !hasGoFile(entries) {
		return Built{}, fmt.Errorf("%s has no Go file: name the folder with a plugin's main.go", dir)
	}
	if err := os.MkdirAll(plugins, 0o755); err != nil {
		return Built{}, err
	}
	scratch, err := os.MkdirTemp(plugins, ".build-") // on the same disk, or the rename would fail
	if err != nil {
		return Built{}, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	built, err := build(ctx, dir, scratch)
	if err != nil {
		return Built{}, err
	}
	installed := filepath.Join(plugins, filepath.Base(built.Path))
	if err := os.Rename(built.Path, installed); err != nil {
		return Built{}, fmt.Errorf("%w\nIf an editor is running the earlier copy, close it and try again", err)
	}
	built.Path = installed
	return built, nil
}

func hasGoFile(entries []os.DirEntry) bool {
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".go" {
			return true
		}
	}
	return false
}

func goTool(ctx context.Context, dir string, args ...string) error {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = dir
	if usesSDKCopy(dir) {
		cmd.Env = append(cmd.Environ(), "GOWORK=off") // a workspace in a folder above would not know this module
	}
	out, err := cmd.CombinedOutput()
	if errors.Is(err, exec.ErrNotFound) {
		return errors.New("a plugin is built with Go, which is not on PATH: install Go 1.26 or later, and a C compiler")
	}
	if err != nil {
		return fmt.Errorf("go %s in %s: %w\n%s", args[0], dir, err, strings.TrimSpace(string(out)))
	}
	return nil
}
