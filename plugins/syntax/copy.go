package syntax

// This file copies a tree into Go with one call of C. The bindings take seven for each node, which costs twice
// as much as the parse. The declarations are of tree-sitter's public interface, which the bindings link in.

/*
#include <stdbool.h>
#include <stdint.h>

typedef struct { uint32_t context[4]; const void *id, *tree; } TSNode;
typedef struct { const void *tree, *id; uint32_t context[3]; } TSTreeCursor;

TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
uint32_t ts_node_descendant_count(TSNode);
uint16_t ts_node_symbol(TSNode);
bool ts_node_is_named(TSNode);
bool ts_node_has_error(TSNode);

typedef struct { uint32_t start, end; uint16_t symbol, field, depth; bool named; } row;

static row row_at(const TSTreeCursor *cursor, TSNode node, uint16_t depth) {
	bool named = ts_node_is_named(node);
	uint16_t field = named ? ts_tree_cursor_current_field_id(cursor) : 0;
	return (row){ts_node_start_byte(node), ts_node_end_byte(node), ts_node_symbol(node), field, depth, named};
}

// flatten lists the nodes, parents first. An empty node is one that error recovery made up.
static uint32_t flatten(TSNode root, row *rows, uint32_t room, uint16_t deepest) {
	TSTreeCursor cursor = ts_tree_cursor_new(root);
	uint32_t n = 0;
	uint16_t depth = 0;
	do {
		TSNode node = ts_tree_cursor_current_node(&cursor);
		row r = row_at(&cursor, node, depth);
		if (r.start < r.end || depth == 0) {
			rows[n++] = r;
			if (r.named && depth < deepest && ts_tree_cursor_goto_first_child(&cursor)) {
				depth++;
				continue;
			}
		}
		while (depth > 0 && !ts_tree_cursor_goto_next_sibling(&cursor)) {
			ts_tree_cursor_goto_parent(&cursor);
			depth--;
		}
	} while (depth > 0 && n < room);
	ts_tree_cursor_delete(&cursor);
	return n;
}

typedef struct { TSNode node; row row; uint32_t size; bool broken; } child;

// list_children lists the children that flatten would, and returns their number.
static uint32_t list_children(TSNode parent, child *children) {
	TSTreeCursor cursor = ts_tree_cursor_new(parent);
	uint32_t n = 0;
	bool more = ts_tree_cursor_goto_first_child(&cursor);
	for (; more; more = ts_tree_cursor_goto_next_sibling(&cursor)) {
		TSNode node = ts_tree_cursor_current_node(&cursor);
		row r = row_at(&cursor, node, 1);
		if (r.start < r.end) {
			children[n++] = (child){node, r, ts_node_descendant_count(node), ts_node_has_error(node)};
		}
	}
	ts_tree_cursor_delete(&cursor);
	return n;
}
*/
import "C"

import (
	"math"
	"runtime"
	"slices"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"

	"github.com/ensue-lsp/ensue/plugins/text"
)

func copyTree(language *sitter.Language, from *sitter.Node) *Node {
	defer runtime.KeepAlive(from)
	c := copier{language: language}
	return c.copy(nodeInC(from), maxDepth)
}

func nodeInC(n *sitter.Node) C.TSNode { return *(*C.TSNode)(unsafe.Pointer(n)) } // its first field

// A copier copies the nodes of one tree, which must stay open meanwhile.
type copier struct {
	language      *sitter.Language
	types, fields nameTable
	rows          []C.row
}

// copy returns a node with its descendants down to a depth.
func (c *copier) copy(root C.TSNode, deepest C.uint16_t) *Node {
	size := C.ts_node_descendant_count(root)
	if deepest == 0 {
		size = 1
	}
	c.rows = slices.Grow(c.rows[:0], int(size))[:size]
	rows := c.rows[:C.flatten(root, &c.rows[0], size, deepest)]

	nodes, children := make([]Node, len(rows)), make([]int32, len(rows))
	var path [maxDepth + 1]int32
	for i, r := range rows {
		n := &nodes[i]
		c.describe(n, r)
		path[r.depth] = int32(i)
		if r.depth > 0 {
			n.Parent = &nodes[path[r.depth-1]]
			children[path[r.depth-1]]++
		}
	}
	room := make([]*Node, len(nodes))
	for i, count := range children {
		n := &nodes[i]
		if n.Children, room = room[:0:count], room[count:]; n.Parent != nil {
			n.Parent.Children = append(n.Parent.Children, n)
		}
	}
	return &nodes[0]
}

func (c *copier) describe(n *Node, r C.row) {
	n.Span = text.Span{Start: int(r.start), End: int(r.end)}
	n.Named = bool(r.named)
	n.Type = c.types.get(int(r.symbol), func(symbol int) string { return c.language.SymbolName(sitter.Symbol(symbol)) })
	if r.field != 0 {
		n.Field = c.fields.get(int(r.field), c.language.FieldName)
	}
}

// A topNode is a child of the root. It has no children of its own until [copier.complete] copies them.
type topNode struct {
	Node
	original C.TSNode
	size     int  // the number of nodes in its tree
	broken   bool // it holds an error
}

// copyTop returns the root and its children, without what lies below them.
func (c *copier) copyTop(from *sitter.Node) (*Node, []topNode) {
	root := c.copy(nodeInC(from), 0)
	children := make([]C.child, from.ChildCount()+1) // never empty, so that it has an address
	children = children[:C.list_children(nodeInC(from), &children[0])]
	tops := make([]topNode, len(children))
	root.Children = make([]*Node, len(children))
	for i, child := range children {
		tops[i] = topNode{Node: Node{Parent: root}, original: child.node, size: int(child.size), broken: bool(child.broken)}
		c.describe(&tops[i].Node, child.row)
		root.Children[i] = &tops[i].Node
	}
	return root, tops
}

// complete gives a child of the root its descendants.
func (c *copier) complete(top *topNode) {
	if top.size > 1 {
		top.Children = c.copy(top.original, maxDepth-1).Children
		for _, child := range top.Children {
			child.Parent = &top.Node
		}
	}
}

// A nameTable remembers the names of a grammar's symbols or fields, each of which costs a call of C.
type nameTable []string

func (t *nameTable) get(id int, lookUp func(int) string) string {
	if id == math.MaxUint16 { // the symbol of an error, which is far beyond the others
		return lookUp(id)
	}
	if id >= len(*t) {
		*t = append(*t, make([]string, id+1-len(*t))...)
	}
	if (*t)[id] == "" {
		(*t)[id] = lookUp(id)
	}
	return (*t)[id]
}
