package draft

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file chooses the parts of the earlier edits that the network gets to copy from.

const (
	maxEdits    = 6
	maxExcerpts = 40 // of one edit
	// A longer line is data.
	maxLineBytes = 300
	// This much room is kept from the edits for the twin and the related lines.
	relatedRoom   = 56
	excerptTokens = 96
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
	return Edit{
		Edit:    e,
		Content: content,
		Above:   linesAbove(content, e.Span.Start, 1),
		Below:   linesBelow(content, e.Span.End, 1),
	}
}

// headerOf returns the line that begins the function around a place: of the enclosing lines with a bracket, the outermost.
func headerOf(content string, place text.Span) (header text.Span) {
	if place.Start > len(content) {
		return header
	}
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

// An excerpt is one line of an edit: inserted, deleted or changed.
type excerpt struct {
	edit, order int
	tokens      []token
	worth       float64
}

var roleWeights = [roles]float64{inOld: 1, inAbove: 0.3, inBelow: 0.3, inIntent: 0.3, inHeader: 0.2, inAdded: 0.6}

// weights gives each word of the place and its neighbours a worth for finding what is like it.
func (s *Source) weights() map[string]float64 {
	weights := map[string]float64{}
	for _, k := range s.tokens {
		w := roleWeights[k.role]
		if len(s.old) == 0 && k.role <= inBelow {
			w *= 2
		}
		if w > 0 {
			weights[k.whole] = max(weights[k.whole], w*rarity(k.whole))
		}
	}
	return weights
}

func rarity(word string) float64 {
	letters, _ := continuation(word)
	switch id, known := vocabulary()[word]; {
	case !text.IsWord(letters):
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
	var all []excerpt
	headers := []string{"", headerOf(s.Content, s.Lines).In(s.Content)}
	for rank, e := range head(s.Edits, maxEdits) {
		lines := s.linesOf(e)
		// The head of an edit's function links it to the calls of that function.
		header := headerOf(e.Content, e.Span).In(e.Content)
		if len(header) <= maxLineBytes && !slices.Contains(headers, header) {
			headers = append(headers, header)
			lines = slices.Insert(lines, 0, lex(header, "", s.unit, inEditHeader))
		}
		all = append(all, excerptsOf(lines, rank, weights)...)
	}
	slices.SortStableFunc(all, func(a, b excerpt) int { return cmp.Compare(b.worth, a.worth) })
	room := SourceTokens - relatedRoom - len(s.tokens)
	var taken []excerpt
	for _, e := range all {
		if len(e.tokens) <= room {
			taken = append(taken, e)
			room -= len(e.tokens)
		}
	}
	slices.SortFunc(taken, func(a, b excerpt) int { return cmp.Or(a.edit-b.edit, a.order-b.order) })
	var run []token
	for i, e := range taken {
		run = append(run, e.tokens...)
		if i+1 == len(taken) || taken[i+1].edit != e.edit || taken[i+1].order != e.order+1 {
			s.add(run)
			run = nil
		}
	}
}

// excerptsOf returns the lines of an edit, each with its worth for the place.
func excerptsOf(lines [][]token, rank int, weights map[string]float64) (all []excerpt) {
	seen := map[string]bool{}
	for order, tokens := range lines {
		var words []string
		novelty := 0.0
		for _, k := range tokens {
			words = append(words, k.whole)
			if k.role == inAdded && rarity(k.whole) == 1 && !seen[k.whole] {
				seen[k.whole] = true
				novelty = max(novelty, 0.7)
			}
			if k.role == inRemoved && weights[k.whole] == 1 {
				novelty = 2
			}
		}
		shared := worthOf(words, weights)
		worth := shared + novelty + 1.5/float64(1+rank) + 1.5/float64(1+order)
		switch tokens[0].role {
		case besideEdit:
			worth -= 1.5
		case inEditHeader:
			if shared < 1 {
				continue
			}
			worth -= 2
		}
		all = append(all, excerpt{edit: rank, order: order, tokens: ranked(tokens, rank), worth: worth})
	}
	return all
}

// linesOf returns the lines of an edit, with the tokens that it removed standing before those that replaced them.
func (s *Source) linesOf(e Edit) [][]token {
	if len(e.Before)+len(e.After) > maxExcerpts*maxLineBytes {
		e.Before, e.After = linesBelow(e.Before, 0, maxExcerpts), linesBelow(e.After, 0, maxExcerpts)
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
	var lines [][]token
	for len(merged) > 0 && len(lines) < maxExcerpts {
		n := 1 + slices.IndexFunc(merged, func(k token) bool { return k.text == lineEnd })
		if n == 0 {
			n = len(merged)
		}
		lines = append(lines, head(merged[:n], excerptTokens))
		merged = merged[n:]
	}
	return lines
}
