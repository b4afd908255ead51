package session_test

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ensue-lsp/ensue/core/config"
	"github.com/ensue-lsp/ensue/core/fixture"
	"github.com/ensue-lsp/ensue/core/session"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

func withSettings(change func(*config.Settings)) fixture.Setup {
	setup := usual
	setup.Configure = func(options *session.Options) { change(&options.Settings) }
	return setup
}

func writeFile(t *testing.T, p *fixture.Project, name, content string) {
	t.Helper()
	if err := os.WriteFile(p.Path(name), []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	p.Session.Reread(p.Path(name))
}

func TestBetweenRunsASuggestionMovesWithItsTextOrIsWithdrawn(t *testing.T) {
	x, y, imported := renamed.want[0], renamed.want[1], renamed.want[2]
	for _, c := range []struct {
		name, before, after string
		want                []string
	}{
		{"a line above", "    return 1\n", "    pass\n    return 1\n",
			[]string{"a.py:5 = x = amount()", "a.py:7 = y = amount() + 1", imported}},
		{"a blank line below", "x = total()\n\n", "x = total()\nz = 3\n", []string{x, y, imported}},
		{"a line at the end of the file", "+ 1\n", "+ 1\nz = 3\n", []string{x, y, imported}},
		{"its own line", "x = ", "xs = ", []string{y, imported}},
		{"its line is deleted", "y = total() + 1\n", "", []string{x, imported}},
		{"its cause", "def amount", "def amounts", nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			p, _ := renamed.begin(t, usual)
			p.Edit("a.py", c.before, c.after)
			expectShown(t, p, c.want...)
		})
	}
}

func TestASuggestionForAClosedFileFollowsTheDisk(t *testing.T) {
	p, _ := renamed.begin(t, usual)
	writeFile(t, p, "b.py", "import os\nfrom a import total\n")
	expectShown(t, p, renamed.want[0], renamed.want[1], "b.py:2 = from a import amount")
	writeFile(t, p, "b.py", "import os\n")
	expectShown(t, p, renamed.want[:2]...)
}

func TestASuggestionAtTheStartOfAFileGoesWhenTheDiskLosesIt(t *testing.T) {
	p := usual.Open(t, map[string]string{"a.py": "def total(): pass\n", "b.py": "total()\nfrom a import *\n"})
	p.Edit("a.py", "total", "amount")
	p.Suggest()
	expectShown(t, p, "b.py:1 = amount()")
	writeFile(t, p, "b.py", "")
	expectShown(t, p)
}

func TestAResultForAnOlderTextIsNeitherReturnedNorShown(t *testing.T) {
	p := usual.Open(t, renamed.files)
	p.Edit("a.py", renamed.before, renamed.after)
	finish := p.Session.Suggest(session.Request{Limit: 5})
	p.Edit("a.py", "x = ", "xs = ")
	if set, err := finish(t.Context()); !errors.Is(err, session.ErrChanged) {
		t.Errorf("the answer is %v, %v", set, err)
	}
	expectShown(t, p)
}

func TestARunThatIsUnderWayDoesNotBringBackWhatWasDismissed(t *testing.T) {
	p, found := renamed.begin(t, usual)
	finish := p.Session.Suggest(session.Request{Limit: 5})
	p.Dismiss(found[0])
	if set, err := finish(t.Context()); err != nil || len(set.All) != 2 {
		t.Errorf("the answer is %v, %v", set, err)
	}
	expectShown(t, p, renamed.want[1:]...)
}

func TestTheSessionWritesNoFile(t *testing.T) {
	p, found := renamed.begin(t, usual)
	p.ApplyAll(found[0])
	p.Session.Save(p.Path("a.py"))
	p.Expect()
	onDisk := files{}
	err := fs.WalkDir(os.DirFS(p.Path("")), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(p.Path(name))
		onDisk[name] = string(content)
		return err
	})
	if err != nil || !maps.Equal(onDisk, renamed.files) {
		t.Errorf("the files are %q, %v", onDisk, err)
	}
}

func TestNothingFollowsFromAChangeThatIsNotTheUsersOwn(t *testing.T) {
	original := renamed.files["a.py"]
	changed := strings.Replace(original, renamed.before, renamed.after, 1)
	for name, change := range map[string]func(*testing.T, *fixture.Project){
		"a closed file changes on disk": func(t *testing.T, p *fixture.Project) { writeFile(t, p, "a.py", changed) },
		"the editor reloads a file": func(t *testing.T, p *fixture.Project) {
			p.Text("a.py")
			writeFile(t, p, "a.py", changed)
			p.Edit("a.py", renamed.before, renamed.after)
		},
		"the server's edit is applied": func(_ *testing.T, p *fixture.Project) {
			p.Session.Expect(p.Path("a.py"), p.Text("a.py"), []text.Change{text.Between(original, changed)}, false)
			p.Edit("a.py", renamed.before, renamed.after)
		},
		"only white space changes": func(_ *testing.T, p *fixture.Project) { p.Edit("a.py", "() + 1", "()+1") },
		"the buffer is closed unsaved": func(_ *testing.T, p *fixture.Project) {
			p.Edit("a.py", renamed.before, renamed.after)
			p.Session.Close(p.Path("a.py"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			var watcher spy
			p := watcher.in(usual).Open(t, renamed.files)
			change(t, p)
			p.Expect()
			if pass, runs := watcher.seen(); runs > 0 {
				t.Errorf("a composition was told of %+v", pass.Edits)
			}
		})
	}
}

func TestNoRenameFollowsFromAnAcceptedGuess(t *testing.T) {
	// It guesses, from the first edit only, that a declaration gets another name.
	run := func(_ context.Context, pass *sdk.Pass) ([]sdk.Suggestion, error) {
		if len(pass.Edits) > 1 {
			return nil, nil
		}
		change := text.Change{Span: text.Span{End: len("total")}, Text: "amount"}
		path := filepath.Join(filepath.Dir(pass.Edits[0].Path), "b.py")
		return []sdk.Suggestion{{Change: sdk.Change{Path: path, Change: change}, Guess: true, Confidence: 0.9}}, nil
	}
	setup := usual
	setup.Compositions = append([]sdk.Composition{{Name: "p", Triggers: []sdk.Trigger{sdk.EveryEdit}, Run: run}},
		usual.Compositions...)
	p := setup.Open(t, files{"a.py": "amount = 1\n", "b.py": "total = 7\n\nprint(total)\n"})
	p.Edit("a.py", "1", "2")
	p.Accept(p.Expect("b.py:1 = amount = 7")[0])
	p.Expect()
}

func TestNoPluginSeesWhatIsIgnoredOrSecret(t *testing.T) {
	project := files{".gitignore": "local.py\n", "local.py": "key = 1\n", ".env": "key = 1\n", "a.py": "key = 1\n"}
	var seen []string
	run := func(ctx context.Context, pass *sdk.Pass) ([]sdk.Suggestion, error) {
		hits, err := pass.Search(ctx, sdk.Query{Words: []string{"key"}, Limit: 10})
		if err != nil {
			return nil, err
		}
		seen = hits[0].Paths
		for _, edit := range pass.Edits {
			seen = append(seen, edit.Path)
		}
		folder := filepath.Dir(pass.Edits[0].Path)
		hidden := []string{filepath.Join(folder, "local.py"), filepath.Join(folder, ".env")}
		found, err := pass.Files(ctx, sdk.FilesQuestion{Paths: hidden})
		for _, f := range found {
			seen = append(seen, f.Path)
		}
		return nil, err
	}
	setup := fixture.Setup{Compositions: []sdk.Composition{{Name: "p", Triggers: []sdk.Trigger{sdk.EveryEdit}, Run: run}}}
	p := setup.Open(t, project)
	for _, name := range []string{"a.py", "local.py", ".env"} {
		p.Edit(name, "1", "2")
	}
	p.Expect()
	if len(seen) != 2 || seen[0] != p.Path("a.py") || seen[1] != p.Path("a.py") {
		t.Errorf("the plugin saw %q", seen)
	}
	expectWhy(t, p, "local.py", "left out")
}

func TestADismissalLowersTheGuessesOfItsSourceAndAnAcceptRaisesThem(t *testing.T) {
	p, found := repeated.begin(t, usual)
	bias := func() float64 { return p.Session.Input(session.Request{}).Feedback.Bias["clone"] }
	p.Dismiss(found[0])
	lowered := bias()
	p.Accept(found[1])
	if raised := bias(); lowered >= 0 || raised <= lowered {
		t.Errorf("the bias is %v after a dismissal, and %v after an accept", lowered, raised)
	}
}

func TestSuggestionsComeUnaskedAfterAPause(t *testing.T) {
	p := withSettings(func(s *config.Settings) { s.Settle = time.Millisecond }).Open(t, renamed.files)
	p.Edit("a.py", renamed.before, renamed.after)
	await(t, "the suggestions are shown", func() bool { return len(p.Shown()) == len(renamed.want) })
}

func TestEditsAreRememberedDuringAPause(t *testing.T) {
	p, _ := renamed.begin(t, usual)
	p.Session.Pause(true)
	expectShown(t, p)
	p.Edit("a.py", "x = total", "x = amount")
	p.Expect()
	expectWhy(t, p, "a.py", "paused")
	p.Session.Pause(false)
	p.Expect(renamed.want[1:]...)
}

func TestWhySaysWhatEnsueSaw(t *testing.T) {
	p := usual.Open(t, renamed.files)
	expectWhy(t, p, "a.py", "no edit of yours")
	p.Edit("a.py", "return 1", "pass")
	expectWhy(t, p, "a.py", "still typing")
	p.Expect()
	expectWhy(t, p, "a.py", "nothing follows from the edit at a.py:2")
	p.Edit("a.py", renamed.before, renamed.after)
	p.Suggest()
	expectWhy(t, p, "a.py", "3 suggestions")

	p = withSettings(func(s *config.Settings) { s.Threshold = 0.99 }).Open(t, repeated.files)
	p.Edit("a.py", repeated.before, repeated.after)
	p.Expect()
	expectWhy(t, p, "a.py", "too uncertain")
}
