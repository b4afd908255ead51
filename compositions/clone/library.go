package clone

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file keeps what outlives a run, so that a run reads only the lines that have changed since the last.
// No result depends on it.

// maxVocabulary is the number of distinct tokens from which a library is given up for an empty one. Tokens are never
// taken out, and each pause may bring a new one.
const maxVocabulary = 60_000

// A library has the last page of each path, and a number for each distinct token. It is safe for concurrent use.
type library struct {
	mu      sync.Mutex
	pages   *simplelru.LRU[string, *page]
	numbers map[string]int32
	tokens  []string // by number
	// marks has the numbers of the tokens of one byte, plus one. Half of all tokens are such.
	marks   [256]int32
	scratch struct{ numbers, offsets []int32 } // of cut
}

var sharedLibrary atomic.Pointer[library]

// openLibrary returns the library for one run.
func openLibrary() *library {
	l := sharedLibrary.Load()
	if l == nil || len(l.vocabulary()) > maxVocabulary {
		pages, _ := simplelru.NewLRU[string, *page](maxPages+maxPages/3, nil) // fails only for a size below one
		l = &library{pages: pages, numbers: map[string]int32{}}
		sharedLibrary.Store(l)
	}
	return l
}

// vocabulary returns the tokens so far, by number.
func (l *library) vocabulary() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clip(l.tokens)
}

// number returns the number of a token.
func (l *library) number(token string) int32 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.intern(token)
}

// intern is number for a caller that holds the lock.
func (l *library) intern(token string) int32 {
	if len(token) == 1 && l.marks[token[0]] > 0 {
		return l.marks[token[0]] - 1
	}
	number, known := l.numbers[token]
	if !known {
		token = strings.Clone(token) // or it would keep its whole file in memory
		number = int32(len(l.tokens))
		l.numbers[token] = number
		l.tokens = append(l.tokens, token)
		if len(token) == 1 {
			l.marks[token[0]] = number + 1
		}
	}
	return number
}

// pageOf returns the page of a file.
func (l *library) pageOf(f *sdk.File) *page {
	l.mu.Lock()
	defer l.mu.Unlock()
	earlier, known := l.pages.Get(f.Path)
	if known && earlier.Text == f.Text && earlier.Language.Name == f.Language.Name {
		return earlier
	}
	p := l.cut(f, earlier)
	l.pages.Add(f.Path, p)
	return p
}

// pageOfText cuts a few lines as if they were a file like p.
func pageOfText(p *page, source string) *page {
	f := *p.File
	f.Text = source
	p.library.mu.Lock()
	defer p.library.mu.Unlock()
	return p.library.cut(&f, nil)
}

// cut makes the page of a file. It takes the tokens of the unchanged lines from an earlier page, unless that is nil.
func (l *library) cut(f *sdk.File, earlier *page) *page {
	if earlier == nil {
		earlier = &page{File: &sdk.File{}}
	}
	change := text.Between(earlier.Text, f.Text)
	old := text.Span{Start: text.LineStart(earlier.Text, change.Start), End: text.LineEnd(earlier.Text, change.End)}
	head, _ := slices.BinarySearch(earlier.offsets, int32(old.Start))
	tail, _ := slices.BinarySearch(earlier.offsets, int32(old.End))

	numbers, offsets := l.scratch.numbers[:0], l.scratch.offsets[:0]
	for token := range text.Tokens(f.Text[old.Start : old.End+change.Growth()]) {
		numbers = append(numbers, l.intern(token.Text))
		offsets = append(offsets, int32(old.Start+token.Start))
	}
	l.scratch.numbers = numbers
	l.scratch.offsets = offsets
	p := &page{File: f, library: l, folder: filepath.Dir(f.Path), vocabulary: slices.Clip(l.tokens)}
	p.unit = sync.OnceValue(func() string { return text.IndentUnit(f.Text) })
	p.numbers = slices.Concat(earlier.numbers[:head], numbers, earlier.numbers[tail:])
	p.offsets = slices.Concat(earlier.offsets[:head], offsets, earlier.offsets[tail:])
	for i := head + len(offsets); i < len(p.offsets); i++ {
		p.offsets[i] += int32(change.Growth())
	}
	p.lower = sync.OnceValue(func() string { return lowerASCII(f.Text) })
	p.findLines()
	p.holders = sync.OnceValue(func() postings { return postingsOf(p) })
	return p
}

func lowerASCII(content string) string {
	lower := []byte(content)
	for i, b := range lower {
		if 'A' <= b && b <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return string(lower)
}
