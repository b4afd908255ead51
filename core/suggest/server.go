package suggest

import (
	"context"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A Server is the wrapped language server. Its questions yield to the editor's traffic.
type Server interface {
	// Identity is its command line and the name that it reports.
	Identity() string
	// Locate answers each of q's lookups, with nothing for one that the server does not offer.
	Locate(ctx context.Context, q Question) ([][]Place, error)
	// QuickFixes returns the fixes for a diagnostic, on the texts that textOf gives.
	QuickFixes(ctx context.Context, path string, d Diagnostic, textOf TextOf) ([]sdk.Fix, error)
}

// TextOf gives the text of a file of the project.
type TextOf func(path string) (string, bool)

// A Lookup is a kind of question about a name.
type Lookup int

// The lookups.
const (
	FindReferences Lookup = iota
	FindDefinition
	FindImplementations
)

// A Question is about the name at an offset of the text that TextOf gives.
type Question struct {
	Lookups []Lookup
	Path    string
	Offset  int
	TextOf  TextOf
	// Lend are the files whose text the server must be given for the length of
	// the question: those that differ from the present, or that it would overlook.
	Lend []string
	// LanguageIDs has the identifier under which a lent file is opened, by extension, where the adapter gives one.
	LanguageIDs map[string]string
	// Await says that the server may overlook a lent file until it has read it.
	Await bool
}

// A Diagnostic is an error or warning that the server has reported.
type Diagnostic struct {
	Span    text.Span
	Code    string
	Message string
	Error   bool
	Raw     string // as the server sent it
}

// A FileDiagnostic is a diagnostic with the file that it is in.
type FileDiagnostic struct {
	Diagnostic
	Path string
}
