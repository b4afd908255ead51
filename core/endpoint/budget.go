package endpoint

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file keeps prompts inside the model's context. Ollama cuts a longer one and reports no error.

const (
	// defaultContext is that of Ollama, in tokens.
	defaultContext = 4096
	// minReplyTokens is the least room that a prompt must leave.
	minReplyTokens = 16
	// unitsPerToken lets a byte cost a fraction of a token.
	unitsPerToken = 12
)

// byteCost estimates a byte's share of a token. The server's tokenizer is not at hand, so it errs on the high side.
func byteCost(b byte) int {
	switch {
	case b == ' ':
		return unitsPerToken / 4
	case 'a' <= b && b <= 'z':
		return unitsPerToken / 3
	case 'A' <= b && b <= 'Z', b == '\t':
		return unitsPerToken / 2
	case b >= utf8.RuneSelf:
		return unitsPerToken * 2 / 3
	case b == '\r':
		return 0 // it is not sent
	}
	return unitsPerToken
}

func cost(s string) int {
	units := 0
	for i := range len(s) {
		units += byteCost(s[i])
	}
	return units
}

// estimateTokens returns about how many tokens a text has, and rather too many.
func estimateTokens(s string) int { return (cost(s) + unitsPerToken - 1) / unitsPerToken }

func (o Options) contextTokens() int { return cmp.Or(o.Context, defaultContext) }

// replyLimit returns the max_tokens for a prompt, or an error if the prompt leaves no room for a reply.
//
// The default context refuses nothing: it only limits what ensue adds by choice, since most servers have far more.
func (o Options) replyLimit(promptTokens, usual int) (int, error) {
	limit := cmp.Or(o.ReplyTokens, usual)
	if o.Context == 0 {
		return limit, nil
	}
	room := o.Context - promptTokens
	if room < minReplyTokens {
		return 0, o.overflow(promptTokens + minReplyTokens)
	}
	return min(limit, room), nil
}

func (o Options) overflow(needed int) error {
	return fmt.Errorf("%w, and raise endpoint.context from %d to about %d", ErrOverflow, o.contextTokens(), needed)
}

// wasCut reports whether a server has silently cut a prompt: it then counts just what its context holds.
func (o Options) wasCut(estimated, counted int) bool {
	const slack = 8
	size := o.contextTokens()
	return estimated > size && size-slack <= counted && counted <= size
}

// windowStart returns the start of the lines that end at an offset and have at most so many tokens.
//
// A server reuses its work on the part of a prompt that is the same as last time, counted from the start. So the
// window does not slide with each key. It jumps by half its size, to places that are counted from the top of the file.
func windowStart(content string, end, tokens int) int {
	budget := tokens * unitsPerToken
	step := max(budget/2, 1)
	excess := cost(content[:end]) - budget
	skip := (excess + step - 1) / step * step
	start := 0
	for line := range strings.Lines(content[:text.LineStart(content, end)]) {
		if skip <= 0 {
			break
		}
		skip -= cost(line)
		start += len(line)
	}
	return start
}

// windowEnd returns the end of the lines that begin at an offset and have at most so many tokens.
func windowEnd(content string, start, tokens int) int {
	budget, end := tokens*unitsPerToken, start
	for line := range strings.Lines(content[start:]) {
		if budget -= cost(line); budget < 0 {
			break
		}
		end += len(line)
	}
	return end
}
