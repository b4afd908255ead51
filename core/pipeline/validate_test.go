package pipeline_test

import (
	"math"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

func TestASuggestionThatIsMalformedCostsOnlyItself(t *testing.T) {
	for name, damage := range map[string]func(*sdk.Suggestion){
		"beyond the end":   func(s *sdk.Suggestion) { s.End = 1000 },
		"before the start": func(s *sdk.Suggestion) { s.Start = -1 },
		"backwards":        func(s *sdk.Suggestion) { s.Start, s.End = s.End, s.Start },
		"in no file":       func(s *sdk.Suggestion) { s.Path += ".gone" },
		"no UTF-8":         func(s *sdk.Suggestion) { s.Text = "\xff" },
		"too large":        func(s *sdk.Suggestion) { s.Text = strings.Repeat("x", 1<<17) },
		"no number":        func(s *sdk.Suggestion) { s.Confidence = math.NaN() },
		"an unknown kind":  func(s *sdk.Suggestion) { s.Kind = 99 },
	} {
		t.Run(name, func(t *testing.T) {
			r := plainRig(t)
			damaged := r.deduction("(c)", "(a)")
			damage(&damaged)
			r.propose("p", damaged, r.deduction("(d)", "(a)"))
			r.expect("p: fourth = read(a)")
			if !strings.Contains(r.log.String(), `"plugin":"p"`) {
				t.Errorf("the log does not name the plugin: %s", &r.log)
			}
		})
	}
}

func TestWhatIsDroppedAlthoughItFits(t *testing.T) {
	react := func(reaction suggest.Reaction) func(*rig, *sdk.Suggestion) {
		return func(r *rig, s *sdk.Suggestion) {
			reaction.Change = s.Change.Change
			r.in.Feedback.Reactions = map[string][]suggest.Reaction{r.path: {reaction}}
		}
	}
	for name, arrange := range map[string]func(*rig, *sdk.Suggestion){
		"it changes nothing":         func(r *rig, s *sdk.Suggestion) { *s = r.deduction("(c)", "(c)") },
		"it takes the edit back":     func(r *rig, s *sdk.Suggestion) { *s = r.deduction("2", "1") },
		"it breaks the syntax":       func(r *rig, s *sdk.Suggestion) { *s = r.deduction("(c)", "(c") },
		"it was dismissed":           react(suggest.Reaction{Dismissed: true}),
		"it was applied":             react(suggest.Reaction{Applied: true}),
		"its source is switched off": func(r *rig, _ *sdk.Suggestion) { r.in.Disabled = []string{"p"} },
		"its file is not asked for":  func(r *rig, _ *sdk.Suggestion) { r.in.Files = []string{r.path + ".other"} },
	} {
		t.Run(name, func(t *testing.T) {
			r := plainRig(t)
			s := r.deduction("(c)", "(a)")
			arrange(r, &s)
			r.propose("p", s)
			r.expect()
		})
	}
}

func TestATextThatDoesNotParseLeavesItsPlaceToTheNext(t *testing.T) {
	r := plainRig(t)
	r.propose("broken", r.deduction("(c)", "(c"))
	r.propose("sound", r.guess("(c)", "(a)"))
	r.expect("sound: third = read(a)")
}

func TestAWithheldTextThatDoesNotParseLeavesItsPlaceToo(t *testing.T) {
	r := plainRig(t)
	broken := r.guess("(c)", "(c")
	broken.Confidence = 0.2
	sound := r.guess("(c)", "(a)")
	sound.Confidence = 0.1
	r.propose("broken", broken)
	r.propose("sound", sound)
	r.budget.MinConfidence = new(0.0)
	r.expect()
	r.expectIn(r.result.Answer, "sound: third = read(a)")
}

func TestASuggestionIsCutIntoHunksWithTheLineEndsOfItsFile(t *testing.T) {
	r := newRig(t, strings.ReplaceAll(plainFile, "\n", "\r\n"), "1", "2")
	r.propose("p", r.deduction("(c)\r\n\r\nfourth = read(d)", "(a)\n\nfourth = read(\nb)"))
	r.expect("p: third = read(a)\r", "p: fourth = read(\r\nb)\r")
}

func TestAGuessBringsInOnlyNamesThatExist(t *testing.T) {
	for _, c := range []struct {
		name, text, intent string
		shown              bool
	}{
		{"a name of the file", "read(second)", "", true},
		{"a name of the language", "read(None)", "", true},
		{"a name of the intent", "read(c, MAX_RETRIES)", "pass MAX_RETRIES on", true},
		{"a number", "read(42)", "", true},
		{"a word in a string", `read("amber")`, "", true},
		{"a coined constant", "read(DEFAULT_MAX_RETRIES)", "", false},
		{"two names run together", "readlimit(c)", "", false},
		{"a name in another case", "read(Second)", "", false},
		{"a name of the file in a format string", `read(f"{second}")`, "", true},
		{"a coined name in a format string", `read(f"{amber}")`, "", false},
		{"a coined member", "read(c.amber)", "", false},
		{"a coined name in a string", `read("max_retries")`, "", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := plainRig(t)
			r.in.Intent = c.intent
			r.propose("p", r.guess("read(c)", c.text))
			if c.shown {
				r.expect("p: third = " + c.text)
			} else {
				r.expect()
			}
		})
	}
}

func TestADeductionMayBringInANewName(t *testing.T) {
	r := plainRig(t)
	r.propose("p", r.deduction("(c)", "(c, brand_new=None)"))
	r.expect("p: third = read(c, brand_new=None)")
}

func TestAGuessUsesNoLocalOfAnotherFunction(t *testing.T) {
	const file = `shared = 0

def check(it):
    return valid(it)

def run(item, other):
    check(item)
`
	for _, c := range []struct {
		name, before, after, want string
	}{
		{"another function's parameter", "check(item)", "check(ctx)", ""},
		{"that as a new argument", "check(item)", "check(ctx, item)", ""},
		{"a new argument that is in scope", "check(item)", "check(other, item)", "p:     check(other, item)"},
		{"its own function's parameter", "check(item)", "check(other)", "p:     check(other)"},
		{"a name of the module", "check(item)", "check(shared)", "p:     check(shared)"},
		{"the parameter in its own function", "valid(it)", "valid(ctx)", "p:     return valid(ctx)"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t, file, "check(it)", "check(ctx, it)")
			r.propose("p", r.guess(c.before, c.after))
			if c.want == "" {
				r.expect()
			} else {
				r.expect(c.want)
			}
		})
	}
}

func TestAGuessDeclaresNoNameTwice(t *testing.T) {
	const file = `def total(a): pass

def double(a): pass

class Cart:
    def count(self): pass
`
	r := newRig(t, file, "def total", "def add")
	r.propose("p", r.guess("double", "add"), r.guess("count", "add"))
	r.expect("p:     def add(self): pass")
}

func TestAGuessDoesNotInsertADeclarationAgain(t *testing.T) {
	const file = "limit = 3\n\ndef total(a): pass\n\ndef double(a): pass\n"
	r := newRig(t, file, "limit = 3", "limit = 4")
	above := func(lines string) sdk.Suggestion { return r.guess("def double", lines+"def double") }
	r.propose("p", above("limit = 4\n"))
	r.expect()
	r.propose("p", above("total(limit)\n"))
	r.expect("p: total(limit)\ndef double(a): pass")
}

func TestAGuessLeavesNoStraySpace(t *testing.T) {
	for _, c := range []struct{ name, nearby, text, want string }{
		{"after a bracket", "", "read( a)", "read(a)"},
		{"after a square bracket", "", "read[ a]", "read[a]"},
		{"before a bracket", "", "read(a )", "read(a)"},
		{"before a comma", "", "read(a , b)", "read(a, b)"},
		{"doubled", "", "read(a,  b)", "read(a, b)"},
		{"doubled twice", "", "read(a  +  b)", "read(a + b)"},
		{"at the end of the line", "", "read(a) ", "read(a)"},
		{"in a string, where it is data", "", `read("( a  b ")`, `read("( a  b ")`},
		{"as the file's style", "fifth = read( d )\n", "read( a )", "read( a )"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := newRig(t, plainFile+c.nearby, "1", "2")
			r.propose("p", r.guess("read(c)", c.text))
			r.expect("p: third = " + c.want)
		})
	}
}

func TestADeductionKeepsItsSpaces(t *testing.T) {
	r := plainRig(t)
	r.propose("p", r.deduction("read(c)", "read( a )"))
	r.expect("p: third = read( a )")
}
