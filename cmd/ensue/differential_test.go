package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/editor"
	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/testbed"
	"github.com/ensue-lsp/ensue/languages/golang"
	"github.com/ensue-lsp/ensue/languages/python"
	"github.com/ensue-lsp/ensue/languages/rust"
	"github.com/ensue-lsp/ensue/languages/typescript"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file renames random symbols of real trees twice: by a language server, and by hand with Apply all.

var (
	symbolCount = flag.Int("symbols", 4, "how many symbols the differential test renames in each tree")
	symbolSeed  = flag.Uint64("seed", 1, "which symbols it draws")
	otherTree   = flag.String("tree", "", "the folder that it copies in place of a language's usual tree")
	builtEnsue  = flag.String("ensue", "", "the program that it runs in place of a fresh build")
)

// A testedLanguage is one row of the differential test.
type testedLanguage struct {
	adapter *sdk.Adapter // it finds the declarations to draw from, and tells comments from code
	server  []string
	// locate is a command that prints the folder of a real tree. It runs in the root of this module.
	locate []string
	// into is the folder of the project that gets the tree.
	into string
	// files are added to the project unless it has them.
	files map[string]string
}

var testedLanguages = map[string]testedLanguage{
	"go": {
		adapter: &golang.Adapter,
		server:  servers["go"],
		locate:  []string{"go", "list", "-m", "-f", "{{.Dir}}", "github.com/pelletier/go-toml/v2"},
	},
	"python": {
		adapter: &python.Adapter,
		server:  servers["python"],
		locate:  []string{"python3", "-c", "import asyncio; print(asyncio.__path__[0])"},
		into:    "tree",
		// Otherwise pyright passes over the code for other platforms.
		files: map[string]string{"pyrightconfig.json": `{"pythonPlatform": "All"}`},
	},
	"rust": {
		adapter: &rust.Adapter,
		server:  servers["rust"],
		locate: []string{
			"find", ".tools/rust/usr/src/", "-path", "*/library/vendor/miniz_oxide-*/src", "-exec", "realpath", "{}", ";",
		},
		into: "src",
		// With these features the server passes over little of the code.
		files: map[string]string{"Cargo.toml": `[package]
			name = "miniz_oxide"
			edition = "2021"
			[features]
			default = ["with-alloc", "std", "block-boundary"]
			with-alloc = []
			std = []
			block-boundary = []`},
	},
	"typescript": {
		adapter: &typescript.Adapter,
		server:  servers["typescript"],
		locate:  []string{"realpath", ".tools/npm/node_modules/rxjs/src/internal"},
		into:    "src",
		files: map[string]string{
			"tsconfig.json": `{"compilerOptions": {"strict": true, "target": "es2022", "moduleResolution": "bundler"}}`,
		},
	},
}

// oracleOptions keep typescript-language-server from answering for one file while it loads the project, and
// rust-analyzer from building it.
const oracleOptions = `{"disableAutomaticTypingAcquisition": true, "tsserver": {"useSyntaxServer": "never"},
	"checkOnSave": false, "cachePriming": {"enable": false}, "procMacro": {"enable": false},
	"cargo": {"buildScripts": {"enable": false}}}`

func TestApplyAllMatchesTheServersRename(t *testing.T) {
	for name, language := range testedLanguages {
		t.Run(name, func(t *testing.T) {
			testbed.Need(t, language.server[0])
			testbed.Need(t, language.locate[0])
			t.Parallel()
			tree := copyTree(t, language)
			server, stop := startInTree(t, tree, oracleOptions, language.server...)
			defer stop()
			renames := serverRenames(t, tree, server)
			program := *builtEnsue
			if program == "" {
				// With the race detector, the plugins can take past their time limit over a large file.
				program = testbed.PlainEnsue(t)
			}
			t.Run("syntax", func(t *testing.T) { compareRenames(t, tree, server, renames, program) })
			t.Run("server", func(t *testing.T) {
				compareRenames(t, tree, server, renames, append([]string{program, "--"}, language.server...)...)
			})
		})
	}
}

// A sourceTree is a copy of real code, with the facts of its files by path.
type sourceTree struct {
	root  string
	files map[string]*sdk.File
}

func copyTree(t *testing.T, language testedLanguage) *sourceTree {
	tree := &sourceTree{root: filepath.Join(lsp.Resolve(t.TempDir()), "project"), files: map[string]*sdk.File{}}
	from, into := *otherTree, ""
	if from == "" {
		locate := exec.Command(language.locate[0], language.locate[1:]...)
		locate.Dir = testbed.Root()
		printed, err := locate.Output()
		if err != nil {
			t.Fatalf("%s: %v; `make tools` installs the trees", locate, err)
		}
		from, into = strings.TrimSpace(string(printed)), language.into
	}
	if err := os.CopyFS(filepath.Join(tree.root, into), os.DirFS(from)); err != nil {
		t.Fatal(err)
	}
	for name, content := range language.files {
		if _, err := os.Stat(filepath.Join(tree.root, name)); err != nil {
			testbed.Write(t, tree.root, map[string]string{name: content})
		}
	}
	err := filepath.WalkDir(tree.root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !slices.Contains(language.adapter.Extensions, filepath.Ext(path)) {
			return err
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		f := &sdk.File{Path: path, Text: strings.TrimPrefix(string(content), "\ufeff")}
		tree.files[path] = f
		f.Facts, err = language.adapter.Parse(path, f.Text, false)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

// A declaration is a symbol that can be drawn.
type declaration struct {
	file *sdk.File
	*sdk.Decl
}

func (d declaration) canBeDrawn() bool {
	// For the sake of style, gopls renames a receiver in all the methods of its type.
	method := d.file.Facts.FunctionAt(d.NameSpan.Start)
	isReceiver := d.Kind == sdk.Parameter && method != nil && d.NameSpan.Start < method.NameSpan.Start
	// The language itself calls a constructor, or a method such as __len__.
	isFixed := d.Kind == sdk.Constructor || strings.HasSuffix(d.Name, "_")
	return d.Kind != sdk.Imported && !isReceiver && !isFixed
}

// draw returns the declarations in a random order in which their kinds take turns, since most are local variables.
func (tree *sourceTree) draw(seed uint64) []declaration {
	var all []declaration
	for _, f := range tree.files {
		if strings.Contains(f.Text[:min(len(f.Text), 1024)], "DO NOT EDIT") { // nobody begins a rename there
			continue
		}
		for i := range f.Facts.Decls {
			if d := (declaration{f, &f.Facts.Decls[i]}); d.canBeDrawn() {
				all = append(all, d)
			}
		}
	}
	slices.SortFunc(all, func(a, b declaration) int {
		return cmp.Or(strings.Compare(a.file.Path, b.file.Path), a.NameSpan.Start-b.NameSpan.Start)
	})
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	turn, drawn := map[*sdk.Decl]int{}, map[sdk.DeclKind]int{}
	for _, d := range all {
		turn[d.Decl] = drawn[d.Kind]
		drawn[d.Kind]++
	}
	slices.SortStableFunc(all, func(a, b declaration) int { return turn[a.Decl] - turn[b.Decl] })
	return all
}

// startInTree starts a program in a tree, and ends it when stop is called.
func startInTree(t *testing.T, tree *sourceTree, options string, command ...string) (e *editor.Editor, stop func()) {
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir = tree.root
	to, _ := cmd.StdinPipe() // an error here makes Start fail too
	from, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	e = editor.Attach(to, from, tree.root)
	capabilities := `{"experimental": {"serverStatusNotification": true},` + editor.Capabilities[1:]
	if err := e.Initialize(t.Context(), capabilities, options); err != nil {
		t.Fatal(err)
	}
	return e, func() {
		e.Quit()
		_ = cmd.Wait() // servers differ in the status that they leave with
	}
}

// A serverRename is what a server changes when it renames a declaration.
type serverRename struct {
	declaration
	edits renameEdits
	// optional are the places that a server spares by an alias, as in `export { new as old }`.
	// To rename them, and so to leave no alias behind, is as right.
	optional renameEdits
}

// newName has the case and the privacy of the old one, and is in no tree.
func (d declaration) newName() string { return d.Name + "Anew" }

func serverRenames(t *testing.T, tree *sourceTree, server *editor.Editor) []serverRename {
	var renames []serverRename
	refused := 0
	for i, d := range tree.draw(*symbolSeed) {
		if len(renames) == *symbolCount {
			break
		}
		if err := server.Open(d.file.Path); err != nil {
			t.Fatal(err)
		}
		if i == 0 {
			awaitProject(t, server, d.file.Path)
		}
		rename, err := askRename(t.Context(), server, tree, d)
		if errors.Is(err, editor.ErrGone) {
			t.Fatal(err)
		}
		if _, made := rename.edits[occurrence{d.file.Path, d.NameSpan.Start}]; err != nil || !made {
			refused++
			continue
		}
		renames = append(renames, rename)
	}
	if len(renames) < *symbolCount {
		t.Fatalf("the server renames only %d symbols", len(renames))
	}
	t.Logf("%d files; the server refused to rename %d more symbols", len(tree.files), refused)
	return renames
}

// awaitProject waits for the first diagnostics. Before them a server's answers may be partial without saying so.
// rust-analyzer sends none for a sound file, but tells when it has come to rest.
func awaitProject(t *testing.T, server *editor.Editor, path string) {
	isLoaded := func() bool {
		if filepath.Ext(path) != ".rs" {
			return len(server.Diagnostics()) > 0
		}
		return slices.ContainsFunc(server.Received("experimental/serverStatus"), func(m jsonrpc.Message) bool {
			return m.Get("params.quiescent").Bool()
		})
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	if err := server.Await(ctx, isLoaded); err != nil {
		t.Fatalf("the server has not read the project: %v", err)
	}
}

func askRename(ctx context.Context, server *editor.Editor, tree *sourceTree, d declaration) (serverRename, error) {
	rename := serverRename{declaration: d, edits: renameEdits{}, optional: renameEdits{}}
	at := server.At(d.file.Path, d.NameSpan.Start)
	edit, err := server.Request(ctx, protocol.MethodTextDocumentRename,
		protocol.RenameParams{TextDocumentPositionParams: at, NewName: d.newName()})
	if err != nil {
		return rename, err
	}
	files, _ := lsp.FileEdits(edit)
	aliased := false
	for _, f := range files {
		path := lsp.Decode(f.URI)
		changes, _ := server.Map(path).Changes(f.Edits)
		if tree.files[path] == nil {
			return rename, fmt.Errorf("it would change %s", path)
		}
		for _, c := range overWholeName(changes, d.Name) {
			rename.edits[occurrence{path, c.Start}] = c.Text
			aliased = aliased || c.Text == d.newName()+" as "+d.Name
		}
	}
	if !aliased {
		return rename, nil
	}
	references, err := server.Request(ctx, protocol.MethodTextDocumentReferences,
		protocol.ReferenceParams{TextDocumentPositionParams: at})
	for _, reference := range references.Array() {
		path := lsp.Decode(reference.Get("uri").Str)
		rename.optional[occurrence{path, server.Map(path).Span(reference.Get("range")).Start}] = d.newName()
	}
	return rename, err
}

// overWholeName turns the insertions by which rust-analyzer spells a shorthand out into changes of the name.
func overWholeName(changes []text.Change, name string) []text.Change {
	var whole []text.Change
	for _, c := range changes {
		switch last := len(whole) - 1; {
		case c.Empty() && strings.HasPrefix(c.Text, ":"):
			c.Start, c.Text = c.Start-len(name), name+c.Text
		case c.Empty():
			c.End, c.Text = c.End+len(name), c.Text+name
		case last >= 0 && whole[last].Span == c.Span:
			c.Text, whole = strings.TrimSuffix(whole[last].Text, name)+c.Text, whole[:last]
		}
		whole = append(whole, c)
	}
	return whole
}
