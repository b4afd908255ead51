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
	maxNovel = 96
	// A draft that is this much less likely than a finished text is given up.
	hopeless = 1e-3
	maxAhead = 14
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

// A search keeps, for each length, the likeliest few drafts.
type search struct {
	*Source
	width int
	floor float64
	open  []branch          // those that wait for the decoder
	taken map[int][]float64 // the chances of those that it has been asked about, by their length
	found []Text
}

// Search returns up to width texts that differ from the old one and are at least floor likely, the likeliest first.
func (s *Source) Search(ctx context.Context, decode Decoder, width int, floor float64) ([]Text, error) {
	h := &search{Source: s, width: width, floor: floor, taken: map[int][]float64{}}
	for h.open = []branch{{draft: s.newDraft(), above: s.above, chance: 1}}; len(h.open) > 0; {
		var beam []branch
		var chains [][]draft
		var rows []byte
		slices.SortStableFunc(h.open, func(a, b branch) int { return cmp.Compare(b.chance, a.chance) })
		for ; len(h.open) > 0 && len(beam) <= width; h.open = h.open[1:] {
			if b := h.open[0]; h.admit(len(b.written), b.chance) {
				beam, chains = append(beam, b), append(chains, s.ahead(b.draft, min(int(24*math.Sqrt(b.chance)), maxAhead)))
				for _, d := range chains[len(chains)-1] {
					rows = s.appendStep(rows, &d)
				}
			}
		}
		out, err := decode(rows)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for i, b := range beam {
			h.follow(b, chains[i][1:], out)
			out = out[len(chains[i])*StepOutputs:]
		}
	}
	return h.found, nil
}

// hopeful reports whether a draft is among the likeliest of its length. One more than width is, since one may be the old text.
func (h *search) hopeful(length int, chance float64) bool {
	better := 0
	for _, other := range h.taken[length] {
		better += flag(other >= chance)
	}
	return chance >= h.floor && better <= h.width && length <= len(h.old)+maxNovel
}

func (h *search) admit(length int, chance float64) bool {
	if !h.hopeful(length, chance) {
		return false
	}
	h.taken[length] = append(h.taken[length], chance)
	return true
}

// ahead returns a draft, and what it becomes if it goes on copying. One call of the decoder for many steps costs little more than for one.
func (s *Source) ahead(d draft, n int) []draft {
	chain := []draft{d}
	for range n {
		word := d.facing()[0]
		if next := slices.IndexFunc(s.tokens, func(k token) bool { return k.before == d.anchor && k.role != inRemoved }); d.strayed > 0 && next > 0 {
			word = s.tokens[next].text
		}
		if word == end {
			break
		}
		d = s.with(d, word)
		chain = append(chain, d)
	}
	return chain
}

// follow takes a branch along the drafts ahead of it while they are likely, and notes where else it could go.
func (h *search) follow(b branch, ahead []draft, out []float32) {
	h.space(&b, out[outGap:])
	var moves []Text
	for _, next := range h.nextWords(out) {
		word, chance := next.Text, next.Chance
		if _, goesOn := continuation(word); goesOn && !endsInName(b.last) {
			continue
		}
		if chance *= b.chance; word != end && h.hopeful(len(b.written)+1, chance) {
			moves = append(moves, Text{word, chance})
		} else if word == end && chance >= h.floor && b.last == lineEnd && !slices.Equal(b.written, h.old) {
			h.found = best(append(h.found, Text{b.text, chance}), h.width)
			h.floor = max(h.floor, h.found[0].Chance*hopeless, h.found[len(h.found)-1].Chance*float64(flag(len(h.found) == h.width)))
		}
	}
	for _, m := range best(moves, h.width+1) {
		if len(ahead) == 0 || ahead[0].last != m.Text {
			h.open = append(h.open, branch{h.with(b.draft, m.Text), b.text, b.above, m.Chance})
		} else if h.admit(len(b.written)+1, m.Chance) {
			h.follow(branch{ahead[0], b.text, b.above, m.Chance}, ahead[1:], out[StepOutputs:])
		}
	}
}

func best(all []Text, n int) []Text {
	slices.SortStableFunc(all, func(a, b Text) int { return cmp.Compare(b.Chance, a.Chance) })
	return head(all, n)
}

// space adds the last token of a branch to its text, after the likeliest white space.
func (s *Source) space(b *branch, chances []float32) {
	if len(b.written) == 0 {
		return
	}
	if letters, goesOn := continuation(b.last); goesOn {
		b.text += letters
		return
	}
	first := b.text == "" || strings.HasSuffix(b.text, lineEnd)
	votes, chosen := map[string]float32{}, ""
	for gap := 0; gap < gaps && b.last != lineEnd; gap++ {
		if space, possible := s.spaceOf(gap, b.places[len(b.places)-1], first, b.above); possible {
			if votes[space] += chances[gap]; votes[space] > votes[chosen] {
				chosen = space
			}
		}
	}
	if first && b.last != lineEnd {
		b.above = chosen
	} else if chosen == "" && !first && b.last != lineEnd && readAsOne(b.written[len(b.written)-2], b.last) {
		chosen = " "
	}
	b.text += chosen + b.last
}

func readAsOne(piece, next string) bool {
	letters, _ := continuation(piece)
	return len(text.LexAll(letters+next)) == 1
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
		sum += math.Log(max(s.chanceOf(word, out[i*StepOutputs:]), 1e-12))
	}
	return math.Exp(sum), nil
}
