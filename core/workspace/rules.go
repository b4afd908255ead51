package workspace

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"github.com/ensue-lsp/ensue/core/git"
)

// SettingsFile is the name of a project's settings. Its key exclude names paths from the file's own folder.
const SettingsFile = ".ensue.toml"

// searchIgnoreFile is read by search tools, and not by git. What it names is left out even if git tracks it.
const searchIgnoreFile = ".ignore"

// A change to one of these changes the rules of its folder.
var ruleFiles = []string{git.IgnoreFile, searchIgnoreFile, SettingsFile, ".git"}

// ListsExclusions reports whether a file of this name can leave out files that git tracks.
func ListsExclusions(name string) bool { return name == searchIgnoreFile || name == SettingsFile }

// An Exclusion says why a file is left out for its path. It completes "a.go, which ...". The empty one is none.
type Exclusion string

// The reasons for which [Rules.Exclusion] leaves a file out.
const (
	Dependency   Exclusion = "belongs to a dependency or a tool"
	Vendored     Exclusion = "is in a vendor folder"
	IgnoredByGit Exclusion = "is ignored by git"
	Secret       Exclusion = "may hold secrets"
	ByIgnoreFile Exclusion = "is excluded by " + searchIgnoreFile
	ByProject    Exclusion = "is excluded by " + SettingsFile
	ByUser       Exclusion = "is excluded by your settings"
)

// ErrIgnored says that a file is left out for its name, and not for its text. Each [Exclusion] is one.
var ErrIgnored = errors.New("it is ignored or excluded, or may hold secrets")

func (e Exclusion) Error() string { return "it " + string(e) }

// Is makes an exclusion match [ErrIgnored].
func (e Exclusion) Is(target error) bool { return target == ErrIgnored }

// foreign reports whether such files are no part of the project, so that nobody expects a rename to reach them.
func (e Exclusion) foreign() bool { return e == Dependency || e == IgnoredByGit }

// Rules decide which files under one root are left out for their paths. The editor and every command ask them.
type Rules struct {
	root string
	top  string // the highest folder whose ignore files count
	user git.Patterns

	mu        sync.Mutex
	folders   map[string]*folder       // by path; read when first needed
	checkouts map[string]*git.Checkout // by top

	refreshing sync.Mutex
	above      string // see rulesAbove
}

// A folder holds the rules that one folder adds to those above it.
type folder struct {
	path     string
	parent   *folder // nil at the top
	checkout *git.Checkout

	// The patterns of git's, of .ignore and of the project's settings.
	gitignore, ignore, settings git.Patterns
	// ignored says that git ignores all in it that it does not track.
	ignored bool
	// exclusion holds for all in it.
	exclusion Exclusion
	// private says that an ignore file or the project's settings name it or a folder above it.
	private bool
}

// RootOf returns the top of the git repository that holds a file. Outside of one it returns the highest
// folder below the user's home that has settings or an ignore file, or else the file's folder.
func RootOf(path string) string {
	root := filepath.Dir(path)
	if top, found := git.TopOf(root); found {
		return top
	}
	home, _ := os.UserHomeDir()
	for dir := root; dir != filepath.Dir(dir) && dir != home; dir = filepath.Dir(dir) {
		if slices.ContainsFunc(ruleFiles, func(name string) bool { return exists(filepath.Join(dir, name)) }) {
			root = dir
		}
	}
	return root
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// NewRules returns the rules of a folder, which is absolute and free of symbolic links.
// The patterns are the user's own, written as in a .gitignore at the root.
func NewRules(root string, exclude ...string) *Rules {
	r := rulesFrom(RootOf(filepath.Join(root, "file")), root, exclude)
	if r.leavesOutRoot() != "" { // it was opened on purpose
		return rulesFrom(root, root, exclude)
	}
	return r
}

func rulesFrom(top, root string, exclude []string) *Rules {
	r := &Rules{
		root:      root,
		top:       top,
		user:      exclusions(exclude),
		folders:   map[string]*folder{},
		checkouts: map[string]*git.Checkout{},
	}
	r.above = r.rulesAbove()
	return r
}

// ExclusionOfRoot says why the project around a folder leaves it out. Opened as a root, it is still worked on.
func ExclusionOfRoot(root string) Exclusion {
	return rulesFrom(RootOf(filepath.Join(root, "file")), root, nil).leavesOutRoot()
}

func (r *Rules) leavesOutRoot() Exclusion {
	if r.root == r.top {
		return ""
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.folderAt(r.root).exclusion
}

// exclusions compiles the patterns of a setting, but for those that would bring a file back in.
func exclusions(patterns []string) git.Patterns {
	patterns = slices.DeleteFunc(slices.Clone(patterns), func(pattern string) bool {
		return strings.HasPrefix(pattern, "!") || strings.Contains(pattern, "\n")
	})
	return git.ParsePatterns(strings.Join(patterns, "\n"), false)
}

// Exclusion says why a file is left out, or is "". A relative path starts at the root. The file need not exist.
func (r *Rules) Exclusion(path string) Exclusion {
	r, path = r.locate(path)
	return r.exclusion(path, false)
}

// Private reports whether a file is left out for a reason that also keeps its lines from a page that is passed on.
// That is every reason but being a dependency's, as a lock file is.
func (r *Rules) Private(path string) bool {
	r, path = r.locate(path)
	return path != r.root && (r.parentOf(path).keepsPrivate(path, false) || r.ownExclusion(path, false) != "")
}

// locate returns a path as an absolute one, and the rules that hold it. A patch can name a file outside the root.
func (r *Rules) locate(path string) (*Rules, string) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.root, path)
	}
	path = filepath.Clean(path)
	if within(path, r.root) {
		return r, path
	}
	other := NewRules(RootOf(path))
	other.user = r.user
	return other, path
}

// exclusion decides on a file or a folder that lies in the root.
func (r *Rules) exclusion(path string, isDir bool) Exclusion {
	if path == r.root {
		return ""
	}
	if found := r.parentOf(path).exclusionOf(path, isDir); found != "" {
		return found
	}
	return r.ownExclusion(path, isDir)
}

// ownExclusion applies the rules that no file of the project can change.
func (r *Rules) ownExclusion(path string, isDir bool) Exclusion {
	switch {
	case !isDir && isSecret(filepath.ToSlash(path), relative(filepath.Dir(r.top), path)):
		return Secret
	case r.user.Covers(relative(r.root, path), isDir):
		return ByUser
	}
	return ""
}

func (r *Rules) parentOf(path string) *folder {
	r.mu.Lock()
	defer r.mu.Unlock()
	// A search asks this of each file that it finds, and filepath.Dir would clean each path.
	if f, known := r.folders[path[:max(0, strings.LastIndexByte(path, filepath.Separator))]]; known {
		return f
	}
	return r.folderAt(filepath.Dir(path))
}

// relative returns a path from a folder that holds it, with slashes.
func relative(dir, path string) string {
	return strings.TrimPrefix(filepath.ToSlash(path[len(dir):]), "/")
}

// folderAt needs r.mu.
func (r *Rules) folderAt(dir string) *folder {
	if f, known := r.folders[dir]; known {
		return f
	}
	f := &folder{path: dir}
	if dir != r.top && dir != filepath.Dir(dir) {
		f.parent = r.folderAt(filepath.Dir(dir))
		f.checkout = f.parent.checkout
		f.ignored = f.parent.gitIgnores(dir, true)
		f.exclusion = f.parent.exclusionOf(dir, true)
		f.private = f.parent.keepsPrivate(dir, true)
	}
	if f.parent == nil || git.IsCheckout(dir) {
		if r.checkouts[dir] == nil {
			r.checkouts[dir] = git.OpenCheckout(dir)
		}
		f.checkout = r.checkouts[dir]
		f.gitignore = f.checkout.Patterns()
		f.ignored = false
	}
	f.gitignore = slices.Concat(f.gitignore, f.checkout.ReadPatterns(filepath.Join(dir, git.IgnoreFile)))
	f.ignore = f.checkout.ReadPatterns(filepath.Join(dir, searchIgnoreFile))
	f.settings = excludedBySettings(dir)
	r.folders[dir] = f
	return f
}

// ReadSettings returns the text of a file of settings. Those are often kept elsewhere and linked.
func ReadSettings(path string) (string, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return Read(path)
}

// excludedBySettings reads only the key exclude. Package config reports what is wrong with the file.
func excludedBySettings(dir string) git.Patterns {
	var settings struct{ Exclude []string }
	content, err := ReadSettings(filepath.Join(dir, SettingsFile))
	if err != nil || toml.Unmarshal([]byte(content), &settings) != nil {
		return nil
	}
	return exclusions(settings.Exclude)
}

// exclusionOf decides on a file or a folder that lies directly in f.
func (f *folder) exclusionOf(path string, isDir bool) Exclusion {
	name := filepath.Base(path)
	vendor := isDir && name == "vendor"
	switch {
	case f.exclusion.foreign():
		return f.exclusion
	case notOwn.Covers(name, isDir) || vendor && filledByTool(path):
		return Dependency
	case f.gitIgnores(path, isDir) && !f.checkout.Tracks(path, isDir):
		return IgnoredByGit
	case f.exclusion != "":
		return f.exclusion
	case vendor:
		return Vendored
	}
	return f.listing(path, isDir)
}

// listing says which of the project's own lists, other than git's, names a path.
func (f *folder) listing(path string, isDir bool) Exclusion {
	switch {
	case f.matches(path, isDir, nil, func(f *folder) git.Patterns { return f.settings }):
		return ByProject
	case f.matches(path, isDir, nil, func(f *folder) git.Patterns { return f.ignore }):
		return ByIgnoreFile
	}
	return ""
}

func (f *folder) keepsPrivate(path string, isDir bool) bool {
	return f.private || f.listing(path, isDir) != "" || f.gitIgnores(path, isDir) && !f.checkout.Tracks(path, isDir)
}

// filledByTool tells a vendor folder of Go or Composer from one that may hold the project's own code.
func filledByTool(vendor string) bool {
	return exists(filepath.Join(vendor, "modules.txt")) || exists(filepath.Join(vendor, "autoload.php"))
}

// gitIgnores does not consider whether git tracks the path.
func (f *folder) gitIgnores(path string, isDir bool) bool {
	return f.ignored || f.matches(path, isDir, f.checkout, func(f *folder) git.Patterns { return f.gitignore })
}

// matches lets the innermost folder decide that has a pattern for a path. Given a checkout, it stays within that.
func (f *folder) matches(path string, isDir bool, only *git.Checkout, patternsOf func(*folder) git.Patterns) bool {
	for ; f != nil && (only == nil || f.checkout == only); f = f.parent {
		if ignored, matched := patternsOf(f).Match(relative(f.path, path), isDir); matched {
			return ignored
		}
	}
	return false
}

// checkoutOf returns the top of the innermost checkout that holds a file, or "".
func (r *Rules) checkoutOf(path string) string {
	if path == r.top {
		return ""
	}
	if checkout := r.parentOf(path).checkout; checkout.Exists {
		return checkout.Top
	}
	return ""
}

// forget makes the rules of a folder, and of those in it, be read again.
func (r *Rules) forget(dir string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.folders[dir] == nil { // then none in it is known either
		return
	}
	for path := range r.folders {
		if within(path, dir) {
			delete(r.folders, path)
		}
	}
}
