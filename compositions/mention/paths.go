package mention

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file follows a moved file to the links, settings and scripts that have its path.

// maxMoves is how many of the newest moves are followed. Each costs a search.
const maxMoves = 50

var pathLike = regexp.MustCompile(`[\pL\d_./@:-]*[\pL\d_]`)

func followMoves(ctx context.Context, pass *sdk.Pass) ([]sdk.Suggestion, error) {
	var found []sdk.Suggestion
	for _, move := range pass.Moves[:min(len(pass.Moves), maxMoves)] {
		name := filepath.Base(move.From)
		c := change{old: name, path: move.To, cause: move.ID, subject: value{spelling: spelling{name, name}}}
		files, tooMany, err := c.holders(ctx, pass)
		if err != nil {
			return nil, err
		}
		var some []sdk.Suggestion
		for _, f := range files {
			if format := formatOf(f); format != source && format != unknown && f.Path != move.From {
				some = append(some, pathsIn(f, move)...)
			}
		}
		if len(some) > MaxMentions || tooMany && len(some) > 0 {
			some = c.refusal()
		}
		found = append(found, some...)
	}
	return found, nil
}

// pathsIn returns the changes to the paths in a file that lead to a move's old place.
func pathsIn(f *sdk.File, move sdk.FileMove) []sdk.Suggestion {
	var found []sdk.Suggestion
	d := documentOf(f, move.From)
	for _, at := range pathLike.FindAllStringIndex(f.Text, -1) {
		o := occurrence{Span: text.Span{Start: at[0], End: at[1]}, document: d}
		o.old = o.In(f.Text)
		if !strings.HasSuffix(o.old, filepath.Base(move.From)) || len(found) > MaxMentions {
			continue
		}
		folders := []string{filepath.Dir(f.Path)}
		// A path with folders may also begin at the root of the project. A bare name there is too often another file's.
		for above := folders[0]; strings.Contains(o.old, "/") && o.old[0] != '.' && filepath.Dir(above) != above; {
			above = filepath.Dir(above)
			folders = append(folders, above)
		}
		i := slices.IndexFunc(folders, func(folder string) bool { return filepath.Join(folder, o.old) == move.From })
		if i < 0 || o.old[0] == '/' || o.isOfThePast() {
			continue
		}
		now, err := filepath.Rel(folders[i], move.To)
		if err != nil {
			continue
		}
		if now = filepath.ToSlash(now); strings.HasPrefix(o.old, "./") && now[0] != '.' {
			now = "./" + now
		}
		reason := fmt.Sprintf("%s moved to %s", o.old, now)
		found = append(found, guess(f.Path, text.Change{Span: o.Span, Text: now}, move.ID, reason))
	}
	return found
}
