package onnx

/*
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
// Go calls the runtime from any of its threads. With an arena for each, all would keep the memory of a batch.
__attribute__((constructor)) static void share_arena(void) { mallopt(M_ARENA_MAX, 1); }
static void trim(void) { malloc_trim(0); }
#else
static void trim(void) {}
#endif
*/
import "C"

import (
	"runtime/debug"

	"github.com/ensue-lsp/ensue/plugins/resident"
)

// Release gives unused memory back to the system: Go's, that which ONNX Runtime has freed and glibc would keep, and
// the pages of the program's files.
func Release() {
	debug.FreeOSMemory()
	C.trim()
	resident.DropFilePages()
}
