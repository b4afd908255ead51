package check

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/ensue-lsp/ensue/core/editor"
	"github.com/ensue-lsp/ensue/core/relay"
	"github.com/ensue-lsp/ensue/core/server"
	"github.com/ensue-lsp/ensue/core/session"
	"github.com/ensue-lsp/ensue/core/workspace"
)

// This file starts a session on the project as it is after a change.

const (
	serverStartLimit = 3 * time.Minute
	// Some servers know only the files that are open. They are given this many of the changed ones.
	maxOpened = 200
)

// start returns a session whose index is being built, and the function that ends it.
func start(ctx context.Context, change *Change, options Options) (*session.Session, func(), error) {
	if options.Server != nil {
		return startWithServer(ctx, change, options)
	}
	s := session.New(options.Session)
	s.AddRoot(change.Root)
	for path, content := range change.Overlay {
		s.Open(path, strings.TrimPrefix(content, byteOrderMark))
	}
	go s.Plugins().Start(change.Files[0].Path)
	return s, s.Stop, nil
}

// startWithServer puts a relay between the server and an editor with no screen, since only a relay can ask a server.
func startWithServer(ctx context.Context, change *Change, options Options) (*session.Session, func(), error) {
	cmd := exec.CommandContext(ctx, options.Server[0], options.Server[1:]...)
	cmd.Dir = change.Root
	peer := server.Start(cmd, io.Discard)
	// The change is reviewed whole, so the session need not carry on from it.
	options.Session.Settings.Disable = append(slices.Clip(options.Session.Settings.Disable), session.Uncommitted)
	sessions := make(chan *session.Session, 1)
	options.Session.Started = func(s *session.Session) { sessions <- s }

	requests, toRelay := io.Pipe()
	fromRelay, replies := io.Pipe()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		relay.Run(requests, replies, peer, options.Session)
	}()
	e := editor.Attach(toRelay, fromRelay, change.Root)
	stop := func() {
		e.Quit()
		<-ended
	}
	s := <-sessions
	if err := openChange(ctx, e, s, change, options); err != nil {
		stop()
		return nil, nil, fmt.Errorf("start %s: %w", options.Server[0], err)
	}
	return s, stop, nil
}

// openChange gives the server the texts of a change, and waits until it has loaded the project.
func openChange(ctx context.Context, e *editor.Editor, s *session.Session, change *Change, options Options) error {
	ctx, cancel := context.WithTimeout(ctx, serverStartLimit)
	defer cancel()
	if err := e.Initialize(ctx, editor.Capabilities, editor.Offline); err != nil {
		return err
	}
	rules := workspace.NewRules(change.Root, options.Session.Settings.Exclude...)
	isSource := func(path string) bool { return s.Parser().Language(path).Name != "" && rules.Exclusion(path) == "" }
	for _, path := range slices.Sorted(maps.Keys(change.Overlay)) {
		content := strings.TrimPrefix(change.Overlay[path], byteOrderMark)
		if isSource(path) {
			e.OpenWith(path, content)
		} else {
			s.Open(path, content)
		}
	}
	var opened []string
	for _, f := range change.Files {
		if len(opened) < maxOpened && isSource(f.Path) && e.Open(f.Path) == nil {
			opened = append(opened, f.Path)
		}
	}
	if len(opened) == 0 {
		// The answer comes after the session has been told of the root and the buffers.
		_, err := e.Request(ctx, relay.MethodStatus, struct{}{})
		return err
	}
	return e.Prepare(ctx, opened[0])
}
