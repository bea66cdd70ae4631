// The calls of features that the device lacks, each with the specification's error for that.
#ifndef CLGL_INLINE_UNSUPPORTED_H
#define CLGL_INLINE_UNSUPPORTED_H

#include "inline/object.h"

void add_unsupported_calls(cl_icd_dispatch *table);

#endif
