package git

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// IgnoreFile is the name of the file that holds a folder's ignore rules.
const IgnoreFile = ".gitignore"

const (
	// The editor waits for the answers about a checkout, so a git that hangs is given up.
	queryTimeout = 10 * time.Second
	// maxIgnoreFile is git's own limit.
	maxIgnoreFile = 100 << 20
)

// IsCheckout reports whether a folder is the top of a repository, a submodule or a linked worktree.
func IsCheckout(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

// TopOf returns the top of the innermost checkout that holds a folder.
func TopOf(dir string) (top string, found bool) {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if IsCheckout(dir) {
			return dir, true
		}
	}
	return "", false
}

// A Checkout holds the ignore rules of a work tree that do not stand in its .gitignore files, and
// knows which files git tracks. It never changes.
//
// The patterns are matched here and not by git check-ignore, because they must also hold where git gives
// no answer: in a folder that is no repository yet, in one that another user owns, and without git.
type Checkout struct {
	Top string
	// Exists is false for a folder that is no work tree.
	Exists bool

	foldCase bool
	// The patterns of core.excludesFile, and then those of info/exclude, which take precedence.
	patterns Patterns
	tracked  []string // sorted
	sources  map[string]stamp
}

// A stamp changes when its file does. That of a missing file is zero.
type stamp struct{ size, modified int64 }

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano()}
}

// OpenCheckout reads the rules of the work tree at top. A folder that is none gets the user's global rules.
func OpenCheckout(top string) *Checkout {
	c := &Checkout{Top: top, Exists: IsCheckout(top), sources: map[string]stamp{}}
	ownDir, commonDir := gitDirs(top)
	home, _ := os.UserHomeDir()
	userDir := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
	c.dependOn(
		filepath.Join(ownDir, "index"),
		filepath.Join(commonDir, "config"),
		filepath.Join(userDir, "config"),
		cmp.Or(os.Getenv("GIT_CONFIG_GLOBAL"), filepath.Join(home, ".gitconfig")),
	)

	global := filepath.Join(userDir, "ignore")
	if named := c.query("config", "-z", "--path", "--get", "core.excludesFile"); len(named) == 1 {
		global = resolve(top, named[0])
	}
	c.foldCase = slices.Contains(c.query("config", "-z", "--bool", "--get", "core.ignoreCase"), "true")
	for _, path := range []string{global, filepath.Join(commonDir, "info", "exclude")} {
		c.dependOn(path)
		c.patterns = append(c.patterns, c.ReadPatterns(path)...)
	}
	if c.Exists {
		c.tracked = c.query("ls-files", "-z", "--cached")
		slices.Sort(c.tracked)
	}
	return c
}

// gitDirs returns the git directory of a work tree, and the one that it shares with linked worktrees.
func gitDirs(top string) (own, common string) {
	own = filepath.Join(top, ".git")
	if target, isLink := strings.CutPrefix(readRegular(own), "gitdir:"); isLink {
		own = resolve(top, strings.TrimSpace(target))
	}
	return own, resolve(own, strings.TrimSpace(readRegular(filepath.Join(own, "commondir"))))
}

func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// readRegular returns "" for anything but a readable file. To read a named pipe would block.
func readRegular(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxIgnoreFile {
		return ""
	}
	content, _ := os.ReadFile(path)
	return string(content)
}

func (c *Checkout) dependOn(paths ...string) {
	for _, path := range paths {
		c.sources[path] = stampOf(path)
	}
}

// query returns nothing if git fails, as it does for a setting that is not set.
func (c *Checkout) query(args ...string) []string {
	if _, err := os.Stat(c.Top); err != nil { // an editor can have a buffer in a folder that is yet to be made
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), queryTimeout)
	defer cancel()
	out, err := output(commandIn(ctx, c.Top, args...))
	if err != nil {
		return nil
	}
	return records(out)
}

// Outdated reports whether git's settings, the index or an ignore file outside the work tree have changed.
func (c *Checkout) Outdated() bool {
	for path, known := range c.sources {
		if stampOf(path) != known {
			return true
		}
	}
	return c.Exists != IsCheckout(c.Top)
}

// Changes compares c with an earlier state of the same work tree. It reports whether the rules differ,
// and returns the files that only one of the two tracks.
func (c *Checkout) Changes(earlier *Checkout) (rules bool, paths []string) {
	rules = !slices.EqualFunc(c.patterns, earlier.patterns, func(a, b pattern) bool {
		return a.negated == b.negated && a.foldersOnly == b.foldersOnly && a.anchored == b.anchored &&
			a.source == b.source
	})
	for _, sides := range [][2]*Checkout{{c, earlier}, {earlier, c}} {
		for _, name := range sides[0].tracked {
			if _, inBoth := slices.BinarySearch(sides[1].tracked, name); !inBoth {
				paths = append(paths, filepath.Join(c.Top, name))
			}
		}
	}
	return rules || c.foldCase != earlier.foldCase, paths
}

// ReadPatterns reads an ignore file of the work tree, which need not exist.
func (c *Checkout) ReadPatterns(path string) Patterns {
	return ParsePatterns(readRegular(path), c.foldCase)
}

// Patterns returns the rules that apply from the top when no .gitignore matches a path.
func (c *Checkout) Patterns() Patterns { return c.patterns }

// Tracks reports whether git tracks a file, or any file in a folder. No rule ignores such a file.
func (c *Checkout) Tracks(path string, isDir bool) bool {
	name, err := filepath.Rel(c.Top, path)
	if err != nil {
		return false
	}
	name = filepath.ToSlash(name)
	if _, found := slices.BinarySearch(c.tracked, name); found || !isDir {
		return found
	}
	next, _ := slices.BinarySearch(c.tracked, name+"/")
	return next < len(c.tracked) && strings.HasPrefix(c.tracked[next], name+"/")
}
