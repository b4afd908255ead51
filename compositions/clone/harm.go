package clone

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file keeps out the changes that do harm, however likely the model finds them.

// repeatsOnlyGuesses reports whether no edit of the user's own leads to f. An accepted guess only adds to their weight.
func (f *finding) repeatsOnlyGuesses() bool {
	return !slices.ContainsFunc(f.examples, func(x *example) bool { return !x.FromGuess })
}

// withKnownNames drops the findings that write a name which the project has nowhere. Respelling makes such names,
// as DEFAULT_MAX_RETRIES from DEFAULT_MAX_TRIES. Whether it is put at a use or at a declaration, the code breaks.
func (c *corpus) withKnownNames(ctx context.Context, pass *sdk.Pass, findings []*finding) ([]*finding, error) {
	var queries []sdk.Query
	asked := map[string]int{}
	unseen := map[*finding][]string{}
	for _, f := range findings {
		unseen[f] = c.unseenNames(f)
		for _, name := range unseen[f] {
			if _, known := asked[name]; !known {
				asked[name] = len(queries)
				queries = append(queries, sdk.Query{Words: []string{name}, Near: f.page.Path, Limit: 1})
			}
		}
	}
	hits, err := pass.Search(ctx, queries...)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(findings, func(f *finding) bool {
		return slices.ContainsFunc(unseen[f], func(name string) bool { return hits[asked[name]].Total == 0 })
	}), nil
}

// unseenNames returns the names that f writes and that no page has. A new entry may have a new label in quotes.
func (c *corpus) unseenNames(f *finding) []string {
	before := f.page.Text[text.LineStart(f.page.Text, f.change.Start):f.change.Start]
	var names []string
	for t := range text.Tokens(f.change.Text) {
		if !text.IsName(t.Text) || c.frequency(t.Text) > 0 {
			continue
		}
		if f.way == bySpelling || !f.page.quotes().endsInQuotes(before+f.change.Text[:t.Start]) {
			names = append(names, t.Text)
		}
	}
	return names
}

// endsInQuotes reports whether a string is open at the end of the last line of s.
func (q quotes) endsInQuotes(s string) bool {
	var open byte
	for i := text.LineStart(s, len(s)); i < len(s); i++ {
		switch {
		case s[i] == '\\':
			i++
		case open == 0 && q.isQuote(s[i:i+1]):
			open = s[i]
		case open == s[i]:
			open = 0
		}
	}
	return open != 0
}

// renamesData reports whether f carries a new name from code or a comment into a string, such as a key or a query.
// The rename composition follows the few strings that name a symbol.
func (f *finding) renamesData() bool {
	x := f.example
	swaps := slices.DeleteFunc(slices.Clone(x.swaps()), func(s sdk.Swap) bool { return !x.at.Contains(s.Span) })
	ofData := func(s sdk.Swap) bool { return inData(x.page, f.here, s.Span.Start) }
	if len(swaps) == 0 || slices.ContainsFunc(swaps, ofData) {
		return false
	}
	was := text.Lex(f.page.Text, f.change.Span)
	for _, h := range align(text.Texts(was), text.TokenTexts(f.change.Text)) {
		replaced := was[h.Old.Start:h.Old.End]
		if h.New.Empty() || slices.ContainsFunc(text.Texts(replaced), f.page.quotes().isQuote) {
			continue // a whole string goes, which is a change of code
		}
		if slices.ContainsFunc(replaced, func(t text.Token) bool { return inData(f.page, f.there, t.Start) }) {
			return true
		}
	}
	return false
}

// inData reports whether offset is in a string that is no documentation. Without facts it goes by the line's quotes,
// and takes a name after a brace or a dollar sign for code.
func inData(p *page, facts *sdk.Facts, offset int) bool {
	if facts == nil || len(facts.Tokens) == 0 {
		before := p.Text[:offset]
		closes := strings.ContainsAny(p.Text[offset:text.LineEnd(p.Text, offset)], p.Language.Quotes())
		return p.quotes().endsInQuotes(before) && closes &&
			!strings.HasSuffix(before, "{") && !strings.HasPrefix(p.Text[offset:], "$")
	}
	token, _ := facts.TokenAt(offset)
	documents := func(d sdk.Decl) bool { return d.Doc.Has(offset) }
	return token.Kind == sdk.String && !slices.ContainsFunc(facts.Decls, documents)
}

// reordersOtherParameters reports whether f only changes the order of parameters, and not of those that its example
// had. An order is chosen for their meanings, and another one changes in silence what each call does.
func (f *finding) reordersOtherParameters() bool {
	inParameters := func(d sdk.Decl) bool { return d.IsCallable() && d.ParamList.Contains(f.change.Span) }
	if !f.parsed || !slices.ContainsFunc(f.there.Decls, inParameters) {
		return false
	}
	before, after := text.Words(f.change.In(f.page.Text)), text.Words(f.change.Text)
	isOther := func(word string) bool { return !slices.Contains(f.example.was, word) }
	return len(before) > 1 && maps.Equal(before, after) && slices.ContainsFunc(slices.Collect(maps.Keys(before)), isOther)
}

// deletesUsed reports whether f deletes the declaration of a name that code outside it still has.
func (c *corpus) deletesUsed(f *finding) bool {
	if f.way != byRemnant || !f.parsed {
		return false
	}
	i := slices.IndexFunc(f.there.Decls, func(d sdk.Decl) bool {
		return d.Name == f.declares && f.change.Contains(d.NameSpan)
	})
	if i < 0 {
		return false
	}
	d := f.there.Decls[i]
	usedHere := slices.ContainsFunc(f.there.Uses, func(u sdk.Use) bool {
		means := u.Decl == i || u.Decl < 0 && (d.Scope == 0 || d.IsMember())
		return means && u.In(f.page.Text) == d.Name && !f.change.Contains(u.Span)
	})
	shared := d.Kind != sdk.Imported && (d.Scope == 0 || d.IsMember())
	return usedHere || shared && slices.ContainsFunc(c.akin(f.example), func(p *page) bool {
		return p != f.page && p.has(d.Name)
	})
}

// oddSpace matches the spaces that few styles allow: inside round or square brackets, before a separator, or doubled.
var oddSpace = regexp.MustCompile(`[(\[] +\S|\S +[)\],;]|\S  +\S`)

// withoutStraySpace returns the change of a site without a space at either end that suited only its example.
func withoutStraySpace(s *site) text.Change {
	source, change := s.page.Text, s.change
	lines := text.Span{Start: text.LineStart(source, change.Start), End: text.LineEnd(source, change.End)}
	if s.lines.Empty() {
		return change
	}
	before, after := source[lines.Start:change.Start], source[change.End:lines.End]
	if !text.IsBlank(before) && strings.ContainsAny(before[len(before)-1:], "([ ") {
		change.Text = strings.TrimLeft(change.Text, " ")
		if change.Text == "" {
			change.End += len(after) - len(strings.TrimLeft(after, " "))
		}
	}
	if strings.IndexAny(after, ")],; ") == 0 && !strings.Contains(change.Text, "\n") && !text.IsBlank(before) {
		change.Text = strings.TrimRight(change.Text, " ")
		if change.Text == "" && after[0] != ' ' {
			change.Start -= len(before) - len(strings.TrimRight(before, " "))
		}
	}
	// The style is looked at last: that is slow, and most of the many sites have no space to lose.
	if change != s.change && (oddSpace.MatchString(s.example.now) || oddSpace.MatchString(lines.In(source))) {
		return s.change
	}
	return change
}
