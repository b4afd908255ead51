package syntax_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/languages/golang"
	"github.com/ensue-lsp/ensue/languages/python"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

var moreFiles = flag.String("files", "", "a pattern of further Go or Python files to edit at random")

// pythonSample has the declarations whose facts depend on what stands above them.
const pythonSample = `import enum
from typing import Sequence

count = 0

class Colour(enum.Enum):
    RED = 1
    BLUE = 2

class List:
    @abstractmethod
    def size(self): pass

def first(a: Sequence[Colour], b: List[Colour], c: Iterable[Colour]):
    global count, other
    count = other = copy(a)
    match a:
        case Colour.RED: return 1
        case Colour.BLUE: return 2
    # the end

count = Colour.RED
other = Colour.BLUE

async def second():
    import os
    return await first(count, other)
`

func TestKeptFactsAreThoseOfAFirstParse(t *testing.T) {
	sources := map[string]string{"sample.py": pythonSample}
	patterns := []string{"[bst]*[res].go", "../sdk/[fh]*.go", "../../models/train/[fm]*.py", *moreFiles}
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			content, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			// From this size on, the tree of a broken text may itself depend on the earlier one.
			if len(content) < 90<<10 {
				sources[path] = string(content)
			}
		}
	}
	for path, source := range sources {
		steps := 20
		if source == pythonSample {
			steps = 600
		}
		editAtRandom(t, path, source, steps)
	}
}

func editAtRandom(t *testing.T, path, source string, steps int) {
	random := rand.New(rand.NewPCG(1, uint64(len(source))))
	lines := text.SplitLines(source)
	var previous, previousAnew *sdk.Facts
	for step := range steps {
		if step%20 == 0 {
			lines = text.SplitLines(source)
		}
		next := withRandomEdit(lines, random)
		edited := strings.Join(next, "")
		kept := parse(t, path, edited)
		anew := parse(t, fmt.Sprint(path, step, filepath.Ext(path)), edited)
		if field := difference(kept, anew); field != "" {
			t.Fatalf("%s differ at step %d in %s:\n%s", field, step, path, edited)
		}
		if previous != nil && difference(previous, previousAnew) != "" {
			t.Fatalf("step %d in %s has changed the facts of the text before", step, path)
		}
		previous, previousAnew = kept, anew
		if anew.Errors == 0 || random.IntN(4) == 0 {
			lines = next
		}
	}
}

func withRandomEdit(lines []string, random *rand.Rand) []string {
	at := random.IntN(len(lines))
	line := lines[at]
	cut := random.IntN(len(line) + 1)
	inserted := []string{"x", "\n", " ", "{", "}", "(", "\"", "// ", "# ", "/*"}
	replacements := []string{
		"",
		line + line,
		line + lines[random.IntN(len(lines))],
		line[:cut] + inserted[random.IntN(len(inserted))] + line[cut:],
		strings.Replace(line, "e", "ee", 1),
	}
	next := slices.Clone(lines)
	next[at] = replacements[random.IntN(len(replacements))]
	return next
}

func parse(t *testing.T, path, source string) *sdk.Facts {
	t.Helper()
	adapter := golang.Adapter
	if filepath.Ext(path) == ".py" {
		adapter = python.Adapter
	}
	facts, err := adapter.Parse(path, source, false)
	if err != nil {
		t.Fatal(err)
	}
	return facts
}

// difference returns the name of the first field that differs, or "".
func difference(a, b *sdk.Facts) string {
	for field, x := range reflect.ValueOf(*a).Fields() {
		y := reflect.ValueOf(*b).FieldByIndex(field.Index)
		bothEmpty := x.Kind() == reflect.Slice && x.Len() == 0 && y.Len() == 0
		if !bothEmpty && !reflect.DeepEqual(x.Interface(), y.Interface()) {
			return field.Name
		}
	}
	return ""
}

func TestAFunctionAboveAnEditIsNotVisitedAgain(t *testing.T) {
	for path, source := range map[string]string{
		"kept.go": "package p\n\nfunc f(a int) {}\n\nvar x = 1",
		"kept.py": "import os\n\ndef f(a): pass\n\nx = 1",
	} {
		parameter := func(ending string) *sdk.Param {
			return &parse(t, path, source+ending).DeclAt(strings.Index(source, "f(a")).Params[0]
		}
		parameter("\n")
		if parameter("0\n") != parameter("00\n") {
			t.Errorf("the facts of the function in %s were made anew", path)
		}
	}
}
