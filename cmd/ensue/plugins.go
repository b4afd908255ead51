package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/ensue-lsp/ensue/core/kit"
	"github.com/ensue-lsp/ensue/core/phrase"
	"github.com/ensue-lsp/ensue/core/registry"
)

func pluginsCommand(s *settings) *cobra.Command {
	cmd := &cobra.Command{
		Use: "plugins", Short: "List, scaffold, test and install plugins",
		RunE: func(*cobra.Command, []string) error { return errors.New("name one of list, new, test and install") },
	}
	cmd.AddCommand(listCommand(s), newCommand(), testCommand(), installCommand())
	return cmd
}

func listCommand(s *settings) *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "Show the path, version, triggers and state of each plugin", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			options, err := s.options()
			if err != nil {
				return err
			}
			plugins := registry.Probe(cmd.Context(), options.PluginDirs)
			defer plugins.Close()
			table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
			row := func(cells ...string) {
				for i := range cells {
					cells[i] = phrase.Printable(strings.ReplaceAll(cells[i], "\t", " "))
				}
				_, _ = fmt.Fprintln(table, strings.Join(cells, "\t")) // Flush reports it
			}
			row("NAME", "VERSION", "STATE", "RUNS FOR", "PATH")
			for _, p := range plugins.All() {
				state, occasions := "ready", strings.Trim(fmt.Sprint(p.Triggers), "[]")
				if p.Language != nil {
					occasions = strings.Join(p.Language.Extensions, " ")
				} else if options.Settings.Disables(p.Name) {
					state = "disabled"
				}
				row(p.Name, p.Version, state, occasions, p.Path)
			}
			for _, p := range plugins.Broken() {
				row("?", "?", "failed", "", p.Path)
			}
			return failed(errors.Join(append(plugins.Faults(), table.Flush())...))
		},
	}
}

func newCommand() *cobra.Command {
	var plan kit.Plan
	cmd := &cobra.Command{
		Use: "new [flags] NAME", Short: "Write a plugin's module, with a scenario that it passes, into the folder NAME",
		Example: "  ensue plugins new todo\n  ensue plugins new lang-zig --language",
		Args:    cobra.ExactArgs(1), DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			plan.Name = args[0]
			if err := plan.Check(); err != nil {
				return err
			}
			if err := plan.Write(cmd.Context()); err != nil {
				return failed(err)
			}
			fmt.Printf("Wrote %s. Next: ensue plugins test %[1]s, and ensue plugins install %[1]s\n", plan.Name)
			return nil
		},
	}
	cmd.Flags().BoolVar(&plan.Adapter, "language", false, "write a language adapter instead of a composition")
	cmd.Flags().StringVar(&plan.SDK, "sdk", "",
		"build against the checkout of ensue in this `folder`, not this program's SDK")
	return cmd
}

func testCommand() *cobra.Command {
	return &cobra.Command{
		Use: "test DIR [-- SERVER [ARGS]]", Short: "Build a plugin, and play the scenarios in its testdata on the real engine",
		Example: "  ensue plugins test todo\n  ensue plugins test todo -- gopls", DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 || len(args) > 1 && cmd.ArgsLenAtDash() != 1 {
				return errors.New("name the plugin's folder, and any server after --")
			}
			program, err := os.Executable()
			if err != nil {
				return failed(err)
			}
			return failed(kit.Test(cmd.Context(), os.Stdout, program, args[0], args[1:]))
		},
	}
}

func installCommand() *cobra.Command {
	return &cobra.Command{
		Use: "install DIR", Short: "Build a plugin, and put it into ensue/plugins in your configuration folder",
		Example: "  ensue plugins install todo", Args: cobra.ExactArgs(1), DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			folder, err := registry.UserDir()
			if err != nil {
				return failed(err)
			}
			built, err := kit.Install(cmd.Context(), args[0], folder)
			if err != nil {
				return failed(err)
			}
			said := fmt.Sprintf("Installed %s %s as %s\n", built.Name, built.Version, built.Path)
			said += "An editor finds it when its server next starts. To remove it, delete that file.\n"
			if built.Language != nil && len(built.Language.PreferredServer().CommandLine) > 0 {
				said += "Neovim learns of its language server at its next start. For another editor, run `ensue init` again.\n"
			}
			fmt.Print(phrase.Lines(said))
			return nil
		},
	}
}
