package session_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/fixture"
	"github.com/ensue-lsp/ensue/core/session"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/core/testbed"
	"github.com/ensue-lsp/ensue/models/onnx"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// withInvoker is the usual setup with the built-in models.
func withInvoker(t *testing.T) fixture.Setup {
	t.Setenv(onnx.LibraryVariable, testbed.NeedLibrary(t))
	setup := usual
	setup.Models = true
	return setup
}

// typeAfter types keys one by one after a text that occurs once in a file.
func typeAfter(p *fixture.Project, name, anchor, keys string) {
	for _, key := range keys {
		p.Edit(name, anchor, anchor+string(key))
		anchor += string(key)
	}
}

const orders = `STRING_SET = "set"


def kind():
    return STRING_SET


def describe(order, prefix):
    print(prefix)
    return order.name
`

func TestNothingFollowsFromAnUnfinishedEdit(t *testing.T) {
	for name, c := range map[string]struct{ erase, anchor, keys string }{
		"half a word":             {"SET =", "STRING_", "ORDE"},
		"a name that ends in _":   {"SET =", "STRING_", "NEW_"},
		"half a parameter":        {"", "(order, prefix", ", limit="},
		"an open call":            {"", "print(prefix)", "\n    log(order, "},
		"an assignment's start":   {"", "print(prefix)", "\n    label = "},
		"a line that is opened":   {"", "print(prefix)", "\n    "},
		"a condition without end": {"", "print(prefix)", "\n    if order is"},
	} {
		t.Run(name, func(t *testing.T) {
			var spy spy
			p := spy.in(withInvoker(t)).Open(t, files{"a.py": orders})
			if c.erase != "" {
				p.Edit("a.py", c.erase, " =")
				for i := range c.keys {
					p.Edit("a.py", c.anchor+c.keys[:i]+" =", c.anchor+c.keys[:i+1]+" =")
				}
			} else {
				typeAfter(p, "a.py", c.anchor, c.keys)
			}
			p.Expect()
			if _, runs := spy.seen(); runs > 0 {
				t.Error("a composition ran")
			}
			expectWhy(t, p, "a.py", "seems unfinished")
		})
	}
}

func TestANameThatIsBeingRetypedWasNotRemoved(t *testing.T) {
	p := withInvoker(t).Open(t, files{"a.py": "def run(prices):\n    total = sum(prices)\n    print(total)\n"})
	p.Edit("a.py", "    total =", "     =")
	p.Expect()
	for i := range "amount" {
		p.Edit("a.py", "    "+"amount"[:i]+" =", "    "+"amount"[:i+1]+" =")
	}
	p.Expect("a.py:3 = print(amount)")
}

func TestTheUserFinishesAnEditThatLooksUnfinished(t *testing.T) {
	const use = "a.py:5 = return STRING_ORDE"
	ask := func(request session.Request) func(*testing.T, *fixture.Project) {
		return func(t *testing.T, p *fixture.Project) {
			if _, err := p.Session.Suggest(request)(t.Context()); err != nil {
				t.Fatal(err)
			}
		}
	}
	for name, finish := range map[string]func(*testing.T, *fixture.Project){
		"the key": ask(session.Request{Finish: true}),
		"a save": func(t *testing.T, p *fixture.Project) {
			p.Session.Save(p.Path("a.py"))
			ask(session.Request{})(t, p)
		},
		"leaving": func(t *testing.T, p *fixture.Project) {
			far := strings.Index(p.Text("a.py"), "order.name")
			p.Session.MoveCursor(suggest.Place{Path: p.Path("a.py"), Span: text.Span{Start: far, End: far}})
			ask(session.Request{})(t, p)
		},
		"typing elsewhere": func(t *testing.T, p *fixture.Project) {
			typeAfter(p, "a.py", "order.name", " + (")
			ask(session.Request{})(t, p)
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := withInvoker(t).Open(t, files{"a.py": orders})
			p.Edit("a.py", "SET =", "ORD =")
			p.Edit("a.py", "ORD =", "ORDE =")
			p.Expect()
			finish(t, p)
			expectShown(t, p, use)
		})
	}
}

func TestWhatIsOnShowStaysWhileALineIsTypedBelowItsCause(t *testing.T) {
	var spy spy
	p := spy.in(usual).Open(t, files{"a.py": orders})
	p.Edit("a.py", "STRING_SET =", "KIND =")
	p.Expect("a.py:5 = return KIND")
	_, runs := spy.seen()
	typeAfter(p, "a.py", `"set"`, "\nOTHER = make(")
	p.Expect("a.py:6 = return KIND")
	if _, now := spy.seen(); now != runs {
		t.Error("typing new code ran a composition")
	}
}

func TestTypingASuggestionShortensIt(t *testing.T) {
	const file = "def total(prices):\n    return sum(prices)\n\n\nprint(total([1]))\n\nprint(total([2]))\n"
	p := usual.Open(t, files{"a.py": file})
	p.Edit("a.py", "def total", "def amount")
	both := []string{"a.py:5 = print(amount([1]))", "a.py:7 = print(amount([2]))"}
	p.Expect(both...)

	present := "total"
	for _, next := range []string{"tot", "", "a", "am", "amoun"} {
		p.Edit("a.py", "("+present+"([1]", "("+next+"([1]")
		present = next
		p.Expect(both...)
	}
	p.Edit("a.py", "amoun([1]", "amount([1]")
	p.Expect(both[1])

	p.Edit("a.py", "total([2]", "x([2]")
	expectShown(t, p)
}

func TestTypingASuggestedLineShortensIt(t *testing.T) {
	const file = "def a(x):\n    lock(x)\n    return 1\n\n\ndef b(x):\n    lock(x)\n    return 2\n"
	insert := func(ctx context.Context, pass *sdk.Pass) ([]sdk.Suggestion, error) {
		f, err := pass.File(ctx, pass.Edits[0].Path)
		if err != nil {
			return nil, err
		}
		gap := strings.Index(f.Text, "    return 2")
		change := text.Change{Span: text.Span{Start: gap, End: gap}, Text: "    check(x)\n"}
		return []sdk.Suggestion{{Change: sdk.Change{Path: f.Path, Change: change}, Confidence: 0.9}}, nil
	}
	setup := usual
	setup.Compositions = []sdk.Composition{{Name: "insert", Triggers: []sdk.Trigger{sdk.EveryEdit}, Run: insert}}
	p := setup.Open(t, files{"a.py": file})
	p.Edit("a.py", "    return 1", "    check(x)\n    return 1")
	p.Expect("a.py:9 + check(x)")
	typeAfter(p, "a.py", "b(x):\n    lock(x)", "\n    check")
	p.Edit("a.py", "check\n", "check()\n") // the editor closes the bracket
	if rest := p.Expect("a.py:9 = check(x)")[0]; rest.Text != "x" {
		t.Errorf("what is left to type is %q", rest.Text)
	}
}

func TestPluginsAreToldOfTheEditInProgress(t *testing.T) {
	const block = "    print(prefix, order)\n"
	for name, c := range map[string]struct {
		edit func(*fixture.Project)
		form sdk.TypingForm
	}{
		"in place": {func(p *fixture.Project) { p.Edit("a.py", "(prefix)", "(order)") }, sdk.InPlace},
		"new code": {func(p *fixture.Project) { typeAfter(p, "a.py", "print(prefix)", "\n    order.save()") }, sdk.NewCode},
		"a paste that is adapted": {func(p *fixture.Project) {
			p.Edit("a.py", "    return order", block+"    return order")
			p.Edit("a.py", "prefix, order)", "prefix, 2)")
		}, sdk.PastedBlock},
	} {
		t.Run(name, func(t *testing.T) {
			var spy spy
			p := spy.in(usual).Open(t, files{"a.py": orders})
			c.edit(p)
			p.Suggest()
			pass, _ := spy.seen()
			typing := pass.Typing
			if typing == nil || typing.Form != c.form || !typing.Finished || typing.ID != pass.Edits[0].ID {
				t.Fatalf("the edit in progress is %+v", typing)
			}
			if !typing.Span.Has(typing.Cursor) || (typing.Pasted != "") != (c.form == sdk.PastedBlock) {
				t.Errorf("the edit in progress is %+v", typing)
			}
		})
	}
}

func TestCommentingALineOutBringsNoGuess(t *testing.T) {
	const file = "def a(x):\n    trace(x, 1)\n    go(x)\n\n\ndef b(x):\n    trace(x, 1)\n    go(x)\n"
	p := usual.Open(t, files{"a.py": file})
	p.Edit("a.py", "a(x):\n    trace", "a(x):\n    # trace")
	p.Expect()
	p.Session.Save(p.Path("a.py"))
	if slices.ContainsFunc(p.Suggest(), func(s fixture.Suggestion) bool { return s.Guess }) {
		t.Errorf("it suggests %v", p.Shown())
	}
}
