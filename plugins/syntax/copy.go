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

typedef struct { uint32_t start, end; uint16_t symbol, field, depth; bool named; } row;

// flatten lists the nodes, parents first. An empty node is one that error recovery made up.
static uint32_t flatten(TSNode root, row *rows, uint32_t room, uint16_t deepest) {
	TSTreeCursor cursor = ts_tree_cursor_new(root);
	uint32_t n = 0;
	uint16_t depth = 0;
	do {
		TSNode node = ts_tree_cursor_current_node(&cursor);
		row r = {ts_node_start_byte(node), ts_node_end_byte(node), ts_node_symbol(node), 0, depth, ts_node_is_named(node)};
		if (r.start < r.end || depth == 0) {
			r.field = r.named ? ts_tree_cursor_current_field_id(&cursor) : 0;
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
*/
import "C"

import (
	"math"
	"runtime"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"

	"github.com/ensue-lsp/ensue/plugins/text"
)

func copyTree(language *sitter.Language, from *sitter.Node) *Node {
	root := *(*C.TSNode)(unsafe.Pointer(from)) // its first field
	rows := make([]C.row, C.ts_node_descendant_count(root))
	rows = rows[:C.flatten(root, &rows[0], C.uint32_t(len(rows)), maxDepth)]
	runtime.KeepAlive(from)

	var types, fields nameTable
	nodes, children := make([]Node, len(rows)), make([]int, len(rows))
	var path [maxDepth + 1]int
	for i, r := range rows {
		n := &nodes[i]
		span := text.Span{Start: int(r.start), End: int(r.end)}
		n.Span, n.Named = span, bool(r.named)
		n.Type = types.get(int(r.symbol), func(symbol int) string { return language.SymbolName(sitter.Symbol(symbol)) })
		if r.field != 0 {
			n.Field = fields.get(int(r.field), language.FieldName)
		}
		if path[r.depth] = i; r.depth > 0 {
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
