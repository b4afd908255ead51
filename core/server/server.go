// Package server runs the language server that ensue wraps, or a stand-in for one.
package server

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// A child of the server may keep its output open. After the server has ended, so long a silence counts as the end.
const lingering = time.Second

// A Server is a peer that speaks LSP.
type Server struct {
	Command []string // nil for the stand-in
	In      io.WriteCloser
	Out     io.Reader
	// Wait returns the exit status, and for a failure its cause in words.
	Wait   func() (status int, cause string)
	Signal func(os.Signal)
}

// Start runs a command, whose error output goes to stderr. One that cannot be
// started gives a server that has ended, so that its cause takes the usual way to the editor.
func Start(cmd *exec.Cmd, stderr io.Writer) *Server {
	last := &tail{}
	cmd.Stderr = io.MultiWriter(last, stderr)
	cmd.WaitDelay = lingering
	out, sink, err := os.Pipe()
	defer func() { _ = sink.Close() }()
	var in io.WriteCloser
	if cmd.Stdout = sink; err == nil {
		in, err = cmd.StdinPipe()
	}
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		cause := fmt.Sprintf("cannot start the language server %s: %v. Install it, or give its full path after --", cmd.Args[0], errors.Unwrap(err))
		_, _ = fmt.Fprintln(stderr, "ensue: "+cause)
		return &Server{Command: cmd.Args, In: sink, Out: out, Wait: func() (int, string) { return 1, cause }, Signal: func(os.Signal) {}}
	}
	output := &output{file: out}
	wait := sync.OnceValues(func() (int, string) {
		_ = cmd.Wait() // the state says all
		output.ended.Store(true)
		output.hurry()
		status := cmd.ProcessState.ExitCode()
		if s, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && s.Signaled() {
			status = 128 + int(s.Signal())
		}
		return status, strings.TrimSpace(fmt.Sprintf("the language server %s ended with %s. %s", cmd.Args[0], cmd.ProcessState, last))
	})
	go wait()
	return &Server{Command: cmd.Args, In: in, Out: output, Wait: wait, Signal: func(s os.Signal) { _ = cmd.Process.Signal(s) }}
}

type output struct {
	file  *os.File
	ended atomic.Bool
}

func (o *output) hurry() { _ = o.file.SetReadDeadline(time.Now().Add(lingering)) }

func (o *output) Read(p []byte) (int, error) {
	if o.ended.Load() {
		o.hurry()
	}
	return o.file.Read(p)
}

// A tail keeps the end of what is written to it.
type tail struct{ kept []byte }

func (t *tail) Write(p []byte) (int, error) {
	t.kept = append(t.kept, p...)
	t.kept = t.kept[max(0, len(t.kept)-1000):]
	return len(p), nil
}

func (t *tail) String() string { return strings.ToValidUTF8(string(t.kept), "") }
