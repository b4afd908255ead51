//go:build unix

package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	protocol "github.com/tliron/glsp/protocol_3_16"
	"golang.org/x/tools/txtar"

	"github.com/ensue-lsp/ensue/core/editor"
	"github.com/ensue-lsp/ensue/core/jsonrpc"
	"github.com/ensue-lsp/ensue/core/lsp"
	"github.com/ensue-lsp/ensue/core/relay"
	"github.com/ensue-lsp/ensue/core/testbed"
	"github.com/ensue-lsp/ensue/plugins/text"
)

var (
	parityRounds = flag.Int("parity.rounds", 5, "how many renames TestParity makes with each server")
	paritySeed   = flag.Uint64("parity.seed", 1, "the seed of TestParity's typing")
)

// paritySettle is short, and the pauses between keys lie around it, so that keys and requests meet ensue's questions.
const paritySettle = 10 * time.Millisecond

type parityCase struct {
	comment string // what begins one
	// lent says that the server must be lent texts, and then each answer must be equal at the first asking.
	// The others must be lent none. jdtls indexes in the background, so that even two alone agree only in time.
	lent bool
}

// TestParity types at random in two editors, one on a server and one on ensue around such a server, and compares
// the answers that they get meanwhile and afterwards.
func TestParity(t *testing.T) {
	for language, c := range map[string]parityCase{
		"go": {"//", true}, "python": {"#", true}, "typescript": {"//", true},
		"c": {"//", false}, "java": {"//", false},
	} {
		t.Run(language, func(t *testing.T) {
			testbed.Need(t, servers[language][0])
			t.Parallel()
			p := newPair(t, language, c)
			for range *parityRounds {
				p.round()
			}
			p.compareAll()
			p.checkTraffic()
		})
	}
}

// A pair is two editors that do the same, each in its own copy of a project.
type pair struct {
	parityCase
	t        *testing.T
	random   *rand.Rand
	alone    *editor.Editor
	wrapped  *editor.Editor
	traffic  string   // a file with all that the wrapped server was sent
	sources  []string // the project's files, relative to its root
	open     []string
	compared int
	filled   int // how many of the compared answers were not empty
}

// ownName matches the names that are renamed and asked about.
var ownName = regexp.MustCompile(`\b[Oo]wn\w*`)

func newPair(t *testing.T, language string, c parityCase) *pair {
	archive, err := txtar.ParseFile(filepath.Join(testbed.Root(), "testdata", "parity", language+".txt"))
	must(t, err)
	p := &pair{parityCase: c, t: t, random: rand.New(rand.NewPCG(*paritySeed, 0))}
	p.traffic = filepath.Join(t.TempDir(), "sent")
	files := map[string]string{}
	for _, f := range archive.Files {
		files[f.Name] = string(f.Data)
		if ownName.Match(f.Data) {
			p.sources = append(p.sources, f.Name)
		}
	}
	server := func() []string {
		switch language {
		case "java": // two of them cannot share their data
			return append(slices.Clone(servers[language]), "-data", t.TempDir())
		case "c": // what its background threads leave in the index depends on timing, so even two alone would differ
			return append(slices.Clone(servers[language]), "--sync", "--background-index=false")
		}
		return servers[language]
	}
	recorded := []string{testbed.Ensue(t), "--settle", paritySettle.String(), "--",
		"sh", "-c", `tee "$0" | "$@"`, p.traffic}
	p.alone, p.wrapped = attach(t, files, server()), attach(t, files, append(recorded, server()...))
	p.each(func(e *editor.Editor) { must(t, e.Initialize(t.Context(), editor.Capabilities, editor.Offline)) })
	p.openFile(p.sources[0])
	must(t, p.wrapped.Prepare(t.Context(), filepath.Join(p.wrapped.Root, p.sources[0])))
	p.awaitLoaded()
	return p
}

// attach starts a command in a new copy of a project. Unlike a editorSession it has no time limit, for long runs.
func attach(t *testing.T, files map[string]string, command []string) *editor.Editor {
	root := lsp.Resolve(t.TempDir())
	testbed.Write(t, root, files)
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = root
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // a launcher's child must end with it
	to, _ := cmd.StdinPipe()
	from, _ := cmd.StdoutPipe()
	must(t, cmd.Start())
	e := editor.Attach(to, from, root)
	t.Cleanup(func() {
		e.Quit()
		kill := func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
		defer kill()
		defer time.AfterFunc(10*time.Second, kill).Stop()
		_ = cmd.Wait()
	})
	return e
}

// awaitLoaded waits until both servers find a name in a closed file: while they load, their answers are partial.
func (p *pair) awaitLoaded() {
	if !p.lent {
		return
	}
	first := p.sources[0]
	p.each(func(e *editor.Editor) {
		eventually(p.t, "the server has loaded the project", func() bool {
			found := p.answer(e, protocol.MethodTextDocumentReferences, first, p.names(first)[0].Start)
			return strings.Contains(found, "main.")
		})
	})
}

func (p *pair) each(do func(*editor.Editor)) {
	do(p.wrapped)
	do(p.alone)
}

func (p *pair) text(name string) string { return p.alone.Text(filepath.Join(p.alone.Root, name)) }

func (p *pair) names(file string) (spans []text.Span) {
	for _, at := range ownName.FindAllStringIndex(p.text(file), -1) {
		spans = append(spans, text.Span{Start: at[0], End: at[1]})
	}
	return spans
}

func choose[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

func (p *pair) openFile(name string) {
	if !slices.Contains(p.open, name) {
		p.open = append(p.open, name)
		p.each(func(e *editor.Editor) { must(p.t, e.Open(filepath.Join(e.Root, name))) })
	}
}

func (p *pair) change(name string, c text.Change) {
	p.openFile(name)
	p.each(func(e *editor.Editor) { e.Change(filepath.Join(e.Root, name), c) })
}

// typeAt types key by key, with pauses, and now and then asks something between two keys.
func (p *pair) typeAt(name string, offset int, keys string) {
	for i := range len(keys) {
		p.change(name, text.Change{Span: text.Span{Start: offset + i, End: offset + i}, Text: keys[i : i+1]})
		time.Sleep(time.Duration(p.random.Int64N(int64(8 * paritySettle))))
		if p.random.IntN(4) == 0 {
			file := choose(p.random, p.open)
			p.compare(choose(p.random, parityMethods), file, choose(p.random, p.names(file)).Start)
		}
	}
}

// round renames a name by hand, types on elsewhere, and then finishes the rename or takes it back.
func (p *pair) round() {
	file := p.sources[0]
	if p.random.IntN(3) == 0 {
		file = choose(p.random, p.sources)
	}
	old := choose(p.random, p.names(file)).In(p.text(file))
	first := text.Find(p.text(file), old)[0]
	suffix := string([]byte{'a' + byte(p.random.IntN(26)), 'a' + byte(p.random.IntN(26))})
	p.typeAt(file, first.End, suffix)
	time.Sleep(time.Duration(p.random.Int64N(int64(30 * paritySettle))))

	other := choose(p.random, p.open)
	end := len(p.text(other))
	p.change(other, text.Change{Span: text.Span{Start: end, End: end}, Text: p.comment + "\n"})
	p.typeAt(other, len(p.text(other))-1, " so it is")
	// A patient request lets a loan run to its end, however slow the machine is.
	_, err := p.wrapped.Suggest(p.t.Context(), relay.SuggestParams{WaitMs: new(500.0)})
	must(p.t, err)
	p.compare(protocol.MethodTextDocumentReferences, file, first.Start)

	if p.random.IntN(2) == 0 {
		p.change(file, text.Change{Span: text.Span{Start: first.End, End: first.End + len(suffix)}})
	} else {
		p.finishRename(old, old+suffix)
	}
	p.compare(protocol.MethodTextDocumentRename, file, first.Start)
}

// finishRename edits the other uses, saves all, and closes most files again.
func (p *pair) finishRename(old, name string) {
	for _, file := range p.sources {
		for _, use := range slices.Backward(text.Find(p.text(file), old)) {
			p.change(file, text.Change{Span: use, Text: name})
		}
	}
	kept := slices.Clone(p.open[:1])
	for _, file := range p.open {
		// This also lets clangd build the file. Alone too, it can hang if one is closed before that.
		p.compare(protocol.MethodTextDocumentDocumentHighlight, file, p.names(file)[0].Start)
		p.each(func(e *editor.Editor) { must(p.t, e.Save(filepath.Join(e.Root, file))) })
	}
	for _, file := range p.open[1:] {
		if p.random.IntN(3) == 0 {
			kept = append(kept, file)
		} else {
			p.each(func(e *editor.Editor) { e.Close(filepath.Join(e.Root, file)) })
		}
	}
	p.open = kept
}

var parityMethods = []string{
	protocol.MethodTextDocumentReferences, protocol.MethodTextDocumentDefinition, protocol.MethodTextDocumentRename,
	protocol.MethodTextDocumentHover, protocol.MethodTextDocumentDocumentSymbol,
	protocol.MethodTextDocumentDocumentHighlight, protocol.MethodWorkspaceSymbol,
}

// answer returns a result, or an error, in a form that is the same for both copies of the project.
func (p *pair) answer(e *editor.Editor, method, file string, offset int) string {
	ctx, cancel := context.WithTimeout(p.t.Context(), 2*time.Minute)
	defer cancel()
	at := e.At(filepath.Join(e.Root, file), offset)
	result, err := e.Request(ctx, method, map[string]any{
		"textDocument": at.TextDocument, "position": at.Position,
		"context": protocol.ReferenceContext{IncludeDeclaration: true}, "newName": "Renamed", "query": "own",
	})
	if ctx.Err() != nil {
		p.t.Fatalf("%s has no answer; through ensue: %t", method, e == p.wrapped)
	}
	if err != nil {
		return strings.ReplaceAll(err.Error(), e.Root, "")
	}
	return canonical(gjson.Parse(strings.ReplaceAll(result.Raw, e.Root, "")))
}

// canonical writes JSON with its arrays and members sorted, and without clangd's scores, which depend on time.
func canonical(value gjson.Result) string {
	if !value.IsArray() && !value.IsObject() {
		return value.Raw
	}
	var parts []string
	value.ForEach(func(key, member gjson.Result) bool {
		if key.Str != "score" {
			parts = append(parts, key.Raw+canonical(member))
		}
		return true
	})
	slices.Sort(parts)
	return "[" + strings.Join(parts, " ") + "]"
}

func (p *pair) compare(method, file string, offset int) {
	p.t.Helper()
	what := fmt.Sprintf("%s at %s:%d", method, file, text.LineNumber(p.text(file), offset))
	p.agree(what, !p.lent, func(e *editor.Editor) string { return p.answer(e, method, file, offset) })
}

// agree fails unless both editors get the same, at once or, if patient, within a minute.
func (p *pair) agree(what string, patient bool, get func(*editor.Editor) string) {
	p.t.Helper()
	for limit := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		wrapped, alone := get(p.wrapped), get(p.alone)
		if wrapped == alone {
			p.compared++
			if strings.Contains(alone, `"line"`) {
				p.filled++
			}
			return
		}
		if !patient || time.Now().After(limit) {
			p.t.Fatalf("with seed %d, %s is\nthrough ensue %s\nalone         %s", *paritySeed, what, wrapped, alone)
		}
	}
}

// compareAll leaves a rename unfinished, so that there are errors, and compares every answer in the first file
// and the diagnostics of all that are open.
func (p *pair) compareAll() {
	first := p.sources[0]
	for _, file := range p.sources[:2] {
		p.openFile(file)
	}
	size := slices.IndexFunc(p.names(first), func(s text.Span) bool {
		return strings.Contains(s.In(p.text(first)), "size")
	})
	p.typeAt(first, p.names(first)[size].End, "ed")
	for _, name := range p.names(first) {
		for _, method := range parityMethods {
			p.compare(method, first, name.Start)
		}
	}
	// clangd reads a header from disk, and jdtls checks only the buffers that change.
	p.each(func(e *editor.Editor) { must(p.t, e.Save(filepath.Join(e.Root, first))) })
	p.typeAt(p.sources[1], len(p.text(p.sources[1])), "\n?\n")
	eventually(p.t, "the server alone reports an error", func() bool {
		return p.diagnostics(p.alone, p.sources[1]) != "[]"
	})
	for _, file := range p.open {
		p.agree("the diagnostics of "+file, true, func(e *editor.Editor) string { return p.diagnostics(e, file) })
	}
}

func (p *pair) diagnostics(e *editor.Editor, file string) string {
	theirs := []json.RawMessage{}
	for _, d := range e.Diagnostics()[filepath.Join(e.Root, file)] {
		if d.Get("source").Str != "ensue" {
			theirs = append(theirs, json.RawMessage(strings.ReplaceAll(d.Raw, e.Root, "")))
		}
	}
	return canonical(gjson.Parse(jsonrpc.Encode(theirs)))
}

// checkTraffic makes sure that ensue has done what could have disturbed the server, and nothing that is known to.
func (p *pair) checkTraffic() {
	sent, err := os.ReadFile(p.traffic)
	must(p.t, err)
	questions, loans := strings.Count(string(sent), `"id":"ensue-`), strings.Count(string(sent), `"version":1073741824`)
	p.t.Logf("%d answers are equal, %d of them with positions; ensue asked or cancelled %d times and lent %d texts",
		p.compared, p.filled, questions, loans)
	if p.lent != (loans > 0) {
		p.t.Errorf("%d texts were lent", loans)
	}
	if p.filled < p.compared/4 {
		p.t.Error("too few answers say anything")
	}
}
