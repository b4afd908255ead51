//go:build unix

package main

import (
	"strings"
	"testing"

	protocol "github.com/tliron/glsp/protocol_3_16"
)

// press sends the command of a key, and returns what ensue said to it.
func (s editorSession) press(command string) string {
	before := len(s.Received(protocol.ServerWindowShowMessage))
	s.command(command)
	var said []string
	for _, m := range s.Received(protocol.ServerWindowShowMessage)[before:] {
		said = append(said, m.Get("params.message").Str)
	}
	return strings.Join(said, "\n")
}

func TestTheKeyStopsOnceBeforeTheGuesses(t *testing.T) {
	s, path := startMixed(t)
	s.kinds()
	contains(t, s.press("ensue.step"), "11 → 20 (it follows)")
	s.press("ensue.step")
	contains(t, s.press("ensue.step"), "Edit here: it has effects")
	contains(t, s.press("ensue.step"), "no more certain edits (1 place skipped); 1 guess")
	contains(t, s.press("ensue.step"), "Guess: 12 → 20")
	contains(t, s.Text(path), "sure = 20", "guessed = 12")
	s.press("ensue.step")
	contains(t, s.Text(path), "guessed = 20")
}

func TestSkipAndRejectLeaveTheTextAlone(t *testing.T) {
	s, path := startMixed(t)
	s.kinds()
	s.press("ensue.step")
	contains(t, s.press("ensue.skip"), "Edit here")
	s.press("ensue.reject")
	contains(t, s.Text(path), "sure = 11", "pointed = 13")
	if kinds := s.kinds(); strings.Contains(kinds, "8 deduction") || !strings.Contains(kinds, "4 deduction") {
		t.Errorf("the suggestions are %s", kinds)
	}
	s.press("ensue.applyAll")
	contains(t, s.Text(path), "sure = 20", "guessed = 12")
}
