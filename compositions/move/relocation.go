package move

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/imports"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file knows which files and folders have moved: those that the host has seen move, and those of which the user
// has mended one import by hand.

// A relocation is the move of one file or folder.
type relocation struct {
	from, to string
	why      motive
}

type relocations struct {
	files   map[string]relocation // by the old path
	folders map[string]relocation
	origins map[string][]relocation // by the new path
}

// of returns where a path has gone, alone or with a folder above it.
func (all relocations) of(path string) (relocation, bool) {
	if r, moved := all.files[path]; moved {
		return r, true
	}
	for _, folder := range append([]string{path}, foldersAbove(path)...) {
		if r, moved := all.folders[folder]; moved {
			return relocation{path, r.to + path[len(folder):], r.why}, true
		}
	}
	return relocation{}, false
}

// ofModule returns where the module has gone whose path, without a suffix, was base.
func (all relocations) ofModule(language *sdk.Language, base string) (relocation, bool) {
	for _, path := range pathsOfStem(language, base) {
		if r, moved := all.files[path]; moved {
			return r, true
		}
	}
	return relocation{}, false
}

func (q *inquiry) readMoves() {
	q.relocations = relocations{map[string]relocation{}, map[string]relocation{}, map[string][]relocation{}}
	var paths []string
	for _, m := range q.Moves {
		paths = append(paths, m.To)
	}
	q.read(paths...)
	var moved []relocation
	for _, m := range q.Moves {
		if q.texts[m.To] != nil {
			why := motive{reason: describe(m.From, m.To), cause: m.ID}
			moved = append(moved, relocation{m.From, m.To, why})
		}
	}
	q.relocate(moved...)
}

// describe says that a file has moved, with so much of each path as tells them apart.
func describe(from, to string) string {
	shared := filepath.Dir(from)
	for !isWithin(shared, to) && filepath.Dir(shared) != shared {
		shared = filepath.Dir(shared)
	}
	return fmt.Sprintf("%s moved to %s", relative(shared, from), relative(shared, to))
}

// relocate records some moved files, and the folders that have moved with them.
func (q *inquiry) relocate(moved ...relocation) {
	for _, r := range moved {
		q.relocations.files[r.from] = r
		q.relocations.origins[r.to] = append(q.relocations.origins[r.to], r)
	}
	checked := map[string]bool{}
	for _, r := range moved {
		for from, to := r.from, r.to; filepath.Base(from) == filepath.Base(to); {
			from, to = filepath.Dir(from), filepath.Dir(to)
			if from == to || checked[from] {
				break
			}
			checked[from] = true
			left, _ := q.search(sdk.Query{Within: from, Near: r.to, Limit: maxShielded})
			if slices.ContainsFunc(left, func(f *sdk.File) bool { return !text.IsBlank(f.Text) }) {
				break
			}
			why := r.why
			why.reason = describe(from, to)
			q.relocations.folders[from] = relocation{from, to, why}
		}
	}
}

// followRelocations has each language mend what names its moved files.
func (q *inquiry) followRelocations() {
	byLanguage := map[string][]relocation{}
	languages := map[string]*sdk.Language{}
	for _, from := range slices.Sorted(maps.Keys(q.relocations.files)) {
		r := q.relocations.files[from]
		for _, f := range q.read(r.to) {
			byLanguage[f.Language.Name] = append(byLanguage[f.Language.Name], r)
			languages[f.Language.Name] = f.Language
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byLanguage)) {
		if language := q.dialectOf(languages[name]); language != nil {
			language.followFiles(byLanguage[name])
		}
	}
	q.followAssets(byLanguage[""])
}

// importersOf returns the files that may import one of some moved files of one language, and those files themselves.
func (q *inquiry) importersOf(moved []relocation) []*draft {
	language := q.texts[moved[0].to].Language
	var words, paths []string
	for _, r := range moved {
		words = append(words, lastWord(filepath.Base(stem(language, r.from))))
		paths = append(paths, r.to)
		// An index is imported from within its folder by dots alone.
		if folder := stem(language, r.from); folder == filepath.Dir(r.from) {
			inside, _ := q.search(sdk.Query{Within: folder, Near: r.to, Limit: maxHolders})
			paths = append(paths, pathsOf(inside)...)
		}
	}
	for _, r := range q.relocations.folders {
		words = append(words, lastWord(filepath.Base(r.from)))
	}
	for _, e := range q.Edits { // a file whose import is mended may have uses that are not
		if q.exists(e.Path) && q.texts[e.Path].Language.Name == language.Name {
			paths = append(paths, e.Path)
		}
	}
	paths = append(paths, pathsOf(q.holders(moved[0].to, words, moved[0].why))...)
	var drafts []*draft
	for _, f := range q.read(slices.Compact(slices.Sorted(slices.Values(paths)))...) {
		drafts = append(drafts, q.draftOf(f))
	}
	return drafts
}

func pathsOf(files []*sdk.File) []string {
	var paths []string
	for _, f := range files {
		paths = append(paths, f.Path)
	}
	return paths
}

// learnFromImports infers a move from an import that the user has changed, from a module that lacks the thing to one
// that has it. That is a guess: the old module may be a file that ensue does not see, such as a generated one.
func (q *inquiry) learnFromImports() {
	for _, e := range q.Edits {
		if e.FromGuess || !mayChangeImport(e) || !q.exists(e.Path) {
			continue
		}
		d := q.draftOf(q.texts[e.Path])
		language := q.dialectOf(d.original.Language)
		if language == nil || d.text != d.original.Text {
			continue
		}
		f, before := d.file(), d.before()
		for _, was := range d.replaced() {
			heirs := imports.Where(f, func(i *sdk.Import) bool {
				isNew := !slices.ContainsFunc(before.Facts.Imports, func(o sdk.Import) bool { return keyOf(&o) == keyOf(i) })
				return isNew && i.Symbol == was.Symbol && i.Module != was.Module && e.Span.Overlaps(i.Statement)
			})
			if len(heirs) == 1 && strings.Contains(e.Before, was.Module) {
				q.learn(language, f, was, heirs[0], e.ID)
			}
		}
	}
}

// mayChangeImport spares most edits a parse. It holds if a few lines have changed, of which one has a word of import.
func mayChangeImport(e sdk.Edit) bool {
	const maxLines = 12
	if e.Before == "" || e.After == "" || strings.Count(e.Before, "\n") > maxLines {
		return false
	}
	words := text.Words(e.Before)
	return words["import"] || words["from"] || words["require"] || words["include"] || words["use"] ||
		strings.HasSuffix(e.Path, ".go") && strings.HasSuffix(strings.TrimSpace(e.Before), `"`)
}

// learn records the move that one changed import tells of.
func (q *inquiry) learn(language dialect, f *sdk.File, was, now *sdk.Import, cause int) {
	own := language.moduleOf(f)
	to, located := language.locate(f, referenceOf(now), own)
	from, wasOwn := language.locate(f, referenceOf(was), own)
	_, isMoved := q.relocations.origins[f.Path]
	if !located || !wasOwn || from.id == to.id || !q.exists(to.file) || isMoved || q.knowsMoveTo(to) {
		return
	}
	to = language.moduleOf(q.draftOf(q.texts[to.file]).file())
	why := motive{
		reason: fmt.Sprintf("you changed %s to %s in %s", was.Module, now.Module, f.Where(now.Statement.Start)),
		cause:  cause, guess: true,
	}
	_, isPackage := language.(packages)
	if !q.exists(from.file) && !isPackage {
		q.relocate(relocation{from.file, to.file, why})
		q.shield(from, to)
		return
	}
	t := &transfer{q: q, language: language, from: from, to: to}
	_, there := t.declaration(to, now.Symbol)
	_, left := t.declaration(from, now.Symbol)
	isPassedOn := !isPackage && slices.ContainsFunc(q.read(from.file), func(old *sdk.File) bool {
		return len(text.Find(old.Text, now.Symbol)) > 0 || strings.Contains(old.Text, "port *")
	})
	if now.Symbol != "" && there != nil && left == nil && !isPassedOn {
		t = q.transferBetween(language, from, to, why)
		t.names = append(t.names, now.Symbol)
	}
}

// knowsMoveTo reports whether a move into a module was seen, which says more than an import can.
func (q *inquiry) knowsMoveTo(m module) bool {
	for to, origins := range q.relocations.origins {
		sameFolder := filepath.Dir(to) == filepath.Dir(m.file)
		if !origins[0].why.guess && (to == m.file || sameFolder && !filepath.IsAbs(m.id)) {
			return true
		}
	}
	return slices.ContainsFunc(q.transfers, func(t *transfer) bool { return t.source != nil && t.to.id == m.id })
}
