package check

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/url"
	"slices"
	"strings"
	"unicode"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// This file writes a report for programs: as JSON of our own, and as SARIF.

// An item is a finding as the JSON has it.
type item struct {
	Path       string         `json:"path"`
	Range      protocol.Range `json:"range"`
	NewText    *string        `json:"newText"`
	Kind       string         `json:"kind"`
	Confidence float64        `json:"confidence"`
	Source     string         `json:"source"`
	Reason     string         `json:"reason"`
}

func (r *Report) items(findings []Finding) []item {
	items := []item{}
	mappers := map[string]*lsp.Mapper{}
	for _, f := range findings {
		// A file that was fixed in several rounds has had several texts.
		if mappers[f.Path] == nil || mappers[f.Path].Text != f.content {
			mappers[f.Path] = lsp.UTF16.Map(f.content)
		}
		next := item{
			Path:       r.change.name(f.Path),
			Range:      mappers[f.Path].Range(f.Span),
			Kind:       f.Kind.String(),
			Confidence: math.Round(100*f.Confidence) / 100,
			Source:     f.Source,
			Reason:     f.Reason,
		}
		if f.HasText {
			next.NewText = &f.Text
		}
		items = append(items, next)
	}
	return items
}

// WriteJSON writes one object, whose list of findings is never null.
func (r *Report) WriteJSON(w io.Writer) error {
	return writeJSON(w, struct {
		Findings []item   `json:"findings"`
		Fixed    []item   `json:"fixed,omitempty"`
		Notes    []string `json:"notes,omitempty"`
	}{r.items(r.Findings), r.items(r.Fixed), r.Notes})
}

// writeJSON also escapes the characters that JSON allows as they are, but by which a text could steer a terminal.
func writeJSON(w io.Writer, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	var b strings.Builder
	for _, r := range string(encoded) {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	_, err = fmt.Fprintln(w, b.String())
	return err
}

type object = map[string]any

// WriteSARIF writes a log in version 2.1.0 of the Static Analysis Results Interchange Format. Each source is a rule.
func (r *Report) WriteSARIF(w io.Writer) error {
	var sources []string
	rules, results := []object{}, []object{}
	for _, finding := range r.items(r.Findings) {
		if !slices.Contains(sources, finding.Source) {
			sources = append(sources, finding.Source)
			about := "The change is unfinished, according to " + finding.Source
			rules = append(rules, object{"id": finding.Source, "shortDescription": object{"text": about}})
		}
		results = append(results, sarifResult(finding))
	}
	return writeJSON(w, object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":       object{"driver": object{"name": "ensue", "version": sdk.Version, "rules": rules}},
			"columnKind": "utf16CodeUnits",
			"results":    results,
		}},
	})
}

// In the text of a SARIF message, square brackets make a link and braces a placeholder.
var sarifText = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarifResult(finding item) object {
	file := object{"uri": (&url.URL{Path: finding.Path}).String(), "uriBaseId": "%SRCROOT%"}
	region := object{
		"startLine":   finding.Range.Start.Line + 1,
		"startColumn": finding.Range.Start.Character + 1,
		"endLine":     finding.Range.End.Line + 1,
		"endColumn":   finding.Range.End.Character + 1,
	}
	result := object{
		"ruleId":     finding.Source,
		"level":      "error",
		"message":    object{"text": sarifText.Replace(finding.Reason)},
		"locations":  []object{{"physicalLocation": object{"artifactLocation": file, "region": region}}},
		"properties": object{"kind": finding.Kind, "confidence": finding.Confidence},
	}
	if finding.Kind == suggest.Guess.String() {
		result["level"] = "warning"
	}
	if finding.NewText != nil {
		replacement := object{"deletedRegion": region, "insertedContent": object{"text": *finding.NewText}}
		change := object{"artifactLocation": file, "replacements": []object{replacement}}
		result["fixes"] = []object{{"artifactChanges": []object{change}}}
	}
	return result
}
