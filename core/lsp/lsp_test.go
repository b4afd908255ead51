package lsp

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

func FuzzPositionsLeadBackAndAnyRangeFits(f *testing.F) {
	f.Add("é😀\r\nb\rc\r\r\n", `[{"range":{"start":{"line":0,"character":2},"end":{"line":9,"character":-1}},"text":"x"},7]`)
	f.Fuzz(func(t *testing.T, content, changes string) {
		if !utf8.ValidString(content) {
			return
		}
		for _, e := range []Encoding{UTF8, UTF16, UTF32, {CRIsText: true}} {
			m := e.Map(content)
			for at := range content + " " {
				position, _ := json.Marshal(m.Position(at))
				if got := m.Offset(gjson.ParseBytes(position)); got != at && !strings.HasPrefix(content[got:], "\r\n") {
					t.Fatalf("in %v, %d leads to %s and back to %d", e, at, position, got)
				}
			}
			if span := m.Span(gjson.Get(changes, "0.range")); !span.Fits(content) {
				t.Fatalf("in %v the span is %v", e, span)
			}
			e.Edited(content, gjson.Parse(changes))
		}
	})
}
