package relay

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"github.com/ensue-lsp/ensue/core/jsonrpc"
)

func seeded(t *testing.T, seeds int, test func(*testing.T, *rand.Rand)) {
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { test(t, rand.New(rand.NewPCG(seed, 8))) })
	}
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func scribble(random *rand.Rand, pieces ...string) (s string) {
	for range random.IntN(5) {
		s += pick(random, pieces...)
	}
	return s
}

func TestRandomTrafficArrivesAsItWasSent(t *testing.T) {
	seeded(t, 4, func(t *testing.T, random *rand.Rand) {
		r := newRig(t, "scripted")
		r.greet(usualEditor, usualServer)
		methods := []string{
			"textDocument/didOpen", "textDocument/didChange", "textDocument/didSave", "textDocument/didClose", "textDocument/hover", "textDocument/rename",
			"textDocument/publishDiagnostics", "textDocument/diagnostic", "workspace/applyEdit", "workspace/didChangeWatchedFiles", "$/cancelRequest", "x/unknown",
		}
		frame := func() string {
			uri := pick(random, r.uri("é.txt"), r.uri("gone/x.txt"), "untitled:1", "")
			value := pick(random, `null`, `[]`, `7`, `{"id":1}`, `{"uri":"`+uri+`","diagnostics":[{"range":7},1]}`, `{"edit":{"changes":{"`+uri+`":[{}]}}}`,
				fmt.Sprintf(`{"textDocument":{"uri":%q,"version":%d,"text":" "},"contentChanges":[{"range":%s,"text":" "}]}`, uri, random.IntN(9), span(random.IntN(3)-1, 4, 2)),
				`"`+strings.Repeat("😀", random.IntN(40_000))+`"`, strings.Repeat("[", 50_000)+strings.Repeat("]", 50_000))
			id := pick(random, `1`, `"1"`, `null`, `9007199254740993`, `"\u0061"`)
			body := pick(random, fmt.Sprintf(`{"method":%q,"params":%s}`, pick(random, methods...), value), fmt.Sprintf(`{"params":%s , "id":%s,"method":%q}`, value, id, pick(random, methods...)),
				fmt.Sprintf(`{"id":%s,"result":%s}`, id, value), fmt.Sprintf(`{"error":%s,"id":%s}`, value, id))
			if random.IntN(10) == 0 {
				body = body[:random.IntN(len(body))]
			}
			return pick(random, "", "", "Content-Type: x\r\n", "stray output\n") + jsonrpc.Frame(body)
		}
		var sent [2]string
		peers := [2]*peer{r.editor, r.server}
		for range 300 {
			from, bytes := random.IntN(2), frame()
			cut := random.IntN(len(bytes))
			peers[from].write(bytes[:cut])
			peers[from].write(bytes[cut:])
			sent[from] += bytes
		}
		for from, want := range sent {
			for want != "" {
				m := peers[1-from].next()
				if !strings.HasPrefix(want, m.Header+m.Body) {
					t.Fatalf("%.200q came for %.200q", m.Header+m.Body, want)
				}
				want = want[len(m.Header)+len(m.Body):]
			}
		}
	})
}

// A sheet is an editor's buffer, with arithmetic of its own.
type sheet struct {
	encoding string
	runes    []rune
}

func (s sheet) position(at int) string {
	line, start := 0, 0
	for i, r := range s.runes[:at] {
		if r == '\n' || r == '\r' && (i+1 == len(s.runes) || s.runes[i+1] != '\n') {
			line, start = line+1, i+1
		}
	}
	before := s.runes[start:at]
	column := map[string]int{"utf-8": len(string(before)), "utf-16": len(utf16.Encode(before)), "utf-32": len(before)}[s.encoding]
	return fmt.Sprintf(`{"line":%d,"character":%d}`, line, column)
}

func (s sheet) between(from, to int) string {
	return fmt.Sprintf(`{"start":%s,"end":%s}`, s.position(from), s.position(to))
}

// replace returns the event for a change, which it makes.
func (s *sheet) replace(from, to int, with string) string {
	event := fmt.Sprintf(`{"range":%s,"text":%s}`, s.between(from, to), jsonrpc.Encode(with))
	s.runes = slices.Concat(s.runes[:from], []rune(with), s.runes[to:])
	return event
}

// whole moves an offset out of the middle of a CRLF.
func (s sheet) whole(at int) int {
	if at = min(at, len(s.runes)); at > 0 && at < len(s.runes) && s.runes[at-1] == '\r' && s.runes[at] == '\n' {
		return at + 1
	}
	return at
}

func (r *rig) changed(name string, version int, events ...string) {
	r.editor.sendf(`{"method":"textDocument/didChange","params":{"textDocument":{"uri":%q,"version":%d},"contentChanges":[%s]}}`, r.uri(name), version, strings.Join(events, ","))
}

func inEachEncoding(t *testing.T, test func(t *testing.T, random *rand.Rand, encoding string)) {
	for _, encoding := range []string{"utf-8", "utf-16", "utf-32"} {
		t.Run(encoding, func(t *testing.T) { seeded(t, 2, func(t *testing.T, random *rand.Rand) { test(t, random, encoding) }) })
	}
}

// A server that takes only whole texts is sent the mirror.
func TestTheMirrorIsTheEditorsBuffer(t *testing.T) {
	inEachEncoding(t, func(t *testing.T, random *rand.Rand, encoding string) {
		r, s := newRig(t, "scripted"), sheet{encoding: encoding}
		r.greet(usualEditor, fmt.Sprintf(`{"textDocumentSync":1,"positionEncoding":%q}`, encoding))
		r.open(r.uri("notes.txt"), "")
		for version := 2; version < 300; version++ {
			var events []string
			for range 1 + random.IntN(3) {
				from := s.whole(random.IntN(len(s.runes) + 1))
				events = append(events, s.replace(from, s.whole(from+random.IntN(4)), scribble(random, "a", "bc", "é", "語", "😀", "\t", "\n", "\r\n", "\r")))
			}
			r.changed("notes.txt", version, events...)
			if got := r.server.until("didChange").Get("params.contentChanges.0.text").Str; got != string(s.runes) {
				t.Fatalf("after %s the mirror is %q, and the buffer %q", events, got, string(s.runes))
			}
		}
	})
}

func TestWhatIsOnShowFitsTheText(t *testing.T) {
	inEachEncoding(t, func(t *testing.T, random *rand.Rand, encoding string) {
		r := newRig(t, "scripted")
		s := sheet{encoding, []rune("package p\r\n" + strings.Repeat("\r\nvar _ = /* é */ Total() + /* 😀 */ Total()\r\n", 2))}
		r.greet(usualEditor, fmt.Sprintf(`{"textDocumentSync":2,"positionEncoding":%q}`, encoding))
		r.open(r.uri("b.go"), string(s.runes))
		r.rename()
		versions, checked := map[int64]sheet{1: s}, 0
		covered := func(where gjson.Result, version int64) string {
			was, offsets := versions[version], map[string]int{}
			for at := range was.runes {
				offsets[was.position(at)] = at
			}
			from, starts := offsets[where.Get("start").Raw]
			to, ends := offsets[where.Get("end").Raw]
			if checked++; !starts || !ends || !strings.Contains(string(was.runes[from:to]), "Total") {
				t.Fatalf("%s has no use of the name in version %d, %q", where.Raw, version, string(was.runes))
			}
			return string(was.runes[from:to])
		}
		for version := 2; version < 40; version++ {
			var comments []int
			for at, c := range s.runes {
				if c == '*' && s.runes[at-1] == '/' {
					comments = append(comments, at+2)
				}
			}
			at := pick(random, comments...)
			r.changed("b.go", version, s.replace(at, at, scribble(random, "x", "語", "😀", " ", "\r\n")+"\r\n\r\n"))
			if versions[int64(version)] = s; random.IntN(3) > 0 {
				continue
			}
			r.editor.sendf(`{"id":"mine","method":%q}`, MethodSuggest)
			for answered := false; !answered; {
				m := r.editor.next()
				for _, d := range m.Get(`params.diagnostics.#(code=="rename")#.range`).Array() {
					covered(d, m.Get("params.version").Int())
				}
				for _, suggestion := range m.Get(`result.suggestions.#(source=="rename")#`).Array() {
					equal(t, "the version", suggestion.Get("version").Int(), int64(version))
					equal(t, "the new text", suggestion.Get("newText").Str, strings.ReplaceAll(covered(suggestion.Get("range"), int64(version)), "Total", "Sum"))
				}
				answered = m.IsReply()
			}
		}
		equal(t, "anything was shown", checked > 0, true)
	})
}
