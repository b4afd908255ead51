package draft

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	// maxNovel is how many tokens longer than the old lines a text may be.
	maxNovel = 80
	// A draft that is this much less likely than a finished text is given up.
	hopeless = 1e-3
)

// A Decoder returns [StepOutputs] chances for each step of one source.
type Decoder func(steps []byte) ([]float32, error)

// A Text is a new text for the lines of a task, with LF at each line's end.
type Text struct {
	Text   string
	Chance float64
}

// A branch is a draft in the beam. Its text lacks the last token, whose gap comes with the next step.
type branch struct {
	draft
	text, above string
	chance      float64
}

// Search returns up to width texts that differ from the old one and are at least floor likely, the likeliest first.
func (s *Source) Search(ctx context.Context, decode Decoder, width int, floor float64) ([]Text, error) {
	type move struct {
		from   int
		word   string
		chance float64
	}
	var found []Text
	beam := []branch{{draft: s.newDraft(), above: s.above, chance: 1}}
	for len(beam) > 0 && len(beam[0].written) <= len(s.old)+maxNovel {
		var rows []byte
		for i := range beam {
			rows = s.appendStep(rows, &beam[i].draft)
		}
		out, err := decode(rows)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		var moves []move
		for i := range beam {
			b, chances := &beam[i], out[i*StepOutputs:][:StepOutputs]
			s.space(b, chances[SourceTokens+Vocabulary:])
			s.eachWord(chances, func(word string, chance float64) {
				switch chance *= b.chance; {
				case chance < floor:
				case word != end:
					moves = append(moves, move{i, word, chance})
				case b.last == lineEnd && !slices.Equal(b.written, s.old):
					found = append(found, Text{b.text, chance})
				}
			})
		}
		slices.SortStableFunc(found, func(a, b Text) int { return cmp.Compare(b.Chance, a.Chance) })
		if found = head(found, width); len(found) > 0 {
			floor = max(floor, found[0].Chance*hopeless, found[len(found)-1].Chance*float64(flag(len(found) == width)))
		}
		slices.SortStableFunc(moves, func(a, b move) int { return cmp.Compare(b.chance, a.chance) })
		var next []branch
		for _, m := range head(moves, width+1) { // one may be the old text
			if from := beam[m.from]; m.chance >= floor {
				next = append(next, branch{s.with(from.draft, m.word), from.text, from.above, m.chance})
			}
		}
		beam = next
	}
	return found, nil
}

// eachWord sums the chances of copying a word from anywhere and of writing it.
func (s *Source) eachWord(chances []float32, take func(word string, chance float64)) {
	var copied [SourceTokens]float64
	for i, first := range s.words {
		copied[first] += float64(chances[i])
	}
	for id, word := range Words() {
		if chance := float64(chances[SourceTokens+id]); chance > 1e-5 && word != "" && word != start {
			if at, has := s.word[word]; has {
				copied[at] += chance
			} else {
				take(word, chance)
			}
		}
	}
	for i, chance := range copied[1:len(s.tokens)] {
		if chance > 1e-5 {
			take(s.tokens[i+1].text, chance)
		}
	}
}

// space adds the last token of a branch to its text, after the likeliest white space.
func (s *Source) space(b *branch, chances []float32) {
	if len(b.written) == 0 {
		return
	}
	first := b.text == "" || strings.HasSuffix(b.text, lineEnd)
	votes, best := map[string]float32{}, ""
	for gap := 0; gap < gaps && b.last != lineEnd; gap++ {
		if space, possible := s.spaceOf(gap, b.places[len(b.places)-1], first, b.above); possible {
			if votes[space] += chances[gap]; votes[space] > votes[best] {
				best = space
			}
		}
	}
	if first && b.last != lineEnd {
		b.above = best
	} else if best == "" && !first && b.last != lineEnd && len(text.LexAll(b.written[len(b.written)-2]+b.last)) == 1 {
		best = " " // or the two would read as one
	}
	b.text += best + b.last
}

// Chance returns how likely the network is to write a given text. A token that it cannot write counts as one of all such.
func (s *Source) Chance(decode Decoder, now string) (float64, error) {
	var rows []byte
	tokens := append(texts(lex(now, s.above, s.unit, absent)), end)
	if len(tokens) > len(s.old)+4*maxNovel {
		return 0, nil
	}
	d := s.newDraft()
	for _, word := range tokens {
		rows, d = s.appendStep(rows, &d), s.with(d, word)
	}
	out, err := decode(rows)
	if err != nil {
		return 0, err
	}
	sum := 0.0
	for i, word := range tokens {
		chances, chance := out[i*StepOutputs:], 0.0
		first, has := s.word[word]
		if id, known := vocabulary()[word]; known || !has {
			chance = float64(chances[SourceTokens+id])
		}
		for at := first; has && at < len(s.words); at++ {
			chance += float64(chances[at]) * float64(flag(s.words[at] == first))
		}
		sum += math.Log(max(chance, 1e-12))
	}
	return math.Exp(sum), nil
}
