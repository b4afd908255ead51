package workspace

import "maps"

// Without returns s as if some files did not exist.
func (s *Snapshot) Without(paths []string) *Snapshot {
	without := *s
	without.buffers = maps.Clone(s.buffers)
	for _, path := range paths {
		without.buffers[path] = nil
	}
	return &without
}
