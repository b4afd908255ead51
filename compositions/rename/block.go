package rename

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file follows a changed name in a language that has no adapter. Only indentation tells of its scopes, so each
// text is a guess. The name's own block comes first: until that is done, no source may change the name elsewhere.

const (
	// inOwnBlock is the chance that the same word in the same block means the same thing.
	inOwnBlock = 0.6
	// maxShieldedFiles is how many of the nearest files are shielded.
	maxShieldedFiles = 40
	// maxWordsInFile bounds the work. A file that has a word more often is data.
	maxWordsInFile = 500
)

var (
	// selector matches what stands before the name of a member, in most languages.
	selector = regexp.MustCompile(`(^|[^.])\.$|->$|::$|@$|[\w)]:$`)
	// assignment matches what follows a variable that is given a value.
	assignment = regexp.MustCompile(`^\s*(:\s*[^=,;()]+)?(:?=|<-)($|[^=>~])`)
	// quoted matches the strings of a line, and a comment at its end.
	quoted = regexp.MustCompile(`"(\\.|[^"\\])*"|\B'(\\.|[^'\\])*'|(^|\s)(//|#|--)(\s.*|$)`)
)

// followInBlock returns the guesses and the vetoes for the newest swap in a file that has no adapter.
func (r *renaming) followInBlock(
	ctx context.Context, pass *sdk.Pass, files map[string]*sdk.File,
) ([]sdk.Suggestion, error) {
	i := slices.IndexFunc(r.swaps, func(w swap) bool {
		f := files[w.Path]
		return f != nil && f.Language.Name == "" && w.Alone && w.alias == "" && !w.fromGuess && isCode(f.Text, w.Span)
	})
	if i < 0 {
		return nil, nil
	}
	w := r.swaps[i]
	f := files[w.Path]
	block, words := r.ownBlock(f, w.Span)
	isTaken := slices.ContainsFunc(words, func(word text.Span) bool {
		return word.In(f.Text) == r.now && !r.isSwapped(f.Path, word)
	})
	if len(words) == 0 || isTaken { // a name that the block has already was chosen, not coined
		return nil, nil
	}

	reason := fmt.Sprintf("%s was changed to %s in %s, in the same block", r.old, r.now, f.Where(w.Span.Start))
	p := &plan{renaming: r, symbol: &symbol{begun: w, belief: 1}, reason: reason}
	isDeclared := r.isSwapped(f.Path, words[0]) && looksDeclared(f.Text, words[0], block)
	for _, word := range words {
		if word.In(f.Text) != r.old {
			continue
		}
		next := p.suggestion(place{f.Path, word}, inOwnBlock)
		if isDeclared {
			next = expected(next)
		}
		p.guess(next)
	}
	if err := p.shieldOutside(ctx, pass, words, isDeclared); err != nil {
		return nil, err
	}
	return append(p.guesses, p.vetoes...), nil
}

// shieldOutside vetoes the other places while the block has work left. Members stay shielded from a variable's name.
func (p *plan) shieldOutside(ctx context.Context, pass *sdk.Pass, own []text.Span, isVariable bool) error {
	path := p.symbol.begun.Path
	files, err := filesHolding(ctx, pass, sdk.Query{Words: []string{p.old}, Near: path, Limit: maxShieldedFiles})
	for _, f := range files {
		words := text.Find(f.Text, p.old)
		for _, word := range words[:min(len(words), maxWordsInFile)] {
			isOwn := f.Path == path && slices.Contains(own, word)
			if !isOwn && (len(p.guesses) > 0 || isVariable && isSelected(f.Text, word)) {
				p.veto(place{f.Path, word})
			}
		}
	}
	return err
}

// ownBlock returns the innermost block around a name that has it more than once, as the old name or the new, and those
// words. They are all members or all not, as the name is. The top level of a file is no block.
func (r *renaming) ownBlock(f *sdk.File, name text.Span) (block text.Span, words []text.Span) {
	all := append(text.Find(f.Text, r.old), text.Find(f.Text, r.now)...)
	if len(all) > maxWordsInFile {
		return text.Span{}, nil
	}
	all = slices.DeleteFunc(all, func(word text.Span) bool {
		return !isCode(f.Text, word) || isSelected(f.Text, word) != isSelected(f.Text, name)
	})
	slices.SortFunc(all, func(a, b text.Span) int { return a.Start - b.Start })
	for head, found := text.LineAt(f.Text, name.Start), true; found; head, found = headOf(f.Text, head) {
		block = blockAt(f.Text, head)
		words = slices.DeleteFunc(slices.Clone(all), func(word text.Span) bool { return !block.Contains(word) })
		if block != head && len(words) > 1 {
			return block, words
		}
	}
	return text.Span{}, nil
}

func depthOf(source string, line text.Span) int { return len(text.Indent(line.In(source))) }

// headOf returns the nearest line above another that is indented less.
func headOf(source string, line text.Span) (text.Span, bool) {
	for above := line; above.Start > 0; {
		above = text.LineAt(source, above.Start-1)
		if !text.IsBlank(above.In(source)) && depthOf(source, above) < depthOf(source, line) {
			return above, true
		}
	}
	return text.Span{}, false
}

// blockAt returns a line and those below it that are indented more, or go on with it as `) {` and `else` do.
func blockAt(source string, head text.Span) text.Span {
	block, end := head, head.End
	for line := range strings.Lines(source[head.End:]) {
		end += len(line)
		switch code := strings.TrimSpace(line); {
		case code != "" && len(text.Indent(line)) > depthOf(source, head):
			block.End = end
		case code != "" && code != "{" && !strings.HasPrefix(code, ")") && !strings.HasPrefix(code, "els"):
			return block
		}
	}
	return block
}

// lineBefore returns the end of what stands before a word on its line.
func lineBefore(source string, word text.Span) string {
	const most = 400
	lead := source[max(0, word.Start-most):word.Start]
	return lead[strings.LastIndexByte(lead, '\n')+1:]
}

// isCode reports whether a word is in no comment and no string, as far as its line shows. One that a string
// interpolates, as in "#{name}" or "$name", is code.
func isCode(source string, word text.Span) bool {
	const most = 400
	before := lineBefore(source, word)
	if strings.HasSuffix(before, "{") || strings.HasSuffix(before, "$") || strings.HasSuffix(before, `\(`) {
		return true
	}
	rest, _, _ := strings.Cut(source[word.Start:min(word.End+most, len(source))], "\n")
	return !slices.ContainsFunc(quoted.FindAllStringIndex(before+rest, -1), func(match []int) bool {
		return match[0] <= len(before) && len(before) < match[1]
	})
}

func isSelected(source string, word text.Span) bool {
	return selector.MatchString(lineBefore(source, word))
}

// looksDeclared reports whether a word is assigned to, or stands in brackets on the first line of its block.
func looksDeclared(source string, word, block text.Span) bool {
	line := text.LineAt(source, word.Start)
	isParameter := line.Start == block.Start && strings.ContainsAny(source[line.Start:word.Start], "(|")
	return !isSelected(source, word) && (isParameter || assignment.MatchString(source[word.End:line.End]))
}
