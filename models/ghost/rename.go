package ghost

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	pairedLines   = 8  // how many lines above the cursor can tell which names differ
	maxLineTokens = 60 // how much of a line is compared
)

// A namePair says that where a source has one word, the cursor's surroundings have another.
type namePair struct{ source, here symbolID }

// A renaming lists pairs, the most telling first. A word that is paired with itself is known to stay.
type renaming []namePair

// pairLines compares two runs of tokens from their starts and from their ends, for as long as they have the same
// shape, and adds the words that stand in each other's place. It reports whether the runs are much alike.
func (k *corpus) pairLines(source, here []symbolID, names *renaming) bool {
	shorter := min(len(source), len(here))
	equal, paired := 0, 0
	var found renaming
	pair := func(a, b symbolID) bool {
		bothWords := k.symbols[a].isWord && k.symbols[b].isWord
		if a != b && !bothWords {
			return false
		}
		if a == b {
			equal++
		}
		if bothWords {
			found = append(found, namePair{a, b})
		}
		paired++
		return true
	}
	for i := 1; i <= shorter; i++ {
		if !pair(source[len(source)-i], here[len(here)-i]) {
			break
		}
	}
	for i := 0; paired < shorter; i++ {
		if !pair(source[i], here[i]) {
			break
		}
	}
	// Any two runs of words have the same shape, as in prose.
	if 3*equal < paired {
		return false
	}
	*names = append(*names, found...)
	return 2*paired >= shorter
}

// renamingAt returns how the names before a position of the corpus differ from those at the end of the context.
func (k *corpus) renamingAt(position int, context []symbolID) renaming {
	var names renaming
	source := k.ids[:position]
	unlike := 0
	for line := 0; line < pairedLines && unlike < 2; line++ {
		sourceLine, contextLine := lastLine(source), lastLine(context)
		if !k.pairLines(sourceLine, contextLine, &names) {
			unlike++
		}
		source, context = source[:len(source)-len(sourceLine)], context[:len(context)-len(contextLine)]
		if !endsWithBreak(source) || !endsWithBreak(context) {
			break
		}
		source, context = source[:len(source)-1], context[:len(context)-1]
	}
	for _, edit := range k.renamings {
		if edit.positions.Has(position) {
			names = append(names, edit.names...)
		}
	}
	return names
}

func endsWithBreak(ids []symbolID) bool { return len(ids) > 0 && ids[len(ids)-1] == lineBreakID }

func lastLine(ids []symbolID) []symbolID {
	start := len(ids)
	for start > max(0, len(ids)-maxLineTokens) && ids[start-1] != lineBreakID && ids[start-1] != boundary {
		start--
	}
	return ids[start:]
}

// carry returns the word that stands here for a word of the source. It may be made of parts: if the source has
// getWidth where the context has getHeight, then MAX_WIDTH becomes MAX_HEIGHT. Such a word may exist nowhere.
func (k *corpus) carry(word symbolID, names renaming) (carried string, fromParts bool) {
	if i := slices.IndexFunc(names, func(p namePair) bool { return p.source == word }); i >= 0 {
		return k.symbols[names[i].here].text, false
	}
	name := k.symbols[word].text
	for _, pair := range names {
		if pair.source == pair.here {
			continue
		}
		from, to := differingParts(k.symbols[pair.source].text, k.symbols[pair.here].text)
		if replaced, ok := replaceParts(name, from, to); ok {
			return replaced, true
		}
	}
	return name, false
}

// differingParts returns the parts in which two names differ, in lower case. Where one name only has more parts than
// the other, a part that they share is included, to say where the others go.
func differingParts(a, b string) (from, to []string) {
	from, to = text.LowerParts(a), text.LowerParts(b)
	for len(from) > 1 && len(to) > 1 && from[0] == to[0] {
		from, to = from[1:], to[1:]
	}
	for len(from) > 1 && len(to) > 1 && from[len(from)-1] == to[len(to)-1] {
		from, to = from[:len(from)-1], to[:len(to)-1]
	}
	return from, to
}

// replaceParts replaces a run of a name's parts, and spells the new ones in the name's own style.
func replaceParts(name string, from, to []string) (string, bool) {
	if len(from) == 0 || len(to) == 0 || !strings.Contains(strings.ToLower(name), from[0]) {
		return "", false
	}
	spans, parts := slices.Collect(text.Parts(name)), text.LowerParts(name)
	for first := 0; first+len(from) <= len(parts); first++ {
		if !slices.Equal(parts[first:first+len(from)], from) {
			continue
		}
		old := spans[first].Join(spans[first+len(from)-1])
		return name[:old.Start] + spellLike(name, old.In(name), to) + name[old.End:], true
	}
	return "", false
}

// spellLike joins parts so that they can take the place of old in name.
func spellLike(name, old string, parts []string) string {
	switch {
	case name == strings.ToUpper(name):
		return strings.ToUpper(strings.Join(parts, "_"))
	case name == strings.ToLower(name) && strings.Contains(strings.Trim(name, "_"), "_"):
		return strings.Join(parts, "_")
	}
	var spelled strings.Builder
	oldFirst, _ := utf8.DecodeRuneInString(old)
	for i, part := range parts {
		first, size := utf8.DecodeRuneInString(part)
		if i > 0 || unicode.IsUpper(oldFirst) {
			first = unicode.ToUpper(first)
		}
		spelled.WriteRune(first)
		spelled.WriteString(part[size:])
	}
	return spelled.String()
}
