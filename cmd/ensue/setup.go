package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"github.com/ensue-lsp/ensue/core/config"
	"github.com/ensue-lsp/ensue/core/phrase"
	"github.com/ensue-lsp/ensue/core/registry"
	"github.com/ensue-lsp/ensue/core/setup"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// ownPath returns the path by which this program was called. A link is kept, so that it survives an update.
func ownPath() (string, error) {
	path, err := exec.LookPath(os.Args[0])
	if err != nil {
		return os.Executable()
	}
	return filepath.Abs(path)
}

func initCommand(s *settings) *cobra.Command {
	var plugin bool
	cmd := &cobra.Command{
		Use:   "init EDITOR",
		Short: "Print the configuration for " + strings.Join(setup.Editors, ", "),
		Long: "Init prints the configuration for one of " + strings.Join(setup.Editors, ", ") + ".\n\n" +
			"It wraps a server for each language that has an adapter.\n" +
			"It changes no file. Comments say where each part belongs.",
		Example:   "  ensue init nvim >> ~/.config/nvim/init.lua",
		ValidArgs: setup.Editors, DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 || !slices.Contains(setup.Editors, args[0]) {
				return errors.New("name one editor: " + strings.Join(setup.Editors, ", "))
			}
			if plugin && args[0] != "nvim" {
				return errors.New("--plugin is for nvim only")
			}
			// An editor that was not started from a shell may have another PATH.
			program, err := ownPath()
			if err != nil {
				return failed(err)
			}
			s.log = io.Discard // the faults that bear on the configuration are printed below
			options, err := s.options()
			if err != nil {
				return err
			}
			plugins := registry.Discover(cmd.Context(), zerolog.Nop(), options.PluginDirs)
			defer plugins.Close()
			if plugin { // Neovim takes all that is printed for the folder
				return printPluginFolder(languagesOf(plugins))
			}
			for _, fault := range slices.Concat(plugins.Faults(), missingAdapters(plugins)) {
				fmt.Fprintln(os.Stderr, "ensue:", phrase.Printable(fault.Error()))
			}
			return failed(setup.Configure(os.Stdout, args[0], program, languagesOf(plugins)))
		},
	}
	cmd.Flags().BoolVar(&plugin, "plugin", false, "for nvim: unpack the plugin into your cache, and print its folder")
	return cmd
}

func printPluginFolder(languages []*sdk.Language) error {
	cache, err := os.UserCacheDir()
	if err != nil {
		return failed(err)
	}
	folder, err := setup.UnpackNeovimPlugin(filepath.Join(cache, "ensue"), languages)
	if err == nil {
		fmt.Println(folder)
	}
	return failed(err)
}

func shimCommand() *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:     "shim [--output FILE] SERVER [ARGS]",
		Short:   "Write one executable that wraps a server, for editors that take a single path",
		Example: "  ensue shim gopls", DisableFlagsInUseLine: true,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("name the command of a language server")
			}
			program, err := ownPath()
			if err != nil {
				return failed(err)
			}
			// By its whole path, or a shim that is put on PATH would call itself.
			server, err := exec.LookPath(args[0])
			if err == nil {
				server, err = filepath.Abs(server)
			}
			if err != nil {
				return failed(fmt.Errorf("the language server cannot be wrapped: %w", err))
			}
			if setup.IsShim(server) {
				return failed(fmt.Errorf("%s is a shim already: name the server by its own path", server))
			}
			name := filepath.Base(server)
			if runtime.GOOS == "windows" {
				name = strings.TrimSuffix(name, filepath.Ext(name)) + ".cmd"
			}
			path, err := filepath.Abs(cmp.Or(output, filepath.Join(filepath.Dir(config.UserFile()), "shims", name)))
			if err == nil {
				err = setup.WriteShim(path, append([]string{program, "--", server}, args[1:]...))
			}
			if err == nil {
				fmt.Println(path)
			}
			return failed(err)
		},
	}
	cmd.Flags().StringVar(&output, "output", "", "write this `file` instead of one in ensue/shims in your configuration folder")
	cmd.Flags().SetInterspersed(false)
	return cmd
}
