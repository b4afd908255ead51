package clone

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// A template is the changed tokens of an example, with a hole for each expression that the edit carried over.
type template struct {
	pattern []element
	result  []piece
	gap     string // between the neighbours, if there is no result
	// keepsLeft and keepsRight say that gap is the one that was before, or after, the tokens which the example removed.
	keepsLeft, keepsRight bool
	holes                 [][]string // what each held in the example
	// left and right are the example's tokens outside the pattern.
	left, right []string
	whole       bool // it has all the example's changes
}

// An element is a token to find, or if hole is not 0, a hole.
type element struct {
	token    string
	hole     int
	argument bool // the hole takes all up to the next comma, not just an operand
}

// A piece is text to write, followed by the content of a hole unless that is 0.
type piece struct {
	text string
	hole int
}

// A core is a run of old tokens and the run of new ones that replaced it.
type core = text.Hunk

func grow(c core, left, right int) core {
	return core{Old: text.Span{Start: c.Old.Start - left, End: c.Old.End + right}, New: text.Span{Start: c.New.Start - left, End: c.New.End + right}}
}

// templatesOf returns the templates of an example: for all its changes and for
// each that can stand alone, at each width that makes a whole of syntax.
func templatesOf(x *example) []template {
	q, isKeyword := x.page.quotes(), x.page.Language.IsKeyword
	old, now := text.LexAll(x.old), text.LexAll(x.now)
	was, is := text.Texts(old), text.Texts(now)
	hunks := text.Diff(was, is)
	var templates []template
	derive := func(c core, room text.Span, whole bool) {
		for _, width := range q.widths(was, is, c, room) {
			t := q.cut(was, is, width, true, isKeyword)
			// Holes need a frame: a word, or else marks that the edit changes.
			if !slices.ContainsFunc(t.pattern, func(e element) bool {
				return e.hole == 0 && (text.IsWord(e.token) || !slices.Contains(of(is, width.New), e.token))
			}) {
				t = q.cut(was, is, width, false, isKeyword)
			}
			t.write(x, old, now, width)
			t.whole = whole
			templates = append(templates, t)
		}
	}
	first, last := hunks[0], hunks[len(hunks)-1]
	derive(core{Old: first.Old.Join(last.Old), New: first.New.Join(last.New)}, text.Span{End: len(was)}, true)
	if len(hunks) == 1 || strings.Count(x.old, "\n") > 1 {
		return templates
	}
	for i, h := range hunks {
		room := text.Span{End: len(was)}
		if i > 0 {
			room.Start = hunks[i-1].Old.End
		}
		if i+1 < len(hunks) {
			room.End = hunks[i+1].Old.Start
		}
		moved := slices.ContainsFunc(of(was, h.Old), func(t string) bool {
			return text.IsWord(t) && slices.ContainsFunc(hunks, func(o core) bool { return o != h && slices.Contains(of(is, o.New), t) })
		})
		if !moved && imbalance(of(was, h.Old)) == imbalance(of(is, h.New)) {
			derive(h, room, false)
		}
	}
	return templates
}

func of(tokens []string, s text.Span) []string { return tokens[s.Start:s.End] }

// widths returns a core as it is, with its receiver, as the call that it is in,
// and if it has no word, up to the next word on each side. None leaves room.
func (q quotes) widths(was, is []string, c core, room text.Span) []core {
	for {
		closers, openers := max(imbalance(of(was, c.Old))[0], imbalance(of(is, c.New))[0]), max(imbalance(of(was, c.Old))[1], imbalance(of(is, c.New))[1])
		if start := opening(was, c.Old.Start); closers > 0 && start >= room.Start {
			c = grow(c, c.Old.Start-start, 0)
		} else if end := q.closing(was, c.Old.End); openers > 0 && end >= 0 && end < room.End {
			c = grow(c, 0, end+1-c.Old.End)
		} else {
			break
		}
	}
	var all []core
	add := func(start, end int) {
		if wide := grow(c, c.Old.Start-start, end-c.Old.End); room.Contains(wide.Old) && !wide.Old.Empty() && !slices.Contains(all, wide) {
			all = append(all, wide)
		}
	}
	add(c.Old.Start, c.Old.End)
	if start := receiverStart(was, c.Old.Start); start < c.Old.Start {
		add(start, c.Old.End)
	}
	if open := opening(was, c.Old.Start); open > 0 && text.IsWord(was[open-1]) {
		if end := q.closing(was, c.Old.End); end >= 0 {
			add(open-1, end+1)
		}
	}
	if !slices.ContainsFunc(of(was, c.Old), func(t string) bool { return text.IsWord(t) && !slices.Contains(of(is, c.New), t) }) {
		left, right := c.Old.Start-1, c.Old.End
		for left > 0 && !text.IsWord(was[left]) {
			left--
		}
		for right < len(was)-1 && !text.IsWord(was[right]) {
			right++
		}
		add(left, c.Old.End)
		add(c.Old.Start, right+1)
		add(left, min(c.Old.End+1, len(was)))
	}
	return all
}

// carriedOperand returns the length of the longest operand in was[start:end] that begins at start and is also in
// the new tokens, or 0.
func (q quotes) carriedOperand(was []string, start, end int, now []string, isKeyword func(string) bool) int {
	if start > 0 && was[start-1] == "." {
		return 0
	}
	rest := was[start:end]
	length := 0
	for _, e := range q.operandEnds(rest, 0) {
		isBareKeyword := isKeyword(rest[0]) && e <= 1
		if len(occurrences(now, rest[:e])) > 0 && !isBareKeyword && !calls(was, start+e) {
			length = e
		}
	}
	return length
}

// cut makes the pattern of a core. If abstract, each argument or operand that is also in the new tokens is a hole.
func (q quotes) cut(was, is []string, c core, abstract bool, isKeyword func(string) bool) template {
	t := template{left: was[:c.Old.Start], right: was[c.Old.End:]}
	old, now := of(was, c.Old), of(is, c.New)
	for i := 0; i < len(old); {
		end, argument := i, i > 0 && (isOpener(old[i-1]) || old[i-1] == ",") && opening(old, i) >= 0
		if argument {
			end = q.argumentEnd(old, i)
			argument = end > i && end < len(old) && len(occurrences(now, old[i:end])) > 0
		}
		if !argument {
			end = i + q.carriedOperand(was, c.Old.Start+i, c.Old.End, now, isKeyword)
		}
		if !abstract || end == i {
			end = max(i+1, q.stringEnd(old, i))
			for _, token := range old[i:end] {
				t.pattern = append(t.pattern, element{token: token})
			}
			i = end
			continue
		}
		n := slices.IndexFunc(t.holes, func(h []string) bool { return slices.Equal(h, old[i:end]) })
		if n < 0 {
			n, t.holes = len(t.holes), append(t.holes, old[i:end])
		}
		t.pattern = append(t.pattern, element{hole: n + 1, argument: argument})
		i = end
	}
	return t
}

// write makes the result: the new text of the core, with its holes.
func (t *template) write(x *example, old, now []text.Token, c core) {
	is := of(text.Texts(now), c.New)
	filled := make([]int, len(is)) // the hole that begins at each token
	taken := make([]bool, len(is))
	order := make([]int, len(t.holes))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(t.holes[b]) - len(t.holes[a]) })
	for _, n := range order {
		found := occurrences(is, t.holes[n])
		for _, at := range found {
			end := at + len(t.holes[n])
			key := len(found) > 1 && end+1 < len(is) && (is[end] == "=" || is[end] == ":") && is[end+1] == is[at]
			if !key && !slices.Contains(taken[at:end], true) {
				filled[at] = n + 1
				copy(taken[at:end], slices.Repeat([]bool{true}, end-at))
			}
		}
	}
	if len(is) == 0 {
		if t.gap = gapBefore(x.now, now, c.New.Start); strings.Contains(t.gap, "\n") {
			t.gap = " "
		}
		t.keepsLeft, t.keepsRight = t.gap == gapBefore(x.old, old, c.Old.Start), t.gap == gapBefore(x.old, old, c.Old.End)
		return
	}
	at := now[c.New.Start].Start
	lead, trail := "", ""
	if c.Old.Start > 0 && gapBefore(x.old, old, c.Old.Start) == "" {
		lead = gapBefore(x.now, now, c.New.Start)
	}
	if c.Old.End < len(old) && gapBefore(x.old, old, c.Old.End) == "" {
		trail = gapBefore(x.now, now, c.New.End)
	}
	for i, n := range filled {
		if n > 0 {
			t.result = append(t.result, piece{lead + x.now[at:now[c.New.Start+i].Start], n})
			at, lead = now[c.New.Start+i+len(t.holes[n-1])-1].End(), ""
		}
	}
	t.result = append(t.result, piece{text: lead + x.now[at:now[c.New.End-1].End()] + trail})
}

func gapBefore(s string, tokens []text.Token, i int) string {
	if i == 0 || i >= len(tokens) {
		return ""
	}
	return s[tokens[i-1].End():tokens[i].Start]
}
