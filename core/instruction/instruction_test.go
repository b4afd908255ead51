package instruction

import (
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/languages/python"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// carryOut applies an instruction to all lines of a file but its first.
func carryOut(t *testing.T, lines, instruction string) (string, error) {
	t.Helper()
	const head = "total = save(a, b)\n"
	content := head + lines
	facts, err := python.Adapter.Parse("a.py", content, false)
	if err != nil {
		t.Fatal(err)
	}
	f := &sdk.File{Path: "a.py", Text: content, Language: &python.Adapter.Language, Facts: facts}
	return Apply(f, text.Span{Start: len(head), End: len(content)}, instruction)
}

func TestAnInstructionThatSpellsItsEditOutIsCarriedOut(t *testing.T) {
	for _, c := range []struct{ instruction, old, want string }{
		{"rename total to sum", `d["total"] = total + subtotal`, `d["total"] = sum + subtotal`},
		{"TODO: Rename the variable `größe` to `size`.", "größe += 1", "size += 1"},
		{"rename a to x and rename b to a2", "f(a, b)", "f(x, a2)"},
		{"replace `a + b` with `add(a, b)`", "x = a+b", "x = add(a, b)"},
		{`replace "GET" with "POST"`, `send("GET", GET)`, `send("POST", GET)`},
		{`replace "old" with "new"`, "old()", "new()"},
		{"replace colour with color", `say("a colour")`, `say("a color")`},
		{"use log.info instead of print", `print("print")`, `log.info("print")`},
		{"< -> <=", "ok = a < b", "ok = a <= b"},
		{"change 10 to 30", "wait(10, 100)", "wait(30, 100)"},
		{"change timeout to 30", "timeout = 10  # seconds", "timeout = 30  # seconds"},
		{"change strict to False", "f(strict=True, n=1)", "f(strict=False, n=1)"},
		{"set mode to FAST", `mode: str = pick("a, b", 2)`, "mode: str = FAST"},
		{"swap low and high", "f(low, high)", "f(high, low)"},
		{"remove the verbose argument", "f(a, verbose=True)", "f(a)"},
		{"drop b from g", "f(b); g(a, b)", "f(b); g(a)"},
		{"remove the parameter n", "def f(n=1, m=2): pass", "def f(m=2): pass"},
		{"pass ctx as the first argument to db.save", "db.save(a)", "db.save(ctx, a)"},
		{"add `retry=True` to get", "get()", "get(retry=True)"},
		{"delete the lines with debug", "debug(debug)\nrun()", "run()"},
	} {
		for _, end := range []string{"\n", "\r\n"} {
			saved := func(s string) string { return strings.ReplaceAll(s+"\n", "\n", end) }
			got, err := carryOut(t, saved(c.old), c.instruction)
			if err != nil || got != saved(c.want) {
				t.Errorf("%s: %q, %v", c.instruction, got, err)
			}
		}
	}
}

func TestAnInstructionThatDoesNotFitGetsTheReason(t *testing.T) {
	for _, c := range []struct{ instruction, old, want string }{
		{"handle the error", "f()", "does not spell"},
		{"replace the loop with a comprehension", "loop()", "does not spell"},
		{"change load to async", "def load(): pass", "does not spell"},
		{"rename a to b and make it faster", "a()", "does not spell"},
		{"rename total to sum", "subtotal = 1", "have no `total`"},
		{"rename total to sum", "total = sum(x)", "have a `sum` already"},
		{"rename total to 1+", "total = 1", "is no name"},
		{"change mode to FAST", "mode = SLOW", "say `rename` or `set`"},
		{"set n to 2", "n = f(\n  1)", "do so 0 times"},
		{"remove x", "x = 1", "no argument or parameter"},
		{"pass c to save", "load()", "no call or declaration"},
		{"rename a to b; rename a to c", "a()", "one place twice"},
	} {
		got, err := carryOut(t, c.old+"\n", c.instruction)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %q, %v", c.instruction, got, err)
		}
	}
}

func TestATextRespectsAnInstructionOnlyInItsWords(t *testing.T) {
	for now, want := range map[string]bool{
		"return await load(path)": true,
		"":                        false,
		"return load()":           false,
		"return await load()":     false,
		"return await load(file)": false,
	} {
		if got := Respects("Add `await` to the call", "return load(path)", now); got != want {
			t.Errorf("%q: %v", now, got)
		}
	}
}

func TestATextMayNotPasteProseOrLeaveOutPartOfAnInstruction(t *testing.T) {
	const old = "n = count(items)\nreturn n"
	for _, c := range []struct {
		instruction, now string
		want             bool
	}{
		{"make this thread-safe", "n = count(items)\nreturn thread-safe", false},
		{"add logging", "n = count(items, logging)\nreturn n", false},
		{"check `limit` for null", "n = count(items, limit)\nreturn n", false},
		{"pass `limit` and `step`", "n = count(items, limit)\nreturn n", false},
		{"use `limit`", "n = count(items)\nreturn limit", false},
		{"also pass `limit`", "limit\nn = count(items)\nreturn n", false},
		{"also pass `limit`", "n = count(items, limit)\nreturn n", true},
		{"give count maxItems too", "n = count(items, maxItems)\nreturn n", true},
		{"add 10 after items", "n = count(items, 10)\nreturn n", true},
	} {
		if got := Respects(c.instruction, old, c.now); got != c.want {
			t.Errorf("%s: %q gave %v", c.instruction, c.now, got)
		}
	}
}
