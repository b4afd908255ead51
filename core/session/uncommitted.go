package session

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/ensue-lsp/ensue/core/fault"
	"github.com/ensue-lsp/ensue/core/git"
	"github.com/ensue-lsp/ensue/core/history"
	"github.com/ensue-lsp/ensue/core/pipeline"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file carries on from the uncommitted change: at start, and after a tool has changed files on disk.
//
// Only what differs from HEAD is taken, so a checkout, a pull and a stash bring nothing. Of that only the hunks are
// taken that have come since the last look, and not by the user's keys, so that nothing counts twice.

const (
	// Uncommitted is the name under which the settings switch this off.
	Uncommitted = "uncommitted"
	// A tool that writes many files, and git, get this long to finish.
	outsideDelay = 150 * time.Millisecond
	// Git is given up on after this long.
	gitLimit = 30 * time.Second
	// Typing in a carried edit of up to this many lines goes on with it, as from Sum to Summary. In any other it is an
	// edit of its own: a rename within a new function must not vanish in the function's insertion.
	maxAmendedLines = 5
	// carrySuffix makes a path the name of the claim to follow the uncommitted edits of a file that is not open.
	carrySuffix = "\x00uncommitted"
)

// carryState is what a session knows of the uncommitted change.
type carryState struct {
	// roots says of each whether it has been looked at.
	roots map[string]bool
	timer *time.Timer
	// looking says that a look is under way, and again that another must follow it.
	looking, again bool
	// accounted has the text of each changed file as far as its hunks have been taken or typed. That of a file which
	// is missing here is HEAD's.
	accounted map[string]string
	// untyped has the text that a buffer had before the user typed in it. Until it is reloaded, all else is theirs.
	untyped map[string]string
	// edits are those that were carried over, by their IDs.
	edits map[int]sdk.Edit
	// asked says that the user has asked for suggestions since, so that guesses follow from those edits too.
	asked bool
}

// carryOnIn begins to follow the uncommitted change of a root, if there is an editor.
func (s *Session) carryOnIn(root string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, inGit := git.TopOf(root); !inGit || !s.inEditor() || s.settings.Disables(Uncommitted) {
		return
	}
	if s.carry.roots == nil {
		s.carry = carryState{
			roots:     map[string]bool{},
			timer:     stoppedTimer(s.lookAtUncommitted),
			accounted: map[string]string{},
			untyped:   map[string]string{},
			edits:     map[int]sdk.Edit{},
		}
	}
	// The first look follows the indexing, which ends as any change on disk does.
	s.carry.roots[root] = false
	s.lookSoon()
}

// lookSoon has the uncommitted change read once the disk is quiet.
func (s *Session) lookSoon() {
	if s.carry.roots != nil {
		s.carry.timer.Reset(outsideDelay)
	}
}

// hasLooked reports whether the uncommitted change of each root has been read once.
func (s *Session) hasLooked() bool {
	return !slices.Contains(slices.Collect(maps.Values(s.carry.roots)), false)
}

// noteBufferChange records who has changed a buffer. It precedes the history's own record.
func (s *Session) noteBufferChange(r *revision, origin history.Origin) {
	c := &s.carry
	_, isTyped := c.untyped[r.path]
	switch {
	case c.roots == nil:
	case origin == history.Disk:
		s.endTyping(r.path, r.before)
		s.lookSoon()
	case !isTyped:
		c.untyped[r.path] = r.before
	}
	if origin == history.Typed && len(c.edits) > 0 {
		s.history.Disown(r.path, r.smallest.Span, func(edit sdk.Edit) bool {
			isSmall := max(strings.Count(edit.Before, "\n"), strings.Count(edit.After, "\n")) <= maxAmendedLines
			return s.isCarried(edit) && (!isSmall || text.IsBlank(edit.Before) || text.IsBlank(edit.After))
		})
	}
}

// endTyping records the text that the user has left a buffer with, so that none of its hunks is taken for a tool's.
func (s *Session) endTyping(path, content string) {
	if _, isTyped := s.carry.untyped[path]; isTyped {
		s.carry.accounted[path] = content
		delete(s.carry.untyped, path)
	}
}

// isCarried reports whether an edit was carried over, and the user has not amended it.
func (s *Session) isCarried(edit sdk.Edit) bool {
	carried, known := s.carry.edits[edit.ID]
	return known && carried.After == edit.After
}

func (s *Session) lookAtUncommitted() {
	defer fault.Contain(s.log, "reading the uncommitted change")
	s.mu.Lock()
	indexed, _ := s.workspace.Ready()
	if s.carry.looking || !indexed || s.life.Err() != nil {
		s.carry.again = s.carry.looking
		s.mu.Unlock()
		return
	}
	s.carry.looking = true
	roots := slices.Sorted(maps.Keys(s.carry.roots))
	s.mu.Unlock()

	var looked []string
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		for _, root := range looked {
			if _, stays := s.carry.roots[root]; stays {
				s.carry.roots[root] = true
			}
		}
		if s.carry.again {
			s.lookSoon()
		}
		s.carry.looking, s.carry.again = false, false
	}()
	for _, root := range roots {
		looked = append(looked, root)
		if err := s.lookAt(root); err != nil {
			s.log.Debug().Err(err).Str("root", root).Msg("the uncommitted change is not followed")
		}
	}
}

func (s *Session) lookAt(root string) error {
	// Git is asked after the texts are taken. If it changes the files in between, it then names none of them.
	s.mu.Lock()
	snapshot := s.workspace.Snapshot()
	isFirst := !s.carry.roots[root]
	accounted, untyped := maps.Clone(s.carry.accounted), maps.Clone(s.carry.untyped)
	s.mu.Unlock()
	files, err := s.readUncommitted(root)
	if err != nil {
		return err
	}

	var all, fresh []suggest.ChangedFile
	next := map[string]string{}
	for _, revised := range files {
		f := snapshot.File(revised.Path)
		if f == nil || revised.Lacking || !snapshot.Together(root+"/file", f.Path) {
			continue
		}
		last, isKnown := accounted[f.Path]
		until, isTyped := untyped[f.Path]
		if !isTyped {
			until = f.Text
		}
		changed := ChangedFile(revised, until)
		all = append(all, changed)
		if !isKnown {
			last = changed.Before
		}
		next[f.Path] = until
		if before := withoutNewHunks(changed.Before, last, until, f.Text); before != f.Text {
			fresh = append(fresh, suggest.ChangedFile{Path: f.Path, Before: before})
		}
	}
	s.account(root, accounted, next)
	if isFirst { // later moves are seen as they happen
		s.carryMoves(pipeline.MovesOf(snapshot, all))
	}
	if len(fresh) == 0 {
		return nil
	}
	return s.carryOver(snapshot, fresh)
}

// ChangedFile returns what git says of a file as the pipeline reads it. present is the text that git has compared.
func ChangedFile(revised git.Revised, present string) suggest.ChangedFile {
	changed := suggest.ChangedFile{Path: revised.Path, Before: revised.Before}
	if revised.HasMoved() {
		changed.MovedFrom = revised.OldPath
	}
	if revised.OnlyMoved {
		changed.Before = present
	}
	return changed
}

// carryMoves puts the files that had moved before the start into the history.
func (s *Session) carryMoves(moves []sdk.FileMove) {
	if len(moves) == 0 {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, move := range moves {
		s.history.Moved(move.From, move.To)
	}
	s.runForCarried()
}

// runForCarried has the pipeline run on what was just carried over. It needs s.mu.
func (s *Session) runForCarried() {
	s.carry.asked = false
	s.expiryTimer.Reset(cmp.Or(s.settings.Expire, defaultExpire))
	s.changed = s.changed || s.settings.Manual // like typing, it then waits for a request
	s.runSoon()
}

// readUncommitted returns the files that differ from HEAD, unless git is in the middle of something.
func (s *Session) readUncommitted(root string) ([]git.Revised, error) {
	ctx, cancel := context.WithTimeout(s.life, gitLimit)
	defer cancel()
	top, _ := git.TopOf(root)
	var files []git.Revised
	var err error
	wasBusy := git.IsBusy(top)
	if !wasBusy {
		files, err = git.OwnChange(ctx, top)
	}
	if wasBusy || git.IsBusy(top) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.carry.again = true
		return nil, git.ErrInProgress
	}
	if !slices.ContainsFunc(files, git.Revised.HasMoved) {
		return files, err
	}
	rules := workspace.NewRules(root, s.options.Settings.Exclude...)
	return slices.DeleteFunc(files, func(f git.Revised) bool { return f.HasMoved() && rules.Private(f.OldPath) }), err
}

// account replaces what is accounted for in a root, but for what the editor has changed since the look began.
func (s *Session) account(root string, began, next map[string]string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for path, content := range began {
		if s.carry.accounted[path] == content && strings.HasPrefix(path, root) {
			delete(s.carry.accounted, path)
		}
	}
	maps.Copy(next, s.carry.accounted)
	s.carry.accounted = next
}

// withoutNewHunks returns the present text of a file less the uncommitted hunks that came on the way from one of its
// texts, last, to another, until. A hunk that a formatter has only laid out anew is not new.
func withoutNewHunks(committed, last, until, present string) string {
	if len(history.Between(last, until)) == 0 {
		return present
	}
	keyOf := func(edit sdk.Edit) [2]string {
		code := func(s string) string { return strings.Join(text.Texts(text.LexAll(s)), " ") }
		return [2]string{code(edit.Before), code(edit.After)}
	}
	growth := map[[2]string]int{}
	for _, edit := range history.Between(committed, last) {
		growth[keyOf(edit)]--
	}
	edits := history.Between(committed, until)
	for _, edit := range edits {
		growth[keyOf(edit)]++
	}
	if present != until {
		edits = history.Between(committed, present)
	}
	var undo []text.Change
	for _, edit := range edits {
		if growth[keyOf(edit)] > 0 {
			undo = append(undo, edit.Undo().Change)
		}
	}
	return text.Apply(present, undo...)
}

// carryOver puts the most telling edits of some files into the history.
func (s *Session) carryOver(snapshot *workspace.Snapshot, files []suggest.ChangedFile) error {
	change, err := s.pipeline.ReadChange(s.life, snapshot, files)
	if err != nil || len(change.Edits) == 0 {
		return err
	}
	in := s.wholeInput(snapshot, nil)
	in.Server = nil // it is loading the project, and the user's own requests come first
	budget := pipeline.Budget{Policy: *s.options.Policy}
	adoption := history.Adoption{Texts: map[string]string{}}
	adoption.Edits, adoption.Context = s.pipeline.Essentials(s.life, in, change, budget)
	for _, edit := range slices.Concat(adoption.Edits, adoption.Context) {
		adoption.Texts[edit.Path] = snapshot.File(edit.Path).Text
	}
	for _, edit := range adoption.Edits {
		s.claims.Load().Take(edit.Path+carrySuffix, s.claimRank(edit.Path))
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	carried := map[int]sdk.Edit{}
	for _, edit := range slices.Concat(s.history.Edits(), s.history.Accepted()) {
		if s.isCarried(edit) {
			carried[edit.ID] = edit
		}
	}
	adopted := s.history.Adopt(adoption, s.isCarried)
	for _, edit := range adopted {
		carried[edit.ID] = edit
	}
	s.replaceCarried(carried)
	for path := range adoption.Texts {
		s.syncFile(path)
	}
	if len(adopted) > 0 {
		s.runForCarried()
	}
	return nil
}

// replaceCarried sets the carried edits, and gives up the claims to the files that have none any more.
func (s *Session) replaceCarried(edits map[int]sdk.Edit) {
	stays := map[string]bool{}
	for _, edit := range edits {
		stays[edit.Path] = true
	}
	for _, edit := range s.carry.edits {
		if !stays[edit.Path] {
			s.claims.Load().Release(edit.Path + carrySuffix)
		}
	}
	s.carry.edits = edits
}

// withoutUnasked returns a set without what follows from carried edits and is not for this session to show unasked:
// guesses, notices that explain no deduction, and all that another ensue of the editor shows.
func (s *Session) withoutUnasked(set *suggest.Set, in *suggest.Input, asked bool) *suggest.Set {
	// ours has an entry for each carried edit.
	ours := map[int]bool{}
	for _, edit := range slices.Concat(in.Edits, in.Accepted) {
		if s.isCarried(edit) {
			ours[edit.ID] = true
		}
	}
	if len(ours) == 0 {
		return set
	}
	deduces := map[int]bool{}
	follows := map[string]bool{}
	for _, suggestion := range set.All {
		isDeduction := suggestion.Kind == suggest.Deduction && !suggestion.Notice
		deduces[suggestion.CauseID] = deduces[suggestion.CauseID] || isDeduction
		if _, known := follows[suggestion.Cause.Path]; !known && ours[suggestion.CauseID] {
			follows[suggestion.Cause.Path] = s.followsUncommitted(suggestion.Cause.Path)
		}
	}
	return set.Filter(func(suggestion suggest.Suggestion) bool {
		if !ours[suggestion.CauseID] {
			return true
		}
		isCertain := suggestion.Kind == suggest.Deduction && deduces[suggestion.CauseID]
		return follows[suggestion.Cause.Path] && (isCertain || asked)
	})
}

// followsUncommitted reports whether this is the ensue of its editor that follows the carried edits of a file.
func (s *Session) followsUncommitted(path string) bool {
	if isOpen, isOpenToUs := s.claims.Load().IsTaken(path); isOpen {
		return isOpenToUs && !s.yields(path)
	}
	return !s.yields(path + carrySuffix)
}
