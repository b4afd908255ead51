package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ensue-lsp/ensue/core/config"
	"github.com/ensue-lsp/ensue/core/fault"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/models"
	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

const (
	// DefaultWait is how long a run waits for the server, unless it is asked to wait otherwise.
	DefaultWait = 2 * time.Second
	// briefWait is how long the first run after an edit does.
	briefWait = 60 * time.Millisecond
	// It also leaves a composition that takes longer than this to the second.
	straggling = time.Second
	maxWait    = time.Minute
	// A composition has this long beyond the wait for the server. Then it is taken to hang.
	grace       = 3 * time.Second
	maxWithheld = 50
)

// ErrChanged says that the text changed before the suggestions for it were ready.
var ErrChanged = errors.New("the text changed while suggestions were being made")

// A Request asks for suggestions.
type Request struct {
	Cursor        Place // the last edit if it has no path
	Limit         int
	MinConfidence *float64 // nil for what an editor is shown
	Intent        string   // the user's standing one if empty
	Files         []string // look nowhere else; nil for everywhere
	Wait          time.Duration
	Explain       bool // also return what is withheld
}

// A run is one pass of the pipeline over one state.
type run struct {
	request  Request
	engine   *Engine
	snapshot *workspace.Snapshot
	edits    []sdk.Edit
	labelled []sdk.Edit // the same with their labels, once the compositions have run
	feedback feedback
	settings config.Settings
	onShow   *Board
	epoch    context.Context // ends when a buffer changes
	patience context.Context // ends when the server has had its time
	hurried  atomic.Bool     // a question was cut short by that
	// eager says that someone waits for the answer. Otherwise late diagnostics bring a run of their own.
	eager       bool
	models      models.Set
	threshold   float64      // of what an editor is shown
	observation *Observation // nil unless the engine is observed

	mu          sync.Mutex
	diagnostics []entry // those handed to compositions; an ID is an index
	outcomes    map[string]string
}

// Suggest settles the edit in progress at once. The function that it returns
// makes the suggestions, and may be called on another goroutine.
func (e *Engine) Suggest(r Request) func(context.Context) (*Board, error) { return e.begin(r, false) }

func (e *Engine) newRun(request Request) *run {
	e.history.Settle()
	e.feedback.dismiss(e.history.TakeUndone(), "", nil, e.workspace.Text)
	request.Intent = feature.CleanIntent(cmp.Or(request.Intent, e.Intent))
	r := &run{
		request: request, engine: e, snapshot: e.workspace.Snapshot(), feedback: e.feedback, onShow: e.board,
		settings: e.Settings, epoch: e.epoch, threshold: cmp.Or(e.Settings.Threshold, plausible), outcomes: map[string]string{},
	}
	r.feedback.files = maps.Clone(e.feedback.files)
	if !e.history.Quiet() {
		r.edits = e.history.Edits()
	}
	return r
}

func (r *run) scene() feature.Scene {
	scene := feature.Scene{Snapshot: r.snapshot, Edits: r.edits, Intent: r.request.Intent, Files: r.request.Files}
	if len(r.edits) > 0 {
		scene.Akin = r.engine.syntax.akin(r.edits[0].Path)
	}
	return scene
}

func (e *Engine) begin(request Request, automatic bool) func(context.Context) (*Board, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	r := e.newRun(request)
	if e.Settings.Paused || len(r.edits) > 0 && e.yields(r.edits[0].Path) {
		r.edits = nil
	}
	r.eager = !automatic
	ctx, cancel := context.WithCancel(e.epoch)
	// A run over the whole project serves the editor's display too.
	displays := request.Files == nil
	if displays {
		e.timer.Stop()
		e.stopAuto()
		e.typing = false
	}
	if automatic {
		e.stopAuto = cancel
	}
	e.started++
	number := e.started

	return func(caller context.Context) (*Board, error) {
		e.rest.Stop()
		defer e.rest.Reset(restAfter)
		defer cancel()
		defer context.AfterFunc(caller, cancel)()
		found := r.collect(ctx)
		wanted, early := r.shows, automatic && request.Wait == briefWait && r.hurried.Load()
		if early {
			wanted = r.showsEarly
		}
		if request.MinConfidence != nil {
			wanted = func(c candidate) bool { return c.Confidence >= *request.MinConfidence }
		}
		answer := r.rank(ctx, found, wanted)
		display := answer
		if displays && request.MinConfidence != nil {
			display = r.rank(ctx, found, r.shows)
		}
		withheld := &Board{Texts: map[string]string{}}
		if request.Explain {
			withheld = r.withheld(found, wanted)
		}

		e.mu.Lock()
		defer e.mu.Unlock()
		if ctx.Err() != nil {
			if !automatic {
				e.reconsider() // the display has lost its run
			}
			return nil, errors.Join(caller.Err(), ErrChanged)
		}
		ids := map[sdk.Change]int{}
		for _, s := range e.board.All {
			ids[s.Change] = s.ID
		}
		if e.adopt(answer, ids); display != answer {
			e.adopt(display, ids)
		}
		offered := answer.All
		if request.MinConfidence == nil {
			offered = answer.Shown()
		}
		if displays && number > e.shown {
			if e.shown, e.last = number, r.account(found); early {
				display = display.over(e.board)
				offered = display.Shown()
				answer = display
			}
			e.show(display)
		}
		if !automatic {
			offered = offered[:min(len(offered), request.Limit)]
		}
		e.feedback.offer(answer, offered)
		maps.Copy(withheld.Texts, answer.Texts)
		return &Board{
			All: offered, Texts: withheld.Texts, LastEdit: answer.LastEdit, Withheld: withheld.All[:min(len(withheld.All), maxWithheld)],
			run: number, hurried: r.hurried.Load(),
		}, nil
	}
}

// adopt drops from a new board what a change on disk or a dismissal has
// overtaken, and numbers the rest. One that ids has keeps its ID.
func (e *Engine) adopt(b *Board, ids map[sdk.Change]int) {
	maps.DeleteFunc(b.Texts, func(path, content string) bool {
		present, _ := e.workspace.Text(path)
		return present != content
	})
	if _, current := b.Texts[b.LastEdit.Path]; !current {
		b.LastEdit = Place{}
	}
	b.All = slices.DeleteFunc(b.All, func(s Suggestion) bool {
		_, current := b.Texts[s.Path]
		_, caused := b.Texts[s.cause.Path]
		refused, _ := e.feedback.verdict(s.Change)
		return !current || !caused || refused
	})
	for i := range b.All {
		s := &b.All[i]
		if s.ID = ids[s.Change]; s.ID == 0 {
			e.lastID++
			s.ID, ids[s.Change] = e.lastID, e.lastID
		}
	}
}

// collect returns the candidates of all sources. The locator reads while the compositions run.
func (r *run) collect(ctx context.Context) []candidate {
	if len(r.edits) == 0 {
		return nil
	}
	if r.models = r.engine.Models(); r.engine.Observe != nil && r.eager {
		r.observation = &Observation{Scene: r.scene()}
		defer r.engine.Observe(r.observation)
	}
	var survey *feature.Survey
	var surveying sync.WaitGroup
	if r.models.Locator != nil || r.models.Ranker != nil {
		surveying.Go(func() {
			defer fault.Contain(r.engine.Log, "locating")
			survey = r.survey(ctx)
		})
	}
	found := r.compose(ctx)
	surveying.Wait()
	return r.weigh(ctx, survey, found)
}

// compose runs side by side the compositions that the edits call for, and those with a suggestion on show, which would else vanish.
func (r *run) compose(ctx context.Context) []candidate {
	triggers := r.invoke(ctx)
	r.labelled = r.labelEdits(ctx)
	var cancel context.CancelFunc
	r.patience, cancel = context.WithTimeout(ctx, min(r.request.Wait, maxWait))
	defer cancel()
	for _, e := range r.labelled {
		for _, l := range e.Labels {
			triggers[sdk.Labelled(l.Type)] = true
		}
	}
	pass := &sdk.Pass{Host: r, Edits: r.labelled, Dismissed: r.feedback.dismissals(), Intent: r.request.Intent, Wanted: r.request.Files}
	compositions := r.engine.syntax.plugins().Compositions()
	answers := make([][]candidate, len(compositions))
	limited, stop := context.WithTimeout(ctx, min(max(r.request.Wait, DefaultWait), maxWait)+grace)
	defer stop()
	if !r.eager && r.request.Wait == briefWait {
		defer time.AfterFunc(straggling, func() { r.hurried.Store(true); stop() }).Stop()
	}
	var running sync.WaitGroup
	for i, p := range compositions {
		switch {
		case r.disabled(p.Name):
			r.note(p.Name, "is switched off")
		case !slices.ContainsFunc(p.Triggers, func(t sdk.Trigger) bool { return triggers[t] }) && !r.onShow.hasFrom(p.Name):
			r.note(p.Name, "was not called for")
		default:
			running.Go(func() {
				defer fault.Contain(r.engine.Log, "answering a composition")
				began := time.Now()
				found, err := p.Suggest(limited, pass) // the registry logs a failure
				answers[i] = r.admit(p.Name, false, found)
				if r.note(p.Name, fmt.Sprint("proposed ", len(described(answers[i])))); err != nil {
					r.note(p.Name, "failed: see the log")
				}
				r.engine.Log.Debug().Str("composition", p.Name).Int("suggestions", len(answers[i])).Dur("ms", time.Since(began)).Msg("ran")
			})
		}
	}
	running.Wait()
	return slices.Concat(answers...)
}
