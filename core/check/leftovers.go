package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/imports"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file proposes what only a whole change shows. While someone types, a function without a caller is about to get
// one, and a copy of the lines that they have just changed is one they may not have come to. In a change that is
// handed in, both are left over.

// SourceLeftover is the source of these guesses.
const SourceLeftover = "leftover"

// The ways in which something is left over, by the names of their features.
const (
	leftCopy        = "copy"        // lines that the change has replaced elsewhere
	leftDeclaration = "declaration" // a declaration whose last use has gone
	leftUse         = "use"         // a use whose declaration has gone
)

const (
	// The copies of this many edits are sought.
	maxCopiedEdits = 200
	// Lines with fewer words than this, or with more copies, are common code.
	minCopiedWords = 2
	maxCopies      = 8
)

// A leftover is a guess, and the way in which it was found.
type leftover struct {
	suggest.Candidate
	way string
}

func (e *evidence) newLeftover(way, path string, change text.Change, cause sdk.Edit, reason string) leftover {
	content := e.snapshot.File(path).Text
	where := (&sdk.File{Path: cause.Path, Text: e.snapshot.File(cause.Path).Text}).Where(cause.Span.Start)
	return leftover{way: way, Candidate: suggest.Candidate{
		Change: sdk.Change{Path: path, Change: change},
		Lines:  text.WholeLines(content, change.Span),
		Action: sdk.Replace,
		Kind:   suggest.Guess,
		Source: SourceLeftover,
		Reason: fmt.Sprintf("%s in %s", reason, where),
		Cause:  cause.ID,
	}}
}

// withLeftovers adds the leftovers to some candidates. No two of the result are for one place.
func (e *evidence) withLeftovers(all []Candidate) []Candidate {
	for _, l := range slices.Concat(e.findCopies(), e.tieLooseEnds()) {
		all = e.merge(all, l)
	}
	return all
}

// merge settles between a leftover and the candidates that have its lines.
func (e *evidence) merge(all []Candidate, l leftover) []Candidate {
	isRival := func(c Candidate) bool { return c.Path == l.Path && c.Lines.Overlaps(l.Lines) }
	added := Candidate{Scored: suggest.Scored{Candidate: l.Candidate}, leftover: l.way}
	for i, rival := range all {
		if !isRival(rival) {
			continue
		}
		isDeduced := rival.Kind == suggest.Deduction && rival.HasText()
		switch {
		case rival.leftover != "" || isCertain(rival.Scored):
			return all
		case !l.HasText() || isDeduced:
			all[i].leftover = l.way
			return all
		case e.haveSameResult(rival.Candidate, l.Candidate):
			// The two may differ in blank lines, which only the leftover is known to mind.
			all[i].Change = l.Change
			all[i].Lines = l.Lines
			all[i].leftover = l.way
			return all
		}
		// What the ranker makes of the place holds for any text there.
		added.AtPlace = max(added.AtPlace, rival.AtPlace)
		added.Right = max(added.Right, rival.Right)
	}
	return append(slices.DeleteFunc(all, isRival), added)
}

func (e *evidence) haveSameResult(a, b suggest.Candidate) bool {
	content := e.snapshot.File(a.Path).Text
	lines := a.Lines.Join(b.Lines).Join(a.Span).Join(b.Span)
	result := func(c suggest.Candidate) string {
		return text.Squeeze(text.Apply(lines.In(content), text.Change{Span: c.Shift(-lines.Start), Text: c.Text}))
	}
	return a.HasText() && result(a) == result(b)
}

// findCopies proposes each edit again where the very lines that it has replaced still stand.
func (e *evidence) findCopies() []leftover {
	var found []leftover
	sought := map[string]bool{}
	for _, edit := range e.edits {
		// The compositions know which like lines mean a renamed symbol, and moved lines are their own copy.
		isExplained := slices.ContainsFunc(edit.Labels, func(l sdk.EditLabel) bool {
			return l.Type == "rename" || l.Type == "move"
		})
		key := text.Squeeze(edit.Before)
		words := slices.Sorted(maps.Keys(text.Words(edit.Before)))
		if isExplained || sought[key] || len(words) < minCopiedWords || len(edit.Before)+len(edit.After) > maxComparedBytes {
			continue
		}
		if sought[key] = true; len(sought) > maxCopiedEdits {
			break
		}
		if copies := e.copiesOf(edit, words); len(copies) <= maxCopies {
			found = append(found, copies...)
		}
	}
	return found
}

func (e *evidence) copiesOf(edit sdk.Edit, words []string) []leftover {
	old := text.SplitLines(edit.Before)
	query := sdk.Query{Words: words, Near: edit.Path, Limit: maxCountedFiles}
	var copies []leftover
	for _, path := range e.snapshot.Search(query, e.parser.SameLanguage(edit.Path)).Paths {
		content := e.snapshot.File(path).Text
		for _, span := range findLines(content, old) {
			isEdited := slices.ContainsFunc(e.byFile[path], func(other sdk.Edit) bool { return other.Span.Overlaps(span) })
			if !isEdited {
				now := reindent(edit.After, firstIndent(edit.Before), firstIndent(span.In(content)))
				change := text.Change{Span: span, Text: text.WithLineEndsOf(content, now)}
				copies = append(copies, e.newLeftover(leftCopy, path, change, edit, "the same lines were changed"))
			}
		}
	}
	return copies
}

// findLines returns where some lines stand in a text, whatever their indentation.
func findLines(content string, wanted []string) []text.Span {
	isSame := func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }
	lines := text.SplitLines(content)
	var found []text.Span
	offset := 0
	for i := 0; i+len(wanted) <= len(lines); i++ {
		if run := lines[i : i+len(wanted)]; slices.EqualFunc(run, wanted, isSame) {
			found = append(found, text.Span{Start: offset, End: offset + len(strings.Join(run, ""))})
		}
		offset += len(lines[i])
	}
	return found
}

func firstIndent(lines string) string { return text.Indent(strings.TrimLeft(lines, "\r\n")) }

func reindent(lines, from, to string) string {
	var b strings.Builder
	for line := range strings.Lines(lines) {
		if rest, found := strings.CutPrefix(line, from); found && !text.IsBlank(line) {
			line = to + rest
		}
		b.WriteString(line)
	}
	return b.String()
}

// tieLooseEnds proposes the places at which a loose end can be seen.
func (e *evidence) tieLooseEnds() []leftover {
	var found []leftover
	for _, end := range e.looseEnds {
		switch end.kind {
		case orphaned, orphanedPublic:
			found = append(found, e.removeOrphan(end)...)
		case undeclared:
			found = append(found, e.pointAtUnbound(end)...)
		}
	}
	return found
}

// causeOf returns an edit that has taken the name of a loose end away, in its own file if there is one.
func (e *evidence) causeOf(end looseEnd) (cause sdk.Edit, found bool) {
	for _, edit := range slices.Concat(e.byFile[end.file.Path], e.edits) {
		if len(text.Find(edit.After, end.name)) < len(text.Find(edit.Before, end.name)) {
			return edit, true
		}
	}
	return sdk.Edit{}, false
}

func (e *evidence) removeOrphan(end looseEnd) []leftover {
	f := end.file
	decl := f.Facts.DeclAt(end.at.Start)
	cause, found := e.causeOf(end)
	if !found || decl == nil || decl.Kind == sdk.Imported { // the diagnostics composition knows which imports may go
		return nil
	}
	reason := "the last use of " + end.name + " went"
	whole := statementOf(f, decl)
	if decl.Kind == sdk.Parameter || whole.Empty() {
		return []leftover{e.pointAt(leftDeclaration, f, end.at, cause, reason)}
	}
	return []leftover{e.newLeftover(leftDeclaration, f.Path, imports.DeleteLines(f, whole), cause, reason)}
}

// statementOf returns the lines of a declaration with its comment, or nothing if they declare another name too.
func statementOf(f *sdk.File, decl *sdk.Decl) text.Span {
	lines := text.WholeLines(f.Text, decl.Span)
	for _, other := range f.Facts.Decls {
		if other.NameSpan != decl.NameSpan && other.Scope == decl.Scope && lines.Contains(other.NameSpan) {
			return text.Span{}
		}
	}
	// The head of a loop declares a name too, and leaves a bracket open or ends in a colon.
	code := lines.In(f.Text)
	if strings.Count(code, "{") != strings.Count(code, "}") || strings.HasSuffix(strings.TrimSpace(code), ":") {
		return text.Span{}
	}
	if !decl.Doc.Empty() {
		lines = lines.Join(decl.Doc)
	}
	return lines
}

func (e *evidence) pointAtUnbound(end looseEnd) []leftover {
	f := end.file
	isEdited := slices.ContainsFunc(e.byFile[f.Path], func(edit sdk.Edit) bool { return edit.Span.Contains(end.at) })
	if cause, found := e.causeOf(end); found && !isEdited {
		return []leftover{e.pointAt(leftUse, f, end.at, cause, "the declaration of "+end.name+" went")}
	}
	return nil
}

func (e *evidence) pointAt(way string, f *sdk.File, span text.Span, cause sdk.Edit, reason string) leftover {
	l := e.newLeftover(way, f.Path, text.Change{Span: span}, cause, reason)
	l.Action = sdk.Jump
	return l
}
