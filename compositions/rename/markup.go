package rename

import "github.com/ensue-lsp/ensue/plugins/text"

// addUnread points at the old name in those parts of the symbol's files that the adapter cannot read, such as a
// template in another language.
func (p *plan) addUnread() {
	for _, f := range sortedFiles(p.symbol.files) {
		for _, part := range f.Facts.Markup {
			for _, word := range text.Find(part.In(f.Text), p.old) {
				word = word.Shift(part.Start)
				if !p.symbol.is(isLocal) || p.symbol.inScope(f, word) {
					p.pointers = append(p.pointers, p.pointer(place{f.Path, word}, "this may be a use of it"))
				}
			}
		}
	}
}
