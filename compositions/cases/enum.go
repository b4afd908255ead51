package cases

import (
	"context"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file finds the switches that lack a new case of an enum.

// A grownEnum is an enum to which the edits have added cases.
type grownEnum struct {
	sdk.Enum
	file  *sdk.File
	names []string // of all cases, without quotes
	added []int
	cause int
	// references holds the places of each case that has been asked about.
	references map[int][]sdk.Reference
}

func unquoted(s string) string { return strings.Trim(s, "\"'`") }

func namesOf(f *sdk.File, enum sdk.Enum) []string {
	names := make([]string, len(enum.Cases))
	for i, span := range enum.Cases {
		names[i] = unquoted(span.In(f.Text))
	}
	return names
}

func grownEnums(r sdk.Revision) []*grownEnum {
	var grown []*grownEnum
	for _, enum := range r.Now.Facts.Enums {
		e, edited := r.EditAt(enum.Span)
		if !edited {
			continue
		}
		g := &grownEnum{Enum: enum, file: r.Now, names: namesOf(r.Now, enum), cause: e.ID}
		i := slices.IndexFunc(r.Before.Facts.Enums, func(old sdk.Enum) bool {
			shared := func(name string) bool { return slices.Contains(g.names, name) }
			return old.Overlaps(r.Was(enum.Span)) && old.Name.In(r.Before.Text) == enum.Name.In(r.Now.Text) &&
				slices.ContainsFunc(namesOf(r.Before, old), shared)
		})
		if i < 0 {
			continue
		}
		g.added = slices.DeleteFunc(additions(namesOf(r.Before, r.Before.Facts.Enums[i]), g.names), g.isMarker)
		if len(g.added) > 0 {
			g.references = map[int][]sdk.Reference{}
			grown = append(grown, g)
		}
	}
	return grown
}

// markers are the words of a first or last case that stands for no value, or counts the others.
var markers = strings.Fields("unknown invalid none unspecified undefined unset count max last num end sentinel total")

func (g *grownEnum) isMarker(i int) bool {
	isMarker := func(part string) bool { return slices.Contains(markers, part) }
	parts := text.LowerParts(g.names[i])
	atEnd := i == 0 || i == len(g.names)-1
	return atEnd && len(parts) > 0 && (isMarker(parts[0]) || isMarker(parts[len(parts)-1]))
}

func (g *grownEnum) isLiteral() bool { return g.file.Facts.InProse(g.Cases[0].Start) }

// caseOf returns the index of the case that a label names, or -1.
func (g *grownEnum) caseOf(f *sdk.File, label text.Span) int {
	written := label.In(f.Text)
	if f.Facts.InProse(label.Start) != g.isLiteral() {
		return -1
	}
	if !g.isLiteral() {
		written = written[strings.LastIndexAny(written, ".:")+1:]
	}
	return slices.Index(g.names, unquoted(written))
}

func (q *inquiry) followEnum(ctx context.Context, g *grownEnum) error {
	if !q.hasRoom() {
		return nil
	}
	// A switch that counts has most of the cases, so a few of them are enough to find it.
	const maxWords = 8
	query := sdk.Query{Any: true, Near: g.file.Path, Limit: maxFiles}
	for i, name := range g.names {
		if tokens := text.LexAll(name); len(tokens) > 0 && !slices.Contains(g.added, i) && len(query.Words) < maxWords {
			query.Words = append(query.Words, tokens[0].Text)
		}
	}
	hits, err := q.Search(ctx, query)
	if err != nil {
		return err
	}
	files, err := q.Files(ctx, sdk.FilesQuestion{Paths: hits[0].Paths, Facts: true})
	if err != nil {
		return err
	}
	for _, f := range files {
		for _, s := range f.Facts.Switches {
			if err := q.followSwitch(ctx, g, f, s); err != nil {
				return err
			}
		}
	}
	return nil
}

// A coverage is a switch over the cases of an enum.
type coverage struct {
	sdk.Switch
	file     *sdk.File
	armOf    map[int]int // for each case that it has
	fallback *sdk.Arm    // its default
}

// coverageOf fails for a switch that has a label of something else.
func coverageOf(g *grownEnum, f *sdk.File, s sdk.Switch) (coverage, bool) {
	c := coverage{Switch: s, file: f, armOf: map[int]int{}}
	for k, arm := range s.Arms {
		if len(arm.Labels) == 0 {
			c.fallback = &s.Arms[k]
		}
		for _, label := range arm.Labels {
			i := g.caseOf(f, label)
			if i >= 0 {
				c.armOf[i] = k
			} else if !f.Language.IsKeyword(label.In(f.Text)) { // null may stand among them
				return coverage{}, false
			}
		}
	}
	return c, len(c.armOf) > 0
}

// failures are words by which a default says that it is never meant to be reached.
var failures = strings.Fields("panic throw raise never unreachable assert abort unknown unexpected unsupported invalid")

func (c coverage) fallbackFails() bool {
	parts := text.LowerParts(c.fallback.In(c.file.Text))
	return slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(failures, part) })
}

// need says how much a switch needs the new cases. It fails for one that only picks a few.
func (c coverage) need(g *grownEnum) (belief, bool) {
	had, lacked := 0, 0
	for i := range g.names {
		_, covered := c.armOf[i]
		switch {
		case slices.Contains(g.added, i):
		case covered:
			had++
		case !g.isMarker(i):
			lacked++
		}
	}
	switch {
	case c.Exhaustive && c.fallback == nil:
		return lacking, true
	case had < 2:
		return belief{}, false
	case lacked == 0 && (c.fallback == nil || c.fallbackFails()):
		return lacking, true
	case lacked == 0, lacked == 1 && c.fallback != nil && !c.fallbackFails():
		// A default that stood for one last case now takes the new one too, without a word.
		return probable, true
	}
	return possible, had >= 3*lacked
}

func (q *inquiry) followSwitch(ctx context.Context, g *grownEnum, f *sdk.File, s sdk.Switch) error {
	c, isOver := coverageOf(g, f, s)
	if !isOver {
		return nil
	}
	missing := slices.DeleteFunc(slices.Clone(g.added), func(i int) bool {
		_, covered := c.armOf[i]
		return covered
	})
	b, needs := c.need(g)
	if !needs || len(missing) == 0 {
		return nil
	}
	certainty, err := q.certaintyOf(ctx, g, c)
	if err != nil || certainty == sdk.Namesake {
		return err
	}
	if certainty == sdk.Possible && !b.guess {
		b = probable
	}
	q.suggestArms(g, c, missing, b)
	return nil
}

// certaintyOf says how sure it is that a switch is over the enum, and not over another with cases of the same names.
func (q *inquiry) certaintyOf(ctx context.Context, g *grownEnum, c coverage) (sdk.Certainty, error) {
	if g.isLiteral() {
		// Nothing links a string to its type, but few files have both these strings and that name by chance.
		if len(text.Find(c.file.Text, g.Name.In(g.file.Text))) > 0 {
			return sdk.Likely, nil
		}
		return sdk.Possible, nil
	}
	first := len(g.names)
	for i := range c.armOf {
		first = min(first, i)
	}
	if g.references[first] == nil {
		symbol, err := q.References(ctx, sdk.SymbolQuestion{Path: g.file.Path, Offset: g.Cases[first].Start})
		if err != nil {
			return sdk.Namesake, err
		}
		g.references[first] = symbol.References
	}
	for _, ref := range g.references[first] {
		isLabel := func(label text.Span) bool { return label.Contains(ref.Span) }
		if ref.Path == c.file.Path && slices.ContainsFunc(c.Arms[c.armOf[first]].Labels, isLabel) {
			return ref.Certainty, nil
		}
	}
	return sdk.Possible, nil
}
