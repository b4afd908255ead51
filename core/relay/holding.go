package relay

import (
	"maps"
	"slices"
	"time"
)

// This file keeps the server's diagnostics for a lent text from the editor.
//
// A push with the lent version is dropped. But some servers put no version on theirs, and a lent text also changes the
// diagnostics of other files. Such a push cannot be dropped, since a server does not repeat what it believes the editor
// has. So it is held back, for the server to replace it once it has the editor's text again.

const (
	// For this long after a loan, a push may still be about the lent text.
	loanEcho = 200 * time.Millisecond
	// One that came during the loan probably is, and waits this long for its successor.
	// gopls takes a second over other packages, and typescript-language-server up to 0.8 s to begin.
	successorLimit = 2 * time.Second
)

// The phases of holding, from the most suspect down.
type holdPhase int

const (
	notHolding holdPhase = iota
	inEcho
	inLoan
)

type heldPush struct {
	arrival
	phase holdPhase
}

type holding struct {
	phase    holdPhase
	held     map[string]heldPush // the last for each URI
	lastLoan int                 // its number, by which the timers of an earlier one know to do nothing
}

func (r *relay) beginHolding() {
	r.phase = inLoan
	r.lastLoan++
	if r.held == nil {
		r.held = map[string]heldPush{}
	}
}

func (r *relay) endHolding() {
	r.phase = inEcho
	r.releaseAfter(loanEcho, inEcho)
	r.releaseAfter(successorLimit, inLoan)
}

// hold reports whether a push is not to be passed on now.
func (r *relay) hold(a arrival) bool {
	if a.Get("params.version").Int() == lentVersion {
		return true
	}
	uri := a.Get("params.uri").Str
	if r.phase == notHolding {
		delete(r.held, uri)
		return false
	}
	a.held = true
	r.held[uri] = heldPush{a, r.phase}
	return true
}

// releaseAfter passes on the pushes that came in a phase after a delay, unless another loan has begun by then.
func (r *relay) releaseAfter(delay time.Duration, phase holdPhase) {
	loan := r.lastLoan
	time.AfterFunc(delay, func() {
		r.locked(func() {
			if r.lastLoan != loan {
				return
			}
			r.phase = notHolding
			for _, uri := range slices.Sorted(maps.Keys(r.held)) {
				if push := r.held[uri]; push.phase <= phase {
					delete(r.held, uri)
					r.push(push.arrival, r.toEditor.Send)
				}
			}
		})
	})
}
