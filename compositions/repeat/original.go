package repeat

import (
	"context"
	"slices"
	"sort"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file reads files as they were before the recent edits. Two copies then still match when the user has changed
// the lines around one of them.

// A project is one run, with the files that it has read.
type project struct {
	*sdk.Pass
	files map[string]*original
}

// An original is a file before the recent edits.
type original struct {
	text  string
	now   *sdk.File
	edits []sdk.Edit
	// undo leads from the present text to this one.
	undo []text.Change
	// lines is made when it is first needed.
	lines []line
}

// A line is one that is not blank.
type line struct {
	text.Span        // with its indentation and its line end
	content   string // without those
}

// read returns those of some files that exist.
func (p *project) read(ctx context.Context, paths ...string) ([]*original, error) {
	unread := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return p.files[path] != nil })
	if len(unread) > 0 {
		files, err := p.Files(ctx, sdk.FilesQuestion{Paths: unread})
		if err != nil {
			return nil, err
		}
		for _, f := range files {
			p.files[f.Path] = originalOf(f, p.Edits)
		}
	}
	var files []*original
	for _, path := range paths {
		if f := p.files[path]; f != nil {
			files = append(files, f)
		}
	}
	return files, nil
}

func originalOf(f *sdk.File, edits []sdk.Edit) *original {
	o := &original{now: f, undo: sdk.ChangesIn(sdk.UndoAll(edits, f.Path), f.Path)}
	o.edits = slices.DeleteFunc(slices.Clone(edits), func(e sdk.Edit) bool { return e.Path != f.Path })
	o.text = text.Apply(f.Text, o.undo...)
	return o
}

func (o *original) split() {
	if o.lines != nil {
		return
	}
	o.lines = make([]line, 0, strings.Count(o.text, "\n")+1)
	start := 0
	for whole := range strings.Lines(o.text) {
		if content := trimmed(whole); content != "" {
			o.lines = append(o.lines, line{text.Span{Start: start, End: start + len(whole)}, content})
		}
		start += len(whole)
	}
}

// trimmed returns a line without white space or a byte order mark at either end.
func trimmed(whole string) string {
	if strings.Contains(whole, "\uFEFF") {
		return strings.Trim(whole, " \t\r\n\uFEFF")
	}
	return strings.Trim(whole, " \t\r\n") // many times quicker, since the set is ASCII
}

// replacedBy returns where the old lines of one of the file's edits lie.
func (o *original) replacedBy(e sdk.Edit) text.Span {
	start := e.Span.Start
	for _, c := range o.undo {
		if c.Start < e.Span.Start {
			start += c.Growth()
		}
	}
	return text.Span{Start: start, End: start + len(e.Before)}
}

// A place is a run of an original's lines, or the gap before the line with the index from.
type place struct {
	*original
	from, to int
}

// placeOf returns the lines that one of the file's edits has replaced.
func (o *original) placeOf(e sdk.Edit) place {
	o.split()
	index := func(offset int) int {
		return sort.Search(len(o.lines), func(i int) bool { return o.lines[i].Start >= offset })
	}
	replaced := o.replacedBy(e)
	return place{o, index(replaced.Start), index(replaced.End)}
}

// indent returns the indentation of the first line of a place, or for a gap that of the line above.
func (p place) indent() string {
	first := p.from
	if p.from == p.to {
		first = max(0, first-1)
	}
	return text.Indent(p.lines[first].In(p.text))
}
