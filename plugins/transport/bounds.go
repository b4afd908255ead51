package transport

import (
	"errors"
	"reflect"
	"unsafe"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file holds the packed facts of an adapter to the same bounds as those that come as messages.

var errOutOfBounds = errors.New("the facts hold a span or an index that is out of bounds")

// checkBounds refuses facts that do not fit a text of some size.
func checkBounds(f *sdk.Facts, size int) error {
	fits := spansFit(rows{first: unsafe.Pointer(f), length: 1}, unsafe.Sizeof(*f), factsColumns, size)
	index := func(i, least, count int) { fits = fits && least <= i && i < count }
	offset := func(at int) { index(at, 0, size+1) }
	index(f.Head, -1, size+1)
	for i, scope := range f.Scopes {
		index(scope.Parent, -1, i)
	}
	for i := range f.Decls {
		index(f.Decls[i].Scope, 0, len(f.Scopes))
	}
	for _, use := range f.Uses {
		index(use.Decl, -1, len(f.Decls))
	}
	for _, link := range f.Links {
		offset(link.At)
		offset(link.Origin.At)
	}
	for _, export := range f.Exports {
		offset(export.At)
	}
	for _, body := range f.Bodies {
		offset(body.AsyncAt)
	}
	for _, s := range f.Switches {
		for _, arm := range s.Arms {
			offset(arm.Code)
		}
	}
	for _, longhand := range f.Longhands {
		offset(longhand.At)
	}
	if !fits {
		return errOutOfBounds
	}
	return nil
}

func spansFit(list rows, rowSize uintptr, columns []column, size int) bool {
	for k := range columns {
		c := &columns[k]
		for i := 0; i < list.length && c.beginsSpan; i++ {
			if s := (*text.Span)(list.field(i, rowSize, c)); s.Start < 0 || s.End < s.Start || s.End > size {
				return false
			}
		}
		for i := 0; i < list.length && c.kind == reflect.Slice; i++ {
			inner := *(*rows)(list.field(i, rowSize, c))
			if inner.length > 0 && !spansFit(inner, c.slice.Elem().Size(), c.elements, size) {
				return false
			}
		}
	}
	return true
}
