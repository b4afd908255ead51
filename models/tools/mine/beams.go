package main

import (
	"context"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"strings"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/models/draft"
	"github.com/ensue-lsp/ensue/models/generator"
	"github.com/ensue-lsp/ensue/models/rerank"
)

// This file writes the reranker's samples: the network's texts for hunks that it was not trained on.

const (
	// beamFloor is the least chance of a text, as in a rewrite.
	beamFloor = 1e-6
	// A hunk whose true text is less likely than this is in no beam, and its search is the longest. Such hunks only
	// teach that all texts can be wrong, so one in hopelessWeight is searched, and stands for the others.
	hopelessChance = 1e-7
	hopelessWeight = 5
)

// beamRates take fewer samples of a commit than the network's do, since those of one commit are much alike. No task
// that is served comes with the true labels.
var beamRates = hunkRates{hunks: 5, doubts: 1.5, widened: 0.15}

// mineBeams makes a commit, and writes the beams for some of its hunks and of the locator's places that change.
func mineBeams(ctx context.Context, s *sitting, random *rand.Rand, out *shards) error {
	var errs []error
	err := sampleHunks(s, beamRates, random, func(task draft.Task, verdict draft.Verdict, now string) {
		if verdict == draft.Within {
			errs = append(errs, writeBeam(ctx, s.models.Generator, task, now, random, out))
		}
	})
	return errors.Join(append(errs, err)...)
}

// writeBeam writes a row of float32 for each text: whether it is the first of its beam, whether it is right, the beam's
// weight, the network's chance, and the features.
func writeBeam(
	ctx context.Context, model *generator.Model, task draft.Task, now string, random *rand.Rand, out *shards,
) error {
	source, err := draft.Read(task)
	if errors.Is(err, draft.ErrTooLong) {
		return nil
	} else if err != nil {
		return err
	}
	var texts []draft.Text
	weight := float32(1)
	err = model.With(source.Row(), func(decode func([]byte) ([]float32, error)) error {
		chance, err := source.Chance(decode, now)
		if err != nil {
			return err
		}
		if chance < hopelessChance {
			weight = hopelessWeight
			if random.IntN(hopelessWeight) > 0 {
				return nil
			}
		}
		texts, err = source.Search(ctx, decode, suggest.MaxRewrites, beamFloor)
		return err
	})
	for i, features := range rerank.Rows(task, texts) {
		right := bit(isRight(texts[i].Text, task.Lines.In(task.Content), now))
		row := append([]float32{float32(bit(i == 0)), float32(right), weight, float32(texts[i].Chance)}, features...)
		record, _ := binary.Append(nil, binary.LittleEndian, row) // floats have a fixed size
		out.write("beams", record)
	}
	return err
}

// isRight reports whether a text is the author's. White space counts only if the author changed nothing else.
func isRight(written, old, now string) bool {
	if rerank.SameText(old, now) {
		return written == strings.ReplaceAll(now, "\r\n", "\n")
	}
	return rerank.SameText(written, now)
}
