// Command ensue suggests the next edit. It wraps a language server, and has commands around that.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/ensue-lsp/ensue/core/config"
	"github.com/ensue-lsp/ensue/core/phrase"
	"github.com/ensue-lsp/ensue/core/registry"
	"github.com/ensue-lsp/ensue/core/relay"
	"github.com/ensue-lsp/ensue/core/server"
	"github.com/ensue-lsp/ensue/core/session"
	"github.com/ensue-lsp/ensue/models"
	"github.com/ensue-lsp/ensue/plugins/sdk"
)

// An exit ends the program with a status, and a message unless it has none.
type exit struct {
	status int
	cause  error
}

func (e exit) Error() string { return fmt.Sprint(e.cause) }

// failed marks an error as one of the work. Any other is one of usage.
func failed(err error) error {
	if err == nil {
		return nil
	}
	return exit{1, err}
}

// settings are the flags that all commands share.
type settings struct {
	pluginDirs []string
	logFile    string
	logLevel   string
	models     models.Options
	intent     string
	config     string
	log        io.Writer // unless logFile is set
}

func (s *settings) options() (relay.Options, error) {
	level, err := zerolog.ParseLevel(s.logLevel)
	if err != nil {
		return relay.Options{}, fmt.Errorf("--log-level %q is none of debug, info, warn and error", s.logLevel)
	}
	for _, dir := range s.pluginDirs {
		if _, err := os.ReadDir(dir); err != nil {
			return relay.Options{}, fmt.Errorf("--plugin-dir: %w", err)
		}
	}
	for _, name := range s.models.Without {
		if !slices.Contains(models.Names, name) {
			return relay.Options{}, fmt.Errorf("--without %q is none of %s", name, strings.Join(models.Names, ", "))
		}
	}
	sink := s.log
	if s.logFile != "" {
		if sink, err = os.OpenFile(s.logFile, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err != nil {
			return relay.Options{}, fmt.Errorf("--log-file: %w", err)
		}
	}
	var lost sync.Once
	zerolog.ErrorHandler = func(err error) {
		lost.Do(func() {
			fmt.Fprintln(os.Stderr, "ensue: the log cannot be written, and ensue goes on without it:", err)
		})
	}
	log := zerolog.New(zerolog.ConsoleWriter{Out: sink, NoColor: true, TimeFormat: time.TimeOnly}).Level(level).With().Timestamp().Logger()
	load := sync.OnceValue(func() models.Set {
		set, err := models.Load(s.models)
		if err != nil {
			log.Warn().Err(err).Msg("the models are off, and suggestions come from rules alone")
		}
		return set
	})
	if _, err := os.Stat(s.config); s.config != "" && err != nil {
		return relay.Options{}, fmt.Errorf("--config: %w", err)
	}
	chosen, problems := config.User(cmp.Or(s.config, config.UserFile()))
	for _, problem := range problems {
		log.Warn().Msg(phrase.Printable(problem.Error()))
	}
	return relay.Options{
		Log: log, PluginDirs: append(s.pluginDirs, registry.DefaultDirs()...), Models: load, Intent: s.intent, Settings: chosen, Problems: problems,
	}, nil
}

// gcPercent trades little time for much memory, since most of the heap is text and holds no pointers.
const gcPercent = 40

func main() {
	debug.SetGCPercent(gcPercent)
	s := settings{log: os.Stderr}
	var settle time.Duration
	root := &cobra.Command{
		Use:   "ensue [flags] -- SERVER [ARGS]",
		Short: "Suggest the next edit, anywhere in the project, in any editor",
		Long: `ensue suggests the next edit, anywhere in the project, in any editor.

In your editor's settings, put "ensue --" before the command of your language
server. With no server, ensue is one itself, and works from syntax alone.`,
		Example: "  ensue -- gopls\n  ensue -- pyright-langserver --stdio\n  ensue check",
		Version: sdk.Version, SilenceErrors: true, SilenceUsage: true, DisableFlagsInUseLine: true,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 && cmd.ArgsLenAtDash() != 0 {
				return fmt.Errorf("%q is no command. To wrap a language server, write: ensue -- %s", args[0], strings.Join(args, " "))
			}
			if len(args) == 0 && cmd.ArgsLenAtDash() == 0 {
				return errors.New("the command of a language server must follow --")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && !cmd.Flags().Changed("stdio") && term.IsTerminal(int(os.Stdin.Fd())) {
				return cmd.Help()
			}
			options, err := s.options()
			if err != nil {
				return err
			}
			if settle <= 0 {
				return errors.New("--settle must be longer than zero")
			}
			if cmd.Flags().Changed("settle") {
				options.Settings.Settle = settle
			}
			return exit{status: serve(args, options)}
		},
	}
	root.Flags().Bool("stdio", false, "speak LSP on standard input and output, even on a terminal")
	root.Flags().DurationVar(&settle, "settle", session.DefaultSettle, "the pause after which an edit counts as made")
	root.Flags().StringVar(&s.intent, "intent", "", "say in `words` what you are doing, as in a commit message")
	shared := root.PersistentFlags()
	shared.StringArrayVar(&s.pluginDirs, "plugin-dir", nil, "look for plugins in this `folder` first")
	shared.StringVar(&s.config, "config", "", "read your settings from this `file` instead of ensue/config.toml in your configuration folder")
	shared.StringVar(&s.logFile, "log-file", "", "append the log to this `file` instead of standard error")
	shared.StringVar(&s.logLevel, "log-level", "warn", "debug, info, warn or error")
	shared.StringVar(&s.models.Dir, "models", "", "use the ONNX files in this `folder` instead of the models that are built in")
	shared.StringSliceVar(&s.models.Without, "without", nil, "leave out these `models`: "+strings.Join(models.Names, ", "))
	root.AddCommand(checkCommand(&s), replayCommand(&s), rewriteCommand(&s), labelCommand(&s))
	root.AddCommand(initCommand(&s), shimCommand(), doctorCommand(&s), pluginsCommand(&s))

	cmd, err := root.ExecuteC()
	if err == nil {
		return
	}
	end := exit{2, fmt.Errorf("%w\nSee %s --help", err, cmd.CommandPath())}
	if errors.As(err, &end); end.cause != nil {
		fmt.Fprintln(os.Stderr, "ensue:", phrase.Lines(end.cause.Error()))
	}
	os.Exit(end.status)
}

func serve(command []string, options relay.Options) int {
	// Taken now, since the registry points os.Stdin elsewhere before it starts a plugin.
	in := os.Stdin
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	var s *server.Server
	if len(command) > 0 {
		s = server.Start(exec.Command(command[0], command[1:]...), os.Stderr)
	} else {
		s = server.StandIn()
	}
	go func() {
		for received := range signals {
			if received != syscall.SIGPIPE { // an editor that is gone shows as the end of its stream
				s.Signal(received)
			}
		}
	}()
	return relay.Run(in, os.Stdout, s, options)
}
