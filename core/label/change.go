package label

import (
	"context"
	"runtime"
	"slices"
	"sort"
	"strings"

	"github.com/ensue-lsp/ensue/core/fault"
	"github.com/ensue-lsp/ensue/core/git"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A change is a patch with its syntax.
type change struct {
	sheets  []*sheet
	hunks   []*hunk
	marks   marks
	renames map[swap][]renaming
	votes   map[swap]int // how many hunks have each swap
	pure    map[swap]int // and how many lines that differ only in names
}

// A sheet is a file before and after; or one hunk, if the patch has no more of its file.
type sheet struct {
	file     *git.FileDiff
	old, now *side
	hunks    []*hunk
}

// A side is one text of a sheet.
type side struct {
	*sdk.File
	sheet  *sheet
	lines  []int       // where each begins, and then the end
	tokens []sdk.Token // none reaches over a line's end
	spans  []text.Span // of the sheet's hunks
	decls  []*decl
	named  map[int]*decl // by where their names begin
}

// A hunk is the lines of each side. A stage that explains a line or a token takes it out of them.
type hunk struct {
	index    int
	sheet    *sheet
	old, now []*line
	swaps    []placedSwap
	// exposed says that it changes the declaration of something that other files can name.
	exposed bool
}

// A line has the tokens of its code; comments are apart.
type line struct {
	text.Span
	side    *side
	code    []sdk.Token
	words   []string // the texts of code, with the old names and types replaced by the new
	comment string
	moved   bool
}

func (l *line) key() string { return strings.Join(l.words, " ") }

func read(ctx context.Context, files []git.FileDiff, parse Parser) *change {
	c := &change{renames: map[swap][]renaming{}, votes: map[swap]int{}, pure: map[swap]int{}}
	var jobs []func()
	add := func(f *git.FileDiff, before, after string, hunks []git.Hunk) {
		s := &sheet{file: f}
		for range hunks {
			s.hunks = append(s.hunks, &hunk{index: len(c.hunks), sheet: s})
			c.hunks = append(c.hunks, s.hunks[len(s.hunks)-1])
		}
		c.sheets = append(c.sheets, s)
		jobs = append(jobs, func() {
			s.old, s.now = s.readSide(parseSmall(ctx, parse, f.OldPath, before)), s.readSide(parseSmall(ctx, parse, f.Path, after))
			for i, h := range hunks {
				s.hunks[i].old, s.hunks[i].now = s.old.take(h.OldStart, len(h.Old)), s.now.take(h.NewStart, len(h.New))
				s.hunks[i].findSwaps()
			}
		})
	}
	for i := range files {
		f := &files[i]
		if f.Whole && len(f.Hunks) > 0 && max(len(f.Before), len(f.After)) <= workspace.MaxFileSize {
			add(f, f.Before, f.After, f.Hunks)
			continue
		}
		for _, h := range f.Hunks { // its context is left aside, so that the labels do not depend on how much there is
			add(f, mended(h.Old), mended(h.New), []git.Hunk{{Old: h.Old, New: h.New}})
		}
	}
	fault.Each(len(jobs), runtime.NumCPU(), func(i int) { jobs[i]() })
	c.marks = make(marks, len(c.hunks))
	for _, h := range c.hunks {
		seen := map[swap]bool{}
		for _, s := range h.swaps {
			if c.pure[s.swap] += int(yes(s.pure)); !seen[s.swap] {
				seen[s.swap] = true
				c.votes[s.swap]++
			}
		}
	}
	return c
}

func parseSmall(ctx context.Context, parse Parser, path, content string) *sdk.File {
	if len(content) > workspace.MaxFileSize {
		return &sdk.File{Path: path, Text: content, Language: &sdk.Language{}, Facts: &sdk.Facts{}}
	}
	return parse(ctx, path, content)
}

// mended closes the brackets that some lines leave open, which gives a parser a chance.
func mended(lines []string) string {
	content, open := strings.Join(lines, ""), ""
	for _, r := range content {
		if i := strings.IndexRune("([{", r); i >= 0 {
			open = ")]}"[i:i+1] + open[:min(len(open), 32)]
		} else if open != "" && r == rune(open[0]) {
			open = open[1:]
		}
	}
	return content + open
}

func (s *sheet) readSide(f *sdk.File) *side {
	d := &side{File: f, sheet: s, lines: []int{0}}
	for l := range strings.Lines(f.Text) {
		d.lines = append(d.lines, d.lines[len(d.lines)-1]+len(l))
	}
	tokens := f.Facts.Tokens
	if f.Language.Name == "" || !s.file.Whole {
		tokens = plainTokens(f)
	}
	d.tokens = make([]sdk.Token, 0, len(tokens))
	docs := map[int]bool{}
	for _, decl := range f.Facts.Decls {
		docs[decl.Doc.Start] = docs[decl.Doc.Start] || !decl.Doc.Empty()
	}
	for i, t := range tokens {
		if t.Kind == sdk.String && (docs[t.Start] || standsAlone(f.Text, tokens, i)) {
			t.Kind = sdk.Comment
		}
		for t.Start < t.End {
			part := text.Span{Start: t.Start, End: t.End}
			if end := strings.IndexByte(part.In(f.Text), '\n'); end >= 0 {
				part.End = t.Start + end
			}
			if t.Start = part.End + 1; !text.IsBlank(part.In(f.Text)) {
				d.tokens = append(d.tokens, sdk.Token{Span: part, Kind: t.Kind})
			}
		}
	}
	d.readDecls()
	return d
}

// standsAlone reports whether a string in triple quotes is a statement, and so documentation.
func standsAlone(content string, tokens []sdk.Token, i int) bool {
	t := tokens[i]
	if quote := strings.TrimLeft(t.In(content), "ru"); !strings.HasPrefix(quote, `"""`) && !strings.HasPrefix(quote, "'''") {
		return false
	}
	return text.IsBlank(content[text.LineStart(content, t.Start):t.Start]) && (i == 0 || !strings.ContainsAny(content[tokens[i-1].End-1:tokens[i-1].End], "([{,=+\\"))
}

// within returns the tokens of a span.
func (d *side) within(s text.Span) []sdk.Token {
	from := func(at int) int {
		return sort.Search(len(d.tokens), func(i int) bool { return d.tokens[i].Start >= at })
	}
	return d.tokens[from(s.Start):from(s.End)]
}

// words returns the code in a span.
func (d *side) words(s text.Span) []string {
	var words []string
	for _, t := range d.within(s) {
		if t.Kind != sdk.Comment {
			words = append(words, t.In(d.Text))
		}
	}
	return words
}

// take returns some lines, as those of the next hunk.
func (d *side) take(first, n int) []*line {
	d.spans = append(d.spans, text.Span{Start: d.lines[first], End: d.lines[first+n]})
	return d.linesIn(first, n)
}

func (d *side) linesIn(first, n int) []*line {
	var lines []*line
	for at := first; at < first+n; at++ {
		l := &line{Span: text.Span{Start: d.lines[at], End: d.lines[at+1]}, side: d}
		for _, t := range d.within(l.Span) {
			if t.Kind == sdk.Comment {
				l.comment += t.In(d.Text) + " "
			} else {
				l.code, l.words = append(l.code, t), append(l.words, t.In(d.Text))
			}
		}
		lines = append(lines, l)
	}
	return lines
}

// hunksIn returns the hunks that change something in a span.
func (d *side) hunksIn(s text.Span) []*hunk {
	first := sort.Search(len(d.spans), func(i int) bool { return d.spans[i].End > s.Start })
	last := sort.Search(len(d.spans), func(i int) bool { return d.spans[i].Start >= s.End })
	return d.sheet.hunks[first:max(first, last)]
}

// hunkAt returns the hunk that has an offset, or nil.
func (d *side) hunkAt(offset int) *hunk {
	if found := d.hunksIn(text.Span{Start: offset, End: offset + 1}); len(found) > 0 {
		return found[0]
	}
	return nil
}

func wordsOf(lines []*line) (words []string) {
	for _, l := range lines {
		words = append(words, l.words...)
	}
	return slices.Clip(words)
}
