package paste

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file decides which sites follow. A name that the block declares, and its prose, are free to change. Any other
// name must lead to one that exists, or it is a namesake: errors.New stays when SetErrors becomes SetWarnings.

const (
	// deduced is the confidence for a use of a local name whose declaration the user has changed.
	deduced = 0.9
	// Only so many sites of a block are guessed at in one run. The next come as those are done.
	maxGuesses = 200
)

// A verdict says how far the new name of a site is known to be good.
type verdict int

const (
	namesake verdict = iota // it must stay
	unsure                  // the new name exists, but perhaps not here
	free                    // the new name needs no proof, or has none
	proven                  // the new name exists here
)

// follow returns the suggestions of some rules for the block.
func (b *block) follow(rules []rule) []sdk.Suggestion {
	guesses := 0
	sites := slices.DeleteFunc(b.sites(rules), func(s site) bool {
		if b.isDeduced(s) {
			return false
		}
		guesses++
		return guesses > maxGuesses
	})
	verdicts := make([]verdict, len(sites))
	hasProof := map[string]bool{} // by the words of a rule
	for i, s := range sites {
		verdicts[i] = b.judge(s)
		if verdicts[i] == proven {
			hasProof[s.rule.key()] = true
		}
	}
	var found []sdk.Suggestion
	for i, s := range sites {
		lacksProof := s.rule.unproven && !hasProof[s.rule.key()] && !s.rule.example.namesAccessor()
		if verdicts[i] == namesake || lacksProof {
			continue
		}
		confidence := s.rule.confidence
		if verdicts[i] == unsure {
			confidence = doubtful
		}
		suggestion := b.suggestion(b.withArticle(s), confidence, s.rule.example.reason, s.clues(verdicts[i]))
		if b.isDeduced(s) {
			suggestion.Guess = false
			suggestion.Confidence = deduced
			suggestion.Clues = nil
			suggestion.Group = fmt.Sprint(b.Path, s.rule.example.span.Start)
		}
		found = append(found, suggestion)
	}
	return found
}

// clues describes a site and its rule for the ranker.
func (s site) clues(v verdict) sdk.Clues {
	clues := sdk.Clues{}
	clues.Flag("name.proven", v == proven)
	clues.Flag("name.unsure", v == unsure)
	clues.Flag("site.prose", s.role == prose)
	clues.Flag("site.number", s.role == number)
	clues.Flag("site.declaration", s.role == declaration)
	clues.Flag("site.member", s.role == member || s.role == key)
	clues.Flag("site.whole", s.whole)
	clues.Flag("site.exact", s.exact)
	clues.Flag("rule.paired", s.rule.paired)
	clues.Flag("rule.unproven", s.rule.unproven)
	clues.Flag("rule.inflected", s.rule.isInflected)
	clues.Flag("rule.from-prose", s.rule.example.role == prose)
	clues.Flag("rule.from-declaration", s.rule.example.role == declaration)
	return clues
}

func (r rule) key() string { return strings.Join(r.from, " ") }

// namesAccessor reports whether an example adds a word in the middle of a short function's name, as SetMaxWidth does.
func (x *example) namesAccessor() bool {
	old, now := lowers(partsOf(x.old)), lowers(partsOf(x.now))
	isLonger := len(old) == 2 && len(now) > 2 && old[0] == now[0] && old[1] == now[len(now)-1]
	return x.decl != nil && x.decl.IsCallable() && isLonger && !sdk.IsTestWord(old[0])
}

// namesVariant reports whether an example only adds words to the end of a function's name, as totalOfDraft does.
func (x *example) namesVariant() bool {
	return x.decl != nil && x.decl.IsCallable() && strings.HasPrefix(x.now, x.old)
}

func (b *block) judge(s site) verdict {
	x := s.rule.example
	if x.role == keyword && s.role != keyword && s.role != prose && !b.exists(s.Text) {
		return namesake
	}
	switch s.role {
	case prose, unparsed, number:
		return free
	case keyword:
		return b.judgeKeyword(s)
	}
	if slices.Contains(b.file.Language.Reserved, s.Text) && s.role != member && s.role != key || !text.IsName(s.Text) {
		return namesake
	}
	switch s.role {
	case declaration:
		return b.judgeDeclaration(s, b.names().declAt[s.Start])
	case plain:
		return b.judgePlain(s)
	}
	return b.judgeMember(s)
}

func (b *block) judgeKeyword(s site) verdict {
	x := s.rule.example
	switch {
	case !b.file.Language.IsKeyword(s.Text):
		// A predeclared type may give way to one of the project's.
		if s.exact && x.role == plain && b.inType(x.span.Start) && b.inType(s.Start) {
			return free
		}
		return namesake
	case b.inType(s.Start) || s.rule.paired || len(partsOf(s.old)) > 1:
		return free
	case b.file.Facts.CallAt(s.Start) != nil && (x.inType || x.role != keyword):
		return unsure // a conversion
	}
	return namesake
}

// judgeDeclaration is for a name that the block declares, at its declaration or at a use.
func (b *block) judgeDeclaration(s site, d *sdk.Decl) verdict {
	isNamedAfterType := strings.EqualFold(declared{d, b.file}.typeName(), d.Name)
	switch {
	case d.Kind == sdk.Imported && s.role == declaration:
		return free
	case b.originalWords[s.Text] && b.names().own[s.Text] && !s.rule.paired && !s.exact:
		return namesake // it would clash with the block's other name
	case s.rule.example.namesVariant() && isLocal(b.file.Facts, d) && !b.names().members[s.Text]:
		return namesake
	case s.rule.example.isCall && isNamedAfterType && !b.exists(capitalize(s.Text)):
		return namesake // its type stays
	}
	return free
}

func (b *block) judgePlain(s site) verdict {
	x := s.rule.example
	d := b.declOf(s.Start)
	isModule := d != nil && d.Kind == sdk.Imported && b.isReceiver(s.Span)
	switch {
	case d != nil && b.declares(d):
		return b.judgeDeclaration(s, d)
	case isModule && x.role != plain && b.file.Facts.ImportOf(s.Text) == nil:
		return namesake
	case b.isInScope(s.Text, s.Start) || b.names().plains[s.Text]:
		return proven
	case s.exact && (x.role == plain || x.role == keyword):
		return free
	case d != nil && isLocal(b.file.Facts, d):
		return namesake
	case isDistinctive(s.Text) && b.project.hasElsewhere(s.Text, b.Path):
		return proven
	case d != nil && d.Kind == sdk.Field:
		return free // the user will add it next
	case d == nil && s.whole && s.rule.paired && b.file.Facts.CallAt(s.Start) != nil:
		return free
	}
	return namesake
}

// isReceiver reports whether a member follows a name.
func (b *block) isReceiver(span text.Span) bool {
	rest := b.file.Text[span.End:]
	return strings.HasPrefix(rest, ".") || strings.HasPrefix(rest, "::")
}

// isDistinctive reports whether a name is unlikely to be in another file by chance.
func isDistinctive(name string) bool { return len(partsOf(name)) > 1 || isCapitalized(name) }

func (b *block) judgeMember(s site) verdict {
	x := s.rule.example
	names := b.names()
	isCall := b.isCallAt(s.Start)
	switch {
	case b.isOnModule(s.Start) && s.whole && !s.rule.paired && (!s.exact || x.role != member):
		return b.judgeOnModule(s)
	case names.members[s.Text] && (!isCall || names.called[s.Text]):
		return proven
	case b.declaresMember(s.old) && (!isCall || b.isOnSelf(s.Start)):
		return free
	case b.hasTwinInLibrary(s):
		return proven
	case b.needsNoProof(s):
		if s.rule.unproven && isDistinctive(s.Text) && b.project.hasElsewhere(s.Text, b.Path) {
			return proven
		}
		return free
	case !b.project.hasElsewhere(s.Text, b.Path):
		return namesake
	case len(partsOf(s.Text)) > 1:
		return proven
	case isCall && (s.rule.isInflected || !x.isCall):
		return unsure // as items() is where item becomes entry
	case !b.isFromLocal(x) && x.role != prose || b.lineHasPlain(s):
		return proven
	}
	return unsure
}

// isFromLocal reports whether an example renames a variable, as people do merely because its name is taken.
func (b *block) isFromLocal(x *example) bool { return x.decl != nil && isLocal(b.file.Facts, x.decl) }

// hasTwinInLibrary reports whether a member that the file does not declare is one of a pair: what has deltaX has
// deltaY.
func (b *block) hasTwinInLibrary(s site) bool {
	if !s.rule.paired || slices.ContainsFunc(b.names().named[s.old], (*sdk.Decl).IsMember) {
		return false
	}
	if b.isCallAt(s.Start) {
		return s.whole && !s.rule.unproven && !s.rule.isInflected
	}
	return s.whole || !b.isOnModule(s.Start)
}

// needsNoProof reports whether a member follows although the project may lack its new name: it is a field that the user
// will add next, a key of no type, or the name that the user has changed in a like place.
func (b *block) needsNoProof(s site) bool {
	x := s.rule.example
	isCall := b.isCallAt(s.Start)
	if b.isOnSelf(s.Start) && !isCall || s.role == key && b.file.Facts.UseAt(s.Start).Receiver.Empty() {
		return true
	}
	if isCall && x.role == declaration && !b.isOnSelf(s.Start) {
		return false // a wrapper is named after what it calls, and that may be a library's
	}
	return s.exact && !b.isFromLocal(x) && x.role != prose && x.role != plain && (x.isCall || !isCall)
}

// judgeOnModule is for a common word as a member of a module, which only the same module can vouch for.
func (b *block) judgeOnModule(s site) verdict {
	qualifier := b.file.Text[b.file.Facts.UseAt(s.Start).Receiver.Start:s.Start]
	isCompound := len(partsOf(s.Text)) > 1
	if len(text.Find(b.file.Text, qualifier+s.Text)) > 0 || isCompound && b.project.hasElsewhere(s.Text, b.Path) {
		return proven
	}
	return namesake
}

func (b *block) declaresMember(name string) bool {
	return slices.ContainsFunc(b.names().named[name], func(d *sdk.Decl) bool {
		return d.IsMember() && b.Span.Contains(d.NameSpan)
	})
}

// lineHasPlain reports whether the line of a member also has its example's variable, as `box.width = width` does.
func (b *block) lineHasPlain(s site) bool {
	line := text.LineAt(b.file.Text, s.Start).In(b.file.Text)
	return len(text.Find(line, s.rule.example.old))+len(text.Find(line, s.rule.example.now)) > 1
}

// exists reports whether the file or the project has a name outside the block.
func (b *block) exists(name string) bool {
	names := b.names()
	return len(names.named[name]) > 0 || names.members[name] || names.plains[name] || b.project.hasElsewhere(name, b.Path)
}

// isDeduced reports whether a site used a local name that lives only in the block, and whose declaration the user has
// changed. The block is broken until it follows.
func (b *block) isDeduced(s site) bool {
	d := s.rule.example.decl
	facts := b.file.Facts
	if d == nil || !s.exact || s.role != plain || !isLocal(facts, d) || b.originalWords[s.Text] {
		return false
	}
	scope := facts.Scopes[d.Scope].Span
	use := facts.UseAt(s.Start)
	if use == nil || use.Form != sdk.Plain || !b.Span.Contains(scope) || !scope.Has(s.Start) || s.Start < d.Span.End {
		return false
	}
	other := b.declOf(s.Start)
	return other == nil || !b.Span.Contains(other.NameSpan)
}

// withArticle returns the change of a site, with that of the article before it: "a user" becomes "an order".
func (b *block) withArticle(s site) text.Change {
	before := b.file.Text[max(b.Span.Start, s.Start-len(" an ")):s.Start]
	wanted, known := article(s.Text)
	if s.role != prose || !known {
		return s.Change
	}
	for _, written := range []string{"a", "an", "A", "An"} {
		lead, found := strings.CutSuffix(before, written+" ")
		if found && lead != "" && !text.IsWordByte(lead[len(lead)-1]) {
			if isCapitalized(written) {
				wanted = capitalize(wanted)
			}
			return text.Change{Span: text.Span{Start: s.Start - len(written) - 1, End: s.End}, Text: wanted + " " + s.Text}
		}
	}
	return s.Change
}
