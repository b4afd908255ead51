package feature

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// Classes are the invoker's outputs, in order.
var Classes = [...]sdk.Trigger{sdk.VariableRename, sdk.FunctionRename, sdk.DefUse, sdk.Clone}

// InvokerWidth is that of the invoker's input.
const InvokerWidth = invokerEdits * (cueMeasures + editWidth)

const (
	invokerEdits = 12
	cueMeasures  = 32
	maxSwaps     = 3
)

// invokerRow describes the newest edits by their form, their syntax, and what the index still has of their words.
func invokerRow(scene Scene, factsOf func(path string) *sdk.Facts) []byte {
	r := make(row, 0, InvokerWidth)
	for _, e := range scene.read(invokerEdits) {
		facts := factsOf(e.Path)
		r.measures(cueMeasures, slices.Concat(scene.renameCues(e, facts), scene.signatureCues(e, facts), scene.cloneCues(e))...)
		r = append(r, e.row...)
	}
	r.skip(InvokerWidth - len(r))
	return r
}

// holders counts the files that have all of some words.
func (s Scene) holders(words ...string) int {
	if len(words) == 0 {
		return 0
	}
	return s.Snapshot.Search(sdk.Query{Words: words[:min(len(words), 6)]}, s.Akin).Total
}

func (s Scene) renameCues(e *edit, facts *sdk.Facts) []float64 {
	cues := make([]float64, 13)
	swaps := e.Swaps()
	for _, swap := range swaps[:min(len(swaps), maxSwaps)] {
		decl, inScope := facts.DeclAt(swap.Span.Start), 0
		if f := facts.FunctionAt(swap.Span.Start); f != nil {
			inScope = len(text.Find(f.Span.In(e.page.Text), swap.Old))
		}
		oldFiles, newFiles := s.holders(swap.Old), s.holders(swap.New)
		called := strings.HasPrefix(e.page.Text[swap.Span.End:], "(")
		for i, v := range []float64{
			yes(called), yes(!called), yes(decl != nil), yes(decl != nil && decl.IsCallable()), yes(decl != nil && oldFiles > 0),
			yes(facts.InProse(swap.Span.Start)), count(e.page.holders[hash(swap.Old)|1]), count(inScope), count(oldFiles),
			yes(oldFiles > 0) / float64(max(newFiles, 1)), 1 / float64(max(e.page.holders[hash(swap.New)|1], 1)),
			overlap(text.LowerParts(swap.Old), text.LowerParts(swap.New)),
			yes(slices.ContainsFunc(facts.Decls, func(d sdk.Decl) bool { return d.Name == swap.Old })),
		} {
			cues[i] = max(cues[i], v)
		}
	}
	return cues
}

func (s Scene) signatureCues(e *edit, facts *sdk.Facts) []float64 {
	changed := text.Between(e.Before, e.After)
	span := text.Span{Start: changed.Start, End: changed.Start + len(changed.Text)}.Shift(e.Span.Start)
	var name string
	var params, result, args, declared bool
	for _, c := range facts.Calls {
		if c.ArgList.Contains(span) {
			name, args = c.Name.In(e.page.Text), true
		}
	}
	for _, d := range facts.Decls {
		if d.IsCallable() && !e.Span.Contains(d.Span) && (d.ParamList.Touches(span) || d.Type != text.Span{} && d.Type.Touches(span)) {
			name, params, result = d.Name, d.ParamList.Touches(span), !d.ParamList.Touches(span)
		}
		declared = declared || d.IsCallable() && d.Name == name
	}
	var files, lines, remnants int
	if name != "" {
		files, lines = s.holders(name), e.page.holders[hash(name)|1]
	}
	if e.at.Empty() {
		for _, w := range e.removed {
			remnants += int(yes(len(w) > 5 && e.page.holders[hash(w)|1] > 0))
		}
	}
	return []float64{
		yes(params), yes(result), yes(args), yes(declared), count(files), count(lines), count(remnants),
		count(strings.Count(e.After, ",") - strings.Count(e.Before, ",")), count(strings.Count(e.Before, ",") - strings.Count(e.After, ",")),
		yes(facts.InImport(span.Start)), yes(facts.InProse(span.Start)),
	}
}

func (s Scene) cloneCues(e *edit) []float64 {
	var same, shaped, all, repeats int
	for _, l := range e.page.lines {
		for _, old := range e.old {
			same += int(yes(len(old.words) > 1 && old.same == l.same))
			shaped += int(yes(len(old.words) > 1 && old.shape == l.shape && overlap(old.words, l.words) >= 0.5))
		}
		all += int(yes(len(e.removed) > 0 && !slices.ContainsFunc(e.removed, func(w string) bool { return !slices.Contains(l.words, hash(w)|1) })))
	}
	for _, other := range s.Edits {
		in := func(content string) func(string) bool {
			return func(w string) bool { return len(w) > 3 && strings.Contains(content, w) }
		}
		repeats += int(yes(other.ID != e.ID && (slices.ContainsFunc(e.removed, in(other.Before)) || slices.ContainsFunc(e.added, in(other.After)))))
	}
	return []float64{
		count(same), count(shaped), count(all), count(repeats), count(s.holders(e.removed...)), count(s.holders(e.added...)),
		count(len(s.Edits)), count(len(e.page.lines)),
	}
}
