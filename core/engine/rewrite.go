package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/endpoint"
	"github.com/ensue-lsp/ensue/models/draft"
	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	// MaxRewrites is how many texts a rewrite gives at most.
	MaxRewrites = 10
	// Good is the confidence from which a text is worth making unseen.
	Good = 0.1
	// networkShare is the generator's part in a confidence where the compositions have a text too.
	networkShare = 0.5
	// The endpoint states no confidence. This much puts its text first, as a user expects who has named one.
	endpointConfidence = 0.5
)

// A RewriteRequest asks for the new text of some lines.
type RewriteRequest struct {
	Place           // whole lines, or empty for an insertion
	Intent   string // the user's standing one if empty
	Comment  bool   // a comment directly above the lines is the intent
	Endpoint bool   // also wait for the user's endpoint, if they have one
}

// A Rewrite is a text for those lines.
type Rewrite struct {
	Text       string  `json:"newText"`
	Confidence float64 `json:"confidence"`
	Source     string  `json:"source"`
}

// Rewrites are the best first.
type Rewrites struct {
	Candidates []Rewrite `json:"candidates"`
	// Trouble says why the generator or the endpoint gave nothing.
	Trouble string `json:"trouble,omitempty"`
}

// Rewrite settles the edit in progress at once. The function that it returns writes the texts, and changes nothing.
func (e *Engine) Rewrite(request RewriteRequest) func(context.Context) (Rewrites, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	r := e.newRun(Request{Intent: request.Intent, Files: []string{request.Path}, Wait: 0})
	return func(ctx context.Context) (Rewrites, error) {
		f, lines := r.snapshot.File(request.Path), request.Span
		switch {
		case f == nil:
			return Rewrites{}, errors.New("the file is not part of the project, or is left out")
		case !lines.Fits(f.Text):
			return Rewrites{}, ErrChanged
		case strings.Count(lines.In(f.Text), "\n") > endpoint.MaxLines:
			return Rewrites{}, fmt.Errorf("at most %d lines can be rewritten at once", endpoint.MaxLines)
		}
		if request.Comment {
			r.request.Intent = cmp.Or(commentAbove(e.syntax.parse(ctx, f), lines.Start), r.request.Intent)
		}
		r.models = e.Models()
		return r.rewrite(ctx, request)
	}
}

func commentAbove(f *sdk.File, at int) string {
	from := at
	for from > 0 {
		line := text.LineAt(f.Text, from-1)
		if t, ok := f.Facts.TokenAt(line.Start + len(text.Indent(line.In(f.Text)))); !ok || t.Kind != sdk.Comment {
			break
		}
		from = line.Start
	}
	var words []string
	for line := range strings.Lines(f.Text[from:at]) {
		words = append(words, strings.Trim(line, " \t\r\n/*#"))
	}
	return text.Squeeze(strings.Join(words, " "))
}

func (r *run) rewrite(ctx context.Context, request RewriteRequest) (Rewrites, error) {
	task := feature.SurveyOf(r.scene(), request.Path).Task(request.Path, request.Span)
	answer := Rewrites{Candidates: r.deduce(ctx, request.Place)}
	client := r.endpoint()
	source, err := draft.Read(task)
	switch {
	case err != nil && len(answer.Candidates) == 0 && (client == nil || !request.Endpoint):
		return Rewrites{}, fmt.Errorf("%w, which takes %d tokens: choose fewer, or name an endpoint", err, draft.MaxOld)
	case r.models.Generator == nil || r.disabled(Generator):
		answer.Trouble = "the built-in generator is off"
	case err == nil:
		r.noteFailure(ctx, r.models.Generator.With(source.Row(), func(decode draft.Decoder) (err error) {
			answer.Candidates, err = blend(ctx, source, decode, answer.Candidates)
			return err
		}))
	}
	slices.SortStableFunc(answer.Candidates, func(a, b Rewrite) int { return cmp.Compare(b.Confidence, a.Confidence) })
	if client != nil && request.Endpoint {
		if now, within, err := advised(ctx, client, request.Path, task); err != nil {
			answer.Trouble = err.Error()
		} else if within {
			first := Rewrite{now, endpointConfidence, Endpoint}
			for _, c := range answer.Candidates {
				first.Confidence = max(first.Confidence, c.Confidence)
			}
			answer = Rewrites{Candidates: slices.Insert(answer.Candidates, 0, first)}
		}
	}
	answer.Candidates = r.sound(ctx, request.Place, answer.Candidates)
	return answer, ctx.Err()
}

// deduce returns what the compositions have for a place, with the chance of each given that the place changes.
func (r *run) deduce(ctx context.Context, p Place) []Rewrite {
	if len(r.edits) == 0 {
		return nil
	}
	content := r.snapshot.File(p.Path).Text
	pool := slices.DeleteFunc(r.compose(ctx), func(c candidate) bool {
		_, within := textFor(content, p.Span, c.Change.Change)
		return !within || c.Kind == sdk.Jump
	})
	pool = r.shortlist(pool)
	if r.models.Ranker != nil && len(pool) > 0 {
		r.judge(r.survey(ctx), pool, 0)
	}
	var all []Rewrite
	var together []text.Change
	whole := Rewrite{Confidence: 1}
	for _, c := range pool {
		given := c.Confidence
		if c.found > 0 {
			given = min(1, (c.exact+0.02*c.Confidence)/(c.found+0.05))
		}
		now, _ := textFor(content, p.Span, c.Change.Change)
		all = append(all, Rewrite{now, given, c.source})
		if !c.rival && c.Confidence >= plausible {
			together, whole.Confidence, whole.Source = append(together, c.Change.Change), min(whole.Confidence, given+c.Confidence/2), c.source
		}
	}
	if text.Sort(together); len(together) > 1 && text.Valid(content, together...) {
		var within bool
		if whole.Text, within = textFor(content, p.Span, together...); within {
			for i := range all {
				all[i].Confidence *= 1 - whole.Confidence
			}
			all = append(all, whole)
		}
	}
	return all
}

// blend adds the generator's texts to deduced ones, and lets it judge those too.
func blend(ctx context.Context, source *draft.Source, decode draft.Decoder, deduced []Rewrite) ([]Rewrite, error) {
	written, err := source.Search(ctx, decode, MaxRewrites, 1e-6)
	if err != nil {
		return deduced, err
	}
	slices.SortStableFunc(deduced, func(a, b Rewrite) int { return cmp.Compare(b.Confidence, a.Confidence) })
	all, share := slices.Clone(deduced[:min(len(deduced), MaxRewrites)]), 1.0
	if len(all) > 0 {
		share -= (1 - networkShare) * min(1, 2*all[0].Confidence)
	}
	for i, d := range all {
		chance, err := source.Chance(decode, d.Text)
		if err != nil {
			return deduced, err
		}
		all[i].Confidence = share*chance + (1-networkShare)*d.Confidence
	}
	for _, t := range written {
		all = append(all, Rewrite{fitted(source.Content, source.Lines, t.Text), share * t.Chance, Generator})
	}
	return all, nil
}

// sound keeps the texts that change something, are not there already, take no edit back, and break no file.
func (r *run) sound(ctx context.Context, p Place, all []Rewrite) []Rewrite {
	f := r.snapshot.File(p.Path)
	tokens := func(s string) string {
		return fmt.Sprint(strings.Count(s, "\n"), text.Texts(text.LexAll(s)))
	}
	kept, seen := []Rewrite{}, map[string]bool{}
	for _, t := range all {
		c := candidate{Suggestion: sdk.Suggestion{Change: sdk.Change{Path: p.Path, Change: text.Change{Span: p.Span, Text: t.Text}}}}
		if len(kept) == MaxRewrites || t.Text == p.Span.In(f.Text) || seen[tokens(t.Text)] || r.reverses(f.Text, c) {
			continue
		}
		if seen[tokens(t.Text)] = true; r.onlyRenames(c) || !r.breaks(ctx, f, c) {
			kept = append(kept, t)
		}
	}
	return kept
}

// textFor returns what some lines become by changes that alter no others.
func textFor(content string, lines text.Span, changes ...text.Change) (now string, within bool) {
	region := lines
	for _, c := range changes {
		region = region.Join(c.Span)
	}
	if region.Len() > lines.Len()+4096 {
		return "", false
	}
	local := slices.Clone(changes)
	for i := range local {
		local[i].Span = local[i].Shift(-region.Start)
	}
	now, head := strings.CutPrefix(text.Apply(region.In(content), local...), content[region.Start:lines.Start])
	now, tail := strings.CutSuffix(now, content[lines.End:region.End])
	return now, head && tail && (now == "" || strings.HasSuffix(now, "\n") || lines.End == len(content))
}

// fitted gives whole lines the line ends of their file, and of its last line if that has none.
func fitted(content string, lines text.Span, now string) string {
	if lines.End == len(content) && content != "" && !strings.HasSuffix(content, "\n") && now != "" {
		if now = strings.TrimSuffix(now, "\n"); lines.Empty() {
			now = "\n" + now
		}
	}
	return text.WithLineEndsOf(content, now)
}
