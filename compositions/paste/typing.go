package paste

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file tells a new name from the beginning of one.

// isHalfTyped reports whether the user may still be typing the new name of a swap.
func (b *block) isHalfTyped(s swap) bool {
	typing := b.project.pass.Typing
	if typing == nil || typing.Path != b.Path || !s.span.Touches(cursorOf(typing)) {
		return false
	}
	typed := b.file.Text[s.span.Start:typing.Cursor]
	if strings.HasPrefix(s.old, s.now) || strings.HasSuffix(typed, "_") {
		return true // the old name is being erased, or a word is to follow
	}
	core := rule{from: lowers(partsOf(s.old)), to: partsOf(s.now)}
	if len(core.from) == 0 || len(core.to) == 0 {
		return true
	}
	core = core.core()
	old, now := core.from[len(core.from)-1], core.to[len(core.to)-1].lower
	if arePaired(old, now) || isDigit(old[0]) && isDigit(now[0]) && len(old) == len(now) {
		return false
	}
	if len(now) < 3 && len(now) < len(old) && !b.names().has(s.now) {
		return true
	}
	if len(core.to) > 1 && b.isKnownName(style{first: true, rest: true}.write(core.to), s.now) {
		return false
	}
	words, parts := b.vocabulary(s.span)
	beginsWord := func(word string) bool { return len(word) > len(now) && strings.HasPrefix(word, now) }
	beginsOther := func(word string) bool { return beginsWord(word) && !isInflectionOf(word, now) }
	beginsKin := slices.ContainsFunc(partnersOf(old), beginsWord) || beginsWord(old)
	if !parts[now] && (beginsKin || anyKey(parts, beginsOther)) {
		return true
	}
	if typing.Finished {
		return false
	}
	// The invoker doubts that the edit is finished. The name is whole all the same if the file has it and no longer one.
	name := strings.Join(lowers(core.to), "")
	return !words[name] || anyKey(words, func(word string) bool { return word != name && strings.HasPrefix(word, name) })
}

// isKnownName reports whether another file has a name in some spelling. Several words seldom make one by chance.
func (b *block) isKnownName(spellings ...string) bool {
	return slices.ContainsFunc(spellings, func(name string) bool { return b.project.hasElsewhere(name, b.Path) })
}

func (index *fileIndex) has(name string) bool {
	return index.members[name] || len(index.named[name]) > 1
}

// isInflectionOf reports whether a word is another with an ending, as orders and ordered are.
func isInflectionOf(word, stem string) bool {
	return word == plural(stem) || slices.Contains([]string{"d", "ed", "ing", "r", "er"}, strings.TrimPrefix(word, stem))
}

// vocabulary returns the words of the file but for one span, in lower case and with no separator, and their parts.
func (b *block) vocabulary(except text.Span) (words, parts map[string]bool) {
	words, parts = map[string]bool{}, map[string]bool{}
	for _, piece := range []string{b.file.Text[:except.Start], b.file.Text[except.End:]} {
		for word := range text.Words(piece) {
			lower := lowers(partsOf(word))
			words[strings.Join(lower, "")] = true
			for _, part := range lower {
				parts[part] = true
			}
		}
	}
	return words, parts
}

func anyKey(set map[string]bool, test func(string) bool) bool {
	for word := range set {
		if test(word) {
			return true
		}
	}
	return false
}

func cursorOf(typing *sdk.PartialEdit) text.Span {
	return text.Span{Start: typing.Cursor, End: typing.Cursor}
}
