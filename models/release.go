package models

/*
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
static void trim(void) { malloc_trim(0); }
#else
static void trim(void) {}
#endif
*/
import "C"

import "runtime/debug"

// Release gives unused memory back to the system: Go's, and that which ONNX Runtime has freed and glibc would keep.
func Release() {
	debug.FreeOSMemory()
	C.trim()
}
