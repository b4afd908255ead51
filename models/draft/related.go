package draft

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file chooses the code that the network reads beside the place and the edits: the declarations of what the place
// calls, its twin, and the lines that share most with it.

const (
	// Lines are sought this many bytes away from the place.
	relatedReach = 12000
	maxRelated   = 16

	declarationTokens = 28
	maxCallees        = 3
	twinTokens        = 56
	// minTwinLikeness is that of a place with one neighbour that is half the same.
	minTwinLikeness = 0.5
)

// addDeclarations adds the lines that declare what the old lines call, from their file or one that was edited.
func (s *Source) addDeclarations() {
	files := []string{s.Content}
	for _, e := range head(s.Edits, maxEdits) {
		if !e.SameFile && !slices.Contains(files, e.Content) {
			files = append(files, e.Content)
		}
	}
	room := declarationTokens
	for _, name := range head(s.callees(), maxCallees) {
		for _, content := range files {
			line := declarationOf(content, name)
			if line == "" || strings.Contains(s.Lines.In(s.Content), line) {
				continue
			}
			tokens := head(lex(line, "", s.unit, inDeclaration), room)
			s.add(tokens)
			room -= len(tokens)
			break
		}
	}
}

// callees returns the uncommon names that stand before a bracket in the old lines.
func (s *Source) callees() (names []string) {
	for i, k := range s.tokens[:len(s.old)] {
		if s.tokens[i+1].text == "(" && rarity(k.whole) == 1 && !slices.Contains(names, k.whole) {
			names = append(names, k.whole)
		}
	}
	return names
}

// declarationOf returns the first line that has a name after a word and before a bracket, and that opens a block.
// That is how functions look in most languages, and the generator also serves files that have no adapter.
func declarationOf(content, name string) string {
	for _, use := range text.Find(content, name) {
		line := text.LineAt(content, use.Start)
		if line.Len() > maxLineBytes || !strings.HasPrefix(content[use.End:], "(") {
			continue
		}
		before := content[line.Start:use.Start]
		code := strings.TrimSpace(line.In(content))
		opens := strings.HasSuffix(code, "{") || strings.HasSuffix(code, ":")
		if opens && !strings.ContainsAny(before, ".=!") && !statements[strings.TrimSpace(before)] {
			return line.In(content)
		}
	}
	return ""
}

// statements are the words after which a call can open a block.
var statements = map[string]bool{"if": true, "if (": true, "while": true, "while (": true, "with": true, "elif": true}

// A nearLine is a line of the place's file that is not blank.
type nearLine struct {
	text.Span
	code  string // without its indentation
	words []string
}

func (s *Source) nearLines() (lines []nearLine) {
	at := text.LineStart(s.Content, max(0, s.Lines.Start-relatedReach))
	to := text.LineEnd(s.Content, min(len(s.Content), s.Lines.End+relatedReach))
	words := make([]string, 0, (to-at)/4)
	for line := range strings.Lines(s.Content[at:to]) {
		span := text.Span{Start: at, End: at + len(line)}
		at = span.End
		code := strings.TrimSpace(line)
		if code == "" || len(code) > maxLineBytes {
			continue
		}
		first := len(words)
		for t := range text.Tokens(code) {
			words = append(words, t.Text)
		}
		lines = append(lines, nearLine{Span: span, code: code, words: words[first:]})
	}
	return lines
}

// A pattern is the tokens of a line, each with its worth.
type pattern struct {
	worths map[string]float64
	total  float64
	size   int
}

func patternOf(line nearLine) pattern {
	p := pattern{worths: map[string]float64{}, size: len(line.words)}
	for _, word := range line.words {
		if p.worths[word] == 0 {
			p.worths[word] = rarity(word)
			p.total += p.worths[word]
		}
	}
	return p
}

// likeness is near 1 for the pattern's own line, and low for one that has only punctuation in common.
func (p pattern) likeness(line nearLine) float64 {
	if len(line.words) > 2*p.size+2 || p.size > 2*len(line.words)+2 {
		return 0
	}
	surplus := max(0, len(line.words)-p.size)
	return worthOf(line.words, p.worths) / (p.total + 0.3 + 0.1*float64(surplus))
}

// addTwin adds the lines of the other place whose surroundings are most like the place's own, since what stands there
// is often what is missing here. It returns where those lie.
func (s *Source) addTwin(lines []nearLine) (twin text.Span) {
	own, _ := slices.BinarySearchFunc(lines, s.Lines.Start, func(l nearLine, at int) int { return l.Start - at })
	likeness := make([]float64, len(lines))
	for offset, weight := range []float64{0.5, 1, 1, 0.5} {
		offset -= 2
		if own+offset < 0 || own+offset >= len(lines) {
			continue
		}
		p := patternOf(lines[own+offset])
		for i := max(1, -offset); i < len(lines)-max(0, offset); i++ {
			likeness[i] += weight * p.likeness(lines[i+offset])
		}
	}
	best := -1
	most := minTwinLikeness
	for i, line := range lines {
		isApart := i < own-1 || i > own+1 && line.Start > s.Lines.End
		if isApart && likeness[i] > most {
			best, most = i, likeness[i]
		}
	}
	if best < 0 {
		return twin
	}
	twin = lines[best-1].Span
	tokens := head(lex(twin.In(s.Content), "", s.unit, inTwin), twinTokens/3)
	for i := best; i < len(lines) && i != own && len(tokens) < twinTokens; i++ {
		more := lex(lines[i].In(s.Content), text.Indent(lines[i-1].In(s.Content)), s.unit, inTwin)
		tokens = append(tokens, ranked(more, 1+i-best)...)
		twin.End = lines[i].End
	}
	s.add(head(tokens, twinTokens))
	return twin
}

// addRelated fills the rest with the lines that share most with the place and with what the edits added.
func (s *Source) addRelated(lines []nearLine, twin text.Span) {
	type choice struct {
		text.Span
		worth float64
	}
	near := text.Span{
		Start: s.Lines.Start - len(linesAbove(s.Content, s.Lines.Start, 2)),
		End:   s.Lines.End + len(linesBelow(s.Content, s.Lines.End, 1)),
	}
	known := []string{near.In(s.Content), twin.In(s.Content)}
	for _, e := range head(s.Edits, maxEdits) {
		known = append(known, e.After)
	}
	seen := make(map[string]bool, len(lines))
	for _, some := range known {
		for line := range strings.Lines(some) {
			seen[strings.TrimSpace(line)] = true
		}
	}

	weights := s.weights()
	var choices []choice
	for _, line := range lines {
		if len(line.code) < 4 || seen[line.code] {
			continue
		}
		seen[line.code] = true
		distance := max(near.Start-line.End, 2*(line.Start-near.End), 0)
		worth := worthOf(line.words, weights) + 600/float64(300+distance)
		choices = append(choices, choice{Span: line.Span, worth: worth / (1 + float64(len(line.words))/30)})
	}
	slices.SortFunc(choices, func(a, b choice) int { return cmp.Or(cmp.Compare(b.worth, a.worth), a.Start-b.Start) })
	for rank, line := range head(choices, maxRelated) {
		if len(s.tokens) == SourceTokens {
			break
		}
		above := text.Indent(linesAbove(s.Content, line.Start, 1))
		s.add(ranked(lex(line.In(s.Content), above, s.unit, inRelated), rank))
	}
}

func ranked(tokens []token, rank int) []token {
	for i := range tokens {
		tokens[i].rank = rank
	}
	return tokens
}
