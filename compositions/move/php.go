package move

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file has what ties PHP to its files: Composer's autoloader, and the paths of require and include.

var (
	// autoloadRoot matches an entry of PSR-4, which gives the namespace of a folder.
	autoloadRoot = regexp.MustCompile(`"([\w\\]+)\\\\"\s*:\s*\[?\s*"([^"]*)"`)
	includedPath = regexp.MustCompile(`\b(?:require|include)(?:_once)?[\s(]*(__DIR__\s*\.\s*)?['"]([^'"$]+)['"]\s*[);]`)
)

// autoloadedPackagesOf returns the namespaces of a moved file's old and new folder, if the file has one of the two.
func (p packages) autoloadedPackagesOf(d *draft, r relocation) (from, to string, found bool) {
	from, to = p.autoloadedPackage(r.from), p.autoloadedPackage(r.to)
	own := p.moduleOf(d.file()).id
	return from, to, from != "" && to != "" && (own == from || own == to)
}

func (p packages) autoloadedPackage(file string) string {
	id, longest := "", 0
	for _, manifest := range p.q.manifests(p.language, file) {
		for _, entry := range autoloadRoot.FindAllStringSubmatch(manifest.Text, -1) {
			root := filepath.Join(filepath.Dir(manifest.Path), entry[2])
			if rest, within := below(root, filepath.Dir(file)); within && len(root) > longest {
				id, longest = path.Join(strings.ReplaceAll(entry[1], `\\`, "/"), rest), len(root)
			}
		}
	}
	return id
}

// mendIncludes changes the paths of require and include that a move has broken.
func (p packages) mendIncludes(moved []relocation) {
	for _, d := range p.q.importersOf(moved) {
		for _, at := range slices.Backward(includedPath.FindAllStringSubmatchIndex(d.text, -1)) {
			span := text.Span{Start: at[4], End: at[5]}
			written := span.In(d.text)
			r, found := p.q.destinationOf(d.path(), written)
			if isFromFolder := at[2] >= 0; found && isFromFolder == strings.HasPrefix(written, "/") {
				mended := relative(filepath.Dir(d.path()), r.to)
				if isFromFolder {
					mended = "/" + mended
				}
				d.change(r.why, text.Change{Span: span, Text: mended})
			}
		}
	}
}

// destinationOf returns the file that a path from a file's own folder used to lead to, if it no longer does.
func (q *inquiry) destinationOf(importer, written string) (relocation, bool) {
	beside := filepath.Join(filepath.Dir(importer), written)
	if q.exists(beside) {
		return relocation{}, false
	}
	for _, origin := range q.relocations.origins[importer] {
		old := filepath.Join(filepath.Dir(origin.from), written)
		if r, moved := q.relocations.files[old]; moved {
			return r, true
		}
		if q.exists(old) {
			return relocation{old, old, origin.why}, true
		}
	}
	r, moved := q.relocations.files[beside]
	return r, moved
}

// supplyOwnMembers qualifies the members that a moved method has reached by self::, and that stay in its old class.
func (t *transfer) supplyOwnMembers(d *draft) {
	const self = "self::"
	for _, name := range t.borrowedNames(d.file()) {
		var spans []text.Span
		for _, word := range inCode(d.file(), name) {
			if strings.HasSuffix(d.text[:word.Start], self) {
				spans = append(spans, text.Span{Start: word.Start - len(self), End: word.Start})
			}
		}
		_, own := t.declaration(t.to, name)
		if _, left := t.declaration(t.from, name); len(spans) > 0 && own == nil && left != nil {
			t.qualify(d, site{File: d.file()}, name, t.from, spans)
		}
	}
}
