// Command forgotten makes the model by which `ensue check` chooses its findings.
//
//	forgotten pick models/repos.tsv --clones DIR > COMMITS.tsv
//	forgotten mine COMMITS.tsv --clones DIR --plugin-dir bin > samples
//	forgotten fit TRAINING-SAMPLES TUNING-SAMPLES > core/check/weights.json
//
// mine checks each commit whole, and again with one hunk left out, and writes every candidate with its features and
// its grade. fit fits the weights to the first samples, and sets the threshold on the second.
package main

import (
	"os"

	"github.com/spf13/cobra"
)

func main() {
	var m miner
	mine := &cobra.Command{
		Use:  "mine COMMITS.tsv",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return m.run(cmd.Context(), args[0], os.Stdout) },
	}
	mine.Flags().StringVar(&m.pluginDir, "plugin-dir", "bin", "the `folder` of the plugins")
	mine.Flags().StringVar(&m.work, "work", ".tools/forgotten", "the `folder` for a checkout and the pipeline's results")
	mine.Flags().IntVar(&m.every, "every", 1, "take every `n`th commit")
	mine.Flags().IntVar(&m.skip, "skip", 0, "begin after this many commits")
	mine.Flags().IntVar(&m.hidden, "hidden", 2, "leave out this many hunks of each commit, one at a time")

	var count int
	choose := &cobra.Command{
		Use:  "pick REPOS.tsv",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return pick(cmd.Context(), args[0], m.clones, count, os.Stdout)
		},
	}
	choose.Flags().IntVar(&count, "count", 25, "take this many commits of each repository")

	fit := &cobra.Command{
		Use:  "fit TRAINING-SAMPLES TUNING-SAMPLES",
		Args: cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error { return fitFiles(args[0], args[1], os.Stdout) },
	}
	root := &cobra.Command{Use: "forgotten", SilenceUsage: true}
	root.PersistentFlags().StringVar(&m.clones, "clones", "", "the `folder` of the clones; others are passed over")
	root.AddCommand(choose, mine, fit)
	if root.Execute() != nil {
		os.Exit(1)
	}
}
