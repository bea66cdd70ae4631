// CL images for GL's textures.
#ifndef CLGL_DRIVER_CL_IMAGE_H
#define CLGL_DRIVER_CL_IMAGE_H

#include "driver/cl/context.h"
#include "driver/format.h"

// The origin and the region of a CL call on a whole image.
#define WHOLE_IMAGE(shape)                                                                         \
    ((size_t[3]){0}), ((size_t[3]){(shape).width, (shape).height, (shape).depth})

// Checks the size against the device's limits, and picks the closest layout that it has.
clgl_status clgli_cl_plan_image(struct cl *cl, const struct shape *shape, struct layout *layout);

cl_image_desc clgli_cl_image_desc(const struct shape *shape);

// An image that only CL sees. For a buffer texture, `*backing` gets the buffer under it.
clgl_status clgli_cl_image(const struct cl *cl, const struct shape *shape, struct layout layout,
                           cl_mem *image, cl_mem *backing);

#endif
