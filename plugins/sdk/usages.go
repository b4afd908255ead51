package sdk

import (
	"slices"

	"github.com/ensue-lsp/ensue/plugins/text"
)

// A Usage is a place in code that uses a symbol.
type Usage struct {
	File      *File
	Name      text.Span
	Certainty Certainty
}

// Usages returns those of some references that neither declare nor import, and the uses of each alias that an import
// gives. The files are those of [Pass.FilesOf].
func Usages(refs []Reference, files map[string]*File) []Usage {
	var all []Usage
	for _, ref := range refs {
		f := files[ref.Path]
		if f == nil || f.Facts.DeclAt(ref.Span.Start) != nil || f.Facts.InProse(ref.Span.Start) {
			continue
		}
		k := slices.IndexFunc(f.Facts.Imports, func(i Import) bool { return i.Item.Contains(ref.Span) })
		if k < 0 {
			all = append(all, Usage{f, ref.Span, ref.Certainty})
			continue
		}
		i, name := f.Facts.Imports[k], ref.Span.In(f.Text)
		if i.Symbol != name || i.Name == name {
			continue
		}
		for _, u := range f.Facts.Uses {
			if u.Decl >= 0 && i.Item.Contains(f.Facts.Decls[u.Decl].NameSpan) {
				all = append(all, Usage{f, u.Span, ref.Certainty})
			}
		}
	}
	return all
}

// CodeIn returns the tokens that lie within a span, without comments and line ends.
func (f *File) CodeIn(span text.Span) []Token {
	var code []Token
	for _, t := range f.Facts.Tokens[f.firstTokenFrom(span.Start):] {
		if t.End > span.End {
			break
		}
		if f.isCode(t) {
			code = append(code, t)
		}
	}
	return code
}

// CodeAfter returns the first token of code from an offset on. At the end of the file it is empty.
func (f *File) CodeAfter(offset int) Token {
	for _, t := range f.Facts.Tokens[f.firstTokenFrom(offset):] {
		if f.isCode(t) {
			return t
		}
	}
	return Token{Span: text.Span{Start: len(f.Text), End: len(f.Text)}}
}

// CodeBefore returns the last token of code that begins before an offset. At the start of the file it is empty.
func (f *File) CodeBefore(offset int) Token {
	for _, t := range slices.Backward(f.Facts.Tokens[:f.firstTokenFrom(offset)]) {
		if f.isCode(t) {
			return t
		}
	}
	return Token{}
}

func (f *File) firstTokenFrom(offset int) int {
	i, _ := slices.BinarySearchFunc(f.Facts.Tokens, offset, func(t Token, at int) int { return t.Start - at })
	return i
}

func (f *File) isCode(t Token) bool { return t.Kind != Comment && !text.IsBlank(t.In(f.Text)) }
