package suggest

import (
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// The names under which the models' own candidates are shown, and switched off in the settings.
const (
	SourceLocator   = "locator"
	SourceGenerator = "generator"
	SourceEndpoint  = "endpoint"
)

// A Kind says how far a suggestion can be trusted. Its source chooses it; see [sdk.Suggestion.Guess].
type Kind int

const (
	// Deduction is an edit without which the user's edit is incomplete, and which changes nothing else.
	Deduction Kind = iota
	// Guess is an edit that often follows one like the user's.
	Guess
)

func (k Kind) String() string {
	if k == Guess {
		return "guess"
	}
	return "deduction"
}

// A Candidate is one hunk that a source proposes, checked against the text. It is never changed once made.
type Candidate struct {
	sdk.Change
	// Lines are the whole lines that it changes. They are empty if it inserts whole lines.
	Lines text.Span
	// Action says whether it is a text, a place, a veto or a notice.
	Action sdk.SuggestionKind
	Kind   Kind
	Source string
	// FromModel says that a model proposed it. A model knows less of the code than a composition does.
	FromModel bool
	// Prior is the confidence that its source states, less what a guess loses by being passed over.
	Prior  float64
	Passes int
	// Tentative says that it cannot count as evident: the edit in progress may well go on, or no adapter knows the
	// file, and then nothing can tell a whole edit or check the guess's syntax.
	Tentative bool

	Reason    string
	Group     string
	Rule      string // see [sdk.Suggestion.Rule]
	Cause     int    // the ID of an edit
	Confirmed bool
	Features  map[string]float64 // the clues of its source
}

// HasText reports whether c proposes a change.
func (c Candidate) HasText() bool { return c.Action == sdk.Replace }

// A Score is the ranker's opinion of a candidate. Each field is a probability.
type Score struct {
	Right   float64 // the user makes this change, alone or within a larger one; without a text, edits this place
	Exact   float64 // it is a whole hunk of the user's
	AtPlace float64 // it is at the place of one
}

// Scored is a candidate with what the later stages have found out about it.
type Scored struct {
	Candidate
	// Score is zero unless Ranked is set.
	Score
	Ranked bool
	// Confidence is what the user is told, and what thresholds apply to. It begins as the prior.
	Confidence float64
	// Priority orders the candidates. It begins as the prior too.
	Priority float64

	// Alternatives are other texts for the same lines, best first. IsAlternative marks one of those.
	Alternatives  []Scored
	IsAlternative bool
	// Merged counts the neighbouring changes that were joined to it.
	Merged int
	// Agreeing counts the other sources that propose the same.
	Agreeing int
	// AtShownPlace says that it is a text for a place which the locator finds likely enough to point at.
	AtShownPlace bool
	// Opinion is nil unless the generator has read its place.
	Opinion *Opinion
	// Evident says that it is an obvious guess, which a later opinion does not hide again.
	Evident bool
	// Kept says that it is on show, and stays whatever this run makes of it; see [Input.Kept].
	Kept bool
}

// Unscored returns candidates as they are before the ranker has seen them.
func Unscored(candidates []Candidate) []Scored {
	all := make([]Scored, len(candidates))
	for i, c := range candidates {
		all[i] = Scored{Candidate: c, Confidence: c.Prior, Priority: c.Prior}
	}
	return all
}

// An Opinion is what the generator makes of a place, and of one candidate there. Each field is a probability.
type Opinion struct {
	Stays  float64 // the lines need no change
	Within float64 // they change, and the change ends within them
	Own    float64 // given that, the candidate's text is the one
	Best   float64 // given that, the likeliest text is the one
	Found  float64 // what the ranker gave the place before
}
