package registry

// This file remembers what each plugin has said of itself, so that a plugin is not started until it is needed.
//
// The cache is disposable. An entry that is missing, damaged or about another binary costs one start of its plugin,
// and so does a folder that cannot be written.

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/ensue-lsp/ensue/plugins/transport"
)

const (
	// headSize is how much of a binary is hashed. It covers the build ID, which tells two builds apart where an
	// archive or a package manager has given them one size and one date.
	headSize = 32 << 10
	// An entry that is older than this is removed when another is written, since its plugin may be long gone.
	entryLifetime = 30 * 24 * time.Hour
)

// A cacheEntry is the file that holds the description of one plugin. The zero value holds none and stores none.
type cacheEntry struct {
	path string
	// identity names the binaries of the plugin and of the host. The host counts because a newer one reads more of
	// what a plugin says.
	identity string
}

func cacheEntryFor(plugin string) cacheEntry {
	cache, cacheErr := os.UserCacheDir()
	host, hostErr := os.Executable()
	hostIdentity, hostIdentityErr := identify(host)
	pluginIdentity, pluginErr := identify(plugin)
	if errors.Join(cacheErr, hostErr, hostIdentityErr, pluginErr) != nil {
		return cacheEntry{}
	}
	name := fmt.Sprintf("%.12x", sha256.Sum256([]byte(host+"\x00"+plugin)))
	return cacheEntry{path: filepath.Join(cache, "ensue", "descriptions", name), identity: hostIdentity + pluginIdentity}
}

// identify returns a text that changes whenever a program does.
func identify(program string) (string, error) {
	file, err := os.Open(program)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	head, err := io.ReadAll(io.LimitReader(file, headSize))
	if err != nil {
		return "", err
	}
	if bytes.HasPrefix(head, []byte("#!")) {
		return "", errors.New("a script stays the same when the program that it runs changes")
	}
	return fmt.Sprintf("%d %d %x\n", info.Size(), info.ModTime().UnixNano(), sha256.Sum256(head)), nil
}

// checksum is the first line of the file. It ties the rest to the binaries, and shows any damage.
func (e cacheEntry) checksum(body []byte) string {
	return fmt.Sprintf("%x", sha256.Sum256(append([]byte(e.identity), body...)))
}

func (e cacheEntry) load() (transport.Description, bool) {
	var description transport.Description
	content, err := os.ReadFile(e.path)
	checksum, body, _ := bytes.Cut(content, []byte("\n"))
	if err != nil || string(checksum) != e.checksum(body) {
		return description, false
	}
	err = json.Unmarshal(body, &description)
	return description, err == nil
}

// store makes the file appear whole, since several editors may start at once.
func (e cacheEntry) store(description transport.Description) error {
	if e.path == "" {
		return nil
	}
	body, err := json.Marshal(description)
	if err != nil {
		return err
	}
	content := fmt.Appendf(nil, "%s\n%s", e.checksum(body), body)
	if present, _ := os.ReadFile(e.path); bytes.Equal(present, content) {
		return nil
	}
	folder := filepath.Dir(e.path)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	removeOldEntries(folder)
	partial, err := os.CreateTemp(folder, "partial-")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(partial.Name()) }()
	_, err = partial.Write(content)
	if err := errors.Join(err, partial.Close()); err != nil {
		return err
	}
	return os.Rename(partial.Name(), e.path)
}

func removeOldEntries(folder string) {
	entries, _ := os.ReadDir(folder) // what cannot be listed or removed only takes up room
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > entryLifetime {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}
