package move

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file finds the declarations that the recent edits have taken from one file to another.

const (
	// minLikeness is the share of its words that a declaration keeps on its way. With fewer it is a namesake.
	minLikeness = 0.5
	// A declaration that was only deleted is sought elsewhere if it has this many tokens. Shorter ones repeat by chance.
	minCopiedTokens = 12
	maxCopyHolders  = 50
	maxSought       = 8
)

// A piece is a declaration that has left a file or come into one.
type piece struct {
	*sdk.Decl
	file  *sdk.File // that has it: the earlier text of the source, or the present one of the destination
	cause int
}

func (p piece) text() string { return p.Span.In(p.file.Text) }

// findCutAndPaste adds a transfer for each pair of modules between which declarations have moved.
func (q *inquiry) findCutAndPaste() {
	gone := q.pieces(true)
	if len(gone) == 0 {
		return
	}
	arrived := map[string][]piece{}
	for _, p := range q.pieces(false) {
		arrived[p.Name] = append(arrived[p.Name], p)
	}
	sought := 0
	for _, from := range gone {
		heirs := slices.DeleteFunc(slices.Clone(arrived[from.Name]), func(to piece) bool {
			return !isSame(from, to) || q.hasNearerTwin(from, to)
		})
		if len(heirs) == 0 && len(arrived[from.Name]) == 0 && isTopLevel(from.Decl) && sought < maxSought {
			sought++
			heirs = q.copiesOf(from)
		}
		inOneFile := !slices.ContainsFunc(heirs, func(to piece) bool { return to.file.Path != heirs[0].file.Path })
		if len(heirs) > 0 && inOneFile {
			q.addPiece(from, heirs[0])
		}
	}
}

// pieces returns the declarations that the edits have removed from their files, or else those that they have added.
func (q *inquiry) pieces(removed bool) []piece {
	var all []piece
	seen := map[string]bool{}
	for _, e := range q.Edits {
		growth := len(text.LexAll(e.After)) - len(text.LexAll(e.Before))
		if removed {
			growth = -growth
		}
		// The shortest declaration has three tokens. Most edits end here, before any file is parsed.
		if growth < 3 || seen[e.Path] || !q.exists(e.Path) || q.dialectOf(q.texts[e.Path].Language) == nil {
			continue
		}
		seen[e.Path] = true
		d := q.draftOf(q.texts[e.Path])
		has, lacks := d.file(), d.before()
		if removed {
			has, lacks = lacks, has
		}
		for _, decl := range onlyIn(has, lacks) {
			all = append(all, piece{decl, has, q.causeOf(e.Path, decl.Name)})
		}
	}
	return all
}

// causeOf returns the newest edit of a file that has brought in or taken out a name.
func (q *inquiry) causeOf(path, name string) int {
	for _, e := range q.Edits {
		if e.Path == path && strings.Count(e.Before, name) != strings.Count(e.After, name) {
			return e.ID
		}
	}
	return 0
}

// onlyIn returns the declarations and members that one text of a file has and another lacks.
func onlyIn(has, lacks *sdk.File) []*sdk.Decl {
	known := map[[2]string]bool{}
	for _, d := range lacks.Facts.Decls {
		if d.Kind != sdk.Imported && lacks.Facts.Scopes[d.Scope].Kind <= sdk.TypeScope {
			known[[2]string{d.Owner, d.Name}] = true
		}
	}
	var found []*sdk.Decl
	for i := range has.Facts.Decls {
		d := &has.Facts.Decls[i]
		if (isTopLevel(d) || d.IsMember()) && d.Name != "_" && !known[[2]string{d.Owner, d.Name}] {
			found = append(found, d)
		}
	}
	return found
}

// isSame reports whether a declaration that has arrived is one that has gone.
func isSame(from, to piece) bool {
	if from.file.Path == to.file.Path || from.file.Language.Name != to.file.Language.Name || from.Kind != to.Kind {
		return false
	}
	was, is := text.Words(from.text()), text.Words(to.text())
	shared := 0
	for word := range was {
		if is[word] {
			shared++
		}
	}
	return float64(shared) >= minLikeness*float64(max(len(was), len(is)))
}

// hasNearerTwin reports whether a declaration has rather come from a copy of its source file. Some projects keep two
// trees alike, and make each move in both.
func (q *inquiry) hasNearerTwin(from, to piece) bool {
	nearness := func(path string) int {
		return strings.Count(path[:text.Between(path, to.file.Path).Start], string(filepath.Separator))
	}
	twins, _ := q.search(sdk.Query{Named: filepath.Base(from.file.Path), Limit: maxCopyHolders})
	return slices.ContainsFunc(twins, func(twin *sdk.File) bool {
		earlier := text.Apply(twin.Text, sdk.ChangesIn(sdk.UndoAll(q.Edits, twin.Path), twin.Path)...)
		return nearness(twin.Path) > nearness(from.file.Path) && strings.Contains(earlier, from.text())
	})
}

// copiesOf returns the declarations that have the very text of a removed one. The paste may have been made long ago,
// or the file been created with it.
func (q *inquiry) copiesOf(from piece) []piece {
	path, language := from.file.Path, from.file.Language
	// A function that has the name of a builtin is mostly deleted in favour of that.
	if from.Kind == sdk.Variable || language.IsKeyword(from.Name) || len(text.LexAll(from.text())) < minCopiedTokens {
		return nil
	}
	holders, _ := q.search(sdk.Query{Words: []string{from.Name}, Near: path, Limit: maxCopyHolders})
	var copies []piece
	for _, f := range holders {
		// A file of the same name is the source itself, or its twin in another tree.
		isTwin := filepath.Base(f.Path) == filepath.Base(path)
		if isTwin || q.IsTest(f) && !q.IsTest(from.file) || !strings.Contains(f.Text, from.text()) {
			continue
		}
		// A file that uses the declaration has long had a copy for itself.
		parsed := q.draftOf(f).file()
		if decl := topLevel(parsed, from.Name); decl != nil && !isUsedOutside(parsed, decl) {
			copies = append(copies, piece{Decl: decl, file: parsed})
		}
	}
	return copies
}

func isUsedOutside(f *sdk.File, decl *sdk.Decl) bool {
	return slices.ContainsFunc(inCode(f, decl.Name), func(use text.Span) bool { return !decl.Span.Contains(use) })
}

// addPiece records the move of one declaration.
func (q *inquiry) addPiece(from, to piece) {
	language := q.dialectOf(from.file.Language)
	source, destination := language.moduleOf(from.file), language.moduleOf(to.file)
	isNamed := isTopLevel(from.Decl)
	// A static member is reached through its class. One that has moved with its class needs nothing of its own.
	if classes, has := language.(packages); has && isStatic(from) && isStatic(to) && from.Owner != to.Owner {
		source, destination = classes.classOf(from.file, from.Owner), classes.classOf(to.file, to.Owner)
		isNamed = true
	}
	name := from.Name
	if !isNamed && from.Owner != "" {
		name = from.Owner + "." + name
	}
	t := q.transferBetween(language, source, destination, motive{
		reason: fmt.Sprintf("%s moved from %s to %s", name, filepath.Base(from.file.Path), to.file.Where(to.NameSpan.Start)),
		cause:  max(from.cause, to.cause),
		guess:  to.cause == 0,
	})
	if t.source == nil {
		t.source = from.file
		t.cut = q.wordsCutFrom(from.file.Path)
	}
	if isNamed {
		t.names = append(t.names, from.Name)
	}
	if isNamed && isDefault(from) {
		t.names = append(t.names, "default")
	}
}

func (q *inquiry) wordsCutFrom(path string) map[string]bool {
	var cut strings.Builder
	for _, e := range q.Edits {
		if e.Path == path {
			cut.WriteString(e.Before + "\n")
		}
	}
	return text.Words(cut.String())
}

func isStatic(p piece) bool { return text.Words(leadOf(p.file, p.Decl))["static"] }

// isDefault reports whether a declaration is the default export of its module.
func isDefault(p piece) bool {
	return strings.HasPrefix(strings.TrimSpace(leadOf(p.file, p.Decl)), "export default")
}
