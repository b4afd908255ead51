package twin

import (
	"hash/maphash"
	"math/bits"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	// Two lines that are less alike than this do not stand for each other.
	leastLineLikeness = 0.45
	// Their names stand for each other only from this likeness on.
	leastForNames = 0.6
	// The likeness of two lines is made of that of their words and that of all their tokens.
	wordShare, tokenShare = 0.6, 0.4
)

// A pair is an edited function, as it was, lined up with another.
type pair struct {
	*example
	twin    *function
	kinship kinship
	// partner has for each line of the example the number of the twin's line that stands for it, or -1.
	partner []int
	// alike has for each line of the example how like its partner it is, from 0 to 1.
	alike []float64
	// names are the twin's words for the example's, where they are known.
	names map[string]string
	// stems are the parts in which the names of the two functions differ, and those of their types.
	stems []stem
}

// A stem says that some parts of the example's names are others in the twin's.
type stem struct{ from, to []string }

func newPair(x *example, twin *function, kin kinship) *pair {
	p := &pair{example: x, twin: twin, kinship: kin, names: map[string]string{}}
	p.nameByHeaders()
	p.align()
	if p.nameByLines() {
		p.align()
	}
	return p
}

// nameByHeaders learns the names of the functions, their types, receivers and parameters.
func (p *pair) nameByHeaders() {
	own, other := p.decl, p.twin.decl
	for _, names := range [][2]string{{own.Name, other.Name}, {own.Owner, other.Owner}} {
		from, to := text.DifferingParts(text.LowerParts(names[0]), text.LowerParts(names[1]))
		if len(from) > 0 && len(to) > 0 {
			p.stems = append(p.stems, stem{from, to})
		}
	}
	learn := func(from, to string) {
		if text.IsName(from) && text.IsName(to) && to != "_" {
			p.names[from] = to
		}
	}
	learn(own.Owner, other.Owner)
	learn(p.receiver(), p.twin.receiver())
	has := func(d *sdk.Decl, name string) bool {
		return slices.ContainsFunc(d.Params, func(param sdk.Param) bool { return param.Name == name })
	}
	for i, param := range own.Params {
		if has(other, param.Name) {
			learn(param.Name, param.Name)
			continue
		}
		if i >= len(other.Params) || has(own, other.Params[i].Name) || p.Span.Contains(param.Span) {
			continue
		}
		// The parameters of opposites differ in number: get(key) and set(name, value).
		sameType := param.Type.In(p.file.Text) == other.Params[i].Type.In(p.twin.file.Text)
		if sameType || len(own.Params) == len(other.Params) && p.kinship != opposite {
			learn(param.Name, other.Params[i].Name)
		}
	}
}

// respelt returns a word with the twin's stems.
func (p *pair) respelt(word string) string {
	if len(word) == 1 && !text.IsWord(word) {
		return word
	}
	for _, s := range p.stems {
		if other := text.Respell(word, s.from, s.to); other != word {
			return other
		}
	}
	return word
}

// translated returns tokens of the example in the twin's names, as far as those are among some words.
func (p *pair) translated(tokens []string, twinWords map[string]bool) []string {
	tokens = slices.Clone(tokens)
	for i, token := range tokens {
		if name, known := p.names[token]; known {
			tokens[i] = name
		} else if other := p.respelt(token); twinWords[other] {
			tokens[i] = other
		}
	}
	return tokens
}

func onlyWords(tokens []string) []string {
	return slices.DeleteFunc(slices.Clone(tokens), func(token string) bool { return !text.IsWord(token) })
}

// A phrase is a line as it is compared.
type phrase struct {
	tokens, words []string
	// sketch has one bit for each word, by its hash. Two phrases that share no bit share no word.
	sketch uint64
}

var sketchSeed = maphash.MakeSeed()

func phraseOf(tokens []string) phrase {
	p := phrase{tokens: tokens, words: onlyWords(tokens)}
	for _, word := range p.words {
		p.sketch |= 1 << (maphash.String(sketchSeed, word) % 64)
	}
	return p
}

// likeness goes mostly by words, since all lines share their punctuation.
func (a phrase) likeness(b phrase) float64 {
	if slices.Equal(a.tokens, b.tokens) {
		return 1
	}
	if a.sketch&b.sketch == 0 {
		return 0
	}
	byWords := text.Likeness(a.words, b.words)
	if byWords == 0 || len(a.words) == 0 {
		return 0
	}
	return wordShare*byWords + tokenShare*text.Likeness(a.tokens, b.tokens)
}

// mostLikeness is never less than likeness, and compares no texts.
func (a phrase) mostLikeness(b phrase) float64 {
	if len(a.words)+len(b.words) == 0 {
		return 1
	}
	// Each bit that only one has stands for at least one word that only it has.
	words := min(len(a.words)-bits.OnesCount64(a.sketch&^b.sketch), len(b.words)-bits.OnesCount64(b.sketch&^a.sketch))
	tokens := min(len(a.tokens), len(b.tokens))
	const roundingError = 1e-9
	byWords := 2 * float64(words) / float64(len(a.words)+len(b.words))
	byTokens := 2 * float64(tokens) / float64(len(a.tokens)+len(b.tokens))
	return wordShare*byWords + tokenShare*byTokens + roundingError
}

// weight says how much a line tells of a function. A lone bracket tells little.
func weight(l line) float64 { return min(float64(len(onlyWords(l.tokens))), 6) + 0.3 }

// align pairs the lines, in their order, so that the weighted sum of their likenesses is greatest.
func (p *pair) align() {
	likeness := p.likenesses()
	rows, columns := len(p.lines), len(p.twin.lines)
	best := make([][]float64, rows+1)
	best[rows] = make([]float64, columns+1)
	for i := rows - 1; i >= 0; i-- {
		best[i] = make([]float64, columns+1)
		lineWeight := weight(p.lines[i])
		for j := columns - 1; j >= 0; j-- {
			best[i][j] = max(best[i+1][j], best[i][j+1], best[i+1][j+1]+likeness[i][j]*lineWeight)
		}
	}
	p.partner = slices.Repeat([]int{-1}, rows)
	p.alike = make([]float64, rows)
	for i, j := 0, 0; i < rows && j < columns; {
		switch {
		case likeness[i][j] > 0 && best[i][j] <= best[i+1][j+1]+likeness[i][j]*weight(p.lines[i])+1e-9:
			p.partner[i] = j
			p.alike[i] = likeness[i][j]
			i++
			j++
		case best[i+1][j] >= best[i][j+1]:
			i++
		default:
			j++
		}
	}
}

// likenesses compares each line of the example with each of the twin. Lines that cannot be partners get 0.
func (p *pair) likenesses() [][]float64 {
	twinWords := p.twin.words()
	phrases := make([]phrase, len(p.twin.lines))
	for j, l := range p.twin.lines {
		phrases[j] = phraseOf(l.tokens)
	}
	all := make([][]float64, len(p.lines))
	for i, l := range p.lines {
		own := phraseOf(p.translated(l.tokens, twinWords))
		all[i] = make([]float64, len(phrases))
		for j, other := range phrases {
			if l.inHeader != p.twin.lines[j].inHeader || own.mostLikeness(other) < leastLineLikeness {
				continue
			}
			if like := own.likeness(other); like >= leastLineLikeness {
				all[i][j] = like
			}
		}
	}
	return all
}

// nameByLines learns the names that stand in each other's place in partner lines. One that also stands for itself,
// or for a third, is left as it is. It reports whether it has learnt any.
func (p *pair) nameByLines() (learnt bool) {
	seen := map[string][]string{}
	for i, j := range p.partner {
		if p.alike[i] < leastForNames || p.lines[i].inHeader {
			continue
		}
		own, other := p.lines[i].tokens, p.twin.lines[j].tokens
		for k, at := range tokenPartners(own, other) {
			if at >= 0 && p.isName(own[k]) && p.isName(other[at]) {
				seen[own[k]] = appendNew(seen[own[k]], other[at])
			}
		}
	}
	for name, others := range seen {
		if _, known := p.names[name]; known {
			continue
		}
		if len(others) == 1 {
			p.names[name] = others[0]
			learnt = learnt || others[0] != name
		} else if slices.Contains(others, name) {
			p.names[name] = name
		}
	}
	return learnt
}

func (p *pair) isName(token string) bool {
	return text.IsName(token) && !p.file.Language.IsKeyword(token)
}

// tokenPartners returns for each of some tokens the index of the other that is equal to it or stands in its place,
// or -1.
func tokenPartners(own, other []string) []int {
	partners := make([]int, len(own))
	shift, next := 0, 0
	for _, h := range append(text.Diff(own, other), text.Hunk{Old: text.Span{Start: len(own), End: len(own)}}) {
		for ; next < h.Old.End; next++ {
			partners[next] = next + shift
			if next >= h.Old.Start && h.Old.Len() != h.New.Len() {
				partners[next] = -1
			}
		}
		shift += h.New.Len() - h.Old.Len()
	}
	return partners
}

// likeness returns the share of the two bodies that is common to both, from 0 to 1.
func (p *pair) likeness() float64 {
	var common, all float64
	for i, l := range p.lines {
		if !l.inHeader {
			common += 2 * p.alike[i] * weight(l)
			all += weight(l)
		}
	}
	for _, l := range p.twin.lines[p.twin.firstOfBody():] {
		all += weight(l)
	}
	return min(1, common/max(all, 1))
}

// agreement returns how well the lines from one on, in some direction, go on matching those of the twin from
// another, from 0 to 1. The start and the end of a body count as a match.
func (p *pair) agreement(own, other, step int) float64 {
	const enough = 6.0
	sum := 0.0
	for ; sum < enough; own, other = own+step, other+step {
		ownEnds := own < 0 || own >= len(p.lines) || p.lines[own].inHeader && p.Span.Start >= p.bodyStart
		otherEnds := other < 0 || other >= len(p.twin.lines) || p.twin.lines[other].inHeader
		if ownEnds && otherEnds {
			return 1
		}
		if ownEnds || p.partner[own] != other {
			break
		}
		sum += p.alike[own] * weight(p.lines[own])
	}
	return min(1, sum/enough)
}
