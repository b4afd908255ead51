package complete_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rs/zerolog"
	"pgregory.net/rapid"

	"github.com/ensue-lsp/ensue/core/complete"
	"github.com/ensue-lsp/ensue/core/workspace"
	"github.com/ensue-lsp/ensue/languages/python"
	"github.com/ensue-lsp/ensue/models/ghost"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/text"
)

// A scene is a project, and a file of it that the user has changed.
type scene struct {
	name          string
	before, after string // after has ‸ at the cursor
	others        map[string]string
}

const cursorMark = "‸"

func (s scene) input(t testing.TB) *complete.Input {
	t.Helper()
	files := workspace.New(zerolog.Nop(), func() {})
	t.Cleanup(files.Stop)
	path, after := "/project/"+s.name, strings.Replace(s.after, cursorMark, "", 1)
	for name, content := range s.others {
		_ = files.SetBuffer("/project/"+name, content) // some are meant to be left out
	}
	_ = files.SetBuffer(path, s.before)
	in := &complete.Input{Files: files, Path: path, Cursor: strings.Index(s.after, cursorMark)}
	in.Index = in.Index.Updated(context.Background(), files.Snapshot(), path)
	_ = files.SetBuffer(path, after)

	growth := 0
	for _, change := range text.DiffLines(s.before, after) {
		span := text.Span{Start: change.Start, End: change.Start + len(change.Text)}.Shift(growth)
		edit := sdk.Edit{Path: path, Span: span, Before: change.In(s.before), After: change.Text}
		in.Edits = slices.Insert(in.Edits, 0, edit)
		growth += change.Growth()
	}
	return in
}

func completer(t testing.TB) complete.Completer {
	t.Helper()
	model, err := ghost.BuiltIn()
	if err != nil {
		t.Fatal(err)
	}
	return complete.Completer{Model: model, Policy: complete.DefaultPolicy}
}

// shown returns the cursor's line with the ghost text between « and », or "" if there is none.
func shown(t testing.TB, in *complete.Input) string {
	t.Helper()
	found, ok := completer(t).Complete(in)
	if !ok {
		return ""
	}
	content, _ := in.Files.Text(in.Path)
	line := text.LineAt(content, in.Cursor)
	return strings.TrimSpace(content[line.Start:found.Start] + "«" + found.Text + "»" + content[found.End:line.End])
}

// accepted is shown, but for the ghost text and the one that follows its accept, unless the first is the wanted one.
// Where a text ends is the models' choice, and they often stop before a name that they are less sure of.
func accepted(t testing.TB, s scene, want string) string {
	t.Helper()
	in := s.input(t)
	first := shown(t, in)
	found, ok := completer(t).Complete(in)
	if first == want || !ok {
		return first
	}
	content, _ := in.Files.Text(in.Path)
	s.after = content[:found.Start] + found.Text + cursorMark + content[found.End:]
	second, _ := completer(t).Complete(s.input(t))
	line := text.LineAt(content, in.Cursor)
	rest := content[found.End+second.Len() : line.End]
	return strings.TrimSpace(content[line.Start:found.Start] + "«" + found.Text + second.Text + "»" + rest)
}

// typing returns a scene in which new lines are typed between two texts.
func typing(name, above, typed, below string) scene {
	return scene{name: name, before: above + below, after: above + typed + below}
}

const (
	settings = "func load(c *Config, env Env) {\n" +
		"\tc.Host = env.Lookup(\"Host\", defaults.Host)\n" +
		"\tc.Port = env.Lookup(\"Port\", defaults.Port)\n" +
		"\tc.User = env.Lookup(\"User\", defaults.User)\n"
	checks = "func run() error {\n" +
		"\tif err := open(); err != nil {\n\t\treturn wrap(err)\n\t}\n" +
		"\tif err := read(); err != nil {\n\t\treturn wrap(err)\n\t}\n" +
		"\tif err := parse(); err != nil {\n\t\treturn wrap(err)\n\t}\n"
	accessors = "class Box {\n  private int width;\n  private int height;\n  private int depth;\n\n" +
		"  public int getWidth() { return checked(width, MAX_WIDTH); }\n" +
		"  public int getHeight() { return checked(height, MAX_HEIGHT); }\n"
)

func TestTexts(t *testing.T) {
	for _, test := range []struct {
		name string
		scene
		want string
	}{
		{
			"a new name is carried into a pattern",
			typing("a.go", settings, "\tc.Timeout = ‸\n", "}\n"),
			`c.Timeout = «env.Lookup("Timeout", defaults.Timeout)»`,
		},
		{
			"a name with accents is carried",
			typing("a.go", settings, "\tc.Größe = ‸\n", "}\n"),
			`c.Größe = «env.Lookup("Größe", defaults.Größe)»`,
		},
		{
			"a bracket that the editor closed is not doubled",
			typing("a.go", settings, "\tc.Timeout = env.Lookup(‸)\n", "}\n"),
			`c.Timeout = env.Lookup(«"Timeout", defaults.Timeout»)`,
		},
		{
			"a quote and a bracket that the editor closed are taken in",
			typing("a.go", settings, "\tc.Timeout = env.Lookup(\"‸\")\n", "}\n"),
			`c.Timeout = env.Lookup("«Timeout", defaults.Timeout»)`,
		},
		{
			"a bracket that nothing closes is closed",
			typing("a.go", settings, "\tc.Timeout = env.Lookup(‸\n", "}\n"),
			`c.Timeout = env.Lookup(«"Timeout", defaults.Timeout)»`,
		},
		{
			"a name is carried in parts",
			typing("Box.java", accessors, "  public int getDepth() ‸\n", "  static final int MAX_DEPTH = 9;\n}\n"),
			"public int getDepth() «{ return checked(depth, MAX_DEPTH); }»",
		},
		{
			"more lines follow where they are sure",
			typing("a.go", checks, "\tif err := flush(); err != nil ‸\n", "}\n"),
			"if err := flush(); err != nil «{\n\t\treturn wrap(err)»",
		},
		{
			"a closing brace on a later line is not doubled",
			typing("a.go", checks, "\tif err := flush(); err != nil {\n\t\tret‸\n\t}\n", "\treturn nil\n}\n"),
			"ret«urn wrap(err)»",
		},
		{
			"a word is completed in prose",
			typing("notes.txt", "The reconciliation runs at night.\nEach reconciliation is logged.\n", "A failed recon‸\n", ""),
			"A failed recon«ciliation»",
		},
		{
			"a word is completed that no context speaks for",
			typing("a.go", "func computeDiscount() int\n\nfunc main() {\n", "\tx := computeD‸\n", "}\n"),
			"x := computeD«iscount()»",
		},
		{
			"an earlier edit is repeated with this place's names",
			scene{
				name:   "a.py",
				before: "def a(user):\n    print(user)\n    return 1\n\ndef b(order):\n    print(order)\n    return 2\n",
				after: "def a(user):\n    log.debug(\"seen %s\", user)\n    return 1\n\n" +
					"def b(order):\n    log.‸\n    return 2\n",
			},
			`log.«debug("seen %s", order)»`,
		},
		{
			"nothing is offered inside a word",
			typing("a.go", settings, "\tc.Timeout = env.Lo‸up\n", "}\n"),
			"",
		},
		{
			"nothing is offered where the cursor only passes",
			scene{name: "a.go", before: checks + "}\n", after: strings.Replace(checks, "nil {", "nil {‸", 1) + "}\n"},
			"",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := accepted(t, test.scene, test.want); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
		t.Run(test.name+" with CRLF", func(t *testing.T) {
			crlf := strings.NewReplacer("\n", "\r\n")
			s := scene{name: test.scene.name, before: crlf.Replace(test.before), after: crlf.Replace(test.after)}
			want := crlf.Replace(test.want)
			if got := accepted(t, s, want); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestNoNameIsInvented(t *testing.T) {
	in := typing("Box.java", accessors, "  public int getDepth() { return checked(‸\n", "}\n").input(t)
	in.Explicit = true
	got := shown(t, in)
	if !strings.Contains(got, "depth") || strings.Contains(got, "MAX_DEPTH") {
		t.Errorf("got %q, which should have depth but not the undeclared MAX_DEPTH", got)
	}
}

// unlocking returns a file that calls one method in several functions.
func unlocking(method string) string {
	call := "    session = vault." + method + "(passphrase, retries)\n"
	return "def a():\n" + call + "    return 1\n\ndef b():\n" + call + "    yield x\n\ndef c():\n" + call + "    pass\n"
}

func TestANameThatWasRenamedAwayIsNotOffered(t *testing.T) {
	s := scene{
		name:   "a.py",
		before: "subtotal = 1\nprint(subtotal)\n\npass\n",
		after:  "net = 1\nprint(net)\n\npass\nprint(subt‸\n",
	}
	in := s.input(t)
	facts, err := python.Adapter.Parse(in.Path, s.before, false)
	if err != nil {
		t.Fatal(err)
	}
	in.Facts, in.Explicit = []complete.FileFacts{{Path: in.Path, Text: s.before, Facts: facts}}, true
	if got := shown(t, in); strings.Contains(got, "otal") {
		t.Errorf("got %q", got)
	}
}

func TestOtherFilesTeachUnlessTheyAreSecret(t *testing.T) {
	lines := unlocking("unlock")
	for name, want := range map[string]string{
		"other.py": "session = vault.«unlock(passphrase, retries)»",
		".env":     "",
	} {
		s := typing("a.py", "import os\n", "session = vault.‸\n", "")
		s.others = map[string]string{name: lines}
		if got := shown(t, s.input(t)); got != want {
			t.Errorf("with %s: got %q, want %q", name, got, want)
		}
	}
	if got := shown(t, typing(".env", lines, "session = vault.‸\n", "").input(t)); got != "" {
		t.Errorf("got %q in a secret file", got)
	}
}

func TestDeletedTextIsNotRestored(t *testing.T) {
	const line = "\tc.Name = env.Lookup(\"Name\", defaults.Name)\n"
	for cut := len("\tc"); cut < len(line)-2; cut++ {
		after := settings + line[:cut] + cursorMark + "\n}\n"
		isRestored := func(got string) bool {
			return got != "" && strings.HasPrefix(strings.TrimSpace(line), strings.NewReplacer("«", "", "»", "").Replace(got))
		}
		if got := shown(t, scene{name: "a.go", before: settings + line + "}\n", after: after}.input(t)); isRestored(got) {
			t.Errorf("old text: got %q", got)
		}

		// The line was typed a moment ago, so no edit knows of it.
		in := scene{name: "a.go", before: settings + "}\n", after: after}.input(t)
		typed := settings + line + "}\n"
		for end := len(settings) + len(line) - 1; end > in.Cursor; end-- {
			backspace := text.Change{Span: text.Span{Start: end - 1, End: end}}
			in.Deleted = in.Deleted.After(typed, backspace)
			typed = text.Apply(typed, backspace)
		}
		if got := shown(t, in); isRestored(got) {
			t.Errorf("new text: got %q", got)
		}
	}
}

func TestReplacedTextIsASource(t *testing.T) {
	s := scene{
		name:   "a.py",
		before: "def f():\n    total = compute_price(basket, customer.region)\n    return 1\n",
		after:  "def f():\n    amount = compute_price(basket‸\n    return 1\n",
	}
	if got, want := shown(t, s.input(t)), "amount = compute_price(basket«, customer.region)»"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestASuggestionThatIsBegunIsFinished(t *testing.T) {
	in := scene{name: "a.go", before: "x := send(mail)\n", after: "x := send(mail, re‸)\n"}.input(t)
	word := text.Span{Start: in.Cursor - len("re"), End: in.Cursor}
	in.Shown = []sdk.Change{{Path: in.Path, Change: text.Change{Span: word, Text: "retries+1"}}}
	if got, want := shown(t, in), "x := send(mail, re«tries+1»)"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNamesFromTheServerAndTheAdapter(t *testing.T) {
	t.Run("a member", func(t *testing.T) {
		in := typing("a.py", "import shutil\n", "shutil.unp‸\n", "").input(t)
		in.Offers = complete.Offers{Line: "shutil.", Items: []complete.Offer{{Name: "copy"}, {Name: "unpack_archive"}}}
		if got, want := shown(t, in), "shutil.unp«ack_archive»"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		in.Offers.Line = "os."
		if got := shown(t, in); got != "" {
			t.Errorf("got %q from the items of another place", got)
		}
	})

	t.Run("a signature", func(t *testing.T) {
		const library = "def resize(image: Image, width: int, height: int, smooth=True):\n    pass\n"
		s := typing("a.py", "def fit(height, width, image):\n", "    resize(image, ‸)\n", "")
		s.others = map[string]string{"lib.py": library}
		in := s.input(t)
		facts, err := python.Adapter.Parse("/project/lib.py", library, false)
		if err != nil {
			t.Fatal(err)
		}
		in.Facts = []complete.FileFacts{{Path: "/project/lib.py", Text: library, Facts: facts}}
		if got, want := shown(t, in), "resize(image, «width, height»)"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})

	for _, test := range []struct{ name, detail string }{
		{"a.go", "func(width, height int) error"},
		{"a.ts", "(method) Box.resize(width: Map<string, number>, height: () => void, smooth?: boolean): void"},
		{"a.java", "resize(final int width, List<Pair<A, B>> height) : void"},
		{"a.py", "(width, height: int, smooth=True) -> None"},
	} {
		in := typing(test.name, "", "resize(‸)\n", "").input(t)
		in.Offers.Items = []complete.Offer{{Name: "resize", Detail: test.detail}}
		if request, _ := complete.NewRequest(in); request.Context.Signature != "resize(width, height)" {
			t.Errorf("%q gives the signature %q", test.detail, request.Context.Signature)
		}
	}
}

func TestBadPositionsGetNothing(t *testing.T) {
	in := typing("a.go", settings, "\tc.Größe = ‸\r\n", "}\n").input(t)
	content, _ := in.Files.Text(in.Path)
	for _, cursor := range []int{-1, len(content) + 1, strings.Index(content, "ö") + 1, in.Cursor + 1} {
		in.Cursor = cursor
		if found, ok := completer(t).Complete(in); ok {
			t.Errorf("got %q at %d", found.Text, cursor)
		}
	}
}

// TestAnyTextIsSafe checks what an editor relies on, and that every name exists, on texts that are no language.
func TestAnyTextIsSafe(t *testing.T) {
	units := append(strings.Fields(`getA getB a größe 😀 ( ) { } " , . //`), " ", "\t", "\n", "\n", "\r\n")
	rapid.Check(t, func(r *rapid.T) {
		draw := func(label string) string {
			return strings.Join(rapid.SliceOfN(rapid.SampledFrom(units), 0, 12).Draw(r, label), "")
		}
		pattern, below := draw("pattern"), draw("below")
		above := strings.Repeat(pattern, 3)
		typed := string([]rune(pattern)[:rapid.IntRange(0, len([]rune(pattern))).Draw(r, "typed")])
		before := above + draw("replaced") + below
		in := scene{name: "a.go", before: before, after: above + typed + cursorMark + below}.input(t)
		in.Explicit = rapid.Bool().Draw(r, "explicit")
		found, ok := completer(t).Complete(in)
		if !ok {
			return
		}
		content, _ := in.Files.Text(in.Path)
		if found.Start != in.Cursor || !found.Fits(content) || strings.Trim(found.In(content), ")]}\"'` \t") != "" {
			r.Fatalf("%+v replaces the user's text in %q", found, content)
		}
		known := text.Words(content + " " + before)
		for word := range text.Words(text.Apply(content, found.Change)) {
			if !known[word] {
				r.Fatalf("%+v makes the new word %q in %q", found, word, content)
			}
		}
	})
}

func TestIndexerFollowsTheFiles(t *testing.T) {
	in := typing("a.py", "import os\n", "session = vault.‸\n", "").input(t)
	files := in.Files.(*workspace.Workspace)
	indexer := complete.NewIndexer(t.Context(), zerolog.Nop(), files.Snapshot)
	indexer.Focus(in.Path)
	for _, method := range []string{"unlock", "decrypt", ""} {
		want := ""
		files.CloseBuffer("/project/other.py")
		if method != "" {
			want = "session = vault.«" + method + "(passphrase, retries)»"
			if err := files.SetBuffer("/project/other.py", unlocking(method)); err != nil {
				t.Fatal(err)
			}
		}
		indexer.Refresh()
		for !indexer.IsCurrent() {
			time.Sleep(time.Millisecond)
		}
		in.Index = indexer.Index()
		if got := shown(t, in); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
