package relay

import (
	"maps"
	"slices"

	"github.com/ensue-lsp/ensue/core/fault"
	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/phrase"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file is what the keys do: step, skip, reject and Apply all. It is here, and not in the front ends, so that all
// editors agree. Each function answers the command whose id it gets, and all but reject run under the lock.

// A walk is how far the user has come through the suggestions.
type walk struct {
	// origin is where the cursor was last known to be. Without a path, the last edit stands for it.
	origin location
	// visited is the suggestion that a key has last gone to.
	visited suggest.Suggestion
	skipped map[int]bool
	// withheld is the ID of a guess that is on show only because the user asked for one.
	withheld int
	// stopIsDue says that a deduction was the last thing done, so that the key must stop before it goes on to
	// guesses. A user who is pressing it in rhythm would else apply one unread.
	stopIsDue bool
	// requested is the edit that the editor was last asked to make.
	requested batch
}

// noteChange begins a new walk if a change of a buffer is the user's own.
func (r *relay) noteChange(doc *document) {
	if edit, ours := r.requested[doc.path]; ours && text.Apply(edit.before, edit.changes...) == doc.text {
		return
	}
	delete(r.requested, doc.path)
	r.stopIsDue = false
	if !r.drawsSuggestions {
		r.origin = location{} // a front end tells it anew
	}
}

func (r *relay) noteApplied(made []suggest.Suggestion) {
	r.stopIsDue = slices.ContainsFunc(made, isSafeEdit)
}

func (r *relay) visit(b *suggest.Set, s suggest.Suggestion) {
	r.visited = s
	r.origin = locationOf(b, suggest.Place{Path: s.Path, Span: s.Span})
	delete(r.skipped, s.ID)
}

// keyOrder returns the places in the order of the key, from a cursor if the editor has given one.
func (r *relay) keyOrder(b *suggest.Set, cursor suggest.Place) []suggest.Suggestion {
	if cursor.Path != "" {
		r.origin = locationOf(b, cursor)
	}
	if r.origin.path == "" {
		return inKeyOrder(b, locationOf(b, b.LastEdit), r.skipped)
	}
	return inKeyOrder(b, r.origin, r.skipped)
}

// atCursor returns the place that a key acts on. Without a cursor that is the one last gone to.
func (r *relay) atCursor(b *suggest.Set, order []suggest.Suggestion, cursor suggest.Place) (suggest.Suggestion, bool) {
	s, exists := b.Find(r.visited.ID)
	if exists && !s.Notice && s.Text == r.visited.Text && (cursor.Path == "" || isAt(b, s, cursor)) {
		return s, true
	}
	i := slices.IndexFunc(order, func(s suggest.Suggestion) bool { return isAt(b, s, cursor) })
	if i < 0 {
		return suggest.Suggestion{}, false
	}
	return order[i], true
}

// wasSeen reports whether the user can have read a suggestion at the cursor. Without a front end, only some are
// shown, and a guess is first announced as one.
func (r *relay) wasSeen(b *suggest.Set, s suggest.Suggestion) bool {
	if r.drawsSuggestions || s.ID == r.visited.ID && s.Text == r.visited.Text {
		return true
	}
	return s.Kind != suggest.Guess && slices.Contains(idsOf(b.Shown()), s.ID)
}

// press is the one key. It applies the suggestion at the cursor, or else goes to the next. If the suggestions are
// fresh, they were made for this press, and the user has yet to see them.
func (r *relay) press(id string, cursor suggest.Place, fresh bool) {
	b, atlas := r.current()
	order := r.keyOrder(b, cursor)
	here, isHere := r.atCursor(b, order, cursor)
	if isHere && here.Jump && here.ID == r.visited.ID {
		r.markSkipped(b, here) // there is nothing to apply
		r.visited = suggest.Suggestion{}
		r.stopIsDue = here.Kind != suggest.Guess
		order = r.keyOrder(b, cursor)
	}

	deductionIsNext := len(order) > 0 && order[0].Kind != suggest.Guess && !r.skipped[order[0].ID]
	applies := isHere && !here.Jump && !fresh && r.wasSeen(b, here)
	switch {
	case applies && (here.Kind != suggest.Guess || !r.stopIsDue || here.ID == r.visited.ID):
		r.apply(id, []suggest.Suggestion{here}, atlas, "")
	case r.stopIsDue && !deductionIsNext:
		r.stopIsDue = false
		r.inform(id, boundaryOf(b))
	case len(order) > 0:
		r.lead(id, b, order[0], "")
	case r.paused:
		r.inform(id, "suggestions are paused")
	default:
		go r.offerWithheld(id, cursor)
	}
}

// lead takes the user to a suggestion. It says what that would change, unless a front end draws it or there is
// something else to say.
func (r *relay) lead(id string, b *suggest.Set, s suggest.Suggestion, message string) {
	if message == "" && !r.drawsSuggestions {
		message = markedMessageOf(b.Texts[s.Path], s)
	}
	if r.showsDocuments() {
		r.goTo(b, s, r.atlasOf(b))
	} else {
		r.visit(b, s)
		message = placeOf(b, s) + ": " + markedMessageOf(b.Texts[s.Path], s)
	}
	if message == "" {
		r.publish()
		r.toEditor.Send(jsonrpc.Reply(id, nil))
		return
	}
	r.inform(id, fitLine(message))
}

// boundaryOf says that the deductions have been gone through, and what is left.
func boundaryOf(b *suggest.Set) string {
	deductions, guesses := byKind(b)
	message := "all certain edits are done"
	if len(deductions) > 0 {
		message = "no more certain edits (" + phrase.Count(len(deductions), "place") + " skipped)"
	}
	if len(guesses) > 0 {
		message += "; " + phrase.Count(len(guesses), "guess")
	}
	if notices := noticesOf(b); len(notices) > 0 {
		message += "; " + phrase.Count(len(notices), "notice")
	}
	return message
}

// offerWithheld goes to the best guess that was too uncertain to show. It takes the lock itself.
func (r *relay) offerWithheld(id string, cursor suggest.Place) {
	guess := 0
	defer r.locked(func() {
		r.withheld = guess
		b, _ := r.current()
		if order := r.keyOrder(b, cursor); len(order) > 0 {
			r.lead(id, b, order[0], r.withheldMessage(b, order[0]))
		} else {
			r.inform(id, nothingToSuggest(b))
		}
	})
	defer fault.Contain(r.log, "making suggestions")
	// A notice says why nothing is offered, and a wild guess would hide that.
	if len(noticesOf(r.board.Load())) == 0 {
		guess = r.session.ShowBestWithheld(r.life, cursor)
	}
}

func (r *relay) withheldMessage(b *suggest.Set, s suggest.Suggestion) string {
	if s.ID != r.withheld || r.drawsSuggestions {
		return ""
	}
	return "Uncertain guess: " + messageOf(b.Texts[s.Path], s)
}

// skip leaves the suggestion at the cursor for later, and goes to the next.
func (r *relay) skip(id string, cursor suggest.Place) {
	b, _ := r.current()
	here, isHere := r.atCursor(b, r.keyOrder(b, cursor), cursor)
	if isHere {
		r.markSkipped(b, here)
	}
	order := slices.DeleteFunc(r.keyOrder(b, cursor), func(s suggest.Suggestion) bool { return s.ID == here.ID })
	if len(order) == 0 && isHere {
		r.inform(id, "there is no other suggestion")
		return
	}
	if len(order) == 0 {
		r.inform(id, nothingToSuggest(b))
		return
	}

	next := order[0]
	leavesDeductions := isHere && here.Kind != suggest.Guess || r.stopIsDue
	if next.Kind != suggest.Guess || !leavesDeductions {
		r.lead(id, b, next, "")
		return
	}
	r.stopIsDue = false
	r.lead(id, b, next, boundaryOf(b))
	if !r.drawsSuggestions {
		r.visited = suggest.Suggestion{} // the message was not about the guess, so the key says that first
	}
}

// markSkipped puts a place behind all others. Once all are skipped, the round begins anew.
func (r *relay) markSkipped(b *suggest.Set, s suggest.Suggestion) {
	skipped := map[int]bool{s.ID: true}
	places := placesOf(b)
	for _, other := range places {
		if r.skipped[other.ID] {
			skipped[other.ID] = true
		}
	}
	if len(skipped) == len(places) {
		maps.DeleteFunc(skipped, func(id int, _ bool) bool { return id != s.ID })
	}
	r.skipped = skipped
}

// reject withdraws the suggestion or the notice at the cursor for good. It runs without the lock.
func (r *relay) reject(id string, cursor suggest.Place) {
	var here suggest.Suggestion
	var isHere bool
	r.locked(func() {
		b, _ := r.current()
		here, isHere = r.atCursor(b, append(r.keyOrder(b, cursor), noticesOf(b)...), cursor)
		if isHere {
			r.stopIsDue = here.Kind != suggest.Guess && !here.Notice
		} else {
			r.inform(id, "there is no suggestion at the cursor")
		}
	})
	if isHere {
		r.session.Dismiss(here.ID)
		r.locked(r.publish)
		r.toEditor.Send(jsonrpc.Reply(id, nil))
	}
}

// applyAll makes every deduction that has a text, whatever it follows from.
func (r *relay) applyAll(id string, b *suggest.Set, a atlas) {
	safe := safeEditsOf(b.All)
	_, guesses := byKind(b)
	switch {
	case len(safe) > 0:
		r.apply(id, safe, a, remainderOf(b))
	case len(guesses) > 0:
		r.inform(id, withCaveats(guessesOnly, remainderOf(b)))
	default:
		r.inform(id, nothingToSuggest(b))
	}
}
