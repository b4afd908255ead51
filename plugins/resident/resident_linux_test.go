package resident

import (
	"fmt"
	"slices"
	"testing"
)

func TestOnlyPagesThatAreAsOnDiskAreDropped(t *testing.T) {
	smaps := ""
	for i, m := range []struct {
		permissions, path  string
		anonymous, swapped int
	}{
		{"r-xp", "/my tools/ensue", 0, 0},
		{"r--p", "/my tools/libonnxruntime.so", 0, 0},
		{"r--p", "/my tools/ensue", 4, 0},
		{"r--p", "/my tools/ensue", 0, 4},
		{"rw-p", "/my tools/ensue", 0, 0},
		{"r--p", "/my tools/other", 0, 0},
		{"r--p", "", 0, 0},
	} {
		smaps += fmt.Sprintf("%x-%x %s 00000000 fd:00 7    %s\n", i<<12, (i+1)<<12, m.permissions, m.path)
		smaps += fmt.Sprintf("Anonymous:    %d kB\nSwap:    %d kB\nVmFlags: rd mr\n", m.anonymous, m.swapped)
	}
	want := []mapping{{0, 0x1000}, {0x1000, 0x2000}}
	if got := unchangedMappings(smaps, "/my tools/ensue"); !slices.Equal(got, want) {
		t.Errorf("got %x, want %x", got, want)
	}
	DropFilePages() // the program must run on
}
