package syntax

import (
	"hash/maphash"
	"runtime"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
	sitter "github.com/smacker/go-tree-sitter"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file builds the facts of a file that is being edited from those of an earlier text. The file is cut into
// sections, each of which is mostly one top-level declaration with the comments above it. Only a section that is new
// is copied from the tree and visited. The facts of the others are moved to their new place, by move.go.

// A section is a run of top-level nodes, and says where the builder has put their facts.
type section struct {
	text.Span // from the end of the section before it
	from, to  counts
	asked     []string // the names whose top-level declarations the adapter asked for
	answers   uint64   // a hash of the declarations that it was given
}

// A sectionKey holds all that the facts of a section depend on, but for [section.answers].
type sectionKey struct {
	text     string
	shape    uint64 // a hash of its top-level nodes, since recovery from an error can read the same text otherwise
	imports  uint64 // a hash of the imports above it
	rootType string
}

// A topUse is a use that no scope within its section declares. Any section can change what it refers to.
type topUse struct {
	start int
	lookup
}

// A sectionBuilder is a builder that can lend its facts to that of a later text. Once done, it never changes.
type sectionBuilder struct {
	*Builder
	sections map[sectionKey]section
	topUses  []topUse
	// links are in the order of the sections, which those of the finished facts need not be.
	links  []sdk.Link
	errors int
}

var (
	earlierBuilds, _ = lru.New[fileKey, *sectionBuilder](keptFiles) // fails only for a size below one
	sectionSeed      = maphash.MakeSeed()
)

// buildInSections returns the same facts as [build].
func buildInSections(g *Grammar, path, source string, from *sitter.Node, errors int) *sdk.Facts {
	defer runtime.KeepAlive(from)
	c := &copier{language: g.Language}
	root, tops := c.copyTop(from)
	if _, opensScope := g.Scopes[root.Type]; opensScope || len(tops) == 0 {
		return build(g, path, source, copyTree(g.Language, from))
	}
	key := fileKey{g.Language, path}
	earlier, _ := earlierBuilds.Get(key)
	if earlier == nil || earlier.grammar != g {
		earlier = &sectionBuilder{Builder: newBuilder(g, path, ""), errors: errors}
	}
	b := &sectionBuilder{Builder: newBuilder(g, path, source), errors: errors}
	b.reserve(earlier)
	g.Visit(b.Builder, root)
	b.addSections(earlier, c, tops)
	b.finish()
	// An open bracket can swallow the rest of the file, whose sections are needed again once it is closed.
	if errors <= earlier.errors {
		earlierBuilds.Add(key, b)
	}
	facts := *b.Facts
	return &facts
}

func (b *sectionBuilder) addSections(earlier *sectionBuilder, c *copier, tops []topNode) {
	var imports uint64
	for start := 0; len(tops) > 0; {
		nodes := tops[:b.sectionLength(tops)]
		tops = tops[len(nodes):]
		s := section{Span: text.Span{Start: start, End: nodes[len(nodes)-1].End}, from: b.counts()}
		start = s.End
		key := sectionKey{text: s.In(b.source), shape: shapeOf(nodes, s.Start), imports: imports}
		key.rootType = nodes[0].Parent.Type
		isSelfContained := b.isSelfContained(nodes, s.Start)

		old, known := earlier.sections[key]
		if isSelfContained && known && old.answers == b.answersTo(old.asked, s.from) {
			b.move(earlier, old, s)
			s.asked = old.asked
			s.answers = old.answers
		} else {
			s.asked = b.visit(c, nodes, s.from)
			s.answers = b.answersTo(s.asked, s.from)
		}
		s.to = b.counts()
		if isSelfContained && s.to.unmovable == s.from.unmovable {
			b.sections[key] = s
		}
		for _, i := range b.Facts.Imports[s.from.imports:] {
			imports = mix(imports, [2]string{i.Name, i.Module})
		}
	}
}

// sectionLength returns how many of some top-level nodes make up the next section. It ends with the first node of
// code that ends its line, so that no comment of one section can be taken to stand above a node of the next.
func (b *sectionBuilder) sectionLength(tops []topNode) int {
	for i := range tops {
		rest := b.source[tops[i].End:]
		if tops[i].isItem() && (strings.HasPrefix(rest, "\n") || strings.HasPrefix(rest, "\r\n")) {
			return i + 1
		}
	}
	return len(tops)
}

// isSelfContained reports whether the facts of the section that comes next could stand elsewhere.
func (b *sectionBuilder) isSelfContained(nodes []topNode, start int) bool {
	for i := range nodes {
		if n := &nodes[i]; n.broken || n.isItem() && !n.Is(b.grammar.SelfContained...) {
			return false
		}
	}
	// At the start of the file, an offset of zero could be a place or stand for none.
	if start == 0 || len(b.Facts.Tokens) == 0 {
		return false
	}
	// A broken node can end in a comment, which [Builder.CommentAbove] would reach.
	last := b.Facts.Tokens[len(b.Facts.Tokens)-1]
	return last.Kind != sdk.Comment && !text.IsBlank(last.In(b.source))
}

func shapeOf(nodes []topNode, start int) uint64 {
	var shape uint64
	for i := range nodes {
		n := &nodes[i]
		shape = mix(shape, n.Type)
		shape = mix(shape, [3]int{n.Start - start, n.Len(), n.size})
	}
	return shape
}

// answersTo returns a hash of the top-level declarations of some names that precede a section.
func (b *sectionBuilder) answersTo(names []string, before counts) uint64 {
	var answers uint64
	for n, name := range names {
		for _, i := range b.names[binding{0, name}] {
			if i < before.decls {
				answers = mix(answers, [3]int{n, int(b.Facts.Decls[i].Kind), int(b.spaces[i])})
			}
		}
	}
	return answers
}

func mix[T comparable](hash uint64, value T) uint64 {
	return maphash.Comparable(sectionSeed, [2]uint64{hash, maphash.Comparable(sectionSeed, value)})
}

// visit makes the facts of a section anew, and returns the names that the adapter asked for.
func (b *sectionBuilder) visit(c *copier, nodes []topNode, from counts) []string {
	b.askedOfTop = nil
	b.lookups = b.lookups[:0]
	for i := range nodes {
		c.complete(&nodes[i])
	}
	for i := range nodes {
		b.walk(&nodes[i].Node)
	}
	for i := range nodes {
		nodes[i].Children = nil // so that the copies of a whole file never take up memory together
	}
	uses := b.Facts.Uses[from.uses:]
	for i, l := range b.lookups {
		u := &uses[i]
		if !isResolvedByScope(u) || l.scope < 0 {
			continue
		}
		u.Decl = b.resolve(u.Span, l)
		if u.Decl < 0 || b.Facts.Decls[u.Decl].Scope == 0 {
			b.topUses = append(b.topUses, topUse{u.Start, lookup{spaces: l.spaces, name: l.name}})
		}
	}
	sortByName(uses, b.Facts.Calls[from.calls:])
	sortLinks(b.Facts.Links[from.links:])
	slices.Sort(b.askedOfTop)
	return slices.Clone(slices.Compact(b.askedOfTop))
}

func (b *sectionBuilder) finish() {
	for _, top := range b.topUses {
		u := b.Facts.UseAt(top.start)
		u.Decl = b.latest(binding{0, top.name}, u.Span, top.spaces)
	}
	b.links = b.Facts.Links
	if len(b.assigned) > 0 || !slices.IsSortedFunc(b.links, compareLinks) {
		b.Facts.Links = slices.Clone(b.links)
		b.finishLinks()
	}
	b.names = nil
}
