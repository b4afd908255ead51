package git

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// A FileDiff is one file of a change. Unless it comes from [Repo.Edits], its lines are UTF-8 and end in LF.
type FileDiff struct {
	Path, OldPath string
	// Spellings are the names in the patch, where they had folders that Path lacks.
	Spellings []string
	// Note says what is changed other than lines of text.
	Note  string
	Hunks []Hunk
	// Before and After are the file's texts, if Whole is set.
	Before, After string
	Whole         bool
	// Removed says that the file is no more, which an empty After does not tell.
	Removed bool

	blob string // the abbreviated id of Before, if the patch has it
}

// A Hunk is a run of changed lines. It does not depend on how much context a patch has.
type Hunk struct {
	OldStart, NewStart int // the numbers of the lines above it
	Old, New           []string
	Above, Below       []string // the patch's context
}

// parseDiff takes the context for the rest of each file if whole is set.
func parseDiff(s string, whole bool) ([]FileDiff, error) {
	parsed, _, err := gitdiff.Parse(strings.NewReader(s))
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "gitdiff: ") + "; the patch is cut off or damaged")
	}
	files := make([]FileDiff, len(parsed))
	for i, p := range parsed {
		f := FileDiff{
			Path:    p.NewName,
			OldPath: p.OldName,
			Note:    noteOf(p),
			Whole:   whole || p.IsNew || p.IsDelete,
			Removed: p.IsDelete,
			blob:    p.OldOIDPrefix,
		}
		if p.IsNew {
			f.OldPath = f.Path
		} else if p.IsDelete {
			f.Path = f.OldPath
		}
		if f.Note == "" && len(p.TextFragments) == 0 {
			return nil, fmt.Errorf("line %d: the patch is cut off in the header of %q", strings.Count(s, "\n"), f.Path)
		}
		if at := slices.IndexFunc(p.TextFragments, misnumbered); at >= 0 {
			return nil, fmt.Errorf("hunk %d of %q starts at a line that no file has; the patch is damaged", at+1, f.Path)
		}
		if f.Note != submoduleNote {
			f.readHunks(p.TextFragments, clean)
		}
		files[i] = f
	}
	return files, nil
}

const submoduleNote = "submodule"

func noteOf(p *gitdiff.File) string {
	const submodule = 0o160000
	switch {
	case p.OldMode == submodule || p.NewMode == submodule:
		return submoduleNote
	case p.IsBinary:
		return "binary"
	case p.OldMode != 0 && p.NewMode != 0 && p.OldMode != p.NewMode:
		return fmt.Sprintf("mode %o → %o", uint32(p.OldMode), uint32(p.NewMode))
	case len(p.TextFragments) > 0:
		return ""
	case p.IsRename || p.IsCopy:
		return "moved or copied, unchanged"
	case p.IsNew || p.IsDelete:
		return "empty"
	}
	return ""
}

// misnumbered reports whether a side of a fragment starts at an impossible line. Only an empty side can start at 0.
func misnumbered(f *gitdiff.TextFragment) bool {
	return f.OldPosition < min(f.OldLines, 1) || f.NewPosition < min(f.NewLines, 1) ||
		max(f.OldPosition, f.NewPosition) > math.MaxInt32
}

func (f *FileDiff) readHunks(fragments []*gitdiff.TextFragment, normalize func(line string) string) {
	var before, after strings.Builder
	for _, fragment := range fragments {
		for i := range fragment.Lines {
			l := &fragment.Lines[i]
			l.Line = normalize(l.Line)
			if f.Whole && l.Old() {
				before.WriteString(l.Line)
			}
			if f.Whole && l.New() {
				after.WriteString(l.Line)
			}
		}
		f.Hunks = append(f.Hunks, hunksOf(fragment)...)
	}
	f.Before = before.String()
	f.After = after.String()
}

// hunksOf splits what a patch calls a hunk at each of its lines of context.
func hunksOf(fragment *gitdiff.TextFragment) []Hunk {
	// An empty side names the line above it, and any other its own first line.
	old := int(fragment.OldPosition - min(fragment.OldLines, 1))
	now := int(fragment.NewPosition - min(fragment.NewLines, 1))
	var hunks []Hunk
	var context []string
	for _, l := range fragment.Lines {
		if l.Op != gitdiff.OpContext && (len(hunks) == 0 || len(context) > 0) {
			hunks = append(hunks, Hunk{OldStart: old, NewStart: now, Above: context})
			context = nil
		}
		last := len(hunks) - 1
		switch l.Op {
		case gitdiff.OpDelete:
			hunks[last].Old = append(hunks[last].Old, l.Line)
			old++
		case gitdiff.OpAdd:
			hunks[last].New = append(hunks[last].New, l.Line)
			now++
		default:
			context = append(context, l.Line)
			if last >= 0 {
				hunks[last].Below = context
			}
			old++
			now++
		}
	}
	return hunks
}

// clean returns a line as UTF-8, with LF and without a byte order mark.
func clean(line string) string {
	return strings.ToValidUTF8(strings.TrimRight(strings.TrimPrefix(line, "\ufeff"), "\r\n"), "\ufffd") + "\n"
}
