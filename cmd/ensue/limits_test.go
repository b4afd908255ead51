//go:build unix

package main

import (
	"os"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/testbed"
	"github.com/ensue-lsp/ensue/plugins/text"
)

func TestASuggestionFollowsItsFileAndGoesWithIt(t *testing.T) {
	t.Parallel()
	s := start(t, testbed.Ensue(t))
	s.rename()
	s.awaitShown()
	moved := func() int { return len(s.Diagnostics()[s.path("c.go")]) }
	must(t, os.Rename(s.path("b.go"), s.path("c.go")))
	s.await("the suggestion is in the renamed file", func() bool { return len(s.ours()) == 0 && moved() == 1 })
	must(t, os.Remove(s.path("c.go")))
	s.await("it has gone with the file", func() bool { return moved() == 0 })
}

func TestFormatOnSaveKeepsTheRenameGoing(t *testing.T) {
	t.Parallel()
	s := start(t, testbed.Ensue(t))
	s.rename()
	s.awaitShown()
	path := s.path("a.go")
	s.Change(path, text.Change{Span: text.Span{End: len(s.Text(path))}, Text: "package p\n\nfunc Sum() int {\n\treturn 1\n}\n"})
	must(t, s.Save(path))
	contains(t, strings.Join(s.sources(), " "), "rename")
}

func TestOutsizeFilesAreLeftOutWithAWordAndTheRestGoesOn(t *testing.T) {
	s, end := watched(t, "--", testbed.Echo(t))
	testbed.Write(t, s.Root, map[string]string{
		"huge.go":     "package p\n" + strings.Repeat("// "+strings.Repeat("x", 96)+"\n", 500_000),
		"minified.go": "package p;" + strings.Repeat("var x=Total();", 20_000),
		"deep.go":     "package p\n\nvar deep = " + strings.Repeat("(\n", 20_000) + "Total()" + strings.Repeat(")\n", 20_000),
	})
	s.rename()
	for _, name := range []string{"huge.go", "minified.go", "deep.go"} {
		must(t, s.Open(s.path(name)))
	}
	s.forwards()
	eventually(t, "the use is suggested", func() bool { return strings.Contains(strings.Join(s.sources(), " "), "rename") })
	log := end()
	once(t, log, "because it is larger than")
	once(t, log, "because it is minified")
}
