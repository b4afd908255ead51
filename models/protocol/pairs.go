package protocol

import (
	"fmt"
	"os"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// ReadPairs reads two files with a function on each line, as CodeXGLUE's code refinement has them.
func ReadPairs(buggyFile, fixedFile string) (buggy, fixed []string, err error) {
	var sides [2][]string
	for i, name := range []string{buggyFile, fixedFile} {
		content, err := os.ReadFile(name)
		if err != nil {
			return nil, nil, err
		}
		sides[i] = text.SplitLines(string(content))
	}
	if len(sides[0]) != len(sides[1]) {
		return nil, nil, fmt.Errorf("%s and %s differ in their number of lines", buggyFile, fixedFile)
	}
	return sides[0], sides[1], nil
}
