// Package config reads the user's settings and a project's. A wrong entry is
// reported and left out, so that a mistake never stops the language server.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/ensue-lsp/ensue/core/endpoint"
	"github.com/ensue-lsp/ensue/core/workspace"
)

// ProjectFile is the name of a project's settings, in its root.
const ProjectFile = workspace.SettingsFile

// endpointSource is the name under which disable switches off the endpoint.
const endpointSource = "endpoint"

// Settings are what a user can choose. The zero value of each stands for its default.
type Settings struct {
	Paused    bool
	Manual    bool // suggest only when asked
	Threshold float64
	Settle    time.Duration
	Expire    time.Duration
	Severity  int      // as in LSP
	Disable   []string // sources
	Exclude   []string // as in .gitignore
	Endpoint  endpoint.Options
	Labels    map[string]string // the user's own types of change, and what each means
}

// Disables reports whether a source of suggestions is switched off.
func (s Settings) Disables(source string) bool { return slices.Contains(s.Disable, source) }

// UserFile returns the path of the user's settings, or "" if they have no home.
func UserFile() string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "ensue", "config.toml")
}

// User returns the settings in the user's file, which need not exist, and what is wrong with it.
func User(path string) (Settings, []error) {
	return Settings{}.read(path, false)
}

// WithProject returns s as a project's file narrows it. The endpoint is also switched off where it is not
// certain that the project may be sent to it.
func (s Settings) WithProject(root string) (Settings, []error) {
	s, problems := s.read(filepath.Join(root, ProjectFile), true)
	if s.Endpoint.URL == "" || s.Disables(endpointSource) {
		return s, problems
	}
	refusal := CheckSending(root)
	if exclusion := workspace.ExclusionOfRoot(root); exclusion != "" {
		refusal = exclusion
	}
	if refusal != nil {
		s.Disable = append(slices.Clip(s.Disable), endpointSource)
		problems = append(problems, fmt.Errorf("nothing of %s is sent to the endpoint, because %w", root, refusal))
	}
	return s, problems
}

// CheckSending fails if the project's settings, in a folder or above it, disable the endpoint or have
// exclusions that cannot be read.
func CheckSending(dir string) error {
	top := workspace.RootOf(filepath.Join(dir, ProjectFile))
	for ; ; dir = filepath.Dir(dir) {
		path := filepath.Join(dir, ProjectFile)
		project, problems := Settings{}.read(path, true)
		if lost, found := errors.AsType[lostExclusions](errors.Join(problems...)); found {
			return fmt.Errorf("it is not known what the project excludes: %w", lost)
		}
		if project.Disables(endpointSource) {
			return fmt.Errorf("%s disables it", path)
		}
		if dir == top || dir == filepath.Dir(dir) {
			return nil
		}
	}
}

// lostExclusions is a problem for which the key exclude, or what was meant to be it, is left out.
type lostExclusions struct{ error }

// meansExclude reports whether a key is exclude, or a likely mistake for it.
func meansExclude(key string) bool {
	name := strings.ToLower(key[strings.LastIndexByte(key, '.')+1:])
	return strings.Contains(name, "ignore") || strings.Contains(name, "exclu") ||
		levenshtein.ComputeDistance(name, "exclude") <= 2
}

func (s Settings) read(path string, project bool) (Settings, []error) {
	content, err := workspace.ReadSettings(path)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err != nil {
		return s, []error{lostExclusions{fmt.Errorf("%s is not read: %w", path, err)}}
	}
	var document map[string]any
	if err := toml.Unmarshal([]byte(content), &document); err != nil {
		return s, []error{lostExclusions{syntaxError(path, content, err)}}
	}
	values, lines := map[string]any{}, linesOfKeys([]byte(content))
	flatten("", document, values)
	lineOf := func(key string) int {
		for ; lines[key] == 0 && strings.Contains(key, "."); key = key[:strings.LastIndexByte(key, '.')] {
		}
		return lines[key]
	}
	var problems []error
	for _, key := range slices.SortedFunc(maps.Keys(values), func(a, b string) int { return 2*(lineOf(a)-lineOf(b)) + strings.Compare(a, b) }) {
		if err := s.set(key, values[key], project); err != nil {
			err = fmt.Errorf("%s:%d: %w", path, lineOf(key), err)
			if meansExclude(key) {
				err = lostExclusions{err}
			}
			problems = append(problems, err)
		}
	}
	return s, problems
}

func flatten(prefix string, table, into map[string]any) {
	for key, value := range table {
		if inner, nested := value.(map[string]any); nested {
			flatten(prefix+key+".", inner, into)
		} else {
			into[prefix+key] = value
		}
	}
}

func linesOfKeys(content []byte) map[string]int {
	lines, table := map[string]int{}, ""
	var p unstable.Parser
	for p.Reset(content); p.NextExpression(); {
		e := p.Expression()
		var parts []string
		line := 0
		for key := e.Key(); key.Next(); {
			parts, line = append(parts, string(key.Node().Data)), p.Shape(key.Node().Raw).Start.Line
		}
		if name := strings.Join(parts, "."); e.Kind == unstable.KeyValue {
			lines[table+name] = line
		} else {
			table, lines[name] = name+".", line
		}
	}
	return lines
}

func (s *Settings) set(name string, value any, project bool) error {
	k, known := keys[name]
	if label, own := strings.CutPrefix(name, "labels."); own {
		k, known = key{set: labelType(label)}, true
	}
	switch {
	case !known:
		return fmt.Errorf("%q is no setting; the nearest is %q", name, Nearest(name, slices.Sorted(maps.Keys(keys))))
	case project && !k.project:
		return fmt.Errorf("a project cannot set %s: it belongs in your own %s", name, UserFile())
	case project && value == false:
		return fmt.Errorf("a project can switch things off, but not on: leave out %s = false", name)
	}
	changed := *s
	if err := k.set(&changed, value); err != nil {
		return fmt.Errorf("%s %w", name, err)
	}
	*s = changed
	return nil
}

// Nearest returns the choice that takes the fewest keystrokes from a word. One in a table also counts by its own name.
func Nearest(word string, choices []string) string {
	last := func(key string) string { return key[strings.LastIndexByte(key, '.')+1:] }
	distance := func(choice string) int {
		return min(levenshtein.ComputeDistance(word, choice), 1+levenshtein.ComputeDistance(last(word), last(choice)))
	}
	return slices.MinFunc(choices, func(a, b string) int { return distance(a) - distance(b) })
}
