package rename

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A rename is safe if every name means afterwards what it meant before. This file, capture.go, collision.go
// and hierarchy.go look for the ways in which that fails.

// A checker looks for a clash of one symbol's new name. Each check returns a clause that names the clash, or "".
type checker struct {
	*renaming
	ctx    context.Context
	pass   *sdk.Pass
	symbol *symbol

	renamed map[place]sdk.Reference // the places that have or will get the new name
	users   map[string]bool         // the files that those are in
	// written are the edits that bring the new name in by other means than a swap. They most likely mean the symbol.
	written regions
	// unfinished says that some place still has the old name.
	unfinished bool
	// holders are the symbol's files that have the new name for something else.
	holders []*sdk.File
}

// findClash returns why the symbol cannot have the new name, or "" if it can.
func (r *renaming) findClash(ctx context.Context, pass *sdk.Pass, s *symbol) (string, error) {
	c := &checker{
		renaming: r, ctx: ctx, pass: pass, symbol: s,
		renamed: map[place]sdk.Reference{}, users: map[string]bool{}, written: r.writing(r.edits, r.now),
	}
	for _, ref := range s.References {
		if ref.Certainty >= sdk.Likely {
			c.renamed[place{ref.Path, ref.Span}] = ref
			c.users[ref.Path] = true
			c.unfinished = c.unfinished || r.remains(s, ref)
		}
	}
	for _, f := range sortedFiles(s.files) {
		if len(c.othersIn(f)) > 0 {
			c.holders = append(c.holders, f)
		}
	}
	checks := []func() (string, error){
		c.reserved, c.unexported, c.repeatedKeyword,
		c.collisionInFile, c.collisionInPackage, c.capture, c.collisionInHierarchy,
	}
	for _, check := range checks {
		if clash, err := check(); clash != "" || err != nil {
			return clash, err
		}
	}
	return "", nil
}

// othersIn returns where the code of f has the new name, apart from the swaps.
func (c *checker) othersIn(f *sdk.File) []text.Span {
	return slices.DeleteFunc(text.Find(f.Text, c.now), func(span text.Span) bool {
		_, renamed := c.renamed[place{f.Path, span}]
		return renamed || f.Facts.InProse(span.Start) && !f.Facts.InImport(span.Start) || c.isSwapped(f.Path, span)
	})
}

func (c *checker) reserved() (string, error) {
	s := c.symbol
	language := s.file.Language
	if !slices.Contains(language.Reserved, c.now) || language.Has(sdk.ReservedMemberNames) && s.is((*sdk.Decl).IsMember) {
		return "", nil
	}
	return c.now + " is a reserved word", nil
}

// unexported finds a use that could not reach the symbol any more, where the spelling of a name makes it private.
func (c *checker) unexported() (string, error) {
	s := c.symbol
	if !s.file.Language.Has(sdk.PackageIsFolder) || s.decl == nil || s.was == nil || !s.decl.Private || s.was.Private {
		return "", nil
	}
	for _, ref := range s.References {
		if f := s.files[ref.Path]; ref.Certainty >= sdk.Scoped && !samePackage(f, s.file) {
			folder := filepath.Base(filepath.Dir(f.Path))
			return fmt.Sprintf("%s is not exported, but %s/%s needs it", c.now, folder, f.Where(ref.Span.Start)), nil
		}
	}
	return "", nil
}

// repeatedKeyword finds a call that would pass the new name twice, since it passes one already for **kwargs.
func (c *checker) repeatedKeyword() (string, error) {
	for _, f := range c.holders {
		for _, call := range f.Facts.Calls {
			var ours, other bool
			for _, arg := range call.Args {
				keyword := text.Span{Start: arg.Span.Start, End: arg.Span.Start + len(arg.Keyword)}
				_, renamed := c.renamed[place{f.Path, keyword}]
				ours = ours || renamed
				other = other || !renamed && arg.Keyword == c.now
			}
			if ours && other {
				return fmt.Sprintf("the call in %s passes %s already", f.Where(call.Name.Start), c.now), nil
			}
		}
	}
	return "", nil
}
