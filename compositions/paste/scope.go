package paste

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file offers names that are in scope for those that the block has left behind at its source.

const (
	// maxStrays bounds the questions to the host. A block with more is yet to be given its own declarations.
	maxStrays = 8
	// minResemblance is what a declaration needs to stand in for another; see [resemblance].
	minResemblance = 2
	inScope        = 0.7
)

// A stray is a name that the block uses, and that only its source can see.
type stray struct {
	was  declared
	uses []sdk.Use
}

type declared struct {
	*sdk.Decl
	file *sdk.File
}

// bringIntoScope returns a change for each use of a stray name that has a clear counterpart, but for those that
// other suggestions change.
func (b *block) bringIntoScope(others []sdk.Suggestion) []sdk.Suggestion {
	strays := b.strays()
	if len(strays) > maxStrays {
		return nil
	}
	var found []sdk.Suggestion
	taken := map[string]bool{}
	for _, s := range strays {
		// A name that the user has replaced once needs no guess.
		if slices.ContainsFunc(b.swaps, func(w swap) bool { return w.old == s.was.Name }) {
			continue
		}
		d := b.counterpart(s, taken)
		if d == nil || b.project.resolves(b.Path, s.uses[0].Start) {
			continue
		}
		taken[d.Name] = true
		reason := fmt.Sprintf("%s is not in scope here, and %s of %s is", s.was.Name, d.Name, b.file.Where(d.NameSpan.Start))
		for _, use := range s.uses {
			change := text.Change{Span: use.Span, Text: d.Name}
			if use.Form == sdk.Shorthand {
				change.Text = s.was.Name + ": " + d.Name
			}
			if longhand := b.file.Facts.LonghandAt(use.Start); longhand != nil {
				change = longhand.With(s.was.Name, d.Name)
			}
			if !slices.ContainsFunc(others, func(other sdk.Suggestion) bool { return other.Overlaps(use.Span) }) {
				found = append(found, b.suggestion(change, inScope, reason, sdk.Clues{"name.out-of-scope": 1}))
			}
		}
	}
	return found
}

// strays returns the kept names of the block that nothing in its file declares, and that were declared at its source.
func (b *block) strays() []*stray {
	var strays []*stray
	byName := map[string]*stray{}
	for _, token := range b.kept {
		use := b.file.Facts.UseAt(token.Start)
		if use == nil || !b.isUnbound(use) {
			continue
		}
		name := fmt.Sprint(use.Form == sdk.Member, token.Text)
		s, seen := byName[name]
		if !seen {
			if was, ok := b.declarationAtSource(token.Text, use.Form == sdk.Member); ok {
				s = &stray{was: was}
				strays = append(strays, s)
			}
			byName[name] = s
		}
		if s != nil {
			s.uses = append(s.uses, *use)
		}
	}
	return strays
}

// isUnbound reports whether a use is of a plain name that the file does not declare there, or of a field that the
// method's own type lacks.
func (b *block) isUnbound(use *sdk.Use) bool {
	if use.Form != sdk.Member {
		return use.Decl < 0 && (use.Form == sdk.Plain || use.Form == sdk.Shorthand)
	}
	if !b.isOnSelf(use.Start) {
		return false
	}
	owner := ownerAt(b.file, use.Start)
	isOwn := func(d *sdk.Decl) bool { return d.IsMember() && d.Owner == owner }
	inherits := func(d *sdk.Decl) bool { return d.Kind == sdk.Type && len(d.Supers) > 0 }
	named := b.names().named
	hasIt := slices.ContainsFunc(named[use.In(b.file.Text)], isOwn)
	return owner != "" && !hasIt && !slices.ContainsFunc(named[owner], inherits)
}

// ownerAt returns the type whose method holds an offset, or "".
func ownerAt(f *sdk.File, offset int) string {
	if method := f.Facts.Enclosing(offset, sdk.Method, sdk.Constructor); method != nil {
		return method.Owner
	}
	return ""
}

// declarationAtSource returns the variable, parameter or field that a name stood for where the block came from.
func (b *block) declarationAtSource(name string, isMember bool) (declared, bool) {
	f, at, ok := b.origin()
	if !ok {
		return declared{}, false
	}
	var inner *sdk.Decl
	for i := range f.Facts.Decls {
		d := &f.Facts.Decls[i]
		if d.Name != name || at.Contains(d.NameSpan) {
			continue
		}
		isField := d.Kind == sdk.Field && (isMember || f.Language.Has(sdk.ImplicitSelf)) && d.Owner == ownerAt(f, at.End-1)
		isVariable := !isMember && isLocal(f.Facts, d) && f.Facts.Scopes[d.Scope].Has(at.Start)
		if (isField || isVariable) && (inner == nil || d.Scope > inner.Scope) {
			inner = d
		}
	}
	return declared{inner, f}, inner != nil
}

// origin returns the place that the block was copied or cut from.
func (b *block) origin() (*sdk.File, text.Span, bool) {
	path, span := b.SourcePath, b.Source
	if cut, ok := b.cut(); ok {
		path, span = cut.Path, text.Span{Start: cut.Span.Start, End: cut.Span.Start + 1}
	}
	if path == "" {
		return nil, span, false
	}
	f := b.project.file(path)
	if f == nil || span.End > len(f.Text) {
		return nil, span, false
	}
	span.Start += len(text.Indent(span.In(f.Text)))
	span.End = max(span.Start+1, len(strings.TrimRight(f.Text[:span.End], " \t\r\n")))
	return f, span, true
}

// counterpart returns the one declaration in scope that is most like a stray's, or nil.
func (b *block) counterpart(s *stray, taken map[string]bool) *sdk.Decl {
	var best *sdk.Decl
	most, rivals := minResemblance-1, 0
	for _, d := range b.candidates(s.uses[0]) {
		// The block uses its other names for other things.
		if taken[d.Name] || b.usesPlainly(d) {
			continue
		}
		switch score := resemblance(s.was, declared{d, b.file}); {
		case score > most:
			best, most, rivals = d, score, 0
		case score == most && best != nil && d.Name != best.Name:
			rivals++
		}
	}
	if rivals > 0 {
		return nil
	}
	return best
}

// candidates returns the variables, parameters and fields that could stand at a use.
func (b *block) candidates(use sdk.Use) []*sdk.Decl {
	facts := b.file.Facts
	var found []*sdk.Decl
	if use.Form != sdk.Member {
		found = slices.DeleteFunc(facts.Visible(use.Start), func(d *sdk.Decl) bool { return !isLocal(facts, d) })
	}
	if owner := ownerAt(b.file, use.Start); use.Form == sdk.Member || b.file.Language.Has(sdk.ImplicitSelf) {
		for i := range facts.Decls {
			if d := &facts.Decls[i]; d.Kind == sdk.Field && d.Owner == owner {
				found = append(found, d)
			}
		}
	}
	return slices.DeleteFunc(found, func(d *sdk.Decl) bool {
		return b.Span.Contains(d.NameSpan) || d.Name == "_" || slices.Contains(b.file.Language.Self, d.Name)
	})
}

// usesPlainly reports whether the block came with a use of a declaration's name.
func (b *block) usesPlainly(d *sdk.Decl) bool {
	return b.originalWords[d.Name] && slices.ContainsFunc(b.kept, func(token text.Token) bool {
		return token.Text == d.Name && (b.roleAt(token.Start) == plain || d.IsMember() && b.isOnSelf(token.Start))
	})
}

// resemblance counts the signs that one declaration plays the part of another. Types that differ rule it out, unless
// both are receivers.
func resemblance(was, is declared) int {
	wasAt, wasOf := was.position()
	isAt, isOf := is.position()
	if wasAt == receiverPosition || isAt == receiverPosition {
		return 3 * count(wasAt == isAt)
	}
	wasType, isType := was.typeName(), is.typeName()
	namesAgree := namesAreAlike(was.Name, is.Name)
	score := 2*count(namesAgree) + count(wasAt >= 0 && wasAt == isAt) + count(wasOf == 1 && isOf == 1)
	switch {
	case wasType == "" || isType == "":
		return score + 2*count(was.value() != "" && was.value() == is.value())
	case wasType == isType:
		return score + 2
	case namesAgree || !isNamedType(wasType) || !isNamedType(isType):
		return 0
	}
	// Code for one of the project's types is often copied for another: the only parameter is then the one.
	return min(score, 2*count(wasOf == 1 && isOf == 1))
}

func isNamedType(written string) bool { return isCapitalized(strings.TrimLeft(written, "*&[]")) }

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

const receiverPosition = -2

// position returns which parameter d is, and of how many. It is -1 for anything but a parameter.
func (d declared) position() (at, of int) {
	function := d.file.Facts.FunctionAt(d.NameSpan.Start)
	if d.Kind != sdk.Parameter || function == nil {
		return -1, 0
	}
	if d.NameSpan.End < function.NameSpan.Start {
		return receiverPosition, 0
	}
	params := slices.DeleteFunc(slices.Clone(function.Params), func(p sdk.Param) bool { return p.Kind == sdk.Receiver })
	if at = slices.IndexFunc(params, func(p sdk.Param) bool { return p.Span.Contains(d.NameSpan) }); at < 0 {
		return -1, 0
	}
	return at, len(params)
}

func (d declared) typeName() string {
	if !d.Type.Empty() {
		return strings.TrimLeft(text.Squeeze(d.Type.In(d.file.Text)), ": ")
	}
	return d.Holds
}

// value returns the function whose result a variable begins with, or "".
func (d declared) value() string {
	rest := text.Span{Start: d.NameSpan.End, End: text.LineEnd(d.file.Text, d.NameSpan.End)}
	for _, call := range d.file.Facts.Calls {
		if d.Kind == sdk.Variable && rest.Contains(call.Name) {
			return call.Name.In(d.file.Text)
		}
	}
	return ""
}

// namesAreAlike reports whether two names end in the same word, or one is short for the other as cfg is for config.
func namesAreAlike(a, b string) bool {
	first, second := lowers(partsOf(a)), lowers(partsOf(b))
	if len(first) == 0 || len(second) == 0 {
		return false
	}
	short, long := first[len(first)-1], second[len(second)-1]
	if len(short) > len(long) {
		short, long = long, short
	}
	if short[0] != long[0] || len(short) < 2 && len(long) > 1 || long == plural(short) {
		return false
	}
	for _, letter := range short {
		_, rest, found := strings.Cut(long, string(letter))
		if !found {
			return false
		}
		long = rest
	}
	return true
}
