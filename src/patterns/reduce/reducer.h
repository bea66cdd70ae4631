// A reduction takes two passes of one program: many groups each leave a partial result, and one
// group reduces those.
#ifndef CLGL_PATTERNS_REDUCE_REDUCER_H
#define CLGL_PATTERNS_REDUCE_REDUCER_H

#include "api/object.h"

enum {
    REDUCE_OPS = CLGL_REDUCE_SUM + 1,
    SCALARS = CLGL_SCALAR_UINT + 1,
    SCALAR_SIZE = 4,
    MAX_PARTIALS = 4096,
    VALUES_PER_STEP = 16, // what an invocation has in flight: four vectors of four
};

// Programs are built when first used. Two queues or contexts may reduce at the same time, so the
// partial results get a new buffer whenever the stream changes.
struct reducer {
    struct resource resource;
    struct {
        cl_kernel kernel;
        size_t group_size;
    } kernels[REDUCE_OPS][SCALARS];
    cl_kernel channel_kernels[IMAGE_TYPE_COUNT][SCALARS];
    cl_mem cl_partials;
    cl_mem values; // of an image's channel
    size_t value_capacity;
    cl_command_queue queue;

    GLuint programs[REDUCE_OPS][SCALARS];
    GLuint gl_partials;
    void *context;
    struct compute_state saved;
};

// How many groups to spread `count` values over, up to `most`.
static inline size_t reduce_groups(size_t count, size_t group_size, size_t most)
{
    const size_t least_per_group = max_size(group_size * VALUES_PER_STEP, 1024);
    return max_size(min_size(divide_up(count, least_per_group), most), 1);
}

#endif
