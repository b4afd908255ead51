package draft

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file cuts names into pieces, so that the network can spell a new name from the parts of others. The pieces of
// get_user are "get" and "·_user".

const (
	// joint begins each piece that goes on with a name.
	joint = "·"
	// A word with more parts than this is data, such as a key in Base64, and stays whole.
	maxParts = 8
)

// A style is one way to spell a part of a name.
type style struct {
	prefix string
	spell  func(string) string
}

// styles are those in which the network can copy a part.
var styles = [...]style{
	{"", strings.ToLower},
	{"", capitalize},
	{"", strings.ToUpper},
	{"_", strings.ToLower},
	{joint, capitalize},
	{joint, strings.ToUpper},
	{joint + "_", strings.ToLower},
	{joint + "_", capitalize},
	{joint + "_", strings.ToUpper},
}

func (s style) of(stem string) string { return s.prefix + s.spell(stem) }

func capitalize(stem string) string {
	_, size := utf8.DecodeRuneInString(stem)
	return strings.ToUpper(stem[:size]) + stem[size:]
}

// Pieces returns the pieces of a plain token.
func Pieces(word string) []string { return appendPieces(nil, word) }

func appendPieces(pieces []string, word string) []string {
	if isPlain(word) || !text.IsName(word) {
		return append(pieces, word)
	}
	first := len(pieces)
	prefix := ""
	at := 0
	for part := range text.Parts(word) {
		pieces = append(pieces, prefix+word[at:part.End])
		prefix = joint
		at = part.End
	}
	if at < len(word) {
		pieces = append(pieces, prefix+word[at:])
	}
	if len(pieces)-first > maxParts {
		return append(pieces[:first], word)
	}
	return pieces
}

// isPlain reports whether a word has only small ASCII letters, as most have.
func isPlain(word string) bool {
	for i := range len(word) {
		if word[i] < 'a' || word[i] > 'z' {
			return false
		}
	}
	return true
}

// continuation returns the letters of a piece that goes on with a name.
func continuation(piece string) (letters string, goesOn bool) {
	if letters, goesOn = strings.CutPrefix(piece, joint); letters == "" {
		return piece, false
	}
	return letters, goesOn
}

// stemOf returns what a piece has in common with its other spellings.
func stemOf(piece string) string {
	letters, _ := continuation(piece)
	if stem := strings.TrimLeft(letters, "_$"); hasStyles(stem) {
		return strings.ToLower(stem)
	}
	return piece
}

// hasStyles reports whether a stem can be spelt in several ways, which punctuation and numbers cannot.
func hasStyles(stem string) bool {
	first, _ := utf8.DecodeRuneInString(stem)
	return unicode.IsLetter(first) && stem != start && stem != end
}

// stylesOf returns the set of the styles that turn a stem into a piece.
func stylesOf(piece, stem string) (set int) {
	if !hasStyles(stem) {
		return 0
	}
	for i, s := range styles {
		if strings.HasPrefix(piece, s.prefix) && s.of(stem) == piece {
			set |= 1 << i
		}
	}
	return set
}

// shapeOf says how a piece is spelt.
func shapeOf(piece string) byte {
	letters, goesOn := continuation(piece)
	if !text.IsWord(letters) {
		return 0
	}
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(letters, "_$"))
	return 1 + bitsOf(
		unicode.IsUpper(first),
		strings.ContainsFunc(letters, unicode.IsLower),
		unicode.IsDigit(first),
		strings.HasPrefix(letters, "_"),
		goesOn,
	)
}

func bitsOf(flags ...bool) (set byte) {
	for i, isSet := range flags {
		set |= byte(flag(isSet)) << i
	}
	return set
}
