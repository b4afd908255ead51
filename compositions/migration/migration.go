// Package migration carries a change that the user has made twice to all its other sites.
//
// It cuts the edits into examples, makes a template of each, and keeps the templates that explain several. A rule is
// such a template, narrowed to what its examples have shown. After each edit the nearest sites are offered as guesses,
// and the places that a wider reading would change are vetoed. On request it gives all sites, with their imports.
package migration

import (
	"context"
	"slices"
	"sync"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// Composition is the migration composition.
var Composition = sdk.Composition{
	Name:     "migration",
	Version:  sdk.Version,
	Triggers: []sdk.Trigger{sdk.EveryEdit, sdk.Everywhere},
	Run:      run,
}

const (
	// minExamples is how often a change must be made before it is offered unasked.
	minExamples = 2
	// Only so many examples are read, and so many rules followed, the newest first.
	maxExamples = 200
	maxRules    = 4
	// An edit of more bytes is a paste or a generated text.
	maxEditBytes = 32 << 10
)

func run(ctx context.Context, pass *sdk.Pass) ([]sdk.Suggestion, error) {
	least := minExamples
	if pass.Everywhere {
		least = 1 // the user has asked, and will read the preview
	} else if !hasRepetition(pass.Edits) {
		return nil, nil
	}
	h, err := readHistory(ctx, pass)
	if err != nil {
		return nil, err
	}
	rules := slices.DeleteFunc(learn(h.examples, least), func(r *rule) bool { return !r.hasWords() || h.isRename(r) })
	if pass.Everywhere {
		return everywhere(ctx, pass, h, rules)
	}
	var suggestions []sdk.Suggestion
	for _, r := range rules[:min(len(rules), maxRules)] {
		found, err := newSearch(pass, h, r).nearest(ctx, h)
		if err != nil {
			return nil, err
		}
		suggestions = append(suggestions, found...)
	}
	return suggestions, nil
}

// changesInPlace reports whether an edit can hold an example.
func changesInPlace(e sdk.Edit) bool {
	return !text.IsBlank(e.Before) && !text.IsBlank(e.After) && len(e.Before)+len(e.After) <= maxEditBytes
}

// hasRepetition reports whether some token is removed twice or added twice, or two edits add none.
// Most runs end here, before any question to the host.
func hasRepetition(edits []sdk.Edit) bool {
	removed, added := map[string]int{}, map[string]int{}
	addingNone := 0
	for _, e := range edits {
		if !changesInPlace(e) {
			continue
		}
		growth := map[string]int{}
		for t := range text.Tokens(e.Before) {
			growth[t.Text]--
		}
		for t := range text.Tokens(e.After) {
			growth[t.Text]++
		}
		addsNone := true
		for word, n := range growth {
			added[word] += max(n, 0)
			removed[word] += max(-n, 0)
			if added[word] >= minExamples || removed[word] >= minExamples {
				return true
			}
			addsNone = addsNone && n <= 0
		}
		if addsNone {
			addingNone += len(e.Blocks)
		}
	}
	return addingNone >= minExamples
}

// A history is what the recent edits say.
type history struct {
	examples []*example // newest first
	// changesOnlyImports is by the ID of an edit. It is asked late, since it takes the tokens of the edit's file.
	changesOnlyImports map[int]func() bool
	// present has the edited files by path, in which the sites of each rule are sought first.
	present map[string]func() *code
	// renamed has the old names of the declarations that were renamed, and resigned the functions whose parameters
	// have changed. Other compositions deduce what follows from those.
	renamed, resigned map[string]bool
}

func readHistory(ctx context.Context, pass *sdk.Pass) (*history, error) {
	h := &history{
		changesOnlyImports: map[int]func() bool{},
		present:            map[string]func() *code{},
		renamed:            map[string]bool{},
		resigned:           map[string]bool{},
	}
	revisions, err := pass.Revisions(ctx, len(pass.Edits))
	if err != nil {
		return nil, err
	}
	byEdit := map[int][]*example{}
	for _, r := range revisions {
		before := sync.OnceValue(func() *code { return newCode(r.Before) })
		after := sync.OnceValue(func() *code { return newCode(r.Now) })
		h.present[r.Now.Path] = after
		for _, e := range r.Edits {
			h.changesOnlyImports[e.ID] = func() bool {
				return after().onlyImports(e.Span) && before().onlyImports(r.Replaced(e))
			}
			if changesInPlace(e) && !h.changesOnlyImports[e.ID]() {
				h.noteDeclarations(r, before(), after(), e)
				byEdit[e.ID] = examplesIn(r, before(), after(), e)
			}
		}
	}
	for _, e := range pass.Edits {
		h.examples = append(h.examples, byEdit[e.ID]...)
	}
	h.examples = h.examples[:min(len(h.examples), maxExamples)]
	return h, nil
}

func (c *code) onlyImports(span text.Span) bool {
	r := c.rangeOf(span)
	return !slices.ContainsFunc(c.tokens[r.from:r.to], func(t token) bool {
		return t.text != ";" && !c.Facts.InImport(t.Start)
	})
}

func (h *history) noteDeclarations(r sdk.Revision, before, after *code, e sdk.Edit) {
	for _, swap := range e.Swaps() {
		if d := after.declsByStart[swap.Span.Start]; d != nil && d.Kind != sdk.Imported {
			h.renamed[swap.Old] = true
		}
	}
	for _, d := range after.Facts.Decls {
		if !d.IsCallable() || !d.ParamList.Overlaps(e.Span) {
			continue
		}
		for _, old := range before.declsByName[d.Name] {
			if old.ParamList.Overlaps(r.Replaced(e)) && len(old.Params) != len(d.Params) {
				h.resigned[d.Name] = true
			}
		}
	}
}

// isRename reports whether a rule only follows a renamed declaration.
func (h *history) isRename(r *rule) bool {
	return slices.ContainsFunc(r.pattern, func(p part) bool {
		return h.renamed[p.text] && !hasLiteral(r.replacement, p.text)
	})
}

// hasWords reports whether a rule has anything by which to know its sites.
func (r *rule) hasWords() bool {
	before := r.example.before
	return slices.ContainsFunc(r.pattern, func(p part) bool {
		at := p.source.from
		kind := before.bindingAt(at).kind
		isWord := before.at(at).kind != sdk.Punctuation && kind != localName && kind != declaredName
		return !r.isValue(p) && (isWord || before.binaryLevel(at) != noOperator)
	})
}
