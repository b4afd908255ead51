package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/ensue-lsp/ensue/core/complete"
	"github.com/ensue-lsp/ensue/models/typist"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A tally sums up some commits.
type tally struct {
	commits      int
	savedShares  float64 // the sum of each commit's share of saved tokens, among those that it changes and are not pasted
	shown, right int
	wellSpaced   int // right texts whose white space is right too
	tokens       int // of the right texts
	times        []time.Duration
}

// score types each commit and accepts each right text. An accept costs as much as one token, and a text that stays on
// show while the user types it counts once.
func score(ctx context.Context, o *options) error {
	model, err := o.model()
	if err != nil {
		return err
	}
	s := scorer{completer: complete.Completer{Model: model, Policy: o.policy}, without: o.without}
	tallies := map[string]*tally{}
	err = o.corpus.each(ctx, func(c *commit) {
		one := s.scoreCommit(c)
		groups := []string{"all", c.language}
		if len(c.files) > 1 {
			groups = append(groups, "all with several files")
		}
		for _, group := range groups {
			if tallies[group] == nil {
				tallies[group] = &tally{}
			}
			tallies[group].add(one)
		}
	})
	if err != nil {
		return err
	}
	if o.out != "" {
		if err := os.WriteFile(o.out, []byte(s.log.String()), 0o644); err != nil {
			return err
		}
	}
	return printTallies(tallies)
}

type scorer struct {
	completer complete.Completer
	without   []string
	log       strings.Builder
}

func (s *scorer) scoreCommit(c *commit) tally {
	sitting := newSitting(c, typist.RandomHabits(c.seed()))
	saved := 0
	t := tally{commits: 1}
	seen := map[string]bool{}
	sitting.run(func(p *pause) {
		s.leaveOutSources(&p.input)
		began := time.Now()
		completion, ok := s.completer.Complete(&p.input)
		t.times = append(t.times, time.Since(began))
		if !ok {
			return
		}
		line := text.LineAt(p.goal.content, p.input.Cursor)
		typed := p.goal.content[line.Start:p.input.Cursor]
		gain := p.goal.gain(completion.Change)
		if gain == 0 && seen[typed+completion.Text] {
			return
		}
		seen[typed+completion.Text] = true
		t.shown++
		s.note(c, p, completion, gain)
		if gain == 0 {
			return
		}
		t.right++
		t.tokens += gain
		saved += gain - 1
		if strings.Contains(p.goal.lines, typed+completion.Text) {
			t.wellSpaced++
		}
		p.accept(completion.Change)
	})
	work := sitting.work() - sitting.pasted
	if work <= 0 {
		return tally{}
	}
	t.savedShares = ratio(saved, work)
	return t
}

func (s *scorer) leaveOutSources(in *complete.Input) {
	if slices.Contains(s.without, "project") {
		in.Index = nil
	}
	if slices.Contains(s.without, "facts") {
		in.Facts = nil
	}
	if slices.Contains(s.without, "edits") {
		in.Edits = slices.DeleteFunc(in.Edits, func(e sdk.Edit) bool {
			return e.Path != in.Path || !e.Span.Touches(text.Span{Start: in.Cursor, End: in.Cursor})
		})
	}
}

// note writes a text down in its line, with what the person wanted instead, so that the misses can be read.
func (s *scorer) note(c *commit, p *pause, completion complete.Completion, gain int) {
	g := p.goal
	line := text.LineAt(g.content, g.cursor)
	shown := g.content[line.Start:g.cursor] + "«" + completion.Text + "»" + g.content[completion.End:line.End]
	fmt.Fprintf(&s.log, "%s\t%.8s\t%d\t%.2f\t%q", c.language, c.id, gain, completion.Probability, strings.TrimSpace(shown))
	if gain == 0 {
		fmt.Fprintf(&s.log, "\twanted %q", strings.Join(g.wanted[:min(len(g.wanted), 14)], " "))
	} else if !strings.Contains(g.lines, g.content[line.Start:g.cursor]+completion.Text) {
		s.log.WriteString("\tspaced otherwise")
	}
	s.log.WriteByte('\n')
}

func (t *tally) add(other tally) {
	t.commits += other.commits
	t.savedShares += other.savedShares
	t.shown += other.shown
	t.right += other.right
	t.wellSpaced += other.wellSpaced
	t.tokens += other.tokens
	t.times = append(t.times, other.times...)
}

func printTallies(tallies map[string]*tally) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	lines := []string{"language\tcommits\tpauses\tshown\tsaved %\tright %\tspaces right %\ttokens\tp50 ms\tp95 ms"}
	for _, language := range slices.Sorted(maps.Keys(tallies)) {
		t := tallies[language]
		if len(t.times) == 0 {
			continue
		}
		slices.Sort(t.times)
		milliseconds := func(percentile int) float64 { return t.times[len(t.times)*percentile/100].Seconds() * 1000 }
		lines = append(lines, fmt.Sprintf("%s\t%d\t%d\t%d\t%.1f\t%.1f\t%.1f\t%.1f\t%.1f\t%.1f",
			language, t.commits, len(t.times), t.shown, 100*t.savedShares/float64(t.commits),
			100*ratio(t.right, t.shown), 100*ratio(t.wellSpaced, t.right), ratio(t.tokens, t.right),
			milliseconds(50), milliseconds(95)))
	}
	if _, err := fmt.Fprintln(table, strings.Join(lines, "\n")); err != nil {
		return err
	}
	return table.Flush()
}

func ratio(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }
