package typist_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/ensue-lsp/ensue/models/typist"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// screens returns each state's text, with a bar at the cursor.
func screens(person *typist.Typist) []string {
	var all []string
	for state := range person.All() {
		all = append(all, state.Text[:state.Cursor]+"|"+state.Text[state.Cursor:])
	}
	return all
}

func TestHabits(t *testing.T) {
	const call = "\tadd(cart, price, 1)\n"
	for _, test := range []struct {
		name, before, after string
		habits              typist.Habits
		want                []string
	}{
		{
			name: "a new line is opened and indented first", before: "a\n", after: "\tb\na\n",
			want: []string{"\t|\na\n", "\tb|\na\n"},
		},
		{
			name: "brackets are closed and stepped over", before: "f\n", after: "f(x);\n",
			habits: typist.Habits{ClosesBrackets: true},
			want:   []string{"f(|)\n", "f(x|)\n", "f(x)|\n", "f(x);|\n"},
		},
		{
			name: "a line break splits a pair", before: "f\r\n", after: "f{\r\n\tx\r\n}\r\n",
			habits: typist.Habits{ClosesBrackets: true, SplitsBrackets: true},
			want:   []string{"f{|}\r\n", "f{\r\n\t|\r\n}\r\n", "f{\r\n\tx|\r\n}\r\n"},
		},
		{
			name: "a word is changed at its end", before: "größe = 1\n", after: "gröx = 1\n",
			habits: typist.Habits{EditsWords: 1, Backspaces: 1},
			want:   []string{"größ| = 1\n", "grö| = 1\n", "gröx| = 1\n"},
		},
		{
			name: "a line is retyped", before: "a+b+c\n", after: "x+b+y\n",
			habits: typist.Habits{Retypes: 1},
			want:   []string{"|\n", "x|\n", "x+|\n", "x+b|\n", "x+b+|\n", "x+b+y|\n"},
		},
		{
			name: "a similar line is pasted and adapted", before: call, after: call + "\tadd(cart, price, 2)\n",
			habits: typist.Habits{Pastes: 1},
			want:   []string{call + call + "|", call + "\tadd(cart, price, |)\n", call + "\tadd(cart, price, 2|)\n"},
		},
		{
			name: "lines are commented out at once", before: "a\nb\n", after: "// a\n// b\n",
			want: []string{"// a\n// b\n|"},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := screens(typist.New(test.before, test.after, 1, test.habits)); !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestTyposAreCorrected(t *testing.T) {
	person := typist.New("", "total\n", 1, typist.Habits{Typos: 1})
	typos := 0
	for state := range person.All() {
		if state.Action == typist.Typo {
			typos++
		}
		if !state.Mistyped && !strings.HasPrefix("total", state.Text[:state.Cursor]) {
			t.Errorf("%q is not marked as mistyped", state.Text)
		}
	}
	if typos == 0 || person.Text() != "total\n" {
		t.Errorf("got %q after %d typos", person.Text(), typos)
	}
}

func TestTypingGoesOnAfterAnAccept(t *testing.T) {
	person := typist.New("", "sum(a, b)\n", 1, typist.Habits{})
	typed := ""
	for state := range person.Make(0) {
		typed += state.Change.Text
		if state.Text == "s\n" {
			person.Accept(0, text.Change{Span: text.Span{Start: 1, End: 1}, Text: "um(a, "})
		}
	}
	if typed != "\nsb)" || person.Text() != "sum(a, b)\n" {
		t.Errorf("typed %q to get %q", typed, person.Text())
	}
}

func TestAnyChangeIsMade(t *testing.T) {
	units := []string{"total", "totals", "größe", " ", "\t", "\n", "\n", "\r\n", "(", ")", "{", "}", `"`, ",", "// "}
	source := rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(units), 0, 40).Draw(t, "units"), "")
	})
	rapid.Check(t, func(t *rapid.T) {
		shared := source.Draw(t, "shared")
		before, after := source.Draw(t, "before")+shared, source.Draw(t, "top")+shared+source.Draw(t, "bottom")
		seed := rapid.Uint64().Draw(t, "seed")
		person := typist.New(before, after, seed, typist.RandomHabits(seed))

		present, finished := before, 0
		for state := range person.All() {
			present = text.Apply(present, state.Change)
			if present != state.Text || !utf8.ValidString(present[:state.Cursor]) {
				t.Fatalf("the change leads to %q, but the state is %+v", present, state)
			}
			if state.Finished {
				finished++
			}
		}
		if present != after || finished != len(person.Hunks()) {
			t.Fatalf("got %q with %d of %d hunks finished", present, finished, len(person.Hunks()))
		}
		again := func() []string { return screens(typist.New(before, after, seed, typist.RandomHabits(seed))) }
		if first := again(); !slices.Equal(first, again()) {
			t.Fatal("one seed gave two sequences")
		}
	})
}
