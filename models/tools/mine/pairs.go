package main

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/ensue-lsp/ensue/models/draft"
	"github.com/ensue-lsp/ensue/models/protocol"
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
	buggy, fixed, err := protocol.ReadPairs(buggyFile, fixedFile)
	if err != nil {
		return err
	}
	if err := writeLayouts(folder); err != nil {
		return err
	}
	out := &shards{records: map[string][]byte{}}
	for i, code := range buggy {
		writeSample(draft.Task{Content: code, Lines: text.Span{End: len(code)}}, draft.Within, fixed[i], out)
	}
	name := filepath.Join(folder, "pairs")
	return out.save(name, name+".txt")
}
