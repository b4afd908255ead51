package transport

import (
	"cmp"
	"context"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/ensue-lsp/ensue/plugins/resident"
	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/wire"
)

// ServeComposition serves c until the host lets go of it.
func ServeComposition(c sdk.Composition) {
	serve(&compositionServer{compositions: []sdk.Composition{c}})
}

// ServeBundle serves several compositions from one process, in which they share the files that the host has sent.
// To the user each is a plugin of its own. They run side by side, and if one hangs, all are restarted.
func ServeBundle(first sdk.Composition, others ...sdk.Composition) {
	serve(&compositionServer{compositions: append([]sdk.Composition{first}, others...)})
}

// ServeAdapter serves a until the host lets go of it.
func ServeAdapter(a sdk.Adapter) { serve(&adapterServer{adapter: a}) }

func serve(server wire.PluginServer) {
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: Handshake,
		Plugins:         plugin.PluginSet{Name: &glue{server: server}},
		Logger:          hclog.NewNullLogger(),
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			go leaveWithHost()
			return grpc.NewServer(append(options, serverOptions()...)...)
		},
	})
}

// leaveWithHost ends the process when its standard input does. The host holds
// the other end, which closes however the host dies.
func leaveWithHost() {
	_, _ = io.Copy(io.Discard, os.Stdin)
	if dir := os.Getenv(EnvScratch); dir != "" {
		_ = os.RemoveAll(dir)
	}
	os.Exit(0)
}

// restAfter is the pause after which a plugin gives the memory of its last call back to the system.
const restAfter = 5 * time.Second

// A rest calls a function when the plugin has had no call for restAfter, and then frees memory.
type rest struct {
	once  sync.Once
	timer *time.Timer
}

// postpone is called after each call. Only the function of the first counts.
func (r *rest) postpone(drop func()) {
	r.once.Do(func() {
		go resident.DropFilePages() // most were needed only to start
		r.timer = time.AfterFunc(restAfter, func() {
			drop()
			// The first collection only moves gRPC's buffers to the back of their pool.
			runtime.GC()
			debug.FreeOSMemory()
			resident.DropFilePages()
		})
	})
	r.timer.Reset(restAfter)
}

// survive turns a panic in a plugin's function into the error of its call.
func survive(err *error) {
	if r := recover(); r != nil {
		*err = status.Errorf(codes.Internal, "panic: %v\n%s", r, debug.Stack())
	}
}

type adapterServer struct {
	wire.UnimplementedPluginServer
	adapter sdk.Adapter
	rest    rest
}

func (s *adapterServer) Describe(context.Context, *wire.DescribeRequest) (*wire.Description, error) {
	return &wire.Description{Name: s.adapter.Name, Version: s.adapter.Version, Language: putLanguage(&s.adapter.Language)}, nil
}

func (s *adapterServer) Parse(_ context.Context, r *wire.ParseRequest) (_ *wire.Facts, err error) {
	defer survive(&err)
	defer s.rest.postpone(func() {})
	facts, err := s.adapter.Parse(r.Path, r.Text, r.ErrorsOnly)
	if err != nil {
		return nil, err
	}
	if facts != nil && r.FactsLayout == factsLayout {
		return &wire.Facts{Packed: packFacts(facts)}, nil
	}
	return putFacts(facts), nil
}

type compositionServer struct {
	wire.UnimplementedPluginServer
	compositions []sdk.Composition
	held         heldFiles
	rest         rest
}

func (s *compositionServer) Describe(context.Context, *wire.DescribeRequest) (*wire.Description, error) {
	describe := func(c sdk.Composition) *wire.Description {
		return &wire.Description{Name: c.Name, Version: c.Version, Triggers: retype[string](c.Triggers)}
	}
	description := describe(s.compositions[0])
	description.Bundled = each(s.compositions[1:], describe)
	return description, nil
}

func (s *compositionServer) Suggest(stream wire.Plugin_SuggestServer) (err error) {
	defer survive(&err)
	defer s.rest.postpone(s.held.forget)
	first, err := stream.Recv()
	if err != nil {
		return err
	}
	name := cmp.Or(first.GetPass().GetComposition(), s.compositions[0].Name)
	i := slices.IndexFunc(s.compositions, func(c sdk.Composition) bool { return c.Name == name })
	if i < 0 {
		return status.Errorf(codes.NotFound, "the plugin no longer has the composition %s: restart ensue", name)
	}
	pass := getPass(first.GetPass(), &remoteHost{stream: stream, held: &s.held})
	found, err := s.compositions[i].Run(stream.Context(), pass)
	if err != nil {
		return err
	}
	result := &wire.Result{Suggestions: each(found, putSuggestion)}
	return stream.Send(&wire.PluginMessage{Message: &wire.PluginMessage_Result{Result: result}})
}
