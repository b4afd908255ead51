package clone

import (
	"maps"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// guard returns the words that stand around the change in all of some examples.
func guard(examples []*example) map[string]bool {
	shared := maps.Clone(examples[0].guarded())
	for _, x := range examples[1:] {
		maps.DeleteFunc(shared, func(w string, _ bool) bool { return !x.guarded()[w] })
	}
	return shared
}

// guardedWords returns the words that stand around the change in x.
func (x *example) guardedWords() map[string]bool {
	if x.inserts() {
		return surroundings(x.page, x.page.linesOf(x.at))
	}
	words, kept := text.Words(x.old), text.Words(x.now)
	maps.DeleteFunc(words, func(w string, _ bool) bool { return !x.deletes() && !kept[w] })
	return words
}

// surroundings returns the words of some lines, or for new lines those of their neighbours.
func surroundings(p *page, lines text.Span) map[string]bool {
	return text.Words(p.read(line(p.nonBlank(lines.Start-1, -1))) + p.read(line(p.nonBlank(lines.End, 1))))
}

func (s *site) context() map[string]bool {
	if s.lines.Empty() {
		return surroundings(s.page, s.lines)
	}
	return text.Words(s.page.read(s.lines))
}

// narrow learns from dismissals. What the examples have and a dismissed site lacks becomes a condition, and it
// returns the findings that meet it. If there is no such word, the host's growing doubt of this source must do.
func narrow(findings []*finding, dismissed []sdk.Dismissal, sites []*site) []*finding {
	refused := map[*example][]map[string]bool{}
	for _, d := range dismissed {
		for _, s := range sites {
			if s.page.Path == d.Path && s.change.Touches(d.Span) && d.Touches(smallest(s).Span) {
				refused[s.example] = append(refused[s.example], s.context())
			}
		}
	}
	return slices.DeleteFunc(findings, func(f *finding) bool {
		return slices.ContainsFunc(refused[f.example], f.sharesFlawOf)
	})
}

// sharesFlawOf reports whether f lacks all the words that its examples have and a dismissed site lacks.
func (f *finding) sharesFlawOf(dismissed map[string]bool) bool {
	conditions := guard(f.examples)
	maps.DeleteFunc(conditions, func(word string, _ bool) bool { return dismissed[word] })
	for word := range f.context() {
		if conditions[word] {
			return false
		}
	}
	return len(conditions) > 0
}
