package git

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// Complete gives the files of a patch their whole texts, where the repository has them from before or after it.
func (r Repo) Complete(ctx context.Context, files []FileDiff) {
	stored := func(name string) string {
		content, _ := r.run(ctx, "cat-file", "blob", "--end-of-options", name)
		return content
	}
	for i := range files {
		f := &files[i]
		if f.Whole || len(f.Hunks) == 0 {
			continue
		}
		if f.blob != "" && f.fit(stored(f.blob)) || f.fit(r.inWorkTree(f.Path)) {
			continue
		}
		f.fit(stored("HEAD:" + f.OldPath))
	}
}

// inWorkTree returns "" for a link, which may lead to a file that is left out, and for a path that leads outside.
func (r Repo) inWorkTree(name string) string {
	if r.Top == "" || !filepath.IsLocal(name) {
		return ""
	}
	path := filepath.Join(r.Top, name)
	if target, err := filepath.EvalSymlinks(path); err != nil || target != path {
		return ""
	}
	return readRegular(path)
}

// fit takes a text for the file after the change, or else before it, if the hunks' lines stand in it.
func (f *FileDiff) fit(content string) bool {
	if content == "" {
		return false
	}
	lines := text.SplitLines(content)
	for i := range lines {
		lines[i] = clean(lines[i])
	}
	before, asAfter := f.otherSide(lines, func(h Hunk) (int, []string, []string) { return h.NewStart, h.New, h.Old })
	after, asBefore := f.otherSide(lines, func(h Hunk) (int, []string, []string) { return h.OldStart, h.Old, h.New })
	switch {
	case asAfter > asBefore:
		f.Before, f.After = before, strings.Join(lines, "")
	case asBefore >= 0:
		f.Before, f.After = strings.Join(lines, ""), after
	default:
		return false
	}
	f.Whole = true
	return true
}

// A direction returns where a hunk starts on one side, its lines there, and those that replace them.
type direction func(Hunk) (start int, here, there []string)

// otherSide applies the hunks to some lines. It also counts the lines that matched, or gives -1 if one did not.
func (f *FileDiff) otherSide(lines []string, sides direction) (other string, matched int) {
	var out []string
	at := 0
	for _, h := range f.Hunks {
		start, here, there := sides(h)
		expected := slices.Concat(h.Above, here, h.Below)
		from := start - len(h.Above)
		to := from + len(expected)
		if start < at || from < 0 || to > len(lines) || !slices.Equal(lines[from:to], expected) {
			return "", -1
		}
		out = append(append(out, lines[at:start]...), there...)
		at = start + len(here)
		matched += len(expected)
	}
	return strings.Join(append(out, lines[at:]...), ""), matched
}
