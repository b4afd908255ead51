// Package kit scaffolds a third party's plugin, and tests it.
package kit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/example"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

const module = "github.com/ensue-lsp/ensue"

// A Plan says which plugin to write.
type Plan struct {
	Name    string // also its folder
	Adapter bool
	SDK     string // a checkout of ensue, or "" for the published module
}

var validName = regexp.MustCompile(`^[a-z][a-z0-9-]*$`)

// Check says what is wrong with a plan.
func (p Plan) Check() error {
	if !validName.MatchString(p.Name) {
		return fmt.Errorf("%q is no name for a plugin: take small letters, digits and -", p.Name)
	}
	if _, err := os.Stat(filepath.Join(p.SDK, "plugins", "sdk")); p.SDK != "" && err != nil {
		return fmt.Errorf("--sdk %q is no checkout of ensue: it has no plugins/sdk", p.SDK)
	}
	return nil
}

// Write makes the module in a new folder. If that fails, it leaves none.
func (p Plan) Write(ctx context.Context) (err error) {
	if err := os.Mkdir(p.Name, 0o755); err != nil {
		return err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, os.RemoveAll(p.Name))
		}
	}()
	from, _ := fs.Sub(example.Scaffolds, map[bool]string{false: "composition", true: "adapter"}[p.Adapter]) // the name is valid
	files := map[string]string{"go.mod": fmt.Sprintf("module ensue-%s\n\ngo 1.26.0\n\nrequire %s v%s\n", p.Name, module, sdk.Version)}
	if p.SDK != "" {
		checkout, err := filepath.Abs(p.SDK)
		if err != nil {
			return err
		}
		sums, _ := os.ReadFile(filepath.Join(checkout, "go.sum")) // they only spare a download
		files["go.mod"], files["go.sum"] = files["go.mod"]+"\nreplace "+module+" => "+strconv.Quote(checkout)+"\n", string(sums)
	}
	for _, name := range []string{"main.go", "main_test.go", "testdata/first.txtar"} {
		content, _ := fs.ReadFile(from, name) // it is embedded
		files[name] = strings.ReplaceAll(string(content), "scaffold", p.Name)
	}
	for name, content := range files {
		path := filepath.Join(p.Name, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
			return err
		}
	}
	if err = goTool(ctx, p.Name, "mod", "tidy"); err != nil && p.SDK == "" {
		return fmt.Errorf("%w\nWhile the SDK is not published, name a checkout of ensue with --sdk", err)
	}
	return err
}

func goTool(ctx context.Context, dir string, args ...string) error {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go %s in %s: %w\n%s", args[0], dir, err, strings.TrimSpace(string(out)))
	}
	return nil
}
