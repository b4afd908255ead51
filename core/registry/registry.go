// Package registry finds plugins and keeps their processes alive for as long
// as they are needed, and no longer than the host.
package registry

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/rs/zerolog"

	"github.com/ensue-lsp/ensue/plugins/transport"
)

// prefix begins the name of every plugin's executable.
const prefix = "ensue-"

// A Registry is the plugins found at start. It does not change afterwards.
type Registry struct {
	plugins  []*Plugin
	broken   []*Plugin
	faults   []error
	adapters map[string]*Plugin // by extension
}

// UserDir returns the folder of the plugins that the user has installed.
func UserDir() (string, error) {
	config, err := os.UserConfigDir()
	return filepath.Join(config, "ensue", "plugins"), err
}

// DefaultDirs returns the user's plugin folder and the executable's, in the order in which they count.
func DefaultDirs() []string {
	var dirs []string
	if dir, err := UserDir(); err == nil {
		dirs = append(dirs, dir)
	}
	if exe, err := os.Executable(); err == nil {
		if exe, err = filepath.EvalSymlinks(exe); err == nil {
			dirs = append(dirs, filepath.Dir(exe))
		}
	}
	return dirs
}

// Discover finds the plugins in dirs. Of two with one file name, the one in the earlier folder counts.
// Only a plugin that is new or has changed is started, to ask what it is, and it is stopped again until it is needed.
func Discover(ctx context.Context, log zerolog.Logger, dirs []string) *Registry {
	return newRegistry(ctx, log, dirs, true)
}

// Probe is [Discover] for a diagnosis: it starts every plugin, so that one which no longer works is found out.
func Probe(ctx context.Context, dirs []string) *Registry {
	return newRegistry(ctx, zerolog.Nop(), dirs, false)
}

// Describe starts one executable, and asks what it is.
func Describe(ctx context.Context, path string) (transport.Description, error) {
	p := &Plugin{Path: path, log: zerolog.Nop()}
	err := p.describe(ctx, false)
	return p.Description, err
}

func findPlugins(log zerolog.Logger, dirs []string) []*Plugin {
	var found []*Plugin
	seen := map[string]bool{}
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir) // a folder that is absent has no plugins
		for _, entry := range entries {
			path, _ := filepath.Abs(filepath.Join(dir, entry.Name()))
			if name := entry.Name(); strings.HasPrefix(name, prefix) && !seen[name] && isExecutable(path) {
				seen[name] = true
				named := log.With().Str("plugin", name).Logger()
				found = append(found, &Plugin{Path: path, log: named, cache: cacheEntryFor(path)})
			}
		}
	}
	return found
}

func newRegistry(ctx context.Context, log zerolog.Logger, dirs []string, useCache bool) *Registry {
	found := findPlugins(log, dirs)
	var described sync.WaitGroup
	failures := make([]error, len(found))
	for i, p := range found {
		described.Go(func() { failures[i] = p.describe(ctx, useCache) })
	}
	described.Wait()

	r := &Registry{adapters: map[string]*Plugin{}}
	for i, p := range found {
		if failures[i] == nil {
			r.plugins = append(r.plugins, p)
		} else {
			r.broken, r.faults = append(r.broken, p), append(r.faults, fmt.Errorf("the plugin %s is left out: %w", p.Path, failures[i]))
		}
	}
	r.plugins = unbundle(r.plugins)
	for _, p := range slices.Backward(r.plugins) {
		if p.Language != nil {
			for _, extension := range p.Language.Extensions {
				r.adapters[extension] = p
			}
		}
	}
	if len(r.Compositions()) == 0 && ctx.Err() == nil {
		err := fmt.Errorf("there is no composition plugin, such as ensue-rename, in %s: `make install` or `go install ./cmd/...` brings them", strings.Join(dirs, " or "))
		log.Warn().Msg(err.Error())
		r.faults = append(r.faults, err)
	}
	return r
}

// FileName returns the name of the executable of a plugin on this system.
func FileName(plugin string) string {
	name := prefix + strings.TrimPrefix(plugin, prefix)
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}

func isExecutable(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	if runtime.GOOS == "windows" {
		return strings.EqualFold(filepath.Ext(path), ".exe")
	}
	return info.Mode()&0o111 != 0
}

// All returns every plugin that has said what it is.
func (r *Registry) All() []*Plugin { return r.plugins }

// Broken returns the others.
func (r *Registry) Broken() []*Plugin { return r.broken }

// Faults say why they are broken, and if there is no composition.
func (r *Registry) Faults() []error { return slices.Clip(r.faults) }

// Compositions returns the plugins that propose edits.
func (r *Registry) Compositions() []*Plugin {
	return slices.DeleteFunc(slices.Clone(r.plugins), func(p *Plugin) bool { return p.Language != nil })
}

// Adapter returns the plugin that knows the language of a file, or nil.
func (r *Registry) Adapter(path string) *Plugin { return r.adapters[filepath.Ext(path)] }

// Close ends every plugin's process for good.
func (r *Registry) Close() {
	var closed sync.WaitGroup
	for _, p := range r.plugins {
		closed.Go(p.close)
	}
	closed.Wait()
}
