package feature

import (
	"maps"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	maxLineTokens = 64
	stemLength    = 5
	// A word in lower case up to this length keeps its spelling: keywords, and names such as err and self.
	maxPlainWord = 7
)

type token struct {
	word uint32 // 0 for a mark
	slot uint32 // what the models see of it
}

// A line is read without a grammar, so that any language will do.
type line struct {
	start        int
	tokens       []token
	words, stems []uint32 // each once
	same, shape  uint32   // equal for lines with the same tokens, and with the same but for words
	indent       int
	parent       int // the nearest line above with less indentation, or -1
	comment      bool
	opens, shuts bool
}

// A page is what can be known of a file without the edits. An empty line stands for its end.
type page struct {
	*workspace.File
	language *sdk.Language
	lines    []line
	holders  map[uint32]int // how many lines have each word and stem
}

// pages holds the last page of each path.
var pages, _ = lru.New[string, *page](48) // fails only for a size below one

func (s Scene) pageOf(f *workspace.File) *page {
	language := s.Language(f.Path)
	p, known := pages.Get(f.Path)
	known = known && p.language == language
	if !known {
		p = &page{File: &workspace.File{}, language: language, lines: []line{{parent: -1}}, holders: map[uint32]int{}}
	}
	if !known || p.Text != f.Text {
		p = p.revised(f)
		pages.Add(f.Path, p)
	}
	return p
}

// revised returns the page of another text, and reads only the lines that differ.
func (p *page) revised(f *workspace.File) *page {
	c := text.Between(p.Text, f.Text)
	old := text.Span{Start: text.LineStart(p.Text, c.Start), End: text.LineEnd(p.Text, c.End)}
	from, to := p.lineAt(old.Start), p.lineAt(old.End)
	fresh := readLines(f.Text[old.Start:old.End+c.Growth()], p.language)
	next := &page{File: f, language: p.language, holders: maps.Clone(p.holders)}
	next.lines = slices.Concat(p.lines[:from], fresh, p.lines[to:])
	for i := from; i < len(next.lines); i++ {
		if i < from+len(fresh) {
			next.lines[i].start += old.Start
		} else {
			next.lines[i].start += c.Growth()
		}
	}
	nest(next.lines[:len(next.lines)-1])
	next.count(p.lines[from:to], -1)
	next.count(fresh, 1)
	return next
}

func (p *page) count(lines []line, by int) {
	for _, l := range lines {
		for _, keys := range [][]uint32{l.words, l.stems} {
			for _, key := range keys {
				if p.holders[key] += by; p.holders[key] == 0 {
					delete(p.holders, key)
				}
			}
		}
	}
}

// lineAt returns the number of the line that holds an offset.
func (p *page) lineAt(offset int) int {
	return sort.Search(len(p.lines), func(i int) bool { return p.lines[i].start > offset }) - 1
}

// linesOf returns the numbers of the lines that a span reaches into.
func (p *page) linesOf(s text.Span) text.Span {
	if s.Empty() {
		return text.Span{Start: p.lineAt(s.Start), End: p.lineAt(s.Start)}
	}
	return text.Span{Start: p.lineAt(s.Start), End: p.lineAt(s.End-1) + 1}
}

func readLines(content string, language *sdk.Language) []line {
	lines := make([]line, 0, strings.Count(content, "\n")+1)
	var scratch line
	at := 0
	for s := range strings.Lines(content) {
		l := readLine(s, &scratch)
		l.comment = l.comment || language.Conventions.BeginsComment(s)
		l.start, at = at, at+len(s)
		lines = append(lines, l)
	}
	return lines
}

// nest gives each line its parent.
func nest(lines []line) {
	var open []int
	for i := range lines {
		l := &lines[i]
		for len(l.tokens) > 0 && len(open) > 0 && lines[open[len(open)-1]].indent >= l.indent+int(yes(l.shuts)) {
			open = open[:len(open)-1]
		}
		if l.parent = -1; len(open) > 0 {
			l.parent = open[len(open)-1]
		}
		if len(l.tokens) > 0 && !l.shuts {
			open = append(open, i)
		}
	}
}

func readLine(s string, scratch *line) line {
	l := line{tokens: scratch.tokens[:0], words: scratch.words[:0], stems: scratch.stems[:0]}
	indent, code := text.Indent(s), strings.TrimSpace(s)
	for t := range text.Tokens(code) {
		k := tokenOf(t, code)
		if k.word != 0 {
			l.same, l.shape = mix(l.same, k.word), mix(l.shape, 1)
			if !slices.Contains(l.words, k.word) {
				l.words, l.stems = append(l.words, k.word), appendStems(l.stems, t.Text)
			}
		} else {
			l.same, l.shape = mix(l.same, k.slot), mix(l.shape, k.slot)
		}
		if l.tokens = append(l.tokens, k); len(l.tokens) == maxLineTokens {
			break
		}
	}
	*scratch = l
	keys := slices.Concat(l.words, l.stems)
	l.tokens, l.words, l.stems = slices.Clone(l.tokens), keys[:len(l.words):len(l.words)], keys[len(l.words):]
	if code != "" {
		l.indent = len(indent) + 3*strings.Count(indent, "\t")
		// These marks count in every language, as they did in training: so does C's #include.
		l.comment = strings.HasPrefix(code, "//") || strings.HasPrefix(code, "/*") || code[0] == '#' || code[0] == '*'
		l.opens, l.shuts = strings.ContainsAny(code[len(code)-1:], "{([:"), strings.ContainsAny(code[:1], "})]")
	}
	return l
}

// tokenOf names a word by its case and by what follows it, since its spelling means nothing in another project.
func tokenOf(t text.Token, in string) token {
	if !text.IsWord(t.Text) {
		return token{slot: hash(t.Text)}
	}
	k := token{word: hash(t.Text) | 1}
	first, _ := utf8.DecodeRuneInString(t.Text)
	switch lower := !strings.ContainsFunc(t.Text, unicode.IsUpper); {
	case unicode.IsDigit(first):
		k.slot = 1
	case lower && len(t.Text) <= maxPlainWord:
		k.slot = k.word
		return k
	case !unicode.IsUpper(first):
		k.slot = 2
	case strings.ContainsFunc(t.Text, unicode.IsLower):
		k.slot = 3
	default:
		k.slot = 4
	}
	if rest := in[t.End():]; rest != "" && strings.ContainsAny(rest[:1], "(.:,") {
		k.slot = mix(k.slot, uint32(rest[0]))
	}
	return k
}

// appendStems adds the beginnings of a name's parts, by which "parsing" meets "newParser".
func appendStems(stems []uint32, name string) []uint32 {
	for p := range text.Parts(name) {
		if p.Len() < 3 {
			continue
		}
		part := strings.TrimSuffix(strings.ToLower(p.In(name)), "s")
		if s := hash(part[:min(len(part), stemLength)]) &^ 1; !slices.Contains(stems, s) {
			stems = append(stems, s)
		}
	}
	return stems
}

// topic returns the parts of a file's name that it shares with its test.
func topic(path string) []string {
	name, _, _ := strings.Cut(filepath.Base(path), ".")
	return slices.DeleteFunc(text.LowerParts(name), sdk.IsTestWord)
}

func overlap[T comparable](a, b []T) float64 {
	common := 0
	for _, x := range a {
		common += int(yes(slices.Contains(b, x)))
	}
	return share(2*common, len(a)+len(b))
}
