package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/ensue-lsp/ensue/models/draft"
	"github.com/ensue-lsp/ensue/plugins/text"
)

func pairsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "pairs BUGGY FIXED FOLDER",
		Short: "Write the generator's samples for two files with a function on each line, as CodeXGLUE has them",
		Args:  cobra.ExactArgs(3),
		RunE:  func(_ *cobra.Command, args []string) error { return minePairs(args[0], args[1], args[2]) },
	}
}

func minePairs(buggyFile, fixedFile, folder string) error {
	var sides [2][]string
	for i, name := range []string{buggyFile, fixedFile} {
		content, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		sides[i] = text.SplitLines(string(content))
	}
	if len(sides[0]) != len(sides[1]) {
		return fmt.Errorf("%s and %s differ in their number of lines", buggyFile, fixedFile)
	}
	if err := writeLayouts(folder); err != nil {
		return err
	}
	out := &shards{records: map[string][]byte{}}
	for i, buggy := range sides[0] {
		writeSample(draft.Task{Content: buggy, Lines: text.Span{End: len(buggy)}}, draft.Within, sides[1][i], out)
	}
	name := filepath.Join(folder, "pairs")
	return out.save(name, name+".txt")
}
