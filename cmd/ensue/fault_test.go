//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ensue-lsp/ensue/core/editor"
	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/relay"
	"github.com/ensue-lsp/ensue/core/testbed"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// watched starts ensue with a temporary folder of its own. end closes the editor, finds nothing left behind, and returns the log.
func watched(t *testing.T, args ...string) (s editorSession, end func() string) {
	t.Parallel()
	testbed.Need(t, "ps")
	temporary, err := os.MkdirTemp("", "e")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(temporary) })
	s = start(t, "env", append([]string{"TMPDIR=" + temporary, testbed.Ensue(t)}, args...)...)
	return s, func() string {
		t.Helper()
		children := s.children()
		s.Quit()
		_ = s.cmd.Wait()
		awaitEnd(t, children)
		if left, _ := os.ReadDir(temporary); len(left) > 0 || s.ctx.Err() != nil {
			t.Errorf("ensue has left %v, and its time %v", left, s.ctx.Err())
		}
		return s.stderr.String()
	}
}

func awaitEnd(t *testing.T, processes map[string]int) {
	t.Helper()
	for name, pid := range processes {
		eventually(t, name+" ends", func() bool {
			state, _ := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output()
			return len(state) == 0 || state[0] == 'Z'
		})
	}
}

// forwards checks that a request reaches the echo server, and its answer the editor.
func (s editorSession) forwards() {
	s.t.Helper()
	if result, err := s.Request(s.ctx, "echo", []int{42}); err != nil || result.Raw != "[42]" {
		s.t.Errorf("the server's answer is %s, %v", result.Raw, err)
	}
}

func once(t *testing.T, log, cause string) {
	t.Helper()
	if n := strings.Count(log, cause); n != 1 {
		t.Errorf("%q is logged %d times in\n%s", cause, n, log)
	}
}

func TestAFaultyPluginCostsOnlyItself(t *testing.T) {
	const failed, dropped = "a plugin failed", "suggestions were dropped"
	causes := map[string]string{"crashes": failed, "panics": failed, "hangs": "no answer in time", "strays": dropped}
	for name, cause := range causes {
		t.Run(name, func(t *testing.T) {
			s, end := watched(t, "--plugin-dir", filepath.Dir(testbed.Self(t, "ensue-"+name)), "--", testbed.Echo(t))
			testbed.Write(t, s.Root, map[string]string{".env": "KEY=1\n", "../outside.go": "package p\n"})
			s.rename()
			s.awaitShown()
			for range 2 {
				if got := s.sources(); !slices.Equal(got, []string{"rename"}) {
					t.Errorf("the sources are %v", got)
				}
				s.forwards()
			}
			log := end()
			once(t, log, cause)
			contains(t, log, name)
		})
	}
}

func TestAPluginThatFloodsCostsOnlyItself(t *testing.T) {
	// On a slow machine the flood outlasts the limit of an automatic run, and counts as a hang. So only a patient
	// request runs it.
	plugins := filepath.Dir(testbed.Self(t, "ensue-floods"))
	s, end := watched(t, "--settle", "1h", "--plugin-dir", plugins, "--", testbed.Echo(t))
	testbed.Write(t, s.Root, map[string]string{"large.txt": strings.Repeat("line\n", 100_000)})
	s.rename()
	answer, err := s.Suggest(s.ctx, relay.SuggestParams{WaitMs: new(60_000.0)})
	must(t, err)
	if len(answer.Suggestions) != 1 || answer.Suggestions[0].Source != "rename" {
		t.Errorf("the suggestions are %+v", answer.Suggestions)
	}
	s.forwards()

	log := end()
	once(t, log, "suggestions were dropped")
	if strings.Contains(log, "noise") {
		t.Error("the plugin's output is in the log")
	}
}

// freeze stops a process and waits for each of its threads, which run on for a moment after the signal.
func freeze(t *testing.T, pid int) {
	t.Helper()
	must(t, syscall.Kill(pid, syscall.SIGSTOP))
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/stat", pid))
	for _, thread := range threads {
		for {
			stat, err := os.ReadFile(thread)
			if err != nil || strings.Contains(string(stat), ") T ") {
				break
			}
			time.Sleep(time.Millisecond)
		}
	}
}

func TestAServerThatCrashesFailsItsRequestsAndEndsEnsue(t *testing.T) {
	s, end := watched(t, "--", testbed.Echo(t))
	s.rename()
	server, children, failure := s.child("echo-server"), s.children(), make(chan error)
	freeze(t, server)
	go func() {
		_, err := s.Request(s.ctx, "echo", nil)
		failure <- err
	}()
	s.sources()
	must(t, syscall.Kill(server, syscall.SIGKILL))
	if err := <-failure; err == nil {
		t.Error("the open request got no error")
	}
	s.told("ended with signal: killed")
	end()
	if awaitEnd(t, children); s.cmd.ProcessState.ExitCode() != 128+int(syscall.SIGKILL) {
		t.Errorf("ensue ended with %v", s.cmd.ProcessState)
	}
}

func TestAServerThatHangsLeavesSuggestionsAndIsEndedWithTheEditor(t *testing.T) {
	s, end := watched(t, "--", testbed.Echo(t))
	s.rename()
	freeze(t, s.child("echo-server"))
	s.awaitShown()
	end()
}

func TestAPlaceThatOnlyASlowServerCanJudgeIsNotShownFirst(t *testing.T) {
	testbed.NeedLibrary(t)
	testbed.Need(t, "gopls")
	s, end := watched(t, "--", "gopls")
	testbed.Write(t, s.Root, map[string]string{
		"a.go": "package p\n\ntype Cart struct{}\n\nfunc (Cart) Total() {}\n\ntype Bill struct{}\n\nfunc (Bill) Total() {}\n\nfunc bills() []Bill { return nil }\n",
		"b.go": "package p\n\nfunc pay(c Cart) {\n\tc.Total()\n\n\tbills()[0].Total()\n}\n",
	})
	must(t, s.Initialize(s.ctx, editor.Capabilities, "{}"))
	must(t, s.Prepare(s.ctx, s.path("a.go")))
	server := s.child("gopls")
	freeze(t, server)
	s.Change(s.path("a.go"), text.Change{Span: text.Find(s.Text(s.path("a.go")), "Total")[0], Text: "Settle"})
	var lines string
	s.await("a use is shown", func() bool {
		return slices.ContainsFunc(s.Received("textDocument/publishDiagnostics"), func(m jsonrpc.Message) bool {
			lines = m.Get(`params.diagnostics.#(code=="rename")#.range.start.line`).Raw
			return strings.HasSuffix(m.Get("params.uri").Str, "b.go") && lines != "[]"
		})
	})
	if lines != "[3]" {
		t.Errorf("the lines shown first are %s", lines)
	}
	must(t, syscall.Kill(server, syscall.SIGCONT))
	end()
}

func TestAServerThatClosesItsOutputIsGoneForTheEditor(t *testing.T) {
	s, end := watched(t, "--", "sh", "-c", "exec cat >/dev/null")
	if _, err := s.Request(s.ctx, "initialize", struct{}{}); err == nil || s.ctx.Err() != nil {
		t.Errorf("initialize gave %v", err)
	}
	end()
}

func TestAFullDiskUnderTheLogIsReportedOnce(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("this system has no device that is always full")
	}
	s, end := watched(t, "--log-file", "/dev/full", "--log-level", "debug", "--", testbed.Echo(t))
	s.rename()
	s.awaitShown()
	s.forwards()
	once(t, end(), "no space left")
}

func TestALongTemporaryFolderStillHoldsThePlugins(t *testing.T) {
	t.Parallel()
	long := filepath.Join(t.TempDir(), strings.Repeat("long", 30))
	must(t, os.Mkdir(long, 0o700))
	s := start(t, "env", "TMPDIR="+long, testbed.Ensue(t))
	s.rename()
	s.awaitShown()
}

// A wire is ensue around the echo server, with no editor between the test and its pipes.
type wire struct {
	editorSession
	in  io.WriteCloser
	out io.ReadCloser
	r   *bufio.Reader
}

func newWire(t *testing.T) wire {
	t.Parallel()
	testbed.Need(t, "ps")
	cmd := exec.CommandContext(t.Context(), testbed.Ensue(t), "--", testbed.Echo(t))
	w := wire{editorSession: editorSession{t: t, cmd: cmd}}
	w.in, _ = w.cmd.StdinPipe()
	w.out, _ = w.cmd.StdoutPipe()
	w.r = bufio.NewReader(w.out)
	must(t, w.cmd.Start())
	t.Cleanup(func() { _ = w.cmd.Wait() })
	w.ask("0", "initialize", struct{}{})
	w.reply()
	return w
}

func (w wire) ask(id, method string, params any) {
	_, err := io.WriteString(w.in, jsonrpc.Frame(jsonrpc.Request(id, method, params).Body))
	must(w.t, err)
}

func (w wire) reply() jsonrpc.Message {
	m, err := jsonrpc.Read(w.r)
	must(w.t, err)
	return m
}

// burst is far more than pipes hold.
const burst = 2000

func (w wire) sendBurst() {
	for i := range burst {
		w.ask(strconv.Itoa(i), "echo", []string{fmt.Sprintf("%01000d", i)})
	}
}

func (w wire) expectEcho(i int, m jsonrpc.Message) {
	if m.ID != strconv.Itoa(i) || m.Get("result.0").Str != fmt.Sprintf("%01000d", i) {
		w.t.Fatalf("reply %d is %.80s", i, m.Body)
	}
}

func (w wire) expectBurst(from int) {
	for i := from; i < burst; i++ {
		w.expectEcho(i, w.reply())
	}
}

func TestAServerThatStopsReadingLosesNothing(t *testing.T) {
	w := newWire(t)
	server := w.child("echo-server")
	freeze(t, server)
	w.sendBurst()
	w.ask(`"mine"`, relay.MethodStatus, nil)
	early := 0 // a signal takes a moment to stop a process
	for m := w.reply(); m.ID != `"mine"`; m = w.reply() {
		w.expectEcho(early, m)
		early++
	}
	must(t, syscall.Kill(server, syscall.SIGCONT))
	w.expectBurst(early)
}

func TestAnEditorThatStopsReadingLosesNothing(t *testing.T) {
	w := newWire(t)
	w.sendBurst()
	w.expectBurst(0)
}

func TestAnEditorThatVanishesTakesAllWithIt(t *testing.T) {
	w := newWire(t)
	w.sendBurst()
	children := w.children()
	_, _ = w.out.Close(), w.in.Close()
	children["ensue"] = w.cmd.Process.Pid
	awaitEnd(t, children)
}
