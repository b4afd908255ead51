package session

import (
	"cmp"
	"context"
	"time"

	"github.com/ensue-lsp/ensue/core/fault"
	"github.com/ensue-lsp/ensue/core/history"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/models/onnx"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file decides when the pipeline runs without being asked.

const (
	// DefaultSettle is the pause after which the invoker is asked whether an edit is finished.
	DefaultSettle = 250 * time.Millisecond
	// A pause after a letter must be longer by this share, as many fall within a word. A rename that is typed to its
	// end is still followed within half a second.
	midWordShare = 0.4
	// After this pause the invoker is asked once more about an edit that it took for unfinished. A word that might
	// have gone on is then likelier to be whole.
	longPause = 1200 * time.Millisecond
	// DefaultWait is how long a run waits for the server, unless it is asked to wait otherwise.
	DefaultWait = 2 * time.Second
	// quickWait is how long the first run after an edit does.
	quickWait = 60 * time.Millisecond
	// defaultExpire is how long suggestions stay when the user edits nothing.
	defaultExpire = 15 * time.Minute
	// After this pause the memory of the last run goes back to the system.
	releaseAfter = 5 * time.Second
)

// A schedule is the timers of a session, and what it takes to tell a late result from a current one.
type schedule struct {
	runTimer     *time.Timer
	expiryTimer  *time.Timer
	releaseTimer *time.Timer
	// textCtx lasts while the buffers stay as they are. All work on them ends with it.
	textCtx       context.Context
	endTextCtx    context.CancelFunc
	stopAutomatic context.CancelFunc
	// changed says that the user has changed a text since the last run began.
	changed   bool
	changedAt time.Time
	// Runs are numbered as they begin. A result is shown only if it is of a later run than what is on show.
	lastRun  int
	shownRun int
}

func (s *Session) startSchedule() {
	s.textCtx, s.endTextCtx = context.WithCancel(s.life)
	s.stopAutomatic = func() {}
	s.runTimer = stoppedTimer(s.runAfterPause)
	s.expiryTimer = stoppedTimer(s.expire)
	s.releaseTimer = time.AfterFunc(releaseAfter, s.releaseMemory)
}

func stoppedTimer(action func()) *time.Timer {
	timer := time.AfterFunc(time.Hour, action)
	timer.Stop()
	return timer
}

func (s *Session) settle() time.Duration { return cmp.Or(s.settings.Settle, DefaultSettle) }

// cancelWork ends all work on the texts as they were.
func (s *Session) cancelWork() {
	s.endTextCtx()
	s.textCtx, s.endTextCtx = context.WithCancel(s.life)
}

// outdateRuns keeps the runs that are under way from showing their results.
func (s *Session) outdateRuns() {
	s.lastRun++
	s.shownRun = s.lastRun
}

// awaitPause has the pipeline run when the user pauses after a change, which has led to content.
func (s *Session) awaitPause(change text.Change, content string) {
	s.changed = true
	s.changedAt = time.Now()
	s.expiryTimer.Reset(cmp.Or(s.settings.Expire, defaultExpire))
	delay := s.settle()
	end := change.Start + len(change.Text)
	isKeystroke := change.Len()+len(change.Text) <= 4
	if isKeystroke && end > 0 && text.IsWordByte(content[end-1]) {
		delay += time.Duration(midWordShare * float64(delay))
	}
	s.runTimer.Reset(delay)
}

// runSoon has the pipeline run again because something other than the text has changed. While the user types, the
// next pause will see to that.
func (s *Session) runSoon() {
	if hasMoves := s.hasMoves(); !s.changed && (hasMoves || s.history.HasEdits() || s.history.HasRenames()) {
		s.runTimer.Reset(s.settle() / 10)
	}
}

// runAfterPause makes a quick run, so that what is sure is shown at once, and a full one if that was partial.
func (s *Session) runAfterPause() {
	defer fault.Contain(s.log, "making suggestions")
	s.mu.Lock()
	if s.settings.Paused || s.settings.Manual && s.changed {
		s.history.Settle()
		s.changed = s.settings.Manual // in manual mode the change waits for a request
		s.mu.Unlock()
		return
	}
	quick := s.begin(Request{Wait: quickWait}, quickRun)
	s.mu.Unlock()

	// A run fails only if the text has changed, and then another follows.
	if _, err := quick.finish(s.life); err != nil || !quick.partial {
		return
	}
	s.mu.Lock()
	if s.changed || s.lastRun != quick.number {
		s.mu.Unlock()
		return
	}
	full := s.begin(Request{Wait: cmp.Or(s.options.ServerWait, DefaultWait)}, fullRun)
	s.mu.Unlock()
	_, _ = full.finish(s.life)
}

// expire forgets the edits of a user who has long gone on to something else.
func (s *Session) expire() {
	defer fault.Contain(s.log, "forgetting edits")
	s.mu.Lock()
	defer s.mu.Unlock()
	s.history = history.New()
	s.lastOutcome = outcome{expired: true}
	s.outdateRuns()
	s.show(&suggest.Set{})
}

func (s *Session) releaseMemory() {
	s.parser.Release()
	onnx.Release()
}
