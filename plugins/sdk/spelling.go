package sdk

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file is about the uses that do not simply repeat the name of their declaration.

// A Spelling is a rule by which some uses write a name otherwise than its declaration does. In both patterns %s stands
// for the part that they share. PHP's property $size is used as `$box->size`, which is {"$%s", "%s"}.
type Spelling struct {
	Declared, Used string
	// Sort is the bit of [Use.Sorts] that marks such a use.
	Sort uint
	// Optional says that such a use may also mean a declaration that is spelled as it is.
	Optional bool
}

// AsUsed returns how a declared name is used, if the rule applies to it.
func (s Spelling) AsUsed(name string) (string, bool) { return respell(name, s.Declared, s.Used) }

// AsDeclared returns the declared name that a use stands for, if the rule applies to it.
func (s Spelling) AsDeclared(word string) (string, bool) { return respell(word, s.Used, s.Declared) }

func respell(name, from, to string) (string, bool) {
	prefix, suffix, _ := strings.Cut(from, "%s")
	rest, hasPrefix := strings.CutPrefix(name, prefix)
	shared, hasSuffix := strings.CutSuffix(rest, suffix)
	if !hasPrefix || !hasSuffix || shared == "" {
		return name, false
	}
	return strings.Replace(to, "%s", shared, 1), true
}

// SpellingOf returns the rule by which a use is spelled, or nil if it repeats its declaration.
func (l *Language) SpellingOf(use *Use) *Spelling {
	for i := range l.Spellings {
		if use.Sorts&l.Spellings[i].Sort != 0 {
			return &l.Spellings[i]
		}
	}
	return nil
}

// Forms returns a declared name, and then each other word by which it can be used.
func (l *Language) Forms(name string) []string {
	forms := []string{name}
	for _, spelling := range l.Spellings {
		if used, applies := spelling.AsUsed(name); applies && !slices.Contains(forms, used) {
			forms = append(forms, used)
		}
	}
	return forms
}

// Respell returns what a word becomes when the name old is changed to now. It fails if the word is no spelling of old.
func (l *Language) Respell(word, old, now string) (string, bool) {
	if word == old {
		return now, true
	}
	for _, spelling := range l.Spellings {
		for _, convert := range []func(string) (string, bool){spelling.AsUsed, spelling.AsDeclared} {
			if other, applies := convert(old); applies && other == word {
				respelled, _ := convert(now)
				return respelled, true
			}
		}
	}
	return now, false
}

// NameOf returns the name that a use refers to, as its declaration spells it.
func (f *File) NameOf(use *Use) string {
	name := use.In(f.Text)
	if spelling := f.Language.SpellingOf(use); spelling != nil {
		name, _ = spelling.AsDeclared(name)
	}
	return name
}

// NamedArgument returns an argument that names its parameter.
func (l *Language) NamedArgument(parameter, value string) string {
	forms := l.Forms(parameter)
	if len(forms[len(forms)-1]) < len(parameter) { // a keyword has no sigil
		parameter = forms[len(forms)-1]
	}
	return parameter + cmp.Or(l.KeywordMark, "=") + value
}

// A Longhand says how to write out an abbreviation in which one word is both a key and a value, once they differ.
// Without one, a use of the form [Shorthand] is written out as `key: value`.
type Longhand struct {
	text.Span     // what is replaced
	At        int // where the word begins
	// Pattern holds {key} and {value}. For Svelte's attribute {title} it is "{key}={{value}}".
	Pattern string
}

// LonghandAt returns the longhand for the word that begins at offset, or nil.
func (f *Facts) LonghandAt(offset int) *Longhand {
	if i := slices.IndexFunc(f.Longhands, func(l Longhand) bool { return l.At == offset }); i >= 0 {
		return &f.Longhands[i]
	}
	return nil
}

// InMarkup reports whether offset lies in one of the [Facts.Markup].
func (f *Facts) InMarkup(offset int) bool {
	return slices.ContainsFunc(f.Markup, func(part text.Span) bool { return part.Has(offset) })
}

// With returns the change that writes the abbreviation out.
func (l *Longhand) With(key, value string) text.Change {
	return text.Change{Span: l.Span, Text: strings.NewReplacer("{key}", key, "{value}", value).Replace(l.Pattern)}
}
