package check

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/ensue-lsp/ensue/core/phrase"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file shows a report to a person.

// maxPrinted is how many lines of one side of a finding are shown.
const maxPrinted = 12

// WriteText writes the findings under their causes. It writes nothing for a finished change.
func (r *Report) WriteText(w io.Writer) error {
	var b strings.Builder
	r.writeGroups(&b, r.Fixed, "Fixed: ")
	r.writeGroups(&b, r.Findings, "")
	if summary := r.summary(); summary != "" {
		b.WriteString(summary + "\n")
	}
	_, err := io.WriteString(w, b.String())
	return err
}

func (r *Report) writeGroups(b *strings.Builder, findings []Finding, prefix string) {
	for i, f := range findings {
		if i == 0 || findings[i-1].group() != f.group() {
			title := prefix + phrase.Printable(f.Reason)
			if f.Kind == suggest.Guess {
				title = "Guess: " + title
			}
			b.WriteString(color.New(color.Bold).Sprint(title) + "\n")
		}
		r.writeFinding(b, f)
		if i+1 == len(findings) || findings[i+1].group() != f.group() {
			b.WriteString("\n")
		}
	}
}

func (r *Report) writeFinding(b *strings.Builder, f Finding) {
	lines := f.lines()
	place := fmt.Sprintf("%s:%d", phrase.Printable(r.change.name(f.Path)), text.LineNumber(f.content, lines.Start))
	b.WriteString("  " + color.CyanString("%s", place))
	if f.Kind == suggest.Guess {
		fmt.Fprintf(b, " (%.0f%%)", 100*f.Confidence)
	}
	b.WriteString("\n")

	old, now := f.diff()
	below := f.content[lines.End:text.LineEnd(f.content, lines.End)]
	switch {
	case !f.HasText && lines.Empty():
		writeLines(b, "+", color.FgYellow, "…")
		writeLines(b, " ", color.Faint, below)
	case !f.HasText:
		writeLines(b, "?", color.FgYellow, old)
	case lines.Empty():
		writeLines(b, "+", color.FgGreen, now)
		writeLines(b, " ", color.Faint, below)
	default:
		writeLines(b, "-", color.FgRed, old)
		writeLines(b, "+", color.FgGreen, now)
	}
}

func writeLines(b *strings.Builder, sign string, tint color.Attribute, content string) {
	lines := text.SplitLines(content)
	for _, line := range lines[:min(len(lines), maxPrinted)] {
		shown := strings.TrimRight(sign+" "+phrase.Printable(strings.TrimRight(line, "\r\n")), " ")
		b.WriteString("    " + color.New(tint).Sprint(shown) + "\n")
	}
	if more := len(lines) - maxPrinted; more > 0 {
		fmt.Fprintf(b, "    %s … and %s\n", sign, phrase.Count(more, "more line"))
	}
}

// summary counts the findings, and says what can be done about them.
func (r *Report) summary() string {
	var sentences []string
	if len(r.Fixed) > 0 {
		sentences = append(sentences, "Fixed "+phrase.Count(len(r.Fixed), "place")+".")
	}
	if len(r.Fixed) > 0 && r.change.Staged {
		sentences = append(sentences, "The fixes are not staged yet: run git add.")
	}
	if len(r.Findings) == 0 {
		return strings.Join(sentences, " ")
	}
	sentences = append(sentences, phrase.Count(len(r.Findings), "finding")+".")
	fixable := slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool {
		_, differs := r.change.Overlay[f.Path]
		return differs || !f.HasText || f.Kind == suggest.Guess
	})
	if len(fixable) > 0 && len(r.Fixed) == 0 {
		sentences = append(sentences, fmt.Sprintf("--fix applies %d.", len(fixable)))
	}
	return strings.Join(append(sentences, "A comment with ensue:ignore silences a line."), " ")
}
