package endpoint

import (
	"regexp"
	"strings"
)

// This file keeps a user's text from being read as a part of the prompt around it.

// joiner, which has no width, goes after the first character of anything that looks like a marker.
const joiner = "\u2060"

var (
	// controlToken matches the start of the special tokens of the common families of models.
	controlToken = regexp.MustCompile(`<(\||｜|/?s>|/?think>|(start|end)_of_turn>|[be]os>|fim[_-]|` +
		`\[(fim-|begin▁|end▁)|(file|repo)_?(name|sep|separator)>|(PRE|SUF|MID|EOT)>)|\[(/?INST|PREFIX|SUFFIX|MIDDLE)\]`)
	// joined matches a joiner that [restore] takes out. One that the user wrote is doubled, so that it comes back.
	joined = regexp.MustCompile("[<\\[#=>`]" + joiner)
)

// Inert returns a user's text for a prompt.
func Inert(s string) string {
	return disarm(controlToken, disarm(joined, withLF(s)))
}

// disarm puts the joiner into each match of a pattern, which must begin with a character that [joined] lists.
func disarm(markers *regexp.Regexp, s string) string {
	return markers.ReplaceAllStringFunc(s, func(marker string) string { return marker[:1] + joiner + marker[1:] })
}

// restore undoes [Inert] in what a model has copied from its prompt.
func restore(s string) string {
	return joined.ReplaceAllStringFunc(s, func(pair string) string { return pair[:1] })
}

// Fenced returns a user's text for a chat, in a fence that it cannot close.
func Fenced(s string) string {
	fence := "```"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	return fence + "\n" + ended(Inert(s)) + fence + "\n"
}

func withLF(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") }

func ended(lines string) string {
	if lines == "" || strings.HasSuffix(lines, "\n") {
		return lines
	}
	return lines + "\n"
}
