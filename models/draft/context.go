package draft

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file chooses what else the network gets to copy from: parts of earlier edits, and related lines of the file.

const (
	maxEdits  = 6
	maxPieces = 40 // of one edit
	// A longer line is data.
	maxLineBytes = 300
	// This much room is kept from the edits for related lines, which are sought this many bytes away.
	relatedRoom  = 24
	relatedReach = 12000
)

func linesAbove(content string, at, n int) string {
	from := at
	for ; n > 0 && from > 0 && at-from < 4*maxLineBytes; n-- {
		from = text.LineStart(content, from-1)
	}
	return content[from:at]
}

func linesBelow(content string, at, n int) string {
	to := at
	for ; n > 0 && to-at < 4*maxLineBytes; n-- {
		to = text.LineEnd(content, to)
	}
	return content[at:to]
}

// EditIn returns an edit with its neighbours in the text of its file.
func EditIn(content string, e sdk.Edit) Edit {
	return Edit{Edit: e, Above: linesAbove(content, e.Span.Start, 1), Below: linesBelow(content, e.Span.End, 1)}
}

// headerOf returns the line that begins the function around a place: of the enclosing lines with a bracket, the outermost.
func headerOf(content string, place text.Span) (header text.Span) {
	depth := len(text.IndentAt(content, place.Start)) + flag(place.Empty())
	for at := place.Start; at > 0 && depth > 0 && place.Start-at < relatedReach; {
		line := text.LineAt(content, at-1)
		code := strings.TrimSpace(line.In(content))
		if at = line.Start; code == "" || strings.ContainsAny(code[:1], ")]}*/#@") || len(text.Indent(line.In(content))) >= depth {
			continue
		}
		if depth = len(text.Indent(line.In(content))); header.Empty() || strings.Contains(code, "(") && !strings.HasPrefix(code, "class ") {
			header = line
		}
	}
	return header
}

// A piece is one line of an edit: inserted, deleted or changed.
type piece struct {
	edit, order int
	tokens      []token
	worth       float64
}

// weights gives each token of the place and its neighbours a worth for finding what is like it.
func (s *Source) weights() map[string]float64 {
	weights := map[string]float64{}
	for _, k := range s.tokens {
		w := map[role]float64{inOld: 1, inAbove: 0.3, inBelow: 0.3, inIntent: 0.3, inHeader: 0.2, inAdded: 0.6}[k.role]
		if len(s.old) == 0 && k.role <= inBelow {
			w *= 2
		}
		weights[k.text] = max(weights[k.text], w*rarity(k.text))
	}
	return weights
}

func rarity(word string) float64 {
	switch id, known := vocabulary()[word]; {
	case !text.IsWord(word):
		return 0.1
	case known && id < 200:
		return 0.4
	}
	return 1
}

func worthOf(words []string, weights map[string]float64) (worth float64) {
	for i, w := range words {
		if weight := weights[w]; weight > 0 && !slices.Contains(words[:i], w) {
			worth += weight
		}
	}
	return worth
}

// addEdits takes the lines of the edits that have most to do with the place, and keeps them in their order.
func (s *Source) addEdits() {
	weights := s.weights()
	var pieces []piece
	for rank, e := range head(s.Edits, maxEdits) {
		var seen []string
		for order, tokens := range s.piecesOf(e) {
			p := piece{rank, order, tokens, worthOf(texts(tokens), weights) + 1.5/float64(1+rank) + 1.5/float64(1+order)}
			novel := 0.0
			for i, k := range tokens {
				tokens[i].rank = rank
				if k.role == inAdded && rarity(k.text) == 1 && !slices.Contains(seen, k.text) {
					novel, seen = 0.7, append(seen, k.text)
				}
				if k.role == inRemoved && weights[k.text] == 1 {
					novel = 2
				}
			}
			if p.worth += novel; tokens[0].role == besideEdit {
				p.worth -= 1.5
			}
			pieces = append(pieces, p)
		}
	}
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(b.worth, a.worth) })
	room := SourceTokens - relatedRoom - len(s.tokens)
	var taken []piece
	for _, p := range pieces {
		if len(p.tokens) <= room {
			taken, room = append(taken, p), room-len(p.tokens)
		}
	}
	slices.SortFunc(taken, func(a, b piece) int { return cmp.Or(a.edit-b.edit, a.order-b.order) })
	var run []token
	for i, p := range taken {
		if run = append(run, p.tokens...); i+1 == len(taken) || taken[i+1].edit != p.edit || taken[i+1].order != p.order+1 {
			s.add(run)
			run = nil
		}
	}
}

// piecesOf returns the lines of an edit, with the tokens that it removed standing before those that replaced them.
func (s *Source) piecesOf(e Edit) [][]token {
	if len(e.Before)+len(e.After) > maxPieces*maxLineBytes {
		e.Before, e.After = linesBelow(e.Before, 0, maxPieces), linesBelow(e.After, 0, maxPieces)
	}
	above := text.Indent(e.Above)
	was, is := lex(e.Before, above, s.unit, inRemoved), lex(e.After, above, s.unit, inAdded)
	reading := cursor{old: texts(was)}
	for i := range is {
		is[i].facing = reading.facing()
		reading.pass(is[i].text)
	}
	var merged []token
	if e.Before == "" {
		merged = lex(e.Above, above, s.unit, besideEdit)
	}
	at := 0
	for _, h := range append(text.Diff(texts(was), texts(is)), text.Hunk{New: text.Span{Start: len(is), End: len(is)}}) {
		for ; at < h.New.Start; at++ {
			is[at].role = inKept
			merged = append(merged, is[at])
		}
		merged, at = append(append(merged, was[h.Old.Start:h.Old.End]...), is[h.New.Start:h.New.End]...), h.New.End
	}
	if e.Before == "" {
		merged = append(merged, head(lex(e.Below, above, s.unit, besideEdit), 6)...)
	}
	var pieces [][]token
	for len(merged) > 0 && len(pieces) < maxPieces {
		n := 1 + slices.IndexFunc(merged, func(k token) bool { return k.text == lineEnd })
		if n == 0 {
			n = len(merged)
		}
		pieces, merged = append(pieces, head(merged[:n], 80)), merged[n:]
	}
	return pieces
}

// addRelated fills the rest with the lines of the file that share most with the place and with what the edits added.
func (s *Source) addRelated() {
	type line struct {
		text.Span
		worth float64
	}
	weights := s.weights()
	near := text.Span{Start: s.Lines.Start - len(linesAbove(s.Content, s.Lines.Start, 2)), End: s.Lines.End + len(linesBelow(s.Content, s.Lines.End, 1))}
	seen := make(map[string]bool, 512)
	for _, known := range append([]Edit{{Edit: sdk.Edit{After: near.In(s.Content)}}}, head(s.Edits, maxEdits)...) {
		for l := range strings.Lines(known.After) {
			seen[strings.TrimSpace(l)] = true
		}
	}
	var lines []line
	var words []string
	at := text.LineStart(s.Content, max(0, s.Lines.Start-relatedReach))
	for l := range strings.Lines(s.Content[at:text.LineEnd(s.Content, min(len(s.Content), s.Lines.End+relatedReach))]) {
		span, code := text.Span{Start: at, End: at + len(l)}, strings.TrimSpace(l)
		if at = span.End; len(code) < 4 || len(code) > maxLineBytes || seen[code] {
			continue
		}
		seen[code] = true
		words = words[:0]
		for t := range text.Tokens(code) {
			words = append(words, t.Text)
		}
		distance := max(near.Start-span.End, 2*(span.Start-near.End), 0)
		lines = append(lines, line{span, (worthOf(words, weights) + 600/float64(300+distance)) / (1 + float64(len(words))/30)})
	}
	slices.SortFunc(lines, func(a, b line) int { return cmp.Or(cmp.Compare(b.worth, a.worth), a.Start-b.Start) })
	for rank, l := range head(lines, 12) {
		if len(s.tokens) == SourceTokens {
			break
		}
		tokens := lex(l.In(s.Content), text.Indent(linesAbove(s.Content, l.Start, 1)), s.unit, inRelated)
		for i := range tokens {
			tokens[i].rank = rank
		}
		s.add(tokens)
	}
}
