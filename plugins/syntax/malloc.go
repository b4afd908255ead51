package syntax

/*
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
// Go calls tree-sitter from any of its threads. With an arena for each, all would keep the memory of a large tree.
__attribute__((constructor)) static void share_arena(void) { mallopt(M_ARENA_MAX, 1); }
static void trim(void) { malloc_trim(0); }
#else
static void trim(void) {}
#endif
*/
import "C"

import "time"

// trimAfter is the time without a parse after which the memory of closed trees goes back to the system.
const trimAfter = 4 * time.Second

// trimTimer is reset by each parse. glibc would otherwise keep all that lies below a tree which is still open.
var trimTimer = time.AfterFunc(trimAfter, func() { C.trim() })
