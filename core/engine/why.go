package engine

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// An account is what became of the last run for the display.
type account struct {
	expired  bool
	outcomes map[string]string // by composition
	withheld string            // the best candidate that was too weak
}

func (r *run) note(composition, outcome string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.outcomes[composition] = outcome
}

func (r *run) account(found []candidate) account {
	a := account{outcomes: r.outcomes}
	weak := slices.DeleteFunc(slices.Clone(found), func(c candidate) bool { return c.Kind == sdk.Veto || r.shows(c) })
	if len(weak) > 0 {
		best := slices.MaxFunc(weak, func(a, b candidate) int { return cmp.Compare(a.Confidence, b.Confidence) })
		a.withheld = fmt.Sprintf("The best guess that is not shown, by %s at %s:%d, has the confidence %.2f and needs %.2f.",
			best.source, filepath.Base(best.Path), text.LineNumber(r.snapshot.File(best.Path).Text, best.Start), best.Confidence, r.bar(best))
	}
	return a
}

// Why says what became of the last edit, which the editor made in path.
func (e *Engine) Why(path string) string {
	e.mu.Lock()
	defer e.mu.Unlock()
	leftOut := e.workspace.WhyLeftOut(path)
	indexed, _ := e.workspace.Ready()
	switch {
	case e.Settings.Paused:
		return "suggestions are paused: the command ensue.resume brings them back"
	case leftOut != nil:
		return fmt.Sprintf("%s is left out, because %s", filepath.Base(path), leftOut)
	case e.yields(path):
		return "another ensue in this editor speaks for " + filepath.Base(path)
	case e.starting == 0 && len(e.syntax.plugins().Compositions()) == 0:
		return "no composition plugin was found: run `ensue doctor`"
	case e.Settings.Manual && e.typing:
		return "the mode is manual: the command ensue.suggest asks for suggestions"
	case e.typing:
		return "the last edit has not settled yet"
	case e.history.Quiet():
		return "the last change was an undo, after which nothing is suggested"
	case len(e.history.Edits()) == 0 && e.last.expired:
		return "the suggestions have expired, since nothing was edited for long"
	case len(e.history.Edits()) == 0:
		return "there is no edit of yours to follow: formatting, reloads and the server's own edits do not count"
	}
	var outcomes []string
	for _, name := range slices.Sorted(maps.Keys(e.last.outcomes)) {
		outcomes = append(outcomes, name+" "+e.last.outcomes[name])
	}
	said := fmt.Sprintf("%d shown. Of the compositions, %s. %s", len(e.board.All), strings.Join(outcomes, "; "), e.last.withheld)
	if !indexed {
		said += " The project is still being indexed."
	}
	return strings.TrimSpace(said)
}
