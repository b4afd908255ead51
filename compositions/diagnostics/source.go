package diagnostics

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/imports"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file chooses, among the imports that other files have for a name, the one that gives what is needed.

const (
	// So many files are read to learn how the project imports a name.
	maxNeighbours = 8
	// Imports stand within so many bytes of the top.
	maxHeader = 4000
)

// originOf tells apart the things that can be imported under one name. Go's Target has no version, so its module
// counts.
func originOf(s imports.Source) [2]string {
	if s.File.Language.Name == golang {
		return [2]string{s.Module}
	}
	return [2]string{strings.TrimSuffix(s.Target, "/index"), s.Symbol}
}

// A choice is the best source for a name. Its Import is nil if there is none.
type choice struct {
	imports.Source
	confidence float64
	proven     bool // it is known to give what is needed, and nothing else is
	rivalled   bool // the project imports something else under the name too, or only something else
	guess      bool
}

// A candidate is one origin, and what speaks for it.
type candidate struct {
	imports.Source
	votes    int
	members  []string // those that the files which import it use
	evidence evidence
}

// chooseSource returns the import of a name that the user has just written elsewhere,
// or else the one that most files near f have.
func (q *inquiry) chooseSource(ctx context.Context, f *sdk.File, n need) (choice, error) {
	var edited []*sdk.File
	for _, r := range slices.Backward(q.revisions) {
		if r.Now.Language.Name == f.Language.Name && r.Before.Facts.ImportOf(n.name) == nil {
			edited = append(edited, r.Now)
		}
	}
	best, err := q.chooseAmong(ctx, f, n, edited, importJustAdded)
	if err != nil || best.Import != nil {
		return best, err
	}
	neighbours, err := q.neighbours(ctx, f, n)
	if err != nil {
		return choice{}, err
	}
	return q.chooseAmong(ctx, f, n, neighbours, importKnown)
}

// neighbours returns the nearest files that name something at their top, first those that have its members too.
func (q *inquiry) neighbours(ctx context.Context, f *sdk.File, n need) ([]*sdk.File, error) {
	hits, err := q.Search(ctx,
		sdk.Query{Words: append([]string{n.name}, n.members...), Near: f.Path, Limit: 3 * maxNeighbours},
		sdk.Query{Words: []string{n.name}, Near: f.Path, Limit: 5 * maxNeighbours})
	if err != nil {
		return nil, err
	}
	files, err := q.Files(ctx, sdk.FilesQuestion{Paths: slices.Concat(hits[0].Paths, hits[1].Paths)})
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, o := range files {
		header := o.Text[:min(len(o.Text), maxHeader)]
		if len(paths) < maxNeighbours && o.Path != f.Path && !slices.Contains(paths, o.Path) &&
			len(text.Find(header, n.name)) > 0 {
			paths = append(paths, o.Path)
		}
	}
	return q.Files(ctx, sdk.FilesQuestion{Paths: paths, Facts: true})
}

func (q *inquiry) chooseAmong(
	ctx context.Context, f *sdk.File, n need, files []*sdk.File, confidence float64,
) (choice, error) {
	all, err := q.candidatesIn(ctx, f, n, files)
	if err != nil || len(all) == 0 {
		return choice{}, err
	}
	strongest := slices.MaxFunc(all, func(a, b *candidate) int { return int(a.evidence - b.evidence) }).evidence
	if strongest == lacks {
		return choice{rivalled: true}, nil
	}
	all = slices.DeleteFunc(all, func(c *candidate) bool { return c.evidence < strongest })
	best, votes := slices.MaxFunc(all, func(a, b *candidate) int { return a.votes - b.votes }), 0
	for _, c := range all {
		votes += c.votes
	}
	share := float64(best.votes) / float64(votes)
	chosen := choice{Source: best.Source, confidence: confidence * share, rivalled: len(all) > 1}
	chosen.proven = strongest == has && !chosen.rivalled
	// An import that stands in a function or behind a condition may have to, and a wildcard may give the name already.
	wildcard := f.Language.Name == python && slices.ContainsFunc(f.Facts.Imports, func(i sdk.Import) bool {
		return i.Name == "" && i.Symbol == ""
	})
	wildcard = wildcard || imports.TakesAllOfLibrary(f)
	guarded := !imports.IsTop(best.File, best.Import)
	chosen.guess = chosen.rivalled || wildcard || guarded || !chosen.proven && !isOwnName(best.Import, n)
	return chosen, nil
}

// isOwnName reports whether a name can hardly mean anything but what i imports, whichever of its members is used:
// it is that of a class or a constant, or the very name of a module, as with `import math` or "encoding/json".
func isOwnName(i *sdk.Import, n need) bool {
	host, _, _ := strings.Cut(i.Module, "/")
	isModule := i.Symbol == "" || i.Symbol == "default"
	return n.isCapitalised() ||
		isModule && !strings.Contains(host, ".") && path.Base(strings.TrimPrefix(i.Module, "node:")) == n.name
}

// candidatesIn gathers by origin the imports of a name that f could have too.
func (q *inquiry) candidatesIn(ctx context.Context, f *sdk.File, n need, files []*sdk.File) ([]*candidate, error) {
	var all []*candidate
	for _, o := range files {
		i := o.Facts.ImportOf(n.name)
		if i == nil || o.Path == f.Path {
			continue
		}
		from, theirs := imports.Source{Import: i, File: o}, needOf(o, n.name)
		if !suits(f, from, n) || !usedAlike(i, n, theirs) {
			continue
		}
		at := slices.IndexFunc(all, func(c *candidate) bool { return originOf(c.Source) == originOf(from) })
		if at < 0 {
			var err error
			if from.Written, err = imports.ModuleFrom(ctx, q, f, from); err != nil {
				return nil, err
			}
			if from.Written == "" {
				continue
			}
			at, all = len(all), append(all, &candidate{Source: from})
		}
		all[at].votes++
		all[at].members = append(all[at].members, theirs.members...)
	}
	for _, c := range all {
		var err error
		if c.evidence, err = q.evidenceFor(ctx, f, c, n); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// suits reports whether f can have the import of another file, and does not have the name by other means.
func suits(f *sdk.File, from imports.Source, n need) bool {
	i := from.Import
	wild := i.Symbol != "" && slices.ContainsFunc(f.Facts.Imports, func(o sdk.Import) bool {
		return o.Name == "" && o.Symbol == "" && o.Module == i.Module && f.Language.Name != typescript
	})
	own := i.Symbol != "" && i.Module == f.Facts.Package ||
		strings.HasPrefix(f.Path, i.Target+".") && (i.Symbol != "" || f.Language.Name == typescript)
	typeOnly := imports.IsTypeOnly(i) || strings.HasPrefix(from.ItemText(), "type ")
	if wild || own || typeOnly && (n.value || !strings.Contains(path.Ext(f.Path), "ts")) {
		return false
	}
	return f.Language.Name != typescript || imports.AllowsStyle(f, strings.HasPrefix(i.Alone, "import"))
}

// usedAlike reports whether a use can be of what another file imports under the name,
// and not of a variable that is yet to be declared.
func usedAlike(i *sdk.Import, ours, theirs need) bool {
	switch {
	case !sdk.ShareSort(ours.sorts, theirs.sorts): // a variable called path is not the module
		return false
	case ours.isCapitalised():
		return true
	case len(ours.members) > 0: // time.sleep is not the time of `from time import time`
		return i.Symbol == "" || len(theirs.members) > 0 || !theirs.called
	case ours.called:
		return theirs.called || i.Symbol != "" && len(theirs.members) == 0 ||
			i.Symbol == ours.name && i.Module == ours.name
	}
	return i.Symbol != "" || strings.ToLower(ours.name) != ours.name
}

// evidenceFor says whether a candidate has the members that are needed.
func (q *inquiry) evidenceFor(ctx context.Context, f *sdk.File, c *candidate, n need) (evidence, error) {
	if known := knownMembers(f, c.Import, n); known != unknown {
		return known, nil
	}
	if containsAll(c.members, n.members) {
		return has, nil
	}
	if c.Symbol != "" && f.Language.Name != python {
		return unknown, nil
	}
	files, err := imports.FilesOfModule(ctx, q, c.Source)
	if len(files) == 0 {
		return unknown, err
	}
	for _, member := range n.members {
		if slices.ContainsFunc(files, func(o *sdk.File) bool { return len(text.Find(o.Text, member)) > 0 }) {
			continue
		}
		if slices.ContainsFunc(files, passesOn) {
			return unknown, nil
		}
		return lacks, nil
	}
	return has, nil
}

// passesOn reports whether a module may offer names that its text does not have.
func passesOn(f *sdk.File) bool {
	marks := []string{"import *", "export *", "__getattr__", "module.exports = require", "...require"}
	return path.Base(f.Path) == "__init__.py" || slices.ContainsFunc(marks, func(mark string) bool {
		return strings.Contains(f.Text, mark)
	})
}
