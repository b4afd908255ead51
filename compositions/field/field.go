// Package field takes the first steps after a new field or parameter: its assignment, its declaration, its place in
// equality, the hash, the printed form and the copy, and its entry in the documentation.
//
// All of those are lists in which the other fields or parameters have an entry each. The new one gets a copy of the
// entry that suits its type, in its own name.
package field

import (
	"context"
	"fmt"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// Composition is the field composition.
var Composition = sdk.Composition{
	Name: "field", Version: sdk.Version, Triggers: []sdk.Trigger{sdk.EveryEdit}, Run: run,
}

const (
	// Only so many types and functions are followed, the last edited first.
	maxRosters = 24
	// A larger edit is new writing, and a longer list of members is generated.
	maxEditBytes = 4000
	maxMembers   = 200
	// So many other files are read for one type.
	maxOtherFiles = 6
)

// An inquiry is one run.
type inquiry struct {
	*sdk.Pass
	// filesWith returns the nearest files that hold some words, with their facts.
	filesWith func(near string, words ...string) []*sdk.File
	err       error // of the first question that failed
}

func run(ctx context.Context, pass *sdk.Pass) ([]sdk.Suggestion, error) {
	q := &inquiry{Pass: pass}
	known := map[string][]*sdk.File{}
	q.filesWith = func(near string, words ...string) []*sdk.File {
		key := fmt.Sprint(words)
		if _, asked := known[key]; !asked && q.err == nil {
			known[key], q.err = search(ctx, pass, sdk.Query{Words: words, Near: near, Limit: maxOtherFiles})
		}
		return known[key]
	}
	rosters, err := q.rosters(ctx)
	if err != nil {
		return nil, err
	}
	var suggestions []sdk.Suggestion
	for _, r := range rosters {
		for _, s := range r.suggestions() {
			// A new parameter and its new field ask for some of the same entries.
			if !slices.ContainsFunc(suggestions, func(o sdk.Suggestion) bool { return o.Change == s.Change }) {
				suggestions = append(suggestions, s)
			}
		}
	}
	return suggestions, q.err
}

func search(ctx context.Context, pass *sdk.Pass, query sdk.Query) ([]*sdk.File, error) {
	hits, err := pass.Search(ctx, query)
	if err != nil {
		return nil, err
	}
	return pass.Files(ctx, sdk.FilesQuestion{Paths: hits[0].Paths, Facts: true})
}

// A step is the entry of one new member in one list.
type step struct {
	file    *sdk.File
	changes []text.Change
	member  *member
	// place names the list for the user, as in "equals".
	place   string
	purpose purpose
	// listed is the number of old members that the list has, and share what part of them that is.
	listed int
	share  float64
	// awaitsParameter says that the entry works only with a parameter that is offered too.
	awaitsParameter bool
	// lacksDescription says that the entry is documentation whose words the user has to write.
	lacksDescription bool
	// pointsOnly says that no entry suits the member. The one change then only marks the place.
	pointsOnly bool
}

func (r *roster) suggestions() []sdk.Suggestion {
	var steps []step
	if r.function != nil {
		steps = r.stepsForParameters()
	} else {
		steps = r.stepsForFields()
	}
	var suggestions []sdk.Suggestion
	for _, d := range draftsOf(steps) {
		suggestions = append(suggestions, r.suggestion(d.step, d.joined()))
	}
	return suggestions
}

func (r *roster) suggestion(s step, change text.Change) sdk.Suggestion {
	confidence, clues := s.confidence()
	suggestion := sdk.Suggestion{
		Change:     sdk.Change{Path: s.file.Path, Change: change},
		Guess:      true,
		Confidence: confidence,
		Clues:      clues,
		Cause:      s.member.cause,
		Group:      s.place,
		Reason: fmt.Sprintf("%s is new in %s, and %s has the others",
			s.member.name(), r.file.Where(s.member.at), s.place),
	}
	if s.pointsOnly {
		suggestion.Kind = sdk.Jump
	}
	return suggestion
}

// draftsOf gathers the changes of some steps by their lines. The host would show only one of two suggestions for a
// line, and a line may hold two lists, or need entries for two new members.
func draftsOf(steps []step) []*draft {
	var drafts []*draft
	for _, s := range steps {
		for _, change := range s.changes {
			line := text.LineStart(s.file.Text, change.Start)
			i := slices.IndexFunc(drafts, func(d *draft) bool {
				return d.file.Path == s.file.Path && d.line == line && d.pointsOnly == s.pointsOnly
			})
			if i < 0 {
				i = len(drafts)
				drafts = append(drafts, &draft{step: s, line: line})
			}
			drafts[i].gathered = append(drafts[i].gathered, change)
		}
	}
	return drafts
}

// A draft is the changes that begin on one line, and the first step that asked for one.
type draft struct {
	step
	line     int // its offset
	gathered []text.Change
}

// joined returns one change for all. Of two that overlap, the second is offered once the first is made.
func (d *draft) joined() text.Change {
	text.Sort(d.gathered)
	whole := d.gathered[0]
	for _, next := range d.gathered[1:] {
		if whole.End <= next.Start && !d.pointsOnly {
			whole.Text += d.file.Text[whole.End:next.Start] + next.Text
			whole.End = next.End
		}
	}
	return whole
}

func insertion(offset int, s string) text.Change {
	return text.Change{Span: text.Span{Start: offset, End: offset}, Text: s}
}
