// Command lintnew holds new and changed code to the limits on a line's length and a function's complexity.
//
// It reads golangci-lint's JSON report, and prints the findings that a baseline does not excuse:
//
//	golangci-lint run --enable-only lll,gocognit ... | lintnew BASELINE
//
// The baseline lists the lines that were over the limits when those were set, by a hash of their text. It is a file
// and not a commit, so a checkout without history gets the same verdict. With -write, the findings become the baseline.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const header = `# Code that is older than the limits on line length and complexity; see core/testbed/lintnew. Add nothing here.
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

// readReport fails on anything but a whole report, since a pipe hides the status of the linter.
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

func run(path string, write bool) error {
	findings, err := readReport(os.Stdin)
	if err != nil {
		return err
	}
	if write {
		return os.WriteFile(path, []byte(baselineOf(findings).String()), 0o644)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("read the baseline: %w", err)
	}
	return check(findings, parseBaseline(string(content)))
}

func main() {
	write := flag.Bool("write", false, "make the findings the baseline")
	flag.Parse()
	if err := run(flag.Arg(0), *write); err != nil {
		fmt.Fprintln(os.Stderr, "lintnew:", err)
		os.Exit(1)
	}
}
