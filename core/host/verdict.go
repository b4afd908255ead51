package host

import (
	"slices"
	"sync"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file lays the server's verdict on the syntax of a file over the grammar's, which may be years older.
//
// The errors that the grammar finds in a text which the server accepts are its own. So many are excused in every text
// of that file, since compositions compare the counts of two texts, and a server reports on only some.

// A verdict is what the server has last said of the syntax of one file.
type verdict struct {
	accepted *workspace.File // the last text in which it found no syntax error, or nil
	rejected uint64          // the digest of the last text, if it found one there
	places   []text.Span     // the errors of that text, if they are new and the report was surely about it
	// fewest is the least number of errors in any report. So many are no sign of an unfinished edit: a server that is
	// set to an older version of the language rejects valid code all the time.
	fewest int
}

// verdicts holds the verdict of each open file, by path.
type verdicts struct {
	mu     sync.Mutex
	byPath map[string]verdict
}

func (v *verdicts) of(path string) verdict {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.byPath[path]
}

// NoteVerdict takes a server's diagnostics for a text, and reports whether they overrule what the grammar has said.
// dated says that the server has named the version that they are about.
func (p *Parser) NoteVerdict(server suggest.Server, f *workspace.File, reported []suggest.Diagnostic, dated bool) bool {
	described := p.DescribeServer(server, f.Path)
	if !slices.ContainsFunc(described.Rules, func(r sdk.DiagnosticRule) bool { return r.Problem == sdk.SyntaxError }) {
		return false
	}
	var places []text.Span
	for _, d := range reported {
		if d.Error && problemOf(described, d) == sdk.SyntaxError {
			places = append(places, d.Span)
		}
	}
	parsed := p.Cached(f)

	p.verdicts.mu.Lock()
	defer p.verdicts.mu.Unlock()
	last, known := p.verdicts.byPath[f.Path]
	next := verdict{accepted: last.accepted, fewest: len(places)}
	if known {
		next.fewest = min(last.fewest, len(places))
	}
	switch {
	case len(places) > 0:
		next.rejected = f.Digest()
		if dated && len(places) > next.fewest {
			next.places = places
		}
	case dated, last.rejected != 0: // any other may be late, and about the text before the user began to type
		next.accepted = f
	}
	if p.verdicts.byPath == nil {
		p.verdicts.byPath = map[string]verdict{}
	}
	p.verdicts.byPath[f.Path] = next
	return next.accepted == f && parsed != nil && parsed.Facts.Errors > 0
}

// ForgetVerdict drops what the server has said of a file.
func (p *Parser) ForgetVerdict(path string) {
	p.verdicts.mu.Lock()
	defer p.verdicts.mu.Unlock()
	delete(p.verdicts.byPath, path)
}

// IsRejectedAt reports whether the server has found a new syntax error in a span of a text.
func (p *Parser) IsRejectedAt(f *workspace.File, span text.Span) bool {
	v := p.verdicts.of(f.Path)
	return v.rejected == f.Digest() && slices.ContainsFunc(v.places, span.Contains)
}

// excuse returns what is left of the grammar's count of errors in a text. parse gives the grammar's facts of another.
func (p *Parser) excuse(f *workspace.File, errors int, parse func(*workspace.File) *sdk.File) int {
	if errors == 0 {
		return 0
	}
	v := p.verdicts.of(f.Path)
	if v.accepted == nil {
		return errors
	}
	if accepted := parse(v.accepted); accepted != nil {
		errors -= accepted.Facts.Errors
	}
	if v.rejected == f.Digest() {
		return max(errors, 1)
	}
	return max(errors, 0)
}

// withVerdict returns the grammar's facts of f without the errors that are excused.
func (p *Parser) withVerdict(f *workspace.File, parse func(*workspace.File) *sdk.File) *sdk.File {
	parsed := parse(f)
	if parsed == nil {
		return nil
	}
	errors := p.excuse(f, parsed.Facts.Errors, parse)
	if errors == parsed.Facts.Errors {
		return parsed
	}
	facts := *parsed.Facts
	facts.Errors = errors
	return &sdk.File{Path: parsed.Path, Text: parsed.Text, Language: parsed.Language, Facts: &facts}
}
