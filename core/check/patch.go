package check

import (
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// WritePatch writes the findings that have a text, guesses too, as a patch for git apply.
func (r *Report) WritePatch(w io.Writer) error {
	byFile := compatible(r.Findings, func(f Finding) bool { return f.HasText })
	for _, path := range slices.Sorted(maps.Keys(byFile)) {
		name := r.change.name(path)
		from, to := quotePath("a/"+name), quotePath("b/"+name)
		mark := r.change.markOf(path)
		diff := udiff.Unified(from, to, mark+byFile[path][0].content, mark+applied(byFile[path]))
		if _, err := fmt.Fprintf(w, "diff --git %s %s\n%s", from, to, diff); err != nil {
			return err
		}
	}
	return nil
}

// markOf returns the byte order mark of a file as it is after the change, or "". The engine's texts have none.
func (c *Change) markOf(path string) string {
	content, overlaid := c.Overlay[path]
	if !overlaid {
		stored, _ := os.ReadFile(path) // if it has gone meanwhile, git apply says so
		content = string(stored)
	}
	if strings.HasPrefix(content, byteOrderMark) {
		return byteOrderMark
	}
	return ""
}

// quotePath spells a path as git reads it: in quotes and with octal escapes, unless it is plain.
func quotePath(path string) string {
	var b strings.Builder
	for _, c := range []byte(path) {
		switch {
		case c == '"' || c == '\\':
			b.Write([]byte{'\\', c})
		case c < ' ' || c > '~':
			fmt.Fprintf(&b, `\%03o`, c)
		default:
			b.WriteByte(c)
		}
	}
	if b.String() == path && !strings.Contains(path, " ") {
		return path
	}
	return `"` + b.String() + `"`
}
