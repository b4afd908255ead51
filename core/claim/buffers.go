package claim

import (
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/gofrs/flock"
)

const (
	// A record is the hash of a path and the hash of its buffer's text. No text is written.
	recordSize  = 16
	tableSuffix = ".table"
)

// Buffers publishes the hashes of one process's buffers, and reads those of the editor's other processes.
//
// With nested project roots Neovim starts an ensue for each. The outer one indexes the inner one's files, but the
// editor sends their buffers only to the inner one, so the outer one would take their text on disk for the editor's.
//
// Each process has a table of records, and holds a lock beside it for as long as it lives. A nil *Buffers does nothing.
type Buffers struct {
	prefix string // of the names of this editor's files
	own    string // the path of our lock

	mu     sync.Mutex
	lock   *flock.Flock
	table  *os.File
	slots  map[string]int64 // the offset of each path's record
	closed bool
}

// NewBuffers returns the buffers of this process in an editor. It makes no file until there is one.
func NewBuffers(editor string) *Buffers {
	prefix := fmt.Sprintf("buffers-%x.", xxhash.Sum64String(editor))
	return &Buffers{prefix: prefix, own: filepath.Join(folder(), prefix+rand.Text()), slots: map[string]int64{}}
}

// Set publishes the text of a buffer.
func (b *Buffers) Set(path, content string) {
	record := binary.LittleEndian.AppendUint64(nil, xxhash.Sum64String(path))
	b.write(path, binary.LittleEndian.AppendUint64(record, xxhash.Sum64String(content)))
}

// Remove publishes that a buffer is closed.
func (b *Buffers) Remove(path string) { b.write(path, make([]byte, recordSize)) }

func (b *Buffers) write(path string, record []byte) {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed || b.table == nil && b.create() != nil {
		return
	}
	if _, exists := b.slots[path]; !exists {
		b.slots[path] = int64(len(b.slots)) * recordSize
	}
	if _, err := b.table.WriteAt(record, b.slots[path]); err != nil {
		_ = b.table.Truncate(0) // an old hash would vouch for a text that is gone
	}
}

func (b *Buffers) create() error {
	if err := os.MkdirAll(folder(), 0o700); err != nil {
		return err
	}
	// The lock comes first, since a table whose lock is free is removed.
	lock := flock.New(b.own)
	if err := lock.Lock(); err != nil {
		return err
	}
	table, err := os.OpenFile(b.own+tableSuffix, os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		drop(lock)
		return err
	}
	b.lock, b.table = lock, table
	return nil
}

// Close withdraws all buffers for good.
func (b *Buffers) Close() {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.table != nil && !b.closed {
		_, _ = b.table.Close(), os.Remove(b.table.Name())
		drop(b.lock)
		_ = os.Remove(folder()) // unless others use it
	}
	b.closed = true
}

// Others holds the hashes of the texts that other processes have, by the hash of their path.
type Others map[uint64][]uint64

// Others reads the buffers that the editor's other processes follow now.
func (b *Buffers) Others() Others {
	if b == nil {
		return nil
	}
	others := Others{}
	entries, _ := os.ReadDir(folder())
	for _, entry := range entries {
		table := filepath.Join(folder(), entry.Name())
		lockPath, isTable := strings.CutSuffix(table, tableSuffix)
		if !isTable || !strings.HasPrefix(entry.Name(), b.prefix) || lockPath == b.own {
			continue
		}
		lock := flock.New(lockPath)
		if free, _ := lock.TryRLock(); free { // its process was killed
			_ = os.Remove(table)
			drop(lock)
			continue
		}
		records, _ := os.ReadFile(table)
		for ; len(records) >= recordSize; records = records[recordSize:] {
			path := binary.LittleEndian.Uint64(records)
			others[path] = append(others[path], binary.LittleEndian.Uint64(records[recordSize/2:]))
		}
	}
	return others
}

// Follow reports whether another process follows a buffer of a file.
func (o Others) Follow(path string) bool { return len(o[xxhash.Sum64String(path)]) > 0 }

// Differ reports whether another process has another text of a file than content.
func (o Others) Differ(path, content string) bool {
	return slices.ContainsFunc(o[xxhash.Sum64String(path)], func(hash uint64) bool {
		return hash != xxhash.Sum64String(content)
	})
}
