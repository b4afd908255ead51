package ghost

import (
	"cmp"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// An origin says where a token of the corpus comes from.
type origin uint8

const (
	fromFile      origin = iota // the file, where it has not been edited
	fromTyping                  // the lines of the edit in progress
	fromEdit                    // the lines of an earlier edit, or of a suggestion on show
	fromReplaced                // what the edit in progress has replaced
	fromRemoved                 // what an earlier edit has replaced
	fromElsewhere               // another file
	fromSignature               // the signature of the call at the cursor
	originCount
)

// These limits, in bytes, bound the time of a request whatever the size of the file and of the edits.
const (
	reachBefore = 40 << 10
	reachAfter  = 24 << 10
	editMargin  = 400 // the text around an edit that is read with it
	maxPassage  = 2 << 10
	maxEdits    = 12
)

// A symbolID stands for a token's text within one request. That of a single ASCII character is its code.
type symbolID int32

const (
	boundary    symbolID = 0 // separates passages, and matches nothing
	lineBreakID symbolID = '\n'
)

// A symbol is what one request knows about a token's text.
type symbol struct {
	text      string
	isWord    bool
	inScope   bool
	isOffered bool
	isMember  bool
	count     int32 // in the corpus
	removed   int32 // how much of that count is in text that earlier edits have removed
	previous  int32 // its last position in the file before the cursor, or 0
	next      int32 // its first position in the file after the cursor, or 0
	added     int32 // how many more of it the earlier edits have written than removed
	typed     int32 // how many more of it the edit in progress has written than removed
	project   int32 // its count in the project plus one, or 0 if that has not been looked up
	evidence  int32 // an index into the present step's evidence plus one, or 0
}

// A corpus is the text that one request compares with the context token by token: the file around the cursor, and then
// short passages from the other sources. A position is an index into its slices.
type corpus struct {
	ids     []symbolID
	layouts []layout
	origins []origin
	// cursor is the position of the boundary that stands for the cursor and the word that is being typed.
	cursor  int
	fileEnd int
	// renamings has, for earlier edits that replaced a text like the present one, how this place's names differ.
	renamings []editRenaming

	symbols  []symbol
	symbolOf map[string]symbolID
}

type editRenaming struct {
	positions text.Span
	names     renaming
}

func newCorpus(c *Context, wordStart int) *corpus {
	start := max(0, c.Cursor-reachBefore)
	end := min(len(c.Text), c.Cursor+reachAfter)
	size := (end-start)/4 + 2048
	k := &corpus{
		ids:      make([]symbolID, 1, size),
		layouts:  make([]layout, 1, size),
		origins:  make([]origin, 1, size),
		symbols:  make([]symbol, utf8.RuneSelf, utf8.RuneSelf+size/8),
		symbolOf: make(map[string]symbolID, size/8),
	}
	for id := 1; id < utf8.RuneSelf; id++ {
		k.symbols[id] = symbol{text: string(rune(id)), isWord: isASCIIWord[id]}
	}

	window := wholeLinesWithin(c.Text, text.Span{Start: start, End: end})
	window = window.Join(text.LineAt(c.Text, c.Cursor))
	positions := k.addFile(c, window, wordStart)
	k.addReplaced(c)
	for i, edit := range c.Edits[:min(len(c.Edits), maxEdits)] {
		if edit.Path != c.Path || edit.Proposed || !window.Contains(edit.Span) {
			positions[i] = k.addEdit(edit)
		}
		k.addRemoved(edit, positions[i], c.Replaced)
	}
	k.addText(c.Signature, fromSignature)
	for _, name := range c.Names {
		id := k.intern(name)
		k.symbols[id].inScope = true
	}
	for _, name := range c.Offered {
		id := k.intern(name)
		k.symbols[id].inScope, k.symbols[id].isOffered = true, true
	}
	for _, name := range c.Members {
		id := k.intern(name)
		k.symbols[id].isMember = true
	}
	return k
}

// wholeLinesWithin shrinks a span to the lines that lie in it entirely, since a cut word would pass for a name.
func wholeLinesWithin(s string, span text.Span) text.Span {
	if span.Start > 0 {
		span.Start = text.LineEnd(s, span.Start-1)
	}
	if span.End < len(s) {
		span.End = text.LineStart(s, span.End)
	}
	span.Start = min(span.Start, span.End)
	return span
}

// clip returns the whole lines that a passage begins with, up to the limit of its size.
func clip(s string) string { return wholeLinesWithin(s, text.Span{End: min(len(s), maxPassage)}).In(s) }

func (k *corpus) intern(s string) symbolID {
	if len(s) == 1 && s[0] < utf8.RuneSelf {
		return symbolID(s[0])
	}
	id, known := k.symbolOf[s]
	if !known {
		id = symbolID(len(k.symbols))
		k.symbolOf[s] = id
		k.symbols = append(k.symbols, symbol{text: s, isWord: text.IsWord(s)})
	}
	return id
}

func (k *corpus) add(t token, from origin) symbolID {
	id := k.intern(t.text)
	k.symbols[id].count++
	if from == fromRemoved {
		k.symbols[id].removed++
	}
	k.ids = append(k.ids, id)
	k.layouts = append(k.layouts, t.layout)
	k.origins = append(k.origins, from)
	return id
}

func (k *corpus) endPassage() {
	k.ids = append(k.ids, boundary)
	k.layouts = append(k.layouts, unspaced)
	k.origins = append(k.origins, fromFile)
}

// addFile adds a window of the file, and returns the positions that each earlier edit has in it.
func (k *corpus) addFile(c *Context, window text.Span, wordStart int) []text.Span {
	positions := make([]text.Span, min(len(c.Edits), maxEdits))
	var inFile []int
	for i := range positions {
		if c.Edits[i].Path == c.Path && !c.Edits[i].Proposed {
			inFile = append(inFile, i)
		}
	}
	originAt := func(offset int) origin {
		if c.Typing.Has(offset) {
			return fromTyping
		}
		for _, i := range inFile {
			if c.Edits[i].Span.Has(offset) {
				positions[i] = text.Span{Start: cmp.Or(positions[i].Start, len(k.ids)), End: len(k.ids) + 1}
				return fromEdit
			}
		}
		return fromFile
	}

	k.add(token{text: LineBreak, layout: unspaced}, fromFile)
	for t := range lex(c.Text[window.Start:wordStart]) {
		id := k.add(t, originAt(window.Start+t.offset))
		k.symbols[id].previous = int32(len(k.ids) - 1)
	}
	k.cursor = len(k.ids)
	k.endPassage()
	for t := range lex(c.Text[c.Cursor:window.End]) {
		if id := k.add(t, originAt(c.Cursor+t.offset)); k.symbols[id].next == 0 {
			k.symbols[id].next = int32(len(k.ids) - 1)
		}
	}
	k.fileEnd = len(k.ids)
	k.endPassage()
	return positions
}

func (k *corpus) addText(s string, from origin) {
	if s = clip(s); text.IsBlank(s) {
		return
	}
	for t := range lex(LineBreak + s) {
		k.add(t, from)
	}
	k.endPassage()
}

func (k *corpus) addReplaced(c *Context) {
	k.addText(c.Replaced, fromReplaced)
	for _, id := range k.idsOf(c.Typing.In(c.Text)) {
		k.symbols[id].typed++
	}
	for _, id := range k.idsOf(c.Replaced) {
		k.symbols[id].typed--
	}
}

// addEdit adds an edit with the lines around it, and returns the positions of the edit itself.
func (k *corpus) addEdit(edit Edit) text.Span {
	start := max(0, edit.Span.Start-editMargin)
	end := min(len(edit.Text), edit.Span.End+editMargin, edit.Span.Start+maxPassage)
	window := wholeLinesWithin(edit.Text, text.Span{Start: start, End: end})
	var positions text.Span
	for t := range lex(LineBreak + window.In(edit.Text)) {
		from := fromElsewhere
		if edit.Span.Has(window.Start + t.offset - len(LineBreak)) {
			from = fromEdit
			positions = text.Span{Start: cmp.Or(positions.Start, len(k.ids)), End: len(k.ids) + 1}
		}
		k.add(t, from)
	}
	k.endPassage()
	return positions
}

// addRemoved adds what an earlier edit replaced, and compares it with what the edit in progress replaces.
func (k *corpus) addRemoved(edit Edit, positions text.Span, replaced string) {
	if !edit.Proposed {
		k.addText(edit.Replaced, fromRemoved)
	}
	for _, id := range k.idsOf(edit.Span.In(edit.Text)) {
		k.symbols[id].added++
	}
	removed := k.idsOf(edit.Replaced)
	for _, id := range removed {
		k.symbols[id].added--
	}
	var names renaming
	if k.pairLines(removed, k.idsOf(replaced), &names); len(names) > 0 {
		k.renamings = append(k.renamings, editRenaming{positions, names})
	}
}

func (k *corpus) idsOf(s string) []symbolID {
	var ids []symbolID
	for t := range lex(strings.TrimSpace(clip(s))) {
		ids = append(ids, k.intern(t.text))
	}
	return ids
}

// information returns how many bits a match of a symbol is worth: few for a comma, and many for a rare name.
func (k *corpus) information(id symbolID) float32 {
	return float32(math.Log2(float64(len(k.ids)+200) / float64(k.symbols[id].count+1)))
}

// distance returns how many tokens lie between a position and the cursor. Other passages count as far away.
func (k *corpus) distance(position int) int {
	if position >= k.fileEnd {
		return farAway
	}
	return max(position-k.cursor, k.cursor-position)
}

const farAway = 1 << 15
