package rename

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file keeps the placeholders of a template and the keywords of its call alike, as in "{who}".format(who=name).

// isPlaceholder reports whether the word is all of the name in "{name}", "{name.size:>4}" or "%(name)s".
func (l literal) isPlaceholder() bool {
	braces := len(l.before) - len(strings.TrimRight(l.before, "{")) // two stand for one that is printed
	if braces%2 == 1 {
		return strings.IndexAny(l.after, "}!:.[") == 0
	}
	return strings.HasSuffix(l.before, "%(") && strings.HasPrefix(l.after, ")")
}

// followPlaceholders returns the rest of a rename that the user has begun at a placeholder or at its keyword.
func (r *renaming) followPlaceholders(files map[string]*sdk.File) []sdk.Suggestion {
	var found []sdk.Suggestion
	for _, w := range r.swaps {
		f := files[w.Path]
		if f == nil || w.fromGuess || !w.Alone || !f.Language.Has(sdk.KeywordArguments) {
			continue
		}
		if use := f.Facts.UseAt(w.Span.Start); use != nil && use.Form != sdk.Label {
			continue
		}
		for _, call := range f.Facts.Calls {
			if call.Name.In(f.Text) != "format" || !call.Span.Contains(w.Span) {
				continue
			}
			for _, span := range r.restOfFormat(f, call, w) {
				found = append(found, sdk.Suggestion{
					Change:     sdk.Change{Path: f.Path, Change: text.Change{Span: span, Text: r.now}},
					Confidence: trust[sdk.Scoped],
					Reason:     fmt.Sprintf("%s was renamed to %s in %s", r.old, r.now, f.Where(w.Span.Start)),
					Group:      r.old + " " + r.now,
					Cause:      w.cause,
				})
			}
		}
	}
	return found
}

// restOfFormat returns the fields of a call of format that still have the old name, if w is one of its fields.
func (r *renaming) restOfFormat(f *sdk.File, call sdk.Call, w swap) []text.Span {
	keywords, placeholders := fieldsOf(f, call, r.now)
	renamed := slices.Concat(keywords, placeholders)
	if !slices.Contains(renamed, w.Span) {
		return nil
	}
	// If the call had the new name already, the user has chosen another field.
	if slices.ContainsFunc(renamed, func(span text.Span) bool { return !r.isSwapped(f.Path, span) }) {
		return nil
	}
	oldKeywords, oldPlaceholders := fieldsOf(f, call, r.old)
	if len(keywords)+len(oldKeywords) != 1 {
		return nil
	}
	return slices.Concat(oldKeywords, oldPlaceholders)
}

// fieldsOf returns where a call of format has a name as a keyword, and as a placeholder of the string before it.
func fieldsOf(f *sdk.File, call sdk.Call, name string) (keywords, placeholders []text.Span) {
	for _, arg := range call.Args {
		if arg.Keyword == name {
			keywords = append(keywords, text.Span{Start: arg.Span.Start, End: arg.Span.Start + len(name)})
		}
	}
	for _, word := range text.Find(f.Text[call.Span.Start:call.Name.Start], name) {
		if l := literalAt(f, word.Shift(call.Span.Start)); l.isString() && l.isPlaceholder() {
			placeholders = append(placeholders, l.word)
		}
	}
	return keywords, placeholders
}
