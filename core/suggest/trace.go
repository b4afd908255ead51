package suggest

import (
	"time"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// The stages of a run that are no sources. A source's stage has the name of the source.
const (
	StageFinish = "finish"
	StageInvoke = "invoke"
	StageLabel  = "label"
	StageRank   = "rank"
	StageSelect = "select"
)

// A Trace records one run of the pipeline. Mining, the command `why` and the benchmarks read it, so that the
// pipeline needs no branch for any of them.
type Trace struct {
	Input *Input
	// Edits are those of the input, with their labels.
	Edits []sdk.Edit
	// ByRules are the triggers that hold by rule, and Triggers those that hold after the invoker has spoken.
	ByRules, Triggers map[sdk.Trigger]bool
	// Disabled names the compositions that were called for, but are switched off.
	Disabled []string
	// Stages are in the order in which they began. The compositions and the locator run side by side.
	Stages []Stage
	// BestWithheld is the likeliest candidate that is too weak for an editor, or nil.
	BestWithheld *Scored
}

// A Stage is one step of a run.
type Stage struct {
	Name string
	// Composition says that the stage is a plugin's.
	Composition bool
	// Candidates are those that it proposed, scored or selected.
	Candidates []Scored
	// Rows are the features of those candidates, in a stage of the ranker.
	Rows     []byte
	Duration time.Duration
	Err      error
}
