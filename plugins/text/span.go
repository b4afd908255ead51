// Package text holds the byte-offset vocabulary that the host and its plugins
// share: spans, changes, lines, plain tokens and diffs. It knows no language.
package text

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Span is the bytes [Start, End) of a text.
type Span struct{ Start, End int }

// Len is the number of bytes in s.
func (s Span) Len() int { return s.End - s.Start }

// Empty reports whether s holds no byte.
func (s Span) Empty() bool { return s.End <= s.Start }

// In returns the part of text that s covers.
func (s Span) In(text string) string { return text[s.Start:s.End] }

// Contains reports whether o lies within s.
func (s Span) Contains(o Span) bool { return s.Start <= o.Start && o.End <= s.End }

// Has reports whether the byte at offset belongs to s.
func (s Span) Has(offset int) bool { return s.Start <= offset && offset < s.End }

// Overlaps reports whether s and o share a byte, or one is empty and strictly inside the other.
func (s Span) Overlaps(o Span) bool { return s.Start < o.End && o.Start < s.End }

// Touches reports whether s and o overlap or meet.
func (s Span) Touches(o Span) bool { return s.Start <= o.End && o.Start <= s.End }

// Join returns the smallest span that contains s and o.
func (s Span) Join(o Span) Span { return Span{min(s.Start, o.Start), max(s.End, o.End)} }

// Shift returns s moved by n bytes.
func (s Span) Shift(n int) Span { return Span{s.Start + n, s.End + n} }

// Fits reports whether s lies in text and cuts no character in two.
func (s Span) Fits(text string) bool {
	boundary := func(i int) bool { return i == len(text) || utf8.RuneStart(text[i]) }
	return 0 <= s.Start && s.Start <= s.End && s.End <= len(text) && boundary(s.Start) && boundary(s.End)
}

// A Change replaces a span with a text.
type Change struct {
	Span
	Text string
}

// Growth is the number of bytes that c adds to a text.
func (c Change) Growth() int { return len(c.Text) - c.Len() }

// Sort orders changes as [Apply] needs them. Insertions at one offset keep their order.
func Sort(changes []Change) {
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
}

// Valid reports whether changes are in order, do not overlap and fit s.
func Valid(s string, changes ...Change) bool {
	end := 0
	for _, c := range changes {
		if c.Start < end || !c.Fits(s) {
			return false
		}
		end = c.End
	}
	return true
}

// Apply makes all changes to s at once. They must be [Valid].
func Apply(s string, changes ...Change) string {
	if len(changes) == 0 {
		return s
	}
	size := len(s)
	for _, c := range changes {
		size += c.Growth()
	}
	var out strings.Builder
	out.Grow(size)
	at := 0
	for _, c := range changes {
		out.WriteString(s[at:c.Start])
		out.WriteString(c.Text)
		at = c.End
	}
	out.WriteString(s[at:])
	return out.String()
}

// Invert returns the changes that lead from Apply(s, changes...) back to s.
func Invert(s string, changes []Change) []Change {
	inverse := make([]Change, len(changes))
	shift := 0
	for i, c := range changes {
		inverse[i] = Change{Span{c.Start + shift, c.Start + shift + len(c.Text)}, c.In(s)}
		shift += c.Growth()
	}
	return inverse
}

// Move returns where s lies once changes are made. If a change alters the text
// of s, intact is false and the result covers what has become of it.
func Move(s Span, changes ...Change) (moved Span, intact bool) {
	moved, intact = s, true
	shift := 0
	for _, c := range changes {
		switch {
		case c.End <= s.Start:
			moved = moved.Shift(c.Growth())
		case c.Start >= s.End:
			return moved, intact
		default:
			intact = false
			if c.Start < s.Start {
				moved.Start = c.Start + shift
			}
			moved.End = max(s.End, c.End) + shift + c.Growth()
		}
		shift += c.Growth()
	}
	return moved, intact
}

// Between returns the one smallest change that turns before into after.
func Between(before, after string) Change {
	limit := min(len(before), len(after))
	const stride = 256 // it runs at each keystroke, on whole files
	head := 0
	for head+stride <= limit && before[head:head+stride] == after[head:head+stride] {
		head += stride
	}
	for head < limit && before[head] == after[head] {
		head++
	}
	for head > 0 && head < len(before) && !utf8.RuneStart(before[head]) {
		head--
	}
	tail := 0
	for tail+stride <= limit-head && before[len(before)-tail-stride:len(before)-tail] == after[len(after)-tail-stride:len(after)-tail] {
		tail += stride
	}
	for tail < limit-head && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	for tail > 0 && !utf8.RuneStart(before[len(before)-tail]) {
		tail--
	}
	return Change{Span{head, len(before) - tail}, after[head : len(after)-tail]}
}

// Narrow drops from both ends of c what it leaves as it is in s, but cuts no word and no line end in two.
func Narrow(s string, c Change) Change {
	old := c.In(s)
	inner := Between(old, c.Text)
	head, tail := inner.Start, len(old)-inner.End
	for head > 0 && (joined(old, head) || joined(c.Text, head)) {
		head--
	}
	for tail > 0 && (joined(old, len(old)-tail) || joined(c.Text, len(c.Text)-tail)) {
		tail--
	}
	return Change{Span{c.Start + head, c.End - tail}, c.Text[head : len(c.Text)-tail]}
}

// joined reports whether the bytes on both sides of offset belong together.
func joined(s string, offset int) bool {
	if offset <= 0 || offset >= len(s) {
		return false
	}
	a, b := s[offset-1], s[offset]
	return IsWordByte(a) && IsWordByte(b) || a == '\r' && b == '\n'
}
