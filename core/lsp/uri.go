package lsp

import (
	"cmp"
	"path/filepath"
	"strings"

	"go.lsp.dev/uri"
)

// Decode returns the path that a URI spells, or "" if it names no file.
func Decode(s string) string {
	parsed, err := uri.Parse(s)
	if err != nil || !parsed.IsFile() {
		return ""
	}
	return filepath.Clean(parsed.FsPath())
}

// Path returns the one path that all spellings of a file's URI lead to, or "" if it names no file.
func Path(s string) string {
	path := Decode(s)
	if path == "" {
		return ""
	}
	return Resolve(path)
}

// Resolve frees a path of symbolic links, as far as it exists.
func Resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(Resolve(dir), filepath.Base(path))
	}
	return path
}

// URI returns the URI of a path.
func URI(path string) string { return string(uri.File(path)) }

// Below returns the URI of path in the spelling that rootURI gives the folder root, if path lies in it.
func Below(rootURI, root, path string) (string, bool) {
	relative, err := filepath.Rel(root, path)
	if err != nil || !filepath.IsLocal(relative) {
		return "", false
	}
	return strings.TrimSuffix(rootURI, "/") + strings.TrimPrefix(URI(path), strings.TrimSuffix(URI(root), "/")), true
}

var languageIDs = map[string]string{
	".cs": "csharp", ".phtml": "php",
	".py": "python", ".pyi": "python", ".rs": "rust", ".h": "c", ".cc": "cpp", ".cxx": "cpp", ".hh": "cpp", ".hpp": "cpp", ".hxx": "cpp",
	".js": "javascript", ".mjs": "javascript", ".cjs": "javascript", ".jsx": "javascriptreact",
	".ts": "typescript", ".mts": "typescript", ".cts": "typescript", ".tsx": "typescriptreact",
}

// LanguageID returns the identifier that the protocol lists for a file, which mostly is its extension.
func LanguageID(path string) string {
	if id, listed := languageIDs[filepath.Ext(path)]; listed {
		return id
	}
	return strings.TrimPrefix(filepath.Ext(path), ".")
}

var languageFamilies = map[string]string{
	"cpp": "c", "javascript": "typescript", "javascriptreact": "typescript", "typescriptreact": "typescript",
}

// LanguageFamily returns the same word for files that editors give to one server, such as those of C and C++.
func LanguageFamily(path string) string {
	id := LanguageID(path)
	return cmp.Or(languageFamilies[id], id)
}
