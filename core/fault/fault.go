// Package fault keeps a panic in ensue's own work from reaching the editor's
// connection to its server.
package fault

import (
	"fmt"
	"runtime/debug"
	"testing"

	"github.com/rs/zerolog"
)

// Contain, when deferred, logs a panic and ends it. In a test binary the panic goes on, so that the test fails.
func Contain(log zerolog.Logger, doing string) {
	if r := recover(); r != nil {
		if testing.Testing() {
			panic(r)
		}
		log.Error().Str("panic", fmt.Sprint(r)).Bytes("stack", debug.Stack()).Msg("ensue met a bug while " + doing)
	}
}
