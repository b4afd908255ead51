// Command score measures the generator's first texts by exact match, CrystalBLEU and edit distance.
//
//	score FOLDER        the answers that `mine trials` has written there
//	score BUGGY FIXED   two files with one function on each line, as CodeXGLUE's code refinement has them
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/models"
	"github.com/ensue-lsp/ensue/models/draft"
	"github.com/ensue-lsp/ensue/models/generator"
	"github.com/ensue-lsp/ensue/models/protocol"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A trial holds the true text under "truth", and that of each variant under its name.
type trial map[string]string

func main() {
	var every int
	options := models.Options{Without: []string{"invoker", "locator", "ranker"}}
	cmd := &cobra.Command{
		Use: "score FOLDER | BUGGY FIXED", Args: cobra.RangeArgs(1, 2), SilenceUsage: true,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var trials []trial
			if len(args) == 1 {
				trials, err = readTrials(args[0])
			} else {
				trials, err = refine(cmd.Context(), options, args[0], args[1], max(every, 1))
			}
			if err != nil {
				return err
			}
			if len(trials) == 0 {
				return fmt.Errorf("%s has no trials", args[0])
			}
			report(trials)
			return nil
		},
	}
	cmd.Flags().StringVar(&options.Dir, "models", "", "for two files: the `folder` with another generator")
	cmd.Flags().IntVar(&every, "every", 1, "for two files: take every `n`th line")
	if cmd.Execute() != nil {
		os.Exit(1)
	}
}

func readTrials(folder string) (trials []trial, err error) {
	paths, _ := filepath.Glob(filepath.Join(folder, "*.trials"))
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(content)) {
			var t trial
			if err := json.Unmarshal([]byte(line), &t); err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
			trials = append(trials, t)
		}
	}
	return trials, nil
}

// refine has the network alone rewrite each function. One that is too long for it stays as it is.
func refine(ctx context.Context, options models.Options, buggy, fixed string, every int) (trials []trial, err error) {
	set, err := models.Load(options)
	if err != nil {
		return nil, err
	}
	before, after, err := protocol.ReadPairs(buggy, fixed)
	if err != nil {
		return nil, err
	}
	for i := 0; i < len(before); i += every {
		code := before[i]
		t := trial{"truth": after[i], "no change": code, "network": code}
		task := draft.Task{Content: code, Lines: text.Span{End: len(code)}}
		generation, err := generator.Write(ctx, set.Generator, task, suggest.Task{MaxTexts: 4, MinChance: 1e-6})
		if err != nil && !errors.Is(err, suggest.ErrTooLong) {
			return nil, err
		}
		if len(generation.Texts) > 0 {
			t["network"] = generation.Texts[0].Text
		}
		trials = append(trials, t)
	}
	return trials, nil
}

func report(trials []trial) {
	column := func(name string) (all [][]string) {
		for _, t := range trials {
			all = append(all, text.Texts(text.LexAll(t[name])))
		}
		return all
	}
	fmt.Printf("%d texts\n%-32s %11s %11s %13s\n", len(trials), "", "exact match", "CrystalBLEU", "edit distance")
	for _, name := range slices.Sorted(maps.Keys(trials[0])) {
		if name != "truth" {
			exact, distance := compare(column(name), column("truth"))
			fmt.Printf("%-32s %11.1f %11.1f %13.1f\n", name, 100*exact, 100*crystalBLEU(column(name), column("truth"), trivialGrams), distance)
		}
	}
}
