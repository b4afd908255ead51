package label

import (
	"slices"
	"testing"

	"github.com/ensue-lsp/ensue/languages/java"
	"github.com/ensue-lsp/ensue/languages/python"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

func TestAFragmentIsReadByTheMarksOfItsLanguage(t *testing.T) {
	lisp := &sdk.Language{Conventions: sdk.Conventions{
		LineComments: []string{";"}, BlockComments: []sdk.BlockComment{{Open: "#|", Close: "|#"}}, Quotes: `"`,
	}}
	for _, c := range []struct {
		language *sdk.Language
		fragment string
		comments []string
	}{
		{&sdk.Language{}, "a = b // c\n# d\n", []string{"// c", "# d"}},
		{&python.Adapter.Language, "half = n // 2 #why\nurl = 'a #b'\n", []string{"#why"}},
		{&java.Adapter.Language, " * ends\r\n */\r\nint a; /* b */ // c\n", []string{"* ends", "*/", "/* b */", "// c"}},
		{lisp, "(f 'a \" ;b\") ; it's\n#| two\nlines |#", []string{"; it's", "#| two lines |#"}},
	} {
		var got []string
		for _, token := range plainTokens(&sdk.File{Path: "a.code", Text: c.fragment, Language: c.language}) {
			if token.Kind == sdk.Comment {
				got = append(got, text.Squeeze(token.In(c.fragment)))
			}
		}
		if !slices.Equal(got, c.comments) {
			t.Errorf("%q has the comments %q", c.fragment, got)
		}
	}
}
