package replay

import (
	"fmt"
	"io"
	"slices"

	"github.com/ensue-lsp/ensue/core/phrase"
)

// This file sums up the replay of a single commit in words.

const tryRange = "a range such as ensue replay HEAD~20..HEAD"

// conclusion says what ensue would have done for a commit, and what to try if that is nothing.
// withServer tells whether a language server took part.
func (r Result) conclusion(withServer bool) string {
	var made, pointed, shown int
	for _, s := range r.Steps {
		shown += len(s.Guesses)
		// The replay goes on with the first suggestion that lies at a hunk of the author's.
		switch next := slices.IndexFunc(s.Guesses, func(g Guess) bool { return g.Found }); {
		case next < 0:
		case s.Guesses[next].Exact:
			made++
		default:
			pointed++
		}
	}
	edits := phrase.Count(r.Hunks, "edit")
	advice := "Try a commit that renames something or repeats an edit, or " + tryRange
	if !withServer {
		advice += "\nA language server may find more: name it as in ensue replay HEAD -- gopls"
	}
	switch {
	case r.Failure != "":
		return fmt.Sprintf("The replay stopped after %d of your %s.", len(r.Steps), edits)
	case r.Hunks == 1:
		return "This commit is a single edit, and ensue suggests only what follows from one.\n" + advice
	case made > 0 && pointed > 0:
		return fmt.Sprintf("ensue would have made %d of your %s, and pointed at %d more.", made, edits, pointed)
	case made > 0:
		return fmt.Sprintf("ensue would have made %d of your %s.", made, edits)
	case pointed > 0:
		return fmt.Sprintf("ensue would have made none of your %s, and pointed at %d.", edits, pointed)
	case shown > 0:
		return fmt.Sprintf("ensue would have made none of your %s: what it suggested lay elsewhere.\n%s", edits, advice)
	}
	return fmt.Sprintf("ensue would have made none of your %s: it had nothing to suggest.\n%s", edits, advice)
}

// Advice says what to try in place of a commit that was skipped, unless the reason itself does.
func (r Result) Advice() string {
	id := phrase.Printable(fmt.Sprintf("%.10s", r.Commit))
	switch r.Skipped {
	case SkipMerge:
		return fmt.Sprintf("Try the commits that it brought in: ensue replay %s^..%[1]s", id)
	case SkipRoot:
		return "Try a later commit."
	case SkipNoText:
		return "ensue suggests edits in files that exist. Try a commit that edits some, or " + tryRange
	case SkipBlob:
		return "Try a full clone: ensue fetches nothing."
	}
	return ""
}

// PrintConclusion ends the view of a report that holds one commit.
func PrintConclusion(w io.Writer, report Report, withServer bool) error {
	var p printer
	if note := report.Footnote(); note != "" {
		p.linef(0, "%s", faint(note))
	}
	p.linef(0, "%s", report.Results[0].conclusion(withServer))
	_, err := io.WriteString(w, p.String())
	return err
}
