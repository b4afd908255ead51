package typist

import (
	"math/rand/v2"
	"strings"
	"unicode/utf8"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// maxBackspaces is the length in bytes of the longest text that anyone deletes key by key.
const maxBackspaces = 24

var closerOf = map[string]string{"(": ")", "[": "]", "{": "}", `"`: `"`, "'": "'", "`": "`"}

type keystroke struct {
	action      Action
	change      text.Change
	cursor      int
	pauseChance float64
	mistyped    bool
}

// A keyboard records the keystrokes that make pieces.
type keyboard struct {
	habits  Habits
	random  *rand.Rand
	cursor  int
	strokes []keystroke
}

func (k *keyboard) chance(p float64) bool { return k.random.Float64() < p }

func (k *keyboard) last() *keystroke { return &k.strokes[len(k.strokes)-1] }

// replace records a keystroke that puts s in the place of the next few bytes, and leaves the cursor after it.
func (k *keyboard) replace(action Action, length int, s string, pauseChance float64) {
	change := text.Change{Span: text.Span{Start: k.cursor, End: k.cursor + length}, Text: s}
	k.cursor += len(s)
	k.strokes = append(k.strokes, keystroke{action: action, change: change, cursor: k.cursor, pauseChance: pauseChance})
}

// insert records a key that types s, and to which the editor adds a text after the cursor.
func (k *keyboard) insert(s, added string) {
	k.replace(Key, 0, s, pauseInWord*k.habits.Pauses)
	k.last().change.Text += added
}

// pause sets the chance of a pause after the last keystroke.
func (k *keyboard) pause(chance float64) { k.last().pauseChance = chance * k.habits.Pauses }

func (k *keyboard) makePiece(p piece) {
	if p.deleted != "" && len(p.typed) > 0 && k.chance(k.habits.EditsWords) {
		kept := sharedStart(p.deleted, p.typed[0])
		k.cursor += kept
		p.deleted = p.deleted[kept:]
		if rest := p.typed[0][kept:]; rest != "" {
			p.typed = append([]string{rest}, p.typed[1:]...)
		} else {
			p.typed = p.typed[1:]
		}
	}
	if p.deleted != "" {
		k.erase(p.deleted)
	}

	// Nobody types a new line in front of an old one: the line is opened first, and then filled.
	if last := len(p.typed) - 1; p.atLineStart && last > 0 && isLineBreak(p.typed[last]) {
		indent, first := "", 0
		if text.Indent(p.typed[0]) == p.typed[0] {
			indent, first = p.typed[0], 1
		}
		k.insert(indent, p.typed[last])
		k.pause(pauseAtLineStart)
		p.typed = p.typed[first:last]
	}
	k.typeUnits(p.typed)
	k.pause(pauseBeforeMove)
}

// sharedStart returns the length of the start that a deleted text has in common with the word that replaces it.
func sharedStart(deleted, word string) int {
	length := 0
	for _, r := range word {
		if !text.IsWord(word) || !strings.HasPrefix(deleted[length:], string(r)) {
			break
		}
		length += utf8.RuneLen(r)
	}
	return length
}

// erase deletes s, which stands after the cursor.
func (k *keyboard) erase(s string) {
	if len(s) > maxBackspaces || isLineBreak(s) || !k.chance(k.habits.Backspaces) {
		k.replace(Delete, len(s), "", 0)
	} else {
		k.cursor += len(s)
		k.backspace(s)
	}
	k.pause(pauseAfterDelete)
}

// backspace deletes s, which stands before the cursor, key by key.
func (k *keyboard) backspace(s string) {
	for s != "" {
		_, size := utf8.DecodeLastRuneInString(s)
		s = s[:len(s)-size]
		k.cursor -= size
		k.replace(Delete, size, "", pauseInWord*k.habits.Pauses)
	}
}

func (k *keyboard) typeUnits(units []string) {
	added := make([]bool, len(units)) // the editor has inserted these already
	closer := -1                      // the unit that closes the previous one, if the editor added it
	for i, unit := range units {
		previousCloser := closer
		closer = -1
		switch {
		case added[i]:
			k.cursor += len(unit)
			k.replace(Move, 0, "", 0)
		case k.habits.SplitsBrackets && isLineBreak(unit) && previousCloser > i+1 && isLineBreak(units[previousCloser-1]):
			added[previousCloser-1] = true
			k.insert(unit, units[previousCloser-1])
		case isLineBreak(unit):
			k.insert(unit, "")
		case k.habits.ClosesBrackets && closerOf[unit] != "":
			if closer = closingUnit(units, added, i); closer < 0 {
				k.insert(unit, "")
				break
			}
			added[closer] = true
			k.insert(unit, units[closer])
		default:
			k.typeCharacters(unit)
		}
		if i+1 < len(units) {
			k.pause(pauseBetween(unit, units[i+1]))
		}
	}
}

// closingUnit returns the index of the unit that closes the bracket or quote at open, or -1. The pair must lie
// inside those that the editor has closed already, so that the added characters stand in the order of their use.
func closingUnit(units []string, added []bool, open int) int {
	opener, closer := units[open], closerOf[units[open]]
	depth := 0
	for i := open + 1; i < len(units) && !added[i]; i++ {
		switch {
		case units[i] == closer && depth == 0:
			return i
		case units[i] == closer:
			depth--
		case units[i] == opener:
			depth++
		case opener == closer && isLineBreak(units[i]):
			return -1
		}
	}
	return -1
}

func (k *keyboard) typeCharacters(unit string) {
	typoAt := -1
	if len(unit) > 2 && text.IsWord(unit) && k.chance(k.habits.Typos) {
		typoAt = k.random.IntN(len(unit))
	}
	for offset := 0; offset < len(unit); {
		_, size := utf8.DecodeRuneInString(unit[offset:])
		if offset == typoAt {
			k.mistype(unit[offset+size:])
		}
		k.insert(unit[offset:offset+size], "")
		offset += size
	}
}

// mistype hits a wrong key, types up to two characters of the rest of the word before noticing, and deletes it all.
func (k *keyboard) mistype(rest string) {
	following := []rune(rest)
	wrong := string(rune('a'+k.random.IntN(26))) + string(following[:min(len(following), k.random.IntN(3))])
	first := len(k.strokes)
	for _, r := range wrong {
		k.replace(Typo, 0, string(r), 0)
	}
	k.pause(pauseAfterTypo)
	k.backspace(wrong)
	for i := first; i < len(k.strokes)-1; i++ {
		k.strokes[i].mistyped = true
	}
}

func pauseBetween(unit, next string) float64 {
	switch {
	case isLineBreak(unit):
		return pauseAtLineStart
	case isLineBreak(next):
		return pauseAtLineEnd
	case text.IsBlank(unit):
		return pauseAfterSpace
	case strings.Contains("([{,:=", unit):
		return pauseAfterClause
	}
	return pauseAfterToken
}
