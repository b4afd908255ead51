package session_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/fixture"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// These tests have no invoker, so an edit is unfinished while it leaves a bracket open or the file broken.

func TestAnEditThatSeemsUnfinishedIsFollowedOnlyWhenTheUserFinishesIt(t *testing.T) {
	for name, finish := range map[string]func(*fixture.Project){
		"they close the bracket": func(p *fixture.Project) { p.Type(")") },
		"they leave the place":   func(p *fixture.Project) { p.MoveCursor("a.py", "y = ") },
		"they go to another file": func(p *fixture.Project) {
			p.MoveCursor("b.py", "from")
		},
		"they edit elsewhere": func(p *fixture.Project) { p.Edit("a.py", "y = ", "z = ") },
		"they save":           func(p *fixture.Project) { p.Session.Save(p.Path("a.py")) },
		"they press the key":  func(p *fixture.Project) { p.Suggest() },
	} {
		t.Run(name, func(t *testing.T) {
			var watcher spy
			p := watcher.in(usual).Open(t, renamed.files)
			p.MoveCursor("a.py", "return 1")
			for _, keys := range []string{" + max(", "2", ", 3"} {
				p.Type(keys)
				p.Pause()
			}
			p.MoveCursor("a.py", "return")
			p.Pause()
			if pass, runs := watcher.seen(); runs > 0 {
				t.Fatalf("a composition was told of %+v", pass.Edits)
			}
			expectWhy(t, p, "a.py", "unfinished")

			p.MoveCursor("a.py", ", 3")
			finish(p)
			p.Pause()
			if _, runs := watcher.seen(); runs == 0 {
				t.Error("no composition has run")
			}
		})
	}
}

func TestPluginsAreToldTheFormOfTheEditInProgress(t *testing.T) {
	for _, c := range []struct {
		name string
		edit func(*fixture.Project)
		want sdk.TypingForm
	}{
		{"in place", func(p *fixture.Project) { p.Type("0") }, sdk.InPlace},
		{"new code", func(p *fixture.Project) { p.Type("\nz = 5") }, sdk.NewCode},
		{"a pasted block", func(p *fixture.Project) { p.Edit("a.py", "+ 1", "+ 1\nz = max(5, 6)") }, sdk.PastedBlock},
		{"a pasted block that is adapted", func(p *fixture.Project) {
			p.Edit("a.py", "+ 1", "+ 1\nz = max(5, 6)")
			p.MoveCursor("a.py", "max(5")
			p.Type("0")
		}, sdk.PastedBlock},
	} {
		t.Run(c.name, func(t *testing.T) {
			var watcher spy
			p := watcher.in(usual).Open(t, renamed.files)
			p.MoveCursor("a.py", "+ 1")
			c.edit(p)
			p.Pause()
			if pass, _ := watcher.seen(); pass.Typing == nil || pass.Typing.Form != c.want || !pass.Typing.Finished {
				t.Errorf("the edit in progress is %+v", pass.Typing)
			}
		})
	}
}

func TestSuggestionsStayWhileNewCodeIsTypedElsewhere(t *testing.T) {
	var watcher spy
	p, _ := renamed.begin(t, watcher.in(usual))
	_, runsBefore := watcher.seen()
	p.MoveCursor("a.py", "+ 1\n")
	p.Type("print(")
	for _, key := range "x, y" {
		p.Type(string(key))
		p.Pause()
		expectShown(t, p, renamed.want...)
	}
	if _, runs := watcher.seen(); runs != runsBefore {
		t.Errorf("the compositions ran %d times", runs-runsBefore)
	}
}

func TestTypingASuggestionByHandShortensItAndLeavesTheOthers(t *testing.T) {
	for _, c := range []struct {
		cause        cause
		cursor, keys string
	}{
		{renamed, "x = total", "\b\b\b\b\bamount"},
		{repeated, `"orders", timeout=5`, ", retry=True"},
	} {
		t.Run(c.cause.name, func(t *testing.T) {
			p, _ := c.cause.begin(t, usual)
			p.MoveCursor("a.py", c.cursor)
			last := len(c.keys) - 1
			for _, key := range c.keys[:last] {
				p.Type(string(key))
				expectShown(t, p, c.cause.want...)
				p.Pause()
				expectShown(t, p, c.cause.want...)
			}
			p.Type(c.keys[last:])
			p.Pause()
			expectShown(t, p, c.cause.want[1:]...)
		})
	}
}

func TestASuggestionThatIsHalfTypedCanBeAccepted(t *testing.T) {
	p, found := renamed.begin(t, usual)
	p.MoveCursor("a.py", "x = total")
	p.Type("\b\b\b\b\bamo")
	p.Accept(found[0])
	p.Expect(renamed.want[1:]...)
	p.MoveCursor("a.py", "\nx = amount()\n")
}

func TestTypingAnotherTextWithdrawsOnlyThatSuggestion(t *testing.T) {
	p, _ := renamed.begin(t, usual)
	p.MoveCursor("a.py", "x = total")
	p.Type("\b\b\b\b\bamz")
	expectShown(t, p, renamed.want[1:]...)
}

func TestAGuessDoesNotFollowALineThatIsCommentedOut(t *testing.T) {
	p := usual.Open(t, files{"a.py": "def a():\n    log(1)\n    return 1\n\ndef b():\n    log(1)\n    return 2\n"})
	p.Edit("a.py", "log(1)\n    return 1", "# log(1)\n    return 1")
	p.Expect()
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
	p.MoveCursor("a.py", "b(x):\n    lock(x)")
	p.Type("\n    check")
	p.Edit("a.py", "check\n", "check()\n") // the editor closes the bracket
	if rest := p.Pause(); len(rest) != 1 || rest[0].Text != "x" {
		t.Errorf("what is left to type is %v", rest)
	}
}

func TestARenameStaysOnShowWhileALineIsTypedBelowIt(t *testing.T) {
	var spy spy
	p := spy.in(usual).Open(t, files{"a.py": orders})
	p.Edit("a.py", "STRING_SET =", "KIND =")
	p.Pause()
	_, runs := spy.seen()
	p.MoveCursor("a.py", `"set"`)
	p.Type("\nOTHER = make(")
	p.Pause()
	expectShown(t, p, "a.py:6 = return KIND")
	if _, now := spy.seen(); now != runs {
		t.Error("typing new code ran a composition")
	}
}

func TestAHalfTypedSuggestionDoesNotHoldUpAnEditInAnotherFile(t *testing.T) {
	p := usual.Open(t, files{"a.py": orders, "b.py": "limit = 1\n\nprint(limit)\n"})
	p.Edit("a.py", "STRING_SET =", "KIND =")
	p.Pause()
	p.Edit("a.py", "return STRING_SET", "return KI")
	p.Edit("b.py", "limit = 1", "most = 1")
	if found := p.Pause(); !slices.ContainsFunc(found, func(s fixture.Suggestion) bool { return s.File == "b.py" }) {
		t.Errorf("it suggests only %v", found)
	}
}
