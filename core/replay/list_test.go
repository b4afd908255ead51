package replay

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/testbed"
)

func TestATableReadsTheSameHoweverItIsSaved(t *testing.T) {
	const clean = "commit\tlanguage\nabc\tgo\ndef\tpython\n"
	utf16 := "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00"
	dir := t.TempDir()
	for _, content := range []string{
		clean,
		utf16,
		"```tsv\n" + clean + "```\n",
		strings.ReplaceAll(clean, "\n", "\r"),
		strings.ReplaceAll(clean, "\n", "\r\r\n"),
		strings.ReplaceAll(clean, "\t", "\u00a0\t "),
		"Commits of March\n\t\n" + clean,
		"commit\tlanguage\nabc\tgo\n\ufeffLanguage\tCommit\npython\t\"def\"",
	} {
		testbed.Write(t, dir, map[string]string{"list": content})
		rows, err := readTable(filepath.Join(dir, "list"))
		got := ""
		for _, row := range rows {
			got += row.commit + " " + row.language + ";"
		}
		if err != nil || got != "abc go;def python;" {
			t.Errorf("%q gave %v, %s", content, err, got)
		}
	}
}
