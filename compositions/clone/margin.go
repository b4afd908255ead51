package clone

import (
	"cmp"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// A margin is an indentation, and the step by which its file deepens one.
type margin struct{ indent, unit string }

func (p *page) marginOf(lines string) margin {
	for l := range strings.Lines(lines) {
		if !text.IsBlank(l) {
			return margin{text.Indent(l), p.unit()}
		}
	}
	return margin{unit: p.unit()}
}

// reindent moves each line after a line break of s from one margin to another.
func reindent(s string, from, to margin) string {
	if from.unit == "" || to.unit == "" {
		from.unit, to.unit = cmp.Or(from.unit, to.unit, "\t"), cmp.Or(to.unit, from.unit, "\t")
	}
	lines := strings.Split(s, "\n")
	for i := 1; i < len(lines) && from != to; i++ {
		indent := text.Indent(lines[i])
		if text.IsBlank(lines[i]) && (i < len(lines)-1 || indent == "") {
			continue
		}
		moved := to.indent
		if deeper, ok := strings.CutPrefix(indent, from.indent); ok {
			moved += strings.ReplaceAll(deeper, from.unit, to.unit)
		} else {
			moved = moved[:max(0, len(moved)-len(strings.ReplaceAll(from.indent[min(len(indent), len(from.indent)):], from.unit, to.unit)))]
		}
		lines[i] = moved + lines[i][len(indent):]
	}
	return strings.Join(lines, "\n")
}

// reindentLines moves whole lines.
func reindentLines(s string, from, to margin) string { return reindent("\n"+s, from, to)[1:] }
