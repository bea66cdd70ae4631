// Maps. Each is a copy in host memory, which its unmap writes back.
#ifndef CLGL_INLINE_MAP_H
#define CLGL_INLINE_MAP_H

#include "inline/object.h"

void add_map_calls(cl_icd_dispatch *table);

#endif
