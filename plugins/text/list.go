package text

import (
	"slices"
	"strings"
)

// An Item is one element of a list that is being rewritten.
type Item struct {
	Text string
	Was  int // its index in the old list, or -1
}

// ItemsOf returns the elements at some spans of s, each as it is.
func ItemsOf(s string, spans []Span) []Item {
	items := make([]Item, len(spans))
	for i, span := range spans {
		items[i] = Item{span.In(s), i}
	}
	return items
}

// Relist returns the change that gives a list with commas other items, in the
// layout that it has. Inside is the text between its brackets. It fails where
// a comment between the items would be lost or would end up beside another.
func Relist(s string, inside Span, old []Span, items []Item) (Change, bool) {
	if len(old) == 0 || len(items) == 0 {
		texts := make([]string, len(items))
		for i, item := range items {
			texts[i] = item.Text
		}
		return Change{inside, strings.Join(texts, ", ")}, len(old) > 0 || IsBlank(inside.In(s))
	}
	between := func(i int) string { return s[old[i].End:old[i+1].Start] }
	plain := func(gap string) bool { return IsBlank(strings.Replace(gap, ",", "", 1)) }
	last := len(old) - 1
	separator := ", "
	if onItsOwnLines(s, old) {
		separator = ",\n" + IndentAt(s, old[last].Start)
	}
	var out strings.Builder
	kept := make([]bool, last)
	for i, item := range items {
		if i > 0 {
			gap := separator
			// The gap before an item stays with it, and so do the line breaks of a wrapped list.
			if was := item.Was; was > 0 && (items[i-1].Was == was-1 || plain(between(was-1)) && !slices.ContainsFunc(items[i:], func(o Item) bool { return 0 <= o.Was && o.Was < was })) {
				gap, kept[was-1] = between(was-1), true
			}
			out.WriteString(gap)
		}
		out.WriteString(item.Text)
	}
	for i, stays := range kept {
		if !stays && !plain(between(i)) {
			return Change{}, false
		}
	}
	return Change{old[0].Join(old[last]), out.String()}, items[len(items)-1].Was == last || plain(s[old[last].End:max(inside.End, old[last].End)])
}

func onItsOwnLines(s string, items []Span) bool {
	begins := func(item Span) bool { return IsBlank(s[LineStart(s, item.Start):item.Start]) }
	if len(items) == 1 { // it shows that more would follow it there by a comma of its own
		return begins(items[0]) && strings.HasPrefix(s[items[0].End:], ",")
	}
	return !slices.ContainsFunc(items[1:], func(item Span) bool { return !begins(item) })
}

// Inside returns a span without the bracket at each of its ends.
func (s Span) Inside() Span { return Span{s.Start + 1, s.End - 1} }
