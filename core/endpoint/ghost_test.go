package endpoint

import (
	"fmt"
	"io"
	"math"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/ensue-lsp/ensue/plugins/text"
)

func events(chunks ...string) http.HandlerFunc {
	return answer(200, "data: "+strings.Join(append(chunks, "[DONE]"), "\r\n\r\ndata: ")+"\n\n")
}

func gapAt(marked string, edits ...Edit) Gap {
	before, after, _ := strings.Cut(marked, "‸")
	return Gap{Name: "a.py", Content: before + after, Cursor: len(before), Edits: edits}
}

func fill(t *testing.T, c *Client, style string, gap Gap) (last Draft, err error) {
	err = c.Fill(t.Context(), style, gap, func(d Draft) bool {
		last = d
		return true
	})
	return last, err
}

func TestEachStyleSendsItsFields(t *testing.T) {
	gap := gapAt("a = '<|fim_middle|>'\r\nb = ‸\r\nc\r\n",
		Edit{Name: "a.py", After: "a = '<|fim_middle|>'\r\n", SameFile: true, Span: text.Span{End: 22}},
		Edit{Name: "new.py", After: "two\n"},
		Edit{Name: "old.py", After: "one\n"},
	)
	const before = "a = '<" + joiner + "|fim_middle|>'\nb ="
	const header = "old.py\none\n\nnew.py\ntwo\n\na.py\n"
	for style, want := range map[string][]string{
		Infill: {"/infill", before + " ", "\nc\n", `["old.py","new.py"]`},
		Suffix: {"/v1/completions", header + before + " ", "\nc\n", ""},
		Prefix: {"/v1/completions", header + before, "", ""},
	} {
		c := scripted(t, "", func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			field := gjson.ParseBytes(body).Get
			got := []string{
				r.URL.Path, field("prompt").Str + field("input_prefix").Str,
				field("suffix").Str + field("input_suffix").Str, field("input_extra.#.filename").Raw,
			}
			if !slices.Equal(got, want) || field("max_tokens").Int()+field("n_predict").Int() != 20 {
				t.Errorf("%s sent %s", style, body)
			}
			answer(200, saying(" 2", "stop"))(w, r)
		})
		c.GhostTokens = 20
		wantText := map[bool]string{true: "2", false: " 2"}[style == Prefix]
		if got, err := fill(t, c, style, gap); err != nil || got.Text != wantText || !got.Ended || got.Scored {
			t.Errorf("%s gave %+v, %v", style, got, err)
		}
	}
}

func TestProbabilitiesAreReadInEachServersForm(t *testing.T) {
	half := math.Log(0.5)
	for server, chunk := range map[string]string{
		"vLLM":      `{"choices": [{"text": %q, "logprobs": {"tokens": [%[1]q], "token_logprobs": [%v]}}]}`,
		"llama.cpp": `{"choices": [{"text": %q, "logprobs": {"content": [{"token": %[1]q, "logprob": %v}]}}]}`,
		"infill":    `{"content": %q, "completion_probabilities": [{"token": %[1]q, "logprob": %v}]}`,
		"bytes":     `{"choices": [{"text": %q, "logprobs": {"tokens": ["bytes:\\xc3"], "token_logprobs": [%v]}}]}`,
	} {
		c := scripted(t, "", events(fmt.Sprintf(chunk, "grö", half), fmt.Sprintf(chunk, "ße", half)))
		got, err := fill(t, c, Suffix, gapAt("‸"))
		if err != nil || got.Text != "größe" || got.Ended || got.Probability(1) != 0.5 || got.Probability(5) != 0.25 {
			t.Errorf("%s gave %+v, %v", server, got, err)
		}
		if rest, agrees := got.After("grö"); !agrees || rest.Text != "ße" || rest.Probability(3) != 0.5 {
			t.Errorf("%s leaves %+v", server, rest)
		}
	}
}

func TestADraftEndsBeforeWhatIsNoText(t *testing.T) {
	for reply, want := range map[string]string{
		" f(x)<|endoftext|>more": "f(x)", " f(x)\x1b[2J": "f(x)", " a\r\nb": "a\nb", " a\u202eb": "a",
		" '<" + joiner + "|a|>'": "'<|a|>'", "no space": "",
	} {
		c := scripted(t, "", answer(200, saying(reply, "length")))
		if got, err := fill(t, c, Prefix, gapAt("x = ‸")); err != nil || got.Text != want {
			t.Errorf("%q gave %q, %v", reply, got.Text, err)
		}
	}
}

func TestFailuresOfAStreamHaveTheirMessages(t *testing.T) {
	for want, handle := range map[string]http.HandlerFunc{
		`reply: "no room for [key]"`: events(`{"content": "a"}`, `{"error": {"message": "no room for `+testKey+`"}}`),
		"not that of an OpenAI":      answer(200, "<html>"),
		"failed (500)":               answer(500, ""),
	} {
		if _, err := fill(t, scripted(t, "", handle), Infill, gapAt("‸")); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestTheWindowsStartMovesInLargeSteps(t *testing.T) {
	const tokens = 1000
	content := numberedLines(1, 400)
	previous, moves := "", 0
	for cursor := range len(content) {
		p, fits := promptFor(Gap{Name: "a.py", Content: content, Cursor: cursor}, tokens, true)
		size := estimateTokens(p.plainPrefix() + p.suffix)
		if !fits || size > tokens || cursor > 2000 && size < tokens/4 || !strings.HasSuffix(content[:cursor], p.prefix) {
			t.Fatalf("at %d the prompt has %d tokens", cursor, size)
		}
		if !strings.HasPrefix(p.prefix, previous) {
			moves++
		}
		previous = p.prefix
	}
	if moves == 0 || moves > 20 {
		t.Errorf("the start moved %d times in %d keys", moves, len(content))
	}
	if _, fits := promptFor(gapAt(strings.Repeat("1,", tokens)+"‸"), tokens, true); fits {
		t.Error("a line that is longer than the context fits")
	}
}

func TestTheStyleIsFoundWithASample(t *testing.T) {
	completes, chats := answer(200, saying(" height)", "length")), answer(200, saying("It looks like you", "length"))
	missing, noInsert := answer(404, ""), answer(400, `{"error": {"message": "m does not support insert"}}`)
	noInfill := answer(501, `{"error": {"message": "Infill is not supported by this model"}}`)
	for name, c := range map[string]struct {
		infill, suffix, prefix http.HandlerFunc
		nearby, remote         string // "" for an error
	}{
		"llama.cpp":             {events(`{"content": " height"}`), completes, completes, Infill, Infill},
		"llama.cpp, base model": {noInfill, completes, completes, Prefix, Prefix},
		"Ollama, code model":    {missing, completes, chats, Suffix, Off},
		"Ollama, chat model":    {missing, noInsert, chats, Off, Off},
		"vLLM":                  {missing, noInsert, completes, Prefix, Off},
		"gateway to a chat":     {answer(200, "<html>"), chats, chats, Off, Off},
		"chat only":             {missing, missing, missing, Off, Off},
		"loading":               {answer(503, ""), missing, missing, "", ""},
		"refusing":              {answer(403, ""), missing, missing, "", Off},
	} {
		client := scripted(t, "", func(w http.ResponseWriter, r *http.Request) {
			switch body, _ := io.ReadAll(r.Body); {
			case r.URL.Path == "/infill":
				c.infill(w, r)
			case gjson.GetBytes(body, "suffix").Exists():
				c.suffix(w, r)
			default:
				c.prefix(w, r)
			}
		})
		for nearby, want := range map[bool]string{true: c.nearby, false: c.remote} {
			if got, err := client.detect(t.Context(), nearby); got != want || (err != nil) != (want == "") {
				t.Errorf("%s, nearby %v: got %q, %v", name, nearby, got, err)
			}
		}
	}
}

func TestOnlyAPrivateAddressIsNearby(t *testing.T) {
	for host, want := range map[string]bool{
		"LOCALHOST:8080": true, "[::1]:1": true, "192.168.1.9": true, "box.local": true,
		"api.example.com": false, "localhost.example.com": false, "203.0.113.9": false,
	} {
		if isNearby("http://"+host+"/v1") != want {
			t.Errorf("%s: want %v", host, want)
		}
	}
}
