// What lies below the layer: the next one, or the loader's way to the drivers. A call of the
// loader's own functions would come back here.
#ifndef CLGL_LAYER_NEXT_H
#define CLGL_LAYER_NEXT_H

#include "base/log.h"
#include "driver/cl/info.h"
#include "icd/reply.h"

#include <CL/cl_icd.h>

extern cl_icd_dispatch next;
extern struct cl_api next_api; // the same functions, as the library takes them

#define LAYER_LOG(...) clgli_log("clgl layer", __VA_ARGS__)

#endif
