package text

import "strings"

// commonBytes are the bytes that source code has most of, the commonest first.
const commonBytes = " \t\netrasnioclpdum(),.f_hg=\"b;:/y{}v"

// commonness is higher for the commoner bytes, and 0 for the rare ones.
var commonness = func() (table [256]uint8) {
	for rank := range len(commonBytes) {
		table[commonBytes[rank]] = uint8(len(commonBytes) - rank)
	}
	return table
}()

// Index is [strings.Index] for a long text of source code. It looks for the rarest byte of part, where the standard
// library looks for the first, which in a name is mostly a common letter.
func Index(s, part string) int {
	const (
		shortText = 256
		// With more false starts than one in so many bytes, the standard library is quicker.
		bytesPerMiss = 32
	)
	if len(s) < shortText || len(part) < 2 {
		return strings.Index(s, part)
	}
	rarest := 0
	for i := range len(part) {
		if commonness[part[i]] < commonness[part[rarest]] {
			rarest = i
		}
	}
	for at, misses := 0, 0; at+len(part) <= len(s); at, misses = at+1, misses+1 {
		if misses*bytesPerMiss > at+shortText {
			if i := strings.Index(s[at:], part); i >= 0 {
				return at + i
			}
			break
		}
		i := strings.IndexByte(s[at+rarest:], part[rarest])
		if i < 0 {
			break
		}
		at += i
		if strings.HasPrefix(s[at:], part) {
			return at
		}
	}
	return -1
}
