package patch

import (
	"strings"
	"testing"
)

func TestAHunkAtAnImpossibleLineIsRefused(t *testing.T) {
	for _, lines := range []string{"-0 +1", "-1 +0", "--3 +1", "-1 +-3", "-9223372036854775807 +1", "-1 +9223372036854775807"} {
		_, err := Parse([]byte("--- a/a\n+++ b/a\n@@ " + lines + " @@\n-y\n+z\n"))
		if err == nil || !strings.Contains(err.Error(), `hunk 1 of "a" starts at a line that no file has`) {
			t.Errorf("%s gave %v", lines, err)
		}
	}
}

func FuzzAPatchIsRefusedOrInOrder(f *testing.F) {
	f.Add("diff --git a/a b/a\nindex 1..2 100644\n--- a/a\n+++ b/a\n@@ -1,3 +1,3 @@\n x\n-y\n+z\n w\n\\ No newline at end of file\n")
	f.Add("diff --git x y\nsimilarity index 90%\nrename from x\nrename to y\n--- x\n+++ y\n@@ -2,0 +3 @@\n+z\n@@ -7 +7,0 @@\n-q\n")
	f.Add("--- old/a\t2020\r\n+++ new/a\r\n@@ -1 +1 @@\r\n-y\r\n+z\r\nBinary files old/b and new/b differ\r\n")
	f.Fuzz(func(t *testing.T, content string) {
		files, _ := Parse([]byte(content))
		for _, file := range files {
			for _, h := range file.Hunks {
				if h.OldStart < 0 || h.NewStart < 0 || len(h.Old)+len(h.New) == 0 {
					t.Errorf("%s has the hunk %+v", file.Path, h)
				}
			}
			if before := "x\ny\nw\n"; file.fit(before) && file.Before != before && file.After != before {
				t.Errorf("%s fits with neither side", file.Path)
			}
		}
	})
}
