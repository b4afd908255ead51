package main

import (
	"context"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ensue-lsp/ensue/core/scenario"
	"github.com/ensue-lsp/ensue/core/testbed"
)

func TestMain(m *testing.M) {
	serveIfRogue()
	testbed.Main(m)
}

// servers has the command for each folder of scenarios.
var servers = map[string][]string{
	"demo":       {"gopls"},
	"go":         {"gopls"},
	"c":          {"clangd"},
	"python":     {"pyright-langserver", "--stdio"},
	"java":       {"jdtls"},
	"javascript": {"typescript-language-server", "--stdio"},
	"typescript": {"typescript-language-server", "--stdio"},
}

// TestScenarios plays each scenario with its server, and with none on files as Windows saves them.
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
		play := func(t *testing.T, stage scenario.Stage) {
			ctx, cancel := context.WithTimeout(t.Context(), 4*time.Minute)
			defer cancel()
			var stderr strings.Builder
			stage.Stderr, stage.Out = &stderr, io.Discard
			if err := s.Play(ctx, stage); err != nil {
				t.Errorf("%s\n%v", s.Title, err)
			}
			for _, alarm := range []string{"DATA RACE", "ensue met a bug", "a plugin failed"} {
				if strings.Contains(stderr.String(), alarm) {
					t.Error(stderr.String())
				}
			}
		}
		if !s.Serverless {
			t.Run(name+"/server", func(t *testing.T) {
				testbed.Need(t, servers[folder][0])
				t.Parallel()
				play(t, scenario.Stage{Command: append([]string{testbed.Ensue(t), "--"}, servers[folder]...)})
			})
		}
		if !s.NeedsServer {
			t.Run(name+"/syntax", func(t *testing.T) {
				t.Parallel()
				play(t, scenario.Stage{Command: []string{testbed.Ensue(t)}, Windows: true})
			})
		}
	}
}
