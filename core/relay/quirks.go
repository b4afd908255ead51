package relay

import "regexp"

// This file lists the peers that are known to differ in ways that no capability tells. Any other gets the cautious
// treatment, or the protocol's.

// Editors, by the name that they report.
var (
	// These keep each server's commands apart, and some run only those that are listed.
	takesBareCommands = regexp.MustCompile(`(?i)^(neovim|helix|eglot|emacs|zed|sublime)`)
	// These show a lone CR as a character of its line.
	endsLinesAtLFOnly = regexp.MustCompile(`(?i)^(neovim|vim|helix|eglot|emacs)`)
	// Zed runs the edit of a code action or its command, never both. The command can do the work of both.
	runsEditOrCommand = regexp.MustCompile(`(?i)^zed`)
	// Neovim attaches each buffer to the clients of its own root marker, or to none. So it can hold a modified
	// buffer, under our root and in our language, of which we have never heard.
	attachesByBuffer = regexp.MustCompile(`(?i)^neovim`)
)

// Servers, by their command line and the name that they report.
var (
	// Only these are told to cancel a question that we have abandoned; the others finish it. If pyright gets the
	// cancellation of a references request before it has begun, it fails every later one with
	// "this._token.cancel is not a function", and it reports no name by which its forks could be known.
	survivesCancel = regexp.MustCompile(`(?i)\b(gopls|clangd|typescript-language-server|jdtls)\b`)
	// While this server loads a project it answers references and definitions from the open files alone, with no error.
	// A type definition waits for the project, so that is asked first.
	answersWhileLoading = regexp.MustCompile(`(?i)\btypescript-language-server\b`)
	// gopls puts all that it needs to resolve a code action into the action. typescript-language-server forgets its
	// actions at the next request for any, and jdtls after a few.
	resolvesWithoutState = regexp.MustCompile(`(?i)\bgopls\b`)
)
