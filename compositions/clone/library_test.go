package clone

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

func TestAPageOfAChangedTextIsThatOfTheWholeText(t *testing.T) {
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{"a", "bé", " ", "\n", "\r\n", "=", "(", "\t"}))
	rapid.Check(t, func(t *rapid.T) {
		l := openLibrary()
		for range 3 {
			content := strings.Join(pieces.Draw(t, "text"), "")
			p := l.pageOf(&sdk.File{Path: "a.go", Text: content, Language: &sdk.Language{}})
			tokens := text.LexAll(content)
			if !slices.Equal(p.textsOf(p.numbers), text.Texts(tokens)) {
				t.Fatalf("got the tokens %q", p.textsOf(p.numbers))
			}
			lines := map[string][]int{}
			for i, token := range tokens {
				if p.token(i).Start != token.Start {
					t.Fatalf("token %d is at %v", i, p.token(i))
				}
				lines[token.Text] = append(lines[token.Text], text.LineNumber(content, token.Start)-1)
			}
			for token, want := range lines {
				if got := p.holding([]string{token}); !slices.Equal(got, slices.Compact(want)) {
					t.Fatalf("%q is on the lines %v", token, got)
				}
			}
		}
	})
}

func TestSpellingsAreThoseOfThePresentText(t *testing.T) {
	l := openLibrary()
	for _, content := range []string{"maxSize", "a MAX_SIZE", "minSize", "maxSize"} {
		p := l.pageOf(&sdk.File{Path: "a.go", Text: content, Language: &sdk.Language{}})
		for _, parts := range [][]string{{"max", "size"}, {"maxsize"}, {"min"}, {"max", "size"}} {
			if got, want := p.spellings(parts), p.findSpellings(parts); !slices.Equal(got, want) {
				t.Errorf("%q in %q: got %v, want %v", parts, content, got, want)
			}
		}
	}
}
