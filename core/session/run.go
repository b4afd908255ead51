package session

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/ensue-lsp/ensue/core/pipeline"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// ErrChanged says that the text changed before the suggestions for it were ready.
var ErrChanged = errors.New("the text changed while suggestions were being made")

// sureWait is how long an early request waits for the server. One that is not busy answers well within it.
const sureWait = 250 * time.Millisecond

// A Request asks for suggestions.
type Request struct {
	Cursor        suggest.Place // has no path if it is not known
	Limit         int
	MinConfidence *float64 // nil for what an editor is shown
	Intent        string   // the user's standing one if empty
	Files         []string // look nowhere else; nil for everywhere
	Wait          time.Duration
	Explain       bool // also return what is withheld
	// Early has the answer come without the part of a slow server, if something is sure. The display gets the rest.
	Early bool
	// Finish says that the user asks, which finishes the edit in progress.
	Finish bool
}

// An occasion is why a run is made.
type occasion int

const (
	requestedRun occasion = iota
	quickRun              // the first after a pause
	fullRun               // follows a quick one that was partial
)

// A run is one call of the pipeline. It begins with the session locked, and finishes on any goroutine.
type run struct {
	session *Session
	request Request
	number  int
	input   *suggest.Input
	budget  pipeline.Budget
	ctx     context.Context
	cancel  context.CancelFunc
	partial bool
}

// Suggest takes the present state at once. The function that it returns makes the suggestions for that state, and
// may be called on another goroutine.
func (s *Session) Suggest(request Request) func(context.Context) (*suggest.Set, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.begin(request, requestedRun).finish
}

// Input settles the edit in progress, and returns what the pipeline would be given for a request.
func (s *Session) Input(request Request) *suggest.Input {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.newInput(request)
}

func (s *Session) newInput(request Request) *suggest.Input {
	snapshot := s.syncedSnapshot()
	s.history.Settle()
	s.moveCursor(request.Cursor)
	if request.Finish {
		s.history.Finish()
	}
	s.feedback.dismiss(s.history.TakeUndone(), s.workspace.Text)
	in := &suggest.Input{
		Snapshot:    snapshot,
		Cursor:      request.Cursor,
		Intent:      feature.CleanIntent(cmp.Or(request.Intent, s.intent)),
		Files:       request.Files,
		Feedback:    s.feedback.snapshot(),
		Shown:       s.shown,
		Disabled:    s.settings.Disable,
		Server:      s.options.Server,
		Diagnostics: s.newDiagnostics,
		Edits:       s.history.Edits(),
		Accepted:    s.history.Accepted(),
		Pastes:      s.history.Pastes(),
		Moves:       s.moves(),
		Renames:     s.renames(),
		AfterUndo:   s.history.Quiet(),
	}
	// Whoever sets a threshold or names files wants all there is, and not what an editor would show.
	if request.MinConfidence == nil && request.Files == nil {
		in.Typing = s.typing()
	}
	if in.Typing != nil {
		in.TypesSuggestion = s.typesSuggestion(in.Typing)
		in.ShownIsCurrent = in.TypesSuggestion || s.isFollowed(in.Typing)
	}
	for _, suggestion := range s.shown.All {
		if suggestion.Kind == suggest.Guess && s.actedOn[suggestion.CauseID] {
			in.Kept = append(in.Kept, suggestion)
		}
	}
	return in
}

func (s *Session) begin(request Request, why occasion) *run {
	r := &run{session: s, request: request, input: s.newInput(request)}
	if s.settings.Paused || len(r.input.Edits) > 0 && s.yields(r.input.Edits[0].Path) {
		r.input.Edits = nil
		r.input.Typing = nil
	}
	r.input.ShortPause = why != requestedRun && time.Since(s.changedAt) < longPause
	r.budget = pipeline.Budget{
		Policy:        s.policy(),
		ServerWait:    request.Wait,
		Explicit:      why == requestedRun,
		Quick:         why == quickRun,
		Endpoint:      s.backgroundEndpoint(r.input),
		MinConfidence: request.MinConfidence,
		Withheld:      request.Explain,
	}
	if request.Early {
		r.budget.SureWait = sureWait
	}
	r.ctx, r.cancel = context.WithCancel(s.textCtx)
	if r.servesDisplay() {
		s.runTimer.Stop()
		s.stopAutomatic()
		s.changed = false
	}
	if why != requestedRun {
		s.stopAutomatic = r.cancel
	}
	s.lastRun++
	r.number = s.lastRun
	return r
}

// servesDisplay reports whether the run is over the whole project, so that its result is the editor's too.
func (r *run) servesDisplay() bool { return r.request.Files == nil }

// finish runs the pipeline, and shows its result unless something has overtaken it.
func (r *run) finish(caller context.Context) (*suggest.Set, error) {
	s := r.session
	s.releaseTimer.Stop()
	defer s.releaseTimer.Reset(releaseAfter)
	defer r.cancel()
	defer context.AfterFunc(caller, r.cancel)()

	result, trace := s.pipeline.Run(r.ctx, r.input, r.budget)
	r.partial = result.Partial
	if r.ctx.Err() == nil {
		s.logTrace(trace)
		if r.budget.Explicit {
			s.options.Trace(trace)
		}
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if r.ctx.Err() != nil {
		if r.budget.Explicit {
			s.runSoon() // the display has lost its run
		}
		return nil, errors.Join(caller.Err(), ErrChanged)
	}
	return r.publish(result, trace), nil
}

// publish shows the result of a run, and returns the answer to its request.
func (r *run) publish(result pipeline.Result, trace suggest.Trace) *suggest.Set {
	s := r.session
	if typing := trace.Input.Typing; typing != nil && !typing.Finished && trace.Input.ShortPause {
		s.runTimer.Reset(longPause - time.Since(s.changedAt))
	}
	if result.Unchanged {
		s.lastOutcome.unfinished = true
		return r.reply(s.shown, s.shown.Shown(), nil)
	}
	known := map[sdk.Change]suggest.Suggestion{}
	for _, suggestion := range s.shown.All {
		known[suggestion.Change] = suggestion
	}
	s.carry.asked = s.carry.asked || r.request.Finish
	wantsAll := s.carry.asked || r.request.MinConfidence != nil
	answer := s.adopt(s.withoutUnasked(result.Answer, trace.Input, wantsAll), known)
	display := s.adopt(s.withoutUnasked(result.Display, trace.Input, s.carry.asked), known)
	if result.Partial {
		// The suggestions of the slow sources stay until those have answered.
		display = withEarlier(display, s.shown)
	}
	if result.Partial && r.request.Early {
		s.runTimer.Reset(0)
	}
	if r.servesDisplay() && r.number > s.shownRun {
		s.shownRun = r.number
		s.lastOutcome = outcomeOf(trace)
		s.recordFollowed(trace.Input)
		s.show(display)
	}

	offered := answer.All
	if r.request.MinConfidence == nil {
		answer = display
		offered = display.Shown()
	}
	reply := r.reply(answer, offered, result.Withheld)
	s.feedback.offer(answer, reply.All)
	return reply
}

// reply returns the answer to the run's request, which offers some suggestions of a set. withheld may be nil.
func (r *run) reply(set *suggest.Set, offered []suggest.Suggestion, withheld *suggest.Set) *suggest.Set {
	if r.budget.Explicit {
		offered = offered[:min(len(offered), r.request.Limit)]
	}
	reply := &suggest.Set{All: offered, Texts: map[string]string{}, LastEdit: set.LastEdit}
	if withheld != nil {
		reply.Withheld = withheld.All
		maps.Copy(reply.Texts, withheld.Texts)
	}
	maps.Copy(reply.Texts, set.Texts)
	return reply
}

// adopt returns a new set without what a change on disk or a dismissal has overtaken, and numbers the rest.
// A suggestion that is known keeps its ID, so that an editor can still name it.
func (s *Session) adopt(set *suggest.Set, known map[sdk.Change]suggest.Suggestion) *suggest.Set {
	outdated := map[string]bool{}
	for path, content := range set.Texts {
		present, _ := s.workspace.Text(path)
		outdated[path] = present != content
	}
	feedback := s.feedback.snapshot()
	set = set.Filter(func(suggestion suggest.Suggestion) bool {
		refused, _ := feedback.Lookup(suggestion.Change, set.Texts[suggestion.Path])
		_, hasCause := set.Texts[suggestion.Cause.Path]
		return !refused && hasCause && !outdated[suggestion.Path] && !outdated[suggestion.Cause.Path]
	})
	maps.DeleteFunc(set.Texts, func(path, _ string) bool { return outdated[path] })
	if _, current := set.Texts[set.LastEdit.Path]; !current {
		set.LastEdit = suggest.Place{}
	}
	for i, suggestion := range set.All {
		earlier, isKnown := known[suggestion.Change]
		if !isKnown {
			s.lastID++
			set.All[i].ID = s.lastID
			known[suggestion.Change] = set.All[i]
			continue
		}
		set.All[i].ID = earlier.ID
		// A guess keeps its first cause too. Its source may now name a sibling that was accepted, with whose undo
		// it would else be withdrawn.
		if content, isShown := s.shown.Texts[earlier.Cause.Path]; isShown && s.actedOn[earlier.CauseID] {
			set.All[i].Cause = earlier.Cause
			set.All[i].CauseID = earlier.CauseID
			set.Texts[earlier.Cause.Path] = content
		}
	}
	return set
}

// logTrace writes to the log what the compositions have done, and the first failure of a model.
func (s *Session) logTrace(trace suggest.Trace) {
	for _, stage := range trace.Stages {
		s.log.Debug().Str("stage", stage.Name).Int("candidates", len(stage.Candidates)).Dur("ms", stage.Duration).Msg("ran")
	}
	// The registry logs the failures of plugins.
	i := slices.IndexFunc(trace.Stages, func(stage suggest.Stage) bool { return stage.Err != nil && !stage.Composition })
	if i >= 0 {
		s.modelFailure.Do(func() {
			s.log.Warn().Err(trace.Stages[i].Err).Msg("a model has failed; the rules stand in for it")
		})
	}
}
