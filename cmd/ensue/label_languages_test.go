package main

import (
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/testbed"
)

// Only an adapter's facts tell the kind of a renamed thing, and tie its uses to it.
func TestARenameIsLabelledInEachNewerLanguage(t *testing.T) {
	t.Parallel()
	files := map[string]string{
		"Cart.cs":     "class Cart\n{\n    int OLD1() => 1;\n\n    // More.\n\n    int Twice() => 2 * OLD1();\n}\n",
		"Cart.php":    "<?php\nclass Cart\n{\n    private int $OLD2 = 1;\n\n    function get() { return $this->OLD2; }\n}\n",
		"Cart.vue":    "<script setup>\nfunction OLD3() { return 1 }\n</script>\n\n<template>{{ OLD3() }}</template>\n",
		"Cart.svelte": "<script>\nfunction OLD4() { return 1 }\n</script>\n\n<p>{OLD4()}</p>\n",
	}
	dir := t.TempDir()
	for _, name := range []string{"total", "sum"} {
		version := map[string]string{}
		for path, content := range files {
			version[path] = strings.ReplaceAll(content, "OLD", name)
		}
		testbed.Commit(t, dir, version)
	}
	got := labels(t, dir, "--format", "json", "HEAD")
	contains(t, got, `"kind":"METHOD","old":"total1"`, `"kind":"ATTRIBUTE","old":"$total2"`,
		`"kind":"METHOD","old":"total3"`, `"kind":"METHOD","old":"total4"`)
	if count := strings.Count(got, `"type":"rename"`); count != 2*len(files) || strings.Contains(got, "logic_change") {
		t.Errorf("%d hunks are renames:\n%s", count, got)
	}
}
