package feature

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ensue-lsp/ensue/core/history"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file describes the edit in progress, for the invoker to say whether it is finished. Editors differ in how they
// send keys, so it reads mostly the text that they have led to.

const (
	typingMeasures = 104
	typingTokens   = 12
	// TypingWidth is that of the row.
	TypingWidth = typingMeasures + 2*typingTokens
)

// A typedEdit is the edit in progress with its surroundings.
type typedEdit struct {
	*history.Typing
	scene  Scene
	file   *sdk.File
	before *sdk.File // the file without the edit
	// cursor is the user's, but at the end of the edit's code if only white space follows that.
	cursor int
	// head and tail are the cursor's line before it and after it.
	head, tail string
	// changed is the part of the edit's lines that differs from what they were, and removed what stood there.
	changed text.Span
	removed string
}

// TypingRow returns the input from which the invoker says whether the edit in progress is finished.
func (c *Context) TypingRow(ctx context.Context) []byte {
	typing := c.Scene.Typing
	file := c.Scene.Snapshot.File(typing.Path)
	original := workspace.NewFile(typing.Path, text.Apply(file.Text, typing.Undo().Change))
	t := typedEdit{Typing: typing, scene: c.Scene, file: c.syntax.Parse(ctx, file), before: c.syntax.Parse(ctx, original)}
	t.locate()

	r := make(row, 0, TypingWidth)
	r.measures(typingMeasures, slices.Concat(t.describeForm(), t.describeSyntax(), t.describeCursor(), t.describeWord(),
		t.describeCopies())...)
	r.tokens(typingTokens, t.tokens())
	return r
}

func (t *typedEdit) locate() {
	content := t.file.Text
	t.cursor = min(t.Cursor, len(content))
	if code := strings.TrimRight(t.After, " \t\r\n"); code != "" && t.cursor >= t.Span.End {
		t.cursor = t.Span.Start + len(code)
	}
	t.cursor = t.endOfRenamed()
	line := text.LineAt(content, t.cursor)
	t.head = content[line.Start:t.cursor]
	t.tail = strings.TrimRight(content[t.cursor:line.End], "\r\n")

	change := text.Narrow(t.Before, text.Change{Span: text.Span{End: len(t.Before)}, Text: t.After})
	t.changed = text.Span{Start: change.Start, End: change.Start + len(change.Text)}.Shift(t.Span.Start)
	t.removed = change.In(t.Before)
}

// endOfRenamed returns the end of the declared name that the cursor is in, and else the cursor. A name whose
// beginning was changed, as from total to subtotal, is judged like one that was typed to its end.
func (t *typedEdit) endOfRenamed() int {
	for _, decl := range t.file.Facts.Decls {
		if decl.NameSpan.Start < t.cursor && t.cursor < decl.NameSpan.End {
			return decl.NameSpan.End
		}
	}
	return t.cursor
}

// describeForm says what kind of edit it is, and how large.
func (t *typedEdit) describeForm() []float64 {
	before, after := firstLines(t.Before), firstLines(t.After)
	was, is := text.Texts(text.LexAll(before)), text.Texts(text.LexAll(after))
	hunks := text.Diff(was, is)
	var gone, come int
	for _, hunk := range hunks {
		gone += hunk.Old.Len()
		come += hunk.New.Len()
	}
	swaps := t.Swaps()
	return []float64{
		yes(t.Form == sdk.InPlace), yes(t.Form == sdk.NewCode), yes(t.Form == sdk.PastedBlock),
		yes(t.Changes == 1), yes(t.Amends), yes(t.LastInserted == ""), yes(t.LastInserted == "" && len(t.LastDeleted) == 1),
		yes(t.Changes == 1 && t.LastInserted != "" && t.LastDeleted != ""),
		count(strings.Count(t.Before, "\n")), count(strings.Count(t.After, "\n")), count(len(was)), count(len(is)),
		count(gone), count(come), count(len(hunks)), yes(come == 0), yes(gone == 0), yes(gone == come),
		yes(text.IsBlank(t.After)), yes(t.After == ""), count(len(swaps)), yes(len(swaps) > 0 && len(swaps) == come),
		count(len(t.Earlier)), count(strings.Count(after, ",") - strings.Count(before, ",")), 2 * yes(t.scene.ShortPause),
	}
}

// describeSyntax says whether the edit leaves the code whole.
func (t *typedEdit) describeSyntax() []float64 {
	facts := t.file.Facts
	values := []float64{
		yes(t.file.Language.Name != ""), yes(facts.Errors > t.before.Facts.Errors), yes(facts.Errors < t.before.Facts.Errors),
		yes(t.before.Facts.Errors > 0),
	}
	for _, pair := range []string{"()", "[]", "{}"} {
		depth := func(s string) int { return strings.Count(s, pair[:1]) - strings.Count(s, pair[1:]) }
		values = append(values, yes(depth(t.After) != depth(t.Before)))
	}
	oddQuotes := false
	for quote := range strings.SplitSeq(t.file.Language.Quotes(), "") {
		oddQuotes = oddQuotes || (strings.Count(t.After, quote)+strings.Count(t.Before, quote))%2 == 1
	}

	// A variable that nothing uses yet, and a name that nothing declares, are signs of more to come.
	var declared, unused, undeclared int
	for _, decl := range facts.Decls {
		if t.changed.Contains(decl.NameSpan) {
			declared++
			unused += int(yes(decl.Kind == sdk.Variable && len(text.Find(t.file.Text, decl.Name)) == 1))
		}
	}
	for _, use := range facts.Uses {
		if t.changed.Contains(use.Span) && use.Form == sdk.Plain && use.Decl < 0 {
			undeclared += int(yes(len(text.Find(t.before.Text, use.In(t.file.Text))) == 0))
		}
	}
	last := max(0, t.cursor-1)
	token, _ := facts.TokenAt(last)
	inParameters := slices.ContainsFunc(facts.Decls, func(d sdk.Decl) bool { return d.ParamList.Has(last) })
	inArguments := slices.ContainsFunc(facts.Calls, func(c sdk.Call) bool { return c.ArgList.Has(t.cursor) })
	return append(values, yes(oddQuotes), count(declared), count(unused), count(undeclared),
		yes(token.Kind == sdk.Comment), yes(token.Kind == sdk.String), yes(token.Kind == sdk.String && token.End > t.cursor),
		yes(facts.InImport(last)), yes(inParameters), yes(inArguments), yes(facts.FunctionAt(last) != nil))
}

// describeCursor says where in the edit the user has stopped, and how its line compares with the neighbours.
func (t *typedEdit) describeCursor() []float64 {
	content := t.file.Text
	line := text.LineAt(content, t.cursor)
	above := text.LineAt(content, max(0, line.Start-1)).In(content)
	below := text.LineAt(content, line.End).In(content)
	own := line.In(content)
	indent := len(text.Indent(own))

	// What the edit has added after the cursor is mostly brackets that the editor has closed.
	ahead := content[min(t.cursor, t.changed.End):t.changed.End]
	oldEnd := lastMark(t.Before)
	return []float64{
		yes(text.IsBlank(t.head)), yes(text.IsBlank(t.tail)), yes(text.IsBlank(own)), yes(strings.HasSuffix(t.head, " ")),
		yes(strings.HasSuffix(t.head, " ") && strings.HasPrefix(t.tail, " ")), yes(t.inEmptyPair()),
		yes(text.IsBlank(ahead)), yes(!text.IsBlank(ahead) && len(text.Words(ahead)) == 0), count(len(text.LexAll(ahead))),
		yes(t.Cursor >= t.Span.End), yes(line.End < t.Span.End), yes(line.Start > t.Span.Start),
		count(len(text.LexAll(t.head))),
		yes(lastMark(own) == lastMark(above)), yes(lastMark(own) == lastMark(below)),
		yes(oldEnd != "" && oldEnd != lastMark(t.After)),
		yes(text.IsBlank(above)), yes(text.IsBlank(below)), yes(indent > len(text.Indent(above))),
		yes(indent > len(text.Indent(below))), yes(indent < len(text.Indent(below))),
		4 * share(strings.Count(content, ";\n")+strings.Count(content, ";\r\n"), strings.Count(content, "\n")),
		count(strings.Count(t.After, "\n") - len(nonBlankLines(t.After))),
	}
}

// inEmptyPair reports whether the cursor is between two brackets or quotes that hold nothing yet.
func (t *typedEdit) inEmptyPair() bool {
	if t.head == "" || t.tail == "" {
		return false
	}
	left, right := t.head[len(t.head)-1:], t.tail[:1]
	isQuotes := left == right && strings.Contains(t.file.Language.Quotes(), left)
	return isQuotes || slices.Contains([]string{"()", "[]", "{}"}, left+right)
}

// lastMark returns the last visible character of s if it is no part of a word, "w" if it is, and "" if there is none.
func lastMark(s string) string {
	s = strings.TrimRight(s, " \t\r\n")
	if s == "" {
		return ""
	}
	if text.IsWordByte(s[len(s)-1]) {
		return "w"
	}
	return s[len(s)-1:]
}

func nonBlankLines(s string) []string {
	return slices.DeleteFunc(text.SplitLines(s), text.IsBlank)
}

// word returns the word that the cursor is in or just after, and the last part of it before the cursor in lower case.
func (t *typedEdit) word() (word, part string) {
	start, end := t.cursor, t.cursor
	for start > 0 && text.IsWordByte(t.file.Text[start-1]) {
		start--
	}
	for end < len(t.file.Text) && text.IsWordByte(t.file.Text[end]) {
		end++
	}
	if parts := text.LowerParts(t.file.Text[start:t.cursor]); len(parts) > 0 {
		part = parts[len(parts)-1]
	}
	return t.file.Text[start:end], part
}

// describeWord says whether the word at the cursor looks typed to its end.
func (t *typedEdit) describeWord() []float64 {
	word, part := t.word()
	if part == "" {
		return make([]float64, 21)
	}
	var same, longer, sameParts, longerParts int
	for other := range wordsWithPart(t.before.Text, word, part) {
		same += int(yes(other == word))
		longer += int(yes(other != word && strings.HasPrefix(other, word)))
		for _, otherPart := range text.LowerParts(other) {
			sameParts += int(yes(otherPart == part))
			longerParts += int(yes(otherPart != part && strings.HasPrefix(otherPart, part)))
		}
	}
	own, continued := commonParts().weights(part)
	// The edit's own file is always among those that have the word.
	inProject := t.scene.Snapshot.Search(sdk.Query{Words: []string{word}}, t.scene.Akin).Total - 1
	partInProject := t.scene.Snapshot.Search(sdk.Query{Words: []string{part}, Parts: true}, t.scene.Akin).Total - 1
	start := t.cursor - len(word)
	return []float64{
		1, count(len(word)), count(len(part)), yes(strings.HasSuffix(t.head, "_")), yes(!text.IsName(word)),
		yes(t.file.Language.IsKeyword(word)), yes(t.tail != "" && text.IsWordByte(t.tail[0])),
		yes(same > 0), count(longer), count(sameParts), count(longerParts), count(inProject), count(partInProject),
		count(int(own)), count(int(continued)), 2 * own / (own + continued + 1), yes(own+continued == 0),
		yes(t.removed != word && strings.HasPrefix(t.removed, word)), yes(t.file.Facts.DeclAt(start) != nil),
		count(len(text.LowerParts(t.removed)) - len(text.LowerParts(word))), yes(text.IsName(t.removed)),
	}
}

// wordsWithPart returns the words of a text, less most of those that neither begin with a word nor hold a part of it.
// A large file has too many to collect at each pause.
func wordsWithPart(content, word, part string) map[string]bool {
	words := map[string]bool{}
	for t := range text.Tokens(content) {
		if text.IsWord(t.Text) && (strings.HasPrefix(t.Text, word) || mayHoldLower(t.Text, part)) {
			words[t.Text] = true
		}
	}
	return words
}

// mayHoldLower is false only if s in lower case does not contain part.
func mayHoldLower(s, part string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return true
		}
		if s[i]|0x20 == part[0]|0x20 && strings.EqualFold(s[i:min(len(s), i+len(part))], part) {
			return true
		}
	}
	return false
}

// describeCopies says how the edit compares with the rest of the file and with the earlier edits.
func (t *typedEdit) describeCopies() []float64 {
	lines := nonBlankLines(firstLines(t.After))
	copied := 0
	for _, line := range lines {
		copied += int(yes(strings.Contains(t.before.Text, strings.TrimSpace(line))))
	}
	block := strings.TrimSpace(t.After)
	added := strings.TrimSpace(t.changed.In(t.file.Text))
	head := strings.TrimSpace(t.head)

	var repeats, begins, sameRemoval bool
	for _, earlier := range t.Earlier {
		change := text.Narrow(earlier.Before, text.Change{Span: text.Span{End: len(earlier.Before)}, Text: earlier.After})
		earlierAdded := strings.TrimSpace(change.Text)
		repeats = repeats || added != "" && earlierAdded == added
		begins = begins || added != "" && earlierAdded != added && strings.HasPrefix(earlierAdded, added)
		sameRemoval = sameRemoval || t.removed != "" && change.In(earlier.Before) == t.removed && earlierAdded != added
	}
	// A name that was changed once in a block, and still stands elsewhere in it, is yet to be changed there.
	unadapted := 0
	original := t.Before + t.Pasted
	for word := range text.Words(firstLines(original)) {
		if left := len(text.Find(t.After, word)); left > 0 && left < len(text.Find(original, word)) {
			unadapted++
		}
	}
	return []float64{
		2 * share(copied, len(lines)), yes(block != "" && strings.Contains(t.before.Text, block)),
		yes(t.Pasted != "" && history.SameCode(t.Pasted, t.After)), count(unadapted),
		yes(head != "" && strings.Contains(t.before.Text, head)),
		yes(head != "" && strings.Contains(t.before.Text, head+strings.TrimSpace(t.tail)+"\n")),
		yes(repeats), yes(begins), yes(sameRemoval),
	}
}

// tokens returns the tokens around the cursor and at the ends of the edit, each for a slot of its own.
func (t *typedEdit) tokens() []uint32 {
	head, tail, after := text.LexAll(t.head), text.LexAll(t.tail), text.LexAll(firstLines(t.After))
	below := text.LexAll(text.LineAt(t.file.Text, text.LineEnd(t.file.Text, t.cursor)).In(t.file.Text))
	_, part := t.word()
	slots := []string{
		t.classAt(head, len(head)-1), t.classAt(head, len(head)-2), t.classAt(head, 0),
		t.classAt(tail, 0), t.classAt(tail, 1), t.classAt(tail, len(tail)-1),
		t.classAt(after, 0), t.classAt(below, 0), t.classAt(text.LexAll(t.removed), 0),
		part[max(0, len(part)-2):], filepath.Ext(t.Path),
		t.classAt(head, len(head)-1) + " " + t.classAt(tail, 0),
	}
	hashes := make([]uint32, len(slots))
	for i, slot := range slots {
		hashes[i] = mix(hash(slot), uint32(i))
	}
	return hashes
}

// classAt returns a mark or a keyword as it is, and only the kind of any other token.
func (t *typedEdit) classAt(tokens []text.Token, i int) string {
	if i < 0 || i >= len(tokens) {
		return ""
	}
	token := tokens[i].Text
	switch {
	case !text.IsWord(token) || t.file.Language.IsKeyword(token):
		return token
	case text.IsName(token):
		return "a name"
	}
	return "a number"
}

// typingRankerMeasures is the width of [Scene.describeTyping].
const typingRankerMeasures = 8

// describeTyping tells the ranker how sure it is that the cause of a candidate is finished.
func (s Scene) describeTyping(cause int) []float64 {
	typing := s.Typing
	if typing == nil {
		return nil
	}
	if !typing.Finished {
		return []float64{1}
	}
	doubt := 1 - s.Progress.Whole
	isCause := yes(typing.ID == cause)
	return []float64{
		0, 2 * doubt, isCause * 4 * doubt, isCause * yes(doubt > 0.5), isCause * yes(doubt > 0.1),
		isCause * doubt * 2 * yes(typing.Form == sdk.NewCode), isCause * doubt * 2 * yes(typing.Form == sdk.PastedBlock),
		isCause * doubt * 2 * yes(typing.Form == sdk.InPlace),
	}
}
