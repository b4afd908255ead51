package git

import (
	"reflect"
	"regexp"
	"strings"
	"testing"
)

func TestAHunkAtAnImpossibleLineIsRefused(t *testing.T) {
	const huge = "9223372036854775807"
	for _, lines := range []string{"-0 +1", "-1 +0", "--3 +1", "-1 +-3", "-" + huge + " +1", "-1 +" + huge} {
		_, err := ParsePatch([]byte("--- a/a\n+++ b/a\n@@ " + lines + " @@\n-y\n+z\n"))
		if err == nil || !strings.Contains(err.Error(), `hunk 1 of "a" starts at a line that no file has`) {
			t.Errorf("%s gave %v", lines, err)
		}
	}
}

func TestAPatchReadsTheSameHoweverItIsSaved(t *testing.T) {
	for _, patch := range []string{
		"--- a/lib.py\n+++ b/lib.py\n@@ -1,3 +1,3 @@\n x\n\n--- y \n+++ z\n",
		"diff --git a/a b/a\nold mode 100644\nnew mode 100755\n" +
			"diff --git a/b c b/d\nsimilarity index 90%\nrename from b c\nrename to d\nindex 1a..2b 100644\n" +
			"--- a/b c\t\n+++ b/d\n@@ -1 +1 @@\n-y\n\\ No newline at end of file\n+z\n" +
			"diff --git a/e b/e\nnew file mode 100644\nindex 00..1a\nBinary files /dev/null and b/e differ\n",
		"diff -ru old/a new/a\n--- old/a\t2020-01-01\n+++ new/a\t2020-01-01\n@@ -1 +1 @@\n-y\n+z\n" +
			"Binary files old/b and new/b differ\n",
	} {
		want, err := ParsePatch([]byte(patch))
		if err != nil {
			t.Fatal(err)
		}
		variants := []string{headerLine.ReplaceAllString(patch, "$0  ")}
		for _, end := range []string{"\r\n", "\r", "\r\r\n", " \n", "   \r\n", "\t\n", "\u00a0\n"} {
			variants = append(variants, strings.ReplaceAll(patch, "\n", end))
		}
		for _, variant := range variants {
			if got, err := ParsePatch([]byte(variant)); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%q gave %v, %#v", variant, err, got)
			}
		}
	}
}

var headerLine = regexp.MustCompile(`(?m)^([a-zA-Z@]|(---|\+\+\+) \w+/).*$`)

func TestANameThatEndsInASpaceKeepsIt(t *testing.T) {
	files, err := ParsePatch([]byte("diff --git a/x  b/x \n--- a/x \t\n+++ b/x \t\n@@ -1 +1 @@\n-y\n+z \n"))
	if err != nil || files[0].Path != "x " || files[0].Hunks[0].New[0] != "z \n" {
		t.Errorf("got %v, %#v", err, files)
	}
}

func FuzzAPatchIsRefusedOrInOrder(f *testing.F) {
	f.Add("diff --git a/a b/a\nindex 1..2 100644\n--- a/a\n+++ b/a\n" +
		"@@ -1,3 +1,3 @@\n x\n-y\n+z\n w\n\\ No newline at end of file\n")
	f.Add("diff --git x y\nsimilarity index 90%\nrename from x\nrename to y\n--- x\n+++ y\n" +
		"@@ -2,0 +3 @@\n+z\n@@ -7 +7,0 @@\n-q\n")
	f.Add("--- old/a\t2020\r\n+++ new/a\r\n@@ -1 +1 @@\r\n-y\r\n+z\r\nBinary files old/b and new/b differ\r\n")
	f.Fuzz(func(t *testing.T, content string) {
		files, _ := ParsePatch([]byte(content))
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
