package syntax

import (
	"fmt"
	"strings"
)

// Outline shows the tree that [Grammar.Visit] is given for a source, one named node a line, with its field, its type
// and the text of a leaf. After "with" come its keywords and punctuation, which [Node.Find] finds by their text.
// It is the quickest way to learn what a grammar calls things.
func (g *Grammar) Outline(source string) string {
	tree, err := parseFrom(g.Language, nil, source)
	if err != nil {
		return err.Error()
	}
	defer tree.Close()
	var outline strings.Builder
	writeOutline(&outline, copyTree(g.Language, tree.RootNode()), source, 0)
	return outline.String()
}

func writeOutline(outline *strings.Builder, n *Node, source string, depth int) {
	line := strings.Repeat("  ", depth)
	if n.Field != "" {
		line += n.Field + ": "
	}
	line += n.Type
	children := n.filter(func(c *Node) bool { return c.Named })
	if len(children) == 0 {
		line += fmt.Sprintf(" %q", n.In(source))
	}
	var unnamed []string
	for _, child := range n.filter(func(c *Node) bool { return !c.Named }) {
		unnamed = append(unnamed, child.Type)
	}
	if len(unnamed) > 0 {
		line += "  with " + strings.Join(unnamed, " ")
	}
	outline.WriteString(line + "\n")
	for _, child := range children {
		writeOutline(outline, child, source, depth+1)
	}
}
