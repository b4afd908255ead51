package rename

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// trust is the chance that a place belongs to a symbol.
var trust = map[sdk.Certainty]float64{sdk.Confirmed: 0.98, sdk.Scoped: 0.9, sdk.Likely: 0.78, sdk.Possible: 0.25}

// pointerConfidence is enough to show a place without a text, and puts it after the places that have one.
const pointerConfidence = 0.35

// A plan collects the suggestions for one symbol.
type plan struct {
	*renaming
	symbol *symbol
	reason string
	// rewritten are the edits since the rename that bring the old name in, and so mean something else by it.
	rewritten regions

	deductions, guesses, pointers, vetoes []sdk.Suggestion
	// doubts are pointers at places that only may name the symbol. They wait until the certain places are done.
	doubts []sdk.Suggestion
}

// finish returns the suggestions for the places that still have the old name. Unless the user has
// renamed several things alike, it also shields the namesakes from other sources.
func (r *renaming) finish(ctx context.Context, pass *sdk.Pass, s *symbol, alone bool) ([]sdk.Suggestion, error) {
	if err := s.load(ctx, pass); err != nil {
		return nil, err
	}
	p := &plan{renaming: r, symbol: s, reason: r.reason(s), rewritten: r.writing(r.edits[:s.begun.age], r.old)}
	if err := s.tellApart(ctx, pass); err != nil {
		return nil, err
	}
	quoting, err := r.filesQuoting(ctx, pass, s)
	if err != nil {
		return nil, err
	}
	if s.atDeclaration() && s.was == nil || r.hasDuplicate(s) {
		return p.vetoAll(quoting), nil
	}
	clash, err := r.findClash(ctx, pass, s)
	if err != nil {
		return nil, err
	}
	if clash != "" {
		// Whoever has finished a change, and left no use of the old name, meant the two to be one.
		if pass.Complete && !slices.ContainsFunc(s.References, func(ref sdk.Reference) bool { return r.remains(s, ref) }) {
			return p.vetoAll(quoting), nil
		}
		notice := p.notice(fmt.Sprintf("%s is not renamed to %s elsewhere: %s", r.old, r.now, clash))
		return append([]sdk.Suggestion{notice}, p.vetoAll(quoting)...), nil
	}
	p.addReferences(alone)
	if lead, ok := p.declarationFirst(); ok {
		return append([]sdk.Suggestion{lead}, p.vetoAllBut(lead, quoting)...), nil
	}
	p.addProse(quoting)
	if len(p.deductions) > 0 {
		p.doubts = nil
	}
	// The host takes only so many, so those that matter most come first.
	return slices.Concat(p.leftOut(), p.deductions, p.pointers, p.doubts, p.guesses, p.vetoes), nil
}

// maxPlacesFromUse is how many places are offered at once on the word of changed uses alone.
const maxPlacesFromUse = 3

// declarationFirst returns the change of the declaration, if only uses have the new name and many places would
// follow. In commits, such a name is more often something that is yet to be written or imported. The declaration asks
// the user which it is, and once they have taken it, all else is certain.
func (p *plan) declarationFirst() (sdk.Suggestion, bool) {
	s := p.symbol
	if s.belief != atUse || len(p.deductions) <= maxPlacesFromUse {
		return sdk.Suggestion{}, false
	}
	i := slices.IndexFunc(p.deductions, func(next sdk.Suggestion) bool {
		return slices.ContainsFunc(s.declarations, func(d declaration) bool {
			return d.file.Path == next.Path && d.NameSpan == next.Span && d.Kind != sdk.Constructor
		})
	})
	if i < 0 {
		return sdk.Suggestion{}, false
	}
	lead := expected(p.deductions[i])
	lead.Guess = true
	lead.Reason += fmt.Sprintf("; take this, and %d more places follow", len(p.deductions)-1)
	return lead, true
}

// vetoAllBut is [plan.vetoAll] for all places but that of one suggestion.
func (p *plan) vetoAllBut(allowed sdk.Suggestion, others []*sdk.File) []sdk.Suggestion {
	return slices.DeleteFunc(p.vetoAll(others), func(veto sdk.Suggestion) bool {
		return veto.Path == allowed.Path && veto.Span == allowed.Span
	})
}

// The reason names the declaration where it can, since that is what was renamed.
func (r *renaming) reason(s *symbol) string {
	verb := "renamed to"
	if s.rebound {
		verb = "replaced by"
	}
	return fmt.Sprintf("%s was %s %s in %s", r.old, verb, r.now, s.file.Where(s.begun.Span.Start))
}

// remains reports whether a reference still has the old name.
func (r *renaming) remains(s *symbol, ref sdk.Reference) bool {
	_, isOld := r.respelled(s.files[ref.Path], ref.Span)
	return isOld
}

func (p *plan) addReferences(alone bool) {
	s := p.symbol
	// A place that may as well be another thing's gets a text only once the user has changed one like it.
	followsDoubts := slices.ContainsFunc(s.References, func(ref sdk.Reference) bool {
		return ref.Certainty == sdk.Possible && !p.remains(s, ref)
	})
	for _, ref := range s.References {
		if !p.remains(s, ref) || p.rewritten.contain(ref.Path, ref.Span) {
			continue
		}
		at := place{ref.Path, ref.Span}
		next := p.suggestion(at, trust[ref.Certainty])
		bare := next.Text
		if change, isAbbreviated := p.writeOut(ref); isAbbreviated {
			next.Change.Change = change
		} else if ref.Form == sdk.Shorthand {
			next.Text = p.shorthand(ref)
		}
		if next.Text != bare && ref.Certainty >= sdk.Likely {
			p.veto(at) // the bare new name would rename both
		}
		switch {
		case ref.Certainty == sdk.Namesake:
			if alone {
				p.veto(at)
			}
		case ref.Certainty == sdk.Possible:
			if followsDoubts {
				p.guess(next)
			} else if alone {
				p.veto(at)
			}
			p.addDoubt(ref)
		case s.unsure && !s.rebound:
			p.guess(expected(next))
		case s.unsure || ref.Certainty == sdk.Likely: // a value of unknown type may be a library's
			p.guess(expected(next))
			p.pointers = append(p.pointers, p.pointer(at, "this is probably a use of it"))
		default:
			// Once the declaration is renamed, a confirmed place is broken until it follows.
			next.Confirmed = ref.Certainty == sdk.Confirmed && s.belief == atDeclaration
			p.deductions = append(p.deductions, next)
		}
	}
}

// addDoubt points at a place that may belong to the symbol. A declaration may only if it is bound to it, as the method
// of an interface or the parameter of an override is.
func (p *plan) addDoubt(ref sdk.Reference) {
	at := place{ref.Path, ref.Span}
	switch {
	case !p.symbol.atDeclaration():
	case !ref.Declares:
		p.doubts = append(p.doubts, p.pointer(at, "this may be a use of it"))
	case ref.Related || p.symbol.is(isParameter):
		p.doubts = append(p.doubts, p.pointer(at, "this may have to keep the same name as it"))
	}
}

// shorthand returns the text for a name that is both a key and a variable, as in {port}. Only one of the two is
// renamed, unless the key is the name by which modules import the variable.
func (p *plan) shorthand(at sdk.Reference) string {
	f := p.symbol.files[at.Path]
	switch {
	case p.symbol.is((*sdk.Decl).IsMember) && !f.Facts.InImport(at.Span.Start):
		return p.now + ": " + p.old
	case f.Facts.InImport(at.Span.Start), p.symbol.is(isTopLevel) && !p.symbol.rebound && inExports(f, at.Span.Start):
		return p.now
	}
	return p.old + ": " + p.now
}

// inExports reports whether offset is directly in the object that a CommonJS module exports.
func inExports(f *sdk.File, offset int) bool {
	opener := cursorAt(f, offset).opener()
	return opener.text() == "{" && (opener.follows("exports", "=") || opener.follows("export", "="))
}

// suggestion returns the deduction that puts the new name at a place.
func (p *plan) suggestion(at place, chance float64) sdk.Suggestion {
	now, _ := p.respelled(p.symbol.files[at.path], at.span)
	return sdk.Suggestion{
		Change:     sdk.Change{Path: at.path, Change: text.Change{Span: at.span, Text: now}},
		Confidence: p.symbol.belief * chance,
		Reason:     p.reason,
		Group:      p.old + " " + p.now,
		Cause:      p.symbol.begun.cause,
	}
}

func (p *plan) guess(s sdk.Suggestion) {
	s.Guess = true
	p.guesses = append(p.guesses, s)
}

// expected marks a guess as one that a user would miss, so that it is shown whatever the ranker says.
func expected(s sdk.Suggestion) sdk.Suggestion {
	s.Clues = map[string]float64{sdk.Expected: 1}
	return s
}

// pointer returns a place without a text. why completes the reason.
func (p *plan) pointer(at place, why string) sdk.Suggestion {
	return sdk.Suggestion{
		Change: sdk.Change{Path: at.path, Change: text.Change{Span: at.span}},
		Kind:   sdk.Jump, Confidence: pointerConfidence, Reason: p.reason + "; " + why, Cause: p.symbol.begun.cause,
	}
}

func (p *plan) veto(at place) {
	s := p.suggestion(at, 0)
	s.Kind, s.Confidence = sdk.Veto, 1
	p.vetoes = append(p.vetoes, s)
}

// vetoAll forbids the new name wherever the old one stands in the symbol's files, and in some others.
func (p *plan) vetoAll(others []*sdk.File) []sdk.Suggestion {
	for _, f := range append(sortedFiles(p.symbol.files), others...) {
		for _, span := range text.Find(f.Text, p.old) {
			p.veto(place{f.Path, span})
		}
	}
	return p.vetoes
}

// notice returns a message at the user's edit.
func (p *plan) notice(message string) sdk.Suggestion {
	w := p.symbol.begun
	return sdk.Suggestion{
		Change: sdk.Change{Path: w.Path, Change: text.Change{Span: w.Span}},
		Kind:   sdk.Notice, Confidence: 1, Reason: message, Cause: w.cause,
	}
}

// maxNamedFiles is how many of the files that are left out a notice names.
const maxNamedFiles = 5

// leftOut returns a notice of the files in which the old name stays unseen, if there are any.
func (p *plan) leftOut() []sdk.Suggestion {
	s := p.symbol
	var parts []string
	for _, f := range s.LeftOut[:min(len(s.LeftOut), maxNamedFiles)] {
		parts = append(parts, fmt.Sprintf("%s, which %s", relative(s.begun.Path, f.Path), f.Reason))
	}
	if more := len(s.LeftOut) - len(parts); more > 0 {
		parts = append(parts, fmt.Sprintf("%d more that are left out", more))
	}
	if s.Incomplete {
		parts = append(parts, "more files than ensue reads for one rename: search for the rest")
	}
	if len(parts) == 0 || s.rebound {
		return nil
	}
	return []sdk.Suggestion{p.notice(fmt.Sprintf("%s remains in %s", p.old, strings.Join(parts, "; in ")))}
}

// relative returns the path of a file as seen from another.
func relative(from, path string) string {
	if rel, err := filepath.Rel(filepath.Dir(from), path); err == nil {
		return filepath.ToSlash(rel)
	}
	return path
}
