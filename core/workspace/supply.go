package workspace

// Supply indexes texts as if they were the files under a root, and removes the files that are gone. It is for a
// project that is read from git and never written. Buffers would do too, but a search asks each of them in turn.
func (w *Workspace) Supply(root string, texts map[string]string, gone []string) {
	if w.rulesOf(root) == nil {
		w.AddRules(root)
	}
	for _, path := range gone {
		w.store(path, nil, omission{})
	}
	for path, content := range texts {
		var f *File
		if w.whyHidden(path, content) == nil {
			f = NewFile(path, content)
		}
		w.store(path, f, omission{})
	}
	w.TakeMoves() // which nobody has made
	w.reindex()
}
