package check

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file applies the deductions. It is the only place where ensue writes a file of the user's.

// maxRounds is how often the work tree is fixed in a row. One fix can call for another, as an argument does for its
// import.
const maxRounds = 3

// Fix checks a change and applies its deductions. The report has the findings that are left.
func Fix(ctx context.Context, change *Change, options Options) (*Report, error) {
	var fixed []Finding
	for round := 0; ; round++ {
		report, err := Run(ctx, change, options)
		if err != nil {
			return nil, err
		}
		if round < maxRounds {
			report.applyDeductions()
		}
		isLast := len(report.Fixed) == 0 || !change.isWorkTree()
		fixed = append(fixed, report.Fixed...)
		if isLast {
			report.Fixed = fixed
			return report, nil
		}
		change, err = Read(ctx, change.Root, change.Target, options.Session.Settings.Exclude)
		if err != nil {
			return nil, err
		}
	}
}

// applyDeductions writes the deductions that have a text, and moves them from the findings to the fixed ones.
func (r *Report) applyDeductions() {
	byFile := compatible(r.Findings, func(f Finding) bool { return f.HasText && f.Kind == suggest.Deduction })
	applied := map[Finding]bool{}
	for _, path := range slices.Sorted(maps.Keys(byFile)) {
		if err := r.change.rewrite(path, byFile[path]); err != nil {
			r.Notes = append(r.Notes, fmt.Sprintf("%s is not fixed: %v", r.change.name(path), err))
			continue
		}
		for _, f := range byFile[path] {
			applied[f] = true
		}
	}
	var left []Finding
	for _, f := range r.Findings {
		if applied[f] {
			r.Fixed = append(r.Fixed, f)
		} else {
			left = append(left, f)
		}
	}
	r.Findings = left
}

// compatible returns the wanted findings of each file in the order of its text, without those that overlap another.
func compatible(findings []Finding, wanted func(Finding) bool) map[string][]Finding {
	byFile := map[string][]Finding{}
	for _, f := range findings {
		if wanted(f) {
			byFile[f.Path] = append(byFile[f.Path], f)
		}
	}
	for path, all := range byFile {
		slices.SortStableFunc(all, func(a, b Finding) int {
			if a.Start == b.Start {
				return a.End - b.End
			}
			return a.Start - b.Start
		})
		var kept []Finding
		for _, f := range all {
			if len(kept) == 0 || kept[len(kept)-1].End <= f.Start {
				kept = append(kept, f)
			}
		}
		byFile[path] = kept
	}
	return byFile
}

// applied returns the text of a file with some compatible findings made.
func applied(findings []Finding) string {
	changes := make([]text.Change, len(findings))
	for i, f := range findings {
		changes[i] = f.Change.Change
	}
	return text.Apply(findings[0].content, changes...)
}

// rewrite makes the findings of one file, if the work tree has the text that they were made for.
func (c *Change) rewrite(path string, findings []Finding) error {
	if _, differs := c.Overlay[path]; differs && c.Staged {
		return errors.New("it has unstaged changes")
	} else if differs {
		return errors.New("the work tree has another version of it")
	}
	stored, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	mark, same := strings.CutSuffix(string(stored), findings[0].content)
	if !same || mark != "" && mark != byteOrderMark {
		return errors.New("it has changed since it was checked")
	}
	return replaceFile(path, mark+applied(findings))
}

// replaceFile gives a file another content in one step, so that a crash or a full disk leaves the old one whole.
func replaceFile(path, content string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	next, err := os.CreateTemp(filepath.Dir(path), ".ensue-fix-*")
	if err != nil {
		return err
	}
	_, err = next.WriteString(content)
	err = errors.Join(err, next.Chmod(info.Mode()), next.Sync(), next.Close())
	if err == nil {
		err = os.Rename(next.Name(), path)
	}
	if err != nil {
		_ = os.Remove(next.Name())
	}
	return err
}
