//go:build unix

package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/ensue-lsp/ensue/core/editor"
	"github.com/ensue-lsp/ensue/core/relay"
	"github.com/ensue-lsp/ensue/core/testbed"
	"github.com/ensue-lsp/ensue/models/onnx"
	"github.com/ensue-lsp/ensue/plugins/text"
)

func (s editorSession) status(field string) string {
	status, err := s.Request(s.ctx, relay.MethodStatus, nil)
	must(s.t, err)
	return status.Get(field).String()
}

func (s editorSession) command(name string, arguments ...any) {
	_, err := s.Request(s.ctx, protocol.MethodWorkspaceExecuteCommand, protocol.ExecuteCommandParams{Command: name, Arguments: arguments})
	must(s.t, err)
}

// editAlone adds a file to the project, and makes one change in it.
func (s editorSession) editAlone(content, was, is string) {
	path := filepath.Join(s.Root, "shop.go")
	testbed.Write(s.t, s.Root, map[string]string{"shop.go": content})
	must(s.t, s.Initialize(s.ctx, editor.Capabilities, "{}"))
	must(s.t, s.Prepare(s.ctx, path))
	at := strings.Index(content, was)
	s.Change(path, text.Change{Span: text.Span{Start: at, End: at + len(was)}, Text: is})
}

func (s editorSession) guesses() []relay.Suggestion {
	answer, err := s.Suggest(s.ctx, relay.SuggestParams{MinConfidence: new(0.0), Limit: new(50)})
	must(s.t, err)
	return answer.Suggestions
}

func TestStatusNamesTheModelsInUse(t *testing.T) {
	testbed.NeedLibrary(t)
	for want, flags := range map[string][]string{`["invoker","locator","ranker","generator"]`: nil, `["locator"]`: {"--without", "invoker,ranker,generator"}} {
		s := start(t, testbed.Ensue(t), flags...)
		if s.rename(); s.status("models") != want {
			t.Errorf("with %q the models are %s", flags, s.status("models"))
		}
	}
}

func TestWithoutItsModelsEnsueSaysSoOnceAndGoesOnByRules(t *testing.T) {
	corrupt := t.TempDir()
	testbed.Write(t, corrupt, map[string]string{"finish.onnx": "no network"})
	libraries := map[string]string{
		"ONNX Runtime": filepath.Join(corrupt, "missing"),
		"finish.onnx":  testbed.NeedLibrary(t),
	}
	for cause, library := range libraries {
		t.Setenv(onnx.LibraryVariable, library)
		s := start(t, testbed.Ensue(t), "--models", corrupt)
		s.rename()
		for range 2 {
			if sources := s.sources(); !slices.Equal(sources, []string{"rename"}) || s.status("models") != "[]" {
				t.Errorf("%s: %q from the models %s", cause, sources, s.status("models"))
			}
		}
		s.Quit()
		must(t, s.cmd.Wait())
		if said := s.stderr.String(); strings.Count(said, "the models are off") != 1 || !strings.Contains(said, cause) {
			t.Errorf("%s: it said %q", cause, said)
		}
	}
}

func TestAnIntentLeadsTheLocatorToWhatItNames(t *testing.T) {
	testbed.NeedLibrary(t)
	content := "package p\n"
	names := []string{"Invoice", "Voucher", "Parcel", "Refund", "Basket"}
	for _, name := range names {
		content += fmt.Sprintf("\nfunc load%s(id string) error {\n\treturn store.fetch%[1]s(id)\n}\n", name)
	}
	s := start(t, testbed.Ensue(t), "--intent", "Retry in loadParcel")
	s.editAlone(content, "package p\n", "package p\n\nconst attempts = 3\n")
	// Neighbours in the list may share their confidence, so the order is compared.
	rankOf := func(name string) uint {
		first := uint32(4 + 4*slices.Index(names, name))
		return uint(slices.IndexFunc(s.guesses(), func(guess relay.Suggestion) bool {
			line := guess.Range.Start.Line
			isModels := guess.Source == "locator" || guess.Source == "generator" // which writes for the locator's places
			return isModels && line >= first && line <= first+1
		}))
	}
	if named, other := rankOf("Parcel"), rankOf("Refund"); named >= other {
		t.Errorf("by the flag, the named function is at %d and another at %d", named, other)
	}
	s.command("ensue.intent", "Retry in loadRefund (#12)")
	if named, other := rankOf("Refund"), rankOf("Parcel"); named >= other {
		t.Errorf("by the command, the named function is at %d and another at %d", named, other)
	}
	if s.command("ensue.intent"); s.status("intent") != "" {
		t.Errorf("the intent is still %q", s.status("intent"))
	}
}

func TestAnAcceptRaisesItsSourceAndADismissalLowersIt(t *testing.T) {
	testbed.NeedLibrary(t)
	content := "package p\n"
	for _, name := range []string{"a", "b", "c", "d"} {
		content += fmt.Sprintf("\nfunc %s(err error) {\n\tlog.Println(\"failed\", err)\n}\n", name)
	}
	after := func(command string) (before, then float64) {
		s := start(t, testbed.Ensue(t))
		s.editAlone(content, `log.Println("failed", err)`, `log.Printf("failed: %v", err)`)
		first := s.guesses()
		s.command(command, first[0].ID)
		return first[0].Confidence, s.guesses()[0].Confidence
	}
	if before, then := after("ensue.apply"); then <= before {
		t.Errorf("an accept took the confidence from %g to %g", before, then)
	}
	if before, then := after("ensue.dismiss"); then >= before {
		t.Errorf("a dismissal took the confidence from %g to %g", before, then)
	}
}

func TestADeductionThatIsPassedOverStaysAsItWas(t *testing.T) {
	testbed.NeedLibrary(t)
	testbed.Need(t, "gopls")
	for _, flags := range [][]string{nil, {"--without", "ranker"}} {
		s := start(t, testbed.Ensue(t), append(flags, "--", "gopls")...)
		testbed.Write(t, s.Root, map[string]string{"c.go": "package p\n\nconst one = 1\n\nconst two = 2\n\nconst six = 6\n"})
		s.rename()
		chance := func() float64 {
			answer, err := s.Suggest(s.ctx, relay.SuggestParams{})
			must(t, err)
			if i := slices.IndexFunc(answer.Suggestions, func(g relay.Suggestion) bool { return g.Source == "rename" }); i >= 0 {
				return answer.Suggestions[i].Confidence
			}
			return 0
		}
		eventually(t, "the server confirmed the place", func() bool { return chance() > 0.95 })
		other := s.path("c.go")
		must(t, s.Open(other))
		for _, value := range []string{"1", "2", "6"} {
			s.Change(other, text.Change{Span: text.Find(s.Text(other), value)[0], Text: "7" + value})
			if chance() == 0 {
				t.Fatalf("with %q the place went when %s was changed", flags, value)
			}
		}
		if got := chance(); got < 0.95 {
			t.Errorf("with %q it has only %g", flags, got)
		}
	}
}
