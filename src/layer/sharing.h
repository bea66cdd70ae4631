// The clCreateFromGL calls, and the queries on what they made.
#ifndef CLGL_LAYER_SHARING_H
#define CLGL_LAYER_SHARING_H

#include "layer/next.h"

void hook_sharing(cl_icd_dispatch *table);

#endif
