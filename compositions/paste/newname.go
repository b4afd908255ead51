package paste

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file guesses what a fresh copy is for. Whoever adds a field and then duplicates a line about another field
// means to write that line for the new one.

const (
	// Only so many of the newest edits are looked at.
	maxNamingEdits = 8
	// A longer copy is about more than one thing.
	maxFreshLines = 16
)

// takeNewName returns the changes that adapt an untouched copy to a name that the user has just brought in.
// earlier are the other blocks, newest first.
func (b *block) takeNewName(earlier []*block) []sdk.Suggestion {
	if !b.IsCopy() || strings.Count(strings.TrimSpace(b.Original), "\n") >= maxFreshLines {
		return nil
	}
	for _, examples := range slices.Concat(b.repeatedExamples(earlier), b.siblingExamples()) {
		var rules []rule
		for _, x := range examples {
			rules = append(rules, b.rulesOf(x)...)
		}
		for i := range rules {
			// On real commits most such guesses are wrong, so the ranker decides on them.
			rules[i].confidence = doubtful
		}
		if found := b.follow(withoutConflicts(rules)); len(found) > 0 && !b.isDoneAlready(found[0]) {
			return found
		}
	}
	return nil
}

// repeatedExamples returns the swaps of the copy before this one, if this one has a name that was changed there.
func (b *block) repeatedExamples(earlier []*block) [][]*example {
	if len(earlier) == 0 {
		return nil
	}
	last := earlier[0]
	if last.SourcePath == b.SourcePath && last.Source.Overlaps(b.Source) {
		return nil // the same lines are copied again, for yet another name
	}
	var examples []*example
	for _, s := range last.swaps[:min(len(last.swaps), maxSwaps)] {
		if x := last.exampleOf(s); x != nil && x.role != number && x.role != keyword && b.originalWords[s.old] {
			x.decl = nil // it belongs to the other block
			x.reason = fmt.Sprintf("%s became %s in the copy at %s", s.old, s.now, last.file.Where(s.span.Start))
			examples = append(examples, x)
		}
	}
	return [][]*example{examples}
}

// siblingExamples returns, for each new declaration, the swap of its one sibling that the block names.
func (b *block) siblingExamples() [][]*example {
	var all [][]*example
	edits := b.project.pass.Edits
	for _, edit := range edits[:min(len(edits), maxNamingEdits)] {
		for _, d := range b.newDeclarations(edit) {
			old, ok := b.onlySibling(d)
			if !ok || d.Kind == sdk.Parameter && !b.concerns(d) {
				continue
			}
			x := &example{swap: swap{old: old, now: d.Name}, role: plain, isCall: d.IsCallable()}
			if d.IsMember() {
				x.role = member
			}
			x.reason = fmt.Sprintf("this copy is for %s, and %s is new at %s", old, d.Name, d.file.Where(d.NameSpan.Start))
			all = append(all, []*example{x})
		}
	}
	return all
}

// newDeclarations returns the members, parameters and constants that an edit has added beside older ones.
func (b *block) newDeclarations(edit sdk.Edit) []declared {
	f := b.project.file(edit.Path)
	isRename := func(s sdk.Swap) bool { return s.Alone }
	if f == nil || edit.Span.Len() > maxBytes || slices.ContainsFunc(edit.Swaps(), isRename) {
		return nil
	}
	had := text.Words(edit.Before)
	var found []declared
	for i := range f.Facts.Decls {
		d := &f.Facts.Decls[i]
		if !edit.Span.Contains(d.NameSpan) || had[d.Name] || b.originalWords[d.Name] || d.Kind == sdk.Imported {
			continue
		}
		// The functions of a file are no series, as the members of a type are.
		if d.Kind != sdk.Function && (d.Kind != sdk.Variable || !isLocal(f.Facts, d)) {
			found = append(found, declared{d, f})
		}
	}
	return found[:min(len(found), maxStrays)]
}

// concerns reports whether the block lies in the function of a parameter, or names it.
func (b *block) concerns(parameter declared) bool {
	function := parameter.file.Facts.FunctionAt(parameter.NameSpan.Start)
	if function == nil {
		return false
	}
	return parameter.file == b.file && function.Span.Overlaps(b.Span) || b.originalWords[function.Name]
}

// onlySibling returns the name in the block that is declared beside d and as d is, unless there are several.
func (b *block) onlySibling(d declared) (string, bool) {
	var names []string
	for i := range d.file.Facts.Decls {
		other := &d.file.Facts.Decls[i]
		isSibling := other.Kind == d.Kind && other.Owner == d.Owner && (other.Scope == d.Scope || d.Owner != "")
		inBlock := d.file == b.file && b.Span.Contains(other.NameSpan)
		isSelf := slices.Contains(d.file.Language.Self, other.Name)
		if isSibling && !inBlock && !isSelf && b.originalWords[other.Name] && !slices.Contains(names, other.Name) {
			names = append(names, other.Name)
		}
	}
	if len(names) != 1 {
		return "", false
	}
	return names[0], true
}

// isDoneAlready reports whether the code around the block has a line that begins as a change would make one of its own.
func (b *block) isDoneAlready(first sdk.Suggestion) bool {
	content := b.file.Text
	around := text.Span{End: len(content)}
	for i := range b.file.Facts.Decls {
		d := &b.file.Facts.Decls[i]
		if (d.IsCallable() || d.Kind == sdk.Type) && d.Span.Contains(b.Span) && d.Span.Len() < around.Len() {
			around = d.Span
		}
	}
	beginning := text.Squeeze(content[text.LineStart(content, first.Start):first.Start] + first.Text)
	for line := range strings.Lines(around.In(content)) {
		if rest, begins := strings.CutPrefix(text.Squeeze(line), beginning); begins && !text.IsWord(rest) {
			return true
		}
	}
	return false
}
