package field

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file finds the lists in which members have an entry each.

// A region is a function, or a constant of a class such as __slots__.
type region struct {
	*roster
	f       *sdk.File
	decl    *sdk.Decl
	purpose purpose
	// gains says that the function is offered a parameter for the new field.
	gains    bool
	mentions []mention // in its body
	lists    []*list
}

// A listKind says what stands between the items of a list.
type listKind int

const (
	ofStatements listKind = iota
	ofItems               // commas
	ofConditions          // && and ||
	ofPieces              // + and <<, which put a text together
	ofLinks               // nothing: a chain of calls
	ofHoles               // the text of a string, between its placeholders
)

// A list is a run of items, of which some are the entries of members.
type list struct {
	*region
	kind    listKind
	items   []code
	entries []entry
	// brackets are those around the items, if there are any, and before is what precedes them.
	brackets element
	before   code
}

// An entry is an item, or a few in a row, that mention one member alone.
type entry struct {
	code
	member *member
	item   int // the index of its first item
	// shape is its tokens without the member's name.
	shape string
}

// mentionsOf returns those of the region's mentions that lie in a span.
func (g *region) mentionsOf(span text.Span) []mention {
	find := func(offset int) int {
		i, _ := slices.BinarySearchFunc(g.mentions, offset, func(m mention, at int) int { return m.Start - at })
		return i
	}
	return g.mentions[find(span.Start):find(span.End)]
}

// soleMember returns the member that some code mentions, or nil if it mentions none or several.
func (g *region) soleMember(c code) *member {
	mentions := g.mentionsOf(c.span())
	isOther := func(m mention) bool { return m.member != mentions[0].member }
	if len(mentions) == 0 || slices.ContainsFunc(mentions, isOther) {
		return nil
	}
	return mentions[0].member
}

// isWorthCutting reports whether some code can hold a list. One entry is a list only where there is one old member.
func (g *region) isWorthCutting(c code) bool {
	if len(c) == 0 || len(g.mentionsOf(c.span())) == 0 {
		return false
	}
	return g.soleMember(c) == nil || g.hasOneOldMember()
}

func (r *roster) hasOneOldMember() bool { return len(r.members)-len(r.newMembers()) == 1 }

func (g *region) findInBlock(block code) {
	statements := block.statements(g.f.Text)
	g.addList(&list{kind: ofStatements, items: statements})
	for _, statement := range statements {
		if !g.isWorthCutting(statement) {
			continue
		}
		head, inner := statement.head(g.f.Text)
		for _, expression := range head.expressions() {
			g.findInExpression(expression, element{}, nil)
		}
		if g.isWorthCutting(inner) {
			g.findInBlock(inner)
		}
	}
}

// operators are those that join the items of a list, the loosest first.
var operators = []struct {
	kind   listKind
	tokens []string
}{
	{ofItems, []string{","}},
	{ofConditions, []string{"||", "or"}},
	{ofConditions, []string{"&&", "and"}},
	{ofConditions, []string{"^"}},
	{ofPieces, []string{"+", "<<"}},
}

// findInExpression is given the brackets that hold all of c, if there are any, and the code before those.
func (g *region) findInExpression(c code, brackets element, before code) {
	if !g.isWorthCutting(c) {
		return
	}
	for _, operator := range operators {
		// PHP joins texts with a dot that stands free.
		items := c.cut(func(i int) bool {
			return c[i].is(operator.tokens...) || operator.kind == ofPieces && c[i].is(".") && g.f.Text[c[i].End] == ' '
		})
		isSingleItem := operator.kind == ofItems && brackets.isGroup && g.hasOneOldMember()
		if len(items) < 2 && !isSingleItem {
			continue
		}
		g.addList(&list{kind: operator.kind, items: items, brackets: brackets, before: before})
		for _, item := range items {
			g.findInExpression(item, element{}, nil)
		}
		return
	}
	g.findInOperand(c)
}

func (g *region) findInOperand(c code) {
	if holes := holesOf(c); len(holes) > 0 {
		g.addList(&list{kind: ofHoles, items: holes, before: c})
		return
	}
	if g.purpose == equality && c.has("==", "===") && g.soleMember(c) != nil {
		g.addList(&list{kind: ofConditions, items: []code{c}})
		return
	}
	if links := c.links(); len(links) > 2 {
		g.addList(&list{kind: ofLinks, items: links})
	}
	var previous element
	for i, e := range c {
		if e.isBlock(previous) && g.isWorthCutting(e.children) {
			g.findInBlock(e.children)
		} else if e.isGroup {
			g.findInExpression(e.children, e, c[:i])
		}
		previous = e
	}
}

// holesOf returns the placeholders of a string that holds code, as f"{a}" and `${a}` do.
func holesOf(c code) []code {
	var holes []code
	for i, e := range c {
		inString := i > 0 && c[i-1].End == e.Start && (c[i-1].kind == sdk.String || len(holes) > 0)
		if inString && e.is("{") || e.is("${") {
			holes = append(holes, c[i:i+1])
		}
	}
	return holes
}

func (g *region) addList(l *list) {
	l.region = g
	for i, item := range l.items {
		if m := g.soleMember(item); m != nil {
			l.entries = append(l.entries, entry{code: item, member: m, item: i})
		}
	}
	if l.kind == ofPieces || l.kind == ofLinks {
		l.joinEntries()
	}
	for i := range l.entries {
		l.entries[i].shape = l.shapeOf(l.entries[i].code)
	}
	if len(l.entries) > 0 {
		g.lists = append(g.lists, l)
	}
}

// joinEntries makes one entry of a label, its value and the marks around them: ", name='" + name + '\”.
func (l *list) joinEntries() {
	var runs []text.Span // of items
	var members []*member
	for _, e := range l.entries {
		if last := len(runs) - 1; last >= 0 && members[last] == e.member && runs[last].End == e.item {
			runs[last].End++
			continue
		}
		runs = append(runs, text.Span{Start: e.item, End: e.item + 1})
		members = append(members, e.member)
	}
	l.entries = nil
	for i, run := range runs {
		if l.kind == ofPieces {
			run = l.withMarks(run)
		}
		l.entries = append(l.entries, entry{
			code: slices.Concat(l.items[run.Start:run.End]...), member: members[i], item: run.Start,
		})
	}
}

// withMarks adds to a run of pieces the separator before a value that has no label, and the quote that closes one.
func (l *list) withMarks(run text.Span) text.Span {
	isMark := func(i int) bool {
		return i >= 0 && i < len(l.items) && len(l.items[i]) == 1 && l.items[i][0].kind == sdk.String &&
			len(l.mentionsOf(l.items[i].span())) == 0
	}
	label := l.items[run.Start][0]
	if label.kind != sdk.String && isMark(run.Start-1) {
		run.Start--
	}
	opensQuote := label.kind == sdk.String && len(label.token) > 2 &&
		strings.Contains(`'"`, label.token[len(label.token)-2:][:1])
	if opensQuote && isMark(run.End) && run.End < len(l.items)-1 {
		run.End++
	}
	return run
}

func (l *list) shapeOf(c code) string {
	mentions := l.mentionsOf(c.span())
	var shape strings.Builder
	for _, t := range text.Lex(l.f.Text, c.span()) {
		if i := slices.IndexFunc(mentions, func(m mention) bool { return m.Start == t.Start }); i >= 0 {
			t.Text = mentions[i].verb + "_"
		}
		shape.WriteString(t.Text + " ")
	}
	return shape.String()
}
