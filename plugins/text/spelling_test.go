package text

import "testing"

func TestRespellKeepsTheStyleOfAName(t *testing.T) {
	for name, want := range map[string]string{
		"width":       "lineHeight",
		"getWidthOf":  "getLineHeightOf",
		"_min_width":  "_min_line_height",
		"WIDTH":       "LINE_HEIGHT",
		"max-width":   "max-line-height",
		"bandwidth":   "bandwidth",
		"ÄußereWidth": "ÄußereLineHeight",
	} {
		if got := Respell(name, []string{"width"}, []string{"line", "height"}); got != want {
			t.Errorf("%s became %s, want %s", name, got, want)
		}
	}
}
