package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// MaxBlob is the size in bytes from which a file is not read. It is no source file, and a clone may lack it.
const MaxBlob = 4 << 20

// ErrMissing says that a clone, usually a partial one, lacks an object.
var ErrMissing = errors.New("the clone lacks the content of a file")

// An Entry is a regular file of a commit.
type Entry struct {
	Path string // from the top, with slashes
	Blob string
}

// Tree lists the regular files of a commit, but for those whose paths would be unsafe to write.
func (r Repo) Tree(ctx context.Context, commit string) ([]Entry, error) {
	listing, err := r.run(ctx, "ls-tree", "-r", "-z", "--full-tree", "--end-of-options", commit)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrMissing, err)
	}
	var entries []Entry
	for _, record := range records(listing) {
		about, path, _ := strings.Cut(record, "\t")
		// A folder named .git could make a server's git run what the commit chooses.
		inGitDir := slices.Contains(strings.Split(strings.ToLower(path), "/"), ".git")
		if strings.HasPrefix(about, "100") && filepath.IsLocal(path) && !inGitDir {
			entries = append(entries, Entry{Path: path, Blob: about[strings.LastIndexByte(about, ' ')+1:]})
		}
	}
	return entries, nil
}

// Extract writes files into a folder as they are stored, with no filter or conversion.
func (r Repo) Extract(ctx context.Context, entries []Entry, dir string) error {
	var ids []string
	for _, e := range entries {
		ids = append(ids, e.Blob)
	}
	return r.Blobs(ctx, ids, func(i int, content []byte) error {
		path := filepath.Join(dir, entries[i].Path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)); err != nil {
			return fmt.Errorf("check out %s: %w", entries[i].Path, err)
		}
		return nil
	})
}

// Track makes a scratch folder a checkout that tracks some files, so that no rule ignores them there.
// It stores none of their content.
func Track(ctx context.Context, dir string, paths []string) error {
	const emptyBlob = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
	if _, err := output(commandIn(ctx, dir, "init", "--quiet", "--template=", "--object-format=sha1")); err != nil {
		return fmt.Errorf("make a repository in %s: %w", dir, err)
	}
	var index strings.Builder
	for _, path := range paths {
		fmt.Fprintf(&index, "100644 %s\t%s\x00", emptyBlob, path)
	}
	cmd := commandIn(ctx, dir, "update-index", "-z", "--index-info")
	cmd.Stdin = strings.NewReader(index.String())
	_, err := output(cmd)
	return err
}

// Blobs hands over the content of each object in turn, but for those that are missing or too large.
func (r Repo) Blobs(ctx context.Context, ids []string, take func(i int, content []byte) error) error {
	cmd := r.command(ctx, "cat-file", "--batch=%(objectsize)", "--buffer")
	cmd.Stdin = strings.NewReader(strings.Join(ids, "\n"))
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	defer func() { _, _ = out.Close(), cmd.Wait() }()
	blobs := bufio.NewReaderSize(out, 1<<16)
	for i := range ids {
		header, err := blobs.ReadString('\n')
		if err != nil {
			return ErrMissing
		}
		size, err := strconv.Atoi(strings.TrimSpace(header))
		if err != nil { // it is missing
			continue
		}
		if size >= MaxBlob {
			_, err = blobs.Discard(size + 1) // a line feed follows each
		} else {
			content := make([]byte, size+1)
			if _, err = io.ReadFull(blobs, content); err == nil {
				err = take(i, content[:size])
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
