package draft

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const cart = "func total(items []Item) int {\n\tsum := count(items)\n\treturn sum\n}\n"

func sourceOf(t *testing.T, content string) *Source {
	t.Helper()
	edit := Edit{Edit: sdk.Edit{Before: "n := count(all)\n", After: "n := count(all, taxRate)\n"}}
	s, err := Read(Task{Content: content, Lines: text.LineAt(content, strings.Index(content, "sum")), Edits: []Edit{edit}})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// taught returns a decoder that has learned some texts by heart, from the rows that training gets, and a count of its calls.
func taught(s *Source, texts []Text) (Decoder, *int) {
	outputs, totals, calls := map[string][]float32{}, map[string]float32{}, 0
	for _, t := range texts {
		for record := range slices.Chunk(s.Steps(t.Text, 100), StepWidth+LabelWidth) {
			row, label := string(record[:StepWidth]), record[StepWidth:]
			if outputs[row] == nil {
				outputs[row] = make([]float32, StepOutputs)
			}
			number := func(i int) int { return int(binary.LittleEndian.Uint16(label[2*i:])) }
			id, first, firstOfStem, styleSet, gapSet := number(0), number(1), number(2), number(3), number(4)
			at := outWrite + id
			if first > 0 {
				at = outCopy + first
			} else if styleSet > 0 {
				at = outRestyle + firstOfStem
			}
			outputs[row][at] += float32(t.Chance)
			totals[row] += float32(t.Chance)
			if first == 0 && styleSet > 0 {
				outputs[row][outStyle+bits.TrailingZeros(uint(styleSet))] += float32(t.Chance)
			}
			for gap := range gaps {
				outputs[row][outGap+gap] += float32(gapSet >> gap & 1)
			}
		}
	}
	return func(steps []byte) ([]float32, error) {
		calls++
		out := make([]float32, len(steps)/StepWidth*StepOutputs)
		for i, row := range slices.Collect(slices.Chunk(steps, StepWidth)) {
			for k, chance := range outputs[string(row)] {
				out[i*StepOutputs+k] = chance / totals[string(row)]
			}
		}
		return out, nil
	}, &calls
}

func TestSearchFindsWhatWasTaughtButForTheOldText(t *testing.T) {
	texts := []Text{
		{"\tsum := count(items)\n", 0.4}, {"\tsum := count(items, taxRate)\n", 0.3}, {"\tif items != nil {\n\t\tsum := count(items)\n\t}\n", 0.15},
		{"", 0.1}, {"\tsum := len(items)\n", 0.05},
	}
	s := sourceOf(t, cart)
	decode, _ := taught(s, texts)
	for _, c := range []struct {
		width int
		floor float64
		want  []Text
	}{{10, 0.01, texts[1:]}, {2, 0.01, texts[1:3]}, {10, 0.12, texts[1:3]}, {10, 0.5, nil}} {
		got, err := s.Search(t.Context(), decode, c.width, c.floor)
		if err != nil || !slices.EqualFunc(got, c.want, func(a, b Text) bool { return a.Text == b.Text && math.Abs(a.Chance-b.Chance) < 1e-4 }) {
			t.Errorf("%d texts from %g: got %v, %v", c.width, c.floor, got, err)
		}
	}
	if chance, err := s.Chance(decode, texts[2].Text); err != nil || math.Abs(chance-texts[2].Chance) > 1e-4 {
		t.Errorf("the chance of a text is %g: %v", chance, err)
	}
}

func TestANewNameIsSpeltFromThePartsOfOthers(t *testing.T) {
	for _, name := range []string{"totalTax", "TotalRate", "tax_total", "TAX_RATE", "_rate", "rateOfItems"} {
		s := sourceOf(t, cart)
		want := "\tsum := count(" + name + ")\n"
		decode, _ := taught(s, []Text{{want, 1}})
		got, err := s.Search(t.Context(), decode, 4, 0.01)
		if err != nil || len(got) != 1 || got[0].Text != want {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
		if chance, err := s.Chance(decode, want); err != nil || math.Abs(chance-1) > 1e-4 {
			t.Errorf("%s has the chance %g: %v", name, chance, err)
		}
	}
}

func TestPiecesJoinToTheirWord(t *testing.T) {
	for word, want := range map[string]string{
		"getHTTPSize":   "get ·HTTP ·Size",
		"__init__":      "__init ·__",
		"größeÄnderung": "größe ·Änderung",
		"MAX_2":         "MAX ·_2",
		"_":             "_",
		"0xFF":          "0xFF",
		"·":             "·",
	} {
		if got := strings.Join(Pieces(word), " "); got != want {
			t.Errorf("%s is cut into %q", word, got)
		}
	}
}

func TestTheSourceHasTheDeclarationAndTheTwin(t *testing.T) {
	content := "func count(all []Item, rate int) int {\n\treturn 0\n}\n" +
		"func a() {\n\tfile := openLedger(path)\n\tdefer file.Close()\n}\n" +
		"func b() {\n\tfile := openLedger(other)\n\tcount(file)\n}\n"
	s, err := Read(Task{Content: content, Lines: text.LineAt(content, strings.Index(content, "count(file"))})
	if err != nil {
		t.Fatal(err)
	}
	for r, want := range map[role]string{inDeclaration: "rate", inTwin: "defer"} {
		if !slices.ContainsFunc(s.tokens, func(k token) bool { return k.role == r && k.text == want }) {
			t.Errorf("role %d lacks %q", r, want)
		}
	}
}

func TestCopiedTokensShareACall(t *testing.T) {
	s := sourceOf(t, cart)
	decode, calls := taught(s, []Text{{"\tsum := count(items, taxRate)\n", 1}})
	if got, err := s.Search(t.Context(), decode, 4, 0.01); err != nil || len(got) != 1 || *calls > 3 {
		t.Errorf("%d calls gave %v, %v", *calls, got, err)
	}
}

func TestLineEndsChangeNoRow(t *testing.T) {
	if !slices.Equal(sourceOf(t, cart).Row(), sourceOf(t, strings.ReplaceAll(cart, "\n", "\r\n")).Row()) {
		t.Error("CRLF gives another row")
	}
}

func TestAVerdictIsReadWhereItIsTaught(t *testing.T) {
	s := sourceOf(t, cart)
	s.Doubted = true
	for v, record := range [][]byte{Stays: s.Rule(Stays), Within: s.Steps("", 1), Beyond: s.Rule(Beyond)} {
		if fitting := binary.LittleEndian.Uint16(record[StepWidth+LabelWidth-2:]); fitting != 1<<v {
			t.Errorf("verdict %d is labelled %b", v, fitting)
		}
	}
	decode, _ := taught(s, []Text{{"", 1}})
	if got, err := s.Verdicts(decode); err != nil || got != [...]float64{Within: 1, Beyond: 0} {
		t.Errorf("got %v, %v", got, err)
	}
}
