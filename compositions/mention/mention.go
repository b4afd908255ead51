// Package mention follows a change to where no compiler looks: a renamed symbol, option or flag, a changed value and
// a moved file, in comments, manuals, settings and scripts.
//
// Such text has no scopes to say what a word means. So a word is followed only if it is too unusual to mean anything
// else, and only once the code no longer has it. All suggestions are guesses.
package mention

import (
	"context"
	"fmt"
	"slices"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// Composition is the mention composition.
var Composition = sdk.Composition{
	Name: "mention", Version: sdk.Version, Run: run,
	Triggers: []sdk.Trigger{sdk.EveryEdit, sdk.FileMoved, sdk.ServerRenamed},
}

const (
	// MaxMentions is how many places are offered for one change. Nobody steps through more, so the user is told instead.
	MaxMentions = 200
	// maxFiles is how many files may have the old word.
	maxFiles = MaxMentions
	// maxChanges is how many of the newest changes are followed.
	maxChanges = 6

	confidence = 0.7
)

// A change says that the user has put one word for another.
type change struct {
	old, now string
	path     string    // of the user's edit
	span     text.Span // of the new word
	cause    int
	reason   string
	subject
}

// A subject is the kind of thing that has changed, and knows what its mentions look like.
type subject interface {
	// spellings returns each way in which the old word may be written, with what takes its place.
	spellings() []spelling
	// remains reports whether an occurrence in code shows that the code is not done, or that it has a namesake.
	remains(o occurrence) bool
	// follows reports whether any other occurrence means the subject.
	follows(o occurrence) bool
}

type spelling struct{ old, now string }

func run(ctx context.Context, pass *sdk.Pass) ([]sdk.Suggestion, error) {
	changes, err := changesOf(ctx, pass)
	if err != nil {
		return nil, err
	}
	renames, err := serverRenames(ctx, pass)
	if err != nil {
		return nil, err
	}
	found, err := followMoves(ctx, pass)
	if err != nil {
		return nil, err
	}
	for _, c := range slices.Concat(changes, renames) {
		suggestions, err := c.follow(ctx, pass)
		if err != nil {
			return nil, err
		}
		found = append(found, suggestions...)
	}
	return found, nil
}

// follow returns the suggestions for one change.
func (c change) follow(ctx context.Context, pass *sdk.Pass) ([]sdk.Suggestion, error) {
	files, tooMany, err := c.holders(ctx, pass)
	if err != nil {
		return nil, err
	}
	var code, others []*sdk.File
	for _, f := range files {
		if f.Language.Name != "" {
			code = append(code, f)
		} else if formatOf(f) != unknown {
			others = append(others, f)
		}
	}
	// The edited file comes first. While a rename is under way, the first file mostly shows that, and spares the rest.
	slices.SortStableFunc(code, func(a, b *sdk.File) int { return rank(a.Path == c.path) - rank(b.Path == c.path) })
	var all []occurrence
	for _, f := range slices.Concat(code, others) {
		if len(c.occurrences(f, 1)) == 0 {
			continue
		}
		if f.Language.Name != "" {
			if f, err = pass.File(ctx, f.Path); err != nil {
				return nil, err
			}
		}
		found := c.occurrences(f, maxOccurrences+1-len(all))
		if slices.ContainsFunc(found, func(o occurrence) bool { return o.isInCode() && c.remains(o) }) {
			return nil, nil
		}
		if all = append(all, found...); len(all) > maxOccurrences || tooMany && f.Language.Name == "" {
			return c.refusal(), nil
		}
	}
	if tooMany {
		return nil, nil
	}
	return c.suggestions(pass, all), nil
}

// maxOccurrences is how many are read, those that do not follow included.
const maxOccurrences = 5 * MaxMentions

func rank(first bool) int {
	if first {
		return 0
	}
	return 1
}

// holders returns the files that may have the old word, without their facts. If they are too many, those
// are only the first.
func (c change) holders(ctx context.Context, pass *sdk.Pass) (files []*sdk.File, tooMany bool, err error) {
	var queries []sdk.Query
	for _, s := range c.spellings() {
		queries = append(queries, sdk.Query{Words: wordsOf(s.old), Limit: maxFiles})
	}
	hits, err := pass.Search(ctx, queries...)
	if err != nil {
		return nil, false, err
	}
	var paths []string
	for _, hit := range hits {
		tooMany = tooMany || hit.Total > maxFiles
		paths = append(paths, hit.Paths...)
	}
	files, err = pass.Files(ctx, sdk.FilesQuestion{Paths: slices.Compact(slices.Sorted(slices.Values(paths)))})
	return files, tooMany, err
}

// wordsOf returns the words by which the index finds a text.
func wordsOf(s string) []string {
	return slices.DeleteFunc(text.TokenTexts(s), func(token string) bool { return !text.IsWord(token) })
}

func (c change) suggestions(pass *sdk.Pass, all []occurrence) []sdk.Suggestion {
	if _, isOption := c.subject.(option); isOption && slices.ContainsFunc(all, func(o occurrence) bool {
		return o.format != source && o.knewNewWord(slices.Concat(pass.Edits, pass.Accepted))
	}) {
		return nil // the user has changed from one option to another
	}
	var found []sdk.Suggestion
	offered := 0
	for _, o := range all {
		s := guess(o.file.Path, text.Change{Span: o.Span, Text: o.now}, c.cause, c.reason)
		switch {
		case o.isWrittenIn(pass.Edits):
			continue
		case !o.isOfThePast() && c.follows(o):
			offered++
		case o.format != source:
			s.Kind = sdk.Veto // to a source that only repeats edits, one word is like another
		default:
			continue
		}
		found = append(found, s)
	}
	if offered > MaxMentions {
		return c.refusal()
	}
	return found
}

func guess(path string, change text.Change, cause int, reason string) sdk.Suggestion {
	return sdk.Suggestion{
		Change: sdk.Change{Path: path, Change: change}, Guess: true, Confidence: confidence,
		Cause: cause, Reason: reason, Group: reason, Clues: map[string]float64{sdk.Expected: 1, sdk.NewNames: 1},
	}
}

func (c change) refusal() []sdk.Suggestion {
	if text.IsName(c.old) && !isCompound(c.old) {
		return nil // nobody expects a plain word to be followed
	}
	return []sdk.Suggestion{{
		Change: sdk.Change{Path: c.path, Change: text.Change{Span: c.span}}, Kind: sdk.Notice,
		Confidence: confidence, Cause: c.cause,
		Reason: fmt.Sprintf("%s has over %d mentions outside the code: use search and replace for them", c.old, MaxMentions),
	}}
}
