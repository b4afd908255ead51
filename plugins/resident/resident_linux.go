package resident

import (
	"os"
	"strconv"
	"strings"
	"syscall"
)

func dropFilePages() {
	smaps, err := os.ReadFile("/proc/self/smaps")
	program, programErr := os.Readlink("/proc/self/exe")
	if err != nil || programErr != nil {
		return
	}
	for _, m := range unchangedMappings(string(smaps), program) {
		// A failure only leaves the pages where they are.
		_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, m.start, m.end-m.start, syscall.MADV_DONTNEED)
	}
}

type mapping struct{ start, end uintptr }

// unchangedMappings returns the read-only mappings of the program and of ONNX Runtime that have no page of their own.
// A table that the loader has relocated, or code with a debugger's breakpoint, is read-only too but would lose its
// changes. Any other file is left alone, since it could be unmapped, and its place reused, in the meantime.
func unchangedMappings(smaps, program string) []mapping {
	var found []mapping
	var present mapping
	isUnchanged := false
	for line := range strings.Lines(smaps) {
		first, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch {
		case first == "Anonymous:" || first == "Swap:":
			isUnchanged = isUnchanged && strings.TrimSpace(rest) == "0 kB"
		case first == "VmFlags:" && isUnchanged: // the last line about a mapping
			found = append(found, present)
		case !strings.HasSuffix(first, ":"):
			isReadOnly := strings.HasPrefix(rest, "r--p") || strings.HasPrefix(rest, "r-xp")
			isOurs := strings.HasSuffix(rest, " "+program) || strings.Contains(rest, "/libonnxruntime.so")
			present, isUnchanged = parseRange(first)
			isUnchanged = isUnchanged && isReadOnly && isOurs
		}
	}
	return found
}

func parseRange(addresses string) (mapping, bool) {
	from, to, _ := strings.Cut(addresses, "-")
	start, startErr := strconv.ParseUint(from, 16, strconv.IntSize)
	end, endErr := strconv.ParseUint(to, 16, strconv.IntSize)
	return mapping{uintptr(start), uintptr(end)}, startErr == nil && endErr == nil
}
