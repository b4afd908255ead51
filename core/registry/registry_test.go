//go:build unix

package registry

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

// TestMain serves as a plugin under the name ensue-toy. It notes each start in a file beside itself, and takes its
// version from another.
func TestMain(m *testing.M) {
	serveCompositions(filepath.Base(os.Args[0]))
	if filepath.Base(os.Args[0]) != "ensue-toy" {
		os.Exit(m.Run())
	}
	starts, err := os.OpenFile(os.Args[0]+".starts", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err == nil {
		_, err = starts.WriteString("x")
	}
	if err != nil {
		os.Exit(1)
	}
	version, _ := os.ReadFile(os.Args[0] + ".version")
	transport.ServeAdapter(sdk.Adapter{
		Version:  string(version),
		Language: sdk.Language{Name: "toy", Extensions: []string{".toy"}, Servers: []sdk.Server{{Command: "toyls"}}},
		Parse:    func(string, string, bool) (*sdk.Facts, error) { return &sdk.Facts{Errors: 7}, nil },
	})
}

// A toy is the path of an installed copy of that plugin.
type toy string

func installToy(t *testing.T) toy {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CACHE_HOME", "")
	self, err := os.Executable()
	must(t, err)
	binary, err := os.ReadFile(self)
	must(t, err)
	path := filepath.Join(home, "ensue-toy")
	must(t, os.WriteFile(path, binary, 0o755))
	return toy(path)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (p toy) discover(t *testing.T) *Plugin {
	t.Helper()
	r := Discover(context.Background(), zerolog.Nop(), []string{filepath.Dir(string(p))})
	t.Cleanup(r.Close)
	found := r.Adapter("a.toy")
	if found == nil {
		t.Errorf("the plugin is not found: %v", r.Faults())
		return &Plugin{}
	}
	return found
}

func (p toy) wantStarts(t *testing.T, want int) {
	t.Helper()
	if starts, _ := os.ReadFile(string(p) + ".starts"); len(starts) != want {
		t.Fatalf("the plugin has started %d times, want %d", len(starts), want)
	}
}

func wantParse(t *testing.T, p *Plugin) {
	t.Helper()
	if facts, err := p.Parse(t.Context(), "a.toy", "", true); err != nil || facts.Errors != 7 {
		t.Fatalf("the plugin gave %v, %v", facts, err)
	}
}

func TestAKnownPluginStartsOnlyWhenItIsNeeded(t *testing.T) {
	p := installToy(t)
	asked := p.discover(t)
	cached := p.discover(t)
	p.wantStarts(t, 1)
	if !reflect.DeepEqual(asked.Description, cached.Description) {
		t.Errorf("the plugin said %+v, and the cache says %+v", asked.Language, cached.Language)
	}
	wantParse(t, cached)
	p.wantStarts(t, 2)
	Probe(t.Context(), []string{filepath.Dir(string(p))}).Close()
	p.wantStarts(t, 3)
}

func TestAnIdlePluginLeavesAndComesBack(t *testing.T) {
	p := installToy(t)
	plugin := p.discover(t)
	before := idleLimit
	idleLimit = time.Nanosecond // so it would also end a call in flight, if it could
	t.Cleanup(func() { idleLimit = before })
	for starts := 2; starts <= 3; starts++ {
		wantParse(t, plugin)
		for plugin.State() != Idle {
			time.Sleep(time.Millisecond)
		}
		p.wantStarts(t, starts)
	}
}

func TestAChangedBinaryIsAskedAgain(t *testing.T) {
	p := installToy(t)
	p.discover(t)
	info, err := os.Stat(string(p))
	must(t, err)
	// Another program, with the size and the date of the first.
	must(t, os.Remove(string(p)))
	must(t, os.WriteFile(string(p), make([]byte, info.Size()), 0o755))
	must(t, os.Chtimes(string(p), info.ModTime(), info.ModTime()))
	if r := Discover(t.Context(), zerolog.Nop(), []string{filepath.Dir(string(p))}); len(r.Broken()) != 1 {
		t.Errorf("it still counts as %v", r.All())
	}
}

func TestAChangedDescriptionIsNoticedOnceThePluginRuns(t *testing.T) {
	p := installToy(t)
	p.discover(t)
	must(t, os.WriteFile(string(p)+".version", []byte("2"), 0o600))
	wantParse(t, p.discover(t))
	if version := p.discover(t).Version; version != "2" {
		t.Errorf("the version is %q", version)
	}
}

func TestADamagedCacheCostsOneStart(t *testing.T) {
	p := installToy(t)
	entry := p.discover(t).cache.path
	whole, err := os.ReadFile(entry)
	must(t, err)
	for i, damaged := range []string{"", string(whole[:len(whole)/2]), strings.Replace(string(whole), ".toy", ".top", 1)} {
		must(t, os.WriteFile(entry, []byte(damaged), 0o600))
		p.discover(t)
		p.discover(t)
		p.wantStarts(t, i+2)
	}
}

func TestPluginsWorkWhereNoCacheCanBeWritten(t *testing.T) {
	p := installToy(t)
	t.Setenv("HOME", string(p)) // a file
	wantParse(t, p.discover(t))
}

func TestSeveralEditorsMayFillTheCacheAtOnce(t *testing.T) {
	p := installToy(t)
	var editors sync.WaitGroup
	for range 3 {
		editors.Go(func() { p.discover(t) })
	}
	editors.Wait()
	if !p.discover(t).unverified.Load() {
		t.Error("the description is not from the cache")
	}
}

func TestAPluginWorksWithMutualTLSAsOnWindows(t *testing.T) {
	before := authenticates
	authenticates = true
	t.Cleanup(func() { authenticates = before })
	wantParse(t, installToy(t).discover(t))
}
