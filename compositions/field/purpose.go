package field

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A purpose is what a list is for.
type purpose int

const (
	unknown purpose = iota
	construction
	equality
	hashing
	printing
	copying
	exporting // to a dictionary or the like
	slots     // names the fields, as __slots__ does
	declaration
	signature
	documentation
)

// purposes gives the words by which the name of a function tells its purpose. The first that fits holds.
var purposes = []struct {
	purpose purpose
	words   string
}{
	{slots, "slots"},
	{equality, "eq equal equals equality"},
	{hashing, "hash hashcode"},
	{copying, "copy clone dup deepcopy"},
	{exporting, "dict asdict json serialize marshal getstate"},
	{printing, "str repr string tostring fmt print describe"},
}

func purposeOf(f *sdk.File, d *sdk.Decl) purpose {
	if constructed(f, d) != "" {
		return construction
	}
	if strings.HasSuffix(d.Name, "==") {
		return equality
	}
	parts := text.LowerParts(d.Name)
	isInName := func(word string) bool { return slices.Contains(parts, word) }
	for _, p := range purposes {
		if slices.ContainsFunc(strings.Fields(p.words), isInName) {
			return p.purpose
		}
	}
	return unknown
}

// describesValue reports whether a purpose concerns what a value is, so that its lists leave out locks and caches.
func (p purpose) describesValue() bool {
	return p.takesAny() || p == exporting
}

// takesAny reports whether one more entry can do no harm to the code that uses a list's result.
func (p purpose) takesAny() bool { return p == equality || p == hashing || p == printing }
