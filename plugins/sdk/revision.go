package sdk

import (
	"context"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// A Revision is an edited file before the recent edits, and now.
type Revision struct {
	Before, Now *File
	Edits       []Edit        // those in the file, newest first
	undo        []text.Change // from Now to Before
}

// Revisions returns the files of the n newest edits, the last edited first.
func (p *Pass) Revisions(ctx context.Context, n int) ([]Revision, error) {
	var revisions []Revision
	for _, e := range p.Edits[:min(n, len(p.Edits))] {
		if slices.ContainsFunc(revisions, func(r Revision) bool { return r.Now.Path == e.Path }) {
			continue
		}
		undo := UndoAll(p.Edits, e.Path)
		now, err := p.File(ctx, e.Path)
		if err != nil {
			return nil, err
		}
		before, err := p.File(ctx, e.Path, undo...)
		if err != nil {
			return nil, err
		}
		edits := slices.DeleteFunc(slices.Clone(p.Edits), func(o Edit) bool { return o.Path != e.Path })
		revisions = append(revisions, Revision{before, now, edits, ChangesIn(undo, e.Path)})
	}
	return revisions, nil
}

// Was returns where a span of the present text lay before. One that an edit reaches grows to all of that edit.
func (r Revision) Was(span text.Span) text.Span {
	was, _ := text.Move(span, r.undo...)
	return was
}

// Replaced returns where the old lines of one of the edits lay.
func (r Revision) Replaced(e Edit) text.Span {
	start := e.Span.Start
	for _, c := range r.undo {
		if c.Start < e.Span.Start {
			start += c.Growth()
		}
	}
	return text.Span{Start: start, End: start + len(e.Before)}
}

// EditAt returns the newest edit that changed a span of the present text.
func (r Revision) EditAt(span text.Span) (Edit, bool) {
	if i := slices.IndexFunc(r.Edits, func(e Edit) bool { return e.Span.Overlaps(span) }); i >= 0 {
		return r.Edits[i], true
	}
	return Edit{}, false
}
