// Package session holds all that changes while a user edits: the buffers, the edits, what is on show and what the
// user has made of it.
//
// It is told of each change, decides when the pipeline runs, and keeps the suggestions true of the present text in
// between. It knows neither LSP framing nor how a suggestion is made.
package session

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"github.com/ensue-lsp/ensue/core/claim"
	"github.com/ensue-lsp/ensue/core/config"
	"github.com/ensue-lsp/ensue/core/fault"
	"github.com/ensue-lsp/ensue/core/history"
	"github.com/ensue-lsp/ensue/core/host"
	"github.com/ensue-lsp/ensue/core/pipeline"
	"github.com/ensue-lsp/ensue/core/policy"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/models"
	"github.com/ensue-lsp/ensue/models/feature"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// Options are what a session is made of. All but Log may be left out.
type Options struct {
	Log zerolog.Logger
	// PluginDirs are searched for plugins, unless Plugins is set.
	PluginDirs []string
	Plugins    Plugins
	Settings   config.Settings
	// Problems are those with the settings. The relay tells the editor of them.
	Problems []error
	Server   suggest.Server
	// Models returns the models, and may take its time at the first call.
	Models func() models.Set
	// Policy stands in for [policy.Default].
	Policy *policy.Policy
	// Intent is what the user is doing, until they say otherwise.
	Intent string

	// Show gets each new set of suggestions. It is called with the session locked, and must return at once.
	Show func(*suggest.Set)
	// Warn gets what the user should be told. It must return at once too.
	Warn func(message string)
	// ServerWait, unless 0, replaces DefaultWait for the runs that nobody has asked for.
	ServerWait time.Duration
	// Trace gets the record of each run that was asked for.
	Trace func(suggest.Trace)
	// Started gets the session as it is made, for a caller that leaves the making to a relay. It must return at once.
	Started func(*Session)
}

// A Session is safe for concurrent use, but changes must reach it in their order.
type Session struct {
	options   Options
	log       zerolog.Logger
	workspace *workspace.Workspace
	plugins   func() Plugins // waits for their discovery
	parser    *host.Parser
	pipeline  *pipeline.Pipeline
	claims    atomic.Pointer[claim.Claims] // nil outside an editor
	life      context.Context
	endLife   context.CancelFunc
	// modelFailure logs the first failure of a model. A broken one fails at each edit.
	modelFailure sync.Once

	mu          sync.Mutex
	settings    config.Settings
	intent      string
	history     *history.History
	feedback    feedbackTracker
	diagnostics diagnosticTracker
	endpoint    endpointState
	ghost       *ghostState // nil unless the editor shows ghost text
	drafts      draftState
	carry       carryState
	shown       *suggest.Set
	// cursor is where the editor last had it. It has no path after a change, until the editor tells again.
	cursor suggest.Place
	// followedEdits has the text of each edit that shown was made from, by its ID.
	followedEdits map[int]string
	// actedOn holds the IDs of the edits whose suggestions the user is working through.
	actedOn     map[int]bool
	lastID      int     // of a suggestion
	lastOutcome outcome // of the run that shown is from
	starting    int     // how many goroutines are starting plugins
	schedule
}

// New returns a session with no roots, which finds its plugins in the background.
func New(options Options) *Session {
	options.fillDefaults()
	s := &Session{
		options:     options,
		log:         options.Log,
		settings:    options.Settings,
		intent:      options.Intent,
		history:     history.New(),
		diagnostics: newDiagnosticTracker(),
		shown:       &suggest.Set{},
		actedOn:     map[int]bool{},
	}
	s.life, s.endLife = context.WithCancel(context.Background())
	s.workspace = workspace.New(s.log, s.diskChanged, options.Settings.Exclude...)
	s.workspace.Warn = options.Warn
	s.plugins = sync.OnceValue(func() Plugins {
		if options.Plugins != nil {
			return options.Plugins
		}
		return discoverPlugins(s.life, s.log, options.PluginDirs)
	})
	s.parser = host.NewParser(func(path string) *host.Adapter { return s.plugins().Adapter(path) })
	s.pipeline = pipeline.New(pipeline.Parts{
		Log:          s.log,
		Parser:       s.parser,
		Compositions: func() []sdk.Composition { return s.plugins().Compositions() },
		Models: func(in *suggest.Input) suggest.Models {
			return options.Models().Stages(feature.NewContext(in, s.parser))
		},
	})

	s.mu.Lock()
	defer s.mu.Unlock()
	s.startSchedule()
	s.startInBackground(func() {
		for _, problem := range s.plugins().Faults() {
			options.Warn(problem.Error())
		}
		options.Models()
	})
	if options.Started != nil {
		options.Started(s)
	}
	return s
}

func (o *Options) fillDefaults() {
	if o.Models == nil {
		o.Models = func() models.Set { return models.Set{} }
	}
	if o.Policy == nil {
		o.Policy = new(policy.Default())
	}
	if o.Show == nil {
		o.Show = func(*suggest.Set) {}
	}
	if o.Warn == nil {
		o.Warn = func(string) {}
	}
	if o.Trace == nil {
		o.Trace = func(suggest.Trace) {}
	}
}

// Stop ends all work, and the plugins' processes.
func (s *Session) Stop() {
	s.endLife()
	for _, timer := range []*time.Timer{s.runTimer, s.expiryTimer, s.releaseTimer} {
		timer.Stop()
	}
	if claims := s.claims.Load(); claims != nil {
		claims.Close()
	}
	s.workspace.Stop()
	s.plugins().Close()
}

// Text returns the present text of a file that is part of the project.
func (s *Session) Text(path string) (string, bool) { return s.workspace.Text(path) }

// Parser returns the source of facts about the session's files.
func (s *Session) Parser() *host.Parser { return s.parser }

// startInBackground does work that a first edit would else wait for. The session is not ready until it ends.
func (s *Session) startInBackground(work func()) {
	s.starting++
	go func() {
		defer fault.Contain(s.log, "starting plugins")
		defer func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.starting--
		}()
		work()
	}()
}

// show replaces what the editor is shown.
func (s *Session) show(set *suggest.Set) {
	s.shown = set
	s.options.Show(set)
}

// policy returns the thresholds, with the user's own.
func (s *Session) policy() policy.Policy {
	p := *s.options.Policy
	p.UserThreshold = s.settings.Threshold
	return p
}
