package mention

import (
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A value is the number or the string of a constant or a default.
type value struct {
	spelling
	// topic holds the words of its name. A value that many things have is followed only on a line with them all.
	topic []string
	// isRare says that it is unlikely to stand anywhere by chance.
	isRare bool
}

var (
	// assignedTo matches the name that a line gives a value to, up to that value.
	assignedTo = regexp.MustCompile(`([A-Za-z_][\w-]*)["']?\s*(?::\s*[\w&<>\[\]]+\s*|\s[\w.]+\s*)?` +
		`(?::=|=>|=|:)\s*["'\x60]?$`)
	defined = regexp.MustCompile(`^\s*#\s*define\s+(\w+)\s+\(?"?$`)
	// withDefault matches a call that names a setting and gives its default, up to that.
	withDefault = regexp.MustCompile(`(?i)(?:flag|option|argument|env|conf|cfg|setting)[\w.]*(?:\(\)\.\w+)?\(` +
		`(?:&[\w.]+,\s*)?["']-*([A-Za-z][\w.-]*)[^"']*["'],(?:.*default\s*=)?\s*["']?$`)
	version = regexp.MustCompile(`^v?\d+(\.\d+)+`)
	// commonValue matches what is the same in every project.
	commonValue = regexp.MustCompile(`(?i)^(utf-?\d+|(text|application|image)/.*|localhost|127\.0\.0\.1|0\.0\.0\.0|` +
		`sha-?\d+|8080|8443|8888|3306|5432|6379|9090|27017|3600|86400|1234|12345|9999)$`)
)

// nameOfValue returns the name of the constant, default or setting whose value begins at an offset, or "".
// The value of a local variable is nothing that a manual or a setting repeats.
func nameOfValue(f *sdk.File, offset int) string {
	lead := f.Text[text.LineStart(f.Text, offset):offset]
	for _, pattern := range []*regexp.Regexp{withDefault, defined} {
		if groups := pattern.FindStringSubmatch(lead); groups != nil {
			return groups[1]
		}
	}
	function := f.Facts.FunctionAt(offset)
	isSetup := function == nil || function.ParamList.Has(offset) || function.Kind == sdk.Constructor ||
		slices.Contains(text.LowerParts(function.Name), "default")
	if !isSetup || !assignedTo.MatchString(lead) {
		return ""
	}
	// The declaration knows its name better than a pattern does, to which a type looks like one.
	for _, d := range slices.Backward(f.Facts.Decls) {
		if d.NameSpan.End <= offset && d.NameSpan.Start >= offset-len(lead) && d.Kind != sdk.Type && !d.IsCallable() &&
			!strings.ContainsAny(f.Text[d.NameSpan.End:offset], "{(,") {
			return d.Name
		}
	}
	return assignedTo.FindStringSubmatch(lead)[1]
}

// newValue reports whether a changed value can be told from others at all. Small numbers and plain words cannot.
func newValue(name, old, now string) (value, bool) {
	v := value{spelling: spelling{old, now}}
	words := text.LowerParts(strings.NewReplacer("-", "_", ".", "_").Replace(name))
	v.topic = slices.DeleteFunc(words, func(word string) bool { return word == "default" || word == "k" })
	if len(v.topic) == 0 {
		return v, false
	}
	number, err := strconv.ParseUint(strings.ReplaceAll(old, "_", ""), 10, 64)
	switch {
	case err == nil:
		v.spelling = spelling{strings.ReplaceAll(old, "_", ""), strings.ReplaceAll(now, "_", "")}
		isYear := 1900 <= number && number <= 2100
		isRound := number%100 == 0 || bits.OnesCount64(number) == 1 || bits.OnesCount64(number+1) == 1
		v.isRare = number > 1000 && !isYear && !isRound && !commonValue.MatchString(old)
		return v, number >= 100
	case version.MatchString(old): // or a fraction; a dependency may well have the same
		return v, len(old) >= len("1.2.3")
	}
	v.isRare = len(old) >= len("shop.db") && !commonValue.MatchString(old)
	return v, len(wordsOf(old)) > 1 || isCompound(old)
}

func (v value) spellings() []spelling { return []spelling{v.spelling} }

// remains holds for a rare value that the code has elsewhere too: that is still to change, or is another thing.
func (v value) remains(o occurrence) bool {
	return !o.isInTest() && (v.isRare || v.isOnTopic(o)) && o.token().Kind != sdk.Identifier
}

func (v value) follows(o occurrence) bool {
	if o.isInCode() || o.isKey() && !isCompound(v.old) {
		return false
	}
	if v.isOnTopic(o) {
		return true
	}
	isPort := slices.Contains(v.topic, "port") && localAddress.MatchString(o.before())
	// The data of tests has numbers of its own.
	return !o.isInTest() && (isPort || v.isRare && !isReference.MatchString(o.before()))
}

var (
	localAddress = regexp.MustCompile(`(localhost|127\.0\.0\.1|0\.0\.0\.0):$`)
	// isReference matches what stands before the number of an issue, an order or a standard.
	isReference = regexp.MustCompile(`(?i)(#|/|\b(rfc|iso|issue|bug|pr|order|id|no)\W*)$`)
)

// isOnTopic reports whether the line of an occurrence has each word of the value's name.
func (v value) isOnTopic(o occurrence) bool {
	var words []string
	for _, word := range wordsOf(o.before() + " " + o.after()) {
		words = append(words, text.LowerParts(word)...)
	}
	return !slices.ContainsFunc(v.topic, func(word string) bool {
		return !slices.Contains(words, word) && !slices.Contains(words, word+"s")
	})
}
