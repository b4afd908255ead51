package pipeline

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTheQuickCheckMissesNoStraySpace(t *testing.T) {
	pieces := rapid.SliceOf(rapid.SampledFrom(strings.Split("a|é| | |\t|\n|\r\n|(|[|)|]|,|;", "|")))
	rapid.Check(t, func(t *rapid.T) {
		code := strings.Join(pieces.Draw(t, "code"), "")
		for _, stray := range straySpaces {
			if stray.pattern.MatchString(code) && !mayHaveStraySpace(code) {
				t.Fatalf("%v matches %q", stray.pattern, code)
			}
		}
	})
}
