// Command lintnew holds new and changed code to the limits on a line's length and a function's complexity.
//
// It runs those two linters of golangci-lint on the module in the current folder, and prints the findings that the
// baseline does not excuse. The baseline lists the lines that were over the limits when those were set, by a hash of
// their text. It is a file and not a commit, so a checkout without history gets the same verdict.
//
// With -write, the findings become the baseline. That is for a limit that has been lowered.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const baselineFile = ".golangci.baseline"

const header = `# Code that is older than the limits on length and complexity; see core/testbed/lintnew.
# Add nothing here. When a file moves, change its name in its row.
# A row has a file and the hashes of its long lines. HASH:N is the first line of a function of complexity N.
`

// A finding is an item of golangci-lint's report.
type finding struct {
	FromLinter  string
	Text        string
	SourceLines []string
	Pos         struct {
		Filename string
		Line     int
	}
}

var complexityPattern = regexp.MustCompile(`^cognitive complexity (\d+)`)

// complexity is 0 for a finding of another kind.
func (f finding) complexity() int {
	match := complexityPattern.FindStringSubmatch(f.Text)
	if match == nil {
		return 0
	}
	n, _ := strconv.Atoi(match[1]) // the pattern allows only digits
	return n
}

// hash identifies the line of a finding wherever it moves in its file, and however gofmt aligns it.
func (f finding) hash() string {
	words := strings.Fields(strings.Join(f.SourceLines, " "))
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(strings.Join(words, " "))))
}

// A baseline has, for each file, one entry for each finding that is excused.
type baseline map[string][]string

func baselineOf(findings []finding) baseline {
	b := baseline{}
	for _, f := range findings {
		entry := f.hash()
		if f.complexity() > 0 {
			entry += ":" + strconv.Itoa(f.complexity())
		}
		b[f.Pos.Filename] = append(b[f.Pos.Filename], entry)
	}
	return b
}

func parseBaseline(content string) baseline {
	b := baseline{}
	for line := range strings.Lines(content) {
		if words := strings.Fields(line); len(words) > 0 && words[0] != "#" {
			b[words[0]] = words[1:]
		}
	}
	return b
}

func (b baseline) String() string {
	var content strings.Builder
	content.WriteString(header)
	for _, path := range slices.Sorted(maps.Keys(b)) {
		fmt.Fprintln(&content, path, strings.Join(slices.Sorted(slices.Values(b[path])), " "))
	}
	return content.String()
}

// excuse reports whether a finding is old, and uses its entry up, so that a copy of an old line is new.
// An old function may stay as complex as it was.
func (b baseline) excuse(f finding) bool {
	entries := b[f.Pos.Filename]
	i := slices.IndexFunc(entries, func(entry string) bool {
		hash, limit, isFunction := strings.Cut(entry, ":")
		if isFunction {
			allowed, _ := strconv.Atoi(limit) // a damaged entry excuses nothing
			return hash == f.hash() && f.FromLinter == "gocognit" && f.complexity() <= allowed
		}
		return hash == f.hash() && f.FromLinter == "lll"
	})
	if i < 0 {
		return false
	}
	b[f.Pos.Filename] = slices.Delete(entries, i, i+1)
	return true
}

// lint returns all findings of the two linters.
func lint() ([]finding, error) {
	// Findings are matched by their paths, so none may come from a cache that another checkout has filled.
	cache, err := os.MkdirTemp("", "lintnew-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(cache) }()
	cmd := exec.Command("golangci-lint", "run", "--enable-only=lll,gocognit", "--allow-parallel-runners",
		"--issues-exit-code=0", "--show-stats=false", "--output.json.path=stdout", "./...")
	cmd.Env = append(os.Environ(), "GOLANGCI_LINT_CACHE="+cache)
	cmd.Stderr = os.Stderr
	report, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("golangci-lint: %w", err)
	}
	return readReport(bytes.NewReader(report))
}

// readReport fails on anything but a whole report, which would else pass for one without findings.
func readReport(in io.Reader) ([]finding, error) {
	var report struct {
		Issues []finding
		Report *struct{ Error string }
	}
	if err := json.NewDecoder(in).Decode(&report); err != nil {
		return nil, fmt.Errorf("golangci-lint gave no report: %w", err)
	}
	if report.Report == nil {
		return nil, errors.New("the input is no report of golangci-lint")
	}
	if report.Report.Error != "" {
		return nil, errors.New("golangci-lint failed: " + report.Report.Error)
	}
	return report.Issues, nil
}

// check returns an error that lists the findings which are new.
func check(findings []finding, old baseline) error {
	var fresh []string
	for _, f := range findings {
		if !old.excuse(f) {
			fresh = append(fresh, fmt.Sprintf("%s:%d: %s (%s)", f.Pos.Filename, f.Pos.Line, f.Text, f.FromLinter))
		}
	}
	if len(fresh) > 0 {
		return errors.New("new or changed code is over the limits:\n" + strings.Join(fresh, "\n"))
	}
	return nil
}

func run(write bool) error {
	findings, err := lint()
	if err != nil {
		return err
	}
	if write {
		return os.WriteFile(baselineFile, []byte(baselineOf(findings).String()), 0o644)
	}
	content, err := os.ReadFile(baselineFile)
	if err != nil {
		return fmt.Errorf("read the baseline: %w", err)
	}
	return check(findings, parseBaseline(string(content)))
}

func main() {
	write := flag.Bool("write", false, "make the findings the baseline")
	flag.Parse()
	if err := run(*write); err != nil {
		fmt.Fprintln(os.Stderr, "lintnew:", err)
		os.Exit(1)
	}
}
