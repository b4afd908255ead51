package unused

import (
	"context"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file finds out whether anything still names a declaration. It goes by the text, so a string that names it for
// reflection, a template or a settings file counts as a use. Only a comment does not.

// unusedDeclaration returns the declaration of a lost name if nothing else has that name now. Otherwise it is empty.
func (l loss) unusedDeclaration(ctx context.Context, pass *sdk.Pass) (declaration, error) {
	found, err := l.onlyMention(ctx, pass)
	if err != nil || found.Decl == nil {
		return declaration{}, err
	}
	found.inTest = pass.IsTest(found.file)
	// What only a test has used is public on purpose, or the test would not have been written.
	if pass.IsTest(l.Now) && !found.inTest {
		return declaration{}, nil
	}
	if isRename, err := l.mayBeRename(ctx, pass); err != nil || isRename {
		return declaration{}, err
	}
	return found, nil
}

func (l loss) onlyMention(ctx context.Context, pass *sdk.Pass) (declaration, error) {
	found := l.presentDeclaration()
	switch {
	case found.Decl == nil && l.decl != nil: // it has gone with its use
		return found, nil
	case found.Decl != nil && found.isLocal():
		return found.unlessMentionedIn(l.Now.Facts.Scopes[found.Scope].Span), nil
	}
	found = found.unlessMentionedIn(wholeOf(l.Now))
	switch {
	case found.Decl != nil && found.isPrivateToFile():
		return found, nil
	case found.Decl == nil && len(mentionsIn(l.Now, wholeOf(l.Now), l.name)) > 0:
		return found, nil // most names end here, without a question to the host
	}
	return onlyMentionInProject(ctx, pass, l.name, l.Now.Language)
}

func wholeOf(f *sdk.File) text.Span { return text.Span{End: len(f.Text)} }

// presentDeclaration returns the declaration that the lost use had, in the present text.
func (l loss) presentDeclaration() declaration {
	for i := range l.Now.Facts.Decls {
		d := &l.Now.Facts.Decls[i]
		if d.Name != l.name {
			continue
		}
		if l.decl == nil && d.IsMember() || l.decl != nil && l.Was(d.NameSpan).Contains(l.decl.NameSpan) {
			return declaration{Decl: d, file: l.Now}
		}
	}
	return declaration{}
}

func onlyMentionInProject(ctx context.Context, pass *sdk.Pass, name string, in *sdk.Language) (declaration, error) {
	hits, err := pass.Search(ctx, sdk.Query{Words: []string{name}, Limit: maxFiles})
	if err != nil || hits[0].Total > maxFiles {
		return declaration{}, err
	}
	files, err := pass.Files(ctx, sdk.FilesQuestion{Paths: hits[0].Paths, Facts: true})
	if err != nil {
		return declaration{}, err
	}
	files = slices.DeleteFunc(files, func(f *sdk.File) bool { return len(mentionsIn(f, wholeOf(f), name)) == 0 })
	if len(files) != 1 || files[0].Language.Name != in.Name {
		return declaration{}, nil
	}
	found := declarationIn(files[0], name).unlessMentionedIn(wholeOf(files[0]))
	if found.Decl == nil || found.isLocal() {
		return declaration{}, nil
	}
	// The index lacks generated files, which may well call it.
	symbol, err := pass.References(ctx, sdk.SymbolQuestion{Path: found.file.Path, Offset: found.NameSpan.Start})
	if err != nil || len(symbol.LeftOut) > 0 {
		return declaration{}, err
	}
	return found, nil
}

func declarationIn(f *sdk.File, name string) declaration {
	i := slices.IndexFunc(f.Facts.Decls, func(d sdk.Decl) bool { return d.Name == name })
	if i < 0 {
		return declaration{}
	}
	return declaration{Decl: &f.Facts.Decls[i], file: f}
}

// unlessMentionedIn returns d, or an empty declaration if a region has its name outside d itself.
func (d declaration) unlessMentionedIn(region text.Span) declaration {
	if d.Decl == nil {
		return d
	}
	isOutside := func(mention text.Span) bool { return !d.Span.Contains(mention) }
	if slices.ContainsFunc(mentionsIn(d.file, region, d.Name), isOutside) {
		return declaration{}
	}
	return d
}

// mentionsIn returns where a region has a name outside comments.
func mentionsIn(f *sdk.File, region text.Span, name string) []text.Span {
	var mentions []text.Span
	for _, found := range text.Find(region.In(f.Text), name) {
		found = found.Shift(region.Start)
		if t, ok := f.Facts.TokenAt(found.Start); !ok || t.Kind != sdk.Comment {
			mentions = append(mentions, found)
		}
	}
	return mentions
}

// mayBeRename reports whether the edit has put a name in the lost one's place that the project did not have. The
// declaration is then about to get that name.
func (l loss) mayBeRename(ctx context.Context, pass *sdk.Pass) (bool, error) {
	for _, swap := range l.edit.Swaps() {
		if swap.Old != l.name || len(text.Find(l.Before.Text, swap.New)) > 0 || declarationIn(l.Now, swap.New).Decl != nil {
			continue
		}
		hits, err := pass.Search(ctx, sdk.Query{Words: []string{swap.New}, Near: l.Now.Path, Limit: 1})
		if err != nil || hits[0].Total <= 1 {
			return true, err
		}
	}
	return false, nil
}
