package text

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var sources = rapid.Map(rapid.SliceOf(rapid.SampledFrom([]string{"a", "bé", "😀", " ", "\t", "}", "\n", "\n", "\r\n"})), func(s []string) string { return strings.Join(s, "") })

func TestEachDiffLeadsThereAndBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, after := sources.Draw(t, "before"), sources.Draw(t, "after")
		for name, changes := range map[string][]Change{
			"DiffLines": DiffLines(before, after),
			"Between":   {Between(before, after)},
			"Narrow":    {Narrow(before, Change{Span{0, len(before)}, after})},
		} {
			if !Valid(before, changes...) || Apply(before, changes...) != after || Apply(after, Invert(before, changes)...) != before {
				t.Fatalf("%s gives %+v", name, changes)
			}
		}
	})
}

func TestLowerParts(t *testing.T) {
	for name, want := range map[string]string{"getHTTPSize": "get http size", "MAX_SIZE": "max size", "--max-size": "max size", "größeÄndern": "größe ändern"} {
		if got := strings.Join(LowerParts(name), " "); got != want {
			t.Errorf("%s has the parts %q", name, got)
		}
	}
}

func TestRelist(t *testing.T) {
	for _, c := range []struct{ list, order, want string }{
		{"()", "x", "(x)"},
		{"(a, b)", "b x a", "(b, x, a)"},
		{"(a,b)", "a b x", "(a,b, x)"},
		{"(\n\ta,\n\tb,\n)", "a x b", "(\n\ta,\n\tx,\n\tb,\n)"},
		{"(\n\ta,\n\tb,\n)", "b", "(\n\tb,\n)"},
		{"(a, b,\n  c)", "a c", "(a,\n  c)"},
		{"(\n\ta, // 1\n\tb,\n)", "x a b", "(\n\tx,\n\ta, // 1\n\tb,\n)"},
		{"(\n\ta, // 1\n\tb,\n)", "b a", "refused"},
		{"(\n\ta,\n\tb, // 2\n)", "a b x", "refused"},
	} {
		var names []string
		var spans []Span
		for _, token := range LexAll(c.list) {
			if IsName(token.Text) {
				names, spans = append(names, token.Text), append(spans, token.Span())
			}
		}
		var items []Item
		for name := range strings.FieldsSeq(c.order) {
			items = append(items, Item{name, slices.Index(names, name)})
		}
		got := "refused"
		if change, ok := Relist(c.list, Span{0, len(c.list)}.Inside(), spans, items); ok {
			got = Apply(c.list, change)
		}
		if got != c.want {
			t.Errorf("%q as %s: got %q, want %q", c.list, c.order, got, c.want)
		}
	}
}
