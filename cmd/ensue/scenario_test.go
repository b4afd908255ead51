package main

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ensue-lsp/ensue/compositions/cases"
	"github.com/ensue-lsp/ensue/compositions/clone"
	"github.com/ensue-lsp/ensue/compositions/defuse"
	"github.com/ensue-lsp/ensue/compositions/diagnostics"
	"github.com/ensue-lsp/ensue/compositions/field"
	"github.com/ensue-lsp/ensue/compositions/mention"
	"github.com/ensue-lsp/ensue/compositions/migration"
	"github.com/ensue-lsp/ensue/compositions/move"
	"github.com/ensue-lsp/ensue/compositions/paste"
	"github.com/ensue-lsp/ensue/compositions/rename"
	"github.com/ensue-lsp/ensue/compositions/repeat"
	"github.com/ensue-lsp/ensue/compositions/results"
	"github.com/ensue-lsp/ensue/compositions/twin"
	"github.com/ensue-lsp/ensue/compositions/unused"
	"github.com/ensue-lsp/ensue/core/fixture"
	"github.com/ensue-lsp/ensue/core/scenario"
	"github.com/ensue-lsp/ensue/core/testbed"
	"github.com/ensue-lsp/ensue/languages/c"
	"github.com/ensue-lsp/ensue/languages/csharp"
	"github.com/ensue-lsp/ensue/languages/golang"
	"github.com/ensue-lsp/ensue/languages/java"
	"github.com/ensue-lsp/ensue/languages/php"
	"github.com/ensue-lsp/ensue/languages/python"
	"github.com/ensue-lsp/ensue/languages/rust"
	"github.com/ensue-lsp/ensue/languages/typescript"
	"github.com/ensue-lsp/ensue/models/onnx"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

func TestMain(m *testing.M) {
	serveIfRogue()
	testbed.Main(m)
}

// servers has the command for each folder of scenarios. A folder without one is played only from syntax.
var servers = map[string][]string{
	"demo":       golang.Adapter.PreferredServer().CommandLine,
	"go":         golang.Adapter.PreferredServer().CommandLine,
	"c":          c.Adapter.PreferredServer().CommandLine,
	"python":     python.Adapter.PreferredServer().CommandLine,
	"rust":       rust.Adapter.PreferredServer().CommandLine,
	"java":       java.Adapter.PreferredServer().CommandLine,
	"javascript": typescript.Adapter.PreferredServer().CommandLine,
	"typescript": typescript.Adapter.PreferredServer().CommandLine,
}

// builtIn is ensue within the test's process, with the plugins that ship with it.
var builtIn = fixture.Setup{
	Compositions: []sdk.Composition{
		cases.Composition,
		clone.Composition,
		defuse.Composition,
		diagnostics.Composition,
		field.Composition,
		mention.Composition,
		migration.Composition,
		move.Composition,
		paste.Composition,
		rename.Composition,
		repeat.Composition,
		results.Composition,
		twin.Composition,
		unused.Composition,
	},
	Adapters: []sdk.Adapter{
		c.Adapter,
		csharp.Adapter,
		golang.Adapter,
		java.Adapter,
		php.Adapter,
		python.Adapter,
		rust.Adapter,
		typescript.Adapter,
	},
	Models:  true,
	Windows: true,
}

// TestScenarios plays each scenario with its server, and with none on files as Windows saves them.
//
// One play of each goes through the real programs. A second is made in process, since starting ensue, its plugins and
// its models costs more than the scenario does. The race detector watches one play of each too: that in process if
// there is one, where it costs least. It watches both plays of the demo.
func TestScenarios(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testbed.Root(), "testdata", "*", "*.txtar"))
	if len(paths) == 0 {
		t.Fatal("found no scenario")
	}
	for _, path := range paths {
		s, err := scenario.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		folder := filepath.Base(filepath.Dir(path))
		name := folder + "-" + strings.TrimSuffix(filepath.Base(path), ".txtar")
		if !s.Serverless && servers[folder] != nil {
			t.Run(name+"/server", func(t *testing.T) {
				testbed.Need(t, servers[folder][0])
				t.Parallel()
				program := testbed.PlainEnsue
				if s.NeedsServer || folder == "demo" {
					program = testbed.Ensue
				}
				playWithPrograms(t, s, scenario.Stage{Command: append([]string{program(t), "--"}, servers[folder]...)})
			})
		}
		if !s.NeedsServer {
			t.Run(name+"/syntax", func(t *testing.T) {
				startRuntime(t)
				t.Parallel()
				if s.Serverless {
					playWithPrograms(t, s, scenario.Stage{Command: []string{testbed.Ensue(t)}, Windows: true})
				} else {
					builtIn.PlayFile(t, path)
				}
			})
		}
	}
}

// startRuntime loads ONNX Runtime into the test's process. The variable that names it must not outlive the call, or
// the programs that other tests start would inherit it.
func startRuntime(t *testing.T) {
	t.Helper()
	err := errors.Join(os.Setenv(onnx.LibraryVariable, testbed.NeedLibrary(t)), onnx.Start())
	if err := errors.Join(err, os.Unsetenv(onnx.LibraryVariable)); err != nil {
		t.Fatal(err)
	}
}

func playWithPrograms(t *testing.T, s *scenario.Scenario, stage scenario.Stage) {
	ctx, cancel := context.WithTimeout(t.Context(), 4*time.Minute)
	defer cancel()
	var stderr strings.Builder
	stage.Stderr = &stderr
	stage.Out = io.Discard
	if err := s.Play(ctx, stage); err != nil {
		t.Errorf("%s\n%v", s.Title, err)
	}
	for _, alarm := range []string{"DATA RACE", "ensue met a bug", "a plugin failed"} {
		if strings.Contains(stderr.String(), alarm) {
			t.Error(stderr.String())
		}
	}
}
