package text

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTheShortcutOfDiffGivesWhatTheLibraryGives(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	some := func() []string {
		elements := make([]string, random.IntN(4))
		for i := range elements {
			elements[i] = string(rune('a' + random.IntN(4)))
		}
		return elements
	}
	for range 20_000 {
		head, tail := some(), some()
		before, after := slices.Concat(head, some(), tail), slices.Concat(head, some(), tail)
		if got, want := Diff(before, after), diffByLibrary(before, after); !slices.Equal(got, want) {
			t.Fatalf("%v to %v: got %v, want %v", before, after, got, want)
		}
	}
}

func TestACallerCannotSpoilARememberedDiff(t *testing.T) {
	before, after := []string{"a", "b", "c"}, []string{"x", "b", "y"}
	for range 3 {
		got := Diff(before, after)
		if want := diffByLibrary(before, after); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
		clear(got)
	}
}
