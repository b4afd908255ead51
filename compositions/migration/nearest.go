package migration

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file offers the next few sites after an edit. Each accept is an edit too, so the rest come as the user goes.

const (
	// One run offers about so many sites. It reads at most so many files for them, and parses fewer.
	maxOffered     = 24
	maxFilesRead   = 600
	maxFilesParsed = 48
	filesPerRead   = 40
	filesPerParse  = 4
	// examplesOfHabit is from how many examples on people mostly go on to the end. Up to maxExpected sites are then
	// shown whatever the ranker thinks.
	examplesOfHabit = 5
	maxExpected     = 2
	// A finished change has probably overlooked a site if it has changed this many others for each that is left.
	examplesPerOversight = 4
	// maxRefusals is how many sites the user can turn down, beyond those they have changed, before the rest go too.
	maxRefusals = 1

	firmConfidence = 0.5
	weakConfidence = 0.05
)

// proseExtensions are those of files in which a repeated edit is wording or data.
var proseExtensions = []string{"", ".md", ".mdx", ".rst", ".txt", ".adoc", ".json", ".yml", ".yaml", ".toml", ".xml"}

// nearest returns the guesses and the vetoes of a rule.
func (s *search) nearest(ctx context.Context, h *history) ([]sdk.Suggestion, error) {
	found, all, err := s.scanNearest(ctx)
	if err != nil {
		return nil, err
	}
	guesses := s.guesses(found)
	isFirm := s.isDistinctive() && !s.concernsOneVariable() && !h.followsSignature(s.rule) && !s.isRefused()
	expected := 0
	switch {
	case s.pass.Complete:
		if !isFirm || !all || len(guesses)*examplesPerOversight > len(s.examples) {
			guesses = nil
		}
		expected = len(guesses)
	case isFirm && h.editsSince(s.pass, s.rule) <= s.patience():
		expected = min(len(guesses), s.countExpected())
		for i := range guesses {
			guesses[i].Confidence = firmConfidence - float64(i)/1000 // which keeps their order
		}
		if len(guesses) > 0 {
			guesses[0].Clues = map[string]float64{sdk.Evident: 1, sdk.NeedsWholeEdit: 1}
		}
	}
	for i := range expected {
		guesses[i].Confidence = max(guesses[i].Confidence, firmConfidence-float64(i)/1000)
		guesses[i].Clues = map[string]float64{sdk.Expected: 1, sdk.NeedsWholeEdit: 1}
	}
	if !isFirm {
		return guesses, nil
	}
	vetoes, err := s.vetoes(ctx, found)
	return append(guesses, vetoes...), err
}

// countExpected returns how many sites are shown whatever the ranker thinks. In commits most changes that are made
// twice end there, so at first none is. Once the user has accepted a site, each brings the next.
func (r *rule) countExpected() int {
	switch {
	case len(r.examples) >= examplesOfHabit:
		return maxExpected
	case r.examples[0].edit.FromGuess:
		return 1
	}
	return 0
}

// scanNearest scans files until it has enough sites, and reports whether it has found all.
func (s *search) scanNearest(ctx context.Context) (found []fileSites, all bool, err error) {
	paths, all, err := s.candidatePaths(ctx, maxFilesRead)
	if err != nil {
		return nil, false, err
	}
	sites := 0
	for batch := range slices.Chunk(paths, filesPerRead) {
		files, err := s.pass.Files(ctx, sdk.FilesQuestion{Paths: batch})
		if err != nil {
			return nil, false, err
		}
		var likely []string
		for _, f := range files {
			if s.phrase.MatchString(f.Text) {
				likely = append(likely, f.Path)
			}
		}
		for few := range slices.Chunk(likely, filesPerParse) {
			scanned, err := s.scan(ctx, few)
			for _, f := range scanned {
				sites += len(f.sites)
			}
			found = append(found, scanned...)
			if err != nil || sites >= maxOffered || len(found) >= maxFilesParsed {
				return found, false, err
			}
		}
	}
	return found, all, nil
}

// guesses returns the sites from the newest example on, in the order in which the user would come to them.
func (s *search) guesses(found []fileSites) []sdk.Suggestion {
	newest := s.examples[0]
	model := s.suggestion()
	var guesses []sdk.Suggestion
	for _, f := range found {
		changes := s.changesOf(f.sites)
		if f.Path == newest.edit.Path {
			at := newest.after.at(newest.now.from).Start
			above := slices.IndexFunc(changes, func(c text.Change) bool { return c.Start >= at })
			changes = slices.Concat(changes[max(above, 0):], changes[:max(above, 0)])
		}
		for _, change := range changes {
			if len(guesses) < maxOffered && change.In(f.Text) != change.Text && !s.isDismissed(f.Path, change) {
				model.Change = sdk.Change{Path: f.Path, Change: change}
				guesses = append(guesses, model)
			}
		}
	}
	return guesses
}

func (s *search) isDismissed(path string, change text.Change) bool {
	return slices.ContainsFunc(s.pass.Dismissed, func(d sdk.Dismissal) bool {
		return d.Path == path && (d.Overlaps(change.Span) || change.Contains(d.Span))
	})
}

// suggestion returns what all the suggestions of a rule have in common.
func (r *rule) suggestion() sdk.Suggestion {
	own := slices.DeleteFunc(slices.Clone(r.examples), func(x *example) bool { return x.edit.FromGuess })
	where := func(x *example) string { return x.after.Where(x.after.at(x.now.from).Start) }
	reason := "the same change as at " + where(own[0])
	if others := len(r.examples) - 1; others == 1 {
		reason += " and 1 other place"
	} else if others > 1 {
		reason += fmt.Sprintf(" and %d other places", others)
	}
	name := r.name()
	return sdk.Suggestion{
		Guess:      true,
		Confidence: weakConfidence,
		Reason:     reason,
		Group:      name,
		Rule:       name,
		Cause:      own[0].edit.ID,
		Clues:      map[string]float64{sdk.NeedsWholeEdit: 1},
	}
}

// isDistinctive reports whether a rule is about something that people replace throughout: a name that is no
// variable's, a keyword or an operator. Other rules are left to the ranker, and to the user's request.
func (r *rule) isDistinctive() bool {
	before := r.example.before
	if before.Language.Name == "" && slices.Contains(proseExtensions, filepath.Ext(before.Path)) {
		return false
	}
	return slices.ContainsFunc(r.pattern, func(p part) bool {
		at := p.source.from
		switch {
		case r.isValue(p):
			return false
		case r.example.isVague:
			return before.isDistinctive(at) && before.at(at).kind == sdk.Identifier
		}
		return before.isDistinctive(at) || before.binaryLevel(at) != noOperator
	})
}

// concernsOneVariable reports whether a rule names a local variable, and all its examples are on one line. They then
// show nothing of the other variables of that name: f(e?.start, e?.end) is one change.
func (r *rule) concernsOneVariable() bool {
	first := r.matches[0]
	line := text.LineAt(first.Text, first.span().Start)
	if slices.ContainsFunc(r.matches, func(m match) bool { return m.Path != first.Path || !line.Contains(m.span()) }) {
		return false
	}
	return slices.ContainsFunc(r.fixedTokens(first), func(i int) bool { return first.bindingAt(i).kind == localName })
}

// followsSignature reports whether a rule changes the calls of a function whose parameters have changed.
func (h *history) followsSignature(r *rule) bool {
	for name := range r.oldNames {
		if h.resigned[name] {
			return true
		}
	}
	return false
}

// isRefused reports whether the user has turned down more sites than they have changed.
func (s *search) isRefused() bool {
	refusals := 0
	for _, d := range s.pass.Dismissed {
		if d.Source == "migration" {
			refusals++
		}
	}
	return refusals > len(s.examples)-minExamples+maxRefusals+1
}

// editsSince counts the user's own edits since the newest example. Imports belong to a migration.
func (h *history) editsSince(pass *sdk.Pass, r *rule) int {
	newest := slices.IndexFunc(pass.Edits, func(e sdk.Edit) bool { return e.ID == r.examples[0].edit.ID })
	count := 0
	for _, e := range pass.Edits[:newest] {
		if !e.FromGuess && !h.changesOnlyImports[e.ID]() {
			count++
		}
	}
	return count
}

// patience is how many other edits a rule outlasts. The more often it was followed, the likelier the user goes on.
func (r *rule) patience() int {
	const most = 3
	return min(len(r.examples)-minExamples, most)
}
