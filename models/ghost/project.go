package ghost

import (
	"cmp"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// projectOrders are the lengths of the contexts whose continuations are counted in the project.
var projectOrders = [...]int{1, 2, 3, 4, maxOrder}

const (
	samplesPerOrder = 48  // of a frequent context, only so many places are read
	prefixSamples   = 400 // ... or so many if a word is begun, since few of them will fit it
	maxPrefixScan   = 200 // how many of a shard's words with one prefix are compared
	prefixWords     = 4   // how many of those become candidates

	relatedReach       = 14 // how many tokens before the cursor are looked up for related passages
	maxRelated         = 10
	relatedPerToken    = 3
	maxRelatedMatches  = 30 // a context with more matches says little about any one of them
	relatedBefore      = 24 // the tokens of a passage before its match
	relatedAfter       = 64
	projectContextSize = relatedReach + maxOrder
)

// A shardView is a shard as one request sees it.
type shardView struct {
	*Shard
	// own is the copy of the file that is being edited. It is skipped, since it may hold what the user has deleted.
	own     text.Span
	context []int // the ids of the last tokens
}

// A projectView answers one request's questions about the project's other files.
type projectView []shardView

func newProjectView(shards []*Shard, path string) projectView {
	view := make(projectView, len(shards))
	for i, shard := range shards {
		view[i] = shardView{Shard: shard, own: shard.files[path]}
	}
	return view
}

// push adds a token to the context.
func (p projectView) push(word string) {
	for i := range p {
		p[i].context = append(p[i].context, p[i].idOf(word))
	}
}

// count returns about how often a token occurs, and zero if it does not.
func (p projectView) count(word string) int {
	total := 0
	for i := range p {
		total += p[i].countID(p[i].idOf(word))
	}
	return total
}

func (s *shardView) countID(id int) int {
	places := s.after(id)
	for i, place := range places {
		if !s.own.Has(int(place)) {
			return len(places) - i
		}
	}
	return 0
}

// matches returns each shard's places for the context without its last few tokens.
func (p projectView) matches(without int) [][maxOrder][]uint32 {
	found := make([][maxOrder][]uint32, len(p))
	for i, s := range p {
		found[i] = s.matches(s.context[:max(0, len(s.context)-without)])
	}
	return found
}

// sample calls visit for an even sample of the tokens that follow the context, for each of the projectOrders.
// The weight is the number of places that one call stands for.
func (p projectView) sample(size int, visit func(order int, next token, weight float32)) {
	found := p.matches(0)
	for order, length := range projectOrders {
		total := 0
		for i := range p {
			total += len(found[i][length-1])
		}
		stride := (total + size - 1) / size
		at := stride / 2
		for i, s := range p {
			places := found[i][length-1]
			for ; at < len(places); at += stride {
				if place := int(places[at]); !s.own.Has(place) && s.id(place) != 0 {
					visit(order, s.token(place), float32(stride))
				}
			}
			at -= len(places)
		}
	}
}

// frequentWords returns the most frequent words that begin with prefix.
func (p projectView) frequentWords(prefix string) []string {
	counts := map[string]int{}
	var words []string
	for i := range p {
		ids := p[i].withPrefix(prefix)
		for id := ids.Start; id < min(ids.End, ids.Start+maxPrefixScan); id++ {
			word, count := p[i].words[id], p[i].countID(id)
			if count > 0 && counts[word] == 0 {
				words = append(words, word)
			}
			counts[word] += count
		}
	}
	slices.SortStableFunc(words, func(a, b string) int { return cmp.Compare(counts[b], counts[a]) })
	return words[:min(len(words), prefixWords)]
}

type shardPlace struct{ shard, place int }

// relatedPassages returns the surroundings of places where other files have a rare run of the context's last tokens.
// Counts find only exact contexts, while a passage can be aligned with the context, with other names in it.
func (p projectView) relatedPassages() [][]token {
	var chosen []shardPlace
	for without := 0; without < relatedReach && len(chosen) < maxRelated; without++ {
		taken := 0
		for _, match := range p.longestRareMatches(without) {
			isNear := func(other shardPlace) bool {
				return other.shard == match.shard && max(other.place-match.place, match.place-other.place) < relatedBefore
			}
			if taken < relatedPerToken && !slices.ContainsFunc(chosen, isNear) {
				chosen = append(chosen, match)
				taken++
			}
		}
	}

	passages := make([][]token, len(chosen))
	for i, match := range chosen {
		s := p[match.shard]
		start := match.place
		for start > match.place-relatedBefore && s.id(start-1) != 0 {
			start--
		}
		for place := start; place < match.place+relatedAfter && s.id(place) != 0; place++ {
			passages[i] = append(passages[i], s.token(place))
		}
	}
	return passages
}

func (p projectView) longestRareMatches(without int) []shardPlace {
	found := p.matches(without)
	for length := maxOrder; length >= 1; length-- {
		var matches []shardPlace
		for i, s := range p {
			for _, place := range found[i][length-1] {
				if s.own.Has(int(place)) {
					continue
				}
				if matches = append(matches, shardPlace{i, int(place)}); len(matches) > maxRelatedMatches {
					return nil
				}
			}
		}
		if len(matches) > 0 {
			return matches
		}
	}
	return nil
}
