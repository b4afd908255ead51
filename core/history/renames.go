package history

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// maxRenames is how many of the server's renames are remembered.
const maxRenames = 6

// Renamed records a rename by the server, from its changes to one file. It reports false if they do not show the
// two names, as when they only spell out a shorthand.
func (h *History) Renamed(path, content string, changes []text.Change) bool {
	rename, found := renameIn(content, text.Apply(content, changes...))
	if !found {
		return false
	}
	h.clock++
	rename.ID = h.clock
	rename.Path = path
	// What still has the name before an earlier rename must get the newest.
	for i := range h.renames {
		if h.renames[i].New == rename.Old {
			h.renames[i].New = rename.New
		}
	}
	h.renames = slices.DeleteFunc(h.renames, func(r sdk.ServerRename) bool { return r.Old == r.New })
	h.renames = append(h.renames[max(0, len(h.renames)+1-maxRenames):], rename)
	h.quiet = false
	return true
}

// renameIn returns the first name that has taken another's place. A server's changes may be of a part of a name, or
// of the whole file, so the texts are compared.
func renameIn(before, after string) (sdk.ServerRename, bool) {
	growth := 0
	for _, c := range text.DiffLines(before, after) {
		old, now := text.Lex(before, c.Span), text.LexAll(c.Text)
		for _, hunk := range text.Diff(text.Texts(old), text.Texts(now)) {
			if hunk.Old.Len() != 1 || hunk.New.Len() != 1 {
				continue
			}
			if was, is := old[hunk.Old.Start], now[hunk.New.Start]; text.IsName(was.Text) && text.IsName(is.Text) {
				return sdk.ServerRename{Old: was.Text, New: is.Text, Offset: c.Start + growth + is.Start}, true
			}
		}
		growth += c.Growth()
	}
	return sdk.ServerRename{}, false
}

// Renames returns the recent renames by the server, newest first. One is forgotten as an edit would be.
func (h *History) Renames() []sdk.ServerRename {
	if len(h.renames) == 0 {
		return nil
	}
	oldest := h.oldestRemembered()
	h.renames = slices.DeleteFunc(h.renames, func(r sdk.ServerRename) bool { return r.ID < oldest })
	renames := slices.Clone(h.renames)
	slices.Reverse(renames)
	return renames
}

// HasRenames reports whether any rename by the server is remembered.
func (h *History) HasRenames() bool { return len(h.renames) > 0 }
