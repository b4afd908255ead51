package workspace

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	lru "github.com/hashicorp/golang-lru/v2"
	xunicode "golang.org/x/text/encoding/unicode"
)

// One search of the files that are left out visits and reads this much at most.
const (
	maxVisited   = 50_000
	maxReadBytes = 128 << 20
)

// A LeftOut is a file or a folder of the project that gets no suggestions.
type LeftOut struct {
	Path string
	// Reason completes "a.go, which ...". It never quotes the file.
	Reason string
	// Unsearched says that it may hold the word or not: it cannot be read, or a limit was reached.
	Unsearched bool
}

// An omission is what the workspace remembers of a file or a folder that it leaves out.
type omission struct {
	reason string
	isDir  bool
	// unindexed marks a root of which only a part, or nothing, was read.
	unindexed bool
}

// omissionFor returns the zero value if the file is no text of the project's.
func omissionFor(cause error, isDir bool) omission {
	var exclusion Exclusion
	var flaw flaw
	switch {
	case cause == nil || errors.Is(cause, fs.ErrNotExist) || errors.Is(cause, errIrregular):
		return omission{}
	case errors.As(cause, &exclusion) && exclusion.foreign():
		return omission{}
	case exclusion != "":
		return omission{reason: string(exclusion), isDir: isDir}
	case errors.As(cause, &flaw):
		return omission{reason: string(flaw)}
	}
	return omission{reason: unreadable, isDir: isDir}
}

const unreadable = "cannot be read"

// LeftOutHolding names the files of the project that are left out and yet hold a word, in the order of their
// paths, and after them those of which that is not known. What git ignores and what belongs to dependencies is no
// part of the project. Only files that keep accepts are read, and folders are named whatever it says.
//
// Unlike the rest of a snapshot, the answer is that of the disk at the time of the call.
func (s *Snapshot) LeftOutHolding(word string, keep func(path string) bool) []LeftOut {
	if word == "" {
		return nil
	}
	search := leftOutSearch{snapshot: s, word: word, keep: keep, visits: maxVisited, bytes: maxReadBytes}
	return search.run()
}

type leftOutSearch struct {
	snapshot *Snapshot
	word     string
	keep     func(path string) bool
	// What remains of the limits.
	visits int
	bytes  int64

	holding, unsearched []LeftOut
	stopped             bool // a limit was reached
}

func (q *leftOutSearch) run() []LeftOut {
	s := q.snapshot
	for path, buffer := range s.hidden {
		reason := omissionFor(buffer.cause, false).reason
		if reason != "" && innermost(s.roots, path) != nil && q.keep(path) && holdsWord([]byte(buffer.text), q.word) {
			q.holding = append(q.holding, LeftOut{Path: path, Reason: reason})
		}
	}
	for _, path := range slices.Sorted(maps.Keys(s.omitted)) {
		switch o := s.omitted[path]; {
		case o.unindexed:
			q.unsearched = append(q.unsearched, LeftOut{Path: path, Reason: o.reason, Unsearched: true})
		case o.isDir:
			q.searchFolder(path, o.reason)
		default:
			q.searchFile(path, o.reason)
		}
	}
	slices.SortFunc(q.holding, func(a, b LeftOut) int { return strings.Compare(a.Path, b.Path) })
	return append(q.holding, q.unsearched...)
}

// searchFolder walks a folder that the index has skipped, often because it is huge.
func (q *leftOutSearch) searchFolder(dir, reason string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error { // it returns no error
		rules := innermost(q.snapshot.roots, path)
		switch {
		case rules == nil || errors.Is(err, fs.ErrNotExist):
		case err != nil:
			q.unsearched = append(q.unsearched, LeftOut{Path: path, Reason: unreadable, Unsearched: true})
		case !q.spend(path, reason, 0):
			return filepath.SkipAll
		case entry.IsDir() && rules.exclusion(path, true).foreign():
			return filepath.SkipDir
		case !entry.IsDir() && q.keep(path) && !rules.exclusion(path, false).foreign():
			q.searchFile(path, reason)
		}
		return nil
	})
}

// spend counts a visit and some bytes against the limits. The first path that is refused is reported.
func (q *leftOutSearch) spend(path, reason string, size int64) (allowed bool) {
	q.visits--
	q.bytes -= size
	if !q.stopped && (q.visits < 0 || q.bytes < 0) {
		q.stopped = true
		reason += ", and is where the search of the files that are left out reached its limit"
		q.unsearched = append(q.unsearched, LeftOut{Path: path, Reason: reason, Unsearched: true})
	}
	return !q.stopped
}

// A searchKey names the answer for one word in one version of a file.
type searchKey struct {
	path, word     string
	size, modified int64
}

// searched spares the reads when a rename is looked at again, which happens after each further edit.
var searched, _ = lru.New[searchKey, bool](1 << 14) // it fails only for a size below 1

func (q *leftOutSearch) searchFile(path, reason string) {
	if _, open := q.snapshot.buffers[path]; open || q.stopped || !q.keep(path) {
		return
	}
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return
	}
	if info.Size() > maxReadBytes/4 { // one dump of data must not use up the limit
		q.unsearched = append(q.unsearched, LeftOut{Path: path, Reason: reason, Unsearched: true})
		return
	}
	if !q.spend(path, reason, info.Size()) {
		return
	}
	key := searchKey{path, q.word, info.Size(), info.ModTime().UnixNano()}
	holds, known := searched.Get(key)
	if !known {
		if holds, err = fileHolds(path, q.word); err != nil {
			q.unsearched = append(q.unsearched, LeftOut{Path: path, Reason: unreadable, Unsearched: true})
			return
		}
		searched.Add(key, holds)
	}
	if holds {
		q.holding = append(q.holding, LeftOut{Path: path, Reason: reason})
	}
}

func fileHolds(path, word string) (bool, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return false, err
	}
	if isUTF16(string(content[:min(len(content), 2)])) {
		content, err = xunicode.UTF16(xunicode.LittleEndian, xunicode.ExpectBOM).NewDecoder().Bytes(content)
	}
	// A compiled program holds every name of its source.
	if bytes.IndexByte(content, 0) >= 0 && !utf8.Valid(content) {
		return false, err
	}
	return holdsWord(content, word), err
}

func holdsWord(content []byte, word string) bool {
	inWord := func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	for from := 0; ; {
		at := bytes.Index(content[from:], []byte(word))
		if at < 0 {
			return false
		}
		before, _ := utf8.DecodeLastRune(content[:from+at])
		from += at + len(word)
		after, _ := utf8.DecodeRune(content[from:])
		if !inWord(before) && !inWord(after) {
			return true
		}
	}
}
