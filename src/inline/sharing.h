// Memory objects and events that are made of GL's.
#ifndef CLGL_INLINE_SHARING_H
#define CLGL_INLINE_SHARING_H

#include "inline/object.h"

void add_sharing_calls(cl_icd_dispatch *table);

#endif
