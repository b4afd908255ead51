// Package history turns changes of text into the user's recent edits. It keeps
// no time and reads no file: its caller says when to settle.
package history

import (
	"cmp"
	"hash/maphash"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	// MaxEdits is how many edits are remembered.
	MaxEdits = 24
	// The newest edits are remembered whatever they are. Of the older ones, accepted suggestions are forgotten first:
	// the user's own edit is what the rest of a long rename follows from.
	keptEdits = MaxEdits / 2
	// How many earlier texts of a file an undo is recognised by, and how many of a server's offers.
	maxPast     = 100
	maxExpected = 64
)

var seed = maphash.MakeSeed()

// An Origin says how a change was made.
type Origin int

// The origins.
const (
	Typed Origin = iota // or pasted
	Disk                // the file holds the new text already, so the editor may have reloaded it
	AcceptedDeduction
	AcceptedGuess
)

func (o Origin) isAccept() bool { return o == AcceptedDeduction || o == AcceptedGuess }

// A History is not safe for concurrent use.
type History struct {
	docs   map[string]*doc
	active *doc // where the user last typed
	clock  int  // counts the runs, and gives edits their IDs
	undone []sdk.Change
	quiet  bool // the last run was an undo

	pastes   []paste // oldest first
	newPaste *paste  // what the last change has pasted, until its source has been sought

	moves   []sdk.FileMove     // oldest first
	renames []sdk.ServerRename // oldest first
}

// A doc is the history of one file. A run is a stretch of typing in one place.
// However often it pauses, it is judged as a whole from where it began.
type doc struct {
	path    string
	start   record // at the beginning of the run
	settled record
	now     string
	caret   int      // where the run's last change ended, or -1 between runs
	blur    int      // how much earlier that may have been
	stamp   int      // of the run
	ids     []int    // given to the run's new edits, so that a pause does not renumber them
	past    []uint64 // the texts at the beginning of each run
	onDisk  bool     // the last change made the text that of the file, and no save has followed
	origin  Origin   // of the run
	keys    keystrokes
	offers  []offer
}

// An offer is a change that the server has proposed and the editor may make.
type offer struct {
	start      record
	from       string
	changes    []text.Change
	size       int // of the result
	formatting bool
}

// New returns an empty history.
func New() *History { return &History{docs: map[string]*doc{}} }

func (h *History) doc(path, content string) *doc {
	d := h.docs[path]
	if d == nil {
		d = &doc{path: path}
		d.reset(record{text: content})
		h.docs[path] = d
	}
	return d
}

func (d *doc) reset(r record) {
	d.start, d.settled, d.now, d.caret, d.onDisk = r, r, r.text, -1, false
}

// Change records that the editor changed the text of path. It reports whether a new run begins.
// An accepted suggestion is a run of its own.
func (h *History) Change(path, before, after string, origin Origin) (newRun bool) {
	d := h.doc(path, before)
	h.newPaste = nil
	for _, o := range d.offers {
		if o.size == len(after) && text.Apply(o.from, o.changes...) == after {
			d.reset(h.advance(d, o.start, o.from).rebase(after, o.formatting || isFormatting(o.from, after)))
			d.offers = nil
			h.movePastes(path, before, after)
			return false
		}
	}
	change := text.Between(before, after)
	reformats := !text.IsBlank(change.In(before)) && isFormatting(before, after)
	blur := blurOf(before, after, change)
	meets := d.caret >= 0 && change.Start-blur <= d.caret && d.caret-d.blur <= change.End
	movedOn := d != h.active || !meets && !continues(before, d.caret, change)
	newRun = movedOn || d.onDisk || reformats || origin.isAccept() || d.origin.isAccept()
	if newRun {
		h.Settle()
		h.clock++
		d.start, d.stamp, d.ids = d.settled, h.clock, nil
		d.keys = keystrokes{finished: d.start}
		d.past = append(d.past[max(0, len(d.past)-maxPast):], maphash.String(seed, before))
	}
	h.active, d.now, d.blur = d, after, blur
	d.origin = origin
	d.keys.record(before, change)
	h.movePastes(path, before, after)
	if origin == Typed && !reformats {
		h.notePaste(d, before, change)
	}
	d.onDisk = origin == Disk
	if d.caret = change.Start + len(change.Text); reformats {
		d.caret = -1
	}
	return newRun && !reformats
}

// blurOf returns how much earlier a change may have been made, since the text before it repeats.
func blurOf(before, after string, c text.Change) (n int) {
	for n < c.Start && before[c.End-1-n] == after[c.Start+len(c.Text)-1-n] {
		n++
	}
	return n
}

// continues reports whether a change beside the caret goes on from it. Editors
// add closing brackets, so the same word or a run of marks will do.
func continues(s string, caret int, c text.Change) bool {
	if caret < 0 {
		return false
	}
	between := s[min(caret, c.End):max(caret, c.Start)]
	words := text.Words(between)
	return len(words) == 0 && strings.Count(between, "\n") <= 1 || words[between]
}

// IsAtCaret reports whether an offset may be where the user's last change ended.
func (h *History) IsAtCaret(path string, offset int) bool {
	d := h.active
	return d != nil && d.path == path && d.caret >= 0 && d.caret-d.blur <= offset && offset <= d.caret
}

// Saved records that the editor wrote path, so that the file's text is the user's own, and finished.
func (h *History) Saved(path string) {
	if d := h.docs[path]; d != nil {
		d.onDisk = false
		if d == h.active {
			h.Finish()
		}
	}
}

// Expect records changes to content that the server has proposed. If the
// editor makes them, they are not the user's edits.
func (h *History) Expect(path, content string, changes []text.Change, formatting bool) {
	d := h.doc(path, content)
	o := offer{start: d.start, from: d.now, changes: changes, size: len(content), formatting: formatting}
	for _, c := range changes {
		o.size += c.Growth()
	}
	if content == d.now && len(changes) > 0 {
		d.offers = append(d.offers[max(0, len(d.offers)-maxExpected):], o)
	}
}

// Paths returns the files that have a history.
func (h *History) Paths() []string { return slices.Collect(maps.Keys(h.docs)) }

// Sync records a text that may have changed without the user, or that its file is gone.
func (h *History) Sync(path, content string, exists bool) {
	d := h.docs[path]
	switch {
	case d == nil:
	case !exists:
		h.movePastes(path, d.now, "")
		delete(h.docs, path)
	case content != d.now:
		rebased := h.advance(d, d.start, d.now).rebase(content, isFormatting(d.now, content))
		h.movePastes(path, d.now, content)
		d.reset(rebased)
	}
}

// Settle turns the typing so far into edits.
func (h *History) Settle() {
	d := h.active
	if d == nil || d.now == d.settled.text {
		return
	}
	previous := d.settled
	if i := slices.Index(d.past, maphash.String(seed, d.now)); i >= 0 {
		d.past = d.past[:i]
		d.reset(previous.follow(previous.base(), d.now, text.DiffLines(previous.text, d.now), func(*entry, bool) {}))
		h.undo(d, previous)
		return
	}
	if d.onDisk { // the editor has reloaded the file
		d.reset(d.start.rebase(d.now, isFormatting(d.start.text, d.now)))
		return
	}
	d.settled = h.advance(d, d.start, d.now)
	if slices.ContainsFunc(d.settled.edits, func(e entry) bool { return e.stamp == d.stamp }) {
		h.quiet = false
	} else if len(d.settled.edits) < len(d.start.edits) && !SameCode(d.start.text, d.now) { // undone by hand
		h.undo(d, previous)
	}
	if !d.origin.isAccept() { // Apply all brings thousands in a row, and the next edit of the user's will do
		h.expire()
	}
}

func (h *History) undo(d *doc, previous record) {
	h.quiet = true
	for _, c := range text.DiffLines(d.now, previous.text) {
		h.undone = append(h.undone, sdk.Change{Path: d.path, Change: c})
	}
}

// advance returns the record after the user has changed r's text to now.
func (h *History) advance(d *doc, r record, now string) record {
	if isFormatting(r.text, now) {
		return r.rebase(now, true)
	}
	steps := text.DiffLines(r.text, now)
	r = r.without(func(e entry) bool { return h.renamesWithin(d, r, e, steps) })
	fresh := 0
	return r.follow(r.base(), now, steps, func(e *entry, changed bool) {
		if e.ID == 0 {
			if fresh == len(d.ids) {
				h.clock++
				d.ids = append(d.ids, h.clock)
			}
			e.ID = d.ids[fresh]
			fresh++
			e.accepted = true
			e.FromGuess = true
		}
		if changed {
			e.stamp = d.stamp
			e.pasted = cmp.Or(d.keys.pasted, e.pasted)
			// An edit that the user has had a hand in is their own.
			e.accepted = e.accepted && d.origin.isAccept()
			e.FromGuess = e.FromGuess && d.origin == AcceptedGuess
		}
	})
}

// renamesWithin reports whether steps only rename a name that e brought in and
// that recent edits use elsewhere too. To amend e would hide that rename.
func (h *History) renamesWithin(typedIn *doc, r record, e entry, steps []text.Change) bool {
	if len(steps) != 1 || !e.Span.Contains(steps[0].Span) {
		return false
	}
	step := text.Narrow(r.text, steps[0])
	name := step.In(r.text)
	if !text.IsName(name) || !text.IsName(step.Text) || text.Words(e.Before)[name] || text.Words(e.Before)[step.Text] {
		return false
	}
	if h.adaptsCopy(typedIn, r, step) {
		return false
	}
	uses := 0
	for _, d := range h.docs {
		edits := d.settled.edits
		if d == h.active {
			edits = r.edits
		}
		for _, other := range edits {
			uses += len(text.Find(other.After, name))
		}
	}
	return uses > 1
}

func (h *History) entries() []entry {
	var all []entry
	for path, d := range h.docs {
		for _, e := range d.settled.edits {
			e.Path = path
			all = append(all, e)
		}
	}
	slices.SortFunc(all, func(a, b entry) int {
		if a.stamp != b.stamp {
			return b.stamp - a.stamp
		}
		return b.ID - a.ID
	})
	return all
}

// split sorts the entries, newest first, into the recent ones, the accepted suggestions that an edit among those may
// have caused, and those that can be forgotten.
func (h *History) split() (recent, accepted, forgotten []entry) {
	all := h.entries()
	ownLeft := 0
	for _, e := range all[min(len(all), keptEdits):] {
		if !e.accepted {
			ownLeft++
		}
	}
	oldestOwn := math.MaxInt
	var older []entry
	for i, e := range all {
		// An accepted suggestion gets only the room that the user's own edits leave.
		room := MaxEdits - len(recent)
		if i >= keptEdits && !e.accepted {
			ownLeft--
		}
		if room == 0 || i >= keptEdits && e.accepted && room <= ownLeft {
			older = append(older, e)
			continue
		}
		recent = append(recent, e)
		if !e.accepted {
			oldestOwn = min(oldestOwn, e.ID)
		}
	}
	for _, e := range older {
		if e.accepted && e.ID > oldestOwn {
			accepted = append(accepted, e)
		} else {
			forgotten = append(forgotten, e)
		}
	}
	return recent, accepted, forgotten
}

func (h *History) expire() {
	_, _, forgotten := h.split()
	for _, old := range forgotten {
		d := h.docs[old.Path]
		same := func(e entry) bool { return e.ID == old.ID }
		d.start, d.settled = d.start.without(same), d.settled.without(same)
	}
	h.expirePastes()
}

// Edits returns the recent settled edits, newest first.
func (h *History) Edits() []sdk.Edit {
	recent, _, _ := h.split()
	return editsOf(recent)
}

// HasEdits reports whether there is any settled edit. Unlike [History.Edits] it sorts nothing.
func (h *History) HasEdits() bool {
	for _, d := range h.docs {
		if len(d.settled.edits) > 0 {
			return true
		}
	}
	return false
}

// Accepted returns the accepted suggestions that are too many for [History.Edits], and whose cause may be among those.
// Without them a call whose arguments were swapped would look untouched, and be swapped again.
func (h *History) Accepted() []sdk.Edit {
	_, accepted, _ := h.split()
	return editsOf(accepted)
}

func editsOf(entries []entry) []sdk.Edit {
	var edits []sdk.Edit
	for _, e := range entries {
		edits = append(edits, e.Edit)
	}
	return edits
}

// Clock returns a number that grows with each run.
func (h *History) Clock() int { return h.clock }

// Since returns the [History.Clock] at which the oldest edit was begun.
func (h *History) Since() int {
	since := h.clock + 1
	for _, e := range h.entries() {
		since = min(since, e.stamp, e.ID-1)
	}
	return since
}

// Quiet reports whether the user's last act was to take an edit back.
func (h *History) Quiet() bool { return h.quiet }

// TakeUndone returns, once, the changes that would redo what the user has undone.
func (h *History) TakeUndone() []sdk.Change {
	undone := h.undone
	h.undone = nil
	return undone
}
