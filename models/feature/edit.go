package feature

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/history"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	editMeasures = 22
	editTokens   = 16
	editWidth    = editMeasures + 2*editTokens
	// Of a longer edit only the first lines are read.
	maxEditLines = 30
)

// A Scene is a state of the project for which the models are asked.
type Scene struct {
	Snapshot   *workspace.Snapshot
	Edits      []sdk.Edit      // newest first; only the generator is asked with none
	Typing     *history.Typing // nil if all edits are finished
	Progress   suggest.Progress
	ShortPause bool
	Feedback   suggest.Feedback
	Intent     string
	Files      []string               // look nowhere else; nil for everywhere
	Akin       func(path string) bool // whether a file is in the language of the newest edit
	Language   func(path string) *sdk.Language
}

func (s Scene) isTest(path string) bool { return s.Language(path).IsTest(s.Snapshot.Name(path)) }

// An edit is one of the user's, as the models read it.
type edit struct {
	sdk.Edit
	age            int
	page           *page
	at             text.Span // the numbers of its lines
	old, now       []line
	removed, added []string // the words that only one side has
	row            row
}

func (s Scene) read(limit int) []*edit {
	var edits []*edit
	for age, e := range s.Edits[:min(len(s.Edits), limit)] {
		if f := s.Snapshot.File(e.Path); f != nil && e.Span.Fits(f.Text) {
			edits = append(edits, s.readEdit(e, age, s.pageOf(f)))
		}
	}
	return edits
}

func firstLines(s string) string {
	lines := text.SplitLines(s)
	return strings.Join(lines[:min(len(lines), maxEditLines)], "")
}

func (s Scene) readEdit(from sdk.Edit, age int, p *page) *edit {
	before, after := firstLines(from.Before), firstLines(from.After)
	e := &edit{Edit: from, age: age, page: p, at: p.linesOf(from.Span)}
	e.old = readLines(before, p.language)
	e.now = readLines(after, p.language)
	was, is := text.LexAll(before), text.LexAll(after)
	e.removed, e.added = wordsOnlyIn(was, after), wordsOnlyIn(is, before)

	var gone, come []uint32
	for _, h := range text.Diff(text.Texts(was), text.Texts(is)) {
		for _, t := range was[h.Old.Start:h.Old.End] {
			gone = append(gone, mix(tokenOf(t, before).slot, '-'))
		}
		for _, t := range is[h.New.Start:h.New.End] {
			come = append(come, mix(tokenOf(t, after).slot, '+'))
		}
	}
	form := history.FormOf(from, 0, 0)
	labelled := func(label history.Label) float64 {
		return count(len(slices.DeleteFunc(slices.Concat(form.Lines, form.Gaps), func(l history.Label) bool { return l != label })))
	}
	all, swaps := slices.Concat(e.old, e.now), from.Swaps()
	first := p.lines[e.at.Start]
	e.row.measures(editMeasures, 1, yes(age == 0), count(age),
		labelled(history.Replace), labelled(history.Delete), labelled(history.Insert), labelled(history.BlockSplit),
		count(len(e.old)), count(len(e.now)), count(len(gone)), count(len(come)), count(len(e.removed)), count(len(e.added)),
		share(len(was)-len(gone), len(was)), count(len(swaps)), yes(len(swaps) > 0 && swaps[0].Alone),
		yes(!slices.ContainsFunc(all, func(l line) bool { return len(l.tokens) > 0 && !l.comment })),
		count(first.indent), closeness(e.at.Start), yes(s.isTest(from.Path)), yes(len(all) > 0 && all[0].opens),
		yes(strings.Count(before, ",") != strings.Count(after, ",")))
	var lead []uint32 // the first token of a line says much of what it is
	if len(all) > 0 && len(all[0].tokens) > 0 {
		lead = append(lead, mix(all[0].tokens[0].slot, '^'))
	}
	e.row.tokens(editTokens, slices.Concat(lead, gone[:min(len(gone), max(editTokens/2, editTokens-1-len(come)))], come))
	return e
}

func wordsOnlyIn(tokens []text.Token, other string) []string {
	var only []string
	seen := text.Words(other)
	for _, t := range tokens {
		if text.IsWord(t.Text) && !seen[t.Text] {
			only, seen[t.Text] = append(only, t.Text), true
		}
	}
	return only
}

// headers returns the numbers of the lines that enclose a line, the innermost first.
func (p *page) headers(at int) []int {
	var found []int
	for at = p.lines[at].parent; at >= 0; at = p.lines[at].parent {
		found = append(found, at)
	}
	return found
}

func (p *page) lineText(at int) string {
	return p.Text[p.lines[at].start:text.LineEnd(p.Text, p.lines[at].start)]
}
