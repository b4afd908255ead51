package ghost

import (
	"math"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// localOrders are the lengths of the contexts whose continuations are counted in the corpus.
var localOrders = [...]int{1, 2, 3, 5}

const (
	voteWindow     = 5.0 // a position whose score is this far below the best has no vote
	voteSharpness  = 1.1
	carriedSources = 8   // how many of the best positions have their names compared with the context's
	nearness       = 150 // the distance in tokens at which a position counts half as much in the near votes
)

// evidence is what speaks for one token as the next.
type evidence struct {
	id     symbolID
	layout layout
	inFile bool // the layout is that of a place in the file

	vote, nearVote float32 // from aligned positions, by their scores
	score          float32 // the best of those positions' scores
	position       int     // where that is
	originScores   [originCount]float32
	carried        float32 // the best score of a position that has another name in its place
	carriers       []int   // all such positions
	fromParts      bool    // it is such a name with some parts replaced
	displaced      float32 // the best score of a position that has it, but whose names say that another belongs here
	kept           float32 // the same, where they say that it stays

	shape      int     // the longest run before one of those positions that has the context's shape
	lineShapes float32 // at how many of them that is the whole line so far

	local        [len(localOrders)]float32
	nearBigram   float32
	longest      int
	project      [len(projectOrders)]float32
	projectOrder int

	usage  float32 // for a word that fits the begun one: how much it is used, the nearer the more
	forced bool    // it is a candidate whatever the rest says
}

// totals are the sums over all tokens, by which evidence becomes shares.
type totals struct {
	evidence
	bestScore float32
	fitting   int // how many words fit the begun one
}

// evidenceFor returns the evidence for a token, or nil if the token cannot come next.
func (d *Draft) evidenceFor(id symbolID) *evidence {
	s := &d.corpus.symbols[id]
	if s.evidence == 0 {
		if id == boundary || !strings.HasPrefix(s.text, d.prefix) {
			return nil
		}
		d.evidence = append(d.evidence, evidence{id: id, layout: d.defaultLayout(id)})
		s.evidence = int32(len(d.evidence))
	}
	return &d.evidence[s.evidence-1]
}

// defaultLayout spaces a token that no source has shown after this context. What stands after the previous token where
// it was last used is the best guide.
func (d *Draft) defaultLayout(id symbolID) layout {
	k := d.corpus
	previous := int(k.symbols[d.history[len(d.history)-1]].previous)
	if k.symbols[id].isWord && previous > 0 && k.symbols[k.ids[previous+1]].isWord {
		return unspaced | k.layouts[previous+1]&spaced
	}
	if k.symbols[id].isWord && strings.Contains(",=:", k.symbols[d.history[len(d.history)-1]].text) {
		return unspaced | spaced
	}
	return unspaced
}

// gatherEvidence fills d.evidence for the next token, and returns its totals.
func (d *Draft) gatherEvidence() totals {
	for _, e := range d.evidence {
		d.corpus.symbols[e.id].evidence = 0
	}
	d.evidence = d.evidence[:0]

	d.countInProject()
	d.countInCorpus()
	bestScore := d.vote()
	d.addUnprompted()

	sum := totals{bestScore: bestScore}
	for i := range d.evidence {
		e := &d.evidence[i]
		sum.vote += e.vote
		sum.nearVote += e.nearVote
		sum.usage += e.usage
		sum.fitting += int(number(e.usage > 0))
		sum.nearBigram += e.nearBigram
		sum.lineShapes += e.lineShapes
		sum.shape = max(sum.shape, e.shape)
		sum.longest = max(sum.longest, e.longest)
		sum.projectOrder = max(sum.projectOrder, e.projectOrder)
		for order := range e.local {
			sum.local[order] += e.local[order]
		}
		for order := range e.project {
			sum.project[order] += e.project[order]
		}
	}
	return sum
}

func (d *Draft) countInProject() {
	size := samplesPerOrder
	if d.prefix != "" {
		size = prefixSamples
	}
	d.project.sample(size, func(order int, next token, weight float32) {
		if !strings.HasPrefix(next.text, d.prefix) {
			return
		}
		if e := d.evidenceFor(d.corpus.intern(next.text)); e != nil {
			e.project[order] += weight
			e.projectOrder = projectOrders[order]
			e.layout = next.layout
		}
	})
}

func (d *Draft) countInCorpus() {
	k := d.corpus
	for position, run := range d.alignment.exact {
		if run == 0 {
			continue
		}
		e := d.evidenceFor(k.ids[position])
		if e == nil {
			continue
		}
		for order, length := range localOrders {
			if int(run) >= length {
				e.local[order]++
			}
		}
		e.nearBigram += d.closeness(position)
		if int(run) > e.longest && int(run) >= min(e.projectOrder, 2) {
			e.layout, e.inFile = k.layouts[position], position < k.fileEnd
		}
		e.longest = max(e.longest, int(run))
	}
}

// closeness is about 1 for a position near the cursor or in a recent edit, and falls towards 0 with the distance.
func (d *Draft) closeness(position int) float32 {
	k := d.corpus
	if from := k.origins[position]; from != fromFile && from != fromElsewhere {
		return 1
	}
	return 0.02 + nearness/float32(nearness+k.distance(position))
}

// vote lets each well aligned position vote for its token, or for the name that stands here for it.
// It returns the best score.
func (d *Draft) vote() float32 {
	voters, best := d.voters()
	leading := d.leadingWords(voters)
	lineLength := len(lastLine(d.history))
	for _, position := range voters {
		id := d.corpus.ids[position]
		if slices.Contains(leading, position) {
			id = d.carryName(position)
		}
		if e := d.evidenceFor(id); e != nil {
			d.addVote(e, position, best)
			shape := d.shapeRun(position)
			e.shape = max(e.shape, shape)
			e.lineShapes += number(shape > lineLength)
		}
	}
	return best
}

// leadingWords returns the best few positions that have a word. Only they are worth the comparison of their names.
func (d *Draft) leadingWords(positions []int) []int {
	k := d.corpus
	strength := func(position int) float32 { return d.alignment.score(position) + d.closeness(position) }
	var leading []int
	for _, position := range positions {
		if !k.symbols[k.ids[position]].isWord {
			continue
		}
		at := len(leading)
		for at > 0 && strength(leading[at-1]) < strength(position) {
			at--
		}
		if at < carriedSources {
			leading = slices.Insert(leading, at, position)
			leading = leading[:min(len(leading), carriedSources)]
		}
	}
	return leading
}

func (d *Draft) addVote(e *evidence, position int, best float32) {
	k, score := d.corpus, d.alignment.score(position)
	weight := float32(math.Exp(float64(voteSharpness * min(score-best, voteWindow))))
	e.vote += weight
	e.nearVote += weight * d.closeness(position)
	e.originScores[k.origins[position]] = max(e.originScores[k.origins[position]], score)
	if score > e.score || score == e.score && k.distance(position) < k.distance(e.position) {
		e.score, e.position = score, position
		if d.sharesLayout(position) {
			e.layout, e.inFile = k.layouts[position], position < k.fileEnd
		}
	}
}

// shapeRun returns how many tokens before a position equal the end of the context, if all words count as equal.
func (d *Draft) shapeRun(position int) int {
	k := d.corpus
	run := 0
	for run < min(maxLineTokens, position, len(d.history)) {
		source, here := k.ids[position-1-run], d.history[len(d.history)-1-run]
		if source != here && (!k.symbols[source].isWord || !k.symbols[here].isWord) {
			break
		}
		run++
	}
	return run
}

// sharesLayout reports whether a position follows the kind of token that the context ends with. Only then does the
// white space before it belong here.
func (d *Draft) sharesLayout(position int) bool {
	k := d.corpus
	before, last := k.ids[position-1], d.history[len(d.history)-1]
	return before == last || k.symbols[before].isWord && k.symbols[last].isWord
}

// voters returns the positions whose score is near the best one, and that score. With a begun word, the best is that
// of a position whose token fits the word; better ones still vote, since their names may be carried into one that fits.
func (d *Draft) voters() (positions []int, bestScore float32) {
	k, scores := d.corpus, d.alignment.scores
	var best int32
	for position, score := range scores {
		if score > best && k.ids[position] != boundary && strings.HasPrefix(k.symbols[k.ids[position]].text, d.prefix) {
			best = score
		}
	}
	least := max(best-voteWindow*scoreUnit, best/2, matchBase)
	for position, score := range scores {
		if score >= least && k.ids[position] != boundary {
			positions = append(positions, position)
		}
	}
	return positions, float32(best) / scoreUnit
}

// carryName returns the word that a position's word stands for at the cursor, and notes why.
func (d *Draft) carryName(position int) symbolID {
	k := d.corpus
	word, score := k.ids[position], d.alignment.score(position)
	names := k.renamingAt(position, d.history)
	name, fromParts := k.carry(word, names)
	if name == k.symbols[word].text {
		if e := d.evidenceFor(word); e != nil && slices.Contains(names, namePair{word, word}) {
			e.kept = max(e.kept, score)
		}
		return word
	}

	if e := d.evidenceFor(word); e != nil {
		e.displaced = max(e.displaced, score)
	}
	id := k.intern(name)
	if !d.isKnown(id) {
		return word
	}
	if e := d.evidenceFor(id); e != nil {
		e.carriers = append(e.carriers, position)
		if score > e.carried {
			e.carried, e.fromParts = score, fromParts
		}
	}
	return id
}

// isKnown reports whether a word exists anywhere. One that the user has renamed or deleted everywhere does not.
func (d *Draft) isKnown(id symbolID) bool {
	s := &d.corpus.symbols[id]
	if s.count > s.removed || s.isOffered || s.isMember || s.text == d.prefix || d.projectCount(id) > 0 {
		return true
	}
	return s.inScope && len(text.Find(d.context.Text, s.text)) > 0
}

func (d *Draft) projectCount(id symbolID) int {
	s := &d.corpus.symbols[id]
	if s.project == 0 {
		s.project = int32(d.project.count(s.text)) + 1
	}
	return int(s.project) - 1
}
