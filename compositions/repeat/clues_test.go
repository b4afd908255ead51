package repeat_test

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/compositions/repeat"
	"github.com/ensue-lsp/ensue/core/fixture"
	"github.com/ensue-lsp/ensue/core/session"
	"github.com/ensue-lsp/ensue/languages/python"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

func TestACopyInABundleIsLeftToTheRanker(t *testing.T) {
	const module = "def total(cart, tax):\n    return sum(line.price * line.count for line in cart.lines) + tax\n"
	setup := fixture.Setup{Compositions: []sdk.Composition{repeat.Composition}, Adapters: []sdk.Adapter{python.Adapter}}
	bundle := module + strings.Repeat("f()\n", 99)
	p := setup.Open(t, map[string]string{"cart.py": module, "old.py": module, "all.py": bundle})
	p.Edit("cart.py", "+ tax", "* (1 + tax)")
	set, err := p.Session.Suggest(session.Request{Limit: 5, Finish: true})(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	expected := map[string]float64{}
	for _, s := range set.All {
		expected[filepath.Base(s.Path)] = s.Clues[sdk.Expected]
	}
	if want := map[string]float64{"old.py": 1, "all.py": 0}; !maps.Equal(expected, want) {
		t.Errorf("the copies are expected so: %v, want %v", expected, want)
	}
}
