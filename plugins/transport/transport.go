// Package transport carries the SDK over go-plugin and gRPC. A plugin's main
// calls [ServeComposition] or [ServeAdapter]; the host talks through a [Client].
package transport

import (
	"context"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/experimental"
	"google.golang.org/grpc/mem"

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

// window is how many bytes may be under way. With its default of 64 KB, gRPC would wake the other process several
// times for each file, and again to measure the bandwidth.
const window = 16 << 20

// DialOptions are those with which a host connects to a plugin.
func DialOptions() []grpc.DialOption {
	return []grpc.DialOption{
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(MaxMessage)),
		grpc.WithStaticStreamWindowSize(window),
		grpc.WithStaticConnWindowSize(window),
	}
}

func serverOptions() []grpc.ServerOption {
	return []grpc.ServerOption{
		grpc.MaxRecvMsgSize(MaxMessage),
		grpc.StaticStreamWindowSize(window),
		grpc.StaticConnWindowSize(window),
	}
}

// gRPC's own pool has no size between 32 KB and 1 MB, so it would clear a megabyte for each file of usual size.
func init() {
	if pool, err := mem.NewBinaryTieredBufferPool(8, 12, 14, 15, 16, 17, 18, 19, 20); err == nil {
		experimental.SetDefaultBufferPool(pool)
	}
}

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
