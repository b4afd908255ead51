package history

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// maxMoves is how many moves of files are remembered.
const maxMoves = 2000

// Moved records that a file has moved. Its earlier moves now lead to the new path.
func (h *History) Moved(from, to string) {
	h.clock++
	h.moves = append(h.moves[max(0, len(h.moves)+1-maxMoves):], sdk.FileMove{ID: h.clock, From: from, To: to})
	for i := range h.moves {
		if h.moves[i].To == from {
			h.moves[i].To = to
		}
	}
	// The path has a file again, so what names it is right.
	h.moves = slices.DeleteFunc(h.moves, func(m sdk.FileMove) bool { return m.From == to })
	h.quiet = false
}

// Moves returns the recent moves of files, newest first. A move is forgotten as an edit would be.
func (h *History) Moves() []sdk.FileMove {
	if len(h.moves) == 0 {
		return nil
	}
	oldest := h.oldestRemembered()
	h.moves = slices.DeleteFunc(h.moves, func(m sdk.FileMove) bool { return m.ID < oldest })
	moves := slices.Clone(h.moves)
	slices.Reverse(moves)
	return moves
}

// oldestRemembered returns the clock before which an edit of the user's would have been forgotten by now.
func (h *History) oldestRemembered() int {
	own := slices.DeleteFunc(h.entries(), func(e entry) bool { return e.accepted })
	if len(own) < MaxEdits {
		return 0
	}
	return own[MaxEdits-1].stamp
}

// HasMoves reports whether any move of a file is remembered.
func (h *History) HasMoves() bool { return len(h.moves) > 0 }
