package registry

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

const (
	// A plugin that takes longer over a call with no deadline of its own is taken to hang.
	callLimit = 5 * time.Second
	// The wait before a restart doubles with each failure in a row, between these bounds.
	firstBackoff = 250 * time.Millisecond
	lastBackoff  = time.Minute
)

// idleLimit is how long a process stays without a call. A start costs about 10 ms and the files that the plugin held,
// which is little against the memory of a dozen processes in each of several editors.
var idleLimit = 5 * time.Minute

var errClosed = errors.New("ensue is shutting down")

// A State says what a plugin's process is doing.
type State string

// The states of a plugin.
const (
	Idle    State = "idle"
	Running State = "running"
	Failed  State = "failed"
)

// A Plugin is one executable, or one composition of a bundle. Its process starts with the first call, and again
// after a failure or a long time without calls.
type Plugin struct {
	Path string
	transport.Description
	// bundle is the plugin whose process serves this one too, or nil.
	bundle *Plugin
	log    zerolog.Logger
	cache  cacheEntry
	// unverified says that the description is from the cache, and that the process has not been asked for it since.
	unverified atomic.Bool

	mu       sync.Mutex
	process  *process
	failures int       // in a row
	retryAt  time.Time // no start before this
	reported string    // the last cause that was logged
	closed   bool
	calls    int         // in flight
	idle     *time.Timer // counts from the end of the last call
}

// describe learns what the plugin is from the cache, or else from its process, which it stops again.
func (p *Plugin) describe(ctx context.Context, useCache bool) error {
	if useCache {
		if description, found := p.cache.load(); found {
			p.Description = description
			p.unverified.Store(true)
			return nil
		}
	}
	defer p.stop()
	return p.call(ctx, func(ctx context.Context, c *transport.Client) (err error) {
		p.Description, err = p.askDescription(ctx, c)
		return err
	})
}

// askDescription also brings the cache up to date.
func (p *Plugin) askDescription(ctx context.Context, c *transport.Client) (transport.Description, error) {
	description, err := c.Describe(ctx)
	if err != nil {
		return description, err
	}
	if description.Name == "" {
		return description, errors.New("it has no name")
	}
	if err := p.cache.store(description); err != nil {
		p.log.Debug().Err(err).Msg("the plugin's description cannot be cached")
	}
	return description, nil
}

// Start starts the process ahead of its first call.
func (p *Plugin) Start() {
	release := p.hold()
	defer release()
	_, _ = p.running()
}

// hold keeps the process from being ended as idle, until the function that it returns is called.
func (p *Plugin) hold() (release func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.calls++
	return func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.calls--
		if p.idle == nil {
			p.idle = time.AfterFunc(idleLimit, p.stopIfIdle)
		} else {
			p.idle.Reset(idleLimit)
		}
	}
}

func (p *Plugin) stopIfIdle() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.calls == 0 {
		p.stopLocked()
	}
}

// State returns what the process is doing.
func (p *Plugin) State() State {
	if p.bundle != nil {
		return p.bundle.State()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.process != nil:
		return Running
	case p.failures > 0:
		return Failed
	}
	return Idle
}

// Parse calls an adapter.
func (p *Plugin) Parse(ctx context.Context, path, text string, errorsOnly bool) (facts *sdk.Facts, err error) {
	err = p.call(ctx, func(ctx context.Context, c *transport.Client) error {
		facts, err = c.Parse(ctx, path, text, errorsOnly)
		return err
	})
	return facts, err
}

// Suggest calls a composition. One that misses the deadline of ctx is restarted.
func (p *Plugin) Suggest(ctx context.Context, pass *sdk.Pass) (found []sdk.Suggestion, err error) {
	server, bundled := p, ""
	if p.bundle != nil {
		server, bundled = p.bundle, p.Name
	}
	err = server.call(ctx, func(ctx context.Context, c *transport.Client) error {
		found, err = c.SuggestBy(ctx, bundled, pass)
		return err
	})
	return found, err
}

func (p *Plugin) call(ctx context.Context, do func(context.Context, *transport.Client) error) error {
	release := p.hold()
	defer release()
	running, err := p.running()
	if err != nil {
		return err
	}
	if _, limited := ctx.Deadline(); !limited {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, callLimit)
		defer cancel()
	}
	if p.unverified.Swap(false) {
		// A plugin may describe itself by settings of its own. The next ensue then learns of a change.
		_, _ = p.askDescription(ctx, running.client) // a failure shows in the call itself
	}
	err = do(ctx, running.client)

	p.mu.Lock()
	defer p.mu.Unlock()
	hung := errors.Is(context.Cause(ctx), context.DeadlineExceeded)
	if hung && err != nil {
		err = status.Error(codes.DeadlineExceeded, "it gave no answer in time")
	}
	switch code := status.Code(err); {
	case err == nil:
		p.failures = 0
	case ctx.Err() != nil && !hung: // the caller gave up
	case p.process != running: // another call saw the failure first
	case hung || code == codes.Unavailable || code == codes.DeadlineExceeded:
		p.process = nil
		running.kill()
		p.fail(err)
	default:
		p.report(err)
	}
	return err
}

func (p *Plugin) running() (*process, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.closed:
		return nil, errClosed
	case p.process != nil:
		return p.process, nil
	case time.Now().Before(p.retryAt):
		return nil, fmt.Errorf("%s has failed, and is not due to start again", p.Path)
	}
	started, err := start(p.Path)
	if err != nil {
		p.fail(err)
		return nil, err
	}
	p.process = started
	return started, nil
}

func (p *Plugin) fail(err error) {
	p.retryAt = time.Now().Add(min(firstBackoff<<min(p.failures, 16), lastBackoff))
	p.failures++
	p.report(err)
}

// report logs a failure, unless the one before had the same cause.
func (p *Plugin) report(err error) {
	if cause := status.Code(err).String(); cause != p.reported {
		p.reported = cause
		p.log.Warn().Err(err).Str("path", p.Path).Msg("a plugin failed, and ensue goes on without its answer")
	}
}

func (p *Plugin) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stopLocked()
}

func (p *Plugin) stopLocked() {
	if p.process != nil {
		p.process.kill()
		p.process = nil
	}
}

func (p *Plugin) close() {
	if p.bundle != nil {
		p = p.bundle
	}
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	p.stop()
}
