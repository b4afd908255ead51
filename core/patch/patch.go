// Package patch reads a change, from a patch or from git, as files and their hunks.
package patch

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// A File is one file of a change. Its lines end in LF.
type File struct {
	Path, OldPath string
	// Note says what is changed other than lines of text.
	Note  string
	Hunks []Hunk
	// Before and After are the file's texts, if Whole is set.
	Before, After string
	Whole         bool

	blob string // the abbreviated id of Before, if the patch has it
}

// A Hunk is a run of changed lines. It does not depend on how much context a patch has.
type Hunk struct {
	OldStart, NewStart int // the numbers of the lines above it
	Old, New           []string
	Above, Below       []string // the patch's context
}

// Parse reads the output of git diff, git show, git format-patch or diff -u.
func Parse(content []byte) ([]File, error) {
	if bytes.HasPrefix(content, []byte{0xff, 0xfe}) || bytes.HasPrefix(content, []byte{0xfe, 0xff}) {
		return nil, errors.New("it is UTF-16: save it as UTF-8")
	}
	s := strings.ReplaceAll(strings.TrimPrefix(string(content), "\ufeff"), "\r\n", "\n")
	if s != "" && !strings.HasSuffix(s, "\n") {
		s += "\n"
	}
	if at := combined.FindStringIndex(s); at != nil {
		return nil, fmt.Errorf("line %d: it is the combined diff of a merge: name the commit instead, or use git show --first-parent", 1+strings.Count(s[:at[0]], "\n"))
	}
	if strings.Contains(s, "\x1b[m\n") && colouredHeader.MatchString(s) {
		return nil, errors.New("it has colours: write it with --no-color")
	}
	files, err := parse(withPrefixes(s), false)
	switch {
	case err != nil:
		return nil, err
	case len(files) == 0 && !emptyChange.MatchString(s):
		return nil, errors.New("it holds no unified diff")
	}
	if cut := cutHeader.FindString(s[max(0, len(s)-4096):]); cut != "" && (len(files) == 0 || !endsIn(files[len(files)-1], cut)) {
		return nil, fmt.Errorf("line %d: it is cut off in the header of a file", strings.Count(s, "\n"))
	}
	for _, m := range binaryNote.FindAllStringSubmatch(s, -1) {
		if !strings.Contains(s, "diff --git ") {
			_, name := withoutTops(m[1], m[2])
			files = append(files, File{Path: name, OldPath: name, Note: "binary"})
		}
	}
	return files, nil
}

var (
	combined       = regexp.MustCompile(`(?m)^diff --(cc|combined) `)
	colouredHeader = regexp.MustCompile("(?m)^\x1b\\[[0-9;]*m(diff|---) ")
	emptyChange    = regexp.MustCompile(`^(\s*$|commit [0-9a-f]{7}|From [0-9a-f]{40}|Binary files |Only in )`)
	cutHeader      = regexp.MustCompile(`(?m)^(diff -\S+ .*|--- .*\n\+\+\+ .*|--- .*|@@[-+, \d]*)\n\z`)
	binaryNote     = regexp.MustCompile(`(?m)^Binary files (.+) and (.+) differ$`)
	gitHeader      = regexp.MustCompile(`(?m)^diff --git (.*)\n(?:(?:old|new|deleted|index|similarity|dissimilarity|rename|copy) .*\n)*(?:--- .*\n\+\+\+ .*\n)?`)
	plainHeader    = regexp.MustCompile(`(?m)^((?:diff --git|index|rename to|copy to|new mode|\w+ file mode) .*\n)?--- ([^\t\n]*)(.*)\n\+\+\+ ([^\t\n]*)(.*\n@@ )`)
	sideName       = regexp.MustCompile(`(?m)^(---|\+\+\+) ("?)`)
	renamedFrom    = regexp.MustCompile(`(?m)^(?:rename|copy) from (.*)\n`)
)

// endsIn reports whether what looks like the start of a header is the last changed line of a file.
func endsIn(f File, tail string) bool {
	if len(f.Hunks) == 0 {
		return false
	}
	old := f.Hunks[len(f.Hunks)-1].Old
	return len(old) > 0 && strings.HasPrefix(tail, "-"+old[len(old)-1])
}

// withPrefixes spells the names in headers as the parser expects them: in git's with a prefix, in others without.
func withPrefixes(s string) string {
	s = gitHeader.ReplaceAllStringFunc(s, func(header string) string {
		first, rest, _ := strings.Cut(header, "\n")
		names := strings.TrimPrefix(first, "diff --git ")
		old := names[:len(names)/2]
		if from := renamedFrom.FindStringSubmatch(rest); from != nil && strings.HasPrefix(names, from[1]+" ") {
			old = from[1]
		} else if names != old+" "+old {
			return header
		}
		prefixed := func(name string) string {
			bare := strings.TrimPrefix(name, `"`)
			return name[:len(name)-len(bare)] + "a/" + bare
		}
		rest = strings.ReplaceAll(sideName.ReplaceAllString(rest, "$1 ${2}a/"), " a//dev/null", " /dev/null")
		return "diff --git " + prefixed(old) + " " + prefixed(names[len(old)+1:]) + "\n" + rest
	})
	return plainHeader.ReplaceAllStringFunc(s, func(header string) string {
		m := plainHeader.FindStringSubmatch(header)
		if m[1] != "" {
			return header
		}
		old, now := withoutTops(m[2], m[4])
		return "--- " + old + m[3] + "\n+++ " + now + m[5]
	})
}

// withoutTops drops the two folders that were compared.
func withoutTops(old, now string) (string, string) {
	a, b := strings.Split(old, "/"), strings.Split(now, "/")
	if old == "/dev/null" || now == "/dev/null" {
		return strings.TrimPrefix(old, "a/"), strings.TrimPrefix(now, "b/")
	}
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

// parse takes the context for the rest of each file if whole is set.
func parse(s string, whole bool) ([]File, error) {
	parsed, _, err := gitdiff.Parse(strings.NewReader(s))
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "gitdiff: ") + "; the patch is cut off or damaged")
	}
	files := make([]File, len(parsed))
	for i, p := range parsed {
		f := File{Path: p.NewName, OldPath: p.OldName, Whole: whole || p.IsNew || p.IsDelete, blob: p.OldOIDPrefix}
		if p.IsNew {
			f.OldPath = f.Path
		} else if p.IsDelete {
			f.Path = f.OldPath
		}
		const submodule = 0o160000
		switch {
		case p.OldMode == submodule || p.NewMode == submodule:
			f.Note, p.TextFragments = "submodule", nil
		case p.IsBinary:
			f.Note = "binary"
		case p.OldMode != 0 && p.NewMode != 0 && p.OldMode != p.NewMode:
			f.Note = fmt.Sprintf("mode %o → %o", uint32(p.OldMode), uint32(p.NewMode))
		case len(p.TextFragments) > 0:
		case p.IsRename || p.IsCopy:
			f.Note = "moved or copied, unchanged"
		case p.IsNew || p.IsDelete:
			f.Note = "empty"
		default:
			return nil, fmt.Errorf("line %d: the patch is cut off in the header of %q", strings.Count(s, "\n"), f.Path)
		}
		if at := slices.IndexFunc(p.TextFragments, misnumbered); at >= 0 {
			return nil, fmt.Errorf("hunk %d of %q starts at a line that no file has; the patch is damaged", at+1, f.Path)
		}
		f.read(p.TextFragments)
		files[i] = f
	}
	return files, nil
}

// misnumbered reports whether a side of a fragment starts at an impossible line. Only an empty side can start at 0.
func misnumbered(f *gitdiff.TextFragment) bool {
	return f.OldPosition < min(f.OldLines, 1) || f.NewPosition < min(f.NewLines, 1) || max(f.OldPosition, f.NewPosition) > math.MaxInt32
}

func (f *File) read(fragments []*gitdiff.TextFragment) {
	var before, after strings.Builder
	for _, fragment := range fragments {
		// An empty side names the line above it, and any other its own first line.
		old, now := int(fragment.OldPosition-min(fragment.OldLines, 1)), int(fragment.NewPosition-min(fragment.NewLines, 1))
		first, within := len(f.Hunks), false
		var context []string
		for _, l := range fragment.Lines {
			line := clean(l.Line)
			if l.Op != gitdiff.OpContext && !within {
				f.Hunks, context = append(f.Hunks, Hunk{OldStart: old, NewStart: now, Above: context}), nil
			}
			within = l.Op != gitdiff.OpContext
			if l.Old() {
				old++
				before.WriteString(line)
			}
			if l.New() {
				now++
				after.WriteString(line)
			}
			if !within {
				context = append(context, line)
			}
			if len(f.Hunks) == first {
				continue
			}
			switch h := &f.Hunks[len(f.Hunks)-1]; l.Op {
			case gitdiff.OpDelete:
				h.Old = append(h.Old, line)
			case gitdiff.OpAdd:
				h.New = append(h.New, line)
			default:
				h.Below = context
			}
		}
	}
	if f.Whole {
		f.Before, f.After = before.String(), after.String()
	}
}

// clean returns a line as UTF-8, with LF and without a byte order mark.
func clean(line string) string {
	return strings.ToValidUTF8(strings.TrimRight(strings.TrimPrefix(line, "\ufeff"), "\r\n"), "\ufffd") + "\n"
}
