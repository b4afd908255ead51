//go:build unix

package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ensue-lsp/ensue/core/editor"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/relay"
	"github.com/ensue-lsp/ensue/core/testbed"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// run returns the output and the status of a command that ends by itself.
func run(t *testing.T, dir string, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	var out, errs strings.Builder
	cmd := exec.Command(testbed.Ensue(t), args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &out, &errs
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return out.String(), errs.String(), cmd.ProcessState.ExitCode()
}

func contains(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in\n%s", want, got)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// An editorSession is an editor on a process of ensue, in a project with one function and one use.
type editorSession struct {
	*editor.Editor
	t      *testing.T
	ctx    context.Context
	cmd    *exec.Cmd
	stderr *strings.Builder
}

func start(t *testing.T, program string, args ...string) editorSession {
	root := lsp.Resolve(t.TempDir())
	testbed.Write(t, root, map[string]string{
		"go.mod": "module p\n", "a.go": "package p\n\nfunc Total() int { return 1 }\n", "b.go": "package p\n\nvar due = Total()\n",
	})
	return startIn(t, root, program, args...)
}

func startIn(t *testing.T, root, program string, args ...string) editorSession {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	s := editorSession{t: t, ctx: ctx, cmd: exec.CommandContext(ctx, program, args...), stderr: &strings.Builder{}}
	s.cmd.Dir, s.cmd.Stderr = root, s.stderr
	to, _ := s.cmd.StdinPipe()
	from, _ := s.cmd.StdoutPipe()
	must(t, s.cmd.Start())
	s.Editor = editor.Attach(to, from, root)
	t.Cleanup(func() {
		s.Quit()
		_ = s.cmd.Wait()
		cancel()
	})
	return s
}

func (s editorSession) rename() {
	must(s.t, s.Initialize(s.ctx, editor.Capabilities, "{}"))
	s.renameIn(s.path("a.go"))
}

func (s editorSession) renameIn(path string) {
	must(s.t, s.Prepare(s.ctx, path))
	s.Type(path, text.Change{Span: text.Find(s.Text(path), "Total")[0], Text: "Sum"})
}

func (s editorSession) sources() (sources []string) {
	answer, err := s.Suggest(s.ctx, relay.SuggestParams{WaitMs: new(0.0)})
	must(s.t, err)
	for _, suggestion := range answer.Suggestions {
		sources = append(sources, suggestion.Source)
	}
	return sources
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for limit := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatal("it never came about that " + what)
		}
	}
}

func TestAServerThatCannotRun(t *testing.T) {
	for cause, c := range map[string]struct {
		server []string
		status int
	}{
		"cannot start the language server no-such-server": {[]string{"no-such-server"}, 1},
		"no licence found": {[]string{"sh", "-c", "echo no licence found >&2; exit 7"}, 7},
	} {
		s := start(t, testbed.Ensue(t), append([]string{"--"}, c.server...)...)
		err := s.Initialize(s.ctx, editor.Capabilities, "{}")
		if err == nil || errors.Is(err, editor.ErrGone) {
			t.Fatalf("initialize gave %v", err)
		}
		contains(t, err.Error(), cause, c.server[0])
		contains(t, s.Received("window/showMessage")[0].Body, cause)
		if _ = s.cmd.Wait(); s.cmd.ProcessState.ExitCode() != c.status {
			t.Errorf("the status is %v", s.cmd.ProcessState)
		}
		contains(t, s.stderr.String(), cause)
	}
}

func TestACallThatIsNoConversationPassesThrough(t *testing.T) {
	const version = "Version: 1.2\nno line end"
	if out, _, status := run(t, "", "--", "printf", version); out != version || status != 0 {
		t.Errorf("got %q and status %d", out, status)
	}
}

func TestWrongUsage(t *testing.T) {
	for args, message := range map[string]string{
		"gopls": "ensue -- gopls", "--": "must follow --", "--nonsense": "unknown flag", "--log-level loud": "none of debug",
		"--plugin-dir nowhere": "nowhere", "--without oracle": "none of invoker", "replay": "name the commits", "replay --mode x HEAD": "none of live",
	} {
		_, stderr, status := run(t, "", strings.Fields(args)...)
		if contains(t, stderr, message); status != 2 {
			t.Errorf("%s: status %d", args, status)
		}
	}
}

func TestEnsueAroundEnsue(t *testing.T) {
	testbed.Need(t, "gopls")
	s := start(t, testbed.Ensue(t), "--", testbed.Ensue(t), "--", "gopls")
	s.rename()
	s.sources()
	ours := 0
	for _, d := range s.Diagnostics()[filepath.Join(s.Root, "b.go")] {
		if d.Get("source").Str == "ensue" {
			ours++
		}
	}
	if ours != 1 {
		t.Errorf("the use has %d of our diagnostics", ours)
	}
}

// children returns the processes that ensue has started, by name.
func (s editorSession) children() map[string]int {
	listing, err := exec.Command("ps", "-A", "-o", "ppid=,pid=,args=").Output()
	must(s.t, err)
	children := map[string]int{}
	for line := range strings.Lines(string(listing)) {
		if fields := strings.Fields(line); fields[0] == strconv.Itoa(s.cmd.Process.Pid) {
			children[filepath.Base(fields[2])], _ = strconv.Atoi(fields[1])
		}
	}
	return children
}

// child waits for one of ensue's processes. Its id is never 0, which as a signal's target means the test's own group.
func (s editorSession) child(name string) (pid int) {
	s.t.Helper()
	eventually(s.t, name+" runs", func() bool {
		pid = s.children()[name]
		return pid != 0
	})
	return pid
}

func TestPluginsStartLazilyRestartAndLeaveNoOrphans(t *testing.T) {
	testbed.Need(t, "ps")
	s := start(t, testbed.Ensue(t))
	s.rename()
	s.awaitShown()
	first := s.children()
	if first["ensue-lang-go"] == 0 || first["ensue-lang-java"] != 0 {
		t.Fatalf("for a Go file these run: %v", first)
	}
	// One is killed, and one hangs.
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGSTOP} {
		pid := s.child("ensue-rename")
		must(t, syscall.Kill(pid, signal))
		eventually(t, "a new process answers", func() bool {
			return strings.Contains(strings.Join(s.sources(), " "), "rename") && s.children()["ensue-rename"] != pid
		})
	}
	last := s.children()
	must(t, s.cmd.Process.Kill())
	awaitEnd(t, last)
}

func TestABrokenPluginCostsOnlyItself(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "ensue-broken"), []byte("#!/bin/sh\necho nonsense\n"), 0o755))
	s := start(t, testbed.Ensue(t), "--plugin-dir", dir)
	s.rename()
	contains(t, strings.Join(s.sources(), " "), "rename")
	s.Quit()
	must(t, s.cmd.Wait())
	contains(t, s.stderr.String(), "ensue-broken")
}

func TestOnlyTheUsersOwnFoldersGivePlugins(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	config, _ := os.UserConfigDir()
	// ensue has no plugins beside it here, so the two in the user's folder do the work.
	program := filepath.Join(home, "ensue")
	must(t, os.MkdirAll(filepath.Join(config, "ensue", "plugins"), 0o755))
	for from, to := range map[string]string{"ensue": home, "ensue-rename": filepath.Join(config, "ensue", "plugins"), "ensue-lang-go": filepath.Join(config, "ensue", "plugins")} {
		must(t, exec.Command("cp", filepath.Join(filepath.Dir(testbed.Ensue(t)), from), to).Run())
	}
	s := start(t, program)
	marker := filepath.Join(home, "ran")
	must(t, os.WriteFile(filepath.Join(s.Root, "ensue-project"), []byte("#!/bin/sh\n: > '"+marker+"'\n"), 0o755))
	s.rename()
	contains(t, strings.Join(s.sources(), " "), "rename")
	if _, err := os.Stat(marker); err == nil {
		t.Error("a file of the project was run")
	}
}

func TestTheEndOfInputEndsIt(t *testing.T) {
	cmd := exec.Command(testbed.Ensue(t), "--stdio")
	cmd.Stdin, cmd.Stdout = strings.NewReader("Content-Length: 100\r\n\r\n{"), io.Discard
	must(t, cmd.Run())
}
