package repeat

import (
	"context"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file makes an edit at a copy, and checks that the names there allow it.

// changeAt returns the change of the present text that gives a copy the new lines of an edit.
func changeAt(c, source place, e sdk.Edit) (sdk.Change, bool) {
	// The old lines must come out as they are here, or the two places nest differently.
	old, fits := reindent(e.Before, source.indent(), c.indent())
	written, ok := reindent(e.After, source.indent(), c.indent())
	span := c.spanLike(source, source.replacedBy(e))
	if !fits || !ok || !slices.Equal(filledLines(old), filledLines(span.In(c.text))) {
		return sdk.Change{}, false
	}
	now, ok := c.presentSpan(span)
	if !ok || text.Squeeze(now.In(c.now.Text)) == text.Squeeze(written) {
		return sdk.Change{}, false
	}
	if written != "" && !strings.HasSuffix(written, "\n") && now.End < len(c.now.Text) {
		written += "\n" // the edit was on the last line of its file
	}
	return sdk.Change{Path: c.now.Path, Change: text.Change{Span: now, Text: written}}, true
}

func filledLines(s string) []string {
	var lines []string
	for l := range strings.Lines(s) {
		if !text.IsBlank(l) {
			lines = append(lines, strings.Trim(strings.TrimRight(l, " \t\r\n"), "\uFEFF"))
		}
	}
	return lines
}

// spanLike returns the bytes of a copy, with as many blank lines on each side as a span of the source has.
func (p place) spanLike(source place, span text.Span) text.Span {
	if p.from == p.to {
		start := p.pastBlankLines(p.lines[p.from-1].End, source.text[source.lines[source.from-1].End:span.Start])
		return text.Span{Start: start, End: p.pastBlankLines(start, span.In(source.text))}
	}
	start := p.lines[p.from].Start
	for range strings.Count(source.text[span.Start:source.lines[source.from].Start], "\n") {
		if above := text.LineAt(p.text, max(0, start-1)); text.IsBlank(above.In(p.text)) {
			start = above.Start
		}
	}
	end := p.pastBlankLines(p.lines[p.to-1].End, source.text[source.lines[source.to-1].End:span.End])
	return text.Span{Start: start, End: end}
}

// pastBlankLines moves an offset over blank lines, at most as many as a model has.
func (o *original) pastBlankLines(offset int, model string) int {
	for range strings.Count(model, "\n") {
		if next := text.LineEnd(o.text, offset); text.IsBlank(o.text[offset:next]) {
			offset = next
		}
	}
	return offset
}

// presentSpan returns where a span of the original lies now. It fails if the user has written there. An accepted
// guess within it was often a part of the same change, which can then be completed.
func (o *original) presentSpan(span text.Span) (text.Span, bool) {
	now := span
	for _, e := range o.edits {
		replaced := o.replacedBy(e)
		growth := len(e.After) - len(e.Before)
		isAtGap := span.Empty() && replaced.Touches(span)
		switch {
		case e.FromGuess && span.Contains(replaced):
			now.End += growth
		case replaced.Overlaps(span) || isAtGap:
			return now, false
		case replaced.End <= span.Start:
			now = now.Shift(growth)
		}
	}
	return now, true
}

// reindent moves some lines from one indentation to another. It fails if that could change a string, or if a line
// has too little.
func reindent(lines, from, to string) (string, bool) {
	if from == to {
		return lines, true
	}
	// What the two share stays, so that a line may lie further out than the first.
	for from != "" && to != "" && from[len(from)-1] == to[len(to)-1] {
		from = from[:len(from)-1]
		to = to[:len(to)-1]
	}
	var moved strings.Builder
	for l := range strings.Lines(lines) {
		rest, hasIndent := strings.CutPrefix(l, from)
		isStringOpen := strings.Count(l, "`")%2 == 1 || strings.Count(l, `"""`)%2 == 1 || strings.Count(l, "'''")%2 == 1
		switch {
		case text.IsBlank(l):
			moved.WriteString(l)
		case !hasIndent || isStringOpen:
			return "", false
		default:
			moved.WriteString(to + rest)
		}
	}
	return moved.String(), true
}

// namesAllow reports whether a change finds the variables that the edit's new lines use, brings no import that is
// not needed, and takes no declaration from under its uses.
func (p *project) namesAllow(ctx context.Context, e sdk.Edit, change sdk.Change) (bool, error) {
	source, err := p.File(ctx, e.Path)
	if err != nil {
		return false, err
	}
	target, err := p.File(ctx, change.Path)
	if err != nil {
		return false, err
	}
	breaks := lacksVariable(target, change, source, e) || strandsUse(target, change)
	return !breaks && !importsInVain(target, source, e), nil
}

func importsInVain(target, source *sdk.File, e sdk.Edit) bool {
	return slices.ContainsFunc(source.Facts.Imports, func(i sdk.Import) bool {
		return i.Name != "" && e.Span.Contains(i.Item) && len(text.Find(target.Text, i.Name)) == 0
	})
}

func lacksVariable(target *sdk.File, change sdk.Change, source *sdk.File, e sdk.Edit) bool {
	had := text.Words(e.Before)
	visible := target.Facts.Visible(change.Start)
	return slices.ContainsFunc(source.Facts.Uses, func(use sdk.Use) bool {
		if use.Decl < 0 || !e.Span.Contains(use.Span) {
			return false
		}
		d := &source.Facts.Decls[use.Decl]
		isLocal := source.Facts.Scopes[d.Scope].Kind > sdk.TypeScope
		isVisible := slices.ContainsFunc(visible, func(other *sdk.Decl) bool { return other.Name == d.Name })
		return isLocal && !had[d.Name] && !e.Span.Contains(d.NameSpan) && !isVisible
	})
}

func strandsUse(target *sdk.File, change sdk.Change) bool {
	kept := text.Words(change.Text)
	return slices.ContainsFunc(target.Facts.Uses, func(use sdk.Use) bool {
		if use.Decl < 0 || change.Contains(use.Span) {
			return false
		}
		d := &target.Facts.Decls[use.Decl]
		return change.Contains(d.NameSpan) && !kept[d.Name]
	})
}
