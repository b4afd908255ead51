package diagnostics

import (
	"slices"
	"strings"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A need is the way in which a file uses a name, and so what an import must give under it.
type need struct {
	name    string
	first   text.Span
	members []string // each that follows the name and a dot
	called  bool
	bare    bool // somewhere it is neither called nor followed by a member
	value   bool // somewhere it cannot be a mere type
	sorts   uint // the [sdk.Use.Sorts] of all its uses
}

func needOf(f *sdk.File, name string) need {
	n := need{name: name}
	selector := "."
	if f.Language.Has(sdk.ModuleTree) {
		selector = "::"
	}
	for _, u := range f.Facts.Uses {
		declaredHere := u.Decl >= 0 && f.Facts.Decls[u.Decl].Kind != sdk.Imported
		if u.Form != sdk.Plain && u.Form != sdk.Shorthand || u.In(f.Text) != name || declaredHere {
			continue
		}
		if n.first.Empty() {
			n.first = u.Span
		}
		n.sorts |= u.Sorts
		after := strings.TrimLeft(f.Text[u.End:], " \t\r\n")
		member, dotted := strings.CutPrefix(after, selector)
		member = firstWord(member)
		switch {
		case dotted && member != "":
			if !slices.Contains(n.members, member) {
				n.members = append(n.members, member)
			}
		case strings.HasPrefix(f.Text[u.End:], "("):
			n.called = true
		default:
			n.bare = true
		}
		n.value = n.value || dotted || n.called || standsForValue(f, u)
	}
	return n
}

func firstWord(s string) string {
	for t := range text.Tokens(s) {
		if text.IsName(t.Text) {
			return t.Text
		}
		break
	}
	return ""
}

// standsForValue reports whether what precedes a name shows that it is needed when the program runs.
func standsForValue(f *sdk.File, u sdk.Use) bool {
	lead := text.Texts(text.Lex(f.Text, text.Span{Start: text.LineStart(f.Text, u.Start), End: u.Start}))
	if len(lead) == 0 {
		return false
	}
	switch lead[len(lead)-1] {
	case "new", "instanceof", "return", "(":
		return true
	case "extends":
		return slices.Contains(lead, "class")
	case "=":
		return !slices.Contains(lead, "type")
	}
	return u.Form == sdk.Shorthand
}

func (n need) isCapitalised() bool { return strings.ToLower(n.name[:1]) != n.name[:1] }

// looksImported reports whether a name is used as what i imports would be, and not as a variable.
func (n need) looksImported(i *sdk.Import) bool {
	return n.isCapitalised() || n.called || i.Symbol == "" && len(n.members) > 0 && !n.bare
}

// An evidence says whether what an import gives has the members that are needed.
type evidence int

const (
	lacks evidence = iota
	unknown
	has
)

// sharedNames has the members of the standard modules that share their name with another module,
// or with a thing in them.
var sharedNames = map[[2]string][]string{
	{golang, "crypto/rand"}: strings.Fields("Int Prime Read Reader Text"),
	{golang, "math/rand"}: strings.Fields(`
		ExpFloat64 Float32 Float64 Int Int31 Int31n Int63 Int63n Intn New NewSource NewZipf NormFloat64 Perm Rand Read
		Seed Shuffle Source Source64 Uint32 Uint64 Zipf`),
	{golang, "math/rand/v2"}: strings.Fields(`
		ChaCha8 ExpFloat64 Float32 Float64 Int Int32 Int32N Int64 Int64N IntN N New NewChaCha8 NewPCG NewZipf
		NormFloat64 PCG Perm Rand Shuffle Source Uint Uint32 Uint32N Uint64 Uint64N UintN Zipf`),
	{golang, "text/template"}: strings.Fields(templateMembers + " ExecError"),
	{golang, "html/template"}: strings.Fields(templateMembers + `
		CSS Error ErrorCode HTML HTMLAttr JS JSStr OK Srcset URL ErrAmbigContext ErrBadHTML ErrBranchEnd ErrEndContext
		ErrJSTemplate ErrNoSuchTemplate ErrOutputContext ErrPartialCharset ErrPartialEscape ErrPredefinedEscaper
		ErrRangeLoopReentry ErrSlashAmbig`),
	{golang, "net/http/pprof"}: strings.Fields("Cmdline Handler Index Profile Symbol Trace"),
	{golang, "runtime/pprof"}: strings.Fields(`
		Do ForLabels Label LabelSet Labels Lookup NewProfile Profile Profiles SetGoroutineLabels StartCPUProfile
		StopCPUProfile WithLabels WriteHeapProfile`),
	{golang, "go/scanner"}: strings.Fields("Error ErrorHandler ErrorList Mode PrintError ScanComments Scanner"),
	{golang, "text/scanner"}: strings.Fields(`
		Char Comment EOF Float GoTokens GoWhitespace Ident Int Position RawString ScanChars ScanComments ScanFloats
		ScanIdents ScanInts ScanRawStrings ScanStrings Scanner SkipComments String TokenString`),
	{golang, "errors"}: strings.Fields("As AsType ErrUnsupported Is Join New Unwrap"),
	{golang, "log"}: strings.Fields(`
		Default Fatal Fatalf Fatalln Flags LUTC Ldate Llongfile Lmicroseconds Lmsgprefix Logger Lshortfile LstdFlags
		Ltime New Output Panic Panicf Panicln Prefix Print Printf Println SetFlags SetOutput SetPrefix Writer`),
	{python, "datetime"}: strings.Fields("MAXYEAR MINYEAR UTC date datetime time timedelta timezone tzinfo"),
	{python, "datetime.datetime"}: strings.Fields(`
		combine fromisocalendar fromisoformat fromordinal fromtimestamp isoformat max min now resolution strftime
		strptime timestamp today utcfromtimestamp utcnow`),
	{python, "datetime.time"}: strings.Fields("fromisoformat max min resolution"),
}

const templateMembers = `
	FuncMap HTMLEscape HTMLEscapeString HTMLEscaper IsTrue JSEscape JSEscapeString JSEscaper Must New ParseFS
	ParseFiles ParseGlob Template URLQueryEscaper`

// knownMembers looks an import up in sharedNames.
func knownMembers(f *sdk.File, i *sdk.Import, n need) evidence {
	members, listed := sharedNames[[2]string{f.Language.Name, strings.TrimSuffix(i.Module+"."+i.Symbol, ".")}]
	switch {
	case f.Language.Name == python && i.Symbol == "" && n.called: // a module cannot be called
		return lacks
	case !listed || len(n.members) == 0:
		return unknown
	case containsAll(members, n.members):
		return has
	}
	return lacks
}

func containsAll(all, some []string) bool {
	return !slices.ContainsFunc(some, func(s string) bool { return !slices.Contains(all, s) })
}
