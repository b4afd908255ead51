package check

import (
	"context"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file finds the signs that a change is unfinished. Such a sign seldom says which line is missing, but it says
// that one is, and in which part of a file. A guess that is weak on its own is then worth reporting.

// The kinds of loose end, by the names of their features.
const (
	unparsed   = "unparsed"   // a file has lost its syntax
	undeclared = "undeclared" // a name is used, and is not declared or no longer
	unused     = "unused"     // a new name is declared, and never used
	orphaned   = "orphaned"   // a declaration has lost its last use
	// The same two for a name that another project may use.
	unusedPublic   = "unusedPublic"
	orphanedPublic = "orphanedPublic"
)

// So many of a change's files are searched for so many loose ends, those of its first edits first.
const (
	maxSearchedFiles = 40
	maxLooseEnds     = 100
)

// A looseEnd is one such sign.
type looseEnd struct {
	kind, name string
	file       *sdk.File
	// at is the place of the name.
	at text.Span
	// region is the part of the file in which the missing lines most likely lie.
	region text.Span
}

func (l looseEnd) covers(c *Candidate) bool {
	return l.file.Path == c.Path && l.region.Touches(c.Lines)
}

// A revision is one file of a change, before and after it.
type revision struct {
	*evidence
	before, now *sdk.File
	edits       []sdk.Edit
}

func (e *evidence) findLooseEnds(ctx context.Context) {
	searched := map[string]bool{}
	for _, edit := range e.edits {
		if searched[edit.Path] || len(searched) == maxSearchedFiles {
			continue
		}
		searched[edit.Path] = true
		r := revision{evidence: e, edits: e.byFile[edit.Path]}
		r.now = e.parser.Parse(ctx, e.snapshot.File(edit.Path))
		earlier := text.Apply(r.now.Text, sdk.ChangesIn(sdk.UndoAll(r.edits, edit.Path), edit.Path)...)
		r.before = e.parser.Parse(ctx, workspace.NewFile(edit.Path, earlier))
		if earlier == "" {
			continue // all of a new file is new, and it is seldom half written
		}
		if r.now.Facts.Errors > r.before.Facts.Errors {
			r.add(unparsed, text.Span{}, r.wholeFile())
			continue
		}
		r.findIdleDeclarations()
		r.findUnboundUses()
	}
}

func (r revision) add(kind string, at, region text.Span) {
	if len(r.looseEnds) < maxLooseEnds {
		r.looseEnds = append(r.looseEnds, looseEnd{kind: kind, name: at.In(r.now.Text), file: r.now, at: at, region: region})
	}
}

func (r revision) wholeFile() text.Span { return text.Span{End: len(r.now.Text)} }

func (r revision) isEdited(span text.Span) bool {
	return slices.ContainsFunc(r.edits, func(edit sdk.Edit) bool { return edit.Span.Contains(span) })
}

// findIdleDeclarations finds the names that nothing uses, if the change has brought them or removed their uses.
func (r revision) findIdleDeclarations() {
	isTest := r.now.Language.IsTest(r.snapshot.Name(r.now.Path))
	for _, decl := range idleDeclarations(r.now, r.concerns) {
		reach := reachOf(r.now, decl)
		unusedKind, orphanedKind := unused, orphaned
		if isShared(r.now, decl) {
			// A framework calls tests by their names or their annotations.
			isRun := isRunByName(decl.Name) || isTest && !decl.Private && (decl.IsCallable() || decl.Kind == sdk.Type)
			if isRun || r.count(r.now.Path, decl.Name) > 1 {
				continue
			}
			if !decl.Private && !isTest {
				unusedKind, orphanedKind = unusedPublic, orphanedPublic
			}
		}
		growth := r.growthOf(decl, reach)
		switch {
		case r.isWrittenWhole(decl, reach):
		case growth > 0 && r.isEdited(decl.NameSpan):
			r.add(unusedKind, decl.NameSpan, reach)
		case growth < 0:
			r.add(orphanedKind, decl.NameSpan, decl.Span)
		}
	}
}

// growthOf returns how many places the edits have given a declared name within its reach.
func (r revision) growthOf(decl *sdk.Decl, reach text.Span) (growth int) {
	if isShared(r.now, decl) {
		return r.growth[decl.Name]
	}
	for _, edit := range r.edits {
		// An edit that goes beyond the reach may have taken the name from another function.
		if reach.Contains(edit.Span) || edit.Span.Contains(decl.NameSpan) {
			growth += len(text.Find(edit.After, decl.Name)) - len(text.Find(edit.Before, decl.Name))
		}
	}
	return growth
}

// isWrittenWhole reports whether one edit has all of a local's reach. A new callback that ignores a parameter is whole.
func (r revision) isWrittenWhole(decl *sdk.Decl, reach text.Span) bool {
	return isLocal(r.now, decl) && r.isEdited(reach)
}

// idleDeclarations returns the declarations of some names that stand alone in all of their reach within a file.
func idleDeclarations(f *sdk.File, wanted func(name string) bool) []*sdk.Decl {
	places := map[string][]int{}
	for token := range text.Tokens(f.Text) {
		if wanted(token.Text) && !isComment(f, token.Start) {
			places[token.Text] = append(places[token.Text], token.Start)
		}
	}
	var idle []*sdk.Decl
	for i := range f.Facts.Decls {
		decl := &f.Facts.Decls[i]
		isIgnored := strings.HasPrefix(decl.Name, "_") && isLocal(f, decl) || slices.Contains(f.Language.Self, decl.Name)
		if places[decl.Name] == nil || isIgnored {
			continue
		}
		if function := f.Facts.FunctionAt(decl.NameSpan.Start); function != nil && function.Abstract {
			continue
		}
		reach := reachOf(f, decl)
		first, _ := slices.BinarySearch(places[decl.Name], reach.Start)
		last, _ := slices.BinarySearch(places[decl.Name], reach.End)
		if last-first == 1 {
			idle = append(idle, decl)
		}
	}
	return idle
}

func isComment(f *sdk.File, offset int) bool {
	token, found := f.Facts.TokenAt(offset)
	return found && token.Kind == sdk.Comment
}

// isLocal reports whether a declaration lies within a function, and is no member of a type there.
func isLocal(f *sdk.File, decl *sdk.Decl) bool {
	kind := f.Facts.Scopes[decl.Scope].Kind
	return !decl.IsMember() && (kind == sdk.FunctionScope || kind == sdk.BlockScope)
}

// isShared reports whether another file may use a declaration.
func isShared(f *sdk.File, decl *sdk.Decl) bool {
	return !isLocal(f, decl) && decl.Kind != sdk.Imported
}

// reachOf returns the part of its file in which a declaration can be named.
func reachOf(f *sdk.File, decl *sdk.Decl) text.Span {
	if isLocal(f, decl) {
		return f.Facts.Scopes[decl.Scope].Join(decl.NameSpan)
	}
	return text.Span{End: len(f.Text)}
}

// isRunByName reports whether a name is that of a test or of a special method, which no code needs to call.
func isRunByName(name string) bool {
	return strings.HasSuffix(name, "__") || slices.ContainsFunc(text.LowerParts(name), sdk.IsTestWord)
}

// findUnboundUses finds the names that the change has brought in, and that nothing declares.
func (r revision) findUnboundUses() {
	freeBefore := map[string]bool{}
	for _, use := range r.before.Facts.Uses {
		if use.Decl < 0 && use.Form == sdk.Plain {
			freeBefore[use.In(r.before.Text)] = true
		}
	}
	// A free name that is a local elsewhere in the file is hardly a built-in one.
	locals := map[string]bool{}
	for _, f := range []*sdk.File{r.before, r.now} {
		for i := range f.Facts.Decls {
			decl := &f.Facts.Decls[i]
			locals[decl.Name] = locals[decl.Name] || isLocal(f, decl) || decl.Kind == sdk.Imported
		}
	}
	for _, use := range r.now.Facts.Uses {
		name := use.In(r.now.Text)
		if !r.concerns(name) || slices.Contains(r.now.Language.Self, name) {
			continue
		}
		isFree := use.Decl < 0 && use.Form == sdk.Plain && !freeBefore[name]
		isOwnMember := use.Form == sdk.Member && slices.Contains(r.now.Language.Self, use.Receiver.In(r.now.Text))
		isRead := isOwnMember && !strings.HasPrefix(r.now.Text[use.End:], " = ")
		if isFree && (locals[name] || r.isNeverDeclared(name)) || isRead && r.count(r.now.Path, name) == 1 {
			r.add(undeclared, use.Span, r.regionAround(use.Span))
		}
	}
}

// isNeverDeclared reports whether a name is new to the project, and the change only uses it.
func (r revision) isNeverDeclared(name string) bool {
	return r.isNew(r.now.Path, name) && !r.declared[name]
}

// regionAround returns the function that holds a span, or else the file.
func (r revision) regionAround(span text.Span) text.Span {
	if function := r.now.Facts.FunctionAt(span.Start); function != nil {
		return function.Span
	}
	return r.wholeFile()
}

// describeLooseEnds says which loose ends a candidate may tie up. all are its rivals, and itself.
func (e *evidence) describeLooseEnds(c *Candidate, all []Candidate) {
	f := c.Features
	old, now := findingOf(c.Scored, 0, e.snapshot).diff()
	growth := wordGrowth(old, now)
	for _, end := range e.looseEnds {
		f.flag(end.kind+".anywhere", true)
		f.flag(end.kind+".inFile", end.file.Path == c.Path)
		f.flag(end.kind+".inRegion", end.covers(c))
		change, named := growth[end.name]
		f.flag(end.kind+".named", named && (change != 0 || !c.HasText()))
		isBetter := func(other Candidate) bool { return end.covers(&other) && other.AtPlace > c.AtPlace }
		f.flag(end.kind+".bestInRegion", end.covers(c) && !slices.ContainsFunc(all, isBetter))
	}
	for _, where := range []string{"anywhere", "inFile", "inRegion", "named", "bestInRegion"} {
		for _, kind := range []string{unparsed, unused, undeclared, orphaned} {
			f.flag("loose."+where, f[kind+"."+where] > 0)
		}
	}
}
