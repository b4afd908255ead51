package twin

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file writes the user's new code as the twin would: in its names, and with or without await.

// adapted returns a span of the edit in the twin's terms.
func (p *pair) adapted(span text.Span) string {
	content := p.file.Text
	var changes []text.Change
	for _, t := range text.Lex(content, span) {
		if name := p.nameFor(t); name != t.Text {
			changes = append(changes, text.Change{Span: t.Span(), Text: name})
		}
	}
	switch own, other := p.isAsync(), p.twin.isAsync(); {
	case own && !other:
		changes = append(changes, p.awaitsRemoved(span)...)
	case other && !own:
		changes = append(changes, p.awaitsAdded(span)...)
	}
	text.Sort(changes)
	for i := range changes {
		changes[i].Span = changes[i].Shift(-span.Start)
	}
	if !text.Valid(span.In(content), changes...) {
		return span.In(content)
	}
	return text.Apply(span.In(content), changes...)
}

// nameFor returns what the twin would write for a token of the edit.
func (p *pair) nameFor(t text.Token) string {
	facts := p.file.Facts
	if facts.InProse(t.Start) {
		return p.wordFor(t.Text)
	}
	if !p.isName(t.Text) {
		return t.Text
	}
	name, known := p.names[t.Text]
	use := facts.UseAt(t.Start)
	// A member or a keyword that only shares a parameter's name is not renamed with it.
	isOtherThing := use != nil && use.Form != sdk.Plain && use.Form != sdk.Shorthand && p.isOnlyParameter(t.Text)
	switch {
	case known && !isOtherThing:
		return name
	case p.isDeclaredByEdit(t):
		return p.respelt(t.Text)
	case facts.CallAt(t.Start) != nil && p.isAsync() != p.twin.isAsync():
		return p.otherVersion(t.Text)
	case facts.CallAt(t.Start) != nil && p.kinship == opposite && len(text.LowerParts(t.Text)) == 1:
		return t.Text // a guard that looks with get does not look with set
	}
	if other := p.respelt(t.Text); len(text.Find(p.twin.file.Text, other)) > 0 {
		return other
	}
	return t.Text
}

// wordFor returns what the twin would write for a word of a string or a comment. One that only happens to be the
// name of a variable stays.
func (p *pair) wordFor(word string) string {
	name, known := p.names[word]
	switch {
	case word == p.decl.Name:
		return p.twin.decl.Name
	case known && (word == p.decl.Owner || p.isParameter(word) || len(text.Find(p.Before, word)) > 0):
		return name
	}
	return p.respelt(word)
}

func (p *pair) isParameter(word string) bool {
	return slices.ContainsFunc(p.decl.Params, func(param sdk.Param) bool { return param.Name == word })
}

// isOnlyParameter reports whether a word is a parameter of the edited function, and no member of the twin's has
// the name that stands for it.
func (p *pair) isOnlyParameter(word string) bool {
	return p.isParameter(word) && !strings.Contains(p.twin.source(), "."+p.names[word])
}

func (p *pair) isDeclaredByEdit(t text.Token) bool {
	facts := p.file.Facts
	if use := facts.UseAt(t.Start); use != nil {
		return use.Decl >= 0 && p.Span.Contains(facts.Decls[use.Decl].NameSpan)
	}
	return facts.DeclAt(t.Start) != nil
}

// otherVersion returns the name by which the twin calls a function: aclose for close, or the reverse.
func (p *pair) otherVersion(name string) string {
	for _, other := range append([]string{name}, syncAndAsyncNames(name)...) {
		calls, awaited := p.callsInTwin(other)
		if calls && awaited == p.twin.isAsync() {
			return other
		}
	}
	return name
}

// callsInTwin reports whether the twin's type has or calls a function of some name, and whether that is awaited.
// For a twin that belongs to no type, its file counts.
func (p *pair) callsInTwin(name string) (calls, awaited bool) {
	f := p.twin.file
	for i := range f.Facts.Decls {
		if d := &f.Facts.Decls[i]; d.Name == name && d.IsCallable() && (d.Owner == p.twin.decl.Owner || d.Owner == "") {
			return true, isAsync(f, d)
		}
	}
	for _, call := range f.Facts.Calls {
		if call.Name.In(f.Text) != name {
			continue
		}
		caller := f.Facts.FunctionAt(call.Name.Start)
		if caller != nil && caller.Owner == p.twin.decl.Owner && isAsync(f, caller) == p.twin.isAsync() {
			return true, isAwaited(f.Text, call)
		}
	}
	return false, false
}

func isAwaited(content string, call sdk.Call) bool {
	return strings.HasSuffix(content[:call.Span.Start], "await ") ||
		strings.HasPrefix(content[call.Span.End:], ".await")
}

// awaitsRemoved returns the changes that take await and async out of a span.
func (p *pair) awaitsRemoved(span text.Span) []text.Change {
	content := p.file.Text
	var changes []text.Change
	for _, t := range text.Lex(content, span) {
		rest := content[t.End():span.End]
		beginsStatement := t.Text == "async" && (strings.HasPrefix(rest, " with ") || strings.HasPrefix(rest, " for "))
		switch {
		case p.file.Facts.InProse(t.Start):
		case t.Text == "await" && strings.HasSuffix(content[span.Start:t.Start], "."):
			changes = append(changes, text.Change{Span: text.Span{Start: t.Start - 1, End: t.End()}})
		case t.Text == "await" && strings.HasPrefix(rest, " "), beginsStatement:
			changes = append(changes, text.Change{Span: text.Span{Start: t.Start, End: t.End() + 1}})
		}
	}
	return changes
}

// awaitsAdded returns the changes that await the calls of a span which the twin's type awaits elsewhere.
func (p *pair) awaitsAdded(span text.Span) []text.Change {
	content := p.file.Text
	var changes []text.Change
	insert := func(offset int, s string) {
		changes = append(changes, text.Change{Span: text.Span{Start: offset, End: offset}, Text: s})
	}
	for _, call := range p.file.Facts.Calls {
		if !span.Contains(call.Span) {
			continue
		}
		name := p.nameFor(text.Token{Start: call.Name.Start, Text: call.Name.In(content)})
		switch _, awaited := p.callsInTwin(name); {
		case !awaited || isAwaited(content, call):
		case strings.Contains(p.twin.file.Text, ").await"):
			insert(call.Span.End, ".await")
		case strings.HasPrefix(content[call.Span.End:], ".") || strings.HasPrefix(content[call.Span.End:], "["):
			insert(call.Span.Start, "(await ")
			insert(call.Span.End, ")")
		default:
			insert(call.Span.Start, "await ")
		}
	}
	for _, l := range p.added {
		statement := strings.TrimSpace(l.content)
		if span.Contains(l.Span) && strings.Contains(p.twin.file.Text, "async "+statement) {
			insert(l.Start+len(l.indent()), "async ") // async with self.lock:
		}
	}
	return changes
}
