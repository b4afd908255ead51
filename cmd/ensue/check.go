package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/ensue-lsp/ensue/core/check"
	"github.com/ensue-lsp/ensue/core/phrase"
)

// The exit statuses of the check command, beside 0.
const (
	statusFindings = 1
	statusNoCheck  = 2
)

// checkGCPercent trades memory for time: a check is over in a moment, and someone waits for it.
const checkGCPercent = 200

var checkFormats = map[string]func(*check.Report, io.Writer) error{
	"text":  (*check.Report).WriteText,
	"json":  (*check.Report).WriteJSON,
	"patch": (*check.Report).WritePatch,
	"sarif": (*check.Report).WriteSARIF,
}

// checkFlags are the flags and arguments of the check command.
type checkFlags struct {
	target       check.Target
	options      check.Options
	repo, format string
	fix          bool
}

func checkCommand(s *settings) *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check [flags] [--staged | REV | A..B] [-- SERVER]",
		Short: "Say what a change has left undone",
		Long: `Check says which lines a change has forgotten, and what they should be.

With no argument it takes what is not committed, untracked files included.
The exit status is 0 with no finding, 1 with findings, and 2 if it could not check.`,
		Example: "  ensue check\n  ensue check --staged --fix\n  ensue check main...HEAD --format sarif -- gopls",

		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.parse(args, cmd.ArgsLenAtDash()); err != nil {
				return err
			}
			// A check runs every composition, so it has no use for the model that chooses among them.
			s.models.Without = append(s.models.Without, "invoker")
			var err error
			if f.options.Session, err = s.options(); err != nil {
				return err
			}
			debug.SetGCPercent(checkGCPercent)
			report, err := f.run(cmd.Context())
			if err == nil {
				err = f.write(report)
			}
			if err != nil {
				return exit{statusNoCheck, err}
			}
			return f.outcome(report)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.repo, "repo", ".", "the `folder` of the repository")
	flags.BoolVar(&f.target.Staged, "staged", false, "check only what is staged")
	flags.StringVar(&f.format, "format", "text", "text, json, patch or sarif")
	flags.BoolVar(&f.fix, "fix", false, "apply the deductions to the work tree")
	flags.Float64Var(&f.options.Threshold, "threshold", 0, "report guesses from this `confidence` on; 1 leaves them out")
	return cmd
}

// parse reads the arguments, of which those from dash on are the server's command. dash is -1 if there is none.
func (f *checkFlags) parse(args []string, dash int) error {
	if dash >= 0 {
		args, f.options.Server = args[:dash], args[dash:]
	}
	switch {
	case dash >= 0 && len(f.options.Server) == 0:
		return errors.New("the command of a language server must follow --")
	case len(args) > 1 || len(args) == 1 && f.target.Staged:
		return errors.New("name one change: a commit, a range or --staged")
	case checkFormats[f.format] == nil:
		return fmt.Errorf("--format %q is none of text, json, patch and sarif", f.format)
	case !(f.options.Threshold >= 0 && f.options.Threshold <= 1):
		return errors.New("--threshold must be from 0 to 1")
	case len(args) == 1 && args[0] == "":
		return errors.New("the name of the commit is empty")
	case len(args) == 1:
		f.target.Revision = args[0]
	}
	return nil
}

func (f *checkFlags) run(ctx context.Context) (*check.Report, error) {
	change, err := check.Read(ctx, f.repo, f.target, f.options.Session.Settings.Exclude)
	if err != nil {
		return nil, err
	}
	if f.fix {
		return check.Fix(ctx, change, f.options)
	}
	return check.Run(ctx, change, f.options)
}

func (f *checkFlags) write(report *check.Report) error {
	var out strings.Builder
	if err := checkFormats[f.format](report, &out); err != nil {
		return err
	}
	written := out.String()
	onTerminal := term.IsTerminal(int(os.Stdout.Fd()))
	if f.format == "patch" && onTerminal {
		written = phrase.Lines(written) // only git needs the very bytes
	}
	if _, err := io.WriteString(os.Stdout, written); err != nil {
		return err
	}

	notes := report.Notes
	if report.Hunks == 0 && len(report.Fixed) == 0 && f.format == "text" {
		notes = append(notes, "there is no change to check")
	} else if written == "" && f.format == "text" && onTerminal {
		notes = append(notes, "found nothing undone in "+phrase.Count(report.Hunks, "hunk"))
	}
	for _, note := range notes {
		fmt.Fprintln(os.Stderr, "ensue:", phrase.Printable(note))
	}
	return nil
}

// outcome returns the exit status. A fix reaches only the work tree, so a staged change or a commit still lacks it.
func (f *checkFlags) outcome(report *check.Report) error {
	var incomplete error
	if len(report.Failed) > 0 {
		incomplete = fmt.Errorf("the check is incomplete, because %s gave no answer", strings.Join(report.Failed, " and "))
	}
	switch {
	case len(report.Findings) > 0 || len(report.Fixed) > 0 && f.target != check.Target{}:
		return exit{statusFindings, incomplete}
	case incomplete != nil:
		return exit{statusNoCheck, incomplete}
	}
	return nil
}
