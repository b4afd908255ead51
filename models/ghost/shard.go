package ghost

import (
	"hash/maphash"
	"slices"
	"sort"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// maxOrder is the length of the longest context by which a shard can be searched.
const maxOrder = 6

var hashSeed = maphash.MakeSeed()

// A Shard is an n-gram index of some files. It never changes, and takes about nine bytes a token.
//
// It is a suffix array that reads backwards: all places that follow one run of tokens are neighbours in it.
type Shard struct {
	words  []string             // sorted; a token's id is its index, and "" separates files
	tokens []uint32             // each an id above the bits of a layout
	places []uint32             // indexes into tokens, sorted by the tokens before them, the nearest first
	starts []uint32             // places[starts[id]:starts[id+1]] are those that follow id
	slots  []uint32             // a hash table of ids, with 0 for a free slot; a map would take five times the room
	files  map[string]text.Span // where each file's tokens are
}

// A ShardBuilder collects the files of a shard. The zero value is ready for use.
type ShardBuilder struct {
	shard Shard
	ids   map[string]uint32
}

// Add adds a file. A shard holds at most two million distinct words.
func (b *ShardBuilder) Add(path, content string) {
	s := &b.shard
	if b.ids == nil {
		b.ids = map[string]uint32{"": 0}
		s.words, s.files = []string{""}, map[string]text.Span{}
	}
	// The padding keeps a context from reaching into the previous file.
	s.tokens = append(s.tokens, make([]uint32, maxOrder)...)
	start := len(s.tokens)
	for t := range lex(content) {
		id, known := b.ids[t.text]
		if !known {
			id = uint32(len(s.words))
			b.ids[t.text] = id
			s.words = append(s.words, t.text)
		}
		s.tokens = append(s.tokens, id<<layoutBits|uint32(t.layout))
	}
	s.tokens = append(s.tokens, 0)
	s.files[path] = text.Span{Start: start, End: len(s.tokens)}
}

// Len returns the number of tokens so far.
func (b *ShardBuilder) Len() int { return len(b.shard.tokens) }

// Build returns the shard, which needs at least one file. The builder must not be used again.
func (b *ShardBuilder) Build() *Shard {
	s := &Shard{words: slices.Clone(b.shard.words), tokens: make([]uint32, len(b.shard.tokens)), files: b.shard.files}
	slices.Sort(s.words)
	sortedID := make([]uint32, len(s.words))
	for id, word := range s.words {
		sortedID[b.ids[word]] = uint32(id)
	}
	for i, t := range b.shard.tokens {
		s.tokens[i] = sortedID[t>>layoutBits]<<layoutBits | t&(1<<layoutBits-1)
	}
	s.sortPlaces()
	s.hashWords()
	return s
}

// Len returns the number of tokens.
func (s *Shard) Len() int { return len(s.tokens) }

// sortPlaces is a radix sort, with one pass for each token of the context, the farthest first.
func (s *Shard) sortPlaces() {
	s.places = make([]uint32, len(s.tokens)-maxOrder)
	for i := range s.places {
		s.places[i] = uint32(i + maxOrder)
	}
	sorted := make([]uint32, len(s.places))
	s.starts = make([]uint32, len(s.words)+1)
	for back := maxOrder; back >= 1; back-- {
		clear(s.starts)
		for _, place := range s.places {
			s.starts[s.id(int(place)-back)+1]++
		}
		for id := range s.words {
			s.starts[id+1] += s.starts[id]
		}
		next := slices.Clone(s.starts)
		for _, place := range s.places {
			id := s.id(int(place) - back)
			sorted[next[id]] = place
			next[id]++
		}
		s.places, sorted = sorted, s.places
	}
}

func (s *Shard) id(place int) int { return int(s.tokens[place] >> layoutBits) }

func (s *Shard) token(place int) token {
	return token{text: s.words[s.id(place)], layout: layout(s.tokens[place] & (1<<layoutBits - 1))}
}

// idOf returns the id of a token's text, or -1.
func (s *Shard) idOf(word string) int {
	if id := s.slots[s.slotOf(word)]; id != 0 {
		return int(id)
	}
	return -1
}

func (s *Shard) hashWords() {
	s.slots = make([]uint32, 2*len(s.words))
	for id := 1; id < len(s.words); id++ {
		s.slots[s.slotOf(s.words[id])] = uint32(id)
	}
}

// slotOf returns the slot that has a word, or else the free one where it belongs.
func (s *Shard) slotOf(word string) int {
	slot := int(maphash.String(hashSeed, word) % uint64(len(s.slots)))
	for s.slots[slot] != 0 && s.words[s.slots[slot]] != word {
		slot = (slot + 1) % len(s.slots)
	}
	return slot
}

// after returns the places that follow a token.
func (s *Shard) after(id int) []uint32 {
	if id < 0 {
		return nil
	}
	return s.places[s.starts[id]:s.starts[id+1]]
}

// matches returns, at index n, the places that follow the last n+1 tokens of a context.
func (s *Shard) matches(context []int) (found [maxOrder][]uint32) {
	if len(context) == 0 {
		return found
	}
	found[0] = s.after(context[len(context)-1])
	for back := 2; back <= min(maxOrder, len(context)); back++ {
		places, id := found[back-2], context[len(context)-back]
		low := sort.Search(len(places), func(i int) bool { return s.id(int(places[i])-back) >= id })
		places = places[low:]
		found[back-1] = places[:sort.Search(len(places), func(i int) bool { return s.id(int(places[i])-back) > id })]
	}
	return found
}

// withPrefix returns the ids of the words that begin with prefix.
func (s *Shard) withPrefix(prefix string) text.Span {
	first, _ := slices.BinarySearch(s.words, prefix)
	rest := s.words[first:]
	count := sort.Search(len(rest), func(i int) bool { return !strings.HasPrefix(rest[i], prefix) })
	return text.Span{Start: first, End: first + count}
}
