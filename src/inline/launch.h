// The calls that launch a kernel.
#ifndef CLGL_INLINE_LAUNCH_H
#define CLGL_INLINE_LAUNCH_H

#include "inline/object.h"

void add_launch_calls(cl_icd_dispatch *table);

#endif
