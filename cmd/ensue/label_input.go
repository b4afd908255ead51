package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/ensue-lsp/ensue/core/config"
	"github.com/ensue-lsp/ensue/core/git"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/workspace"
)

// A labelInput is a change, and what may be done with each of its files. A moved file is listed under both paths.
type labelInput struct {
	files   []git.FileDiff
	leftOut map[string]bool // they reach no plugin and no endpoint
	private map[string]bool // their lines reach no page
}

func (f *labelFlags) read(ctx context.Context, args []string, stdin io.Reader, s config.Settings) (labelInput, error) {
	c := labelInput{leftOut: map[string]bool{}, private: map[string]bool{}}
	here, err := filepath.Abs(f.repo)
	if err != nil {
		return c, err
	}
	here = lsp.Resolve(here)
	repo, noRepo := git.Open(ctx, f.repo)
	root := workspace.RootOf(filepath.Join(here, "file"))
	if repo.Top != "" {
		root = lsp.Resolve(repo.Top)
	}
	bases := []string{root}

	switch {
	case f.patch != "":
		// Its paths may also start at the folder in which it was made.
		bases = append(bases, here)
		c.files, err = readPatch(f.patch, stdin)
		if noRepo == nil {
			repo.Complete(ctx, c.files)
		}
	case noRepo != nil:
		err = fmt.Errorf("%w; a patch needs no repository: give it with --patch", noRepo)
	case len(args) > 0:
		err = c.readRevision(ctx, repo, args[0])
	default:
		c.files, err = repo.Uncommitted(ctx, f.staged)
	}
	if err != nil {
		return c, err
	}
	c.apply(workspace.NewRules(root, s.Exclude...), bases...)
	if f.engine == "syntax" {
		return c, nil
	}
	return c, c.checkSending(bases)
}

func readPatch(name string, stdin io.Reader) ([]git.FileDiff, error) {
	var content []byte
	var err error
	if name == "-" {
		name = "standard input"
		content, err = io.ReadAll(stdin)
	} else {
		content, err = os.ReadFile(name)
	}
	if err != nil {
		return nil, err
	}
	files, err := git.ParsePatch(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return files, nil
}

// readRevision also applies the exclusions that the revision itself holds. It may be a branch that is not
// checked out, or belong to a repository with no work tree.
func (c *labelInput) readRevision(ctx context.Context, repo git.Repo, revision string) error {
	from, to, err := repo.Ends(ctx, revision)
	if err != nil {
		return err
	}
	if c.files, err = repo.Diff(ctx, from, to); err != nil {
		return err
	}
	entries, err := repo.Tree(ctx, to)
	entries = slices.DeleteFunc(entries, func(e git.Entry) bool { return !workspace.ListsExclusions(path.Base(e.Path)) })
	if err != nil || len(entries) == 0 {
		return err
	}
	scratch, err := os.MkdirTemp("", "ensue-label-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	scratch = lsp.Resolve(scratch)

	// Git ignored none of the files of the change.
	var tracked []string
	for _, file := range c.files {
		tracked = append(tracked, file.Path, file.OldPath)
	}
	if err := errors.Join(repo.Extract(ctx, entries, scratch), git.Track(ctx, scratch, tracked)); err != nil {
		return err
	}
	c.apply(workspace.NewRules(scratch), scratch)
	return nil
}

// namesOf returns each absolute path that a file of a change may stand for.
func namesOf(file git.FileDiff, bases []string) []string {
	var names []string
	for _, name := range append([]string{file.Path, file.OldPath}, file.Spellings...) {
		if filepath.IsAbs(name) {
			names = append(names, lsp.Resolve(name))
			continue
		}
		for _, base := range bases {
			names = append(names, filepath.Join(base, name))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (c *labelInput) apply(rules *workspace.Rules, bases ...string) {
	leftOut := func(name string) bool { return rules.Exclusion(name) != "" }
	for _, file := range c.files {
		names := namesOf(file, bases)
		for _, name := range []string{file.Path, file.OldPath} {
			c.leftOut[name] = c.leftOut[name] || slices.ContainsFunc(names, leftOut)
			c.private[name] = c.private[name] || slices.ContainsFunc(names, rules.Private)
		}
	}
}

// checkSending asks the settings of each folder from which the endpoint would get a file.
func (c *labelInput) checkSending(bases []string) error {
	checked := map[string]bool{}
	for _, file := range c.files {
		for _, name := range namesOf(file, bases) {
			dir := filepath.Dir(name)
			if c.leftOut[file.Path] || checked[dir] {
				continue
			}
			checked[dir] = true
			if err := config.CheckSending(dir); err != nil {
				return fmt.Errorf("nothing is sent to the endpoint, because %w. --engine syntax needs none", err)
			}
		}
	}
	return nil
}
