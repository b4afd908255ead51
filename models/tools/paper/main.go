// Command paper scores the locator and the invoker by the protocols of the TRACE paper's RQ1 and RQ4, from what
// `mine slides` and `mine targets` have written into a folder. docs/accuracy.md states the protocols.
//
// Both models give chances, so a label needs a threshold. The repositories are dealt into two halves, and each half is
// scored with the thresholds that are best for the other.
package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/ensue-lsp/ensue/models"
)

func main() {
	options := models.Options{Without: []string{"locator", "ranker", "generator"}}
	cmd := &cobra.Command{
		Use: "paper FOLDER", Args: cobra.ExactArgs(1), SilenceUsage: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			windows, err := readHalves(args[0], "slides", parseWindows)
			if err != nil {
				return err
			}
			reportLocator(cmd.OutOrStdout(), windows)
			set, err := models.Load(options)
			if err != nil {
				return err
			}
			targets, err := readHalves(args[0], "invoker", func(records []byte) ([]target, error) {
				return askInvoker(set.Invoker, records)
			})
			if err != nil {
				return err
			}
			reportInvoker(cmd.OutOrStdout(), targets)
			return nil
		},
	}
	cmd.Flags().StringVar(&options.Dir, "models", "", "the `folder` with another invoker")
	if cmd.Execute() != nil {
		os.Exit(1)
	}
}

// readHalves deals the samples of a folder's repositories into two halves. The files are named by their language
// first, so each half has every language.
func readHalves[T any](folder, extension string, parse func([]byte) ([]T, error)) (halves [2][]T, err error) {
	paths, _ := filepath.Glob(filepath.Join(folder, "*."+extension))
	if len(paths) < len(halves) {
		return halves, fmt.Errorf("%s needs .%s files of two repositories: run `make score-paper`", folder, extension)
	}
	for i, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return halves, err
		}
		samples, err := parse(content)
		if err != nil {
			return halves, fmt.Errorf("%s: %w", path, err)
		}
		halves[i%2] = append(halves[i%2], samples...)
	}
	return halves, nil
}
