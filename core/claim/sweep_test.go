package claim

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestSweepRemovesOnlyWhatKilledProcessesLeft(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	first, second, killed := New("editor"), New("editor"), New("editor")
	first.Take("a.go", 0)
	second.Take("a.go", 1)
	killed.Take("b.go", 0)
	living, dead := NewBuffers("editor"), NewBuffers("editor")
	living.Set("a.go", "text")
	dead.Set("b.go", "text")
	// The system frees the locks of a killed process, and leaves its files.
	_ = killed.held["b.go"].Close()
	_ = dead.lock.Close()

	files := func() []string {
		found, _ := filepath.Glob(filepath.Join(folder(), "*"))
		return found
	}
	for _, file := range files() {
		if err := os.Chtimes(file, time.Time{}, time.Now().Add(-time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
	Sweep()

	if left := files(); len(left) != 4 {
		t.Errorf("want two claims, a lock and a table, but there are %v", left)
	}
	if !second.Yields("a.go") || !NewBuffers("editor").Others().Follow("a.go") {
		t.Error("what living processes hold is gone")
	}
	first.Close()
	living.Close()
}
