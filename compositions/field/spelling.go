package field

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file recognises a member in all its spellings, and writes another in the same ones.

var (
	// marked cuts off what marks a name as private or as a variable: _width, m_width, width_, $width.
	marked = regexp.MustCompile(`^(\$?(?:m_|_*))(.*?)(_*)$`)
	// accessor cuts the verb off getWidth and set_width.
	accessor = regexp.MustCompile(`^((?i:get|set|is|has|with)_|(?i:get|set|is|has|with))(.+)$`)
)

// keyOf returns what all spellings of a name share: maxwidth for _max_width and MaxWidth.
func keyOf(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(strings.TrimPrefix(name, "$"), "m_"), "_", ""))
}

// A mention is a word that stands for a member.
type mention struct {
	text.Token
	member *member
	verb   string // the get of getWidth
}

// mentionsIn returns the mentions within a span, in code and in strings.
func (r *roster) mentionsIn(f *sdk.File, span text.Span) []mention {
	var mentions []mention
	for _, t := range text.Lex(f.Text, span) {
		if m, found := r.mentionOf(t); found && !isAccident(f, t) {
			mentions = append(mentions, m)
		}
	}
	return mentions
}

func (r *roster) mentionOf(t text.Token) (mention, bool) {
	if !text.IsName(t.Text) {
		return mention{}, false
	}
	if m := r.byKey[keyOf(t.Text)]; m != nil {
		return mention{Token: t, member: m}, true
	}
	if strings.IndexByte("gsihwGSIHW", t.Text[0]) < 0 {
		return mention{}, false
	}
	match := accessor.FindStringSubmatch(t.Text)
	if match == nil || len(text.LowerParts(t.Text)) != len(text.LowerParts(match[2]))+1 {
		return mention{}, false
	}
	m := r.byKey[keyOf(match[2])]
	return mention{Token: t, member: m, verb: match[1]}, m != nil
}

// isAccident reports whether a word has a member's name by chance: the d of %d, the type Color of a field color,
// the receiver b of a type with r, g and b.
func isAccident(f *sdk.File, t text.Token) bool {
	token, _ := f.Facts.TokenAt(t.Start)
	switch token.Kind {
	case sdk.Comment:
		return true
	case sdk.String:
		isPrefix := t.Start == token.Start && strings.IndexAny(f.Text[t.End():token.End], `"'`) == 0
		return isPrefix || t.Start > 0 && strings.IndexByte(`%\`, f.Text[t.Start-1]) >= 0
	case sdk.Identifier:
		use := f.Facts.UseAt(t.Start)
		if use == nil || use.Form != sdk.Plain {
			return false
		}
		if use.Decl < 0 {
			return f.Facts.ImportOf(t.Text) != nil
		}
		d := &f.Facts.Decls[use.Decl]
		return d.Kind == sdk.Type || d.Kind == sdk.Imported || isReceiver(f, d)
	}
	return t.Start > 0 && f.Text[t.Start-1] == '!'
}

// isReceiver reports whether d is the parameter by which a method reaches its own object.
func isReceiver(f *sdk.File, d *sdk.Decl) bool {
	if d.Kind != sdk.Parameter || slices.Contains(f.Language.Self, d.Name) {
		return d.Kind == sdk.Parameter
	}
	function := f.Facts.FunctionAt(d.NameSpan.Start)
	return function != nil && d.NameSpan.Start < function.NameSpan.Start
}

// spelt returns the name of a member as a mention of another is written.
func (m mention) spelt(f *sdk.File, as *member) string {
	use := f.Facts.UseAt(m.Start)
	isVariable := use != nil && use.Form != sdk.Member && use.Form != sdk.Key
	switch {
	case m.Text == m.member.param && as.param != "" && (isVariable || m.Text != m.member.field):
		return as.param
	case m.Text == m.member.field && as.field != "":
		return as.field
	}
	return m.verb + speltLike(m.Text[len(m.verb):], as.name())
}

// speltLike writes a name with the marks, the case and the separators of a model.
func speltLike(model, name string) string {
	pieces := marked.FindStringSubmatch(model)
	bare, own := pieces[2], marked.FindStringSubmatch(name)[2]
	modelParts, ownParts := text.LowerParts(bare), slices.Collect(text.Parts(own))
	if len(modelParts) == 0 || len(ownParts) == 0 {
		return name
	}
	// Where the styles agree, the name keeps its own capitals: baseURL gives BaseURL.
	first := ownParts[0].In(own)
	switch sameStyle := len(modelParts) == 1 || strings.Contains(bare, "_") == strings.Contains(own, "_"); {
	case !sameStyle:
		own = text.Respell(bare, modelParts, text.LowerParts(own))
	case strings.ToLower(bare[:1]) == bare[:1]:
		own = strings.ToLower(first) + own[ownParts[0].End:]
	default:
		own = text.Respell("Aa", []string{"aa"}, []string{first}) + own[ownParts[0].End:]
	}
	return pieces[1] + own + pieces[3]
}

// respelt returns a span with one member's name in the place of another's.
func (r *roster) respelt(f *sdk.File, span text.Span, from, to *member) string {
	var changes []text.Change
	for _, m := range r.mentionsIn(f, span) {
		if m.member == from {
			change := keepingColumn(f.Text[:span.End], text.Change{Span: m.Span(), Text: m.spelt(f, to)})
			change.Span = change.Shift(-span.Start)
			changes = append(changes, change)
		}
	}
	return text.Apply(span.In(f.Text), changes...)
}

// keepingColumn widens the change of a name, so that what several spaces set off after it stays in its column.
func keepingColumn(content string, c text.Change) text.Change {
	rest := strings.TrimPrefix(content[c.End:], ":")
	spaces := len(rest) - len(strings.TrimLeft(rest, " "))
	if end := len(content) - len(rest); spaces > 1 {
		c.Text += content[c.End:end] + strings.Repeat(" ", max(1, spaces-c.Growth()))
		c.End = end + spaces
	}
	return c
}
