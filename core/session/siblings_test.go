package session_test

import (
	"slices"
	"testing"

	"github.com/ensue-lsp/ensue/core/fixture"
)

// This file tests that doing, undoing or dismissing one suggestion leaves the others of its cause as they were.

// A cause is an edit of a.py from which three suggestions follow.
type cause struct {
	name          string
	files         files
	before, after string
	guesses       bool
	want          []string
}

var renamed = cause{
	name: "a rename",
	files: files{
		"a.py": "def total():\n    return 1\n\nx = total()\n\ny = total() + 1\n",
		"b.py": "from a import total\n",
	},
	before: "def total", after: "def amount",
	want: []string{"a.py:4 = x = amount()", "a.py:6 = y = amount() + 1", "b.py:1 = from a import amount"},
}

var reordered = cause{
	name: "a new order of parameters",
	files: files{
		"a.py": "def pad(text, width):\n    return text\n\nx = pad(1, 2)\n\ny = pad(3, 4)\n",
		"b.py": "from a import pad\nz = pad(5, 6)\n",
	},
	before: "text, width", after: "width, text",
	want: []string{"a.py:4 = x = pad(2, 1)", "a.py:6 = y = pad(4, 3)", "b.py:2 = z = pad(6, 5)"},
}

var repeated = cause{
	name: "a repeated edit",
	files: files{"a.py": `def users(client):
    return client.fetch("users", timeout=5)

def orders(client):
    return client.fetch("orders", timeout=5)

def items(client):
    return client.fetch("items", timeout=5)

def taxes(client):
    return client.fetch("taxes", timeout=5)
`},
	before: `"users", timeout=5`, after: `"users", timeout=5, retry=True`,
	guesses: true,
	want: []string{
		`a.py:5 = return client.fetch("orders", timeout=5, retry=True)`,
		`a.py:8 = return client.fetch("items", timeout=5, retry=True)`,
		`a.py:11 = return client.fetch("taxes", timeout=5, retry=True)`,
	},
}

// begin makes the edit, and returns the suggestions in the order of c.want.
func (c cause) begin(t *testing.T, setup fixture.Setup) (*fixture.Project, []fixture.Suggestion) {
	t.Helper()
	p := setup.Open(t, c.files)
	p.Edit("a.py", c.before, c.after)
	found := p.Expect(c.want...)
	for _, s := range found {
		if s.Guess != c.guesses {
			t.Fatalf("%s: Guess is %v", s, s.Guess)
		}
	}
	return p, found
}

func TestActingOnOneSuggestionLeavesTheOthers(t *testing.T) {
	acts := map[string]func(*fixture.Project, fixture.Suggestion){
		"accept":  (*fixture.Project).Accept,
		"dismiss": (*fixture.Project).Dismiss,
		"accept and undo": func(p *fixture.Project, s fixture.Suggestion) {
			p.Accept(s)
			p.Suggest()
			p.Undo()
		},
		"accept and undo at once": func(p *fixture.Project, s fixture.Suggestion) {
			p.Accept(s)
			p.Undo()
		},
	}
	for _, c := range []cause{renamed, reordered, repeated} {
		for name, act := range acts {
			for i, chosen := range c.want {
				t.Run(c.name+"/"+name+"/"+chosen[:6], func(t *testing.T) {
					p, found := c.begin(t, usual)
					act(p, found[i])
					others := slices.Delete(slices.Clone(c.want), i, i+1)
					expectShown(t, p, others...)
					p.Expect(others...)
					p.Expect(others...)
				})
			}
		}
	}
}

func TestAcceptingEachInTurnEndsInSilence(t *testing.T) {
	for _, c := range []cause{renamed, reordered, repeated} {
		t.Run(c.name, func(t *testing.T) {
			p, found := c.begin(t, usual)
			for i, s := range found {
				p.Accept(s)
				p.Expect(c.want[i+1:]...)
			}
		})
	}
}

func TestUndoingTheCauseWithdrawsAll(t *testing.T) {
	for _, c := range []cause{renamed, reordered, repeated} {
		t.Run(c.name, func(t *testing.T) {
			p, _ := c.begin(t, usual)
			p.Undo()
			expectShown(t, p)
			p.Expect()
			expectWhy(t, p, "a.py", "undo")
		})
	}
}

func TestOnlyGuessesFadeWhileTheUserWorksElsewhere(t *testing.T) {
	for _, c := range []cause{renamed, repeated} {
		t.Run(c.name, func(t *testing.T) {
			c.files = files{"a.py": c.files["a.py"], "b.py": c.files["b.py"], "c.txt": "one\n\ntwo\n\nthree\n\nfour\n"}
			p, _ := c.begin(t, usual)
			for _, word := range []string{"one", "two", "three", "four"} {
				p.Edit("c.txt", word, word+" "+word)
				p.Suggest()
			}
			if c.guesses {
				p.Expect()
			} else {
				p.Expect(c.want...)
			}
		})
	}
}

func TestOnlyAnAcceptedGuessIsMarkedAsSuch(t *testing.T) {
	for _, c := range []struct {
		name      string
		cause     cause
		act       func(*fixture.Project, fixture.Suggestion)
		fromGuess bool
	}{
		{"an accepted guess", repeated, (*fixture.Project).Accept, true},
		{"an accepted deduction", renamed, (*fixture.Project).Accept, false},
		{"a guess that the editor applies without a word", repeated, func(p *fixture.Project, _ fixture.Suggestion) {
			p.Edit("a.py", `"orders", timeout=5`, `"orders", timeout=5, retry=True`)
		}, true},
		{"another text at its place", repeated, func(p *fixture.Project, _ fixture.Suggestion) {
			p.Edit("a.py", `"orders", timeout=5`, `"orders", timeout=9`)
		}, false},
		{"an accepted guess that the user amends", repeated, func(p *fixture.Project, s fixture.Suggestion) {
			p.Accept(s)
			p.Edit("a.py", `"orders", timeout=5`, `"orders", timeout=9`)
		}, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			var watcher spy
			p, found := c.cause.begin(t, watcher.in(usual))
			c.act(p, found[0])
			p.Suggest()
			pass, _ := watcher.seen()
			if len(pass.Edits) != 2 || pass.Edits[0].FromGuess != c.fromGuess || pass.Edits[1].FromGuess {
				t.Errorf("the edits are %+v", pass.Edits)
			}
		})
	}
}
