package complete

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/models/ghost"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

const (
	// anchorLines is how many lines above the cursor are tried, to find its place in an older text.
	anchorLines = 30
	// callReach is how many bytes before the cursor a call can begin.
	callReach = 400
)

// FileFacts are an adapter's facts about a file, with the text that they describe, which may be an older one.
type FileFacts struct {
	Path, Text string
	Facts      *sdk.Facts
}

// Offers are the items of a server's completion reply.
type Offers struct {
	// Line is what stood on the cursor's line before the word for which they were asked.
	Line  string
	Items []Offer
}

// NewOffers returns no items yet, for a request at an offset of a text.
func NewOffers(content string, offset int) Offers {
	wordStart := offset - len(ghost.WordBefore(content, offset))
	return Offers{Line: content[text.LineStart(content, offset):wordStart]}
}

// An Offer is one completion item.
type Offer struct {
	Name string
	// Detail is the server's description. That of a function has its parameters in round brackets.
	Detail string
}

// addNames adds the names that can be used at the cursor, and the signature of the call that it is in.
func (r *Request) addNames() {
	c := &r.Context
	for _, file := range r.input.Facts {
		if file.Path == c.Path {
			c.Names = namesInScope(file.Facts, offsetIn(file.Text, c.Text, c.Cursor))
		}
	}
	r.addOffers()
	if callee := calleeAt(c.Text, c.Cursor); callee != "" {
		if parameters, known := r.parametersOf(callee); known {
			c.Signature = callee + "(" + strings.Join(parameters, ", ") + ")"
		}
	}
}

// addOffers adds the server's names, if it was asked at the word that is being typed.
func (r *Request) addOffers() {
	c, offers := &r.Context, r.input.Offers
	word := ghost.WordBefore(c.Text, c.Cursor)
	if offers.Line != NewOffers(c.Text, c.Cursor).Line {
		return
	}
	isMember := strings.HasSuffix(offers.Line, ".") || strings.HasSuffix(offers.Line, "->") ||
		strings.HasSuffix(offers.Line, "::")
	for _, offer := range offers.Items {
		if isMember {
			c.Members = append(c.Members, offer.Name)
		} else if word != "" && strings.HasPrefix(offer.Name, word) { // the whole list has every name of every library
			c.Offered = append(c.Offered, offer.Name)
		}
	}
}

// offsetIn returns the place in an older text that matches an offset of the present one: the end of the nearest line
// above it that the older text has exactly once.
func offsetIn(older, present string, offset int) int {
	end := text.LineStart(present, offset)
	for range anchorLines {
		if end == 0 {
			break
		}
		start := text.LineStart(present, end-1)
		line := present[start:end]
		if at := strings.Index(older, line); at >= 0 && !strings.Contains(older[at+1:], line) {
			return at + len(line)
		}
		end = start
	}
	return min(offset, len(older))
}

func namesInScope(facts *sdk.Facts, offset int) []string {
	var names []string
	for _, decl := range facts.Visible(offset) {
		names = append(names, decl.Name)
	}
	for i := range facts.Decls {
		if facts.Decls[i].IsMember() {
			names = append(names, facts.Decls[i].Name)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return !text.IsName(name) })
}

// calleeAt returns the name before the round bracket that is open at the cursor, or else the word that ends there.
func calleeAt(content string, cursor int) string {
	depth := 0
	for at := cursor - 1; at >= max(0, cursor-callReach); at-- {
		switch content[at] {
		case ')':
			depth++
		case '(':
			if depth == 0 {
				return ghost.WordBefore(content, at)
			}
			depth--
		case '{', ';':
			return ghost.WordBefore(content, cursor)
		}
	}
	return ghost.WordBefore(content, cursor)
}

// parametersOf returns the names of a function's parameters. The server knows best which function is meant, and then
// this file does.
func (r *Request) parametersOf(callee string) (names []string, known bool) {
	for _, offer := range r.input.Offers.Items {
		if offer.Name == callee && strings.Contains(offer.Detail, "(") {
			return parametersIn(offer.Detail, callee, filepath.Ext(r.input.Path) == ".go"), true
		}
	}
	for _, inThisFile := range []bool{true, false} {
		for _, file := range r.input.Facts {
			if _, isIncluded := r.input.Files.Text(file.Path); !isIncluded || (file.Path == r.input.Path) != inThisFile {
				continue
			}
			if decl := callableNamed(file.Facts, callee); decl != nil {
				return requiredParameters(decl), true
			}
		}
	}
	return nil, false
}

func callableNamed(facts *sdk.Facts, name string) *sdk.Decl {
	for i := range facts.Decls {
		decl := &facts.Decls[i]
		if decl.IsCallable() && (decl.Name == name || decl.Kind == sdk.Constructor && decl.Owner == name) {
			return decl
		}
	}
	return nil
}

func requiredParameters(decl *sdk.Decl) []string {
	var names []string
	for _, parameter := range decl.Params {
		if parameter.Kind == sdk.Positional && parameter.Name != "" {
			names = append(names, parameter.Name)
		}
	}
	return names
}

// parametersIn reads the names from a server's description of a function, as in "func(w, h int) error",
// "(w: number, h: number): void" or "resize(int w, int h)". Optional parameters are left out.
func parametersIn(detail, callee string, nameComesFirst bool) []string {
	_, list, isNamed := strings.Cut(detail, callee+"(")
	if !isNamed {
		_, list, _ = strings.Cut(detail, "(")
	}
	var names []string
	for _, parameter := range splitList(list) {
		declared, _, hasColon := strings.Cut(parameter, ":")
		words := slices.DeleteFunc(ghost.Tokens(declared), func(t string) bool { return !text.IsName(t) })
		hasDefault := strings.Contains(strings.ReplaceAll(parameter, "=>", ""), "=")
		switch {
		case len(words) == 0 || hasDefault || strings.Contains(declared, "?"):
		case nameComesFirst && !hasColon:
			names = append(names, words[0])
		default:
			names = append(names, words[len(words)-1])
		}
	}
	return names
}

// splitList cuts a text at its commas, up to the bracket that closes the list, and not within other brackets.
func splitList(s string) []string {
	var items []string
	depth, start := 0, 0
	for at, character := range s {
		switch {
		case strings.ContainsRune("([{<", character):
			depth++
		case character == ')' && depth == 0:
			return append(items, s[start:at])
		case strings.ContainsRune(")]}>", character) && depth > 0 && !strings.HasSuffix(s[:at], "="):
			depth--
		case character == ',' && depth == 0:
			items = append(items, s[start:at])
			start = at + 1
		}
	}
	return items
}
