package clone

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file finds the extent of expressions in plain tokens, by the brackets,
// commas and dots that all the usual languages share, and the quotes that the adapter declares.

// maxExpression is the most tokens that a hole takes.
const maxExpression = 200

func isOpener(t string) bool { return t == "(" || t == "[" || t == "{" }
func isCloser(t string) bool { return t == ")" || t == "]" || t == "}" }

// quotes are the characters that open and close a string in one language. Brackets and commas in a string do not count,
// so what finds the end of an expression is a method of theirs.
type quotes string

func (p *page) quotes() quotes { return quotes(p.Language.Quotes()) }

func (q quotes) isQuote(t string) bool { return len(t) == 1 && strings.IndexByte(string(q), t[0]) >= 0 }

func calls(tokens []string, at int) bool { return at < len(tokens) && tokens[at] == "(" }

// imbalance returns how many brackets tokens close without opening them, and open without closing them.
func imbalance(tokens []string) (counts [2]int) {
	for _, t := range tokens {
		switch {
		case isOpener(t):
			counts[1]++
		case isCloser(t) && counts[1] > 0:
			counts[1]--
		case isCloser(t):
			counts[0]++
		}
	}
	return counts
}

// opening returns the index of the bracket that is open at at, or -1.
func opening(tokens []string, at int) int {
	for depth, i := 0, at-1; i >= max(0, at-maxExpression); i-- {
		if isCloser(tokens[i]) {
			depth++
		} else if isOpener(tokens[i]) {
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return -1
}

// closing returns the index of the bracket that closes the one open at at, or -1.
func (q quotes) closing(tokens []string, at int) int {
	for at < len(tokens) {
		end := q.argumentEnd(tokens, at)
		if end < len(tokens) && isCloser(tokens[end]) {
			return end
		}
		if end == len(tokens) || tokens[end] != "," {
			break
		}
		at = end + 1
	}
	return -1
}

// stringEnd returns the index past the string that begins at at, or at if none does.
func (q quotes) stringEnd(tokens []string, at int) int {
	for i := at + 1; q.isQuote(tokens[at]) && i < min(len(tokens), at+maxExpression/4); i++ {
		switch tokens[i] {
		case `\`:
			i++
		case tokens[at]:
			return i + 1
		}
	}
	return at
}

// argumentEnd returns the index of the comma or bracket that ends the item which begins at at. It is at if there is none in reach.
func (q quotes) argumentEnd(tokens []string, at int) int {
	depth := 0
	for i := at; i < at+maxExpression; i++ {
		switch {
		case i == len(tokens) || depth == 0 && (tokens[i] == "," || isCloser(tokens[i])):
			return i
		case isOpener(tokens[i]):
			depth++
		case isCloser(tokens[i]):
			depth--
		default:
			i = max(i, q.stringEnd(tokens, i)-1)
		}
	}
	return at
}

// operandEnds returns where an operand that begins at at can end: after its
// name or string, and after each member, call and index that follows.
func (q quotes) operandEnds(tokens []string, at int) []int {
	end := q.stringEnd(tokens, at)
	if text.IsWord(tokens[at]) {
		end = at + 1
	}
	var ends []int
	for end > at {
		if ends = append(ends, end); end+1 >= len(tokens) {
			break
		}
		switch next := tokens[end]; {
		case next == "." && text.IsWord(tokens[end+1]):
			end += 2
		case next == "(" || next == "[":
			end = q.closing(tokens, end+1) + 1
		default:
			return ends
		}
	}
	return ends
}

// receiverStart returns where the operand begins that the member at at belongs to.
func receiverStart(tokens []string, at int) int {
	if at > 0 && tokens[at-1] == "." {
		at--
	}
	for at > 0 && at < len(tokens) && (tokens[at] == "." || tokens[at] == "(" || tokens[at] == "[") {
		switch previous := tokens[at-1]; {
		case (previous == ")" || previous == "]") && opening(tokens, at-1) >= 0:
			at = opening(tokens, at-1)
		case !text.IsWord(previous):
			return at
		case at > 1 && tokens[at-2] == ".":
			at -= 2
		default:
			return at - 1
		}
	}
	return at
}

// occurrences returns where run stands in tokens as an expression of its own, and not as a member.
func occurrences(tokens, run []string) []int {
	var found []int
	for i := 0; i+len(run) <= len(tokens); i++ {
		if slices.Equal(tokens[i:i+len(run)], run) && (i == 0 || tokens[i-1] != ".") {
			found = append(found, i)
			i += len(run) - 1
		}
	}
	return found
}

// isUnit reports whether a run of tokens is one operand, a whole argument, or words within a string.
func (q quotes) isUnit(tokens []string, run text.Span) bool {
	listed := run.Start > 0 && (isOpener(tokens[run.Start-1]) || tokens[run.Start-1] == ",")
	quoted := run.Start > 0 && q.isQuote(tokens[run.Start-1]) && q.stringEnd(tokens, run.Start-1) > run.End
	return quoted || listed && q.argumentEnd(tokens, run.Start) == run.End ||
		slices.Contains(q.operandEnds(tokens, run.Start), run.End)
}
