// Acquiring and releasing GL's objects.
#ifndef CLGL_INLINE_HANDOFF_H
#define CLGL_INLINE_HANDOFF_H

#include "inline/object.h"

void add_handoff_calls(cl_icd_dispatch *table);

#endif
