package feature

import (
	"bytes"
	"strings"
	"testing"

	"github.com/rs/zerolog"

	"github.com/ensue-lsp/ensue/core/history"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

func TestCleanIntent(t *testing.T) {
	for message, want := range map[string]string{
		"Retry on timeout (#1234)": "Retry on timeout",
		"JSOUP-812: keep UTF-16 pairs\r\n\r\nSigned-off-by: A <a@b.test>\r\n": "keep UTF-16 pairs",
		"Größe prüfen\n\nFixes #12\nChange-Id: I0f3\nCo-authored-by: B":       "Größe prüfen",
		"see https://tracker.test/7 and drop the cache":                       "and drop the cache",
		"fix: close the file": "fix: close the file",
	} {
		if got := CleanIntent(message); got != want || CleanIntent(got) != got {
			t.Errorf("%q became %q, not %q", message, got, want)
		}
	}
}

// sceneOf returns a project in which a.go has had its timeout renamed.
func sceneOf(t *testing.T, lineEnd string) Scene {
	w := workspace.New(zerolog.Nop(), func() {})
	t.Cleanup(w.Stop)
	saved := func(s string) string { return strings.ReplaceAll(s, "\n", lineEnd) }
	before := saved("package p\n\nfunc wait() {\n\tsleep(retryTimeout)\n}\n")
	after := strings.Replace(before, "retryTimeout", "retryPause", 1)
	for path, content := range map[string]string{
		"/p/a.go": after, "/p/other.go": saved("package p\n\nvar size = 1\n"),
		"/p/far.go": saved("package p\n" + strings.Repeat("var x = 1\n", 3*Stride) + "var limit = 2 * retryTimeout\n"),
	} {
		if err := w.SetBuffer(path, content); err != nil {
			t.Fatal(err)
		}
	}
	h := history.New()
	h.Change("/p/a.go", before, after, history.Typed)
	h.Settle()
	return Scene{Snapshot: w.Snapshot(), Edits: h.Edits(), Akin: func(string) bool { return true }, Language: noAdapter}
}

func TestTheIndexBringsTheWindowThatHasARemovedWord(t *testing.T) {
	windows := NewSurvey(sceneOf(t, "\n")).Windows
	for _, w := range windows {
		if w.Path == "/p/far.go" {
			if w.Start != 3*Stride {
				t.Errorf("the first window of far.go is %v", w)
			}
			return
		}
	}
	t.Errorf("far.go is not among %v", windows)
}

func TestRowsHaveTheirWidthsAndIgnoreLineEnds(t *testing.T) {
	rows := func(scene Scene) []byte {
		s := NewSurvey(scene)
		far := scene.Snapshot.File("/p/far.go").Text
		use := text.Find(far, "retryTimeout")[0]
		c := suggest.Scored{Candidate: suggest.Candidate{Source: "clone", Lines: text.WholeLines(far, use)}}
		c.Change = sdk.Change{Path: "/p/far.go", Change: text.Change{Span: use, Text: "retryPause"}}
		noFacts := func(string) *sdk.Facts { return &sdk.Facts{} }
		all := bytes.Join([][]byte{s.Rows(s.Windows), s.RankerRows([]suggest.Scored{c}, 0), invokerRow(scene, noFacts)}, nil)
		if want := len(s.Windows)*WindowWidth + RankerWidth + InvokerWidth; len(all) != want {
			t.Fatalf("%d bytes, not %d", len(all), want)
		}
		return all
	}
	plain := rows(sceneOf(t, "\n"))
	if !bytes.Equal(plain, rows(sceneOf(t, "\r\n"))) {
		t.Error("CRLF changes the models' input")
	}
	stated := sceneOf(t, "\n")
	if stated.Intent = "raise the limit"; bytes.Equal(plain, rows(stated)) {
		t.Error("the intent does not reach the models")
	}
}
