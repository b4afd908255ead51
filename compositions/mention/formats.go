package mention

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file tells the kinds of text apart, and the records of the past from the rest.

// A format is the kind of a file.
type format int

const (
	unknown format = iota
	source         // an adapter knows it
	manual
	data
	script
)

var formats = map[format][]string{
	manual: strings.Fields(".md .mdx .markdown .rst .txt .adoc readme"),
	data:   strings.Fields(".yaml .yml .json .jsonc .json5 .toml .ini .cfg .conf .properties .example .sample"),
	script: strings.Fields(`.sh .bash .zsh .fish .ps1 .bat .cmd .mk .service .dockerfile
		makefile gnumakefile dockerfile containerfile justfile procfile`),
}

func formatOf(f *sdk.File) format {
	if f.Language.Name != "" {
		return source
	}
	name := strings.ToLower(filepath.Base(f.Path))
	for format, marks := range formats {
		if slices.Contains(marks, filepath.Ext(name)) || slices.Contains(marks, name) {
			return format
		}
	}
	if strings.HasPrefix(f.Text, "#!") || strings.HasPrefix(name, "dockerfile.") {
		return script
	}
	return unknown
}

const pastTopics = `change[-_ ]?logs?|changes|history|news|release[-_ ]?notes?|releases|what'?s[-_ ]?new|` +
	`upgrad(e|ing)|migrat(ions?|ing)|breaking[-_ ]changes|deprecations?`

var (
	// pastFile matches the name of a file or a folder that records how things were, or that a tool writes.
	pastFile = regexp.MustCompile(`(?i)^(\.?(` + pastTopics + `|changeset|licen[cs]e|adrs?|decisions|rfcs?|blog|_posts|` +
		`archived?|versioned_docs|__snapshots__)([-_.].*)?|v?\d+\.\d+.*|\d{4}-\d\d-\d\d.*|.*[-.]lock(\..*)?)$`)
	pastHeading = regexp.MustCompile(`(?i)^\W*((` + pastTopics + `|unreleased)\b|(version |v)?\d+\.\d+\.\d+)`)
	pastRemark  = regexp.MustCompile(`(?i)\b(formerly|previously|renamed|deprecated|no longer|used to be|was called|` +
		`(since|(added|removed|changed|new) in|before|until|as of) (version |v)?\d+\.\d)|@since|version(added|changed)::`)
	underline = regexp.MustCompile(`^(={3,}|-{3,}|~{3,}|\^{3,})\s*$`)
)

// pastSections returns the parts of a manual whose headings say that they are about the past.
func pastSections(content string) []text.Span {
	var sections []text.Span
	openLevel, at, isFenced := 0, 0, false
	lines := text.SplitLines(content)
	for i, line := range lines {
		if strings.HasPrefix(line, "```") {
			isFenced = !isFenced
		}
		level := len(line) - len(strings.TrimLeft(line, "#"))
		if i+1 < len(lines) && underline.MatchString(lines[i+1]) && !text.IsBlank(line) {
			level = 1 + strings.IndexByte("=-~^", lines[i+1][0])
		}
		if level > 0 && !isFenced && level <= openLevel {
			sections[len(sections)-1].End = at
			openLevel = 0
		}
		if level > 0 && !isFenced && openLevel == 0 && pastHeading.MatchString(line) {
			sections = append(sections, text.Span{Start: at, End: len(content)})
			openLevel = level
		}
		at += len(line)
	}
	return sections
}

// isPastRemark reports whether a line speaks of the past, or stands under a directive of reStructuredText that does.
func isPastRemark(content string, line text.Span) bool {
	const maxLinesUp = 8
	if pastRemark.MatchString(line.In(content)) {
		return true
	}
	depth := len(text.Indent(line.In(content)))
	for up := 0; up < maxLinesUp && line.Start > 0 && depth > 0; up++ {
		line = text.LineAt(content, line.Start-1)
		if above := line.In(content); !text.IsBlank(above) && len(text.Indent(above)) < depth {
			return strings.HasPrefix(strings.TrimSpace(above), ".. ") && pastRemark.MatchString(above)
		}
	}
	return false
}
