// Package kit scaffolds a third party's plugin, tests it and installs it. It needs Go, and no checkout of ensue.
package kit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/ensue-lsp/ensue"
	"github.com/ensue-lsp/ensue/plugins/example"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

const module = "github.com/ensue-lsp/ensue"

// A Plan says which plugin to write.
type Plan struct {
	Name    string // also its folder
	Adapter bool
	SDK     string // a checkout of ensue, or "" for the SDK that this program carries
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
	files, err := p.files()
	if err != nil {
		return err
	}
	if err := writeFiles(p.Name, files); err != nil {
		return err
	}
	if p.SDK == "" {
		return refreshSDK(ctx, p.Name)
	}
	return goTool(ctx, p.Name, "mod", "tidy")
}

func (p Plan) files() (map[string][]byte, error) {
	sdkPath := "./" + sdkFolder
	if p.SDK != "" {
		checkout, err := filepath.Abs(p.SDK)
		if err != nil {
			return nil, err
		}
		sdkPath = strconv.Quote(checkout)
	}
	const goMod = "module ensue-%s\n\ngo 1.26.0\n\nrequire %s v%s\n\nreplace %[2]s => %[4]s\n"
	files := map[string][]byte{"go.mod": fmt.Appendf(nil, goMod, p.Name, module, sdk.Version, sdkPath)}
	files["go.sum"], _ = ensue.Source.ReadFile("go.sum") // it is embedded, and spares a question to the checksum database

	scaffold, name := "composition", p.Name
	if p.Adapter {
		// Editors' names for a language follow from that of its adapter, so lang-zig is called zig.
		scaffold, name = "adapter", strings.TrimPrefix(p.Name, "lang-")
	}
	for _, file := range []string{"main.go", "main_test.go", "testdata/first.txtar"} {
		content, err := fs.ReadFile(example.Scaffolds, scaffold+"/"+file)
		if err != nil {
			return nil, err
		}
		named := strings.NewReplacer("ensue-scaffold", "ensue-"+p.Name, "scaffold", name).Replace(string(content))
		files[file] = []byte(named)
	}
	return files, nil
}
