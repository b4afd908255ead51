package syntax

// Fragment parses a piece of the file that the grammar has left unparsed, such as the arguments of a macro.
// The piece begins at an offset, and is put between two texts that make a whole file of it.
//
// It returns the root of that file, or nil if it has an error. The spans of its nodes count as those of the real file,
// so the nodes of before and after have spans that are not theirs, and must not become part of the tree.
func (b *Builder) Fragment(before, piece, after string, offset int) *Node {
	tree, err := parseFrom(b.grammar.Language, nil, before+piece+after)
	if err != nil {
		return nil
	}
	defer tree.Close()
	if tree.RootNode().HasError() {
		return nil
	}
	root := copyTree(b.grammar.Language, tree.RootNode())
	shift(root, offset-len(before))
	return root
}

func shift(n *Node, distance int) {
	n.Span = n.Shift(distance)
	for _, child := range n.Children {
		shift(child, distance)
	}
}
