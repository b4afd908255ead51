package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
	"golang.org/x/term"

	"github.com/ensue-lsp/ensue/core/git"
	"github.com/ensue-lsp/ensue/core/phrase"
	"github.com/ensue-lsp/ensue/core/replay"
)

// replayFlags are the flags of the replay command.
type replayFlags struct {
	repo, list, clones  string
	mode, language      string
	format, html, steps string
	every, jobs         int
	misses              bool
	options             replay.Options
}

func replayCommand(s *settings) *cobra.Command {
	var f replayFlags
	cmd := &cobra.Command{
		Use:   "replay [flags] REV... [-- SERVER [ARGS]]",
		Short: "Show or score what would have been suggested for past commits",
		Long: `Replay makes commits again, hunk by hunk, in a temporary copy. Your files are not touched.

One commit is shown step by step, and summed up in a sentence. For a range or a list it prints figures.`,
		Example:               "  ensue replay HEAD\n  ensue replay HEAD -- gopls\n  ensue replay --html report.html HEAD~50..HEAD",
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, revisions []string) (err error) {
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				revisions, f.options.Server = revisions[:dash], revisions[dash:]
			}
			if err := f.check(revisions); err != nil {
				return err
			}
			if f.options.Relay, err = s.options(); err != nil {
				return err
			}
			// It shows what would be suggested, and sends no commit anywhere.
			f.options.Relay.Settings.Paused, f.options.Relay.Settings.Endpoint.URL = false, ""
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			return failed(f.run(ctx, revisions))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.repo, "repo", ".", "the `folder` of the repository")
	flags.StringVar(&f.list, "commits", "", "replay the commits of this `file`, a table with tabs and the columns commit, repo and language")
	flags.StringVar(&f.clones, "clones", "", "the `folder` with a clone of each repo that --commits names")
	flags.StringVar(&f.language, "language", "", "take only the rows of --commits in this language")
	flags.IntVar(&f.every, "every", 1, "take every `n`th commit")
	flags.StringVar(&f.mode, "mode", "", "live, paper or both (default live for one commit, else both)")
	flags.StringVar(&f.format, "format", "text", "text or json")
	flags.BoolVar(&f.misses, "misses", false, "list the steps that fell short, by kind")
	flags.StringVar(&f.html, "html", "", "also write a report to this `file`")
	flags.StringVar(&f.steps, "steps", "", "also write each commit's steps to this `file`, as lines of JSON")
	flags.BoolVar(&f.options.Explain, "explain", false, "add to --steps the clues behind each confidence, and what was withheld")
	flags.IntVar(&f.jobs, "jobs", 1, "replay `n` commits at a time")
	flags.IntVar(&f.options.MaxHunks, "max-hunks", 100, "skip a commit with more than `n` hunks")
	flags.StringVar(&f.options.InitOptions, "init-options", "{}", "the server's initializationOptions, as `JSON`")
	return cmd
}

func (f *replayFlags) check(revisions []string) error {
	switch {
	case (len(revisions) == 0) == (f.list == ""):
		return errors.New("name the commits to replay, such as HEAD or HEAD~20..HEAD, or else give --commits")
	case !slices.Contains([]string{"", "live", "paper", "both"}, f.mode):
		return fmt.Errorf("--mode %q is none of live, paper and both", f.mode)
	case f.format != "text" && f.format != "json":
		return fmt.Errorf("--format %q is neither text nor json", f.format)
	case f.misses && f.format == "json":
		return errors.New("--misses lists them as text; --steps writes every step as JSON")
	case f.every < 1 || f.jobs < 1 || f.options.MaxHunks < 1:
		return errors.New("--every, --jobs and --max-hunks must be at least 1")
	case f.language != "" && f.list == "":
		return errors.New("--language chooses among the rows of --commits")
	case !json.Valid([]byte(f.options.InitOptions)):
		return errors.New("--init-options is not JSON")
	}
	return nil
}

func (f *replayFlags) commits(ctx context.Context, revisions []string) (commits []replay.Commit, err error) {
	if f.list != "" {
		commits, err = replay.ReadList(ctx, f.list, f.repo, f.clones)
	} else {
		var repo git.Repo
		if repo, err = git.Open(ctx, f.repo); err == nil {
			commits, err = replay.Resolve(ctx, repo, revisions)
		}
	}
	commits = slices.DeleteFunc(commits, func(c replay.Commit) bool { return f.language != "" && !strings.EqualFold(c.Language, f.language) })
	var taken []replay.Commit
	for i := 0; i < len(commits); i += f.every {
		taken = append(taken, commits[i])
	}
	if err == nil && len(taken) == 0 {
		err = fmt.Errorf("%s has no commit to replay", f.list)
	}
	return taken, err
}

// prepare finds out before the work what would make it vain.
func (f *replayFlags) prepare() error {
	if command := f.options.Server; len(command) > 0 {
		path, err := exec.LookPath(command[0])
		if err != nil {
			return fmt.Errorf("cannot start the language server: %w", err)
		}
		if command[0], err = filepath.Abs(path); err != nil { // it will run in another folder
			return err
		}
	}
	if _, err := os.Stat(filepath.Dir(f.html)); err != nil {
		return fmt.Errorf("cannot write %s: %w", f.html, err)
	}
	return nil
}

func (f *replayFlags) run(ctx context.Context, revisions []string) error {
	commits, err := f.commits(ctx, revisions)
	if err == nil {
		err = f.prepare()
	}
	if err != nil {
		return err
	}
	modes := []replay.Mode{replay.Live, replay.Paper}
	if f.mode == "live" || f.mode == "" && len(commits) == 1 {
		modes = modes[:1]
	} else if f.mode == "paper" {
		modes = modes[1:]
	}
	results, err := f.replayAll(ctx, commits, modes)
	if ctx.Err() != nil {
		return errors.New("interrupted")
	}
	if err != nil {
		return err
	}
	if len(commits) == 1 && results[0].Skipped != "" {
		problem := fmt.Errorf("cannot replay %.10s: %w", phrase.Printable(commits[0].ID), results[0].Skipped)
		if advice := results[0].Advice(); advice != "" {
			return fmt.Errorf("%w. %s", problem, advice)
		}
		return problem
	}
	var reports []replay.Report
	for i, mode := range modes {
		reports = append(reports, replay.Summarise(mode, results[i*len(commits):(i+1)*len(commits)]))
	}
	problems := []error{f.print(reports, len(commits) == 1, f.wantsFigures(revisions, commits)), f.writeHTML(reports)}
	for _, r := range results {
		if r.Failure != "" {
			problems = append(problems, fmt.Errorf("%s: %s", r.Title(), phrase.Printable(r.Failure)))
		}
	}
	return errors.Join(problems...)
}

func (f *replayFlags) replayAll(ctx context.Context, commits []replay.Commit, modes []replay.Mode) ([]replay.Result, error) {
	// Each commit's steps are written when it is done, so that an interrupted run keeps them.
	steps, err := os.Create(cmp.Or(f.steps, os.DevNull))
	if err != nil {
		return nil, err
	}
	results := make([]replay.Result, len(modes)*len(commits))
	bar := progressbar.NewOptions(len(results),
		progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription("replaying"), progressbar.OptionShowCount(), progressbar.OptionClearOnFinish(),
		progressbar.OptionSetRenderBlankState(true), progressbar.OptionSetVisibility(len(commits) > 1 && term.IsTerminal(int(os.Stderr.Fd()))))
	var jobs errgroup.Group
	jobs.SetLimit(f.jobs)
	for i := 0; i < len(results) && ctx.Err() == nil; i++ {
		jobs.Go(func() error {
			results[i] = replay.Run(ctx, commits[i%len(commits)], modes[i/len(commits)], f.options)
			_ = bar.Add(1) // a bar that cannot be drawn is no failure of the replay
			return json.NewEncoder(steps).Encode(results[i])
		})
	}
	return results, errors.Join(jobs.Wait(), steps.Close())
}

// wantsFigures reports whether the text has tables. One who names a single commit and no mode gets a sentence.
func (f *replayFlags) wantsFigures(revisions []string, commits []replay.Commit) bool {
	isRange := func(revision string) bool { return strings.Contains(revision, "..") }
	return len(commits) > 1 || f.list != "" || f.mode != "" || f.misses || slices.ContainsFunc(revisions, isRange)
}

func (f *replayFlags) print(reports []replay.Report, single, figures bool) error {
	if f.format == "json" {
		out := json.NewEncoder(os.Stdout)
		out.SetIndent("", "  ")
		return out.Encode(map[string]any{"reports": reports})
	}
	var errs []error
	for _, report := range reports {
		if f.misses {
			errs = append(errs, replay.PrintMisses(os.Stdout, report))
		} else if single {
			errs = append(errs, replay.PrintSteps(os.Stdout, report.Results[0]))
		}
		if figures {
			errs = append(errs, replay.PrintFigures(os.Stdout, report))
		} else {
			errs = append(errs, replay.PrintConclusion(os.Stdout, report, len(f.options.Server) > 0))
		}
	}
	return errors.Join(errs...)
}

func (f *replayFlags) writeHTML(reports []replay.Report) error {
	if f.html == "" {
		return nil
	}
	var page bytes.Buffer
	if err := replay.WriteHTML(&page, reports); err != nil {
		return err
	}
	return os.WriteFile(f.html, page.Bytes(), 0o644)
}
