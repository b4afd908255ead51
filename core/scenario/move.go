package scenario

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
)

// move renames a file or a folder. The editor reports it, so that the next step need not wait for ensue's own watcher.
func (p *play) move(ctx context.Context, s step) error {
	from, to := p.path(s.args[0]), p.path(s.args[1])
	var endings []string
	err := filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			endings = append(endings, path[len(from):])
		}
		return err
	})
	if err != nil || len(endings) == 0 {
		return err
	}
	// ensue must have indexed the project as it was. The buffer then outlives its file, as in most editors.
	if err := p.open(ctx, s.args[0]+endings[0]); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	if err := os.Rename(from, to); err != nil {
		return err
	}
	p.printf("  you move %s to %s\n", s.args[0], s.args[1])
	for _, ending := range endings {
		p.ReportMove(from+ending, to+ending)
	}
	p.last.path, p.last.cursor = to+endings[0], 0
	return p.open(ctx, s.args[1]+endings[0])
}
