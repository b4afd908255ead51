package sdk

import (
	"context"
	"fmt"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// Host answers a composition's questions. All are read-only, and all answers
// of one pass describe the same state. Ignored and secret files do not exist
// for it. A server that is absent, slow or failing is no error: the answer
// then comes from syntax alone.
//
// A question is about "now" or, with Undo, about "before": the text as it would
// be with those parts of recent edits taken back.
type Host interface {
	// Files returns those of the named files that exist, in the order asked.
	Files(context.Context, FilesQuestion) ([]*File, error)
	// Search returns the hits of each query in the project's index.
	Search(context.Context, ...Query) ([]Hits, error)
	// References returns the places that name the same thing as the name asked
	// about, and its namesakes. Asked about "before", it previews a rename.
	References(context.Context, SymbolQuestion) (Symbol, error)
	// Definition returns only the places that declare it.
	Definition(context.Context, SymbolQuestion) (Symbol, error)
	// Diagnostics returns the server's diagnostics that are new since the edits
	// began. It may first wait for the server's verdict on the awaited files.
	Diagnostics(ctx context.Context, await ...string) ([]Diagnostic, error)
	// QuickFixes returns the server's fixes for one of them.
	QuickFixes(context.Context, Diagnostic) ([]Fix, error)
}

// A FilesQuestion asks for texts, and for their facts if Facts is set.
type FilesQuestion struct {
	Paths []string
	Facts bool
	Undo  []Change
}

// A File is a text of the project. It is shared and must not be changed.
type File struct {
	Path string
	Text string
	// Language has no name and no traits where no adapter knows the file.
	Language *Language
	// Facts is nil unless asked for, and empty where no adapter knows the file.
	Facts *Facts
}

// Files is [Host.Files], but spares the host a question for no file.
func (p *Pass) Files(ctx context.Context, q FilesQuestion) ([]*File, error) {
	if len(q.Paths) == 0 {
		return nil, ctx.Err()
	}
	return p.Host.Files(ctx, q)
}

// Search is [Host.Search], but spares the host a question with no query.
func (p *Pass) Search(ctx context.Context, queries ...Query) ([]Hits, error) {
	if len(queries) == 0 {
		return nil, ctx.Err()
	}
	return p.Host.Search(ctx, queries...)
}

// File returns one file with its facts, after undo.
func (p *Pass) File(ctx context.Context, path string, undo ...Change) (*File, error) {
	files, err := p.Files(ctx, FilesQuestion{Paths: []string{path}, Facts: true, Undo: undo})
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s is not part of the project", path)
	}
	return files[0], nil
}

// FilesOf returns the files that some references are in, with their facts, by path.
func (p *Pass) FilesOf(ctx context.Context, references []Reference) (map[string]*File, error) {
	question := FilesQuestion{Facts: true}
	asked := map[string]bool{}
	for _, ref := range references {
		if !asked[ref.Path] {
			asked[ref.Path] = true
			question.Paths = append(question.Paths, ref.Path)
		}
	}
	files, err := p.Files(ctx, question)
	byPath := make(map[string]*File, len(files))
	for _, f := range files {
		byPath[f.Path] = f
	}
	return byPath, err
}

// A Query asks for the files that hold words.
type Query struct {
	Words []string
	// Any accepts files with only some of the words, and puts those with the rarest first.
	Any bool
	// Parts also finds a word inside longer names and in any case: size in getMaxSize.
	Parts bool
	// Near limits the search to the language of this file, and puts its neighbours first.
	Near  string
	Limit int
	// Within limits the search to a folder and those below it, and Named to the files whose name, without its folder,
	// is this. With either, a query that has no words finds all such files.
	Within, Named string
}

// Hits are the best files for a query.
type Hits struct {
	Paths []string
	Total int // before the limit
}

// A SymbolQuestion is about the name that begins at Offset of the present text.
type SymbolQuestion struct {
	Path   string
	Offset int
	Undo   []Change
	// Undone says that Offset is into the text after Undo, as for a name that was deleted.
	Undone bool
}

// A Symbol is what is known about the thing that a name stands for.
type Symbol struct {
	// References have spans in the present text. One that lies in a change of
	// Undo is left out, unless it is exactly what that change restores.
	References []Reference
	Answered   bool // the language server answered
	External   bool // it is declared outside the project
	// LeftOut are the project's files that hold the name, but in which ensue suggests nothing.
	LeftOut []LeftOut
	// Incomplete says that more files hold the name than ensue reads for one question.
	Incomplete bool
}

// A LeftOut is a file of the project that ensue does not edit.
type LeftOut struct {
	Path   string
	Reason string // completes "the file ...", as "is generated" does
}

// A Certainty says how sure it is that a place names the symbol asked about.
type Certainty int

// The certainties, in rising order.
const (
	Namesake  Certainty = iota // it names something else
	Possible                   // syntax cannot tell, and something else in the project or a library has the name too
	Likely                     // syntax cannot tell, but the project declares nothing else that it could name
	Scoped                     // scopes, imports or declared types lead to the symbol
	Confirmed                  // the server says so
)

// A Reference is a place that has a symbol's name.
type Reference struct {
	Path      string
	Span      text.Span
	Certainty Certainty
	Declares  bool
	// Related marks the declaration of a method that overrides, implements or is overridden by the symbol.
	Related bool
	Form    Form
}

// A Diagnostic is an error or warning of the server.
type Diagnostic struct {
	ID      int
	Path    string
	Span    text.Span
	Message string
	Problem Problem // "" if the adapter does not know it
	Error   bool
}

// A Fix is a server's remedy for a diagnostic.
type Fix struct {
	Title     string
	Changes   []Change
	Preferred bool
}
