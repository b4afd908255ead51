package defuse

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// An argumentList is the arguments of one call, as they are laid out for the new signature.
type argumentList struct {
	positional []text.Item
	named      []text.Item // those that the call has
	added      []text.Item // new ones with a keyword
	follows    []int       // for each of added, how many of named are for earlier parameters
	gap        bool        // a parameter has been skipped or named, so each further argument needs its keyword
	incomplete bool        // an argument is missing, or cannot be written
	belief     belief
}

// items returns the list in order. Arguments with keywords keep theirs. If that is the order of the parameters, a new
// one takes its place among them, and otherwise it follows them.
func (l *argumentList) items() []text.Item {
	asWritten := func(a, b text.Item) int { return a.Was - b.Was }
	named := slices.SortedStableFunc(slices.Values(l.named), asWritten)
	if !slices.IsSortedFunc(l.named, asWritten) {
		return slices.Concat(l.positional, named, l.added)
	}
	for i, item := range l.added {
		named = slices.Insert(named, l.follows[i]+i, item)
	}
	return slices.Concat(l.positional, named)
}

// argumentsFor lays out the arguments of a call, whose targets are given, and finds those that it lacks.
func (q *inquiry) argumentsFor(s *signature, c caller, targets []int, precedents [][]precedent) *argumentList {
	list := &argumentList{belief: deduced}
	for k, p := range s.is {
		for i, target := range targets {
			if target == k {
				list.keep(s, c, i, p)
			}
		}
		if slices.Contains(targets, k) || p.Kind == sdk.Variadic || p.Kind == sdk.KeywordRest {
			continue
		}
		if !required(p) && s.from[k] >= 0 {
			list.gap = true
			continue
		}
		v := q.valueFor(s, k, c, precedents[k])
		// Until now the call has had the default, which a variable of the same name need not hold.
		v.belief = v.belief.guessIf(s.from[k] >= 0)
		list.add(s, p, v)
	}
	return list
}

// keep passes the ith argument of a call to p.
func (l *argumentList) keep(s *signature, c caller, i int, p sdk.Param) {
	item := text.Item{Text: c.Args[i].Span.In(c.file.Text), Was: i}
	switch {
	case c.Args[i].Keyword != "":
		l.named = append(l.named, item)
		l.gap = true
	case !l.gap && p.Kind != sdk.KeywordOnly:
		l.positional = append(l.positional, item)
	case s.takesKeyword(p):
		item.Text = s.Now.Language.NamedArgument(p.Name, item.Text)
		l.named = append(l.named, item)
	default:
		l.positional = append(l.positional, item)
		l.incomplete = true
	}
}

// add passes a new argument to p, unless p is better left to its default.
func (l *argumentList) add(s *signature, p sdk.Param, v value) {
	keyword := v.keyword || l.gap || p.Kind == sdk.KeywordOnly
	switch {
	case !required(p) && (v.belief.chance < optional.chance || keyword && !s.takesKeyword(p)):
		l.gap = true
		return
	case v.text == "" || keyword && !s.takesKeyword(p):
		l.incomplete = true
	case keyword:
		l.added = append(l.added, text.Item{Text: s.Now.Language.NamedArgument(p.Name, v.text), Was: -1})
		l.follows = append(l.follows, len(l.named))
		l.gap = true
	default:
		l.positional = append(l.positional, text.Item{Text: v.text, Was: -1})
	}
	l.belief = l.belief.and(v.belief)
}

// takesKeyword reports whether an argument for p can name it. In Python those before a slash cannot.
func (s *signature) takesKeyword(p sdk.Param) bool {
	if !s.Now.Language.Has(sdk.KeywordArguments) || p.Kind == sdk.Variadic {
		return false
	}
	rest := text.Texts(text.Lex(s.Now.Text, text.Span{Start: p.Span.End, End: s.now.ParamList.End}))
	return !strings.Contains(strings.Join(rest, ""), ",/")
}
