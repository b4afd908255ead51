package bench

import (
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"github.com/ensue-lsp/ensue/core/relay"
	"github.com/ensue-lsp/ensue/core/replay"
	"github.com/ensue-lsp/ensue/core/suggest"
	"github.com/ensue-lsp/ensue/core/testbed"
	"github.com/ensue-lsp/ensue/models"
	"github.com/ensue-lsp/ensue/models/onnx"
)

// BenchmarkStages replays every tenth tuning commit, and gives each stage's share of the time of all stages.
// The compositions and the locator run side by side, so that sum is longer than a suggestion takes.
func BenchmarkStages(b *testing.B) {
	clones := os.Getenv("CLONES")
	if clones == "" {
		b.Skip("CLONES must name the folder with the clones of the tuning repositories")
	}
	b.Setenv(onnx.LibraryVariable, testbed.NeedLibrary(b))
	set, err := models.Load(models.Options{})
	must(b, err)
	table := filepath.Join(testbed.Root(), "testdata", "commits", "dev.tsv")
	commits, err := replay.ReadList(b.Context(), table, "", clones)
	must(b, err)

	var mu sync.Mutex
	var runs int
	var total time.Duration
	byStage := map[string]time.Duration{}
	options := relay.Options{
		Log:        zerolog.Nop(),
		PluginDirs: []string{filepath.Dir(testbed.Ensue(b))},
		Models:     func() models.Set { return set },
		Trace: func(trace suggest.Trace) {
			mu.Lock()
			defer mu.Unlock()
			runs++
			for _, stage := range trace.Stages {
				byStage[stage.Name] += stage.Duration
				total += stage.Duration
			}
		},
	}
	for i := 0; i < len(commits); i += 10 {
		result := replay.Run(b.Context(), commits[i], replay.Live, replay.Options{Relay: options, MaxHunks: 40})
		if result.Failure != "" {
			b.Fatal(result.Failure)
		}
	}
	b.ReportMetric(float64(total.Milliseconds())/float64(runs), "ms/run")
	for name, spent := range byStage {
		b.ReportMetric(100*spent.Seconds()/total.Seconds(), name+"-%")
	}
}
