package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/git"
	"github.com/ensue-lsp/ensue/core/history"
	"github.com/ensue-lsp/ensue/core/label"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file reads a whole change as edits. Nobody knows in which order those were made, so they are put in the
// order in which they promise something.

const (
	// MaxHunks is the size of the largest change that is read.
	MaxHunks = 20_000
	// Of the edits that make the same replacement, this many are followed. The others teach nothing new.
	maxRepeats = 3
)

// A Change is the edits of a whole change.
type Change struct {
	// Edits have labels and IDs. Those that change a declaration come first, and those that only repeat others last.
	Edits []sdk.Edit
	// Distinct counts the edits before the repetitions.
	Distinct int
	// Moves are the files that have another path. Their IDs follow those of the edits.
	Moves []sdk.FileMove
	// declared has an entry for each edit that changes a declaration, by its ID: the names that it concerns.
	declared map[int][]string
}

// ReadChange turns the files of a change into edits. It passes over those that the snapshot leaves out.
func (p *Pipeline) ReadChange(
	ctx context.Context, snapshot *workspace.Snapshot, files []suggest.ChangedFile,
) (*Change, error) {
	c := &Change{declared: map[int][]string{}}
	var diffs []git.FileDiff
	for _, changed := range files {
		f := snapshot.File(changed.Path)
		// A new file in no known language is mostly a log, a note or data.
		if f == nil || changed.Before == "" && p.Parser.Language(f.Path).Name == "" {
			continue
		}
		edits := history.Between(changed.Before, f.Text)
		for i := range edits {
			edits[i].Path = f.Path
			edits[i].ID = len(c.Edits) + i + 1
		}
		c.Edits = append(c.Edits, edits...)
		if len(c.Edits) > MaxHunks {
			return nil, fmt.Errorf("the change has over %d hunks", MaxHunks)
		}
		diffs = append(diffs, diffOf(snapshot.Name(f.Path), f.Text, edits))
	}
	for i, move := range MovesOf(snapshot, files) {
		move.ID = len(c.Edits) + i + 1
		c.Moves = append(c.Moves, move)
	}
	p.labelChange(ctx, snapshot, c, diffs)
	p.findDeclarations(ctx, snapshot, c)
	p.order(c)
	return c, ctx.Err()
}

// MovesOf returns the moves among some files, without IDs. What names a path that has a file again is right. Empty
// files are all alike, so their pairing says nothing.
func MovesOf(snapshot *workspace.Snapshot, files []suggest.ChangedFile) []sdk.FileMove {
	hasText := func(path string) bool {
		f := snapshot.File(path)
		return f != nil && !text.IsBlank(f.Text)
	}
	var moves []sdk.FileMove
	for _, f := range files {
		if f.MovedFrom != "" && hasText(f.Path) && !hasText(f.MovedFrom) {
			moves = append(moves, sdk.FileMove{From: f.MovedFrom, To: f.Path})
		}
	}
	return moves
}

// diffOf returns the edits of one file as the labeller reads them.
func diffOf(name, content string, edits []sdk.Edit) git.FileDiff {
	diff := git.FileDiff{Path: name, OldPath: name, Whole: true, After: content}
	var undo []text.Change
	offset, line, growth := 0, 0, 0
	for _, edit := range edits {
		line += strings.Count(content[offset:edit.Span.Start], "\n")
		offset = edit.Span.Start
		old, now := text.SplitLines(edit.Before), text.SplitLines(edit.After)
		diff.Hunks = append(diff.Hunks, git.Hunk{OldStart: line - growth, NewStart: line, Old: old, New: now})
		growth += len(now) - len(old)
		undo = append(undo, edit.Undo().Change)
	}
	diff.Before = text.Apply(content, undo...)
	return diff
}

// labelChange gives the edits their labels, while they are still in the order of the diffs' hunks.
func (p *Pipeline) labelChange(ctx context.Context, snapshot *workspace.Snapshot, c *Change, diffs []git.FileDiff) {
	paths := map[string]string{}
	for _, edit := range c.Edits {
		paths[snapshot.Name(edit.Path)] = edit.Path
	}
	parse := func(ctx context.Context, name, content string) *sdk.File {
		return p.Parser.Parse(ctx, workspace.NewFile(paths[name], content))
	}
	for _, l := range label.BySyntax(ctx, diffs, parse).Labels {
		edit := &c.Edits[l.Hunk-1]
		a := l.Attributes
		labelled := sdk.EditLabel{Type: string(l.Type), Kind: a.Kind, Name: a.Name, Old: a.Old, New: a.New}
		edit.Labels = append(edit.Labels, labelled)
		switch {
		case l.Type == label.Rename && l.Parent == 0:
			c.declared[edit.ID] = append(c.declared[edit.ID], a.Old, a.New)
		case l.Type == label.Retype:
			c.declared[edit.ID] = append(c.declared[edit.ID], a.Name)
		}
	}
}

// findDeclarations notes the edits that change the head of a function, or that remove a declaration.
func (p *Pipeline) findDeclarations(ctx context.Context, snapshot *workspace.Snapshot, c *Change) {
	for start := 0; start < len(c.Edits); {
		path := c.Edits[start].Path
		var undo []text.Change
		for i := start; i < len(c.Edits) && c.Edits[i].Path == path; i++ {
			undo = append(undo, c.Edits[i].Undo().Change)
		}
		content := snapshot.File(path).Text
		earlier := p.Parser.Parse(ctx, workspace.NewFile(path, text.Apply(content, undo...))).Facts
		replaced := text.Invert(content, undo)
		for _, decl := range earlier.Decls {
			isLocal := decl.Scope > 0 && earlier.Scopes[decl.Scope].Kind != sdk.TypeScope && !decl.IsCallable()
			if isLocal || decl.Kind == sdk.Imported {
				continue
			}
			if i, changed := changeOfHead(decl, replaced); changed {
				id := c.Edits[start+i].ID
				c.declared[id] = append(c.declared[id], decl.Name)
			}
		}
		start += len(undo)
	}
}

// changeOfHead returns the first of some changes, which are in order, that alters the parameters of a declaration or
// does away with its name.
func changeOfHead(decl sdk.Decl, changes []text.Change) (index int, found bool) {
	head := decl.NameSpan
	if decl.IsCallable() {
		head = head.Join(decl.ParamList)
	}
	i, _ := slices.BinarySearchFunc(changes, head.Start+1, func(c text.Change, at int) int { return c.End - at })
	if i == len(changes) || !changes[i].Overlaps(head) {
		return 0, false
	}
	return i, decl.IsCallable() || len(text.Find(changes[i].Text, decl.Name)) == 0
}

// order sorts the edits, and counts those that are worth following.
func (p *Pipeline) order(c *Change) {
	const declaration, code, other, repetition = 0, 1, 2, 3
	tiers := map[int]int{}
	repeats := map[string]int{}
	for _, edit := range c.Edits {
		key := history.Pattern(edit.Before, edit.After)
		repeats[key]++
		switch {
		case c.declared[edit.ID] != nil:
			tiers[edit.ID] = declaration
		case repeats[key] > maxRepeats && !edit.Span.Empty() && edit.Before != "":
			tiers[edit.ID] = repetition
			continue
		case p.Parser.Language(edit.Path).Name != "":
			tiers[edit.ID] = code
		default:
			tiers[edit.ID] = other
		}
		c.Distinct++
	}
	slices.SortStableFunc(c.Edits, func(a, b sdk.Edit) int { return cmp.Compare(tiers[a.ID], tiers[b.ID]) })
}
