// Images on the host, by the rules of OpenCL 1.2, section 8.
#ifndef COMPILER_IMAGE_MODEL_H
#define COMPILER_IMAGE_MODEL_H

#include "types.h"

#include <CL/cl.h>

struct channel_order {
    cl_channel_order order;
    const char *name;
    const char *stored; // which of a colour's channels are in a texel
    const char *read; // for each channel of a colour: its place in a texel, or _ for 0, or ! for 1
};

struct channel_type {
    cl_channel_type type;
    const char *name;
    enum type stored; // USHORT for a half
    enum type colour;
};

struct image_model {
    const struct channel_order *order;
    const struct channel_type *type;
    size_t size[3];
    unsigned axes; // the coordinates that are filtered; any that follows is the layer
    const void *texels;
};

struct sampler_model {
    cl_bool normalised;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
};

// What a kernel reads from a channel, counted from the image's first.
double stored_value(const struct image_model *image, size_t index);

// What a channel holds after `value` is written, and how far from that a device may be.
double written_value(const struct channel_type *type, double value, double *tolerance);

// Channel 0 to 3 of the colour at a place.
double sampled_value(const struct image_model *image, struct sampler_model sampler,
                     const float at[3], unsigned channel);

#endif
