//go:build unix

package registry

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rs/zerolog"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

// serveCompositions does not return if the program has the name of one of these plugins.
func serveCompositions(program string) {
	saying := func(name string) sdk.Composition {
		return sdk.Composition{Name: name, Run: func(context.Context, *sdk.Pass) ([]sdk.Suggestion, error) {
			if name == "broken" {
				panic("on purpose")
			}
			return []sdk.Suggestion{{Reason: name + " of " + program}}, nil
		}}
	}
	switch program {
	case "ensue-pack":
		transport.ServeBundle(saying("plum"), saying("apple"), saying("broken"), saying("pear"))
	case "ensue-plum", "ensue-fig":
		transport.ServeComposition(saying(program[len(prefix):]))
	}
}

func TestEachCompositionOfABundleCountsAsAPluginOfItsOwn(t *testing.T) {
	self := string(installToy(t))
	own, builtIn := t.TempDir(), t.TempDir()
	must(t, os.Symlink(self, filepath.Join(own, "ensue-plum")))
	must(t, os.Symlink(self, filepath.Join(builtIn, "ensue-pack")))
	must(t, os.Symlink(self, filepath.Join(builtIn, "ensue-fig")))
	for _, source := range []string{"the processes", "the cache"} {
		r := Discover(t.Context(), zerolog.Nop(), []string{own, builtIn})
		var said []string
		for _, p := range r.Compositions() {
			found, err := p.Suggest(t.Context(), &sdk.Pass{})
			if err != nil {
				found = []sdk.Suggestion{{Reason: p.Name + " fails"}}
			}
			said = append(said, found[0].Reason)
		}
		want := []string{
			"plum of ensue-plum", "apple of ensue-pack", "broken fails", "fig of ensue-fig", "pear of ensue-pack",
		}
		if !slices.Equal(said, want) {
			t.Errorf("described by %s, they said %q, want %q", source, said, want)
		}
		r.Close()
		if slices.ContainsFunc(r.All(), func(p *Plugin) bool { return p.State() == Running }) {
			t.Error("a process outlives the registry")
		}
	}
}
