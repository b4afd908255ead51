package text

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestIndexFindsWhatTheStandardLibraryFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	some := func(length int, alphabet string) string {
		letters := make([]byte, length)
		for i := range letters {
			letters[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(letters)
	}
	for range 5000 {
		// The rare letters are now rare and now frequent, so that both ways of searching are taken.
		s := some(random.IntN(900), "XZ"+strings.Repeat("et", random.IntN(40)))
		part := some(random.IntN(7), "XZet")
		s += part[:random.IntN(len(part)+1)]
		if got, want := Index(s, part), strings.Index(s, part); got != want {
			t.Fatalf("%q in %q: got %d, want %d", part, s, got, want)
		}
	}
}
