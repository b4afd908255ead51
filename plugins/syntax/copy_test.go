package syntax

import (
	"fmt"
	"os"
	"strings"
	"testing"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/golang"
)

func listed(n *Node) string {
	list := fmt.Sprintln(n.Start, n.End, n.Type, n.Field, n.Named)
	for _, c := range n.Children {
		if c.Parent == n {
			list += listed(c)
		}
	}
	return list + ")"
}

func listedByBindings(c *sitter.TreeCursor, depth int) string {
	n, field := c.CurrentNode(), ""
	if n.StartByte() == n.EndByte() && depth > 0 {
		return ""
	}
	if n.IsNamed() {
		field = c.CurrentFieldName()
	}
	list := fmt.Sprintln(n.StartByte(), n.EndByte(), n.Type(), field, n.IsNamed())
	if n.IsNamed() && depth < maxDepth && c.GoToFirstChild() {
		for more := true; more; more = c.GoToNextSibling() {
			list += listedByBindings(c, depth+1)
		}
		c.GoToParent()
	}
	return list + ")"
}

func TestTheCopyIsTheTreeOfTheBindings(t *testing.T) {
	own, err := os.ReadFile("builder.go")
	if err != nil {
		t.Fatal(err)
	}
	for name, source := range map[string]string{
		"whole": string(own), "empty": "", "broken": strings.ReplaceAll(string(own), "}\n\n", "\n"),
		"deep": "package p\nvar x = " + strings.Repeat("(", 4*maxDepth) + "1" + strings.Repeat(")", 4*maxDepth),
	} {
		root, err := sitter.ParseCtx(t.Context(), []byte(source), golang.GetLanguage())
		if err != nil {
			t.Fatal(err)
		}
		if listed(copyTree(golang.GetLanguage(), root)) != listedByBindings(sitter.NewTreeCursor(root), 0) {
			t.Errorf("the copy of the %s text differs", name)
		}
	}
}
