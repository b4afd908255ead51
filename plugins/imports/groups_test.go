package imports_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/languages/golang"
	"github.com/ensue-lsp/ensue/languages/java"
	"github.com/ensue-lsp/ensue/languages/python"
	"github.com/ensue-lsp/ensue/languages/typescript"
	"github.com/ensue-lsp/ensue/plugins/imports"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// added marks what a file gains.
var added = regexp.MustCompile(`(?s)«(.*)»`)

func TestAnImportJoinsTheGroupOfItsOrigin(t *testing.T) {
	for _, test := range []struct {
		adapter              sdk.Adapter
		path, source, marked string
	}{
		{python.Adapter, "a.py", "from time import sleep", "import os\n«from time import sleep\n»\nfrom rich import box\n"},
		{python.Adapter, "a.py", "import yaml", "import os\n\n«import yaml\n»from rich import box\n"},
		{python.Adapter, "a.py", "import os", "«import os\n\n»import yaml\n"},
		{python.Adapter, "a.py", "import yaml", "import os\n«\nimport yaml\n»\nfrom . import b\n"},
		{python.Adapter, "a.py", "from . import b", "import os\nimport yaml\n«from . import b\n»"},
		{python.Adapter, "a.py", "import yaml", "import attr\n«import yaml\n»\nimport shop\n"},
		{golang.Adapter, "a.go", "package p\nimport \"x.org/y\"", "package p\nimport (\n\t\"os\"\n«\n\t\"x.org/y\"\n»)\n"},
		{golang.Adapter, "a.go", "package p\nimport \"os\"", "package p\nimport (\n«\t\"os\"\n\n»\t\"x.org/y\"\n)\n"},
		{java.Adapter, "A.java", "import org.A;", "import static org.B.c;\n\nimport java.io.File;\n«import org.A;\n»"},
		{java.Adapter, "A.java", "import static org.B.c;", "import org.A;\n«\nimport static org.B.c;\n»"},
		{typescript.Adapter, "a.ts", "import p from 'path';",
			"import z from 'zod';\n\nimport f from 'fs';\n«import p from 'path';\n»"},
	} {
		parse := func(content string) *sdk.File {
			path := "/shop/" + test.path
			facts, err := test.adapter.Parse(path, content, false)
			if err != nil {
				t.Fatal(err)
			}
			return &sdk.File{Path: path, Text: content, Language: &test.adapter.Language, Facts: facts}
		}
		f, source := parse(added.ReplaceAllString(test.marked, "")), parse(test.source+"\n")
		i := &source.Facts.Imports[0]
		change, ok := imports.Add(f, imports.Source{Import: i, File: source, Written: i.Module}, len(f.Text))
		want := strings.NewReplacer("«", "", "»", "").Replace(test.marked)
		if got := text.Apply(f.Text, change); !ok || got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
