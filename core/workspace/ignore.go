package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// excluded is what stays out whatever the project's own ignore files say:
// secrets, other people's code, and the output of tools.
var excluded = gitignore.NewMatcher(parsePatterns(strings.ReplaceAll(`
.env .env.* *.env .envrc .netrc .npmrc .pypirc .pgpass .htpasswd .git-credentials .ssh/ .aws/ .gnupg/ .kube/
*.pem *.key *.p12 *.pfx *.jks *.keystore *.tfvars *.tfstate id_rsa* id_dsa* id_ecdsa* id_ed25519*
credentials credentials.json secrets.json secrets.yaml secrets.yml secrets.toml
.git .hg/ .svn/ .jj/ node_modules/ bower_components/ vendor/ .venv/ site-packages/ __pycache__/ .tox/
*.min.js *.min.css *.map *.lock package-lock.json pnpm-lock.yaml go.sum`, " ", "\n"), nil))

var ignoreFiles = []string{".gitignore", ".ignore"}

func parsePatterns(content string, domain []string) []gitignore.Pattern {
	var patterns []gitignore.Pattern
	for line := range strings.Lines(content) {
		if line = strings.TrimRight(line, "\r\n"); strings.TrimSpace(line) != "" && line[0] != '#' {
			patterns = append(patterns, gitignore.ParsePattern(line, domain))
		}
	}
	return patterns
}

// matcherOf leaves out the patterns that would bring a file back in.
func matcherOf(exclude []string) gitignore.Matcher {
	exclude = slices.DeleteFunc(slices.Clone(exclude), func(pattern string) bool { return strings.HasPrefix(pattern, "!") || strings.Contains(pattern, "\n") })
	return gitignore.NewMatcher(parsePatterns(strings.Join(exclude, "\n"), nil))
}

// Excludes returns a test for the relative paths that stay out of every project, or that some patterns name.
func Excludes(patterns []string) func(path string) bool {
	own := matcherOf(patterns)
	return func(path string) bool {
		return excluded.Match(elements(path), false) || own.Match(elements(path), false)
	}
}

func elements(path string) []string { return strings.Split(filepath.ToSlash(path), "/") }

// ignorer applies the ignore files that bear on one root.
type ignorer struct {
	root    string
	top     string // the folder of the highest ignore file that counts
	exclude gitignore.Matcher

	mu       sync.Mutex
	patterns map[string][]gitignore.Pattern // by folder, with those of its parents first
}

// RootOf returns the top of the git repository that holds a file, or else the file's folder.
func RootOf(path string) string {
	for top := filepath.Dir(path); top != filepath.Dir(top); top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			return top
		}
	}
	return filepath.Dir(path)
}

func newIgnorer(root string) *ignorer {
	g := &ignorer{root: root, top: RootOf(filepath.Join(root, "file"))}
	if g.top != root && g.matches(root, true) { // a root that its repository ignores was opened on purpose
		return &ignorer{root: root, top: root}
	}
	return g
}

// ignores reports whether path, which lies below the root, stays out.
func (g *ignorer) ignores(path string, isDir bool) bool {
	below := elements(strings.TrimPrefix(path[len(g.root):], string(filepath.Separator)))
	return path != g.root && (excluded.Match(below, isDir) || g.exclude.Match(below, isDir) || g.matches(path, isDir))
}

func (g *ignorer) matches(path string, isDir bool) bool {
	g.mu.Lock()
	patterns := g.patternsIn(filepath.Dir(path))
	g.mu.Unlock()
	return gitignore.NewMatcher(patterns).Match(elements(path), isDir)
}

func (g *ignorer) patternsIn(dir string) []gitignore.Pattern {
	if patterns, ok := g.patterns[dir]; ok {
		return patterns
	}
	var patterns []gitignore.Pattern
	files := ignoreFiles
	if dir == g.top || dir == filepath.Dir(dir) {
		files = append([]string{filepath.Join(".git", "info", "exclude")}, files...)
	} else {
		patterns = slices.Clip(g.patternsIn(filepath.Dir(dir)))
	}
	for _, name := range files {
		if content, err := Read(filepath.Join(dir, name)); err == nil {
			patterns = append(patterns, parsePatterns(content, elements(dir))...)
		}
	}
	if g.patterns == nil {
		g.patterns = map[string][]gitignore.Pattern{}
	}
	g.patterns[dir] = patterns
	return patterns
}

// reload makes the ignore files be read again.
func (g *ignorer) reload() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.patterns = nil
}
