package scenario

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// move renames a file or a folder. The editor reports it, so that the next step need not wait for ensue's own watcher.
func (p *play) move(ctx context.Context, s step) error {
	from, to := p.path(s.args[0]), p.path(s.args[1])
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	if err := os.Rename(from, to); err != nil {
		return err
	}
	p.printf("  you move %s to %s\n", s.args[0], s.args[1])
	return filepath.WalkDir(to, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		p.ReportMove(from+strings.TrimPrefix(path, to), path)
		p.last.path, p.last.cursor = path, 0
		return p.open(ctx, s.args[1]+strings.TrimPrefix(path, to))
	})
}
