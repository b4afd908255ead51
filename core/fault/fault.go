// Package fault keeps a panic in ensue's own work from reaching the editor's
// connection to its server.
package fault

import (
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/rs/zerolog"
	"golang.org/x/sync/errgroup"
)

// OnPanic, unless nil, gets each panic before it is contained. It must be set before any work begins.
var OnPanic func(value any)

// reported holds what has been logged. A bug may come back with each keystroke.
var reported sync.Map

// Contain, when deferred, logs a panic and ends it.
func Contain(log zerolog.Logger, doing string) {
	r := recover()
	if r == nil {
		return
	}
	if OnPanic != nil {
		OnPanic(r)
	}
	if _, known := reported.LoadOrStore(doing, true); !known {
		log.Error().Str("panic", fmt.Sprint(r)).Bytes("stack", debug.Stack()).Msg("ensue met a bug while " + doing)
	}
}

// Each calls do for 0 to n-1, so many at a time. A panic reaches the caller, who can contain it.
func Each(n, atOnce int, do func(i int)) {
	var jobs errgroup.Group
	var failure atomic.Pointer[string]
	jobs.SetLimit(atOnce)
	for i := range n {
		jobs.Go(func() error {
			defer func() {
				if r := recover(); r != nil {
					failure.Store(new(fmt.Sprintf("%v\n%s", r, debug.Stack())))
				}
			}()
			do(i)
			return nil
		})
	}
	if _ = jobs.Wait(); failure.Load() != nil {
		panic(*failure.Load())
	}
}
