package history

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A desk is a history with one buffer.
type desk struct {
	*History
	text string
}

func newDesk(content string) *desk { return &desk{New(), content} }

func (d *desk) set(content string) {
	if content != d.text {
		d.Change("f", d.text, content, Typed)
		d.text = content
	}
}

func (d *desk) replace(old, now string) { d.set(strings.Replace(d.text, old, now, 1)) }

// edits settles, and returns each edit as "before→after", newest first.
func (d *desk) edits() (all []string) {
	d.Settle()
	for _, e := range d.Edits() {
		all = append(all, e.Before+"→"+e.After)
	}
	return all
}

func (d *desk) want(t *testing.T, edits ...string) {
	t.Helper()
	if got := d.edits(); !slices.Equal(got, edits) {
		t.Errorf("got %q, want %q", got, edits)
	}
}

func withoutIDs(h *History) []sdk.Edit {
	h.Settle()
	edits := h.Edits()
	for i := range edits {
		edits[i].ID = 0
	}
	slices.SortFunc(edits, func(a, b sdk.Edit) int { return a.Span.Start - b.Span.Start })
	return edits
}

func TestOneChangeIsOneEditHoweverItArrives(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"total", "sum", "é", "x", " ", "\t", "(", ")", ",", " = ", "\n", "\n", "}\n"})
	code := rapid.Map(rapid.SliceOfN(pieces, 0, 12), func(s []string) string { return strings.Join(s, "") })
	rapid.Check(t, func(t *rapid.T) {
		head, old, now, tail := code.Draw(t, "head"), code.Draw(t, "old"), code.Draw(t, "new"), code.Draw(t, "tail")
		whole := newDesk(head + old + tail)
		whole.set(head + now + tail)

		pasted := newDesk(head + old + tail)
		pasted.set(head + tail)
		pasted.set(head + now + tail)

		typed := newDesk(head + old + tail)
		key := func(middle string) {
			if typed.set(head + middle + tail); rapid.IntRange(0, 5).Draw(t, "pause") == 0 {
				typed.Settle()
			}
		}
		for runes := []rune(old); len(runes) > 0; runes = runes[:len(runes)-1] {
			key(string(runes[:len(runes)-1]))
		}
		for i, r := range now {
			if rapid.IntRange(0, 5).Draw(t, "typo") == 0 {
				key(now[:i] + "q")
				key(now[:i])
			}
			key(now[:i] + string(r))
		}

		want := withoutIDs(whole.History)
		for way, d := range map[string]*desk{"pasted": pasted, "typed": typed} {
			if got := withoutIDs(d.History); !reflect.DeepEqual(got, want) {
				t.Fatalf("%s gives %+v, and the full text %+v", way, got, want)
			}
		}
	})
}

// The shape is that of Table IV of the TRACE paper: a deletion, then three replaced lines with an insertion, a split and an insertion.
func TestSixLabels(t *testing.T) {
	before := `    spare = None
    if parcel.fragile and parcel.weight > 10:
        label = "handle with care"
        queue.append(parcel)
`
	after := `    if parcel.fragile or parcel.weight > 10:
        # Heavy ones count too.
        label = "handle gently"
        queue.insert(0, parcel)
        log.debug("moved up")
`
	form := FormOf(sdk.Edit{Before: before, After: after, Blocks: Align(before, after)}, 2, 2)
	got := fmt.Sprint(form.Lines, form.Gaps)
	const want = "[KEEP KEEP DELETE REPLACE REPLACE REPLACE KEEP KEEP] [NULL NULL NULL NULL INSERT BLOCK-SPLIT INSERT NULL NULL]"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

const source = "a := one()\n\nb := two()\n\nc := three()\n"

func TestGoingBackAmends(t *testing.T) {
	d := newDesk(source)
	d.replace("one()", "one(1)")
	d.edits()
	id := d.Edits()[0].ID
	d.replace("three", "four")
	d.replace("(1)", "(1, 2)")
	d.want(t, "a := one()\n→a := one(1, 2)\n", "c := three()\n→c := four()\n")
	if got := d.Edits()[0].ID; got != id {
		t.Errorf("the amended edit has ID %d, not %d", got, id)
	}
}

func TestSeveralCursorsMakeSeveralEdits(t *testing.T) {
	d := newDesk(source)
	d.set(strings.ReplaceAll(source, "()", "(x)"))
	d.set(strings.ReplaceAll(source, "()", "(xy)"))
	d.want(t, "c := three()\n→c := three(xy)\n", "b := two()\n→b := two(xy)\n", "a := one()\n→a := one(xy)\n")
}

func TestUndoRemovesAndQuiets(t *testing.T) {
	d := newDesk(source)
	d.replace("one", "uno")
	d.edits()
	d.replace("three", "tres")
	d.edits()
	d.replace("tres", "three")
	d.want(t, "a := one()\n→a := uno()\n")
	if undone := d.TakeUndone(); !d.Quiet() || len(undone) != 1 || undone[0].Text != "c := tres()\n" {
		t.Errorf("quiet is %v, and undone %+v", d.Quiet(), undone)
	}
	d.replace("two", "dos")
	if d.edits(); d.Quiet() {
		t.Error("it stays quiet after a new edit")
	}
}

func TestWhatIsNotTheUsersEdit(t *testing.T) {
	const own = "a := one()\n→a := uno()\n"
	for name, change := range map[string]func(d *desk){
		"a formatter": func(d *desk) { d.replace("c := three", "c  :=  three") },
		"a reload": func(d *desk) {
			next := strings.Replace(d.text, "three", "tres", 1)
			d.Change("f", d.text, next, Disk)
		},
		"a branch switch": func(d *desk) {
			d.Sync("f", strings.Replace(d.text, "three", "tres", 1), true)
		},
		"the server's rename": func(d *desk) {
			at := strings.Index(d.text, "three")
			d.Expect("f", d.text, []text.Change{{Span: text.Span{Start: at, End: at + 5}, Text: "tres"}}, false)
			d.replace("three", "tres")
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(source)
			d.replace("one", "uno")
			d.edits()
			change(d)
			d.want(t, own)
		})
	}
}

func TestOldEditsAreForgotten(t *testing.T) {
	var lines strings.Builder
	for i := range 2 * MaxEdits {
		fmt.Fprintf(&lines, "old%d()\nkept\n", i)
	}
	d := newDesk(lines.String())
	for i := range 2 * MaxEdits {
		d.replace(fmt.Sprintf("old%d(", i), fmt.Sprintf("new%d(", i))
	}
	if got := d.edits(); len(got) != MaxEdits || !strings.HasPrefix(got[0], fmt.Sprintf("old%d", 2*MaxEdits-1)) {
		t.Errorf("got %d edits, the first %q", len(got), got[0])
	}
}

func FuzzEditsAndTheirBlocksFitTheText(f *testing.F) {
	f.Add("a(b)\r\nc\n\nd", "a(b, é)\r\n\nd\ne\n", "  a(\nb)\n")
	f.Fuzz(func(t *testing.T, first, second, third string) {
		if !utf8.ValidString(first) || !utf8.ValidString(second) || !utf8.ValidString(third) {
			return
		}
		h := New()
		for _, step := range [][2]string{{first, second}, {second, third}} {
			h.Change("f", step[0], step[1], Typed)
			h.Settle()
			for _, e := range h.Edits() {
				if !e.Span.Fits(step[1]) || e.Span.In(step[1]) != e.After {
					t.Fatalf("%+v is not in %q", e, step[1])
				}
				for _, b := range e.Blocks {
					if !b.Old.Fits(e.Before) || !b.New.Fits(e.After) {
						t.Fatalf("%+v is not in %+v", b, e)
					}
				}
				FormOf(e, 0, 0)
				e.Swaps()
			}
		}
	})
}

func TestTypingInTextThatRepeatsIsOneEdit(t *testing.T) {
	for want, texts := range map[string][]string{
		"→}\n":            {"\n\n", "}\n\n", "}\n\n\n"},
		"é\n→":            {"é\n\n\n", "é\n\n", "\n\n"},
		" (sum→(sum(sum":  {" (sum", "(sum", "(sum(sum"},
		"sum sum →\nsum ": {"sum sum ", "sum ", "\nsum "},
	} {
		d := newDesk(texts[0])
		d.set(texts[1])
		d.Settle()
		d.set(texts[2])
		d.want(t, want)
	}
}
