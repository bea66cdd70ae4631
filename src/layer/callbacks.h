// Knows when a thread is in one of the program's callbacks. The driver's work may stand still until
// that returns, so the layer must not wait for any.
#ifndef CLGL_LAYER_CALLBACKS_H
#define CLGL_LAYER_CALLBACKS_H

#include "layer/next.h"

// False in a callback, and on a GL thread.
bool may_block(void);

void hook_callbacks(cl_icd_dispatch *table);

#endif
