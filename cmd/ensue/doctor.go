package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"github.com/ensue-lsp/ensue/core/config"
	"github.com/ensue-lsp/ensue/core/endpoint"
	"github.com/ensue-lsp/ensue/core/phrase"
	"github.com/ensue-lsp/ensue/core/registry"
	"github.com/ensue-lsp/ensue/core/setup"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/models"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// A checkup prints one finding on each line.
type checkup struct{ faults int }

func (c *checkup) say(mark string, tint color.Attribute, format string, args ...any) {
	fmt.Println(color.New(tint).Sprintf("%-7s", mark), phrase.Printable(fmt.Sprintf(format, args...)))
}

func (c *checkup) ok(format string, args ...any) { c.say("ok", color.FgGreen, format, args...) }

// missing is for what ensue can work without.
func (c *checkup) missing(format string, args ...any) {
	c.say("missing", color.FgYellow, format, args...)
}

func (c *checkup) broken(err error) {
	c.faults++
	c.say("broken", color.FgRed, "%v", err)
}

func doctorCommand(s *settings) *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Say what was found, what is missing and how to mend it", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			s.log = io.Discard // the findings say the same
			options, err := s.options()
			if err != nil {
				return err
			}
			var c checkup
			c.ok("ensue %s", sdk.Version)
			c.plugins(cmd.Context(), options.PluginDirs)
			if set, err := models.Load(s.models); err != nil {
				c.missing("the models, so suggestions come from rules alone: %v", err)
			} else {
				c.ok("models: %s", strings.Join(set.InUse(), ", "))
			}
			if _, err := exec.LookPath("git"); err != nil {
				c.missing("git, which replay and label need")
			}
			c.settings(cmd.Context(), cmp.Or(s.config, config.UserFile()), options.Settings, options.Problems)
			if c.faults > 0 {
				return exit{status: 1}
			}
			return nil
		},
	}
}

func (c *checkup) plugins(ctx context.Context, dirs []string) {
	plugins := registry.Probe(ctx, dirs)
	defer plugins.Close()
	for _, fault := range plugins.Faults() {
		c.broken(fault)
	}
	var names []string
	for _, p := range plugins.Compositions() {
		names = append(names, p.Name)
	}
	if len(names) > 0 {
		c.ok("compositions: %s", strings.Join(names, ", "))
	}
	for _, language := range languagesOf(plugins) {
		groups := language.ServerGroups()
		if len(groups) == 0 {
			c.ok("%s: its adapter, which names no server to start", language.Name)
		}
		for _, group := range groups {
			c.server(setup.GroupName(language, group), group)
		}
	}
	for _, missing := range missingAdapters(plugins) {
		c.missing("%v", missing)
	}
}

// server reports the first of a language's servers that is installed, or else how to get the preferred one.
func (c *checkup) server(language string, alternatives []sdk.Server) {
	for _, server := range alternatives {
		if path, err := exec.LookPath(server.CommandLine[0]); err == nil {
			c.ok("%s: %s", language, path)
			return
		}
	}
	preferred := alternatives[0]
	c.missing("%s: %s is not on PATH, and ensue alone has only syntax to go by: %s",
		language, preferred.CommandLine[0], cmp.Or(preferred.Install, "install it"))
}

func (c *checkup) settings(ctx context.Context, file string, chosen config.Settings, problems []error) {
	here, _ := os.Getwd() // without one there is no project
	chosen, more := chosen.WithProject(workspace.RootOf(here + string(os.PathSeparator) + config.ProjectFile))
	for _, problem := range slices.Concat(problems, more) {
		c.broken(problem)
	}
	if _, err := os.Stat(file); err != nil {
		c.ok("settings: the defaults; yours would be in %s", file)
	} else if len(problems) == 0 {
		c.ok("settings: %s", file)
	}
	if chosen.Paused {
		c.missing("suggestions, since the settings have paused = true")
	}
	if client := endpoint.New(chosen.Endpoint); client != nil {
		if err := client.Check(ctx); err != nil {
			c.broken(err)
		} else {
			c.ok("endpoint: %s", chosen.Endpoint.URL)
			c.endpointGhostText(ctx, client)
		}
	}
}

func (c *checkup) endpointGhostText(ctx context.Context, client *endpoint.Client) {
	switch style, err := client.CheckGhost(ctx); {
	case err != nil:
		c.broken(err)
	case style != endpoint.Off:
		c.ok("ghost text from the endpoint, as with endpoint.ghost = %q", style)
	case client.Ghost != endpoint.Off:
		c.missing("ghost text from the endpoint, which is not known to complete text; endpoint.ghost names a way")
	}
}
