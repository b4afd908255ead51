package testbed

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ensue-lsp/ensue/core/jsonrpc"
)

const echoName = "echo-server"

// Self returns a path under which the test's own program runs with another name.
func Self(t testing.TB, name string) string {
	t.Helper()
	link := filepath.Join(t.TempDir(), name)
	program, err := os.Executable()
	if err == nil {
		err = os.Symlink(program, link)
	}
	if err != nil {
		t.Fatal(err)
	}
	return link
}

// Echo returns a server that takes no time. It answers the request "bulk" with 10 MB, and any other with its params.
func Echo(t testing.TB) string { return Self(t, echoName) }

func echo() {
	item := `{"label":"candidate","detail":"` + strings.Repeat("x", 66) + `"},`
	bulk := "[" + strings.Repeat(item, 100_000) + "{}]"
	jsonrpc.Each(os.Stdin, func(m jsonrpc.Message) {
		result := m.Get("params").Raw
		switch {
		case m.Method == "exit":
			os.Exit(0)
		case !m.IsRequest():
			return
		case m.Method == "initialize":
			result = `{"capabilities":{"textDocumentSync":2}}`
		case m.Method == "bulk":
			result = bulk
		case result == "":
			result = "null"
		}
		_, _ = io.WriteString(os.Stdout, jsonrpc.Frame(`{"jsonrpc":"2.0","id":`+m.ID+`,"result":`+result+`}`))
	})
	os.Exit(0)
}
