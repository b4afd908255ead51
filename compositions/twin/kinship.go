package twin

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A kinship is what the names of two functions say of their relation.
type kinship int

// The kinships, the closest last.
const (
	unrelated kinship = iota
	variant           // of one type, and one word differs: setWidth and setHeight
	overload          // of one type, with one name
	opposite          // of one type: get and set
	namesake          // one name, in two types or files
	syncAndAsync
)

// opposites are the verbs of functions that mirror each other. A verb may have several.
var opposites = strings.Fields(`get:set get:put load:store load:save load:dump loads:dumps read:write add:remove
	add:delete insert:remove insert:delete push:pop enqueue:dequeue encode:decode marshal:unmarshal pack:unpack
	serialize:deserialize encrypt:decrypt compress:decompress send:receive send:recv subscribe:unsubscribe
	register:unregister register:deregister lock:unlock acquire:release enable:disable show:hide attach:detach
	increment:decrement inc:dec getitem:setitem getattr:setattr upload:download min:max first:last next:previous
	next:prev left:right up:down add:sub`)

func areOpposites(a, b string) bool {
	return slices.Contains(opposites, a+":"+b) || slices.Contains(opposites, b+":"+a)
}

func kinshipOf(a *function, file *sdk.File, b *sdk.Decl) kinship {
	// The methods of a type that has no body, as in Go, may lie in several files.
	sameFolder := filepath.Dir(a.file.Path) == filepath.Dir(file.Path)
	sameType := a.decl.Owner == b.Owner &&
		(a.file.Path == file.Path || sameFolder && isType(b.Owner) && a.class() == nil && a.decl.Name != b.Name)
	sameName := a.decl.Name == b.Name || a.decl.Kind == sdk.Constructor && b.Kind == sdk.Constructor
	oneIsAsync := a.isAsync() != isAsync(file, b)
	inVersions := differByAsync(a.decl.Owner, b.Owner) || differByAsync(a.file.Path, file.Path)
	namedAsVersions := differByAsync(a.decl.Name, b.Name) ||
		oneIsAsync && slices.Contains(syncAndAsyncNames(a.decl.Name), b.Name)
	switch {
	case sameName && (inVersions || oneIsAsync && a.file.Path == file.Path && b.Owner != a.decl.Owner),
		namedAsVersions && (sameType || inVersions || oneIsAsync):
		return syncAndAsync
	case sameName && sameType && (isSetter(file, b) || isSetter(a.file, a.decl)):
		return opposite
	case sameName && sameType && a.file.Language.Has(sdk.Overloads):
		return overload
	case sameName:
		return namesake
	case sameType:
		return kinshipOfWords(text.LowerParts(a.decl.Name), text.LowerParts(b.Name))
	}
	return unrelated
}

func kinshipOfWords(a, b []string) kinship {
	onlyA, onlyB := text.DifferingParts(a, b)
	switch {
	case len(onlyA) == 1 && len(onlyB) == 1 && areOpposites(onlyA[0], onlyB[0]):
		return opposite
	case len(onlyA) <= 1 && len(onlyB) <= 1 && len(onlyA) < len(a):
		return variant
	}
	return unrelated
}

// isSetter reports whether a function sets a property, whose getter has the same name.
func isSetter(f *sdk.File, d *sdk.Decl) bool {
	lead := text.Words(f.Text[d.Span.Start:d.NameSpan.Start])
	return lead["set"] || lead["setter"]
}

func isType(owner string) bool { return owner != "" && owner != sdk.GlobalOwner }

// differByAsync reports whether two names or paths differ only in words that mark a sync or an async version.
func differByAsync(a, b string) bool {
	if a == b || !mayMarkVersion(a) && !mayMarkVersion(b) {
		return false
	}
	isMark := func(part string) bool { return part == "async" || part == "sync" || part == "aio" }
	partsA, partsB := text.LowerParts(a), text.LowerParts(b)
	return !slices.Equal(partsA, partsB) &&
		slices.Equal(slices.DeleteFunc(partsA, isMark), slices.DeleteFunc(partsB, isMark))
}

// mayMarkVersion spares most names being cut into parts.
func mayMarkVersion(name string) bool {
	lower := strings.ToLower(name)
	return strings.Contains(lower, "sync") || strings.Contains(lower, "aio")
}

// syncAndAsyncNames returns the names that the other version of a function may have, by the customs of Python,
// JavaScript and C#.
func syncAndAsyncNames(name string) []string {
	stem := strings.TrimLeft(name, "_")
	underscores := name[:len(name)-len(stem)]
	var stems []string
	for _, suffix := range []string{"Async", "Sync", "_async", "_sync"} {
		stems = append(stems, toggled(stem, strings.TrimSuffix(stem, suffix), stem+suffix))
	}
	for _, prefix := range []string{"a", "async_", "sync_"} {
		stems = append(stems, toggled(stem, strings.TrimPrefix(stem, prefix), prefix+stem))
	}
	for i := range stems {
		stems[i] = underscores + stems[i]
	}
	return stems
}

// toggled returns a name without a mark if it has one, and else with it.
func toggled(name, without, with string) string {
	if without != name && without != "" {
		return without
	}
	return with
}

// shareSupertype reports whether the types of two methods extend or implement the same one.
func shareSupertype(a, b *function) bool {
	classA, classB := a.class(), b.class()
	return classA != nil && classB != nil && classA != classB &&
		slices.ContainsFunc(classA.Supers, func(name string) bool { return slices.Contains(classB.Supers, name) })
}

// extends reports whether the type of a extends that of b.
func extends(a, b *function) bool {
	class := a.class()
	return class != nil && slices.Contains(class.Supers, b.decl.Owner)
}
