package main

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"path/filepath"

	"github.com/ensue-lsp/ensue/core/session"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/models"
	"github.com/ensue-lsp/ensue/models/generator"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file asks for the text of real hunks in several ways. models/tools/score compares the answers with the authors'.

const trialsPerCommit = 4.0

// A variant is one way to ask.
type variant struct {
	name                  string
	models                models.Set
	templates, instructed bool
}

// variantsOf returns the ways to ask the built-in models, and one for the generator in each folder.
func variantsOf(folders []string) ([]variant, error) {
	all, err := models.Load(models.Options{})
	network, templates := models.Set{Generator: all.Generator}, all
	templates.Generator = nil
	variants := []variant{
		{"both", all, true, true},
		{"templates", templates, true, true},
		{"network", network, false, true},
		{"network, no instruction", network, false, false},
	}
	if err == nil {
		bare := models.Set{Generator: &generator.Model{EncoderDecoder: all.Generator.EncoderDecoder}}
		variants = append(variants, variant{"network, no reranker", bare, false, true})
	}
	for i := 0; err == nil && i < len(folders); i++ {
		network, err = models.Load(models.Options{Dir: folders[i], Without: []string{"invoker", "locator", "ranker"}})
		variants = append(variants, variant{"network of " + filepath.Base(folders[i]), network, false, true})
	}
	return variants, err
}

// mineTrials makes a commit in random order, and writes the first text of each variant for some of its hunks.
func mineTrials(ctx context.Context, s *sitting, message string, variants []variant, random *rand.Rand, out *shards) {
	random.Shuffle(len(s.remaining), func(i, j int) { s.remaining[i], s.remaining[j] = s.remaining[j], s.remaining[i] })
	for chance := trialsPerCommit / float64(len(s.remaining)); len(s.remaining) > 0; s.make(0) {
		if random.Float64() >= chance {
			continue
		}
		h := s.remaining[0]
		content, _ := s.Text(pathOf(h.Path))
		change := h.Change(text.SplitLines(content))
		texts := map[string]string{"truth": change.Text, "no change": change.In(content)}
		for _, v := range variants {
			request := session.RewriteRequest{Place: suggest.Place{Path: pathOf(h.Path), Span: change.Span}}
			if v.instructed {
				request.Intent = message
			}
			request.GeneratorOnly = !v.templates
			s.models = v.models
			texts[v.name] = texts["no change"]
			if answer, _ := s.Rewrite(request)(ctx); len(answer.Candidates) > 0 { // lines that are refused as too long stay as they are
				texts[v.name] = answer.Candidates[0].Text
			}
		}
		line, _ := json.Marshal(texts) // strings
		out.write("trials", line, []byte("\n"))
	}
}
