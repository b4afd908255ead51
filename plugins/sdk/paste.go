package sdk

import "github.com/ensue-lsp/ensue/plugins/text"

// Pasting is the trigger of a composition that helps to adapt pasted lines. It holds while [Pass.Pastes] has any.
//
// To adapt a block is one long edit, so such a composition also runs while that edit is unfinished, and [Pass.Edits]
// then includes it. [PartialEdit.Finished] then says whether the change on the cursor's line seems finished; nothing
// must follow from a name that is half typed. Only deductions and [Expected] guesses within a paste are shown then.
const Pasting Trigger = "paste"

// A Paste is a run of whole lines that the user has pasted or duplicated. It is known for as long as one of the
// recent edits lies in it, whatever has been typed there or elsewhere since.
type Paste struct {
	Path string
	Span text.Span // where the lines stand now
	// Original is the text that they had when they were pasted.
	Original string
	// SourcePath and Source say where the lines that they are a copy of stand now. The path is "" if the project has
	// no such lines: they were cut, came from elsewhere, or have been deleted since.
	SourcePath string
	Source     text.Span
	// Cause is the ID of the newest edit in the lines.
	Cause int
}

// IsCopy reports whether the project has the lines that p was copied from.
func (p Paste) IsCopy() bool { return p.SourcePath != "" }

// Contains reports whether a span of a file lies in p.
func (p Paste) Contains(path string, span text.Span) bool {
	return p.Path == path && p.Span.Contains(span)
}
