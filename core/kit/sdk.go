package kit

// This file keeps a copy of the SDK in a plugin's folder. The module is on no proxy, so the plugin's go.mod points at
// that copy. It stays out of version control, and is written again wherever the plugin is tested or installed.

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/ensue-lsp/ensue"
)

// sdkFolder begins with a dot, so that `go test ./...` passes it over.
const sdkFolder = ".ensue-sdk"

const sdkNotice = "# `ensue plugins` writes this folder, and undoes any change to it.\n*\n"

var pointsAtSDKCopy = regexp.MustCompile(`=>\s*"?\./` + regexp.QuoteMeta(sdkFolder) + `/?"?\s`)

// usesSDKCopy reports whether the module in dir takes the SDK from its own copy, and not from a checkout.
func usesSDKCopy(dir string) bool {
	goMod, _ := os.ReadFile(filepath.Join(dir, "go.mod")) // without one, it is part of a larger module
	return pointsAtSDKCopy.Match(append(goMod, '\n'))
}

// refreshSDK makes the copy in dir that of this ensue, and the module's requirements those of the copy.
func refreshSDK(ctx context.Context, dir string) error {
	files, err := sdkFiles()
	if err != nil {
		return err
	}
	folder := filepath.Join(dir, sdkFolder)
	if holdsExactly(folder, files) {
		return nil
	}
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	if err := writeFiles(folder, files); err != nil {
		return err
	}
	if err := goTool(ctx, dir, "mod", "tidy"); err != nil {
		_ = os.RemoveAll(folder) // so that the next try tidies again
		return fmt.Errorf("%w\nThe SDK comes with ensue, but Go must be able to download the libraries that it uses", err)
	}
	return nil
}

// sdkFiles returns the content of the copy, by names with slashes.
func sdkFiles() (map[string][]byte, error) {
	files := map[string][]byte{".gitignore": []byte(sdkNotice)}
	err := fs.WalkDir(ensue.Source, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (path.Base(name) == "testdata" || name == "models/tools" || name == "models/train"):
			return fs.SkipDir
		case !entry.IsDir() && !strings.HasSuffix(name, "_test.go"):
			files[name], err = ensue.Source.ReadFile(name)
		}
		return err
	})
	return files, err
}

func holdsExactly(folder string, files map[string][]byte) bool {
	matching := 0
	tree := os.DirFS(folder)
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(tree, name)
		if want, known := files[name]; err != nil || !known || !bytes.Equal(content, want) {
			return fs.ErrInvalid
		}
		matching++
		return nil
	})
	return err == nil && matching == len(files)
}

func writeFiles(folder string, files map[string][]byte) error {
	for name, content := range files {
		file := filepath.Join(folder, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(file, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}
