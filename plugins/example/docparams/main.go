// Command docparams is the example of docs/writing-a-composition.md: a composition that keeps
// the documented parameters of a function in step with its signature.
package main

import (
	"context"
	"regexp"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

var composition = sdk.Composition{
	Name:     "docparams",
	Version:  "1.0.0",
	Triggers: []sdk.Trigger{sdk.EveryEdit},
	Run:      run,
}

func main() { transport.ServeComposition(composition) }

// entry matches a line of Javadoc, JSDoc, Doxygen or Sphinx: what leads it, its tag, the name, and the colon after it.
var entry = regexp.MustCompile(`(?m)^([ \t*/]*)([@:\\]param) +(?:\{.*\} +)?(\w+)(:?).*\n`)

func run(ctx context.Context, pass *sdk.Pass) (found []sdk.Suggestion, err error) {
	revisions, err := pass.Revisions(ctx, 5)
	for _, r := range revisions {
		for _, now := range r.Now.Facts.Decls {
			edit, edited := r.EditAt(now.ParamList)
			if !edited || !now.IsCallable() {
				continue
			}
			before := r.Before.Facts.Decls
			i := slices.IndexFunc(before, func(d sdk.Decl) bool { return d.Name == now.Name && r.Was(now.NameSpan).Contains(d.NameSpan) })
			if i < 0 || len(before[i].Params) == len(now.Params) { // a new name for a parameter is rename's to follow
				continue
			}
			for _, change := range mend(r.Now.Text, &before[i], &now) {
				found = append(found, sdk.Suggestion{
					Change: sdk.Change{Path: r.Now.Path, Change: change}, Confidence: 0.8, Cause: edit.ID, Group: now.Name,
					Reason: "the parameters of " + now.Name + " have changed",
				})
			}
		}
	}
	return found, err
}

// mend drops the entries of the parameters that have gone, and begins one for each that is new.
func mend(content string, was, now *sdk.Decl) (changes []text.Change) {
	has := func(d *sdk.Decl, name string) bool {
		return slices.ContainsFunc(d.Params, func(p sdk.Param) bool { return p.Name == name })
	}
	start := text.LineStart(content, now.Doc.Start)
	doc := content[start:now.Doc.End]
	first := entry.FindStringSubmatch(doc)
	if first == nil {
		return nil
	}
	lines := map[string]text.Span{}
	for _, at := range entry.FindAllStringSubmatchIndex(doc, -1) {
		name := doc[at[6]:at[7]]
		if lines[name] = (text.Span{Start: at[0], End: at[1]}).Shift(start); has(was, name) && !has(now, name) {
			changes = append(changes, text.Change{Span: lines[name]})
		}
	}
	at := lines[first[3]].Start
	for _, p := range now.Params {
		if line, documented := lines[p.Name]; documented {
			at = line.End
		} else if !has(was, p.Name) {
			changes = append(changes, text.Change{Span: text.Span{Start: at, End: at}, Text: first[1] + first[2] + " " + p.Name + first[4] + "\n"})
		}
	}
	return changes
}
