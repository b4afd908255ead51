package syntax

import (
	"regexp"
	"slices"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file lets a grammar read valid syntax that it does not know. Where a line has an error, the new syntax is
// overwritten with older syntax of the same length, and the text is parsed again. All offsets stay as they are, and
// the adapter still reads its names from the real text.

// maxBackportRounds bounds the parses of one text. One error can hide another.
const maxBackportRounds = 3

// A Backport says how to write some syntax so that a grammar knows it.
type Backport struct {
	pattern *regexp.Regexp
	rewrite func(part string) string
	lossy   bool
}

// ReadAs overwrites each group of a pattern with an older text and then spaces. A shorter group is left alone.
func ReadAs(pattern, older string) Backport {
	return Backport{pattern: regexp.MustCompile(pattern), rewrite: func(part string) string {
		if len(older) > len(part) {
			return part
		}
		return older + strings.Repeat(" ", len(part)-len(older))
	}}
}

// ReadWith puts one ASCII character for another throughout each group of a pattern.
func ReadWith(pattern string, newer, older byte) Backport {
	return Backport{pattern: regexp.MustCompile(pattern), rewrite: func(part string) string {
		return strings.ReplaceAll(part, string(newer), string(older))
	}}
}

// Excuse is [ReadAs] for groups that hold names. It only lowers the count of errors, and leaves the facts to the
// grammar's recovery, in which those names are still seen.
func Excuse(pattern, older string) Backport {
	b := ReadAs(pattern, older)
	b.lossy = true
	return b
}

// ParseWith is [Grammar.Parse] for a language that has outgrown its grammar.
func (g *Grammar) ParseWith(backports []Backport, path, source string, errorsOnly bool) (*sdk.Facts, error) {
	facts, errors, err := g.parse(path, source, source, errorsOnly)
	if err != nil || len(errors) == 0 {
		return facts, err
	}
	older, lossy := []byte(source), false
	tried := map[siteKey]bool{}
	for range maxBackportRounds {
		sites := sitesAt(errors, backports, source)
		sites = slices.DeleteFunc(sites, func(s backportSite) bool { return tried[s.key] })
		if len(sites) == 0 {
			break
		}
		for _, s := range sites {
			s.overwrite(older)
			tried[s.key] = true
			lossy = lossy || s.lossy
		}
		tree, failure := parseFrom(g.Language, nil, string(older))
		if failure != nil {
			return facts, nil //nolint:nilerr // the facts of the text as it is still hold
		}
		errors = errorSpans(tree.RootNode(), 0)
		if len(errors) < facts.Errors {
			if !errorsOnly && !lossy {
				facts = build(g, path, source, copyTree(g.Language, tree.RootNode()))
			}
			facts.Errors = len(errors)
		}
		tree.Close()
	}
	return facts, nil
}

// A backportSite is a match of a backport.
type backportSite struct {
	Backport
	key    siteKey
	groups []int // the start and the end of each
}

type siteKey struct{ backport, start int }

// sitesAt returns the matches whose lines touch an error. A text that is being typed mostly has errors, so only their
// surroundings are searched.
func sitesAt(errors []text.Span, backports []Backport, source string) []backportSite {
	const maxSites = 1000 // of one backport in one region
	var sites []backportSite
	regions := surroundings(errors, source)
	for i, b := range backports {
		for _, region := range regions {
			for _, match := range b.pattern.FindAllStringSubmatchIndex(region.In(source), maxSites) {
				shiftMatch(match, region.Start)
				lines := text.WholeLines(source, text.Span{Start: match[0], End: match[1]})
				if slices.ContainsFunc(errors, lines.Touches) {
					sites = append(sites, backportSite{b, siteKey{i, match[0]}, match[2:]})
				}
			}
		}
	}
	return sites
}

// shiftMatch moves the offsets of a match, but for those of groups that took no part in it.
func shiftMatch(match []int, by int) {
	for i, offset := range match {
		if offset >= 0 {
			match[i] += by
		}
	}
}

// surroundings returns the whole lines near some spans, which are in order. Those that meet are joined.
func surroundings(spans []text.Span, source string) []text.Span {
	const reach = 1000 // bytes, which is more than a piece of new syntax is long
	var regions []text.Span
	for _, span := range spans {
		near := text.Span{Start: max(span.Start-reach, 0), End: min(span.End+reach, len(source))}
		near = text.WholeLines(source, near)
		if last := len(regions) - 1; last >= 0 && regions[last].Touches(near) {
			regions[last] = regions[last].Join(near)
		} else {
			regions = append(regions, near)
		}
	}
	return regions
}

func (s backportSite) overwrite(source []byte) {
	for group := range slices.Chunk(s.groups, 2) {
		if start, end := group[0], group[1]; start >= 0 {
			copy(source[start:end], s.rewrite(string(source[start:end])))
		}
	}
}

// errorSpans returns the innermost places that did not parse.
func errorSpans(node *sitter.Node, depth int) []text.Span {
	if !node.HasError() {
		return nil
	}
	var spans []text.Span
	if !node.IsError() && depth < maxDepth {
		cursor := sitter.NewTreeCursor(node)
		defer cursor.Close()
		for more := cursor.GoToFirstChild(); more; more = cursor.GoToNextSibling() {
			spans = append(spans, errorSpans(cursor.CurrentNode(), depth+1)...)
		}
	}
	if len(spans) == 0 {
		return []text.Span{{Start: int(node.StartByte()), End: int(node.EndByte())}}
	}
	return spans
}
