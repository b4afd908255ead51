package sdk

import "context"

// BreaksSyntax reports whether the recent edits have added syntax errors to a file, whose facts are given. The user
// is then still at work on it, and its facts may be wrong. Errors that the file had before do not count: a grammar
// may lag behind its language.
func (p *Pass) BreaksSyntax(ctx context.Context, f *File) (bool, error) {
	if f.Facts.Errors == 0 {
		return false, nil
	}
	before, err := p.File(ctx, f.Path, UndoAll(p.Edits, f.Path)...)
	return err == nil && f.Facts.Errors > before.Facts.Errors, err
}
