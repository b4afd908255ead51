package setup

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// The Neovim plugin travels in the program, so that the two always match, however ensue was installed.
//
//go:embed nvim
var neovimPlugin embed.FS

// UnpackNeovimPlugin returns a folder below parent that holds the Neovim plugin. It writes the files unless they are
// there. Each version has a folder of its own, so an editor that is running keeps the one that it has loaded.
// The plugin gets the servers of the languages, so a new adapter needs no change in the editor's configuration.
func UnpackNeovimPlugin(parent string, languages []*sdk.Language) (string, error) {
	var declared bytes.Buffer
	if err := render(&declared, "declared.tmpl", "nvim", "", languages); err != nil {
		return "", err
	}
	plugin, _ := fs.Sub(neovimPlugin, "nvim") // the name is valid
	files := map[string][]byte{"lua/ensue/declared.lua": declared.Bytes()}
	hash := sha256.New()
	hash.Write(declared.Bytes())
	err := fs.WalkDir(plugin, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		files[name], err = fs.ReadFile(plugin, name)
		_, _ = fmt.Fprintf(hash, "%s\x00%s\x00", name, files[name])
		return err
	})
	if err != nil {
		return "", err
	}

	folder := filepath.Join(parent, fmt.Sprintf("nvim-%.8x", hash.Sum(nil)))
	for name, content := range files {
		if err := writeIfMissing(filepath.Join(folder, filepath.FromSlash(name)), content); err != nil {
			return "", fmt.Errorf("the Neovim plugin cannot be written: %w", err)
		}
	}
	return folder, nil
}

// writeIfMissing makes a file appear whole, since two editors may start at once.
func writeIfMissing(path string, content []byte) error {
	if info, err := os.Stat(path); err == nil && info.Size() == int64(len(content)) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	partial := fmt.Sprintf("%s.%d", path, os.Getpid())
	if err := os.WriteFile(partial, content, 0o644); err != nil {
		return err
	}
	return os.Rename(partial, path)
}
