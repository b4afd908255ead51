package transport

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/wire"
)

// This file carries the facts that lead from file to file: links, exports, namespaces and the rules for modules.

// Links and their steps travel as rows of packed integers, as uses do.
const (
	linkWidth = 6
	stepWidth = 3
)

func putLinks(w *wire.Facts, links []sdk.Link) {
	for _, l := range links {
		w.Links = append(w.Links, int32(l.At), int32(l.Role), int32(l.Index),
			int32(l.Origin.Root), int32(l.Origin.At), int32(len(l.Origin.Steps)))
		for _, step := range l.Origin.Steps {
			name := -1
			if step.Name != "" {
				name = len(w.StepNames)
				w.StepNames = append(w.StepNames, step.Name)
			}
			w.Steps = append(w.Steps, int32(step.Kind), int32(step.Index), int32(name))
		}
	}
}

func (r *factsReader) offset(at int32) int { return r.index(at, 0, r.size+1) }

func (r *factsReader) links(w *wire.Facts) []sdk.Link {
	if len(w.Links)%linkWidth != 0 || len(w.Steps)%stepWidth != 0 {
		r.bad = true
		return nil
	}
	steps := make([]sdk.Step, 0, len(w.Steps)/stepWidth)
	for row := range slices.Chunk(w.Steps, stepWidth) {
		step := sdk.Step{Kind: sdk.StepKind(row[0]), Index: int(row[1])}
		if name := r.index(row[2], -1, len(w.StepNames)); name >= 0 && !r.bad {
			step.Name = w.StepNames[name]
		}
		steps = append(steps, step)
	}
	links := slices.Grow([]sdk.Link(nil), len(w.Links)/linkWidth)
	for row := range slices.Chunk(w.Links, linkWidth) {
		count := r.index(row[5], 0, len(steps)+1)
		if r.bad {
			return nil
		}
		origin := sdk.Origin{Root: sdk.Root(row[3]), At: r.offset(row[4]), Steps: steps[:count:count]}
		steps = steps[count:]
		links = append(links, sdk.Link{At: r.offset(row[0]), Role: sdk.Role(row[1]), Index: int(row[2]), Origin: origin})
	}
	return links
}

func putExport(e sdk.Export) *wire.Export {
	return &wire.Export{Name: e.Name, At: int32(e.At), Target: e.Target}
}

func (r *factsReader) export(e *wire.Export) sdk.Export {
	return sdk.Export{Name: e.Name, At: r.offset(e.At), Target: e.Target}
}

func putNamespace(n sdk.Namespace) *wire.Namespace {
	return &wire.Namespace{Span: putSpan(n.Span), Name: n.Name}
}

func (r *factsReader) namespace(n *wire.Namespace) sdk.Namespace {
	return sdk.Namespace{Span: r.span(n.Span), Name: n.Name}
}

func putModules(m sdk.Modules) *wire.Modules {
	return &wire.Modules{
		Suffixes: m.Suffixes, SourceFolders: m.SourceFolders, FromAnyFolder: m.FromAnyFolder,
		PackageMarker: m.PackageMarker, Libraries: m.Libraries, PackageSeparator: m.PackageSeparator,
		Manifests: each(m.Manifests, func(f sdk.Manifest) *wire.Manifest {
			return &wire.Manifest{File: f.File, Name: f.Name, Alias: f.Alias, Dependency: f.Dependency}
		}),
	}
}

func getModules(m *wire.Modules) sdk.Modules {
	return sdk.Modules{
		Suffixes: m.GetSuffixes(), SourceFolders: m.GetSourceFolders(), FromAnyFolder: m.GetFromAnyFolder(),
		PackageMarker: m.GetPackageMarker(), Libraries: m.GetLibraries(), PackageSeparator: m.GetPackageSeparator(),
		Manifests: each(m.GetManifests(), func(f *wire.Manifest) sdk.Manifest {
			return sdk.Manifest{File: f.File, Name: f.Name, Alias: f.Alias, Dependency: f.Dependency}
		}),
	}
}
