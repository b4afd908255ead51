package claim

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// A younger file may belong to a process that has made it and is about to lock it.
const minStaleAge = time.Minute

// Sweep removes the files of processes that were killed, as editors often do on leaving. The folder is listed at each
// key, so it must stay small.
func Sweep() {
	entries, _ := os.ReadDir(folder())
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || time.Since(info.ModTime()) < minStaleAge || strings.HasSuffix(entry.Name(), tableSuffix) {
			continue
		}
		lock := flock.New(filepath.Join(folder(), entry.Name()))
		if free, _ := lock.TryRLock(); free {
			_ = os.Remove(lock.Path() + tableSuffix)
			drop(lock)
		}
	}
}
