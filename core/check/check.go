// Package check says what a change has left undone, whoever made it.
//
// It reads the change from git, and has a session review all of its edits. Of the candidates it reports those that
// are sure enough to stop a commit for, which a small model of its own decides. It also writes the findings out, and
// applies the deductions.
package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/session"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// Options say how to check.
type Options struct {
	Session session.Options
	// Server is the command of a language server, or nil.
	Server []string
	// Threshold, unless 0, is the confidence that a guess needs instead of the model's own.
	Threshold float64
}

// A Finding is one place that a change has left undone.
type Finding struct {
	// Change has an absolute path. Without HasText it is only a place.
	sdk.Change
	HasText    bool
	Kind       suggest.Kind
	Confidence float64
	Source     string
	Reason     string
	// cause is the ID of the edit that it follows from.
	cause int
	// content is the text of its file, without a byte order mark.
	content string
}

// A Report is the outcome of a check.
type Report struct {
	change *Change
	// Hunks counts the edits and the moves of files that were checked.
	Hunks int
	// Findings are grouped by their causes, and the deductions come first.
	Findings []Finding
	// Fixed are the findings that have been applied.
	Fixed []Finding
	// Notes are what else the user should know.
	Notes []string
	// Failed names the compositions that gave no answer, so that findings may be missing.
	Failed []string
}

// Run checks a change.
func Run(ctx context.Context, change *Change, options Options) (*Report, error) {
	report := &Report{change: change}
	if len(change.Files) == 0 {
		return report, nil
	}
	s, stop, err := start(ctx, change, options)
	if err != nil {
		return nil, err
	}
	defer stop()
	snapshot, files, err := prepare(ctx, s, change, options.Session.Settings.Exclude)
	if err != nil {
		return nil, err
	}
	review, err := s.Review(ctx, snapshot, files)
	if err != nil {
		return nil, fmt.Errorf("%w, which is more than ensue checks at once: check it in parts", err)
	}
	report.Hunks = len(review.Edits) + len(review.Moves)
	report.Failed = review.Failed
	report.Notes = notesOf(review.Candidates)
	for _, c := range Describe(ctx, snapshot, s.Parser(), review) {
		if confidence, reported := builtIn.Decide(c, options.Threshold); reported && !s.Disables(c.Source) {
			report.Findings = append(report.Findings, unsilenced(findingOf(c.Scored, confidence, snapshot))...)
		}
	}
	if !s.Disables(SourceLeftover) {
		report.addLostImports(ctx, snapshot, s.Parser(), options.Session.Settings.Exclude)
	}
	sortFindings(report.Findings)
	return report, nil
}

// prepare returns the project as it is after a change, and those of the change's files that are part of it.
func prepare(
	ctx context.Context, s *session.Session, change *Change, exclude []string,
) (*workspace.Snapshot, []suggest.ChangedFile, error) {
	snapshot, err := s.AwaitIndex(ctx)
	if err != nil {
		return nil, nil, err
	}
	if len(s.Plugins().Compositions()) == 0 {
		return nil, nil, errors.New("no composition plugin was found: run ensue doctor")
	}
	excluded, err := change.ownExclusions(snapshot)
	if err != nil {
		return nil, nil, err
	}
	snapshot = snapshot.Without(excluded)

	if err := change.requireSources(s.Parser(), exclude); err != nil {
		return nil, nil, err
	}

	var files []suggest.ChangedFile
	for _, revised := range change.Files {
		f := snapshot.File(revised.Path)
		if f == nil || revised.Lacking {
			continue
		}
		changed := session.ChangedFile(revised, f.Text)
		if at := conflictStart.FindStringIndex(f.Text); at != nil && !conflictStart.MatchString(changed.Before) {
			line := text.LineNumber(f.Text, at[0])
			return nil, nil, fmt.Errorf("%s:%d has conflict markers: resolve the conflict, and check again",
				change.name(f.Path), line)
		}
		files = append(files, changed)
	}
	return snapshot, files, nil
}

var conflictStart = regexp.MustCompile(`(?ms)^<{7}[ \r\n].*?^={7}\r?$.*?^>{7}(\s|$)`)

// notesOf returns the messages of the notices, but for those that would name a secret file.
func notesOf(candidates []suggest.Scored) []string {
	var notes []string
	for _, c := range candidates {
		if c.Action == sdk.Notice && !strings.Contains(c.Reason, string(workspace.Secret)) {
			notes = append(notes, c.Reason)
		}
	}
	slices.Sort(notes)
	return slices.Compact(notes)
}

func findingOf(c suggest.Scored, confidence float64, snapshot *workspace.Snapshot) Finding {
	return Finding{
		Change:     c.Change,
		HasText:    c.HasText(),
		Kind:       c.Kind,
		Confidence: confidence,
		Source:     c.Source,
		Reason:     c.Reason,
		cause:      c.Cause,
		content:    snapshot.File(c.Path).Text,
	}
}

// A cause is what the findings of one group have in common.
type cause struct {
	kind   suggest.Kind
	edit   int
	reason string
}

func (f Finding) group() cause { return cause{kind: f.Kind, edit: f.cause, reason: f.Reason} }

// sortFindings puts the deductions first, then the group with the surest finding, and within a group goes by place.
func sortFindings(findings []Finding) {
	best := map[cause]float64{}
	for _, f := range findings {
		best[f.group()] = max(best[f.group()], f.Confidence)
	}
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(
			cmp.Compare(a.Kind, b.Kind),
			cmp.Compare(best[b.group()], best[a.group()]),
			cmp.Compare(a.cause, b.cause),
			strings.Compare(a.Reason, b.Reason),
			strings.Compare(a.Path, b.Path),
			cmp.Compare(a.Start, b.Start),
		)
	})
}

// lines returns the whole lines that a finding changes or points at. They are empty for a gap between two lines.
func (f Finding) lines() text.Span {
	insertsLines := !f.HasText || strings.HasSuffix(f.Text, "\n")
	if f.Empty() && insertsLines && text.LineStart(f.content, f.Start) == f.Start {
		return f.Span
	}
	return text.WholeLines(f.content, f.Span)
}

// diff returns those lines as they are, and as they would be.
func (f Finding) diff() (old, now string) {
	lines := f.lines()
	old = lines.In(f.content)
	return old, text.Apply(old, text.Change{Span: f.Shift(-lines.Start), Text: f.Text})
}
