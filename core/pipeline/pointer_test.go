package pipeline

import (
	"testing"

	"github.com/ensue-lsp/ensue/plugins/text"
)

func TestALineThatHasTheEditAlreadyIsKnown(t *testing.T) {
	for _, c := range []struct {
		before, after, content string
		has                    bool
	}{
		{"x = total(a)\n", "x = sum(a)\n", "top\ny = sum(b)\n", true},
		{"x = total(a)\n", "x = sum(a)\n", "top\ny = sum(total(b))\n", false},
		{"x = total(a)\n", "x = sum(a)\n", "top\ny = summary(b)\n", false},
		{"pay(a)\n", "pay(a, tax)\n", "top\npay(b, tax)\n", true},
		{"pay(a)\n", "pay(a, tax)\n", "top\npay(b)\n", false},
		{"", "\tlock()\n", "top\nread()\n    lock()\n", true},
		{"", "\tlock()\n", "top\nread()\nunlock()\n", false},
	} {
		if got := hasEditAlready(c.content, text.LineAt(c.content, 4), c.before, c.after); got != c.has {
			t.Errorf("after %q became %q, it is %t for %q", c.before, c.after, got, c.content)
		}
	}
}
