package label

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/ensue-lsp/ensue/core/endpoint"
	"github.com/ensue-lsp/ensue/core/testbed"
	"github.com/ensue-lsp/ensue/core/workspace"
)

// ofModel labels a rename in two hunks of one file and a changed secret, with a model that gives some replies in turn.
func ofModel(t *testing.T, m Model, replies ...string) (r Result, asked []string, err error) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		reply, _ := json.Marshal(replies[min(len(asked), len(replies)-1)])
		asked = append(asked, gjson.GetBytes(body, "messages.#.content").String())
		_, _ = fmt.Fprintf(w, `{"choices": [{"message": {"content": %s}}], "usage": {"prompt_tokens": 10, "completion_tokens": 1}}`, reply)
	}))
	defer server.Close()
	dir, code := t.TempDir(), "package p\n\nfunc %s() {}\n\n// 1\n\n// 2\n// 3\n// 4\n// 5\n// 6\nvar f = %[1]s\n"
	testbed.Commit(t, dir, map[string]string{"a.go": fmt.Sprintf(code, "total"), "z/.env": "KEY=first-secret\n"})
	id := testbed.Commit(t, dir, map[string]string{"a.go": fmt.Sprintf(code, "sum"), "z/.env": "KEY=second-secret\n"})
	files, err := diffOf(t, dir, id)
	if err != nil {
		t.Fatal(err)
	}
	m.Client = endpoint.New(endpoint.Options{URL: server.URL})
	rules := workspace.NewRules(dir)
	m.Withheld = func(path string) bool { return rules.Exclusion(path) != "" }
	r, err = m.Label(t.Context(), files)
	return r, asked, err
}

const (
	sorted = `{"1": ["logic_change"], "2": ["logic_change", "setting"]}`
	linked = `{"1": [{"type": "rename", "kind": "METHOD", "old": "total", "new": "sum"}], "2": [{"type": "rename", "kind": "METHOD", "old": "total", "new": "sum", "parent": 1}]}`
	wanted = "a.go:3 rename METHOD total sum\na.go:12 setting; rename METHOD total sum < a.go:3\nz/.env:1\n"
)

var own = map[string]string{"setting": "a value of the configuration"}

func TestEachModeAsksAsOftenAsItShouldAndTheRefinerCorrects(t *testing.T) {
	for mode, questions := range map[string]int{"hunk": 2, "file": 1, "patch": 1} {
		replies := []string{sorted, sorted, sorted, linked}[3-questions:]
		r, asked, err := ofModel(t, Model{Mode: mode, Own: own}, replies...)
		if err != nil || describe(r) != wanted || *r.Tokens != (endpoint.Tokens{Input: 10 * (questions + 1), Output: questions + 1}) {
			t.Fatalf("%s: %v, for %v:\n%s", mode, err, r.Tokens, describe(r))
		}
		all := strings.Join(asked, "")
		if strings.Contains(all, "-secret") || strings.Contains(all, ".env") || !strings.Contains(all, own["setting"]) {
			t.Errorf("%s asked %s", mode, all)
		}
		if mode == "hunk" && (!strings.Contains(asked[0], "// 5") || strings.Contains(asked[0], "// 6")) {
			t.Errorf("the context is not five lines that hold something: %s", asked[0])
		}
	}
}

func TestTheHybridTakesRenamesFromSyntax(t *testing.T) {
	if r, asked, err := ofModel(t, Model{Mode: "patch", Own: own, Syntax: parse}, sorted); err != nil || describe(r) != wanted || len(asked) != 1 {
		t.Errorf("%v after %d questions:\n%s", err, len(asked), describe(r))
	}
}

func TestAWrongReplyIsSentBackButNotForever(t *testing.T) {
	r, asked, err := ofModel(t, Model{Mode: "patch", Own: own},
		`{"1": ["magic"], "2": []}`, `{"1": []}`, "Here:\n```json\n"+sorted+"\n```", linked)
	if err != nil || describe(r) != wanted || !strings.Contains(asked[1], "none of the types") || !strings.Contains(asked[2], "hunk 2 is missing") {
		t.Errorf("%v after %q", err, asked)
	}
	if _, asked, err = ofModel(t, Model{Mode: "patch"}, "no"); err == nil || len(asked) != attempts || !strings.Contains(err.Error(), "no valid reply") {
		t.Errorf("%v after %d questions", err, len(asked))
	}
}
