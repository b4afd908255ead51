// Command score holds `ensue label` against a table of labelled hunks.
//
//	go run ./models/tools/labelscore --clones DIR TABLE -- bin/ensue label [--engine model --mode hunk]
package main

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ensue-lsp/ensue/core/git"
	"github.com/ensue-lsp/ensue/core/label"
)

// The columns of the table.
const (
	half = iota
	repo
	commit
	hunk
	path
	oldStart
	newStart
	labels
)

// A tally counts what was said, what is true, and what is both.
type tally struct{ said, truth, both float64 }

func (t *tally) add(said, truth map[string]bool) {
	t.said, t.truth = t.said+float64(len(said)), t.truth+float64(len(truth))
	for key := range said {
		if truth[key] {
			t.both++
		}
	}
}

// share is 1 where there is nothing on either side, and else 0 for a share of nothing.
func (t tally) share(of float64) float64 {
	if t.said+t.truth == 0 {
		return 1
	}
	return t.both / max(of, 1)
}

func (t tally) String() string {
	return fmt.Sprintf("precision %.2f, recall %.2f, of %.0f", t.share(t.said), t.share(t.truth), t.truth)
}

type scorer struct {
	clones, half string
	every        int
	verbose      bool

	hunks, failed, input, output int
	iop, iogt                    float64
	parents                      tally
	byType                       map[string]*tally
}

func main() {
	s := scorer{byType: map[string]*tally{}}
	cmd := &cobra.Command{
		Use: "score [flags] TABLE -- COMMAND...", Args: cobra.MinimumNArgs(2), SilenceUsage: true,
		RunE: func(cmd *cobra.Command, args []string) error { return s.run(cmd.Context(), args[0], args[1:]) },
	}
	cmd.Flags().StringVar(&s.clones, "clones", "", "the `folder` with a clone of each repository")
	cmd.Flags().StringVar(&s.half, "half", "", "take only this half: tuning or held")
	cmd.Flags().IntVar(&s.every, "every", 1, "take every `n`th commit")
	cmd.Flags().BoolVar(&s.verbose, "verbose", false, "list each hunk that differs")
	if cmd.Execute() != nil {
		os.Exit(1)
	}
}

func (s *scorer) run(ctx context.Context, table string, command []string) error {
	content, err := os.ReadFile(table)
	if err != nil {
		return err
	}
	reader := csv.NewReader(strings.NewReader(string(content)))
	reader.Comma, reader.FieldsPerRecord = '\t', labels+1
	rows, err := reader.ReadAll()
	if err != nil {
		return fmt.Errorf("%s: %w", table, err)
	}
	rows = slices.DeleteFunc(rows, func(row []string) bool { return row[half] == "half" || s.half != "" && row[half] != s.half })
	for taken := 0; len(rows) > 0; taken++ {
		n := 1
		for n < len(rows) && rows[n][commit] == rows[0][commit] {
			n++
		}
		if taken%max(s.every, 1) == 0 {
			if err := s.score(ctx, rows[:n], command); err != nil {
				return err
			}
		}
		rows = rows[n:]
	}
	each := float64(max(s.hunks, 1))
	fmt.Printf("%d hunks, %d commits failed\nIoP %.3f, IoGT %.3f\nparents: %v\n", s.hunks, s.failed, s.iop/each, s.iogt/each, s.parents)
	fmt.Printf("tokens for a hunk: %.0f in, %.0f out\n", float64(s.input)/each, float64(s.output)/each)
	for _, name := range slices.Sorted(maps.Keys(s.byType)) {
		fmt.Printf("%s: %v\n", name, s.byType[name])
	}
	return nil
}

// score counts the hunks of a commit on which the command fails as having no label.
func (s *scorer) score(ctx context.Context, rows [][]string, command []string) error {
	clone, err := git.OpenClone(s.clones, rows[0][repo])
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, command[0], append(slices.Clone(command[1:]), "--format", "json", "--repo", clone.Dir, rows[0][commit])...)
	cmd.Stderr = os.Stderr
	var result label.Result
	if out, err := cmd.Output(); err != nil || json.Unmarshal(out, &result) != nil {
		s.failed++
	}
	if result.Tokens != nil {
		s.input, s.output = s.input+result.Tokens.Input, s.output+result.Tokens.Output
	}
	for _, row := range rows {
		said, truth, saidParents, trueParents := map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}
		for _, l := range result.Labels {
			if h := result.Hunks[l.Hunk-1]; h.Path == row[path] && strconv.Itoa(h.OldStart) == row[oldStart] && strconv.Itoa(h.NewStart) == row[newStart] {
				if said[string(l.Type)] = true; l.Parent > 0 {
					saidParents[fmt.Sprint(l.Type, ">", result.Labels[l.Parent-1].Hunk)] = true
				}
			}
		}
		for written := range strings.SplitSeq(row[labels], ",") {
			if name, _, linked := strings.Cut(written, ">"); name != "-" {
				if truth[name] = true; linked {
					trueParents[written] = true
				}
			}
		}
		var own tally
		own.add(said, truth)
		s.parents.add(saidParents, trueParents)
		s.hunks, s.iop, s.iogt = s.hunks+1, s.iop+own.share(own.said), s.iogt+own.share(own.truth)
		for _, t := range label.Types {
			if s.byType[string(t)] == nil {
				s.byType[string(t)] = &tally{}
			}
			only := func(set map[string]bool) map[string]bool {
				set = maps.Clone(set)
				maps.DeleteFunc(set, func(name string, _ bool) bool { return name != string(t) })
				return set
			}
			s.byType[string(t)].add(only(said), only(truth))
		}
		if s.verbose && (!maps.Equal(said, truth) || !maps.Equal(saidParents, trueParents)) {
			fmt.Println(row[commit][:8], row[hunk], row[path], "is", row[labels], "said", slices.Sorted(maps.Keys(said)), slices.Sorted(maps.Keys(saidParents)))
		}
	}
	return nil
}
