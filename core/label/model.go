package label

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/endpoint"
	"github.com/ensue-lsp/ensue/core/git"
)

// Modes say how many hunks the labeller is shown at once.
var Modes = []string{"hunk", "file", "patch"}

// attempts is how often a model is asked for a valid reply.
const attempts = 3

// A Model labels by the paper's method.
type Model struct {
	*endpoint.Client
	Mode string
	Own  map[string]string // the user's types, and what each means
	// Withheld says of which files the model sees nothing. It gives them no label.
	Withheld func(path string) bool
	// Syntax, if set, finds the renames, retypes and moves, and the refiner is not asked.
	Syntax Parser
	// Progress, if set, is told how many hunks are done.
	Progress func(hunks int)

	spent endpoint.Tokens
}

// An excerpt is a hunk as a model is shown it.
type excerpt struct {
	index int
	file  *git.FileDiff
	text  string
}

// Label returns the labels of a change, and what they cost.
func (m Model) Label(ctx context.Context, files []git.FileDiff) (Result, error) {
	all, hunks := excerpts(files, m.Withheld)
	found := make(marks, hunks)
	for rest := all; len(rest) > 0; {
		n := 1
		for n < len(rest) && (m.Mode == "patch" || m.Mode == "file" && rest[n].file == rest[0].file) {
			n++
		}
		if err := m.label(ctx, rest[:n], found); err != nil {
			return Result{}, fmt.Errorf("label %s: %w", rest[0].file.Path, err)
		}
		if rest = rest[n:]; m.Progress != nil {
			m.Progress(hunks - len(rest))
		}
	}
	if m.Syntax != nil {
		found = hybrid(found, bySyntax(ctx, files, m.Syntax))
	} else if err := m.refine(ctx, all, found); err != nil {
		return Result{}, fmt.Errorf("link the labels: %w", err)
	}
	r := resultOf(files, found)
	r.Tokens = &m.spent
	return r, nil
}

func isStructural(m *mark) bool { return m.Type == Rename || m.Type == Retype || m.Type == Move }

// hybrid also drops the logic that a model has suspected in a hunk which syntax explains.
func hybrid(byModel, bySyntax marks) marks {
	for i := range byModel {
		structural := slices.DeleteFunc(slices.Clone(bySyntax[i]), func(m *mark) bool { return !isStructural(m) })
		explained := len(structural) > 0 && !bySyntax.has(i, Logic)
		byModel[i] = append(slices.DeleteFunc(byModel[i], func(m *mark) bool { return isStructural(m) || explained && m.Type == Logic }), structural...)
	}
	return byModel
}

// keyed returns the schema of an object with one entry for each hunk.
func keyed(hunks []excerpt, entry any) any {
	properties := map[string]any{}
	for _, h := range hunks {
		properties[fmt.Sprint(h.index+1)] = entry
	}
	return object(properties)
}

func object(properties map[string]any) any {
	return map[string]any{"type": "object", "properties": properties, "required": slices.Sorted(maps.Keys(properties)), "additionalProperties": false}
}

func listOf(item any, most int) any {
	return map[string]any{"type": "array", "items": item, "maxItems": most}
}

func oneOf[T any](choices ...T) any { return map[string]any{"type": "string", "enum": choices} }

func (m *Model) label(ctx context.Context, hunks []excerpt, found marks) error {
	known := slices.Clone(Types)
	for _, name := range slices.Sorted(maps.Keys(m.Own)) {
		known = append(known, Type(name))
	}
	reply, err := ask(ctx, m, labellerBrief(m.Own), hunks, listOf(oneOf(known...), 5), 48, func(t Type) error {
		if !slices.Contains(known, t) {
			return fmt.Errorf("%q is none of the types", t)
		}
		return nil
	})
	for index, types := range reply {
		for _, t := range types {
			found.add(index, mark{Type: t})
		}
	}
	return err
}

// A finding is the refiner's word on one change in a hunk.
type finding struct {
	Type Type `json:"type"`
	Attributes
	Parent int `json:"parent"` // a hunk
}

var kinds = map[Type][]string{
	Rename: {"VAR", "ATTRIBUTE", "METHOD", "CLASS", "PARAMETER", "PACKAGE"}, Retype: {"VAR", "ATTRIBUTE", "PARAMETER", "RETURN"},
}

// refine shows the model, all at once, the hunks that have or may hide a rename, a retype or a move.
func (m *Model) refine(ctx context.Context, all []excerpt, found marks) error {
	var hunks []excerpt
	for _, h := range all {
		if own := found[h.index]; len(own) == 0 || found.has(h.index, Logic) || slices.ContainsFunc(own, isStructural) {
			hunks = append(hunks, h)
		}
	}
	if len(hunks) == 0 {
		return nil
	}
	word := map[string]any{"type": "string", "maxLength": 80}
	entry := listOf(object(map[string]any{
		"type": oneOf(Rename, Retype, Move, Logic), "kind": oneOf(append(slices.Clone(kinds[Rename]), "RETURN", "")...),
		"name": word, "old": word, "new": word, "parent": map[string]any{"type": "integer"},
	}), 6)
	reply, err := ask(ctx, m, refinerBrief, hunks, entry, 400, func(f finding) error {
		if !slices.Contains([]Type{Rename, Retype, Move, Logic}, f.Type) {
			return fmt.Errorf("%q is none of the four types", f.Type)
		}
		return nil
	})
	if err != nil {
		return err
	}
	parents := map[*mark]int{}
	for _, h := range hunks {
		found[h.index] = slices.DeleteFunc(found[h.index], func(m *mark) bool { return isStructural(m) || m.Type == Logic })
		for _, f := range reply[h.index] {
			switch {
			case kinds[f.Type] == nil:
				f.Attributes = Attributes{}
			case !slices.Contains(kinds[f.Type], f.Kind) || f.Old == f.New || !strings.Contains(h.text, f.Old) || !strings.Contains(h.text, f.New):
				f.Type, f.Attributes = Logic, Attributes{} // the hunk does not bear it out
			case f.Type == Rename:
				f.Name = ""
			}
			added := found.add(h.index, mark{Type: f.Type, Attributes: f.Attributes})
			if f.Parent-1 != h.index && f.Parent > 0 && f.Parent <= len(found) {
				parents[added] = f.Parent - 1
			}
		}
	}
	for child, hunk := range parents {
		for _, parent := range found[hunk] {
			if _, isChild := parents[parent]; !isChild && (child.Type == Rename || child.Type == Move) && parent.Type == child.Type && parent.Old == child.Old {
				child.parent = parent
			}
		}
	}
	return nil
}

var braces = regexp.MustCompile(`(?s)\{.*\}`)

// ask returns a list for each hunk, by its index. A reply that is not valid is sent back with what is wrong with it.
func ask[T any](ctx context.Context, m *Model, brief string, hunks []excerpt, entry any, tokensEach int, check func(T) error) (map[int][]T, error) {
	var question strings.Builder
	for _, h := range hunks {
		question.WriteString(h.text)
	}
	messages := []endpoint.Message{{Role: "system", Content: brief}, {Role: "user", Content: question.String()}}
	var fault error
	for range attempts {
		reply, err := m.Chat(ctx, messages, 1024+tokensEach*len(hunks), keyed(hunks, entry))
		m.spent.Input, m.spent.Output = m.spent.Input+reply.Input, m.spent.Output+reply.Output
		if errors.Is(err, endpoint.ErrOverflow) && m.Mode != "hunk" {
			return nil, fmt.Errorf("%w, or take a smaller --mode or --engine hybrid", err)
		} else if err != nil {
			return nil, err
		}
		var answer map[int][]T
		fault = json.Unmarshal([]byte(braces.FindString(reply.Text)), &answer)
		lists := map[int][]T{}
		for _, h := range hunks {
			list, has := answer[h.index+1]
			if lists[h.index] = list; !has && fault == nil {
				fault = fmt.Errorf("hunk %d is missing", h.index+1)
			}
			for i := 0; fault == nil && i < len(list); i++ {
				fault = check(list[i])
			}
		}
		if fault == nil {
			return lists, nil
		}
		messages = append(messages[:2], endpoint.Message{Role: "assistant", Content: reply.Text},
			endpoint.Message{Role: "user", Content: fmt.Sprintf("That cannot be used: %v. Send the whole JSON object again.", fault)})
	}
	return nil, fmt.Errorf("the model gave no valid reply in %d attempts: %w", attempts, fault)
}
