// Command mine turns the commits of a corpus into samples for the models, by
// making them again in the pipeline that serves those models. A repository that
// is already mined is skipped, so a run can be taken up again.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/rs/zerolog"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/ensue-lsp/ensue/core/session"
	"github.com/ensue-lsp/ensue/models"
	"github.com/ensue-lsp/ensue/models/draft"
	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/models/rerank"
)

type miner struct {
	kind                     string
	list, split, clones, out string
	commits, skip, jobs      int
	depth                    int
	seed                     uint64
	servers                  bool
	models                   string
	rivals, without          []string
	variants                 []variant
	options                  session.Options
}

func main() {
	var m miner
	cmd := &cobra.Command{
		Use: "mine [flags] KIND",
		Long: `Mine writes samples of one kind:

  windows    for the locator
  parts      the words that names are made of, as parts.txt
  finishes   pauses in typed hunks, for the invoker to say which are finished
  runs       typed, whole and accepted hunks, for the invoker and the ranker
  words      the generator's vocabulary, as words.txt
  functions  damaged functions, on which the generator is pre-trained
  hunks      for its fine-tuning
  beams      its texts for hunks that are new to it, for its reranker
  trials     its answers for real hunks, which models/tools/score measures
  slides     the locator's labels for sliding windows, which models/tools/paper measures
  targets    the invoker's samples for the same tool`,
		Args: cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs), SilenceUsage: true,
		ValidArgs: []string{
			"windows", "parts", "finishes", "runs", "words", "functions", "hunks", "beams", "trials", "slides", "targets",
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			m.kind = args[0]
			return m.run(cmd.Context())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&m.list, "repos", "", "a `table` with the columns split, language, repo and head")
	flags.StringVar(&m.split, "split", "train", "take the rows of this split")
	flags.StringVar(&m.clones, "clones", "", "the `folder` with a clone of each repository")
	flags.StringVar(&m.out, "out", "", "the `folder` for the samples")
	flags.IntVar(&m.commits, "commits", 300, "take at most `n` commits, or functions, of each repository")
	flags.IntVar(&m.skip, "skip", 0, "pass over the first `n` commits of each repository")
	flags.IntVar(&m.depth, "depth", searchedCommits, "look at the newest `n` commits of each repository")
	flags.Uint64Var(&m.seed, "seed", 0, "another `number` makes the same commits in other ways")
	flags.IntVar(&m.jobs, "jobs", runtime.NumCPU(), "mine `n` repositories at a time")
	flags.StringArrayVar(&m.options.PluginDirs, "plugin-dir", nil, "the `folder` with the plugins")
	flags.StringVar(&m.models, "models", "", "for the kinds that run models: the `folder` with those")
	flags.StringSliceVar(&m.without, "without", []string{"invoker", "ranker", "generator"}, "for runs and hunks: the `models` to leave out")
	flags.StringArrayVar(&m.rivals, "rival", nil, "for trials: a `folder` with another generator to ask")
	flags.BoolVar(&m.servers, "servers", false, "for runs: make each commit on disk, with the real server of its language")
	for _, name := range []string{"repos", "clones", "out", "plugin-dir"} {
		cobra.CheckErr(cmd.MarkFlagRequired(name))
	}
	cmd.AddCommand(pairsCommand())
	if cmd.Execute() != nil {
		os.Exit(1)
	}
}

func (m *miner) run(ctx context.Context) error {
	console := zerolog.ConsoleWriter{Out: os.Stderr, NoColor: true}
	m.options.Log = zerolog.New(console).Level(zerolog.InfoLevel).With().Timestamp().Logger()
	corpus, err := readCorpus(m.list, m.split, m.clones)
	if err != nil {
		return err
	}
	if m.kind == "runs" || m.kind == "hunks" || m.kind == "beams" || m.kind == "slides" {
		set, err := models.Load(models.Options{Dir: m.models, Without: m.without})
		if err != nil {
			return err
		}
		m.options.Models = func() models.Set { return set }
	}
	if m.kind == "trials" {
		if m.variants, err = variantsOf(m.rivals); err != nil {
			return err
		}
	}
	if err := writeLayouts(m.out); err != nil {
		return err
	}
	jobs, ctx := errgroup.WithContext(ctx)
	jobs.SetLimit(m.jobs)
	for i, s := range corpus {
		name := filepath.Join(m.out, s.language+"."+strings.ReplaceAll(s.Name, "/", "+"))
		list := name + "." + m.kind + ".txt"
		if _, err := os.Stat(list); err == nil {
			continue
		}
		jobs.Go(func() error {
			out := &shards{records: map[string][]byte{}}
			if err := m.mine(ctx, s, out); err != nil {
				return err
			}
			m.options.Log.Info().Int("commits", len(out.commits)).Msgf("mined %s, %d of %d", s.Name, i+1, len(corpus))
			return out.save(name, list)
		})
	}
	if err := jobs.Wait(); err != nil {
		return err
	}
	switch m.kind {
	case "words":
		return gatherWords(m.out)
	case "parts":
		return gatherParts(m.out)
	}
	return nil
}

// writeLayouts makes a folder for samples, with the files that tell the training how to read them.
func writeLayouts(folder string) error {
	sizes := maps.Clone(feature.Layout)
	maps.Copy(sizes, draft.Layout)
	return errors.Join(
		os.MkdirAll(folder, 0o755),
		writeJSON(filepath.Join(folder, "layout.json"), sizes),
		writeJSON(filepath.Join(folder, "layout-hashes.json"), models.LayoutHashes()),
		writeJSON(filepath.Join(folder, "reranker-layout.json"), rerank.Layout()),
	)
}

func writeJSON(path string, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(path, encoded, 0o644)
}

func (m *miner) mine(ctx context.Context, s source, out *shards) error {
	w := &watcher{out: out}
	options := m.options
	options.Policy = miningPolicy()
	options.Trace = w.writeSamples
	if m.kind == "targets" {
		options.Trace = w.keepTrace
	}
	p := newProject(s, options)
	w.parser = p.Parser()
	defer p.Stop()
	if m.kind == "functions" {
		return p.mineFunctions(ctx, m.commits, cmp.Or(m.depth, searchedCommits), out)
	}
	if m.kind == "parts" {
		return p.mineParts(ctx, out)
	}
	commits, err := s.log(ctx, cmp.Or(m.depth, searchedCommits))
	if err != nil {
		return err
	}
	skipped := 0
	for _, c := range runs(commits, m.takesKeptRuns(), m.kind == "hunks") {
		if len(out.commits) == m.commits {
			break
		}
		if !m.readIfSuited(ctx, s, &c) {
			continue
		}
		skipped++
		if skipped <= m.skip {
			continue
		}
		if m.kind == "words" {
			noteWords(c, out)
			continue
		}
		if m.needsOnlyOwnFiles(len(out.commits)) {
			err = p.openOnly(ctx, c)
		} else {
			err = p.checkOut(ctx, c.parent)
		}
		if err != nil {
			return err
		}
		if !p.holds(c) {
			continue
		}
		err = m.mineCommit(ctx, p, w, c, options)
		if err != nil {
			return fmt.Errorf("mine %s of %s: %w", c.id, s.Name, err)
		}
		out.commits = append(out.commits, c.id)
		w.commits++
	}
	return nil
}

// readIfSuited completes a commit, and reports whether its size suits the kind of samples.
func (m *miner) readIfSuited(ctx context.Context, s source, c *commit) bool {
	switch {
	case m.kind == "hunks" && m.split == "train":
		return s.readHunks(ctx, c, generatorLeeway)
	case m.kind == "slides" || m.kind == "targets":
		return s.readHunks(ctx, c, 1) && len(c.hunks) >= minPaperHunks
	}
	return s.readHunks(ctx, c, 1)
}

// takesKeptRuns reports whether only those commits are mined that the locator and the generator are not trained on.
// For beams that is all of any other split.
func (m *miner) takesKeptRuns() bool {
	return m.kind == "runs" || m.kind == "beams" && m.split == "train"
}

// needsOnlyOwnFiles reports whether the nth commit is made without the rest of its project, which is much faster.
func (m *miner) needsOnlyOwnFiles(n int) bool {
	if m.kind == "finishes" {
		return float64(n) < smallProjects*float64(m.commits)
	}
	return m.kind == "hunks" || m.kind == "beams" || m.kind == "slides"
}

// mineCommit writes the samples of one commit, whose parent the project holds.
func (m *miner) mineCommit(ctx context.Context, p *project, w *watcher, c commit, options session.Options) (err error) {
	switch random := rand.New(rand.NewPCG(xxhash.Sum64String(c.id), m.seed)); {
	case m.kind == "windows":
		mineWindows(p.sit(c, random), random, w.out)
	case m.kind == "hunks":
		err = mineHunks(p.sit(c, random), random, w.out)
	case m.kind == "beams":
		err = mineBeams(ctx, p.sit(c, random), random, w.out)
	case m.kind == "slides":
		err = mineSlides(p.rehearse(c), random, w.out)
	case m.kind == "targets":
		err = w.mineTargets(ctx, p.rehearse(c), random)
	case m.kind == "trials":
		mineTrials(ctx, p.sit(c, random), c.message, m.variants, random, w.out)
	case m.kind == "finishes":
		p.sit(c, random).mineFinishes(ctx, random, w.out)
	case m.servers:
		err = w.mineServed(ctx, p.source, c, options)
	default:
		err = w.mineRuns(ctx, p.sit(c, random), random)
	}
	return err
}
