package paste

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file finds the places of a block that some rules apply to.

// A site is a name of the block, or some words of a comment or a string, with what rules make of it.
type site struct {
	text.Change
	old  string
	role role
	// rule is the least sure of those that apply.
	rule rule
	// whole says that the rule covers all of the name, and exact that the name is the very one of its example.
	whole, exact bool
}

// A phrase is one name. In prose it is also the words that single spaces or hyphens join.
type phrase struct {
	role   role
	tokens []text.Token
	parts  []part // with offsets into the file
	owner  []int  // for each part, the index of its token
}

// sites returns the places among the kept tokens that rules change, in order.
func (b *block) sites(rules []rule) []site {
	if len(rules) == 0 {
		return nil
	}
	var sites []site
	for _, p := range b.phrases() {
		var found []site
		for i := 0; i < len(p.parts); i++ {
			k := slices.IndexFunc(rules, func(r rule) bool { return b.applies(r, p, i) })
			if k >= 0 {
				found = append(found, b.siteOf(rules[k], p, i))
				i += len(rules[k].from) - 1
			}
		}
		sites = append(sites, b.widen(p, found)...)
	}
	return sites
}

func (b *block) phrases() []*phrase {
	content := b.file.Text
	var all []*phrase
	for _, token := range b.kept {
		if !text.IsWord(token.Text) {
			continue
		}
		p := &phrase{role: b.roleAt(token.Start)}
		isText := p.role == prose || p.role == unparsed
		if isText && token.Start > 0 && strings.IndexByte(`\%`, content[token.Start-1]) >= 0 && token.Text[0] < 0x80 {
			// The first letter belongs to an escape or a verb of a format, as in "\nwidth" and "%x".
			token = text.Token{Start: token.Start + 1, Text: token.Text[1:]}
		}
		if last := len(all) - 1; isText && last >= 0 && all[last].goesOnAt(content, token.Start, p.role) {
			p = all[last]
		} else {
			all = append(all, p)
		}
		for _, part := range partsOf(token.Text) {
			part.Span = part.Shift(token.Start)
			p.parts = append(p.parts, part)
			p.owner = append(p.owner, len(p.tokens))
		}
		p.tokens = append(p.tokens, token)
	}
	return all
}

func (p *phrase) goesOnAt(content string, offset int, role role) bool {
	gap := content[p.tokens[len(p.tokens)-1].End():offset]
	return p.role == role && (gap == " " || gap == "-")
}

// name returns the range of the parts that make one name with those from start to end: no space lies between them.
func (p *phrase) name(content string, start, end int) (from, to int) {
	joined := func(i int) bool {
		return content[p.parts[i-1].End:p.parts[i].Start] != " " && content[p.parts[i].Start-1] != ' '
	}
	for start > 0 && joined(start) {
		start--
	}
	for end < len(p.parts) && joined(end) {
		end++
	}
	return start, end
}

// applies reports whether a rule's words begin at a part of a phrase, and mean there what they did in its example.
func (b *block) applies(r rule, p *phrase, at int) bool {
	end := at + len(r.from)
	if end > len(p.parts) || !hasWords(p.parts[at:end], r.from) {
		return false
	}
	// Where words are added, the place may have them already.
	to := lowers(r.to)
	for start := max(0, end-len(to)); len(to) > len(r.from) && start <= at && start+len(to) <= len(p.parts); start++ {
		if hasWords(p.parts[start:start+len(to)], to) {
			return false
		}
	}
	token := p.tokens[p.owner[at]].Text
	exact := token == r.example.old
	if slices.Equal(r.from, to) {
		return exact && p.role != prose
	}
	if len(r.from) > 1 {
		return true
	}
	word := r.from[0]
	alone := len(token) == p.parts[at].Len()
	isText := p.role == prose || p.role == unparsed
	switch {
	case isDigit(word[0]) && alone:
		// Small numbers are the same by chance. The 32 of int32 is less likely to be.
		return len(word) > 2 || len(word) == 2 && r.example.old != word
	case isDigit(word[0]):
		return r.example.old != word
	case isFunctionWord(word) && isText && alone:
		return false
	case len(word) > 2 || r.paired || r.unproven && !isText:
		return true
	}
	// One letter means the same only where it is used in the same way: the a of playerA is that of scoreA.
	return exact && p.role != prose || !alone && len(r.example.old) > len(word) || len(word) == 2 && !isText
}

func hasWords(parts []part, words []string) bool {
	return slices.EqualFunc(parts, words, func(p part, word string) bool { return p.lower == word })
}

// siteOf returns the change that a rule makes to its words alone.
func (b *block) siteOf(r rule, p *phrase, at int) site {
	content := b.file.Text
	end := at + len(r.from)
	matched := p.parts[at:end]
	from, to := p.name(content, at, end)
	s := site{role: p.role, rule: r, whole: from == at && to == end}
	s.Span = matched[0].Join(matched[len(matched)-1].Span)

	separator := " "
	if p.role != prose || b.mentionsName(s.Span) {
		separator = b.separator(r.example)
	}
	style := styleOf(content, matched, p.parts[from:to], separator)
	s.Text = style.write(r.to)
	if s.whole && len(matched) == 1 && style.upper && hasAcronym(r.example.old, r.from[0]) {
		s.Text = b.insteadOfAcronym(s, separator)
	}

	token := p.tokens[p.owner[at]]
	s.exact = token.Text == r.example.old && hasWords(matched, lowers(partsOf(token.Text))) && r.isWhole()
	isPlainWord := p.role == prose && separator == " " && token.Text == matched[0].lower
	if s.exact && !isPlainWord && text.IsWord(r.example.now) && !strings.ContainsAny(r.example.now, " -") {
		s.Change = text.Change{Span: token.Span(), Text: r.example.now}
	}
	if r.example.role == prose && !r.isInflected && s.In(content) == r.example.old {
		s.Text = r.example.now // as the user has written it
	}
	return s
}

// insteadOfAcronym returns the text for a site whose capitals may be those of an acronym, and no sign of a constant.
func (b *block) insteadOfAcronym(s site, separator string) string {
	if separator == " " {
		return style{separator: " "}.write(s.rule.to) // "the URL" becomes "the path"
	}
	name := style{first: true, rest: true}.write(s.rule.to)
	if b.exists(name) || s.role == prose && !b.exists(s.Text) {
		return name // format.XML becomes format.PlainText
	}
	return s.Text
}

// isWhole reports whether a rule is all of its example.
func (r rule) isWhole() bool { return hasWords(partsOf(r.example.now), lowers(r.to)) }

func hasAcronym(name, word string) bool {
	return slices.ContainsFunc(partsOf(name), func(p part) bool { return p.acronym && p.lower == word })
}

// separator returns what joins the words of a new name where the old one had a single word.
func (b *block) separator(x *example) string {
	vote := snakeVote(x.now)
	switch {
	case x.role == unparsed && strings.Contains(x.now, "-"):
		return "-"
	case vote > 0 || vote == 0 && b.names().snakeCase:
		return "_"
	}
	return ""
}

// mentionsName reports whether a word of a comment or a string is set off as a name is, and no part of a sentence.
func (b *block) mentionsName(span text.Span) bool {
	before := b.file.Text[text.LineStart(b.file.Text, span.Start):span.Start]
	after := b.file.Text[span.End:text.LineEnd(b.file.Text, span.End)]
	endsIn := func(marks string) bool { return before != "" && strings.IndexByte(marks, before[len(before)-1]) >= 0 }
	beginsWith := func(marks string) bool { return after != "" && strings.IndexByte(marks, after[0]) >= 0 }
	isEntry := !strings.ContainsFunc(before, func(r rune) bool { return !strings.ContainsRune(" \t*#/-", r) }) &&
		(beginsWith(":") || strings.HasPrefix(after, " ("))
	isParameter := strings.Contains(before, "param") && !strings.Contains(before, "parameter") &&
		len(strings.Fields(before[strings.Index(before, "param"):])) <= 2 && !b.names().own[lastWord(before)]
	isSetOff := endsIn("`{$@./") || beginsWith("`(=}/")
	return isSetOff || endsIn(`"'`) && beginsWith(`"',`) || isEntry || isParameter
}

func lastWord(s string) string {
	fields := strings.Fields(s)
	return strings.Trim(fields[len(fields)-1], ":")
}

// widen makes each change one of whole tokens, and joins those that share a token: minWidth may follow two rules.
func (b *block) widen(p *phrase, found []site) []site {
	content := b.file.Text
	var sites []site
	for len(found) > 0 {
		s := found[0]
		span := p.tokensAround(s.Span)
		var changes []text.Change
		for len(found) > 0 && found[0].Start < span.End {
			next := found[0]
			found = found[1:]
			if len(changes) > 0 && next.Start < changes[len(changes)-1].End+span.Start {
				continue
			}
			span = span.Join(p.tokensAround(next.Span))
			changes = append(changes, text.Change{Span: next.Shift(-span.Start), Text: next.Text})
			if next.rule.confidence < s.rule.confidence {
				s.rule = next.rule
			}
		}
		s.old = span.In(content)
		s.Change = text.Change{Span: span, Text: text.Apply(s.old, changes...)}
		if s.Text != s.old {
			sites = append(sites, s)
		}
	}
	return sites
}

func (p *phrase) tokensAround(span text.Span) text.Span {
	for _, token := range p.tokens {
		if token.Span().Overlaps(span) {
			span = span.Join(token.Span())
		}
	}
	return span
}
