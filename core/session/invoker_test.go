package session_test

import (
	"testing"

	"github.com/ensue-lsp/ensue/core/fixture"
	"github.com/ensue-lsp/ensue/core/testbed"
	"github.com/ensue-lsp/ensue/models/onnx"
)

// withInvoker is the usual setup with the built-in models.
func withInvoker(t *testing.T) fixture.Setup {
	t.Setenv(onnx.LibraryVariable, testbed.NeedLibrary(t))
	setup := usual
	setup.Models = true
	return setup
}

const orders = `STRING_SET = "set"


def kind():
    return STRING_SET


def describe(order, prefix):
    print(prefix)
    return order.name
`

func TestTheInvokerKnowsAnUnfinishedEdit(t *testing.T) {
	for name, c := range map[string]struct{ after, keys string }{
		"half a parameter":        {"(order, prefix", ", limit="},
		"an open call":            {"print(prefix)", "\n    log(order, "},
		"an assignment's start":   {"print(prefix)", "\n    label = "},
		"a line that is opened":   {"print(prefix)", "\n    "},
		"a condition without end": {"print(prefix)", "\n    if order is"},
	} {
		t.Run(name, func(t *testing.T) {
			var spy spy
			p := spy.in(withInvoker(t)).Open(t, files{"a.py": orders})
			p.MoveCursor("a.py", c.after)
			p.Type(c.keys)
			found := p.Pause()
			if _, runs := spy.seen(); runs > 0 || len(found) > 0 {
				t.Errorf("%d compositions ran, and suggest %v", runs, found)
			}
			expectWhy(t, p, "a.py", "seems unfinished")
		})
	}
}

func TestARenameIsFollowedOnlyWhenItsNameIsWhole(t *testing.T) {
	p := withInvoker(t).Open(t, files{"a.py": "# Kinds.\n" + orders})
	p.MoveCursor("a.py", "\nSTRING_SET")
	for _, keys := range []string{"\b\b\b\b\b\b\b\b\b\b", "STRING_", "ORDE"} {
		p.Type(keys)
		if found := p.Pause(); len(found) > 0 {
			t.Fatalf("after %q it suggests %v", keys, found)
		}
	}
	p.Type("R")
	p.Pause()
	expectShown(t, p, "a.py:6 = return STRING_ORDER")
}

func TestARenameCanBeTypedAtTheBeginningOfTheName(t *testing.T) {
	for _, c := range []struct {
		after, keys string
		want        []string
	}{
		{"def ", "sub", []string{"a.py:6 = subtotal([1])"}},
		{"def total(", "net_", []string{"a.py:3 = return sum(net_prices)"}},
		{"def total(", "ctx", nil},
	} {
		const file = "def total(prices):\n    pay()\n    return sum(prices)\n\n\ntotal([1])\n"
		p := withInvoker(t).Open(t, files{"a.py": file})
		p.MoveCursor("a.py", c.after)
		p.Type(c.keys)
		p.Pause()
		expectShown(t, p, c.want...)
	}
}
