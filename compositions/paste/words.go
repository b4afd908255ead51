package paste

import (
	"slices"
	"strings"
)

// This file holds what is known of the English words that names are made of.

// A pair is two words of which one is often put for the other.
type pair [2]string

func pairsOf(list string) []pair {
	var pairs []pair
	for field := range strings.FieldsSeq(list) {
		first, second, _ := strings.Cut(field, "/")
		pairs = append(pairs, pair{first, second})
	}
	return pairs
}

// families are pairs that change together: where x becomes y, width becomes height.
var families = [][]pair{
	pairsOf(`x/y dx/dy cx/cy width/height w/h left/top right/bottom horizontal/vertical horizontally/vertically
		col/row cols/rows column/row columns/rows wide/tall`),
	pairsOf(`min/max minimum/maximum lower/upper lowest/highest smallest/largest`),
	pairsOf(`first/last head/tail front/back`),
	pairsOf(`prev/next previous/next backward/forward`),
	pairsOf(`read/write reader/writer readable/writable`),
	pairsOf(`encode/decode encoder/decoder marshal/unmarshal serialize/deserialize`),
}

// opposites are the other pairs.
var opposites = pairsOf(`x/z y/z left/right top/bottom up/down start/end begin/end start/stop open/close add/remove
	push/pop enable/disable show/hide lock/unlock input/output source/target src/dst src/dest old/new before/after
	true/false increment/decrement encrypt/decrypt ping/pong request/response req/res stdout/stderr enter/leave
	floor/ceil asc/desc ascending/descending inner/outer lat/lng lat/lon latitude/longitude key/value keys/values
	subscribe/unsubscribe connect/disconnect attach/detach low/high width/depth height/depth`)

// turned returns p with word first, and whether it has that word.
func (p pair) turned(word string) (pair, bool) {
	if p[1] == word {
		return pair{p[1], p[0]}, true
	}
	return p, p[0] == word
}

func arePaired(a, b string) bool {
	has := func(pairs []pair) bool {
		return slices.Contains(pairs, pair{a, b}) || slices.Contains(pairs, pair{b, a})
	}
	return has(opposites) || slices.ContainsFunc(families, has)
}

// companions returns the other changes that go with that of one word to another.
func companions(from, to string) []pair {
	var found []pair
	for _, family := range families {
		forward, backward := slices.Contains(family, pair{from, to}), slices.Contains(family, pair{to, from})
		for _, p := range family {
			if backward {
				p = pair{p[1], p[0]}
			}
			if (forward || backward) && p[0] != from {
				found = append(found, p)
			}
		}
	}
	return found
}

// partnersOf returns the words that are paired with one.
func partnersOf(word string) []string {
	var partners []string
	for _, p := range slices.Concat(slices.Concat(families...), opposites) {
		if p, has := p.turned(word); has {
			partners = append(partners, p[1])
		}
	}
	return partners
}

// functionWords mean little by themselves. In a sentence they are no mention of a name.
var functionWords = strings.Fields(`a an the and or not no of to from in into on off at by for with without as if
	then else when while is are was be been has have had do does can will should must it its this that these all any
	some each`)

func isFunctionWord(word string) bool { return slices.Contains(functionWords, word) }

var irregularPlurals = pairsOf(`child/children person/people index/indices vertex/vertices matrix/matrices leaf/leaves
	half/halves axis/axes status/statuses alias/aliases data/data metadata/metadata`)

// plural returns the plural of a noun, which is also the third person of a verb.
func plural(word string) string {
	if i := slices.IndexFunc(irregularPlurals, func(p pair) bool { return p[0] == word }); i >= 0 {
		return irregularPlurals[i][1]
	}
	for _, hiss := range []string{"ss", "us", "x", "z", "ch", "sh"} {
		if strings.HasSuffix(word, hiss) {
			return word + "es"
		}
	}
	if stem, ok := strings.CutSuffix(word, "y"); ok && stem != "" && !isVowel(stem[len(stem)-1]) {
		return stem + "ies"
	}
	if strings.HasSuffix(word, "s") {
		return word
	}
	return word + "s"
}

// singular returns the word that another is the plural of, if it is one.
func singular(word string) (string, bool) {
	if i := slices.IndexFunc(irregularPlurals, func(p pair) bool { return p[1] == word }); i >= 0 {
		return irregularPlurals[i][0], true
	}
	var stems []string
	if stem, ok := strings.CutSuffix(word, "ies"); ok {
		stems = append(stems, stem+"y")
	}
	// Of boxes and sizes, only the first loses two letters.
	if stem, ok := strings.CutSuffix(word, "es"); ok && !strings.HasSuffix(stem, "z") && !strings.HasSuffix(stem, "ach") {
		stems = append(stems, stem)
	}
	for _, stem := range append(stems, strings.TrimSuffix(word, "s")) {
		if stem != word && len(stem) > 2 && plural(stem) == word && !strings.HasSuffix(word, "us") {
			return stem, true
		}
	}
	return "", false
}

// inflections returns a change of word in the other forms that can be made soundly for both words.
func inflections(from, to string) []pair {
	if len(from) < 3 || len(to) < 2 || isDigit(from[0]) || isDigit(to[0]) || isFunctionWord(from) {
		return nil
	}
	oneFrom, fromIsPlural := singular(from)
	oneTo, toIsPlural := singular(to)
	switch {
	case fromIsPlural && toIsPlural:
		return []pair{{oneFrom, oneTo}}
	case fromIsPlural || toIsPlural:
		return nil
	}
	forms := []pair{{plural(from), plural(to)}}
	fromStem, fromIsRegular := verbStem(from)
	toStem, toIsRegular := verbStem(to)
	if fromIsRegular && toIsRegular {
		forms = append(forms, pair{fromStem + "ed", toStem + "ed"}, pair{fromStem + "ing", toStem + "ing"})
	}
	return forms
}

var irregularVerbs = strings.Fields(`write hide take make give leave freeze send find bind build hold spend`)

// verbStem returns what -ed and -ing are added to, unless the word is irregular or may double its last letter.
func verbStem(word string) (string, bool) {
	if slices.Contains(irregularVerbs, word) || len(word) < 3 {
		return "", false
	}
	if stem, ok := strings.CutSuffix(word, "e"); ok {
		return stem, true
	}
	return word, !isVowel(word[len(word)-1]) && !isVowel(word[len(word)-2]) && word[len(word)-1] != 'y'
}

func isVowel(letter byte) bool { return strings.IndexByte("aeiou", letter) >= 0 }

// article returns a or an for a word, and false where its spelling does not tell, as for user and update.
func article(word string) (string, bool) {
	switch word = strings.ToLower(word); {
	case strings.HasPrefix(word, "use") || strings.HasPrefix(word, "uni"):
		return "a", true
	case len(word) < 3 || word[0] == 'u' || strings.HasPrefix(word, "ho"):
		return "", false
	case isVowel(word[0]):
		return "an", true
	}
	return "a", true
}
