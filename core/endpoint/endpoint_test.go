package endpoint

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/ensue-lsp/ensue/plugins/text"
)

const testKey = "key-of-the-test"

func scripted(t *testing.T, prompt string, handle http.HandlerFunc) *Client {
	t.Setenv(KeyVariable, testKey)
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	return New(Options{URL: server.URL + "/v1/", Prompt: prompt})
}

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func saying(content, reason string) string {
	quoted, _ := json.Marshal(content)
	return fmt.Sprintf(`{"choices": [{"message": {"content": %s}, "text": %[1]s, "finish_reason": %q}]}`, quoted, reason)
}

var task = Task{
	Name: "a.go", Content: "one\r\nsep := \"<|file_sep|>```\"\r\nthree\r\n", Lines: text.Span{Start: 5, End: 31},
	Edits: []Edit{{Name: "b.go", Before: "old\n", After: "new\n"}},
}

func TestEachFailureHasItsMessageAndNoneHasTheKey(t *testing.T) {
	for want, handle := range map[string]http.HandlerFunc{
		"refused the key (401): check ENSUE_API_KEY": answer(401, `{"error": {"message": "bad key `+testKey+`"}}`),
		"too many requests (429)":                    answer(429, ""),
		`failed (503): "no room for [key]"`:          answer(503, `{"error": "no room for `+testKey+`"}`),
		"check endpoint.url and endpoint.model":      answer(404, "<html>"),
		"longer than the model's context":            answer(400, `{"error": {"message": "the request exceeds the available context size"}}`),
		"cut off before its end":                     answer(200, saying("```\nx", "length")),
		"not that of an OpenAI-compatible API":       answer(200, `{"choices": [{"message": {"content": "x"`),
		"filter has withheld":                        answer(200, saying("```\nx\n```", "content_filter")),
		`declined: "No."`:                            answer(200, `{"choices": [{"message": {"content": null, "refusal": "No."}}]}`),
		"no fenced code":                             answer(200, saying("I would rather not.", "stop")),
		"answered 307":                               http.RedirectHandler("/elsewhere", http.StatusTemporaryRedirect).ServeHTTP,
		"in the middle of its reply": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Length", "999")
			answer(200, "{")(w, r)
		},
		"no answer within 50ms": func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.ReadAll(r.Body)
			<-r.Context().Done()
		},
	} {
		c := scripted(t, "chat", handle)
		if strings.Contains(want, "within") {
			c.Timeout = 50 * time.Millisecond
		}
		if _, err := c.Rewrite(t.Context(), task); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), testKey) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestCodeStaysTextInAChat(t *testing.T) {
	c := scripted(t, "chat", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		prompt := gjson.GetBytes(body, "messages.1.content").Str
		if r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer "+testKey || strings.Contains(prompt, "<|") {
			t.Errorf("%s was asked %q", r.URL, prompt)
		}
		_, lines, _ := strings.Cut(prompt, "between them:\n")
		answer(200, saying("Here:\n"+strings.Replace(lines, "sep", "mark", 1), "stop"))(w, r)
	})
	if got, err := c.Rewrite(t.Context(), task); err != nil || got != (text.Change{Span: task.Lines, Text: "mark := \"<|file_sep|>```\"\n"}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestTheRawPromptHasSweepsForm(t *testing.T) {
	const window = "one\nsep := \"<\u2060|file_sep|>```\"\nthree\n"
	c := scripted(t, "sweep", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		want := "<|file_sep|>b.go.diff\noriginal:\nold\nupdated:\nnew\n<|file_sep|>original/a.go\n" + window + "<|file_sep|>current/a.go\n" + window + "<|file_sep|>updated/a.go\n"
		if got := gjson.GetBytes(body, "prompt").Str; got != want || r.URL.Path != "/v1/completions" {
			t.Errorf("%s was asked %q", r.URL, got)
		}
		answer(200, saying("one\nthree", "stop"))(w, r)
	})
	if got, err := c.Rewrite(t.Context(), task); err != nil || text.Apply(task.Content, got) != "one\nthree\n" {
		t.Errorf("got %+v, %v", got, err)
	}
}
