package php

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/syntax"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file reads the tags of PHPDoc. Tools resolve their names as those of code, and much code has no other types.

// The types of the nodes that are made for such names.
const (
	docClass    = "class in a comment"
	docVariable = "variable in a comment"
)

var (
	tagStart = regexp.MustCompile(`@(?:phpstan-|psalm-)?(param|return|var|throws|property(?:-read|-write)?|extends|` +
		`implements|mixin|see|covers|uses)[ \t]+`)
	// typeName matches a name that may be qualified, and what shows that it is a key, a variable or a member.
	typeName = regexp.MustCompile(`(\$|::|['"-])?((?:\\?\w+\\|\\)*)([\pL_][\pL\pN_]*)(\??:[^:]|[/'"-])?`)
	// elementType matches the types of arrays, and has the type of their elements in one of its groups.
	elementType  = regexp.MustCompile(`^(?:(.+)\[\]|(?:array|list|iterable|non-empty-\w+)<(?:[\w|-]+,\s*)?(.+)>)$`)
	variableName = regexp.MustCompile(`^[ \t]*[&.]*(\$[\pL_][\pL\pN_]*)`)
)

// A tag is one entry of a comment, such as `@param Item[] $items`.
type tag struct {
	name              string
	written, variable text.Span
}

func tagsOf(b *syntax.Builder, comment *syntax.Node) []tag {
	source := b.Text(comment)
	if !strings.HasPrefix(source, "/**") {
		return nil
	}
	var tags []tag
	for _, match := range tagStart.FindAllStringSubmatchIndex(source, -1) {
		t := tag{name: source[match[2]:match[3]], written: text.Span{Start: match[1], End: typeEnd(source, match[1])}}
		if variable := variableName.FindStringSubmatchIndex(source[t.written.End:]); variable != nil {
			t.variable = text.Span{Start: variable[2], End: variable[3]}.Shift(t.written.End + comment.Start)
		}
		t.written = t.written.Shift(comment.Start)
		tags = append(tags, t)
	}
	return tags
}

// typeEnd returns where a type ends: at the first space outside its brackets. One whose brackets stay open is empty.
func typeEnd(source string, start int) int {
	depth := 0
	for i, r := range source[start:] {
		switch {
		case strings.ContainsRune("<({", r):
			depth++
		case strings.ContainsRune(">)}", r) && depth > 0:
			depth--
		case depth == 0 && strings.ContainsRune(" \t\r\n*}", r),
			i == 0 && r == '$' && !strings.HasPrefix(source[start:], "$this"):
			return start + i
		}
	}
	return start
}

// visitDocs records the classes in the comments among the children of n, and the parameters in that of a function.
func visitDocs(b *syntax.Builder, n *syntax.Node) {
	if n.Is(functions...) {
		for _, t := range tagsOf(b, commentBefore(n)) {
			if t.name == "param" && !t.variable.Empty() {
				b.Use(&syntax.Node{Span: t.variable, Type: docVariable}, sdk.Plain, nil)
			}
		}
	}
	if n.Is("namespace_use_declaration") {
		return
	}
	// Imports must be known first, so each comment is read when the walk reaches the code below it.
	for _, t := range tagsOf(b, commentBefore(n)) {
		useClasses(b, t.written)
	}
}

// commentBefore returns the comment that is the sibling before n, or nil.
func commentBefore(n *syntax.Node) *syntax.Node {
	if n == nil || n.Parent == nil {
		return nil
	}
	siblings := n.Parent.Children
	i, found := slices.BinarySearchFunc(siblings, n.Start, func(s *syntax.Node, at int) int { return s.Start - at })
	if !found || i == 0 || !siblings[i-1].Is("comment") {
		return nil
	}
	return siblings[i-1]
}

// A docName is a class that a comment names.
type docName struct {
	prefix      string
	first, name *syntax.Node
}

// classesIn goes by custom: the name of a class begins with a capital, unless it is qualified.
func classesIn(b *syntax.Builder, written text.Span) []docName {
	source := between(b, written.Start, written.End)
	if strings.Contains(source, "://") {
		return nil
	}
	var found []docName
	for _, match := range typeName.FindAllStringSubmatchIndex(source, -1) {
		prefix, name := source[match[4]:match[5]], source[match[6]:match[7]]
		if match[2] >= 0 || match[8] >= 0 || prefix == "" && strings.ToLower(name[:1]) == name[:1] {
			continue
		}
		node := func(start, end int) *syntax.Node {
			return &syntax.Node{Span: text.Span{Start: start, End: end}.Shift(written.Start), Type: docClass}
		}
		first := node(match[4], match[4]+max(strings.Index(prefix, separator), 0))
		found = append(found, docName{prefix, first, node(match[6], match[7])})
	}
	return found
}

func useClasses(b *syntax.Builder, written text.Span) {
	for _, class := range classesIn(b, written) {
		if class.prefix == "" {
			b.Use(class.name, sdk.Plain, nil)
		} else {
			useQualified(b, class.prefix, class.first, class.name)
		}
	}
}

// docType returns the origins of the type that the comment above n gives under a tag, for a variable or for none.
func docType(b *syntax.Builder, n *syntax.Node, name, variable string) syntax.Origins {
	for _, t := range tagsOf(b, commentBefore(n)) {
		if t.name == name && (between(b, t.variable.Start, t.variable.End) == variable || t.variable.Empty()) {
			return docOrigins(b, n, t.written)
		}
	}
	return nil
}

func docOrigins(b *syntax.Builder, at *syntax.Node, written text.Span) syntax.Origins {
	source := between(b, written.Start, written.End)
	if rest, isNullable := strings.CutSuffix(source, "|null"); isNullable {
		return docOrigins(b, at, text.Span{Start: written.Start, End: written.Start + len(rest)})
	}
	if match := elementType.FindStringSubmatchIndex(source); match != nil && !strings.Contains(source, "|") {
		element := text.Span{Start: max(match[2], match[4]), End: max(match[3], match[5])}
		return docOrigins(b, at, element.Shift(written.Start)).Then(sdk.ListOf)
	}
	if source == "$this" || source == "static" || source == "self" {
		return classOf(at).Then(sdk.Instance)
	}
	if strings.ContainsAny(source, "<[({") {
		return nil
	}
	var all syntax.Origins
	for _, class := range classesIn(b, written) {
		all = append(all, syntax.Named(class.name).Then(sdk.Instance, sdk.Generic)...) // it may be a template's T
	}
	return all
}
