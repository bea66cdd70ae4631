// Samplers. A kernel's shader does the sampling, so they have no GL object.
#ifndef CLGL_INLINE_SAMPLER_H
#define CLGL_INLINE_SAMPLER_H

#include "inline/object.h"

struct _cl_sampler {
    struct object object;
    cl_context context;
    cl_bool normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
    cl_sampler_properties given[7];
    size_t given_size;
};

// As a kernel would spell it, with CLK_NORMALIZED_COORDS_TRUE and so on.
uint16_t sampler_bits(cl_sampler sampler);

void add_sampler_calls(cl_icd_dispatch *table);

#endif
