package paste

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file compares pasted lines with the text that they began as.

const (
	// maxPhraseWords is how many words of a comment or a string may be replaced at once, and still count as one name.
	maxPhraseWords = 3
	// maxSkippedLines is how far a changed line's origin is sought.
	maxSkippedLines = 12
)

// A block is a paste with what the user has made of it so far.
type block struct {
	sdk.Paste
	project *project
	file    *sdk.File
	// kept are the tokens that stand as they were pasted. Nothing else is ever changed: the rest is the user's own.
	kept  []text.Token
	swaps []swap
	// firstChange is the start of the first line whose tokens have changed, or -1.
	firstChange int
	// ownLines counts the lines on which the user has done more than replace words.
	ownLines int
	// originalWords are the words of the pasted text, and originalParts their parts in lower case.
	originalWords, originalParts map[string]bool
	index                        *fileIndex // made when first needed
}

// A swap is a name, a number or a few words that the user has replaced.
type swap struct {
	span     text.Span // where now stands
	old, now string
	// rewritten says that so much else has changed on its line that the two may have nothing to do with each other.
	rewritten bool
}

func newBlock(project *project, file *sdk.File, paste sdk.Paste) *block {
	b := &block{Paste: paste, project: project, file: file, firstChange: -1, originalParts: map[string]bool{}}
	b.originalWords = text.Words(paste.Original)
	for word := range b.originalWords {
		for _, part := range partsOf(word) {
			b.originalParts[part.lower] = true
		}
	}
	was := tokensByLine(paste.Original, text.Span{End: len(paste.Original)})
	is := tokensByLine(file.Text, paste.Span)
	done := 0
	for _, hunk := range text.Diff(lineKeys(was), lineKeys(is)) {
		if b.isUntouched() {
			b.firstChange = paste.Span.End
			if hunk.New.Start < len(is) {
				b.firstChange = is[hunk.New.Start][0].Start
			}
		}
		b.kept = append(b.kept, slices.Concat(is[done:hunk.New.Start]...)...)
		b.compareLines(was[hunk.Old.Start:hunk.Old.End], is[hunk.New.Start:hunk.New.End])
		done = hunk.New.End
	}
	b.kept = append(b.kept, slices.Concat(is[done:]...)...)
	return b
}

func (b *block) isUntouched() bool { return b.firstChange < 0 }

// tokensByLine returns the tokens of each line that has any.
func tokensByLine(content string, span text.Span) [][]text.Token {
	var lines [][]text.Token
	for at := span.Start; at < span.End; {
		end := min(text.LineEnd(content, at), span.End)
		if tokens := text.Lex(content, text.Span{Start: at, End: end}); len(tokens) > 0 {
			lines = append(lines, tokens)
		}
		at = end
	}
	return lines
}

func lineKeys(lines [][]text.Token) []string {
	keys := make([]string, len(lines))
	for i, tokens := range lines {
		keys[i] = strings.Join(text.Texts(tokens), " ")
	}
	return keys
}

// compareLines reads a run of changed lines. A new line that is like none of the old ones is the user's own, and says
// nothing of the names that it happens to stand in the place of.
func (b *block) compareLines(was, is [][]text.Token) {
	if old, now := slices.Concat(was...), slices.Concat(is...); hasSameShape(old, now) && len(was) != len(is) {
		b.compareTokens(old, now) // the lines are only broken elsewhere
		return
	}
	if len(was) == 1 && len(is) == 1 || slices.EqualFunc(was, is, hasSameShape) {
		for i := range was {
			b.compareTokens(was[i], is[i])
		}
		return
	}
	next := 0
	for _, line := range is {
		if i := mostAlike(line, was[next:min(len(was), next+maxSkippedLines)]); i >= 0 {
			b.compareTokens(was[next+i], line)
			next += i + 1
		} else {
			b.ownLines++
		}
	}
}

// mostAlike returns the index of the line that shares most tokens with one, or -1 if none shares over half.
func mostAlike(line []text.Token, others [][]text.Token) int {
	best, most := -1, 0.5
	for i, other := range others {
		shared := len(line)
		for _, hunk := range text.Diff(text.Texts(other), text.Texts(line)) {
			shared -= hunk.New.Len()
		}
		if share := float64(2*shared) / float64(len(line)+len(other)); share > most {
			best, most = i, share
		}
	}
	return best
}

// compareTokens finds the kept tokens and the swaps of a changed line.
func (b *block) compareTokens(was, is []text.Token) {
	hunks := joinHyphenated(alignTokens(was, is), is)
	first := len(b.swaps)
	done, unexplained := 0, 0
	var kept []text.Token
	writesProse := false
	for _, hunk := range hunks {
		kept = append(kept, is[done:hunk.New.Start]...)
		done = hunk.New.End
		old, now := was[hunk.Old.Start:hunk.Old.End], is[hunk.New.Start:hunk.New.End]
		if swaps := b.swapsOf(old, now); len(swaps) > 0 {
			b.swaps = append(b.swaps, swaps...)
		} else {
			unexplained += min(len(old), len(now))
			writesProse = writesProse || slices.ContainsFunc(now, b.isProse)
		}
	}
	kept = append(kept, is[done:]...)
	if writesProse {
		// The user has read the text in which they wrote, and the words that they left are theirs too.
		kept = slices.DeleteFunc(kept, b.isProse)
	}
	b.kept = append(b.kept, kept...)
	if unexplained > 0 || writesProse {
		b.ownLines++
	}

	inProse := map[string]bool{}
	for _, s := range b.swaps[first:] {
		if b.roleAt(s.span.Start) == prose {
			inProse[strings.ToLower(s.old)] = true
		}
	}
	for i := first; i < len(b.swaps); i++ {
		s := &b.swaps[i]
		// A sentence in which several words have changed is another sentence.
		isReworded := b.roleAt(s.span.Start) == prose && (len(inProse) > 2 || unexplained > 0)
		s.rewritten = isReworded || 3*unexplained > len(was)
	}
}

func (b *block) isProse(token text.Token) bool { return b.roleAt(token.Start) == prose }

// hasSameShape reports whether two lines differ only in words.
func hasSameShape(was, is []text.Token) bool {
	return slices.EqualFunc(was, is, func(a, b text.Token) bool {
		return a.Text == b.Text || text.IsWord(a.Text) && text.IsWord(b.Text)
	})
}

// alignTokens lays two lines of one shape side by side. A diff might pair a name with its namesake further on.
func alignTokens(was, is []text.Token) []text.Hunk {
	if !hasSameShape(was, is) {
		return text.Diff(text.Texts(was), text.Texts(is))
	}
	var hunks []text.Hunk
	for i := range was {
		switch last := len(hunks) - 1; {
		case was[i].Text == is[i].Text:
		case last >= 0 && hunks[last].Old.End == i:
			hunks[last].Old.End++
			hunks[last].New.End++
		default:
			hunks = append(hunks, text.Hunk{Old: text.Span{Start: i, End: i + 1}, New: text.Span{Start: i, End: i + 1}})
		}
	}
	return hunks
}

// joinHyphenated makes one hunk of those that only a hyphen parts, since Content-Type is one name.
func joinHyphenated(hunks []text.Hunk, is []text.Token) []text.Hunk {
	var joined []text.Hunk
	for _, hunk := range hunks {
		last := len(joined) - 1
		if last >= 0 && joined[last].New.End+1 == hunk.New.Start && isHyphen(is, hunk.New.Start-1) {
			joined[last].Old.End = hunk.Old.End
			joined[last].New.End = hunk.New.End
		} else {
			joined = append(joined, hunk)
		}
	}
	return joined
}

func isHyphen(tokens []text.Token, i int) bool {
	return tokens[i].Text == "-" && i > 0 && tokens[i-1].End() == tokens[i].Start
}

// swapsOf returns the swaps by which some tokens became others, or none if more than words has changed.
func (b *block) swapsOf(old, now []text.Token) []swap {
	if !isPhrase(old) || !isPhrase(now) {
		return nil
	}
	span := now[0].Span().Join(now[len(now)-1].Span())
	if role := b.roleAt(span.Start); role == prose || role == unparsed {
		phrase := old[0].Span().Join(old[len(old)-1].Span()).In(b.Original)
		return []swap{{span: span, old: phrase, now: span.In(b.file.Text)}}
	}
	if len(old) != len(now) {
		return nil
	}
	var swaps []swap
	for i := range old {
		if old[i].Text != now[i].Text && text.IsWord(old[i].Text) && text.IsWord(now[i].Text) {
			swaps = append(swaps, swap{span: now[i].Span(), old: old[i].Text, now: now[i].Text})
		}
	}
	return swaps
}

// isPhrase reports whether some tokens are a few words, which hyphens may join.
func isPhrase(tokens []text.Token) bool {
	words := 0
	for i, token := range tokens {
		if text.IsWord(token.Text) {
			words++
		} else if token.Text != "-" || i == 0 || i == len(tokens)-1 {
			return false
		}
	}
	return words > 0 && words <= maxPhraseWords
}

// cut returns the edit that removed the block's lines from elsewhere, if they were moved.
func (b *block) cut() (sdk.Edit, bool) {
	if b.IsCopy() {
		return sdk.Edit{}, false
	}
	original := text.Squeeze(b.Original)
	for _, edit := range b.project.pass.Edits {
		if len(edit.Before) >= len(original) && strings.Contains(text.Squeeze(edit.Before), original) {
			return edit, true
		}
	}
	return sdk.Edit{}, false
}

// suggestion returns a guess within the block. The changes of one line are accepted together.
func (b *block) suggestion(change text.Change, confidence float64, reason string, clues sdk.Clues) sdk.Suggestion {
	s := sdk.Suggestion{Guess: true, Confidence: confidence, Reason: reason, Cause: b.Cause}
	s.Path = b.Path
	s.Change.Change = change
	s.Group = fmt.Sprint(b.Path, text.LineStart(b.file.Text, change.Start), confidence >= expectedFrom)
	clues[sdk.NewNames] = 1
	clues["block.swaps"] = min(1, float64(len(b.swaps))/maxSwaps)
	clues.Flag("block.own-lines", b.ownLines > 0)
	clues.Flag("block.passed-over", change.Start < b.firstChange)
	clues.Flag(sdk.Expected, confidence >= expectedFrom)
	s.Clues = clues
	return s
}
