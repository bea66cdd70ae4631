// The calls by which a program learns that commands have ended. After a release, any GL context
// may then use the objects.
#ifndef CLGL_LAYER_WAITS_H
#define CLGL_LAYER_WAITS_H

#include "layer/next.h"

void hook_waits(cl_icd_dispatch *table);

#endif
