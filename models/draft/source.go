// Package draft is the generator without its network: it lays out what the
// network reads for a place, follows a text as it is written token by token,
// and searches for the likeliest texts. Training and serving share it, so any
// change to a row calls for training again.
package draft

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/history"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	// SourceTokens is how many tokens the network reads. Each part of a name is one.
	SourceTokens = 352
	// MaxOld is how many of them the lines to rewrite may have, line ends included.
	MaxOld = 224

	aboveTokens  = 40
	belowTokens  = 22
	headerTokens = 20
	intentTokens = 30
	nameTokens   = 7
)

// ErrTooLong says that a place has more than [MaxOld] tokens.
var ErrTooLong = errors.New("the lines are too long for the built-in generator")

// A Task asks for the new text of some lines.
type Task struct {
	Name    string    // of the file, without its folder
	Content string    // of the file
	Lines   text.Span // whole lines, or empty for an insertion
	Form    history.Form
	Edits   []Edit // the most relevant first
	Intent  string
	// Holders, if set, knows how many lines of the file have a name.
	Holders func(name string) int
	Doubted bool // the lines may need no change, and the network is to give its [Verdict]
}

// An Edit is an earlier one, with the lines that stand next to it.
type Edit struct {
	sdk.Edit
	Content      string // of its file
	Above, Below string
	Age          int
	SameFile     bool
}

// A role says which part of the task a token is from.
type role byte

const (
	absent  role = iota
	inStart      // the first token, which stands for none
	inOld
	atEnd // of the old lines
	inAbove
	inBelow
	inHeader
	inIntent
	inName // of the file
	inDeclaration
	inTwin
	inRelated
	inKept // this and those after it are of edits
	inRemoved
	inAdded
	besideEdit
	inEditHeader
	roles
)

// A token is a piece of a name, any other plain token, or a line end.
type token struct {
	text            string
	stem            string
	whole           string // the plain token that it is a piece of
	part, partsLeft int    // how many pieces of that come before it, and after it
	space           string // what stands before it on its line
	first           bool   // of its line
	step            int    // of a first one: how many levels deeper it is than the line before
	role            role
	rank            int // of its edit; of an old token, the number of its line
	label           byte
	before          int       // the index of the token that it follows in the new text, or 0
	facing          [2]string // of an edit's new token: the old ones that were next when it was written
}

const lineEnd = "\n"

// mark returns a token that is no part of a line.
func mark(word string, r role) token { return token{text: word, stem: word, whole: word, role: r} }

// lex cuts whole lines into tokens. above is the indentation of the line before them.
func lex(lines, above, unit string, r role) []token {
	tokens := make([]token, 0, len(lines)/3+1)
	var pieces []string
	for line := range strings.Lines(lines) {
		at := 0
		for t := range text.Tokens(line) {
			first := len(tokens)
			pieces = appendPieces(pieces[:0], t.Text)
			for i, piece := range pieces {
				k := token{text: piece, stem: stemOf(piece), whole: t.Text, role: r}
				k.part = i
				k.partsLeft = len(pieces) - 1 - i
				tokens = append(tokens, k)
			}
			k := &tokens[first]
			k.space = line[at:t.Start]
			k.first = at == 0
			if k.first {
				k.step = (len(k.space) - len(above)) / len(unit)
				above = k.space
			}
			at = t.End()
		}
		tokens = append(tokens, mark(lineEnd, r))
	}
	return tokens
}

// A Source is a task as the network reads it.
type Source struct {
	Task
	tokens      []token
	old         []string // the old tokens, which begin at index 1
	unit, above string   // the file's step of indentation, and that of the line before the place
	// These have the index of the first token with some text or stem, by that and by the index of a token.
	word, stem   map[string]int
	words, stems []int
}

// Read lays out a task.
func Read(t Task) (*Source, error) {
	s := &Source{Task: t, unit: cmp.Or(text.IndentUnit(t.Content[max(0, t.Lines.Start-8000):min(len(t.Content), t.Lines.End+8000)]), "    ")}
	above := linesAbove(t.Content, t.Lines.Start, 5)
	if code := strings.TrimRight(above, " \t\r\n"); code != "" {
		s.above = text.IndentAt(code, len(code))
	}
	if t.Lines.Len() > 64*MaxOld {
		return nil, ErrTooLong
	}
	old := lex(t.Lines.In(t.Content), s.above, s.unit, inOld)
	if len(old) > MaxOld {
		return nil, ErrTooLong
	}
	s.old = texts(old)
	old = append(old, mark(end, atEnd))
	labelLines(old, t.Form)
	s.tokens = make([]token, 0, SourceTokens)
	first := mark(start, inStart)
	first.label = byte(flag(t.Doubted))
	s.add([]token{first})
	s.add(old)

	before := lex(above, "", s.unit, inAbove)
	s.add(before[max(0, len(before)-aboveTokens):])
	s.tokens[1].before = (len(s.tokens) - 1) * flag(len(before) > 0)
	s.add(head(lex(linesBelow(t.Content, t.Lines.End, 3), s.above, s.unit, inBelow), belowTokens))
	s.add(s.intent())
	if header := headerOf(t.Content, t.Lines); header.End <= t.Lines.Start-len(linesAbove(t.Content, t.Lines.Start, 2)) {
		s.add(head(lex(header.In(t.Content), "", s.unit, inHeader), headerTokens))
	}
	name := lex(t.Name, "", s.unit, inName)
	s.add(name[max(0, len(name)-nameTokens):]) // its extension says most
	s.addDeclarations()
	s.addEdits()
	near := s.nearLines()
	s.addRelated(near, s.addTwin(near))

	s.word, s.words = s.firsts(func(k *token) string { return k.text })
	s.stem, s.stems = s.firsts(func(k *token) string { return k.stem })
	if s.Holders == nil {
		s.Holders = func(name string) int { return len(text.Find(t.Content, name)) }
	}
	return s, nil
}

// firsts finds the first token with each key.
func (s *Source) firsts(keyOf func(*token) string) (byKey map[string]int, byToken []int) {
	byKey = make(map[string]int, len(s.tokens))
	for i := range s.tokens {
		key := keyOf(&s.tokens[i])
		if _, seen := byKey[key]; !seen {
			byKey[key] = i
		}
		byToken = append(byToken, byKey[key])
	}
	return byKey, byToken
}

// add appends a run of tokens, as far as there is room.
func (s *Source) add(run []token) {
	previous := 0
	for _, k := range head(run, SourceTokens-len(s.tokens)) {
		if k.before = previous; k.role != inRemoved {
			previous = len(s.tokens)
		}
		s.tokens = append(s.tokens, k)
	}
}

var formLabels = []history.Label{"", history.Keep, history.Replace, history.Delete, history.Null, history.Insert, history.BlockSplit}

// labelLines gives each old token the number of its line, the label of that line, and that of the gap above it.
func labelLines(old []token, f history.Form) {
	line := 0
	for i := range old {
		old[i].rank = line
		if line < len(f.Lines) {
			old[i].label = byte(slices.Index(formLabels, f.Lines[line]))
		}
		if line < len(f.Gaps) {
			old[i].label += 8 * byte(slices.Index(formLabels, f.Gaps[line]))
		}
		if old[i].text == lineEnd {
			line++
		}
	}
}

// intent returns the beginning of the intent, and then those of its words that look like names in code.
func (s *Source) intent() []token {
	all := lex(text.Squeeze(s.Intent), "", s.unit, inIntent)
	kept := slices.Clone(head(all, intentTokens*2/3))
	for _, k := range all[len(kept):] {
		isKept := func(other token) bool { return other.whole == k.whole && other.part == k.part }
		if k.part+k.partsLeft > 0 && !slices.ContainsFunc(kept, isKept) {
			kept = append(kept, k)
		}
	}
	return head(kept, intentTokens)
}

func flag(b bool) int {
	if b {
		return 1
	}
	return 0
}

func head[S ~[]E, E any](s S, n int) S { return s[:min(len(s), max(n, 0))] }

func texts(tokens []token) []string {
	all := make([]string, len(tokens))
	for i, k := range tokens {
		all[i] = k.text
	}
	return all
}
