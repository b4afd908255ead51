package policy

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

type list = []suggest.Scored

// A selection is a case of [Policy.Select]. The order in which the candidates come must not matter.
type selection struct {
	name  string
	given list
	want  []string
}

func checkSelections(t *testing.T, cases []selection) {
	t.Helper()
	in := testInput(t)
	for _, c := range cases {
		expect(t, c.name, Default().Select(in, c.given), c.want...)
		slices.Reverse(c.given)
		expect(t, c.name+", reversed", Default().Select(in, c.given), c.want...)
	}
}

func TestTheOrderOfSuggestions(t *testing.T) {
	checkSelections(t, []selection{
		{"a deduction precedes a surer guess", list{guess(1, "x", 0.9), deduction(3, "y", 0.4)},
			[]string{"3 a y", "1 b x"}},
		{"a withheld deduction does not", list{guess(3, "x", 0.4), deduction(1, "y", 0.2)},
			[]string{"3 b x", "1 a y"}},
		{"the likelier comes first", list{guess(1, "x", 0.5), guess(3, "y", 0.6)},
			[]string{"3 b y", "1 b x"}},
		{"a notice comes last", list{deduction(1, "", 1, notice("clash")), guess(3, "x", 0.4)},
			[]string{"3 b x", "1 a says clash"}},
	})
}

func TestEqualsAreOrderedFromTheCursorDownAndThenUp(t *testing.T) {
	in := testInput(t)
	in.Cursor = suggest.Place{Path: testPath, Span: lineSpan(5)}
	given := list{deduction(1, "x", 1), deduction(3, "x", 1), deduction(7, "x", 1), deduction(9, "x", 1)}
	expect(t, "from line 5", Default().Select(in, given), "7 a x", "9 a x", "3 a x", "1 a x")
}

func TestRivalsForOnePlace(t *testing.T) {
	checkSelections(t, []selection{
		{"a guess is the alternative of a deduction", list{guess(1, "x", 0.9), deduction(1, "y", 0.4)},
			[]string{"1 a y|x"}},
		{"the same text is shown once", list{guess(1, "x", 0.9), deduction(1, "x", 0.4)},
			[]string{"1 a x"}},
		{"two words of a line are two places", list{guess(1, "x", 0.9), guess(1, "y", 0.5, atArgument)},
			[]string{"1 b x", "1 b y"}},
		{"a guess waits for the deduction of its line", list{deduction(1, "x", 0.5), guess(1, "y", 0.9, atArgument)},
			[]string{"1 a x"}},
		{"a line can be inserted above a changed one", list{deduction(2, "x", 0.9), guess(2, "y", 0.5, insertion)},
			[]string{"2 a x", "2 b y\n"}},
		{"a text replaces a likelier pointer", list{guess(1, "", 0.9, jump), guess(1, "x", 0.4, from("c"))},
			[]string{"1 c x"}},
		{"a withheld text does not", list{guess(1, "", 0.9, jump), guess(1, "x", 0.2, from("c"))},
			[]string{"1 b here"}},
		{"a sure place keeps a guess off", list{deduction(1, "", 0.5, jump), guess(1, "x", 0.9)},
			[]string{"1 a here"}},
		{"an unsure place does not", list{deduction(1, "", 0.49, jump), guess(1, "x", 0.9)},
			[]string{"1 b x"}},
		{"a sure place gives way to a deduction", list{deduction(1, "", 0.9, jump), deduction(1, "x", 0.5, from("c"))},
			[]string{"1 c x"}},
		{"a source may rewrite a line and point at it", list{deduction(1, "x", 0.9), deduction(1, "", 0.6, jump)},
			[]string{"1 a x", "1 a here"}},
		{"a composition's reason beats the locator's",
			list{guess(1, "", 0.9, jump, byModel, from("locator")), guess(1, "", 0.4, jump)},
			[]string{"1 b here"}},
	})
}

func TestNotices(t *testing.T) {
	checkSelections(t, []selection{
		{"a notice and a text share a line", list{deduction(1, "", 1, notice("clash")), guess(1, "x", 0.5)},
			[]string{"1 b x", "1 a says clash"}},
		{"each message is given once",
			list{deduction(1, "", 1, notice("one")), deduction(2, "", 1, notice("one")), deduction(2, "", 1, notice("two"))},
			[]string{"1 a says one", "2 a says two"}},
	})
}

func TestVetoes(t *testing.T) {
	namesake := deduction(1, "new", 0.8, veto, from("v"), cause(1))
	with := func(c suggest.Scored) list { return list{namesake, c} }
	checkSelections(t, []selection{
		{"a veto is not shown", list{namesake}, nil},
		{"it hides a guess, however sure", with(guess(1, "new", 1)), nil},
		{"it hides a weaker deduction", with(deduction(1, "new", 0.8)), nil},
		{"it leaves a surer deduction", with(deduction(1, "new", 0.9)), []string{"1 a new"}},
		{"it leaves its own source", with(guess(1, "new", 0.5, from("v"))), []string{"1 v new"}},
		{"it hides its change among others", with(guess(1, "new(other)", 0.5, overCall)), nil},
		{"it leaves another text", with(guess(1, "other", 0.5, cause(2))), []string{"1 b other"}},
		{"it hides a guess of its cause on its line", with(guess(1, "New", 0.5, cause(1), atArgument)), nil},
		{"it hides a model's place", with(guess(1, "", 0.9, jump, byModel)), nil},
		{"it leaves another line", with(guess(2, "new", 0.5, cause(1), byModel)), []string{"2 b new"}},
	})
}

func TestMerging(t *testing.T) {
	pair := func(first, second suggest.Scored) list { return list{first, second} }
	merged, apart := []string{"1-2 a x(arg)\ny"}, []string{"1 a x", "2 a y"}
	checkSelections(t, []selection{
		{"neighbours of one group", pair(deduction(1, "x", 0.9, grouped), deduction(2, "y", 0.4, grouped)), merged},
		{"of no group", pair(deduction(1, "x", 0.9), deduction(2, "y", 0.4)), apart},
		{"shown and withheld", pair(deduction(1, "x", 0.31, grouped), deduction(2, "y", 0.29, grouped)), apart},
		{"withheld alike", pair(deduction(1, "x", 0.2, grouped), deduction(2, "y", 0.13, grouped)), merged},
		{"withheld unlike", pair(deduction(1, "x", 0.2, grouped), deduction(2, "y", 0.11, grouped)), apart},
		{"a deduction and a guess", pair(deduction(1, "x", 0.9, grouped), guess(2, "y", 0.9, grouped, from("a"))), apart},
		{"of two sources", pair(deduction(1, "x", 0.9, grouped), deduction(2, "y", 0.8, grouped, from("c"))),
			[]string{"1 a x", "2 c y"}},
		{"a line apart", pair(deduction(1, "x", 0.9, grouped), deduction(3, "y", 0.8, grouped)),
			[]string{"1 a x", "3 a y"}},
		{"places of one cause", pair(deduction(1, "", 0.9, jump), deduction(2, "", 0.8, jump)),
			[]string{"1-2 a here"}},
		{"places of two causes", pair(deduction(1, "", 0.9, jump), deduction(2, "", 0.8, jump, cause(2))),
			[]string{"1 a here", "2 a here"}},
	})
}

func TestTheSelectedTextsCanAllBeApplied(t *testing.T) {
	in := testInput(t)
	unchanged := func(*suggest.Scored) {}
	candidate := rapid.Custom(func(t *rapid.T) suggest.Scored {
		return rapid.SampledFrom([]func(int, string, float64, ...trait) suggest.Scored{deduction, guess}).Draw(t, "kind")(
			rapid.IntRange(1, 4).Draw(t, "line"),
			rapid.SampledFrom([]string{"x", "y"}).Draw(t, "text"),
			rapid.SampledFrom([]float64{0.1, 0.4, 0.9}).Draw(t, "confidence"),
			rapid.SampledFrom([]trait{unchanged, atArgument, overCall, insertion, jump, veto}).Draw(t, "shape"),
			rapid.SampledFrom([]trait{unchanged, grouped}).Draw(t, "group"),
		)
	})
	rapid.Check(t, func(t *rapid.T) {
		var changes []text.Change
		for _, c := range Default().Select(in, rapid.SliceOfN(candidate, 0, 12).Draw(t, "candidates")) {
			if c.HasText() {
				changes = append(changes, c.Change.Change)
			}
		}
		text.Sort(changes)
		if !text.Valid(testText, changes...) {
			t.Fatalf("these overlap: %+v", changes)
		}
	})
}

func TestOfTwoSourcesThatAgreeTheSurerGivesTheReason(t *testing.T) {
	liked := func(c *suggest.Scored) { c.Confidence, c.Priority = 0.9, 0.9 }
	got := Default().Select(testInput(t), list{guess(1, "x", 0.1, liked), guess(1, "x", 0.6, from("c"))})
	if len(got) != 1 || got[0].Source != "c" || got[0].Confidence != 0.9 {
		t.Errorf("got %+v", got)
	}
}

func TestTheSourceThatExpectsAGuessGivesItsReason(t *testing.T) {
	expected := func(c *suggest.Scored) { c.Features = map[string]float64{sdk.Expected: 1} }
	got := Default().Select(testInput(t), list{guess(1, "x", 0.9), guess(1, "x", 0.6, from("c"), expected)})
	if len(got) != 1 || got[0].Source != "c" {
		t.Errorf("got %+v", got)
	}
}

func TestAFairTextStandsInForAPointer(t *testing.T) {
	scored := func(exact, atPlace float64) func(*suggest.Scored) {
		return func(c *suggest.Scored) { c.Exact, c.AtPlace = exact, atPlace }
	}
	pointer := func(chance float64) suggest.Scored { return guess(1, "", chance, jump, ranked, byModel, from("c")) }
	for _, c := range []selection{
		{"a plausible text for a place on show", list{pointer(0.7), guess(1, "x", 0.35, ranked)}, []string{"1 b x"}},
		{"an implausible one", list{pointer(0.7), guess(1, "x", 0.2, ranked, scored(0.2, 0.7))}, []string{"1 c here"}},
		{"both are withheld", list{pointer(0.3), guess(1, "x", 0.1, ranked, scored(0.1, 0.3))}, []string{"1 b x"}},
		{"a wild text", list{pointer(0.3), guess(1, "x", 0.01, ranked, scored(0.01, 0.3))}, []string{"1 c here"}},
	} {
		Default().MarkTextsAtShownPlaces(c.given)
		checkSelections(t, []selection{c})
	}
}
