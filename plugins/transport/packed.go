package transport

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"reflect"
	"slices"
	"sync"
	"unicode/utf8"
	"unsafe"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// This file packs facts to and from a plugin that was built with the same [sdk.Facts] as the host.
//
// As messages, facts cost an allocation for each span, on both sides and for each composition that asks. Packed, they
// are encoded once, and decoded with one allocation for each kind of list. The encoding goes field by field: all
// starts of tokens, then all their ends, and so on. A number is written as its difference from the one before, which
// mostly fits a byte. The layout is read from the type, so a new field needs no code here.

// A column is one field of a type, with the fields of nested structs flattened.
type column struct {
	offset uintptr
	kind   reflect.Kind
	// beginsSpan says that the field is the start of a [text.Span].
	beginsSpan bool
	// For a slice: its type, and the columns of an element.
	slice    reflect.Type
	elements []column
}

// factsLayout is a hash of the names and kinds of factsColumns. Facts are packed only if both sides have the same.
var factsColumns, factsLayout = func() ([]column, uint64) {
	layout := fnv.New64a()
	columns := columnsOf(reflect.TypeFor[sdk.Facts](), 0, layout)
	return columns, layout.Sum64()
}()

func columnsOf(t reflect.Type, offset uintptr, layout io.Writer) []column {
	_, _ = fmt.Fprintf(layout, "(%s", t.Kind())
	defer func() { _, _ = io.WriteString(layout, ")") }()
	switch t.Kind() {
	case reflect.Int, reflect.Uint, reflect.Bool, reflect.String:
		return []column{{offset: offset, kind: t.Kind()}}
	case reflect.Slice:
		return []column{{offset: offset, kind: reflect.Slice, slice: t, elements: columnsOf(t.Elem(), 0, layout)}}
	case reflect.Struct:
		var columns []column
		for field := range t.Fields() {
			_, _ = io.WriteString(layout, field.Name)
			columns = append(columns, columnsOf(field.Type, offset+field.Offset, layout)...)
		}
		if t == reflect.TypeFor[text.Span]() {
			columns[0].beginsSpan = true
		}
		return columns
	default:
		panic("transport: facts cannot be packed with a field of type " + t.String())
	}
}

// A rows has the layout of a slice of any type.
type rows struct {
	first            unsafe.Pointer
	length, capacity int
}

// field returns the address of a column's field in row i, where rows are size bytes long.
func (r rows) field(i int, size uintptr, c *column) unsafe.Pointer {
	return unsafe.Add(r.first, uintptr(i)*size+c.offset)
}

type packer struct {
	numbers []byte
	strings []byte
}

// packers keep their buffers, which are as large as the packed facts.
var packers = sync.Pool{New: func() any { return &packer{} }}

// packFacts returns the length of all strings, those strings, and the numbers.
func packFacts(f *sdk.Facts) []byte {
	p := packers.Get().(*packer)
	defer packers.Put(p)
	p.numbers = slices.Grow(p.numbers[:0], 12*len(f.Tokens))
	p.strings = p.strings[:0]
	p.table([]rows{{first: unsafe.Pointer(f), length: 1}}, unsafe.Sizeof(*f), factsColumns)
	return bytes.Join([][]byte{binary.AppendVarint(nil, int64(len(p.strings))), p.strings, p.numbers}, nil)
}

// table packs some lists of one type as if they were one list.
func (p *packer) table(lists []rows, size uintptr, columns []column) {
	for i := range columns {
		switch c := &columns[i]; c.kind {
		case reflect.Int, reflect.Uint:
			p.integers(lists, size, c.offset)
		case reflect.Slice:
			if filled := p.lengths(lists, size, c); filled > 0 {
				p.table(filledSlices(lists, size, c, filled), c.slice.Elem().Size(), c.elements)
			}
		default:
			p.stringsOrBools(lists, size, c)
		}
	}
}

// appendNumber is [binary.AppendVarint], with a short way for the numbers of one byte.
func appendNumber(numbers []byte, n int) []byte {
	zigzag := uint64(n)<<1 ^ uint64(int64(n)>>63)
	if zigzag < 0x80 {
		return append(numbers, byte(zigzag))
	}
	return binary.AppendUvarint(numbers, zigzag)
}

// integers is most of the work, so its loop writes to nothing but local variables and the buffer.
func (p *packer) integers(lists []rows, size, offset uintptr) {
	numbers, previous := p.numbers, 0
	for _, list := range lists {
		for i := range list.length {
			value := *(*int)(unsafe.Add(list.first, uintptr(i)*size+offset))
			numbers = appendNumber(numbers, value-previous)
			previous = value
		}
	}
	p.numbers = numbers
}

func (p *packer) stringsOrBools(lists []rows, size uintptr, c *column) {
	numbers, all := p.numbers, p.strings
	for _, list := range lists {
		for i := range list.length {
			if field := list.field(i, size, c); c.kind == reflect.Bool {
				numbers = appendNumber(numbers, int(*(*byte)(field)))
			} else {
				numbers = appendNumber(numbers, len(*(*string)(field)))
				all = append(all, *(*string)(field)...)
			}
		}
	}
	p.numbers = numbers
	p.strings = all
}

// lengths packs the lengths of a column of slices, and returns how many have elements.
func (p *packer) lengths(lists []rows, size uintptr, c *column) int {
	numbers, filled := p.numbers, 0
	for _, list := range lists {
		for i := range list.length {
			length := (*rows)(list.field(i, size, c)).length
			numbers = appendNumber(numbers, length)
			filled += min(length, 1)
		}
	}
	p.numbers = numbers
	return filled
}

func filledSlices(lists []rows, size uintptr, c *column, count int) []rows {
	filled := make([]rows, 0, count)
	for _, list := range lists {
		for i := range list.length {
			if slice := (*rows)(list.field(i, size, c)); slice.length > 0 {
				filled = append(filled, *slice)
			}
		}
	}
	return filled
}

type unpacker struct {
	numbers []byte
	at      int
	strings string
	bad     bool
}

// unpackFacts is the inverse of [packFacts].
func unpackFacts(packed []byte) (*sdk.Facts, error) {
	u := unpacker{numbers: packed}
	size := u.length(len(packed))
	f := &sdk.Facts{}
	if u.at+size <= len(packed) {
		u.strings = string(packed[u.at : u.at+size])
		u.at += size
		isUTF8 := utf8.ValidString(u.strings) // or they could not be passed on as messages
		u.table(rows{first: unsafe.Pointer(f), length: 1}, unsafe.Sizeof(*f), factsColumns)
		if !u.bad && u.at == len(packed) && isUTF8 {
			return f, nil
		}
	}
	return nil, errors.New("the packed facts are damaged")
}

func (u *unpacker) number() int {
	if u.at < len(u.numbers) && u.numbers[u.at] < 0x80 {
		zigzag := int(u.numbers[u.at])
		u.at++
		return zigzag>>1 ^ -(zigzag & 1)
	}
	n, width := binary.Varint(u.numbers[u.at:])
	if width <= 0 {
		u.bad = true
		return 0
	}
	u.at += width
	return int(n)
}

// length reads a number from 0 to limit.
func (u *unpacker) length(limit int) int {
	n := u.number()
	if n < 0 || n > limit {
		u.bad = true
		return 0
	}
	return n
}

func (u *unpacker) table(list rows, size uintptr, columns []column) {
	for k := range columns {
		switch c := &columns[k]; c.kind {
		case reflect.Bool:
			for i := range list.length {
				*(*bool)(list.field(i, size, c)) = u.number() != 0
			}
		case reflect.String:
			for i := range list.length {
				if n := u.length(len(u.strings)); n > 0 {
					*(*string)(list.field(i, size, c)) = u.strings[:n]
					u.strings = u.strings[n:]
				}
			}
		case reflect.Slice:
			u.slices(list, size, c)
		default:
			u.integers(list, size, c)
		}
	}
}

// integers is most of the work, so it reads the numbers of one byte itself.
func (u *unpacker) integers(list rows, size uintptr, c *column) {
	numbers, at, value := u.numbers, u.at, 0
	for i := range list.length {
		if at < len(numbers) && numbers[at] < 0x80 {
			zigzag := int(numbers[at])
			value += zigzag>>1 ^ -(zigzag & 1)
			at++
		} else {
			u.at = at
			value += u.number()
			at = u.at
		}
		*(*int)(list.field(i, size, c)) = value
	}
	u.at = at
}

// slices gives the slices of one column their parts of a single array. None has room to grow into the next.
func (u *unpacker) slices(list rows, size uintptr, c *column) {
	total := 0
	for i := range list.length {
		// Each element takes a byte or more, which bounds what damaged input can have allocated.
		n := u.length(len(u.numbers) - total)
		(*rows)(list.field(i, size, c)).length = n
		total += n
	}
	if total == 0 {
		return
	}
	all := rows{first: reflect.MakeSlice(c.slice, total, total).UnsafePointer(), length: total}
	elementSize := c.slice.Elem().Size()
	taken := 0
	for i := range list.length {
		if slice := (*rows)(list.field(i, size, c)); slice.length > 0 {
			slice.first = unsafe.Add(all.first, uintptr(taken)*elementSize)
			slice.capacity = slice.length
			taken += slice.length
		}
	}
	u.table(all, elementSize, c.elements)
}
