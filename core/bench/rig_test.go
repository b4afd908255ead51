package bench

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/ensue-lsp/ensue/core/editor"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/testbed"
	"github.com/ensue-lsp/ensue/plugins/text"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func output(t testing.TB, command ...string) string {
	out, err := exec.Command(command[0], command[1:]...).Output()
	must(t, err)
	return strings.TrimSpace(string(out))
}

// eachBuild measures this build, and then the one whose program BASELINE names, if any.
func eachBuild(b *testing.B, measure func(b *testing.B, ensue string)) {
	b.Helper()
	b.Run("this", func(b *testing.B) { measure(b, testbed.Ensue(b)) })
	if baseline := os.Getenv("BASELINE"); baseline != "" {
		b.Run("baseline", func(b *testing.B) { measure(b, baseline) })
	}
}

// An editorSession is an editor on a process.
type editorSession struct {
	*editor.Editor
	t   testing.TB
	pid int
}

func start(t testing.TB, root string, command ...string) editorSession {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = root
	to, _ := cmd.StdinPipe()
	from, _ := cmd.StdoutPipe()
	must(t, cmd.Start())
	s := editorSession{editor.Attach(to, from, root), t, cmd.Process.Pid}
	t.Cleanup(func() {
		s.Quit()
		_ = cmd.Wait()
	})
	must(t, s.Initialize(t.Context(), editor.Capabilities, `{"disableAutomaticTypingAcquisition": true}`))
	return s
}

// copyTree copies source files in the order of their names until they have so many lines, and returns their paths.
func copyTree(t testing.TB, from, to, extension string, lines int) (paths []string) {
	must(t, fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case lines <= 0:
			return fs.SkipAll
		case entry.Name() == "testdata" || entry.Name() == "vendor":
			return fs.SkipDir
		case filepath.Ext(name) != extension:
			return nil
		}
		content, err := os.ReadFile(filepath.Join(from, name))
		if source := string(content); err == nil && !strings.Contains(source[:min(len(source), 1024)], "DO NOT EDIT") {
			testbed.Write(t, to, map[string]string{name: source})
			paths, lines = append(paths, filepath.Join(to, name)), lines-strings.Count(source, "\n")
		}
		return err
	}))
	return paths
}

func newRoot(t testing.TB) string { return lsp.Resolve(t.TempDir()) }

// A renaming begins at the declaration of a function that its file calls.
type renaming struct {
	path string
	name text.Span
}

var function = regexp.MustCompile(`(?m)^(?:func|def|function|const) ([a-z_]\w{5,})(?:\(| = (?:async )?\()`)

// renamings returns one for each of n files, spread over all.
func renamings(t testing.TB, paths []string, n int) (some []renaming) {
	var all []renaming
	for _, path := range paths {
		content, err := os.ReadFile(path)
		must(t, err)
		for _, at := range function.FindAllSubmatchIndex(content, -1) {
			if name := (text.Span{Start: at[2], End: at[3]}); strings.Contains(string(content[name.End:]), " "+name.In(string(content))+"(") {
				all = append(all, renaming{path, name})
				break
			}
		}
	}
	for i := range min(n, len(all)) {
		some = append(some, all[i*len(all)/min(n, len(all))])
	}
	return some
}

// try makes the renaming, measures something, and takes it back.
func (s editorSession) try(r renaming, measure func()) {
	must(s.t, s.Prepare(s.t.Context(), r.path))
	end := text.Span{Start: r.name.End, End: r.name.End}
	s.Change(r.path, text.Change{Span: end, Text: "Anew"})
	s.Change(r.path, text.Change{Span: end.Shift(len("Anew")), Text: "Named"})
	measure()
	end.End += len("AnewNamed")
	s.Change(r.path, text.Change{Span: end})
}

type timings []time.Duration

func (t *timings) take(do func()) {
	began := time.Now()
	do()
	*t = append(*t, time.Since(began))
}

func (t timings) ms(percentile int) float64 {
	return slices.Sorted(slices.Values(t))[len(t)*percentile/100].Seconds() * 1000
}

// A usage is that of ensue with its plugins, and without its server.
type usage struct{ megabytes, ticks, descriptors int }

// msPerTick is Linux's unit of CPU time.
const msPerTick = 10

var proportionalSize = regexp.MustCompile(`Pss: +(\d+)`)

func (s editorSession) usage() (u usage) {
	kilobytes := 0
	for pid := range strings.FieldsSeq(output(s.t, "pgrep", "-P", strconv.Itoa(s.pid), "^ensue-") + fmt.Sprint(" ", s.pid)) {
		memory, _ := os.ReadFile("/proc/" + pid + "/smaps_rollup")
		stat, _ := os.ReadFile("/proc/" + pid + "/stat")
		size := proportionalSize.FindSubmatch(memory)
		if size == nil || stat == nil {
			continue // the plugin has just ended
		}
		n, _ := strconv.Atoi(string(size[1]))
		user, _ := strconv.Atoi(strings.Fields(string(stat))[13])
		system, _ := strconv.Atoi(strings.Fields(string(stat))[14])
		open, _ := os.ReadDir("/proc/" + pid + "/fd")
		kilobytes, u.ticks, u.descriptors = kilobytes+n, u.ticks+user+system, u.descriptors+len(open)
	}
	u.megabytes = kilobytes >> 10
	return u
}
