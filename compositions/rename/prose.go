package rename

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file decides what becomes of the old name in comments and strings.

const (
	// inPassing is the chance that a comment means the symbol whose unusual name it has.
	inPassing = 0.6
	// How many files are searched for the name in a string. A local's name is only shielded there, never followed.
	maxQuoting       = 400
	maxQuotingLocals = 20
)

// filesQuoting returns the files that have no reference, but may have the old name in a string, or take it from a
// module that they load at run time.
func (r *renaming) filesQuoting(ctx context.Context, pass *sdk.Pass, s *symbol) ([]*sdk.File, error) {
	query := sdk.Query{Words: []string{shortestForm(s.file.Language, r.old)}, Near: s.begun.Path, Limit: maxQuoting}
	if s.rebound || !s.is(isMember) && !s.is(isTopLevel) {
		query.Limit = maxQuotingLocals
	}
	return filesWhere(ctx, pass, query, func(f *sdk.File) bool {
		if s.files[f.Path] != nil {
			return false
		}
		return s.isLoadedBy(f) || slices.ContainsFunc(r.spellingsIn(f), func(word text.Span) bool {
			before := f.Text[text.LineStart(f.Text, word.Start):word.Start]
			return strings.ContainsAny(before, "\"'`#") || f.Language.Name == "c"
		})
	})
}

func sortedFiles(files map[string]*sdk.File) []*sdk.File {
	return slices.SortedFunc(maps.Values(files), func(a, b *sdk.File) int { return strings.Compare(a.Path, b.Path) })
}

// addProse adds the places in the comments and strings of the symbol's files, and in the strings of some others.
func (p *plan) addProse(others []*sdk.File) {
	s := p.symbol
	settled := map[place]bool{}
	usages := map[string]usage{}
	unique := true // nothing else in these files has the name
	for _, ref := range s.References {
		settled[place{ref.Path, ref.Span}] = true // a server may confirm a place in a string
		unique = unique && ref.Certainty != sdk.Namesake
		if used := usages[ref.Path]; ref.Form == sdk.Plain {
			used.symbol = used.symbol || ref.Certainty >= sdk.Likely
			used.namesake = used.namesake || ref.Certainty == sdk.Namesake
			usages[ref.Path] = used
		}
	}
	p.addDocumentation(settled)
	p.addUnread()
	followsComments := unique && s.belief >= amidChanges && isDistinctive(p.old)
	files := append(sortedFiles(s.files), others...)
	shieldsData := !p.changesData(files, usages)
	for _, f := range files {
		p.addLoaded(f)
		for _, word := range p.spellingsIn(f) {
			at := place{f.Path, word}
			if !f.Facts.InProse(word.Start) || settled[at] || p.rewritten.contain(f.Path, word) {
				continue
			}
			switch found := s.roleOf(f, word, usages[f.Path]); {
			case found == prose && followsComments && s.files[f.Path] != nil:
				p.guess(expected(p.suggestion(at, inPassing)))
			case found == data && shieldsData:
				p.veto(at)
			case !s.rebound || f.Path == s.begun.Path:
				p.addString(at, found)
			}
		}
	}
}

// addString adds a string that does or may name the symbol.
func (p *plan) addString(at place, found role) {
	switch {
	case found == naming && !p.symbol.unsure:
		p.deductions = append(p.deductions, p.suggestion(at, trust[sdk.Scoped]))
	case found == naming, found == unparsed:
		p.guess(expected(p.suggestion(at, trust[sdk.Likely])))
		p.pointers = append(p.pointers, p.pointer(at, "this is probably a use of it"))
	case found == lookup:
		p.veto(at)
		p.pointers = append(p.pointers, p.pointer(at, "this string may name it"))
	}
}

// changesData reports whether the user has put the new name into a string of data, and so means those to change too.
func (p *plan) changesData(files []*sdk.File, usages map[string]usage) bool {
	return slices.ContainsFunc(p.swaps, func(w swap) bool {
		if w.fromGuess || p.symbol.covers(w) {
			return false
		}
		i := slices.IndexFunc(files, func(f *sdk.File) bool { return f.Path == w.Path })
		if i < 0 || !files[i].Facts.InProse(w.Span.Start) {
			return false
		}
		return p.symbol.roleOf(files[i], w.Span, usages[w.Path]) == data
	})
}

// addDocumentation adds the mentions in the documentation of the symbol, and marks them as settled.
func (p *plan) addDocumentation(settled map[place]bool) {
	for _, d := range p.symbol.declarations {
		mentioned := d.mentions(p.old)
		for _, m := range mentioned {
			at := place{d.file.Path, m.Span}
			if settled[at] {
				continue
			}
			settled[at] = true
			if next := p.suggestion(at, trust[sdk.Likely]); m.formal && !p.symbol.unsure {
				p.deductions = append(p.deductions, next)
			} else {
				p.guess(expected(next))
			}
		}
		// The name has its place on those lines. Where it stands there again, it is a plain word.
		for _, m := range mentioned {
			line := text.LineAt(d.file.Text, m.Start)
			for _, word := range text.Find(line.In(d.file.Text), p.old) {
				if at := (place{d.file.Path, word.Shift(line.Start)}); !settled[at] && d.file.Facts.InProse(at.span.Start) {
					settled[at] = true
					p.veto(at)
				}
			}
		}
	}
}
