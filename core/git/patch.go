package git

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// This file reads a patch as people save, paste and mail it.

var (
	combinedHeader = regexp.MustCompile(`(?m)^diff --(cc|combined) `)
	colouredHeader = regexp.MustCompile("(?m)^\x1b\\[[0-9;]*m(diff|---) ")
	emptyChange    = regexp.MustCompile(`^(\s*$|commit [0-9a-f]{7}|From [0-9a-f]{40}|Binary files |Only in )`)
	cutHeader      = regexp.MustCompile(`(?m)^(diff -\S+ .*|--- .*\n\+\+\+ .*|--- .*|@@[-+, \d]*)\n\z`)
	binaryNote     = regexp.MustCompile(`(?m)^Binary files (.+) and (.+) differ$`)
	hunkHeader     = regexp.MustCompile(`^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@`)
)

// ParsePatch reads the output of git diff, git show, git format-patch or diff -u.
func ParsePatch(content []byte) ([]FileDiff, error) {
	if bytes.HasPrefix(content, []byte{0xff, 0xfe}) || bytes.HasPrefix(content, []byte{0xfe, 0xff}) {
		return nil, errors.New("it is UTF-16: save it as UTF-8")
	}
	s, err := tidy(withLineFeeds(strings.TrimPrefix(string(content), "\ufeff")))
	if err != nil {
		return nil, err
	}
	if at := combinedHeader.FindStringIndex(s); at != nil {
		const advice = "name the commit instead, or use git show --first-parent"
		line := 1 + strings.Count(s[:at[0]], "\n")
		return nil, fmt.Errorf("line %d: it is the combined diff of a merge: %s", line, advice)
	}
	if strings.Contains(s, "\x1b[m\n") && colouredHeader.MatchString(s) {
		return nil, errors.New("it has colours: write it with --no-color")
	}
	plain, spellings := withoutComparedFolders(withPrefixes(s))
	files, err := parseDiff(plain, false)
	switch {
	case err != nil:
		return nil, err
	case len(files) == 0 && !emptyChange.MatchString(s):
		return nil, errors.New("it holds no unified diff")
	case endsInHeader(s, files):
		return nil, fmt.Errorf("line %d: it is cut off in the header of a file", strings.Count(s, "\n"))
	}
	for i, f := range files {
		files[i].Spellings = spellings[f.Path]
	}
	if !strings.Contains(s, "diff --git ") {
		for _, m := range binaryNote.FindAllStringSubmatch(s, -1) {
			_, name := withoutTops(m[1], m[2])
			files = append(files, FileDiff{Path: name, OldPath: name, Note: "binary"})
		}
	}
	return files, nil
}

// withLineFeeds ends each line with LF. A CR ends a line only in a text with no LF, since code can hold one.
func withLineFeeds(s string) string {
	s = strings.ReplaceAll(s, "\r\n", "\n")
	if !strings.Contains(strings.TrimSuffix(s, "\n"), "\n") {
		s = strings.ReplaceAll(s, "\r", "\n")
	}
	if s != "" && !strings.HasSuffix(s, "\n") {
		s += "\n"
	}
	return s
}

// blanks are what a terminal, a mail program or a web page leaves at the end of a line.
const blanks = " \t\r\u00a0"

// tidy removes the blanks at the ends of the lines that are no part of a hunk, where they would become part
// of a name or a mode. In a hunk they are code, unless every line of the patch has the same ones.
func tidy(s string) (string, error) {
	padding := commonPadding(s)
	var out strings.Builder
	var old, now, number int // the lines that the present hunk still has on each side
	for line := range strings.Lines(s) {
		number++
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), padding)
		switch {
		case old <= 0 && now <= 0:
			line = trimHeader(line)
			if m := hunkHeader.FindStringSubmatch(line); m != nil {
				// A count that is too large for an int is the parser's to refuse.
				old, _ = strconv.Atoi(cmp.Or(m[1], "1"))
				now, _ = strconv.Atoi(cmp.Or(m[2], "1"))
			}
		case strings.HasPrefix(line, "\u00a0"):
			return "", fmt.Errorf("line %d: it begins with a no-break space, as text from a web page or a mail can: "+
				"save the patch itself", number)
		case strings.HasPrefix(line, "-"):
			old--
		case strings.HasPrefix(line, "+"):
			now--
		case !strings.HasPrefix(line, `\`):
			old--
			now--
		}
		out.WriteString(line + "\n")
	}
	return out.String(), nil
}

// trimHeader keeps a name that really ends in a space, which git and diff mark with a tab after it.
func trimHeader(line string) string {
	trimmed := strings.TrimRight(line, blanks)
	if strings.HasSuffix(line, " \t") && (strings.HasPrefix(line, "--- ") || strings.HasPrefix(line, "+++ ")) {
		return line
	}
	return trimmed
}

// commonPadding returns the blanks in which every line ends that is not empty.
func commonPadding(s string) string {
	first, _, _ := strings.Cut(strings.TrimLeft(s, "\n"), "\n")
	padding := first[len(strings.TrimRight(first, blanks)):]
	for line := range strings.SplitSeq(s, "\n") {
		if padding == "" || strings.Trim(line, blanks) != "" && !strings.HasSuffix(line, padding) {
			return ""
		}
	}
	return padding
}

// endsInHeader reports whether a patch ends in what starts a file or a hunk. The parser takes that for a comment.
func endsInHeader(s string, files []FileDiff) bool {
	tail := cutHeader.FindString(s[max(0, len(s)-4096):])
	if tail == "" || len(files) == 0 || len(files[len(files)-1].Hunks) == 0 {
		return tail != ""
	}
	// A removed line that begins with two dashes looks the same.
	hunks := files[len(files)-1].Hunks
	old := hunks[len(hunks)-1].Old
	return len(old) == 0 || !strings.HasPrefix(tail, "-"+old[len(old)-1])
}

var (
	gitHeader = regexp.MustCompile(`(?m)^diff --git (.*)\n` +
		`(?:(?:old|new|deleted|index|similarity|dissimilarity|rename|copy) .*\n)*` +
		`(?:--- .*\n\+\+\+ .*\n)?`)
	// The first group is the line before, if that makes it a header of git's.
	plainHeader = regexp.MustCompile(`(?m)^((?:diff --git|index|rename to|copy to|new mode|\w+ file mode) .*\n)?` +
		`--- ([^\t\n]*)(.*)\n` +
		`\+\+\+ ([^\t\n]*)(.*\n@@ )`)
	sideName    = regexp.MustCompile(`(?m)^(---|\+\+\+) ("?)`)
	renamedFrom = regexp.MustCompile(`(?m)^(?:rename|copy) from (.*)\n`)
)

// withPrefixes gives the names of git diff --no-prefix the prefix that the parser drops.
func withPrefixes(s string) string {
	prefixed := func(name string) string {
		bare := strings.TrimPrefix(name, `"`)
		return name[:len(name)-len(bare)] + "a/" + bare
	}
	return gitHeader.ReplaceAllStringFunc(s, func(header string) string {
		first, rest, _ := strings.Cut(header, "\n")
		names := strings.TrimPrefix(first, "diff --git ")
		old := names[:len(names)/2]
		if from := renamedFrom.FindStringSubmatch(rest); from != nil && strings.HasPrefix(names, from[1]+" ") {
			old = from[1]
		} else if names != old+" "+old {
			return header
		}
		rest = strings.ReplaceAll(sideName.ReplaceAllString(rest, "$1 ${2}a/"), " a//dev/null", " /dev/null")
		return "diff --git " + prefixed(old) + " " + prefixed(names[len(old)+1:]) + "\n" + rest
	})
}

// withoutComparedFolders shortens the names of diff -u. It also returns the names as they were, by what remains.
func withoutComparedFolders(s string) (string, map[string][]string) {
	spellings := map[string][]string{}
	s = plainHeader.ReplaceAllStringFunc(s, func(header string) string {
		m := plainHeader.FindStringSubmatch(header)
		if m[1] != "" {
			return header
		}
		old, now := withoutTops(m[2], m[4])
		for _, name := range []string{m[2], m[4]} {
			if name != "/dev/null" {
				spellings[unquoted(now)] = append(spellings[unquoted(now)], unquoted(name))
			}
		}
		return "--- " + old + m[3] + "\n+++ " + now + m[5]
	})
	return s, spellings
}

func unquoted(name string) string {
	if bare, err := strconv.Unquote(name); err == nil {
		return bare
	}
	return name
}

// withoutTops drops the two folders that were compared.
func withoutTops(old, now string) (string, string) {
	if old == "/dev/null" || now == "/dev/null" {
		return strings.TrimPrefix(old, "a/"), strings.TrimPrefix(now, "b/")
	}
	a := strings.Split(old, "/")
	b := strings.Split(now, "/")
	n := 0
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	if n == 0 || old == now {
		return old, now
	}
	name := strings.Join(b[len(b)-n:], "/")
	if strings.HasPrefix(now, `"`) {
		name = `"` + name
	}
	return name, name
}
