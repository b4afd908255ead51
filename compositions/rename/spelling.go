package rename

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file writes the new name at the places that do not simply repeat the old one.

// respelled returns what the word at a place becomes, and reports whether it is a spelling of the old name.
func (r *renaming) respelled(f *sdk.File, span text.Span) (string, bool) {
	if f == nil {
		return r.now, false
	}
	word := span.In(f.Text)
	if now, isSpelling := f.Language.Respell(word, r.old, r.now); isSpelling {
		return now, true
	}
	if !strings.Contains(word, "-") || word != hyphenated(r.old) {
		return r.now, false
	}
	if now := hyphenated(r.now); strings.Contains(now, "-") {
		return now, true
	}
	return r.now, true // a single word in lower case may be an element of HTML
}

// spellingsIn returns where f has the old name as a word, or another spelling of it.
func (r *renaming) spellingsIn(f *sdk.File) []text.Span {
	var spans []text.Span
	for _, word := range f.Language.Forms(r.old) {
		spans = append(spans, text.Find(f.Text, word)...)
	}
	return spans
}

// hyphenated returns a name as markup may write it: my-card for MyCard.
func hyphenated(name string) string {
	var written strings.Builder
	for i, r := range name {
		if i > 0 && 'A' <= r && r <= 'Z' {
			written.WriteByte('-')
		}
		written.WriteRune(r)
	}
	return strings.ToLower(written.String())
}

// writeOut returns the change at a place where one word is both a key and a value, if the adapter says how to
// part the two. The symbol is the value, unless it is a member and the scopes lead to something else.
func (p *plan) writeOut(ref sdk.Reference) (text.Change, bool) {
	f := p.symbol.files[ref.Path]
	longhand, use := f.Facts.LonghandAt(ref.Span.Start), f.Facts.UseAt(ref.Span.Start)
	if longhand == nil {
		return text.Change{}, false
	}
	old := ref.Span.In(f.Text)
	now, _ := p.respelled(f, ref.Span)
	isOther := use != nil && use.Decl >= 0 && !slices.ContainsFunc(p.symbol.declarations, func(d declaration) bool {
		return d.isSame(declaration{&f.Facts.Decls[use.Decl], f})
	})
	// In a pattern the word declares a variable, and takes it from the member.
	declared := f.Facts.DeclAt(ref.Span.Start)
	isOther = isOther || declared != nil && declared.Shorthand && !isMember(declared)
	if isOther && p.symbol.is(isMember) {
		return longhand.With(now, old), true
	}
	return longhand.With(old, now), true
}

// shortestForm returns a name as a string would have it: without a sigil or a suffix that uses leave out.
func shortestForm(language *sdk.Language, name string) string {
	return slices.MinFunc(language.Forms(name), func(a, b string) int { return len(a) - len(b) })
}
