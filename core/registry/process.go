package registry

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"

	"github.com/ensue-lsp/ensue/plugins/sdk"
	"github.com/ensue-lsp/ensue/plugins/transport"
)

const startLimit = 5 * time.Second

// authenticates says that host and plugin prove to each other who they are. On Windows they speak over a loopback
// port, which any user of the machine can reach. Elsewhere the socket lies in a private folder.
var authenticates = runtime.GOOS == "windows"

// lifeline is the writing end of the pipe that every plugin has as its standard
// input. Nothing is written: the system closes it when the host ends, however it ends.
var lifeline *os.File

// cutStdin keeps the editor's stream from the plugins, to which go-plugin hands
// os.Stdin. Whoever reads the real input must have taken it before.
var cutStdin = sync.OnceValue(func() error {
	reader, writer, err := os.Pipe()
	if err == nil {
		os.Stdin, lifeline = reader, writer
	}
	return err
})

// A process is a running plugin.
type process struct {
	client  *transport.Client
	cmd     *exec.Cmd
	handle  *plugin.Client
	scratch string
}

func start(path string) (*process, error) {
	if err := cutStdin(); err != nil || lifeline == nil {
		return nil, fmt.Errorf("make a pipe for plugins: %w", err)
	}
	scratch, err := os.MkdirTemp(socketHome(), "ensue-")
	if err != nil {
		return nil, err
	}
	p := &process{cmd: exec.Command(path), scratch: scratch}
	// A plugin gets neither the user's environment, which may hold keys, nor the project as its folder.
	p.cmd.Dir = scratch
	p.cmd.Env = []string{plugin.EnvUnixSocketDir + "=" + scratch, transport.EnvScratch + "=" + scratch, "PATH=" + os.Getenv("PATH")}
	p.handle = plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig:  transport.Handshake,
		Plugins:          transport.Set(),
		Cmd:              p.cmd,
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		StartTimeout:     startLimit,
		SkipHostEnv:      true,
		AutoMTLS:         authenticates,
		Logger:           hclog.NewNullLogger(),
		GRPCDialOptions:  transport.DialOptions(),
	})
	protocol, err := p.handle.Client()
	if err == nil {
		var dispensed any
		if dispensed, err = protocol.Dispense(transport.Name); err == nil {
			p.client = dispensed.(*transport.Client)
			return p, nil
		}
	}
	p.kill()
	return nil, explain(err)
}

// socketHome leaves room for the names of a folder and a socket: a socket's path has 104 bytes at most.
func socketHome() string {
	if dir := os.TempDir(); len(dir) <= 64 || runtime.GOOS == "windows" {
		return dir
	}
	return "/tmp"
}

var otherVersion = regexp.MustCompile(`Plugin version: (\d+)`)

// explain puts go-plugin's complaints about a handshake in a user's words.
func explain(err error) error {
	if theirs := otherVersion.FindStringSubmatch(err.Error()); theirs != nil {
		return fmt.Errorf("it speaks version %s of the plugin protocol, and ensue %s speaks version %d: build it with the SDK of this ensue, or update ensue",
			theirs[1], sdk.Version, transport.Handshake.ProtocolVersion)
	}
	first, _, _ := strings.Cut(err.Error(), "\n")
	return fmt.Errorf("it does not start as a plugin (%s): build it again, or remove it", strings.TrimRight(first, ": "))
}

// kill ends the process at once: a plugin has nothing to save, and one that hangs would not leave.
func (p *process) kill() {
	if p.cmd.Process != nil {
		_ = p.cmd.Process.Kill()
	}
	p.handle.Kill()
	_ = os.RemoveAll(p.scratch)
}
