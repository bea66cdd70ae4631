// Reads, writes, fills, copies and maps of an image that has a facade. Each is a chain of commands
// on the program's queue, through a buffer in the program's format, so the host waits for nothing.
#ifndef CLGL_LAYER_TRANSFERS_H
#define CLGL_LAYER_TRANSFERS_H

#include "layer/next.h"

// After hook_commands, whose hooks note each command of a chain.
void hook_transfers(cl_icd_dispatch *table);

#endif
