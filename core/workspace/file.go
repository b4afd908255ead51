package workspace

import (
	"errors"
	"hash/maphash"
	"os"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	// MaxFileSize is the size in bytes of the largest file that is worked on.
	MaxFileSize = 1 << 20
	// A file whose lines are longer than this on average is minified or data.
	maxMeanLine = 300
)

var seed = maphash.MakeSeed()

// A File is one version of a text. It never changes.
type File struct {
	Path string
	Text string

	digest func() uint64
	keys   func() []uint32 // sorted; see wordKey and partKey
}

// NewFile returns a text that need not be part of a workspace.
func NewFile(path, content string) *File {
	return &File{
		Path: path, Text: content,
		digest: sync.OnceValue(func() uint64 { return maphash.Comparable(seed, [2]string{path, content}) }),
		keys:   sync.OnceValue(func() []uint32 { return indexKeys(content) }),
	}
}

// Digest identifies the path and the text within this process.
func (f *File) Digest() uint64 { return f.digest() }

func (f *File) has(key uint32) bool {
	_, found := slices.BinarySearch(f.keys(), key)
	return found
}

// The index holds hashes, so a search may rarely find a file that lacks the word.
func wordKey(word string) uint32 { return uint32(maphash.String(seed, word)) }
func partKey(part string) uint32 { return ^wordKey(part) }

func indexKeys(content string) []uint32 {
	keys := make([]uint32, 0, min(len(content)/8, 1024))
	var words, parts recentKeys
	var lower []byte
	for t := range text.Tokens(content) {
		if !text.IsWord(t.Text) {
			continue
		}
		key := wordKey(t.Text)
		if !words.add(key) {
			continue
		}
		keys = append(keys, key)
		for part := range text.Parts(t.Text) {
			lower = appendLower(lower[:0], part.In(t.Text))
			if key := partKey(string(lower)); parts.add(key) {
				keys = append(keys, key)
			}
		}
	}
	slices.Sort(keys)
	return slices.Clone(slices.Compact(keys))
}

// recentKeys keeps out most repetitions of a key, at a fraction of the cost of a set. Each slot has the last key
// that fell into it, with its lowest bit set to tell it from an empty slot.
type recentKeys [2048]uint32

// add reports whether a key may be new.
func (r *recentKeys) add(key uint32) bool {
	slot := &r[key%uint32(len(r))]
	isNew := *slot != key|1
	*slot = key | 1
	return isNew
}

func appendLower(lower []byte, s string) []byte {
	for _, r := range s {
		lower = utf8.AppendRune(lower, unicode.ToLower(r))
	}
	return lower
}

// A flaw says why a file is left out for its text. It completes "a.go, which ...".
type flaw string

func (f flaw) Error() string { return "it " + string(f) }

const errOversized flaw = "is larger than 1 MB"

var errIrregular = errors.New("it is not a regular file")

// vet says why a text is no source code that a person edits, if it is none.
func vet(content string) error {
	switch {
	case len(content) > MaxFileSize:
		return errOversized
	case isUTF16(content):
		return flaw("is not UTF-8")
	case strings.IndexByte(content, 0) >= 0:
		return flaw("is binary")
	case !utf8.ValidString(content):
		return flaw("is not UTF-8")
	case len(content) > maxMeanLine*(strings.Count(content, "\n")+4):
		return flaw("is minified")
	case isGenerated(content):
		return flaw("is generated")
	}
	return nil
}

func isUTF16(content string) bool {
	return strings.HasPrefix(content, "\xff\xfe") || strings.HasPrefix(content, "\xfe\xff")
}

// Read returns the text of a file as an editor shows it, which is without a byte order mark.
func Read(path string) (string, error) {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", errIrregular
	case info.Size() > MaxFileSize:
		return "", errOversized
	}
	content, err := os.ReadFile(path)
	return strings.TrimPrefix(string(content), "\ufeff"), err
}
