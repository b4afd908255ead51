// Package transport carries the SDK over go-plugin and gRPC. A plugin's main
// calls [ServeComposition] or [ServeAdapter]; the host talks through a [Client].
package transport

import (
	"context"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/ensue-lsp/ensue/plugins/wire"
)

// Handshake is how the host and a plugin recognise each other. The protocol
// grows only by addition, so its version stays.
var Handshake = plugin.HandshakeConfig{
	ProtocolVersion:  1,
	MagicCookieKey:   "ENSUE_PLUGIN",
	MagicCookieValue: "what-comes-next",
}

// Name is the key of the one service in a plugin's set.
const Name = "ensue"

// EnvScratch names the folder that the host made for a plugin's socket. A plugin that outlives its host removes it.
const EnvScratch = "ENSUE_PLUGIN_SCRATCH"

// MaxMessage is the size in bytes of the largest message in either direction.
const MaxMessage = 64 << 20

// Set returns the plugin set that the host dispenses a *[Client] from.
func Set() plugin.PluginSet { return plugin.PluginSet{Name: &glue{}} }

type glue struct {
	plugin.NetRPCUnsupportedPlugin
	server wire.PluginServer
}

func (g *glue) GRPCServer(_ *plugin.GRPCBroker, s *grpc.Server) error {
	wire.RegisterPluginServer(s, g.server)
	return nil
}

func (*glue) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return &Client{wire.NewPluginClient(conn)}, nil
}
