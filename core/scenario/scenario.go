// Package scenario plays a txtar file through a real ensue: its files are a
// project, and its comment is a script of edits and of what must be suggested.
// A new case needs no Go. testdata/README.md lists the commands.
package scenario

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/ensue-lsp/ensue/core/editor"
)

// A Scenario is a project and a script.
type Scenario struct {
	Title string // the first line of the script
	// NeedsServer and Serverless say that it holds only with a server, or only without.
	NeedsServer, Serverless bool
	// onlyPauses leaves it to the invoker whether an edit is finished.
	onlyPauses bool
	// committed makes the project a git repository whose first commit has its files.
	committed    bool
	capabilities string
	flags        []string
	files        []txtar.File
	steps        []step
}

// A step is a command, and the indented lines below it.
type step struct {
	line  int
	name  string
	args  []string
	block []string
}

// Load reads a scenario.
func Load(path string) (*Scenario, error) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		return nil, err
	}
	s := &Scenario{files: asProject(archive.Files), capabilities: editor.Capabilities}
	for n, line := range strings.Split(string(archive.Comment), "\n") {
		words, err := split(line)
		switch {
		case n == 0:
			s.Title = strings.TrimPrefix(line, "# ")
		case strings.HasPrefix(line, "\t") && len(s.steps) > 0:
			s.steps[len(s.steps)-1].block = append(s.steps[len(s.steps)-1].block, line[1:])
		case line == "" || line[0] == '#':
		case line == "needs server":
			s.NeedsServer = true
		case line == "only pauses":
			s.onlyPauses = true
		case line == "committed":
			s.committed = true
		case line == "no server":
			s.Serverless = true
		case len(words) == 2 && words[0] == "without":
			s.flags = append(s.flags, "--without", words[1])
		case line == "pull diagnostics":
			s.capabilities = strings.Replace(s.capabilities, `"synchronization"`, `"diagnostic": {"dynamicRegistration": true}, "synchronization"`, 1)
		case err != nil || len(words) == 0 || commands[words[0]].run == nil || len(words)-1 < commands[words[0]].args:
			return nil, fmt.Errorf("%s:%d: %q is no command, or lacks an argument", path, n+1, line)
		default:
			s.steps = append(s.steps, step{line: n + 1, name: words[0], args: words[1:]})
		}
	}
	return s, nil
}

// split cuts a line into words, of which any may be a string as Go quotes it.
func split(line string) (words []string, err error) {
	for line = strings.TrimSpace(line); line != "" && err == nil; line = strings.TrimSpace(line) {
		word, _, _ := strings.Cut(line, " ")
		size := len(word)
		if line[0] == '"' || line[0] == '`' {
			if word, err = strconv.QuotedPrefix(line); err == nil {
				size = len(word)
				word, err = strconv.Unquote(word)
			}
		}
		words, line = append(words, word), line[size:]
	}
	return words, err
}

// A Stage is where a scenario is played.
type Stage struct {
	Command []string  // ensue and its arguments
	Windows bool      // the files get CRLF and a byte order mark
	Stderr  io.Writer // of ensue and the server
	Out     io.Writer // gets each edit and each suggestion as a diff
}

// Play carries out the script with the stage's command.
func (s *Scenario) Play(ctx context.Context, stage Stage) error {
	return s.PlayWith(ctx, stage, func(root string) (Peer, error) {
		cmd := exec.CommandContext(ctx, stage.Command[0], slices.Concat(s.flags, stage.Command[1:])...)
		cmd.Dir = root
		cmd.Stderr = stage.Stderr
		to, _ := cmd.StdinPipe() // an error here makes Start fail too
		from, _ := cmd.StdoutPipe()
		wait := func() { _ = cmd.Wait() } // servers differ in the status that they leave with
		return Peer{To: to, From: from, Wait: wait}, cmd.Start()
	})
}

// A play is one performance.
type play struct {
	Stage
	*editor.Editor
	// start, capabilities and disconnect are what it takes to restart.
	start        func(root string) (Peer, error)
	capabilities string
	disconnect   func()

	root       string
	prepared   bool
	onlyPauses bool
	last       struct { // the last edit
		path   string
		before string
		cursor int
	}
}

func (p *play) path(name string) string { return filepath.Join(p.root, name) }

// saved returns a text of the script as the stage's files have it.
func (p *play) saved(s string) string {
	if p.Windows {
		return strings.ReplaceAll(s, "\n", "\r\n")
	}
	return s
}

func (p *play) write(name, content string) error {
	if content = p.saved(content); p.Windows {
		content = "\ufeff" + content
	}
	if err := os.MkdirAll(filepath.Dir(p.path(name)), 0o755); err != nil {
		return err
	}
	return os.WriteFile(p.path(name), []byte(content), 0o644)
}
