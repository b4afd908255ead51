package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/ensue-lsp/ensue/core/config"
	"github.com/ensue-lsp/ensue/core/endpoint"
	"github.com/ensue-lsp/ensue/core/label"
	"github.com/ensue-lsp/ensue/core/registry"
	"github.com/ensue-lsp/ensue/core/session"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// labelFlags are the flags of the label command.
type labelFlags struct {
	repo, patch          string
	format, engine, mode string
	only, hide           []string
	staged, unfold       bool
}

func labelCommand(s *settings) *cobra.Command {
	var f labelFlags
	cmd := &cobra.Command{
		Use:   "label [flags] [REV | A..B | --patch FILE]",
		Short: "Say what kind of change each hunk is, and how the hunks belong together",
		Long: `Label sorts the hunks of a change for a reviewer: logic first, and what is mechanical folded.

With no argument it takes the uncommitted change of the files that git tracks.`,
		Example: "  ensue label\n  ensue label main...HEAD --hide testing,style_change\n  diff -u old.go new.go | ensue label --patch -",
		Args:    cobra.MaximumNArgs(1), DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			input := os.Stdin // the registry points it elsewhere before it starts a plugin
			options, err := s.options()
			if err != nil {
				return err
			}
			only, hide, err := f.check(args, options.Settings)
			if err != nil {
				return err
			}
			change, err := f.read(cmd.Context(), args, input, options.Settings)
			if err != nil {
				return failed(err)
			}
			result, err := f.label(cmd.Context(), change, options)
			if err != nil {
				return failed(err)
			}
			return failed(f.write(result.Filter(only, hide), change))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.repo, "repo", ".", "the `folder` of the repository")
	flags.StringVar(&f.patch, "patch", "", "label the patch in this `file`; - is standard input")
	flags.BoolVar(&f.staged, "staged", false, "label only what is staged")
	flags.StringVar(&f.format, "format", "text", "text, json or html")
	flags.StringSliceVar(&f.only, "only", nil, "show only the hunks that have one of these `types`")
	flags.StringSliceVar(&f.hide, "hide", nil, "leave out the hunks that have no other than these `types`")
	flags.BoolVar(&f.unfold, "unfold", false, "print every hunk whole, also the mechanical ones")
	flags.StringVar(&f.engine, "engine", "syntax", "syntax, model (the endpoint of your settings) or hybrid")
	flags.StringVar(&f.mode, "mode", "file", "show a model one hunk, file or patch at a time")
	return cmd
}

func (f *labelFlags) check(args []string, settings config.Settings) (only, hide []label.Type, err error) {
	switch {
	case len(args) > 0 && (f.patch != "" || f.staged) || f.patch != "" && f.staged:
		return nil, nil, errors.New("name one change: a revision, --staged or --patch")
	case !slices.Contains([]string{"text", "json", "html"}, f.format):
		return nil, nil, fmt.Errorf("--format %q is none of text, json and html", f.format)
	case !slices.Contains([]string{"syntax", "model", "hybrid"}, f.engine):
		return nil, nil, fmt.Errorf("--engine %q is none of syntax, model and hybrid", f.engine)
	case !slices.Contains(label.Modes, f.mode):
		return nil, nil, fmt.Errorf("--mode %q is none of hunk, file and patch", f.mode)
	case f.engine != "syntax" && settings.Endpoint.URL == "":
		return nil, nil, fmt.Errorf("--engine %s needs endpoint.url in %s", f.engine, config.UserFile())
	}
	known := slices.Sorted(maps.Keys(settings.Labels))
	for _, t := range label.Types {
		known = append(known, string(t))
	}
	var types []label.Type
	for _, name := range slices.Concat(f.only, f.hide) {
		if i := slices.IndexFunc(known, func(k string) bool { return strings.HasPrefix(k, name+"_") }); i >= 0 && !slices.Contains(known, name) {
			name = known[i]
		}
		if !slices.Contains(known, name) {
			return nil, nil, fmt.Errorf("%q is no type; the nearest is %q", name, config.Nearest(name, known))
		}
		types = append(types, label.Type(name))
	}
	return types[:len(f.only)], types[len(f.only):], nil
}

func (f *labelFlags) label(ctx context.Context, c labelInput, options session.Options) (label.Result, error) {
	plugins := registry.Discover(ctx, options.Log, options.PluginDirs)
	defer plugins.Close()
	files := c.files
	withheld := func(path string) bool { return c.leftOut[path] }
	parse := func(ctx context.Context, path, content string) *sdk.File {
		file := &sdk.File{Path: path, Text: content, Language: &sdk.Language{}, Facts: &sdk.Facts{}}
		if adapter := plugins.Adapter(path); adapter != nil && !withheld(path) {
			if facts, err := adapter.Parse(ctx, path, content, false); err == nil { // the registry logs a failure
				file.Language, file.Facts = adapter.Language, facts
			}
		}
		return file
	}
	if f.engine == "syntax" {
		return label.BySyntax(ctx, files, parse), nil
	}
	hunks := 0
	for _, file := range files {
		hunks += len(file.Hunks)
	}
	bar := progressbar.NewOptions(hunks, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionClearOnFinish(),
		progressbar.OptionShowCount(), progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))))
	model := label.Model{
		Client: endpoint.New(options.Settings.Endpoint), Mode: f.mode, Own: options.Settings.Labels, Withheld: withheld,
		Progress: func(done int) { _ = bar.Set(done) },
	}
	if f.engine == "hybrid" {
		model.Syntax = parse
	}
	return model.Label(ctx, files)
}

func (f *labelFlags) write(result label.Result, c labelInput) error {
	out := bufio.NewWriter(os.Stdout)
	var err error
	switch f.format {
	case "json":
		err = json.NewEncoder(out).Encode(result)
	case "html":
		err = result.WriteHTML(out, func(path string) bool { return c.private[path] })
	default:
		err = result.WriteText(out, f.unfold)
	}
	return errors.Join(err, out.Flush())
}
