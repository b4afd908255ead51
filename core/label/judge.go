package label

import (
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file is the labeller: it says what is left of a hunk once renames, retypes and moves are explained.

// What a statement is for shows in the names that many languages and their libraries share.
// The patterns are for tokens with a space between them, and "" for each string.
var purposes = []struct {
	Type
	*regexp.Regexp
}{
	{Logging, regexp.MustCompile(`(?i)(^| )(\w*(log|logger|logging)|zap|logrus)( \( \))? \. \w+ \(|(^| )(get|new|set)logger \(|(^| )logger(factory)? |console \. (debug|trace|info|warn) \(|(^| )(log(f|debug|info|warn\w*|error)|debugf?|(info|warn|warning)f) \(`)},
	{ErrorHandling, regexp.MustCompile(`(^| )(throw|raise|except|catch|try|finally|panic|recover|rescue|reject)( |$)|(^| )\w*[eE]rr\w* (!=|==) nil|(^| )if \( (! )?err(or)? \)|errors \. \w+ \(|Errorf \(|warnings \. warn|new \w*(Error|Exception) \(|^return (.* , )?(err|Err\w+|\w+ \. Err\w+)$`)},
	{Output, regexp.MustCompile(`(^| )(print|println|printf|Print|Println|Printf|Fprint|Fprintf|Fprintln|puts|echo|secho|printStackTrace|WriteFile|writeFile|writeFileSync) \(|console \. (log|error|table) \(|(^| )([Ss]td(out|err)|System \. (out|err))( |$)`)},
	{ExternalInterface, regexp.MustCompile(`(^| )(add_argument|add_option|addoption|addOption|add_parser|HandleFunc|Getenv|getenv|LookupEnv) \(|(^| )(p?flags?|\w*Flags \( \)) \. (Bool|String|Int|Uint|Float|Duration|Var|Func)\w* \(|@ (click|app|router|bp) \. (option|argument|command|route|get|post|put|delete)|@ (\w+Mapping|Option|Path) |(program|yargs|^) ?\. (option|command) \(|(app|router) \. (get|post|put|delete|patch) \( ""|os \. environ|process \. env`)},
}

var (
	// These lines open or close a block, and are for whatever the others of their hunk are for.
	scaffold = regexp.MustCompile(`^([\])};, ]*)(else( \{| :)?|(else )?if .*|elif .*|return( nil| null| ;| null ;)?|pass)?$`)
	// These say something to a compiler, and nothing at run time.
	remark  = regexp.MustCompile(`^@ (Override|SuppressWarnings|Deprecated|\w*Null\w*|FunctionalInterface|override)( \(.*\))?$`)
	imports = regexp.MustCompile(`^(import |from \S.* import |package |using |use |# include |(const|var|let) .* = require \( ""? ?\)|export (\*|\{.*\}) from )`)
)

// plain returns some tokens as the patterns read them.
func (d *side) plain(tokens []sdk.Token) string {
	var words []string
	for _, t := range tokens[:min(len(tokens), 200)] {
		if t.Kind == sdk.String {
			words = append(words, `""`)
		} else if t.Kind != sdk.Comment {
			words = append(words, t.In(d.Text))
		}
	}
	return strings.Join(words, " ")
}

func (l *line) isImport() bool {
	all := l.side.Facts.Imports
	i := sort.Search(len(all), func(i int) bool { return all[i].Statement.End > l.Start })
	return len(l.code) > 0 && (i < len(all) && all[i].Statement.Has(l.code[0].Start) || imports.MatchString(l.side.plain(l.code)))
}

// statement returns a line with those above it that it continues.
func (l *line) statement() string {
	tokens := l.side.within(text.Span{Start: max(0, l.Start-600), End: l.Start})
	start, depth := l.Start, 0
	for _, t := range slices.Backward(tokens) {
		switch word := t.In(l.side.Text); {
		case word == ")":
			depth++
		case word == "(" && depth > 0:
			depth--
		case word == "(":
			start = text.LineStart(l.side.Text, t.Start)
		case depth == 0 && (word == ";" || word == "{" || word == "}"):
			return l.side.plain(l.side.within(text.Span{Start: start, End: l.End}))
		}
	}
	return l.side.plain(l.side.within(text.Span{Start: start, End: l.End}))
}

// rest returns the lines of each side whose code the other lacks.
func (h *hunk) rest() (old, now []*line) {
	keys := func(lines []*line) (all []string) {
		for _, l := range lines {
			all = append(all, l.key())
		}
		return all
	}
	for _, run := range text.Diff(keys(h.old), keys(h.now)) {
		was, is := h.old[run.Old.Start:run.Old.End], h.now[run.New.Start:run.New.End]
		if !slices.Equal(essence(was), essence(is)) {
			old, now = append(old, was...), append(now, is...)
		}
	}
	return old, now
}

// essence returns code without what a formatter may change: quotes, and a separator at the end of a list or a line.
func essence(lines []*line) (words []string) {
	for _, l := range lines {
		for i, word := range l.words {
			if n := len(words); n > 0 && words[n-1] == "," && strings.Contains(")]}", word) {
				words = words[:n-1]
			}
			if word != ";" || i < len(l.words)-1 {
				words = append(words, strings.ReplaceAll(word, "'", `"`))
			}
		}
	}
	if n := len(words); n > 0 && words[n-1] == "," {
		return words[:n-1]
	}
	return words
}

// proseOf returns the words of the comments, without their marks and the quotes of a docstring.
func proseOf(lines []*line) (words []string) {
	isPadding := func(r rune) bool { return strings.ContainsRune(" \t\r/*#\"'", r) }
	for _, l := range lines {
		words = append(words, strings.FieldsFunc(l.side.Language.Conventions.TrimComment(l.comment), isPadding)...)
	}
	return words
}

// judge returns the types of a hunk that need no other hunk. carried reports whether the change both removes and adds a comment.
func (h *hunk) judge(carried func(comment string) bool) (types []Type) {
	path := h.sheet.file.Path
	if isProse(path) {
		if slices.Equal(wordsOf(h.old), wordsOf(h.now)) {
			return []Type{Style}
		}
		return []Type{Documentation}
	}
	old, now := h.rest()
	if slices.Equal(essence(h.old), essence(h.now)) {
		old, now = nil, nil
	}
	rest := slices.DeleteFunc(slices.Concat(old, now), func(l *line) bool { return len(l.words) == 0 })
	moves := slices.ContainsFunc(rest, func(l *line) bool { return l.moved })
	rest = slices.DeleteFunc(rest, func(l *line) bool { return l.moved })
	// A remark at the end of a line goes with its code, and a comment with code that moves.
	apart := func(lines []*line) []*line {
		return slices.DeleteFunc(slices.Clone(lines), func(l *line) bool { return len(l.words) > 0 && len(rest) > 0 || moves && carried(l.comment) })
	}
	if !slices.Equal(proseOf(apart(h.old)), proseOf(apart(h.now))) {
		types = append(types, Documentation)
	}
	raw := func(lines []*line) (words []string) {
		for _, l := range lines {
			words = append(words, l.side.words(l.Span)...)
		}
		return words
	}
	explained := !slices.Equal(essence([]*line{{words: raw(h.old)}}), essence([]*line{{words: raw(h.now)}}))
	switch nested := h.nestsAnew(); {
	case len(rest) == 0 && len(types) == 0 && !nested && !moves && (!explained || slices.Equal(raw(h.old), wordsOf(h.old)) && slices.Equal(raw(h.now), wordsOf(h.now))):
		return []Type{Style}
	case isTest(path, h.sheet.now.Language) && (explained || nested):
		return append(append(types, Testing), slices.DeleteFunc(h.purposesOf(rest), func(t Type) bool { return t != Logging && t != Output })...)
	case nested && len(rest) == 0:
		types = append(types, Logic)
	}
	if h.exposed {
		types = append(types, InternalInterface)
	}
	if h.sheet.now.Language.Name == "" {
		return types
	}
	return append(types, h.purposesOf(rest)...)
}

// nestsAnew reports whether a statement has gone to another block in a file whose blocks are its indentation.
func (h *hunk) nestsAnew() bool {
	if !indentationCounts(h.sheet.file.Path) || len(h.old) != len(h.now) {
		return false
	}
	for i, l := range h.old {
		o := h.now[i]
		if len(l.words) > 0 && l.key() == o.key() && l.statement() == l.side.plain(l.code) && len(text.Indent(l.In(l.side.Text))) != len(text.Indent(o.In(o.side.Text))) &&
			!strings.HasSuffix(l.key(), ",") {
			return true
		}
	}
	return false
}

func (h *hunk) purposesOf(lines []*line) (types []Type) {
	var scaffolds, others int
	for _, l := range lines {
		statement, known := l.statement(), false
		for _, p := range purposes {
			if p.MatchString(statement) {
				if known = true; !slices.Contains(types, p.Type) {
					types = append(types, p.Type)
				}
				if p.Type == Logging {
					break
				}
			}
		}
		switch {
		case known || l.isImport() || remark.MatchString(statement) || h.exposed && l.onlyDeclares():
		case scaffold.MatchString(l.side.plain(l.code)):
			scaffolds += int(yes(substance([]*line{l}) > 0))
		default:
			others++
		}
	}
	if others > 0 || scaffolds > 0 && len(types) == 0 {
		types = append(types, Logic)
	}
	return types
}

// onlyDeclares reports whether a line is the head of a declaration, with no code that runs.
func (l *line) onlyDeclares() bool {
	i := sort.Search(len(l.side.decls), func(i int) bool { return l.side.decls[i].NameSpan.Start >= l.End })
	if i == 0 {
		return false
	}
	d := l.side.decls[i-1]
	if d.Kind == sdk.Parameter && d.parent != nil {
		d = d.parent
	}
	head := d.head()
	return !d.isLocal() && head.Overlaps(l.Span) && len(l.side.within(text.Span{Start: min(head.End, l.End), End: l.End})) <= 1+2*int(yes(d.class() == aValue))
}
