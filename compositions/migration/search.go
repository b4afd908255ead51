package migration

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file finds the files in which a rule may have sites. Only those whose text has the rule's words side by side
// are parsed.

const (
	// maxQueryWords is what the index takes.
	maxQueryWords = 64
	// maxResolved is how many examples the host is asked about, for the type that a member belongs to.
	maxResolved = 2
)

// A search looks for the sites of one rule.
type search struct {
	*rule
	pass *sdk.Pass
	// edited has the files that all rules share, by path.
	edited map[string]func() *code
	// editsByPath are in the order of the text, and changedSpans remembers what each has changed, by its ID.
	editsByPath  map[string][]sdk.Edit
	changedSpans map[int][]text.Span
	// phrase matches the longest stretch of the pattern that is the same at all sites.
	phrase *regexp.Regexp
	// member is the part of the pattern that is a member of a variable, or -1. members has what the host knows of
	// the other places with its name.
	member  int
	members map[place]sdk.Certainty
}

type place struct {
	path   string
	offset int
}

func newSearch(pass *sdk.Pass, h *history, r *rule) *search {
	s := &search{rule: r, pass: pass, editsByPath: map[string][]sdk.Edit{}, changedSpans: map[int][]text.Span{}}
	s.edited = h.present
	for _, e := range slices.Concat(pass.Edits, pass.Accepted) {
		s.editsByPath[e.Path] = append(s.editsByPath[e.Path], e)
	}
	for _, edits := range s.editsByPath {
		slices.SortFunc(edits, func(a, b sdk.Edit) int { return a.Span.Start - b.Span.Start })
	}
	s.phrase = r.longestPhrase()
	s.member = -1
	for index, p := range r.pattern {
		if p.hole != noHole && r.holes[p.hole] == receiverHole && index+2 < len(r.pattern) && !r.hasModuleAt(index) {
			s.member = index + 2
		}
	}
	return s
}

// spellings returns the texts that a part of the pattern can have, or none if it is open.
func (r *rule) spellings(p part) []string {
	switch {
	case p.hole == noHole:
		return []string{p.text}
	case r.holes[p.hole] == nameHole && !r.open[p.hole]:
		return slices.Sorted(maps.Keys(r.seen[p.hole]))
	}
	return nil
}

func (r *rule) longestPhrase() *regexp.Regexp {
	var best, phrase []string
	bestWeight, weight := -1, 0
	for _, p := range r.pattern {
		spellings := r.spellings(p)
		// A comment or a last comma may stand beside a bracket.
		if len(spellings) == 0 || isCloser(p.text) {
			phrase, weight = nil, 0
			continue
		}
		weight += len(spellings[0])
		for i, spelling := range spellings {
			spellings[i] = regexp.QuoteMeta(strings.ToValidUTF8(spelling, ""))
		}
		phrase = append(phrase, "(?:"+strings.Join(spellings, "|")+")")
		if weight > bestWeight {
			best, bestWeight = slices.Clone(phrase), weight
		}
		if isOpener(p.text) || p.text == "," {
			phrase, weight = nil, 0
		}
	}
	return regexp.MustCompile(strings.Join(best, `\s*`))
}

// queries returns questions to the index that find every file with a site.
func (s *search) queries(limit int) []sdk.Query {
	near := s.examples[0].edit.Path
	var queries []sdk.Query
	asked := map[string]bool{}
	for _, m := range s.matches {
		var words []string
		for _, at := range s.fixedTokens(m) {
			isReceiver := s.member >= 0 && at == m.parts[s.member-2].from
			if text.IsName(m.at(at).text) && !isReceiver {
				words = append(words, m.at(at).text)
			}
		}
		query := sdk.Query{Words: words, Near: near, Limit: limit}
		if len(words) == 0 { // an operator is not in the index, but each file of code has some keyword
			keywords := slices.Concat(m.Language.Reserved, usualReservedWords)
			query.Words = keywords[:min(len(keywords), maxQueryWords)]
			query.Any = true
		}
		if key := strings.Join(words, " "); !asked[key] {
			asked[key] = true
			queries = append(queries, query)
		}
	}
	return queries
}

// candidatePaths returns the files that have the rule's words, the nearest first, and whether those are all.
func (s *search) candidatePaths(ctx context.Context, limit int) (paths []string, all bool, err error) {
	hits, err := s.pass.Search(ctx, s.queries(limit)...)
	if err != nil {
		return nil, false, err
	}
	all = true
	for _, x := range s.examples {
		paths = append(paths, x.edit.Path)
	}
	for _, found := range hits {
		all = all && found.Total <= limit
		paths = append(paths, found.Paths...)
	}
	listed := map[string]bool{}
	return slices.DeleteFunc(paths, func(path string) bool {
		isRepeated := listed[path]
		listed[path] = true
		return isRepeated || len(s.pass.Wanted) > 0 && !slices.Contains(s.pass.Wanted, path)
	}), all, nil
}

// scan parses some files and returns what the rule finds in each.
func (s *search) scan(ctx context.Context, paths []string) ([]fileSites, error) {
	if s.members == nil && s.member >= 0 && len(paths) > 0 {
		if err := s.resolveMember(ctx); err != nil {
			return nil, err
		}
	}
	unread := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return s.edited[path] != nil })
	files, err := s.pass.Files(ctx, sdk.FilesQuestion{Paths: unread, Facts: true})
	if err != nil {
		return nil, err
	}
	var found []fileSites
	for _, path := range paths {
		if edited := s.edited[path]; edited != nil {
			found = append(found, s.sitesIn(edited()))
		} else if len(files) > 0 && files[0].Path == path {
			found = append(found, s.sitesIn(newCode(files[0])))
			files = files[1:]
		}
	}
	return found, ctx.Err()
}

// resolveMember asks the host which other places name the member of the examples.
func (s *search) resolveMember(ctx context.Context) error {
	s.members = map[place]sdk.Certainty{}
	// The oldest examples stay the same while the user goes on, so the host has the server's answers for them.
	for _, m := range s.matches[max(0, len(s.matches)-maxResolved):] {
		symbol, err := s.pass.References(ctx, sdk.SymbolQuestion{
			Path:   m.Path,
			Offset: m.at(m.parts[s.member].from).Start,
			Undo:   sdk.UndoAll(s.pass.Edits, m.Path),
			Undone: true,
		})
		if err != nil {
			return err
		}
		// Syntax cannot tell the members of libraries apart.
		isDeclared := slices.ContainsFunc(symbol.References, func(ref sdk.Reference) bool { return ref.Declares })
		for _, ref := range symbol.References {
			certainty := ref.Certainty
			if !isDeclared && certainty != sdk.Confirmed {
				certainty = sdk.Possible
			}
			at := place{ref.Path, ref.Span.Start}
			s.members[at] = max(s.members[at], certainty)
		}
	}
	return nil
}

// certaintyAt says how sure it is that a match has the same member as the examples.
func (s *search) certaintyAt(m match) sdk.Certainty {
	if s.member >= 0 {
		if certainty, known := s.members[place{m.Path, m.at(m.parts[s.member].from).Start}]; known {
			return certainty
		}
	}
	return sdk.Possible
}
