package rename

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// moduleFileNotice tells the user to rename the file of a renamed module, as `mod cart;` needs. No suggestion can.
func (r *renaming) moduleFileNotice(ctx context.Context, pass *sdk.Pass, s *symbol) ([]sdk.Suggestion, error) {
	if s.decl == nil || s.decl.Kind != sdk.Module {
		return nil, nil
	}
	var wanted, present []string
	for _, export := range s.file.Facts.Exports {
		if export.At != s.decl.NameSpan.Start || !strings.HasSuffix(export.Target, "/"+r.now) {
			continue
		}
		for _, suffix := range s.file.Language.Modules.Suffixes {
			wanted = append(wanted, filepath.FromSlash(export.Target+suffix))
			present = append(present, filepath.FromSlash(strings.TrimSuffix(export.Target, r.now)+r.old+suffix))
		}
	}
	files, err := pass.Files(ctx, sdk.FilesQuestion{Paths: slices.Concat(wanted, present)})
	if err != nil || len(files) == 0 {
		return nil, err
	}
	i := slices.Index(present, files[0].Path)
	if i < 0 { // it has been moved already
		return nil, nil
	}
	message := fmt.Sprintf("%s must be moved to %s", relative(s.file.Path, present[i]), relative(s.file.Path, wanted[i]))
	return []sdk.Suggestion{(&plan{renaming: r, symbol: s}).notice(message)}, nil
}
