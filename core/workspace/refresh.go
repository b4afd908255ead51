package workspace

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/ensue-lsp/ensue/core/git"
)

// refresh reads the rules again that can change with no event in the root: git's settings and index, the ignore
// files that are no part of the work tree, and those above the root. It returns the files and folders
// whose exclusion may have changed.
func (r *Rules) refresh() (affected []string) {
	r.refreshing.Lock()
	defer r.refreshing.Unlock()
	r.mu.Lock()
	checkouts := slices.Collect(maps.Values(r.checkouts))
	r.mu.Unlock()

	for _, old := range checkouts {
		if old.Outdated() {
			affected = append(affected, r.reopen(old)...)
		}
	}
	if above := r.rulesAbove(); above != r.above {
		r.above = above
		r.forget(r.top)
		affected = append(affected, r.root)
	}
	return affected
}

func (r *Rules) reopen(old *git.Checkout) (affected []string) {
	now := git.OpenCheckout(old.Top)
	r.mu.Lock()
	r.checkouts[old.Top] = now
	r.mu.Unlock()
	r.forget(old.Top)

	rulesChanged, paths := now.Changes(old)
	switch {
	case rulesChanged && within(old.Top, r.root):
		return []string{old.Top}
	case rulesChanged:
		return []string{r.root}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, path := range paths {
		// Whether git tracks a file matters only if a pattern ignores it.
		if !within(path, r.root) || !r.folderAt(filepath.Dir(path)).gitIgnores(path, false) {
			continue
		}
		// The ignored folders above it are watched only while they hold a tracked file.
		for filepath.Dir(path) != r.root && r.folderAt(filepath.Dir(path)).ignored {
			path = filepath.Dir(path)
		}
		affected = append(affected, path)
	}
	slices.Sort(affected)
	return slices.Compact(affected)
}

// rulesAbove returns the texts of the rule files between the top and the root, joined.
func (r *Rules) rulesAbove() (texts string) {
	for dir := r.root; dir != r.top; {
		dir = filepath.Dir(dir)
		for _, name := range ruleFiles {
			content, _ := Read(filepath.Join(dir, name))
			texts += content + "\x00"
		}
	}
	return texts
}
