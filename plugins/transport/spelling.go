package transport

import (
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/wire"
)

// This file carries the other spellings of names, and the facts about a file that is not all code.

func putSpelling(s sdk.Spelling) *wire.Spelling {
	return &wire.Spelling{Declared: s.Declared, Used: s.Used, Sort: uint64(s.Sort), Optional: s.Optional}
}

func getSpelling(s *wire.Spelling) sdk.Spelling {
	return sdk.Spelling{Declared: s.Declared, Used: s.Used, Sort: uint(s.Sort), Optional: s.Optional}
}

func putMarkup(w *wire.Facts, f *sdk.Facts) {
	w.Head = int32(f.Head)
	w.Markup = each(f.Markup, putSpan)
	w.Longhands = each(f.Longhands, func(l sdk.Longhand) *wire.Longhand {
		return &wire.Longhand{Span: putSpan(l.Span), At: int32(l.At), Pattern: l.Pattern}
	})
}

func (r *factsReader) markup(f *sdk.Facts, w *wire.Facts) {
	f.Head = r.index(w.Head, -1, r.size+1)
	f.Markup = each(w.Markup, r.span)
	f.Longhands = each(w.Longhands, func(l *wire.Longhand) sdk.Longhand {
		return sdk.Longhand{Span: r.span(l.Span), At: r.offset(l.At), Pattern: l.Pattern}
	})
}
