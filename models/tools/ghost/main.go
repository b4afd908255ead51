// Command ghost types real commits with a simulated typist, to make samples for the ghost text models and to score
// them. models/ghost.mk has the recipe, and docs/ghost-text.md explains it.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/ensue-lsp/ensue/core/complete"
	"github.com/ensue-lsp/ensue/models/ghost"
)

type options struct {
	corpus  corpus
	weights string
	out     string
	policy  complete.Policy
	without []string
}

func main() {
	o := options{policy: complete.DefaultPolicy}
	root := &cobra.Command{Use: "ghost", SilenceUsage: true}
	flags := root.PersistentFlags()
	flags.StringVar(&o.corpus.table, "repos", "", "a `table` with the columns split, language, repo and head")
	flags.StringVar(&o.corpus.clones, "clones", "", "the `folder` with a clone of each repository")
	flags.StringVar(&o.corpus.split, "split", "train", "take the rows of this split")
	flags.StringArrayVar(&o.corpus.avoided, "avoid", nil, "a `file` that lists the ids of commits not to take")
	flags.IntVar(&o.corpus.runs, "runs", 3, "take `n` runs of commits from each repository")
	flags.IntVar(&o.corpus.skip, "skip", 0, "pass over the first `n` runs of each repository")
	flags.StringVar(&o.weights, "weights", "", "the `folder` with the models (default: the built-in ones)")
	flags.StringVar(&o.out, "out", "", "the `file` for the samples, or for each text that was shown")
	cobra.CheckErr(root.MarkPersistentFlagRequired("repos"))
	cobra.CheckErr(root.MarkPersistentFlagRequired("clones"))

	command := func(name, help string, run func(context.Context, *options) error) *cobra.Command {
		cmd := &cobra.Command{Use: name, Short: help, Args: cobra.NoArgs}
		cmd.RunE = func(cmd *cobra.Command, _ []string) error { return run(cmd.Context(), &o) }
		root.AddCommand(cmd)
		return cmd
	}
	command("tokens", "Write samples for the token model", mineTokens)
	command("filter", "Write samples for the filter, from the token model's drafts", mineFilter)
	flags = command("score", "Print how much typing ghost text saves, and how often it is right", score).Flags()
	flags.Float64Var(&o.policy.Line, "line", o.policy.Line, "the threshold for a text on the cursor's line")
	flags.Float64Var(&o.policy.NextLine, "next-line", o.policy.NextLine, "the threshold for one with a line break")
	flags.Float64Var(&o.policy.MoreLines, "more-lines", o.policy.MoreLines, "the threshold for a longer one")
	flags.Float64Var(&o.policy.AcceptCost, "accept-cost", o.policy.AcceptCost, "the cost of an accept, in tokens")
	flags.Float64Var(&o.policy.OpenCost, "open-cost", o.policy.OpenCost, "the cost of a bracket that is left open")
	flags.Float64Var(&o.policy.WholeLine, "whole-line", o.policy.WholeLine, "the gain from reaching the end of a line")
	flags.StringSliceVar(&o.without, "without", nil, "the `sources` to leave out: project, edits or facts")
	if root.Execute() != nil {
		os.Exit(1)
	}
}

func (o *options) model() (*ghost.Model, error) {
	if o.weights == "" {
		return ghost.BuiltIn()
	}
	model, err := ghost.Load(os.DirFS(o.weights))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", o.weights, err)
	}
	return model, nil
}
