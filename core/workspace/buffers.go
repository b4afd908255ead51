package workspace

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// exclusionOf applies to a file outside every root the rules of the project that it belongs to.
func (w *Workspace) exclusionOf(path string) Exclusion {
	if rules := w.rulesOf(path); rules != nil {
		w.watcher.refresh(rules)
		if !w.watcher.indexes(rules) { // then no event tells of a changed ignore file
			rules.forget(rules.top)
		}
		return rules.Exclusion(path)
	}
	if whole := filepath.ToSlash(path); notOwn.Covers(whole, false) || strings.Contains(whole, "/vendor/") {
		return Dependency
	}
	root := RootOf(path)
	w.mu.Lock()
	rules := w.outside[root]
	w.mu.Unlock()
	if rules == nil {
		rules = NewRules(root)
		w.mu.Lock()
		w.outside[root] = rules
		w.mu.Unlock()
	}
	// Nothing watches that project.
	rules.refresh()
	rules.forget(rules.top)
	if exclusion := rules.Exclusion(path); exclusion != "" {
		return exclusion
	}
	if w.exclude.Covers(relative(root, path), false) || w.exclude.Covers(filepath.ToSlash(path), false) {
		return ByUser
	}
	return ""
}

// A hiddenBuffer is one that is left out. Its text is kept for the time when the rules change.
type hiddenBuffer struct {
	text  string
	cause error
}

func (w *Workspace) whyHidden(path, content string) error {
	if exclusion := w.exclusionOf(path); exclusion != "" {
		return exclusion
	}
	return vet(content)
}

// SetBuffer records the editor's text of path. If the file is left out, the error says why.
func (w *Workspace) SetBuffer(path, content string) error {
	cause := w.whyHidden(path, content)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.setBuffer(path, content, cause)
	return cause
}

// setBuffer needs w.mu.
func (w *Workspace) setBuffer(path, content string, cause error) {
	if cause != nil {
		w.buffers[path] = nil
		w.hidden[path] = hiddenBuffer{content, cause}
		return
	}
	w.buffers[path] = NewFile(path, content)
	delete(w.hidden, path)
}

// bufferText needs w.mu.
func (w *Workspace) bufferText(path string) (content string, open bool) {
	f, open := w.buffers[path]
	if f != nil {
		return f.Text, true
	}
	return w.hidden[path].text, open
}

// recheckBuffers applies changed rules to the buffers at or under a path.
func (w *Workspace) recheckBuffers(dir string) (changed bool) {
	w.mu.Lock()
	paths := slices.Collect(maps.Keys(w.buffers))
	w.mu.Unlock()
	for _, path := range paths {
		if !within(path, dir) {
			continue
		}
		exclusion := w.exclusionOf(path)
		w.mu.Lock()
		content, open := w.bufferText(path)
		if wasExcluded := errors.Is(w.hidden[path].cause, ErrIgnored); open && wasExcluded != (exclusion != "") {
			cause := vet(content)
			if exclusion != "" {
				cause = exclusion
			}
			w.setBuffer(path, content, cause)
			changed = true
		}
		w.mu.Unlock()
	}
	return changed
}

// IsOpen reports whether the editor has a buffer of path, even one that is left out.
func (w *Workspace) IsOpen(path string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, open := w.buffers[path]
	return open
}

// WhyLeftOut returns nil unless path is a buffer that is left out.
func (w *Workspace) WhyLeftOut(path string) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.hidden[path].cause
}

// CloseBuffer makes the file on disk count again.
func (w *Workspace) CloseBuffer(path string) {
	w.Reread(path)
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.buffers, path)
	delete(w.hidden, path)
}
