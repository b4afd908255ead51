package main

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/ensue-lsp/ensue/core/session"
	"github.com/ensue-lsp/ensue/models/draft"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file makes the pre-training task of CodeEditor: a language model refills blanks in a function, and the original is to be restored.

const (
	blankedShare     = 0.3
	maxBlank         = 6
	minFunction      = 12
	functionsPerFile = 6
)

// A trigrams is a language model. Its tokens carry the space before them.
type trigrams map[[2]string]map[string]int

func (m trigrams) learn(content string) {
	var before [2]string
	for t := range text.Tokens(content) {
		word := t.Text
		if t.Start > 0 && content[t.Start-1] <= ' ' {
			word = " " + word
		}
		for _, context := range [][2]string{before, {"", before[1]}} {
			if m[context] == nil {
				m[context] = map[string]int{}
			}
			m[context][word]++
		}
		before = [2]string{before[1], t.Text}
	}
}

// next returns the likeliest token but one, or "".
func (m trigrams) next(before [2]string, but string) (best string) {
	for _, context := range [][2]string{before, {"", before[1]}} {
		for word, n := range m[context] {
			if most := m[context][best]; strings.TrimSpace(word) != but && (n > most || n == most && word < best) {
				best = word
			}
		}
		if best != "" {
			break
		}
	}
	return best
}

// damage refills spans of some lines with what the model finds likeliest after the original.
func (m trigrams) damage(lines string, random *rand.Rand) string {
	tokens := text.LexAll(lines)
	var changes []text.Change
	for i := 2; i < len(tokens); i++ {
		// A blank is 3.5 tokens on average, and is followed by one that stays.
		if random.Float64() > blankedShare/(3.5*(1-blankedShare))*1.35 {
			continue
		}
		n := 1
		for want := 1 + random.IntN(maxBlank); n < want && i+n < len(tokens) && tokens[i+n].Start < text.LineEnd(lines, tokens[i].Start); {
			n++
		}
		before, refill, but := [2]string{tokens[i-2].Text, tokens[i-1].Text}, "", tokens[i].Text
		for range n {
			word := m.next(before, but)
			before, refill, but = [2]string{before[1], strings.TrimSpace(word)}, refill+word, ""
		}
		blank := text.Change{Span: text.Span{Start: tokens[i-1].End(), End: tokens[i+n-1].End()}, Text: refill}
		if strings.Contains(lines[blank.Start:tokens[i].Start], "\n") {
			blank.Start, blank.Text = tokens[i].Start, strings.TrimSpace(refill)
		}
		if text.IsWord(lines[blank.End:]) {
			blank.Text += " "
		}
		changes, i = append(changes, blank), i+n
	}
	return text.Apply(lines, changes...)
}

// mineFunctions writes samples for up to n functions of the newest commit.
func (p *project) mineFunctions(ctx context.Context, n int, out *shards) error {
	if err := p.checkOut(ctx, p.head); err != nil {
		return err
	}
	out.commits = append(out.commits, p.head)
	scene, random := p.scene(session.Request{}), rand.New(rand.NewPCG(xxhash.Sum64String(p.Name), 0))
	paths := slices.Sorted(scene.Snapshot.Paths())
	random.Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
	model := trigrams{}
	for _, path := range paths[:min(len(paths), 200)] {
		model.learn(scene.Snapshot.File(path).Text)
	}
	for _, path := range paths {
		f, taken := p.Parser().Parse(ctx, scene.Snapshot.File(path)), 0
		for _, d := range f.Facts.Decls {
			lines := text.WholeLines(f.Text, d.Span)
			if !slices.Contains([]sdk.DeclKind{sdk.Function, sdk.Method, sdk.Constructor}, d.Kind) || taken == functionsPerFile || lines.Len() > 8*maxSteps {
				continue
			}
			original := lines.In(f.Text)
			if size := len(text.LexAll(original)) + strings.Count(original, "\n"); size < minFunction || size >= maxSteps {
				continue
			}
			damaged := model.damage(original, random)
			task := draft.Task{
				Content: text.Apply(f.Text, text.Change{Span: lines, Text: damaged}), Lines: text.Span{Start: lines.Start, End: lines.Start + len(damaged)},
				Intent: d.Doc.In(f.Text),
			}
			if damaged != original && writeSample(task, draft.Within, original, out) {
				if taken, n = taken+1, n-1; n == 0 {
					return nil
				}
			}
		}
	}
	return nil
}
