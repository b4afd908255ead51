package pipeline

import (
	"context"
	"regexp"
	"slices"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file keeps out the guesses that parse, but leave a program that cannot be meant. It needs the facts of their
// files, so it is asked only about those that are selected.

// oddCode is what grammars accept, and an analogy readily makes of a change that was right at its own place.
var oddCode = []*regexp.Regexp{
	// A field became a call, also where it is assigned: f.ids() = merged
	regexp.MustCompile(`\w\([^()]*\) *([-+*/|&]?=[^=>]|\+\+|--)`),
	// An argument was added to brackets that are no call: if (changed, quiet)
	regexp.MustCompile(`\b(if|while|switch) *\([^()]*,[^()]*\) *\{`),
}

// isHarmful reports whether a candidate is a guess that breaks its file in a way that the grammar does not see.
func (r *run) isHarmful(ctx context.Context, c suggest.Scored) bool {
	if c.Kind != suggest.Guess || !c.HasText() || c.Kept {
		return false
	}
	if r.bringsOddCode(c.Change) {
		return true
	}
	// A source that expects a deletion knows the construct, and offers the steps that go with it.
	if !text.IsBlank(c.Text) || c.Features[sdk.Expected] > 0 {
		return false
	}
	f := r.Parser.Parse(ctx, r.in.Snapshot.File(c.Path))
	return deletesUsedName(f.Facts, f.Text, c.Span) || deletesLastReturn(f.Facts, f.Text, c.Span)
}

// bringsOddCode reports whether a change brings in odd code of a kind that the user has not written themselves.
func (r *run) bringsOddCode(change sdk.Change) bool {
	content := r.in.Text(change.Path)
	quotes := r.Parser.Language(change.Path).Quotes()
	lines := linesOf(content, change.Change)
	before := withoutLiterals(lines.In(content), quotes)
	after := withoutLiterals(applyWithin(content, lines, change.Change), quotes)
	return slices.ContainsFunc(oddCode, func(odd *regexp.Regexp) bool {
		inEdit := func(edit sdk.Edit) bool { return odd.MatchString(edit.After) }
		return odd.MatchString(after) && !odd.MatchString(before) && !slices.ContainsFunc(r.in.Edits, inEdit)
	})
}

// deletesUsedName reports whether a span holds the only declaration of a name that the rest of its file uses.
func deletesUsedName(facts *sdk.Facts, content string, span text.Span) bool {
	return slices.ContainsFunc(facts.Uses, func(use sdk.Use) bool {
		if use.Decl < 0 || span.Contains(use.Span) || !span.Contains(facts.Decls[use.Decl].NameSpan) {
			return false
		}
		standsIn := func(other *sdk.Decl) bool { return other.Name == use.In(content) && !span.Contains(other.NameSpan) }
		return !slices.ContainsFunc(facts.Visible(use.Start), standsIn)
	})
}

// deletesLastReturn reports whether a span holds the return that ends a function, which is declared to have a result.
func deletesLastReturn(facts *sdk.Facts, content string, span text.Span) bool {
	body := facts.BodyAt(span.Start)
	if body == nil || body.Result.Empty() || len(body.Returns) == 0 {
		return false
	}
	last := body.Returns[len(body.Returns)-1]
	rest := text.Squeeze(content[min(span.End, body.Code.End):body.Code.End])
	isOnly := !slices.ContainsFunc(body.Returns, func(other sdk.Return) bool {
		// An earlier one on the same level ends the function just as well.
		return !span.Contains(other.Span) && text.IndentAt(content, other.Start) == text.IndentAt(content, last.Start)
	})
	return span.Contains(last.Span) && len(last.Values) > 0 && (rest == "}" || rest == "") && isOnly
}
