//go:build !(darwin || dragonfly || freebsd || netbsd || openbsd)

package workspace

// descriptorLimit says that the watches of this system hold no descriptor for a file.
func descriptorLimit() (limit uint64, counts bool) { return 0, false }
