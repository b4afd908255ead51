// Package clone repeats an edit at similar places. Several ways of likeness
// each propose sites: a template with holes, an analogy between lines, the same
// words in another spelling, the lists that run parallel to an extended one,
// and the remnants of a removed name. The host's ranker then weighs their clues.
package clone

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// Composition is the clone composition.
var Composition = sdk.Composition{Name: "clone", Version: sdk.Version, Triggers: []sdk.Trigger{sdk.Clone}, Run: run}

const (
	maxEdits    = 12
	maxExamples = 48
	// An edit of more lines is repeated only in its parts, and only so many of them.
	maxLines = 24
	maxParts = 10
	// A longer line is data.
	maxLineTokens = 120
	// Of the places that are like an example's, only so many are tried; half as many for an old example or a part of one.
	maxTried = 60
)

// An example is an edit, or one block of it, as whole lines that end in LF.
type example struct {
	sdk.Edit
	age      int // 0 for the newest edit
	old, now string
	at       text.Span // where now stands
	share    float64   // of the edit's blocks
	page     *page
	was      []string // the tokens of old
	phrase   phrase   // and their phrase
	around   phrase   // the words near it
	// These are the same for all its sites, which may be hundreds.
	oldTokens []text.Token
	swaps     func() []sdk.Swap
	guarded   func() map[string]bool // see guardedWords

	// unread counts, for each way, the places that were less alike than those tried.
	unread [wayCount]int
}

func (x *example) inserts() bool { return text.IsBlank(x.old) }
func (x *example) deletes() bool { return text.IsBlank(x.now) }

func examplesOf(edits []sdk.Edit) []*example {
	var all []*example
	own := 0 // the edits so far that are no accepted guesses
	for i, e := range edits {
		// Accepted guesses do not push the edit that they repeat into the past.
		age := i
		if !e.FromGuess {
			age = own
			own++
		}
		if age >= maxEdits {
			continue
		}
		add := func(b sdk.Block, share float64) {
			x := &example{Edit: e, age: age, old: plain(b.Old.In(e.Before)), now: plain(b.New.In(e.After)), at: b.New.Shift(e.Span.Start), share: share}
			lines := max(strings.Count(x.old, "\n"), strings.Count(x.now, "\n"))
			was, is := text.TokenTexts(x.old), text.TokenTexts(x.now)
			if lines <= maxLines && max(len(was), len(is)) <= min(lines, 4)*maxLineTokens && !slices.Equal(was, is) && len(all) < maxExamples {
				x.was, all = was, append(all, x)
			}
		}
		add(sdk.Block{Old: text.Span{End: len(e.Before)}, New: text.Span{End: len(e.After)}}, 1)
		if len(e.Blocks) > 1 && !rewraps(e) {
			for _, b := range e.Blocks[:min(len(e.Blocks), maxParts)] {
				add(b, 1/float64(len(e.Blocks)))
			}
		}
	}
	return all
}

// rewraps reports whether an edit moves a line to another depth. Its blocks then make no sense apart.
func rewraps(e sdk.Edit) bool {
	return slices.ContainsFunc(e.Blocks, func(b sdk.Block) bool {
		old, now := b.Old.In(e.Before), b.New.In(e.After)
		return !text.IsBlank(old) && strings.TrimSpace(old) == strings.TrimSpace(now) && text.Indent(old) != text.Indent(now)
	})
}

// plain returns whole lines with LF at each end. The host gives a suggestion its file's own.
func plain(lines string) string {
	if lines = strings.ReplaceAll(lines, "\r\n", "\n"); lines != "" && !strings.HasSuffix(lines, "\n") {
		return lines + "\n"
	}
	return lines
}

// A site is a place at which an example could be repeated.
type site struct {
	example  *example
	page     *page
	change   text.Change
	lines    text.Span // the numbers of the lines that correspond to the example's old ones
	way      way
	clues    clues
	declares string // the name that the example must have declared, or undeclared, for the site to follow
}

// A lead is a place that is like an example's, before the edit is tried there.
type lead struct {
	page *page
	line int
	like float64
}

// likeliest keeps the best leads, in their order. It prefers the example's file, and the files that are asked for.
func (c *corpus) likeliest(x *example, w way, leads []lead) []lead {
	tried := maxTried
	if x.age > 1 || x.share < 1 {
		tried /= 2
	}
	if len(leads) <= tried {
		return leads
	}
	promise := func(l lead) float64 {
		return l.like + 0.2*yes(l.page == x.page) + yes(slices.Contains(c.wanted, l.page.Path))
	}
	best := slices.SortedStableFunc(slices.Values(leads), func(a, b lead) int { return cmp.Compare(promise(b), promise(a)) })[:tried]
	least := promise(best[tried-1])
	x.unread[w] += len(leads) - tried
	return slices.DeleteFunc(leads, func(l lead) bool { return promise(l) < least || !slices.Contains(best, l) })
}

func run(ctx context.Context, pass *sdk.Pass) ([]sdk.Suggestion, error) {
	examples := examplesOf(pass.Edits)
	c, err := gather(ctx, pass, examples)
	if err != nil {
		return nil, err
	}
	var sites [][]site
	for _, x := range examples {
		if x.page == nil || ctx.Err() != nil {
			continue
		}
		if x.inserts() {
			sites = append(sites, c.insertions(x))
		} else {
			sites = append(sites, c.analogies(x), c.remnants(x))
		}
		if !x.inserts() && !x.deletes() && !rewraps(x.Edit) {
			sites = append(sites, c.matches(x), c.respellings(x))
		}
		sites = append(sites, c.parallels(x))
	}
	var all []*site // a site is too large to copy
	for _, some := range sites {
		for i := range some {
			all = append(all, &some[i])
		}
	}
	return c.weigh(ctx, pass, all)
}
