package scenario

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/core/editor"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file has the commands for what happens to a project between sittings, or behind the editor's back.

// git runs git in the project, as someone with no settings.
func (p *play) git(ctx context.Context, s step) error {
	identity := []string{"-c", "user.name=scenario", "-c", "user.email=scenario@example.com"}
	cmd := exec.CommandContext(ctx, "git", slices.Concat(identity, s.args)...)
	cmd.Dir = p.root
	// A test that a hook runs inherits variables that name another repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "GIT_") })
	cmd.Env = append(cmd.Env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	return nil
}

// commitAll makes the project a repository with one commit.
func (p *play) commitAll(ctx context.Context) error {
	for _, args := range []string{"init -b main", "add -A", "commit -m first"} {
		if err := p.git(ctx, step{args: strings.Fields(args)}); err != nil {
			return fmt.Errorf("git %s: %w", args, err)
		}
	}
	return nil
}

// connect starts an ensue, and an editor with no open file.
func (p *play) connect(ctx context.Context) error {
	peer, err := p.start(p.root)
	if err != nil {
		return err
	}
	e := editor.Attach(peer.To, peer.From, p.root)
	p.Editor = e
	p.prepared = false
	p.disconnect = func() {
		e.Quit()
		peer.Wait()
		p.disconnect = func() {}
	}
	return p.Initialize(ctx, p.capabilities, editor.Offline)
}

// restart ends the editor, which loses what is not saved, and starts it again with one file open.
func (p *play) restart(ctx context.Context, s step) error {
	p.disconnect()
	if err := p.connect(ctx); err != nil {
		return err
	}
	p.last.path, p.last.cursor = p.path(s.args[0]), 0
	return p.open(ctx, s.args[0])
}

// reload gives a buffer the text of its file, as an editor does after the file has changed.
func (p *play) reload(_ context.Context, s step) error {
	path := p.path(s.args[0])
	content, err := os.ReadFile(path)
	if err == nil {
		p.Change(path, text.Between(p.Text(path), strings.TrimPrefix(string(content), "\ufeff")))
	}
	return err
}
