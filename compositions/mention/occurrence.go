package mention

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// An occurrence is a place that has one spelling of the old word.
type occurrence struct {
	text.Span
	spelling
	*document
}

// A document is a file with what its occurrences share.
type document struct {
	file   *sdk.File
	format format
	names  []string // of its folders and itself
	past   func() []text.Span
}

// documentOf returns a file as seen from that of the user's edit.
func documentOf(f *sdk.File, edited string) *document {
	d := &document{file: f, format: formatOf(f)}
	// The folders that the two share say nothing of it: the whole project may be called blog.
	shared := strings.LastIndexByte(f.Path[:text.Between(f.Path, edited).Start], filepath.Separator)
	d.names = strings.Split(f.Path[shared+1:], string(filepath.Separator))
	d.past = sync.OnceValue(func() []text.Span {
		switch {
		case d.format != source && slices.ContainsFunc(d.names, pastFile.MatchString): // history.go is no record
			return []text.Span{{End: len(f.Text)}}
		case d.format == manual:
			return pastSections(f.Text)
		}
		return nil
	})
	return d
}

// occurrences returns the first places, up to a limit, at which a file has the old word and not a longer one.
func (c change) occurrences(f *sdk.File, limit int) []occurrence {
	var found []occurrence
	d := documentOf(f, c.path)
	for _, s := range c.spellings() {
		for from := 0; len(found) < limit; {
			at := strings.Index(f.Text[from:], s.old)
			if at < 0 {
				break
			}
			span := text.Span{Start: from + at, End: from + at + len(s.old)}
			from = span.End
			// The bare name of a flag also stands within its spelling with dashes.
			isKnown := slices.ContainsFunc(found, func(o occurrence) bool { return o.Overlaps(span) })
			if standsAlone(f.Text, span) && !isKnown {
				found = append(found, occurrence{span, s, d})
			}
		}
	}
	return found
}

// standsAlone reports whether a span is no part of a longer name or number, as 8421 is of 184210, 1.8421 and a-8421.
func standsAlone(content string, span text.Span) bool {
	at := func(i int) byte {
		if i < 0 || i >= len(content) {
			return ' '
		}
		return content[i]
	}
	// A dollar sign before a name only reads it, in a script.
	isWord := func(i int) bool { return text.IsWordByte(at(i)) && at(i) != '$' }
	isDigit := func(i int) bool { return '0' <= at(i) && at(i) <= '9' }
	// joins reports whether the byte at i ties the one inside the span to more beyond.
	joins := func(i, step int) bool {
		inNumber := (at(i) == '.' || at(i) == ',') && isDigit(i+step) && isDigit(i-step)
		return isWord(i) || inNumber || at(i) == '-' && (isWord(i+step) || at(i-step) == '-')
	}
	return !joins(span.Start-1, -1) && !joins(span.End, 1)
}

// maxContext is how many bytes to each side of an occurrence are read as its line.
const maxContext = 300

func (o occurrence) before() string {
	lead := o.file.Text[max(0, o.Start-maxContext):o.Start]
	return lead[strings.LastIndexByte(lead, '\n')+1:]
}

func (o occurrence) after() string {
	rest, _, _ := strings.Cut(o.file.Text[o.End:min(len(o.file.Text), o.End+maxContext)], "\n")
	return rest
}

func (o occurrence) line() string { return o.before() + o.old + o.after() }

func (o occurrence) token() sdk.Token {
	token, _ := o.file.Facts.TokenAt(o.End - 1)
	return token
}

// isProse reports whether a token is a comment, or a string that serves as one.
func isProse(f *sdk.File, token sdk.Token) bool {
	if token.Kind != sdk.String {
		return token.Kind == sdk.Comment
	}
	lead := strings.TrimLeft(f.Text[text.LineStart(f.Text, token.Start):token.End], " \tr")
	return f.Language.Name == "python" && (strings.HasPrefix(lead, `"""`) || strings.HasPrefix(lead, "'''"))
}

// isInCode reports whether the program reads an occurrence: it is a name or a literal.
func (o occurrence) isInCode() bool { return o.format == source && !isProse(o.file, o.token()) }

func (o occurrence) isInString() bool { return o.isInCode() && o.token().Kind == sdk.String }

// isInTest reports whether an occurrence lies in a test, or in the data of one.
func (o occurrence) isInTest() bool {
	return o.file.Language.Conventions.NamesTest(o.file.Path) || slices.ContainsFunc(o.names, func(name string) bool {
		return name == "testdata" || name == "fixtures" || slices.ContainsFunc(text.LowerParts(name), sdk.IsTestWord)
	})
}

var (
	keyLead = regexp.MustCompile(`(^[\s#-]*|[{,]\s*|^\s*[\w.]+\.)["']?$`)
	keyEnd  = regexp.MustCompile(`^(["']\s*:|\s*:(\s|$)|["']?\s*=)`)
	table   = regexp.MustCompile(`^\s*\[+[\w.-]+\]+\s*$`)
)

// isKey reports whether an occurrence is a key of a data file, or of the settings that a manual shows.
func (o occurrence) isKey() bool {
	isEntry := keyLead.MatchString(o.before()) && keyEnd.MatchString(o.after())
	switch o.format {
	case data:
		return isEntry || table.MatchString(o.line())
	case manual:
		return isEntry && slices.Contains([]string{"yaml", "yml", "json", "jsonc", "toml", "ini"}, o.fence())
	}
	return false
}

// fence returns the language of the block of Markdown that holds an occurrence, "text" if it names none, or "".
func (o occurrence) fence() string {
	above := o.file.Text[:o.Start]
	if strings.Count(above, "```")%2 == 0 {
		return ""
	}
	info, _, _ := strings.Cut(above[strings.LastIndex(above, "```")+len("```"):], "\n")
	return append(strings.Fields(info), "text")[0]
}

// isMarkedAsCode reports whether an occurrence stands between backticks, or in a block of code.
func (o occurrence) isMarkedAsCode() bool {
	before := strings.ReplaceAll(o.before(), "``", "`")
	return strings.Count(before, "`")%2 == 1 && strings.Contains(o.after(), "`") || o.format == manual && o.fence() != ""
}

// isInLink reports whether an occurrence is part of an address, which names something that lives elsewhere.
func (o occurrence) isInLink() bool {
	before := o.before()
	return strings.Contains(before[strings.LastIndexAny(before, " \t\"'`(<")+1:], "://")
}

// isOfThePast reports whether an occurrence says how things were.
func (o occurrence) isOfThePast() bool {
	line := text.Span{Start: o.Start - len(o.before()), End: o.End + len(o.after())}
	return slices.ContainsFunc(o.past(), func(section text.Span) bool { return section.Contains(o.Span) }) ||
		isPastRemark(o.file.Text, line)
}

// isWrittenIn reports whether the user has just written an occurrence, and so means the old word.
func (o occurrence) isWrittenIn(edits []sdk.Edit) bool {
	return slices.ContainsFunc(edits, func(e sdk.Edit) bool {
		return e.Path == o.file.Path && e.Span.Contains(o.Span) && !strings.Contains(e.Before, o.old)
	})
}

// knewNewWord reports whether the file of an occurrence had the new word before the recent edits.
func (o occurrence) knewNewWord(edits []sdk.Edit) bool {
	earlier := text.Apply(o.file.Text, sdk.ChangesIn(sdk.UndoAll(edits, o.file.Path), o.file.Path)...)
	at := strings.Index(earlier, o.now)
	return at >= 0 && standsAlone(earlier, text.Span{Start: at, End: at + len(o.now)})
}
