// The kernel that converts packed texels between a layout and a wider one, in either direction.
#ifndef CLGL_LAYER_CONVERT_H
#define CLGL_LAYER_CONVERT_H

#include "layer/context.h"

struct texels {
    cl_mem buffer;
    struct layout layout;
};

struct launch {
    cl_kernel kernel; // for the caller to release, also after a failure
    size_t global, local;
};

// The caller has a hold on the context, which keeps the program.
cl_int prepare_conversion(struct context *context, struct texels from, struct texels to,
                          size_t count, struct launch *launch);

#endif
