package endpoint

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// recording returns a client whose server gives one reply, and the last request that it got.
func recording(t *testing.T, prompt string, reply http.HandlerFunc) (*Client, *gjson.Result) {
	var request gjson.Result
	return scripted(t, prompt, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		request = gjson.ParseBytes(body)
		reply(w, r)
	}), &request
}

func numberedLines(first, last int) string {
	var lines strings.Builder
	for i := first; i <= last; i++ {
		fmt.Fprintf(&lines, "line%d = call(%d)\n", i, i)
	}
	return lines.String()
}

func taskAt(content, part string, edits ...Edit) Task {
	at := strings.Index(content, part)
	lines := text.WholeLines(content, text.Span{Start: at, End: at + len(part)})
	return Task{Name: "a.py", Content: content, Lines: lines, Edits: edits}
}

func TestEachRawPromptHasItsModelsForm(t *testing.T) {
	const content = "def sum():\r\n    pass\r\nif x:\r\n    total()\r\n"
	const updated = "def sum():\n    return 0\nif x:\n    sum()\n"
	task := taskAt(content, "total",
		Edit{
			Name: "a.py", Before: "def total():\r\n", After: "def sum():\r\n",
			SameFile: true, Span: text.Span{End: 12},
		},
		Edit{Name: "b.py", After: "new\n", Age: 1},
	)
	for prompt, c := range map[string]struct{ want, reply string }{
		"sweep": {
			"<|file_sep|>b.py.diff\noriginal:\nupdated:\nnew\n" +
				"<|file_sep|>a.py.diff\noriginal:\ndef total():\nupdated:\ndef sum():\n" +
				"<|file_sep|>original/a.py\ndef total():\n    pass\nif x:\n    total()\n" +
				"<|file_sep|>current/a.py\ndef sum():\n    pass\nif x:\n    total()\n" +
				"<|file_sep|>updated/a.py\n",
			updated + "<|file_sep|>more",
		},
		"zeta": {
			"### Instruction:\n" + zetaBrief + "\n\n### User Edits:\n\n" +
				"User edited \"b.py\":\n```diff\n@@ -1,0 +1,1 @@\n+new\n```\n\n" +
				"User edited \"a.py\":\n```diff\n@@ -1,1 +1,1 @@\n-def total():\n+def sum():\n```\n\n" +
				"### User Excerpt:\n\n```a.py\n<|start_of_file|>\n<|editable_region_start|>\n" +
				"def sum():\n    pass\nif x:\n    <|user_cursor_is_here|>total()\n" +
				"<|editable_region_end|>\n```\n\n### Response:\n",
			"```a.py\n<|start_of_file|>\n<|editable_region_start|>\n" + updated + "<|editable_region_end|>\n```",
		},
		"zeta2": {
			"<[fim-suffix]>\n<[fim-prefix]><filename>edit_history\n" +
				"--- a/b.py\n+++ b/b.py\n@@ -1,0 +1,1 @@\n+new\n\n" +
				"--- a/a.py\n+++ b/a.py\n@@ -1,1 +1,1 @@\n-def total():\n+def sum():\n\n" +
				"<filename>a.py\n<<<<<<< CURRENT\ndef sum():\n    pass\nif x:\n    <|user_cursor|>total()\n" +
				"=======\n<[fim-middle]>",
			strings.Replace(updated, "return", "return<|user_cursor|>", 1) + ">>>>>>> UPDATED\n",
		},
	} {
		client, request := recording(t, prompt, answer(200, saying(c.reply, "stop")))
		got, err := client.Rewrite(t.Context(), task)
		if err != nil || text.Apply(content, got) != updated {
			t.Errorf("%s: got %+v, %v", prompt, got, err)
		}
		if sent := request.Get("prompt").Str; sent != c.want {
			t.Errorf("%s: sent\n%s\nwant\n%s", prompt, sent, c.want)
		}
	}
}

func TestSweepsWindowGrowsToHoldTheLastEdit(t *testing.T) {
	content := numberedLines(1, 40)
	written := numberedLines(8, 11)
	edit := Edit{Name: "a.py", Before: "gone\n", After: written, SameFile: true, Span: taskAt(content, written).Lines}
	client, request := recording(t, "sweep", answer(200, saying(numberedLines(8, 30), "stop")))
	got, err := client.Rewrite(t.Context(), taskAt(content, "line20", edit))
	if err != nil || text.Apply(content, got) != content {
		t.Errorf("got %+v, %v", got, err)
	}
	if sent := request.Get("prompt").Str; !strings.Contains(sent, "original/a.py\ngone\n"+numberedLines(12, 30)+"<|") {
		t.Errorf("sent %s", sent)
	}
}

func TestMarkersInCodeStayTextAndComeBack(t *testing.T) {
	markers := []string{
		"<|file_sep|>", "<|editable_region_end|>", "<[fim-middle]>", "<filename>", "<fim_prefix>", "<｜fim▁hole｜>",
		"<MID>", "[SUFFIX]", "### Response:", "```",
		"<<<<<<< CURRENT", "=======", ">>>>>>> UPDATED", "<" + joiner + "b>",
	}
	code := strings.Join(markers, "\n") + "\n"
	for prompt, structure := range map[string][]string{
		"sweep": markers[:8], "zeta": markers[:10], "zeta2": append(markers[:8:8], markers[10:13]...),
	} {
		promptFor := func(s string) string {
			task := Task{Name: s, Content: s, Intent: s, Edits: []Edit{{Name: s, Before: s, After: s}}}
			return "\n" + formats[prompt](task, text.Span{End: len(s)}).prompt
		}
		for _, marker := range structure {
			if marker == "```" || marker == "=======" { // these mean something only as a line
				marker = "\n" + marker + "\n"
			}
			got, want := strings.Count(promptFor(code), marker), strings.Count(promptFor("x\n"), marker)
			if got != want {
				t.Errorf("%s: %q stands %d times, want %d", prompt, marker, got, want)
			}
		}
	}
	if got := restore(disarm(zeta2Structure, disarm(zetaStructure, Inert(code)))); got != code {
		t.Errorf("a copy reads %q", got)
	}
}

func TestAReplyThatIsNoEditOfItsWindowIsRefused(t *testing.T) {
	task := taskAt(numberedLines(1, 40), "line20")
	for name, c := range map[string]struct {
		reply string
		isOK  bool
	}{
		"the first and last lines change": {"first()\n" + numberedLines(11, 29) + "last()\n", true},
		"a block goes":                    {numberedLines(10, 17) + numberedLines(23, 30), true},
		"it stops early":                  {numberedLines(10, 24), false},
		"it is prose":                     {strings.Repeat("Sure, here it is.\n", 21), false},
	} {
		client, _ := recording(t, "sweep", answer(200, saying(c.reply, "stop")))
		if _, err := client.Rewrite(t.Context(), task); (err == nil) != c.isOK {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestAPromptStaysInsideTheContext(t *testing.T) {
	content := numberedLines(1, 300)
	edit := Edit{Name: "b.py", Before: numberedLines(1, 2), After: numberedLines(3, 4)}
	for prompt := range formats {
		client, request := recording(t, prompt, answer(500, ""))
		client.Context = 600
		_, _ = client.Rewrite(t.Context(), taskAt(content, "line150", edit, edit, edit, edit))
		sent := request.Get("prompt").Str + request.Get("messages.0.content").Str + request.Get("messages.1.content").Str
		needed := estimateTokens(sent) + int(request.Get("max_tokens").Int())
		if needed > 600 || !strings.Contains(sent, "line150") || !strings.Contains(sent, "line3 ") {
			t.Errorf("%s: %d tokens for %s", prompt, needed, sent)
		}

		*request = gjson.Result{}
		_, err := client.Rewrite(t.Context(), taskAt(content, numberedLines(100, 200)))
		if !errors.Is(err, ErrOverflow) || !strings.Contains(err.Error(), "endpoint.context") || request.Exists() {
			t.Errorf("%s: lines that cannot fit gave %v", prompt, err)
		}
	}
}

func TestWithoutAContextLongLinesAreSentAndACutIsNoticed(t *testing.T) {
	content := numberedLines(1000, 1400)
	for counted, want := range map[int]error{5000: nil, defaultContext: ErrOverflow} {
		const reply = `{"choices": [{"message": {"content": %q}}], "usage": {"prompt_tokens": %d}}`
		client, _ := recording(t, "chat", answer(200, fmt.Sprintf(reply, "```\nx\n```", counted)))
		if _, err := client.Rewrite(t.Context(), taskAt(content, content)); !errors.Is(err, want) {
			t.Errorf("%d tokens were counted: %v", counted, err)
		}
	}
}

func TestTheLengthOfAReplyIsASetting(t *testing.T) {
	client, request := recording(t, "chat", answer(200, saying("```\nx\n```", "stop")))
	client.ReplyTokens = 9000
	if _, err := client.Rewrite(t.Context(), task); err != nil || request.Get("max_tokens").Int() != 9000 {
		t.Errorf("%v after %s", err, request)
	}
	if err := client.Check(t.Context()); err != nil || request.Get("max_tokens").Int() != 1 {
		t.Errorf("%v after %s", err, request)
	}
}
