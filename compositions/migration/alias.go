package migration

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// This file finds the places that reach the imported name of a rule in another way than its examples do. After
// typing.Mapping, those are t.Mapping under `import typing as t`, and M under `from typing import Mapping as M`.
// The examples do not show how the new text is written there, so the preview lists them as left to the user.

// filesPerAliasSearch keeps the facts of one answer well within the size of a message.
const filesPerAliasSearch = 32

// A head is the imported thing with which a match begins: a name by itself, or a module and its member.
type head struct {
	tokenRange
	// source has the member as its Symbol, if the module is imported whole.
	source sdk.Import
}

// headAt returns the head that begins at the token i.
func (c *code) headAt(i int) (head, bool) {
	b := c.bindingAt(i)
	if b.kind != importedName || c.Facts.InImport(c.at(i).Start) {
		return head{}, false
	}
	h := head{tokenRange{i, i + 1}, *b.source}
	if h.source.Symbol == "" || h.source.Symbol == "default" {
		if !c.isSelector(i+1) || !c.at(i+2).isWord() {
			return head{}, false
		}
		h.to = i + 3
		h.source.Symbol = c.at(i + 2).text
	}
	return h, true
}

// A form is one way in which the examples write a head.
type form struct {
	source sdk.Import
	tokens []string
}

// forms returns those of the heads that the pattern has whole.
func (r *rule) forms() []form {
	var forms []form
	for _, m := range r.matches {
		h, found := m.headAt(m.from)
		if found && h.size() <= len(m.parts) && m.parts[h.size()-1].to == h.to {
			forms = append(forms, form{h.source, m.texts(h.tokenRange)})
		}
	}
	return forms
}

// aliased returns a place without a text for each match that has another form than the examples.
func (s *search) aliased(ctx context.Context, model sdk.Suggestion) ([]sdk.Suggestion, error) {
	forms := s.forms()
	paths, err := s.importersOf(ctx, forms)
	if err != nil {
		return nil, err
	}
	var places []sdk.Suggestion
	model.Kind = sdk.Jump
	for batch := range slices.Chunk(paths, filesPerAliasSearch) {
		files, err := s.pass.Files(ctx, sdk.FilesQuestion{Paths: batch, Facts: true})
		if err != nil {
			return nil, err
		}
		for _, f := range files {
			for _, left := range s.aliasedIn(f, forms) {
				model.Path = f.Path
				model.Span = left.span()
				model.Reason = left.obstacle
				places = append(places, model)
			}
		}
	}
	return places, nil
}

// importersOf returns the files that name both the module and the member of some form.
func (s *search) importersOf(ctx context.Context, forms []form) ([]string, error) {
	var queries []sdk.Query
	for _, f := range forms {
		words := []string{f.source.Symbol}
		// A relative import may be written with dots alone.
		if module := path.Base(f.source.Target); !strings.ContainsAny(module, "-.:@") && module != "index" {
			words = append(words, module)
		}
		if !slices.ContainsFunc(queries, func(q sdk.Query) bool { return slices.Equal(q.Words, words) }) {
			queries = append(queries, sdk.Query{Words: words, Near: s.examples[0].edit.Path, Limit: maxFiles})
		}
	}
	if len(queries) == 0 {
		return nil, nil
	}
	hits, err := s.pass.Search(ctx, queries...)
	var paths []string
	for _, found := range hits {
		paths = append(paths, found.Paths...)
	}
	return slices.Compact(slices.Sorted(slices.Values(paths))), err
}

func (s *search) aliasedIn(f *sdk.File, forms []form) []site {
	// Most files import the name as the examples do, and need not be read further.
	if !slices.ContainsFunc(f.Facts.Imports, func(i sdk.Import) bool { return isOtherForm(i, forms) }) {
		return nil
	}
	var sites []site
	c := newCode(f)
	for i := range c.tokens {
		h, found := c.headAt(i)
		if !found {
			continue
		}
		written := c.texts(h.tokenRange)
		k := slices.IndexFunc(forms, func(o form) bool { return isSameImport(&o.source, &h.source) })
		isKnown := slices.ContainsFunc(forms, func(o form) bool { return slices.Equal(o.tokens, written) })
		// From typing.Mapping to Mapping, the other form is what the rule leads to.
		isDone := slices.ContainsFunc(s.examples, func(x *example) bool { return hasPrefix(x.after.texts(x.now), written) })
		if k < 0 || isKnown || isDone {
			continue
		}
		parts, fits := s.matchRest(c, h.to, slices.Repeat([]tokenRange{h.tokenRange}, len(forms[k].tokens)))
		if fits && s.fitsBeyond(len(forms[k].tokens), match{code: c, parts: parts}) {
			reason := strings.Join(forms[k].tokens, "") + " is called " + strings.Join(written, "") + " here"
			sites = append(sites, site{match: match{code: c, tokenRange: h.tokenRange}, obstacle: reason})
		}
	}
	return sites
}

// fitsBeyond reports whether a match has what all the examples have, leaving its first parts aside.
func (s *search) fitsBeyond(first int, m match) bool {
	for hole := range s.holes {
		if placeIn(s.pattern, hole) >= first && !s.takes(m, hole) {
			return false
		}
	}
	return s.followedBy == "" || m.at(m.parts[len(m.parts)-1].to).text == s.followedBy
}

// isOtherForm reports whether an import lets its file write the head of some forms in a way of its own.
func isOtherForm(i sdk.Import, forms []form) bool {
	return slices.ContainsFunc(forms, func(o form) bool {
		if i.Symbol == "" || i.Symbol == "default" {
			whole := o.source
			whole.Symbol = ""
			return isSameImport(&i, &whole) && i.Name != o.tokens[0]
		}
		return isSameImport(&i, &o.source) && i.Name != o.tokens[0]
	})
}
