package setup

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

const shimMark = "Written by ensue shim."

// IsShim reports whether a file is one that [WriteShim] made.
func IsShim(path string) bool {
	info, err := os.Stat(path)
	if err != nil || info.Size() > 1<<16 {
		return false
	}
	content, _ := os.ReadFile(path)
	return strings.Contains(string(content), shimMark)
}

// WriteShim writes an executable that runs a command with its own arguments added. It replaces no file but a shim.
func WriteShim(path string, command []string) error {
	if _, err := os.Lstat(path); err == nil && !IsShim(path) {
		return fmt.Errorf("%s exists and is no shim: name another file with --output", path)
	}
	script, quote := "#!/bin/sh\n# "+shimMark+"\nexec %s \"$@\"\n", func(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }
	if runtime.GOOS == "windows" {
		script, quote = "@rem "+shimMark+"\r\n@%s %%*\r\n", func(s string) string { return `"` + strings.NewReplacer("%", "%%", `"`, `""`).Replace(s) + `"` }
	}
	var words []string
	for _, word := range command {
		words = append(words, quote(word))
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, fmt.Appendf(nil, script, strings.Join(words, " ")), 0o755)
}
