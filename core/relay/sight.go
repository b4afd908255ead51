package relay

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ensue-lsp/ensue/core/claim"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/phrase"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// This file keeps edits away from text that we have not seen.
//
// An edit is only positions, and for a file that is not open to us it has no version. The editor applies it to whatever
// it has: the file as it now is on disk, or a buffer that it has given to another ensue or to none.

const (
	// An editor that has been made to load files has this long for each next one to reach an ensue.
	// It may first have to start the server of a nested root.
	attachLimit = 3 * time.Second
	attachPoll  = 10 * time.Millisecond
)

// The obstacles to an edit. Each follows the name of a file.
const (
	bufferChanged   = "has changed meanwhile: apply again"
	diskChanged     = "has changed on disk: apply again"
	unsavedInBuffer = "has unsaved changes that this ensue cannot see: save it"
	notAttached     = "is attached to no ensue, so its buffer cannot be checked: edit it by hand"
)

// A sight is what is known, at one moment, of the texts that the editor has. It is used under the lock.
type sight struct {
	*relay
	others claim.Others
	stale  map[string]bool // the files that are known to differ on disk
}

func (r *relay) look(stale map[string]bool) sight { return sight{r, r.shared.Others(), stale} }

// changedOnDisk returns those of some files whose text on disk is not the one in an atlas.
func changedOnDisk(paths []string, a atlas) map[string]bool {
	stale := map[string]bool{}
	for _, path := range paths {
		expected, _ := a.textOf(path)
		if onDisk, err := workspace.Read(path); err != nil || onDisk != expected {
			stale[path] = true
		}
	}
	return stale
}

// conflict says why the editor's text of a file is known not to be content, or is "".
func (s sight) conflict(path, content string) string {
	before, edited := s.editedUnseen[path]
	switch {
	case !s.has(path, content):
		return bufferChanged
	case s.byPath[path] != nil:
		return ""
	case s.stale[path]:
		return diskChanged
	case s.others.Differ(path, content), edited && before == content && !s.others.Follow(path):
		return unsavedInBuffer
	}
	return ""
}

// mayHide reports whether the editor could hold a buffer of a file without any ensue's knowing.
// Most editors open to a server every buffer of its language, but no server gets those of other languages.
func (s sight) mayHide(path string) bool {
	if s.byPath[path] != nil || s.others.Follow(path) {
		return false
	}
	return attachesByBuffer.MatchString(s.client) || !s.families[lsp.LanguageFamily(path)]
}

// obstacle says why an edit that was made for content must not be applied to a file, or is "".
func (s sight) obstacle(path, content string) string {
	if conflict := s.conflict(path, content); conflict != "" || !s.mayHide(path) {
		return conflict
	}
	return notAttached
}

// sift returns the changes that can be applied now, and says which files are left out and why.
func (s sight) sift(changes []suggest.Suggestion, a atlas) (safe []suggest.Suggestion, leftOut string) {
	obstacles := map[string]string{}
	for _, path := range pathsOf(changes) {
		obstacles[path] = s.obstacle(path, a.of(path).Text)
	}
	byObstacle := map[string][]suggest.Suggestion{}
	for _, change := range changes {
		byObstacle[obstacles[change.Path]] = append(byObstacle[obstacles[change.Path]], change)
	}
	var reasons []string
	for _, obstacle := range slices.Sorted(maps.Keys(byObstacle)) {
		names := fileNames(byObstacle[obstacle])
		switch {
		case obstacle == "":
		case len(names) == 1:
			reasons = append(reasons, names[0]+" "+obstacle)
		default:
			reasons = append(reasons, "each of "+strings.Join(names, ", ")+" "+obstacle)
		}
	}
	return byObstacle[""], strings.Join(reasons, "; ")
}

// withoutUnseen returns a board on which the suggestions for each file that is known to have another text in the editor
// are replaced by one notice. That stands at the user's last edit, since no position in the file can be trusted.
func (r *relay) withoutUnseen(b *suggest.Set, stale map[string]bool) *suggest.Set {
	closed := slices.DeleteFunc(pathsOf(b.All), func(path string) bool { return r.byPath[path] != nil })
	if len(closed) == 0 {
		return b
	}
	seen, sight := *b, r.look(stale)
	seen.All = slices.Clone(b.All)
	for _, path := range closed {
		conflict := sight.conflict(path, b.Texts[path])
		if conflict == "" {
			continue
		}
		inFile := func(s suggest.Suggestion) bool { return s.Path == path && !s.Notice }
		first := slices.IndexFunc(seen.All, func(s suggest.Suggestion) bool {
			return inFile(s) && s.Kind != suggest.Guess
		})
		if first >= 0 {
			s := seen.All[first]
			where := sdk.Change{Path: path}
			if b.LastEdit.Path != "" {
				where.Path, where.Span = b.LastEdit.Path, b.LastEdit.Span
			}
			seen.All[first] = suggest.Suggestion{
				ID: s.ID, Change: where, Jump: true, Notice: true, Confidence: s.Confidence, Source: s.Source,
				Reason: phrase.Clip(filepath.Base(path)) + " needs an edit too, and " + conflict,
			}
		}
		seen.All = slices.DeleteFunc(seen.All, inFile)
	}
	return &seen
}

// bringIntoSight has the editor load those of some files of which it may hide a buffer, and waits for them to be
// opened to an ensue. One that does not come was in a buffer already, or is of a kind that no ensue is given.
// The protocol has no request to load a file without showing it, so the editor is sent an edit that changes nothing.
func (r *relay) bringIntoSight(paths []string, a atlas) error {
	hidden := func() (blanks []suggest.Suggestion) {
		sight := r.look(nil)
		for _, path := range paths {
			if sight.mayHide(path) {
				blanks = append(blanks, suggest.Suggestion{Change: sdk.Change{Path: path}})
			}
		}
		return blanks
	}
	// An editor would make an empty buffer for a file that is gone.
	stale := changedOnDisk(paths, a)
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return stale[path] })
	var outcome <-chan error
	var missing int
	r.locked(func() {
		blanks := hidden()
		if missing = len(blanks); missing > 0 {
			outcome = r.requestEdit(blanks, a, func() {})
		}
	})
	if err := r.awaitEdit(outcome); err != nil {
		return err
	}
	for deadline := time.Now().Add(attachLimit); missing > 0 && time.Now().Before(deadline); {
		time.Sleep(attachPoll)
		before := missing
		r.locked(func() { missing = len(hidden()) })
		if missing < before {
			deadline = time.Now().Add(attachLimit)
		}
	}
	return nil
}
