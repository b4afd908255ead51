package server

import (
	"bufio"
	"io"
	"testing"

	"github.com/ensue-lsp/ensue/core/jsonrpc"
)

func TestTheStandInKeepsTheProtocolsOrder(t *testing.T) {
	s := StandIn()
	replies := bufio.NewReader(s.Out)
	for _, c := range []struct {
		method string
		code   int64
	}{{"x", jsonrpc.NotInitialized}, {"initialize", 0}, {"x", jsonrpc.MethodNotFound}, {"shutdown", 0}, {"x", jsonrpc.InvalidRequest}} {
		_, _ = io.WriteString(s.In, jsonrpc.Frame(jsonrpc.Request("1", c.method, nil).Body))
		if m, err := jsonrpc.Read(replies); err != nil || m.Get("error.code").Int() != c.code {
			t.Errorf("%s gave %s, %v", c.method, m.Body, err)
		}
	}
	_ = s.In.Close()
}
