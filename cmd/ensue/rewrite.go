package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/phrase"
	"github.com/ensue-lsp/ensue/core/policy"
	"github.com/ensue-lsp/ensue/core/session"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/text"
)

var lineRange = regexp.MustCompile(`^(.+):(\d{1,9})(?:-(\d{1,9}))?$`)

func rewriteCommand(s *settings) *cobra.Command {
	var instruction string
	var anyway bool
	cmd := &cobra.Command{
		Use:   "rewrite [flags] FILE:START-END",
		Short: "Print an edit of some lines as a patch",
		Long: `Rewrite prints an edit of the lines from START to END, counted from 1. It changes no file.

Without --instruction, a comment directly above the lines is the instruction. One that spells the edit out is
carried out exactly: rename A to B, replace A with B, set A to B, swap A and B, pass A to F, remove A from F.
Most others need an endpoint.`,
		Example:               "  ensue rewrite cart.go:40-42 --instruction 'rename total to sum' | git apply",
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			parts := lineRange.FindStringSubmatch(strings.Join(args, "\n"))
			if parts == nil {
				return errors.New("name one file and its lines, as in cart.go:40-42")
			}
			first, _ := strconv.Atoi(parts[2]) // they are digits
			last, err := strconv.Atoi(parts[3])
			if err != nil {
				last = first
			}
			if first < 1 || last < first {
				return fmt.Errorf("%d-%d is no range: lines count from 1, and the first comes first", first, last)
			}
			options, err := s.options()
			if err != nil {
				return err
			}
			request := session.RewriteRequest{Instruction: instruction, Comment: true, Endpoint: true}
			return failed(rewrite(cmd.Context(), options, parts[1], first, last, request, anyway))
		},
	}
	cmd.Flags().StringVar(&instruction, "instruction", "", "say in `words` what is to change")
	cmd.Flags().BoolVar(&anyway, "any", false, "print the best guess, however unlikely")
	return cmd
}

func rewrite(
	ctx context.Context, options session.Options, name string, first, last int,
	request session.RewriteRequest, anyway bool,
) error {
	stored, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	content := strings.TrimPrefix(string(stored), "\ufeff")
	lines := text.SplitLines(content)
	path, _ := filepath.Abs(name) // it was just read
	path = lsp.Resolve(path)

	e := session.New(options)
	defer e.Stop()
	if err := e.OpenAlone(path, content); err != nil {
		return fmt.Errorf("%s is left out, because %w", name, err)
	}
	if last > len(lines) {
		return fmt.Errorf("line %d lies outside %s, which has %s", last, name, phrase.Count(len(lines), "line"))
	}
	span := text.Span{Start: len(strings.Join(lines[:first-1], "")), End: len(strings.Join(lines[:last], ""))}
	request.Place = suggest.Place{Path: path, Span: span}
	answer, err := e.Rewrite(request)(ctx)
	if err != nil {
		return err
	}
	if answer.Trouble != "" {
		fmt.Fprintln(os.Stderr, "ensue:", phrase.Lines(answer.Trouble))
	}
	if len(answer.Candidates) == 0 {
		fmt.Fprintln(os.Stderr, "ensue: there is no good rewrite for these lines")
		return nil
	}
	if answer.Candidates[0].Confidence < policy.Default().GoodRewrite && !anyway {
		fmt.Fprintln(os.Stderr, "ensue: there is no good rewrite for these lines; --any prints the best guess")
		return nil
	}
	now := string(stored[:len(stored)-len(content)]) + text.Apply(content, answer.Candidates[0].Change(content, span))
	patch := udiff.Unified(patchName("a", name), patchName("b", name), string(stored), now)
	if term.IsTerminal(int(os.Stdout.Fd())) {
		patch = phrase.Lines(patch)
	}
	_, err = fmt.Print(patch)
	return err
}

// patchName spells a path as git and patch read it, from the present folder where it can.
func patchName(side, name string) string {
	if here, err := os.Getwd(); err == nil && filepath.IsAbs(name) {
		if below, err := filepath.Rel(here, name); err == nil && filepath.IsLocal(below) {
			name = below
		}
	}
	name = side + "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Clean(name)), "/")
	if quoted := strconv.Quote(name); quoted != `"`+name+`"` || strings.Contains(name, " ") {
		return quoted
	}
	return name
}
