package session_test

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ensue-lsp/ensue/compositions/clone"
	"github.com/ensue-lsp/ensue/compositions/defuse"
	"github.com/ensue-lsp/ensue/compositions/rename"
	"github.com/ensue-lsp/ensue/core/fixture"
	"github.com/ensue-lsp/ensue/languages/golang"
	"github.com/ensue-lsp/ensue/languages/python"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

type files = map[string]string

// usual has the real compositions, and no models.
var usual = fixture.Setup{
	Compositions: []sdk.Composition{clone.Composition, defuse.Composition, rename.Composition},
	Adapters:     []sdk.Adapter{golang.Adapter, python.Adapter},
}

// A spy is a composition that suggests nothing, and remembers what it was told.
type spy struct {
	mu   sync.Mutex
	runs int
	last sdk.Pass
}

// in returns a setup with the spy added.
func (s *spy) in(setup fixture.Setup) fixture.Setup {
	run := func(_ context.Context, pass *sdk.Pass) ([]sdk.Suggestion, error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.runs++
		s.last = *pass
		return nil, nil
	}
	composition := sdk.Composition{Name: "spy", Triggers: []sdk.Trigger{sdk.EveryEdit}, Run: run}
	setup.Compositions = append(slices.Clip(setup.Compositions), composition)
	return setup
}

func (s *spy) seen() (last sdk.Pass, runs int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.last, s.runs
}

// expectShown checks what is on show without making a run.
func expectShown(t *testing.T, p *fixture.Project, want ...string) {
	t.Helper()
	var got []string
	for _, s := range p.Shown() {
		got = append(got, s.String())
	}
	slices.Sort(got)
	if !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Fatalf("on show is %q, want %q", got, want)
	}
}

func expectWhy(t *testing.T, p *fixture.Project, name, want string) {
	t.Helper()
	if got := p.Session.Why(p.Path(name)); !strings.Contains(got, want) {
		t.Errorf("why says %q, want %q in it", got, want)
	}
}

// await returns when a condition holds. Its limit is far beyond what a busy machine needs.
func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for limit := time.Now().Add(time.Minute); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatal("it never came about that " + what)
		}
	}
}
