package endpoint

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file has the raw prompts of next-edit models. Each shows the recent edits and a window of the file, and the
// model writes the whole window anew.

// contextLines is how many lines Zeta's models see on each side of their window.
const contextLines = 5

var errEmptyReply = errors.New("the model's reply is empty")

// rawQuestion asks for what follows a prompt. parse takes the window's new text from that.
func rawQuestion(prompt string, window text.Span, stop []string, parse func(string) (string, error)) question {
	ask := func(ctx context.Context, c *Client) (string, error) {
		reply, err := c.Complete(ctx, prompt, 300+window.Len()/2, stop...)
		if err != nil {
			return "", err
		}
		// Some servers leave the stop string in the text.
		said := withLF(reply.Text)
		for _, marker := range stop {
			said, _, _ = strings.Cut(said, marker)
		}
		if text.IsBlank(said) {
			return "", errEmptyReply
		}
		return parse(said)
	}
	return question{prompt: prompt, span: window, ask: ask}
}

func oldestFirst(edits []Edit) []Edit {
	return slices.SortedStableFunc(slices.Values(edits), func(a, b Edit) int { return b.Age - a.Age })
}

func inertName(name string) string { return Inert(text.Squeeze(name)) }

const sweepSeparator = "<|file_sep|>"

// sweep is the format of sweepai/sweep-next-edit-1.5B. It has no place for an intent.
func sweep(t Task, window text.Span) question {
	var p strings.Builder
	section := func(title, lines string) { p.WriteString(sweepSeparator + title + "\n" + lines) }
	for _, e := range oldestFirst(t.Edits) {
		section(inertName(e.Name)+".diff", "original:\n"+ended(Inert(e.Before))+"updated:\n"+ended(Inert(e.After)))
	}
	window, original := beforeLastEdit(t, window)
	section("original/"+inertName(t.Name), ended(Inert(original)))
	section("current/"+inertName(t.Name), ended(Inert(window.In(t.Content))))
	section("updated/"+inertName(t.Name), "")

	stop := []string{sweepSeparator, "</s>", "<|endoftext|>"}
	return rawQuestion(p.String(), window, stop, func(said string) (string, error) { return said, nil })
}

// beforeLastEdit returns what a window was before the newest edit in it. If that edit lies partly outside, the window
// grows to hold it.
func beforeLastEdit(t Task, window text.Span) (text.Span, string) {
	for _, e := range slices.Backward(oldestFirst(t.Edits)) {
		if e.SameFile && e.Span.Fits(t.Content) && (window.Overlaps(e.Span) || window.Contains(e.Span)) {
			window = window.Join(e.Span)
			return window, t.Content[window.Start:e.Span.Start] + e.Before + t.Content[e.Span.End:window.End]
		}
	}
	return window, window.In(t.Content)
}

// An excerpt is a window with the cursor in it, and the lines around it.
type excerpt struct {
	above, editable, below string
	startsFile             bool
}

// excerptOf puts the cursor where the task's code begins: these models look for the next edit near it.
func excerptOf(t Task, window text.Span, cursorMarker string, inert func(string) string) excerpt {
	around := window
	if window != t.Lines { // else there is no room for more
		around = widen(t.Content, window, contextLines)
	}
	cursor := t.Lines.Start + len(text.Indent(t.Lines.In(t.Content)))
	return excerpt{
		above:      ended(inert(t.Content[around.Start:window.Start])),
		editable:   ended(inert(t.Content[window.Start:cursor]) + cursorMarker + inert(t.Content[cursor:window.End])),
		below:      ended(inert(t.Content[window.End:around.End])),
		startsFile: around.Start == 0,
	}
}

// diffOf returns an edit as one hunk of a unified diff.
func diffOf(t Task, e Edit, inert func(string) string) string {
	before, after := text.SplitLines(ended(inert(e.Before))), text.SplitLines(ended(inert(e.After)))
	line := 1
	if e.SameFile && e.Span.Fits(t.Content) {
		line = text.LineNumber(t.Content, e.Span.Start)
	}
	var diff strings.Builder
	fmt.Fprintf(&diff, "@@ -%d,%d +%d,%d @@\n", line, len(before), line, len(after))
	for _, removed := range before {
		diff.WriteString("-" + removed)
	}
	for _, added := range after {
		diff.WriteString("+" + added)
	}
	return diff.String()
}

const (
	zetaStart  = "<|editable_region_start|>"
	zetaEnd    = "<|editable_region_end|>"
	zetaCursor = "<|user_cursor_is_here|>"
	zetaBrief  = "Below are a programmer's latest edits and a part of their file. " +
		"Write the editable region again, with the edit that they will make next near the cursor."
)

// zetaStructure matches what would end a block or begin a section of Zeta's prompt.
var zetaStructure = regexp.MustCompile("(?m)^```|### (Instruction|User Edits|User Excerpt|Response):")

// zeta is the format of zed-industries/zeta.
func zeta(t Task, window text.Span) question {
	inert := func(s string) string { return disarm(zetaStructure, Inert(s)) }
	var p strings.Builder
	p.WriteString("### Instruction:\n" + zetaBrief)
	if t.Intent != "" {
		p.WriteString(` Their aim is "` + inert(text.Squeeze(t.Intent)) + `".`)
	}
	p.WriteString("\n\n### User Edits:\n\n")
	for _, e := range oldestFirst(t.Edits) {
		p.WriteString(`User edited "` + inert(text.Squeeze(e.Name)) + "\":\n```diff\n" + diffOf(t, e, inert) + "```\n\n")
	}
	x := excerptOf(t, window, zetaCursor, inert)
	p.WriteString("### User Excerpt:\n\n```" + inert(text.Squeeze(t.Name)) + "\n")
	if x.startsFile {
		p.WriteString("<|start_of_file|>\n")
	}
	p.WriteString(x.above + zetaStart + "\n" + x.editable + zetaEnd + "\n" + x.below + "```\n\n### Response:\n")

	return rawQuestion(p.String(), window, []string{zetaEnd}, func(said string) (string, error) {
		_, region, marked := strings.Cut(said, zetaStart+"\n")
		if !marked {
			return "", errors.New("the model's reply has no editable region: check endpoint.prompt")
		}
		return strings.ReplaceAll(region, zetaCursor, ""), nil
	})
}

const (
	zeta2Cursor  = "<|user_cursor|>"
	zeta2NoEdits = "NO_EDITS"
)

// zeta2Structure matches the markers of a merge conflict, between which Zeta 2 has its window.
var zeta2Structure = regexp.MustCompile(`(?m)<{7} CURRENT|^={7}$|> UPDATED`)

// zeta2 is the format of zed-industries/zeta-2, where the text after the window comes first. It has no place for an
// intent.
func zeta2(t Task, window text.Span) question {
	inert := func(s string) string { return disarm(zeta2Structure, Inert(s)) }
	name := func(s string) string { return inert(text.Squeeze(s)) }
	x := excerptOf(t, window, zeta2Cursor, inert)
	var p strings.Builder
	p.WriteString("<[fim-suffix]>" + x.below)
	if x.below == "" {
		p.WriteString("\n")
	}
	p.WriteString("<[fim-prefix]>")
	if len(t.Edits) > 0 {
		p.WriteString("<filename>edit_history\n")
	}
	for _, e := range oldestFirst(t.Edits) {
		fmt.Fprintf(&p, "--- a/%[1]s\n+++ b/%[1]s\n%s\n", name(e.Name), diffOf(t, e, inert))
	}
	p.WriteString("<filename>" + name(t.Name) + "\n" + x.above)
	p.WriteString("<<<<<<< CURRENT\n" + x.editable + "=======\n<[fim-middle]>")

	return rawQuestion(p.String(), window, []string{">>>>>>> UPDATED"}, func(said string) (string, error) {
		if strings.TrimSpace(said) == zeta2NoEdits {
			return Inert(window.In(t.Content)), nil
		}
		return strings.ReplaceAll(said, zeta2Cursor, ""), nil
	})
}
