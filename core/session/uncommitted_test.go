package session_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/fixture"
	"github.com/ensue-lsp/ensue/core/testbed"
)

// This file tests how a session carries on from the uncommitted change.

// committed returns a project in git, and its root. No editor has started in it yet.
func committed(t *testing.T, setup fixture.Setup, all files) (*fixture.Project, string) {
	t.Helper()
	p := setup.Open(t, all)
	testbed.Commit(t, p.Path(""), nil)
	return p, p.Path("")
}

// startEditor makes the session that of an editor which has just opened the project.
func startEditor(t *testing.T, p *fixture.Project) {
	t.Helper()
	p.Session.Share(fmt.Sprint(os.Getpid(), t.Name()))
	p.Session.AddRoot(p.Path(""))
	await(t, "the session is ready", func() bool { return p.Session.Status().Ready })
}

// writeOnDisk changes files as a tool does.
func writeOnDisk(t *testing.T, p *fixture.Project, changed files) {
	t.Helper()
	testbed.Write(t, p.Path(""), changed)
	for name := range changed {
		p.Session.Reread(p.Path(name))
	}
}

func TestOnlyDeductionsFollowUnaskedFromTheUncommittedChange(t *testing.T) {
	p, _ := committed(t, usual, files{"a.py": repeated.files["a.py"], "b.py": "def total():\n    pass\n\ntotal()\n"})
	writeOnDisk(t, p, files{
		"a.py": strings.Replace(repeated.files["a.py"], repeated.before, repeated.after, 1),
		"b.py": "def amount():\n    pass\n\ntotal()\n",
	})
	startEditor(t, p)
	p.Pause()
	expectShown(t, p, "b.py:4 = amount()")
	p.Suggest()
	expectShown(t, p, append([]string{"b.py:4 = amount()"}, repeated.want...)...)
}

func TestARestartFindsTheOneUnfinishedEditAmongMany(t *testing.T) {
	before, after := files{}, files{}
	for i := range 30 {
		name := fmt.Sprintf("m%02d.py", i)
		before[name] = fmt.Sprintf("def load_%d():\n    pass\n", i)
		after[name] = fmt.Sprintf("def read_%d():\n    pass\n", i)
	}
	before["use.py"] = "import m29\n\nm29.load_29()\n"
	p, _ := committed(t, usual, before)
	writeOnDisk(t, p, after)
	startEditor(t, p)
	p.Pause()
	expectShown(t, p, "use.py:3 = m29.read_29()")
}

func TestNeitherGitNorAFormatterBringsAnEdit(t *testing.T) {
	var s spy
	p, root := committed(t, s.in(usual), files{
		"a.py": renamed.files["a.py"], "b.py": renamed.files["b.py"], "c.py": "x = f(1,2)\n", "last.py": "n = 1\n",
	})
	testbed.Git(t, root, "checkout", "-b", "half")
	testbed.Commit(t, root, files{"a.py": strings.Replace(renamed.files["a.py"], renamed.before, renamed.after, 1)})
	testbed.Git(t, root, "checkout", "main")
	p.Session.Reread(p.Path("a.py"))
	startEditor(t, p)

	testbed.Git(t, root, "pull", "--ff-only", ".", "half")
	p.Session.Reread(p.Path("a.py"))
	// Once the last file is followed, the others have been looked at too.
	writeOnDisk(t, p, files{"c.py": "x = f(1, 2)\n"})
	writeOnDisk(t, p, files{"last.py": "n = 2\n"})
	var edited []string
	await(t, "the tool's edit is followed", func() bool {
		p.Pause()
		pass, _ := s.seen()
		edited = nil
		for _, edit := range pass.Edits {
			edited = append(edited, filepath.Base(edit.Path))
		}
		return slices.Contains(edited, "last.py")
	})
	if len(edited) != 1 {
		t.Errorf("the edits are in %q", edited)
	}
}
