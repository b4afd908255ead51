package main

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file words a small hunk as an instruction, so that the generator learns to follow one.

const (
	maxInstructedChanges = 2
	maxOperandTokens     = 9
)

// The wordings, by the label of the change. OLD and NEW stand for its tokens, and NEAR for the name before them.
// core/instruction lets the generator answer only an instruction in these words.
var wordings = map[string][]string{
	"rename": {
		"rename OLD to NEW", "call it NEW", "OLD is now NEW", "OLD should be NEW", "use NEW", "switch to NEW",
		"switch from OLD to NEW", "use NEW instead of OLD", "NEW, not OLD",
	},
	"replace": {
		"replace OLD with NEW", "change OLD to NEW", "use NEW instead of OLD", "use NEW", "make it NEW",
		"OLD should be NEW", "NEAR should be NEW", "set NEAR to NEW", "prefer NEW to OLD", "turn OLD into NEW",
	},
	"insert": {
		"add NEW", "also NEW", "add NEW to NEAR", "add NEW after NEAR", "include NEW", "this needs NEW",
		"NEW is missing", "insert NEW",
	},
	"argument": {"pass NEW", "pass NEW to NEAR", "also pass NEW", "give NEAR NEW too", "NEAR also takes NEW", "add NEW"},
	"delete": {
		"remove OLD", "drop OLD", "get rid of OLD", "OLD is not needed", "do without OLD", "remove OLD from NEAR",
		"stop using OLD", "leave out OLD",
	},
}

// instructionFor returns words that ask for a change, or "" if it is too large to be named.
func instructionFor(before, after string, random *rand.Rand) string {
	old := text.LexAll(before)
	now := text.LexAll(after)
	var named [][2]string
	var steps []string
	for _, h := range text.Diff(text.Texts(old), text.Texts(now)) {
		if max(h.Old.Len(), h.New.Len()) > maxOperandTokens {
			return ""
		}
		removed := operand(before, old[h.Old.Start:h.Old.End])
		added := operand(after, now[h.New.Start:h.New.End])
		if removed == added || slices.Contains(named, [2]string{removed, added}) {
			continue
		}
		named = append(named, [2]string{removed, added})

		near, isArgument := nameBefore(old[:h.Old.Start])
		choices := wordings[labelOfChange(removed, added, isArgument)]
		wording := choices[random.IntN(len(choices))]
		if near == "" && strings.Contains(wording, "NEAR") {
			wording = choices[0]
		}
		steps = append(steps, strings.NewReplacer("OLD", removed, "NEW", added, "NEAR", near).Replace(wording))
	}
	if len(steps) > maxInstructedChanges {
		return ""
	}
	return strings.Join(steps, " and ")
}

// operand returns some tokens as a person would quote them: without the separators at their ends.
func operand(content string, tokens []text.Token) string {
	if len(tokens) == 0 {
		return ""
	}
	return strings.Trim(text.Squeeze(content[tokens[0].Start:tokens[len(tokens)-1].End()]), " ,;.:")
}

func labelOfChange(removed, added string, isArgument bool) string {
	switch {
	case added == "":
		return "delete"
	case removed == "" && isArgument:
		return "argument"
	case removed == "":
		return "insert"
	case text.IsName(removed) && text.IsName(added):
		return "rename"
	}
	return "replace"
}

// nameBefore returns the function whose bracket is open after some tokens, or else the last name among them.
func nameBefore(tokens []text.Token) (name string, isCallee bool) {
	depth := 0
	for i, t := range slices.Backward(tokens) {
		switch {
		case t.Text == ")":
			depth++
		case t.Text == "(" && depth > 0:
			depth--
		case t.Text == "(" && i > 0 && text.IsName(tokens[i-1].Text):
			return tokens[i-1].Text, true
		case name == "" && text.IsName(t.Text):
			name = t.Text
		}
	}
	return name, false
}
