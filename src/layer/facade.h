// An image that the program sees in the specification's format, while the driver holds it in
// another: a wider one that the device has, or a plain one for sRGB and depth.
#ifndef CLGL_LAYER_FACADE_H
#define CLGL_LAYER_FACADE_H

#include "layer/context.h"

struct map {
    struct map *next;
    void *pointer;
    cl_mem buffer; // has the texels in the program's format
    size_t origin[3], region[3];
    bool writes;
};

struct facade {
    struct context *context;
    cl_image_format format; // the program's
    struct layout shown, stored;
    cl_mem_object_type type;
    size_t size[3];   // as a region counts
    struct map *maps; // under the registry's lock
};

// Gives NULL for an object that needs none.
cl_int facade_of_object(struct context *context, const clgl_object *object, struct facade **facade);
void facade_free(struct facade *facade); // NULL is ignored

// The layout of a format's texels in memory. False if it is none of the library's.
bool layout_of_format(cl_image_format format, struct layout *layout);

// The bytes from one layer or slice of a packed region to the next; 0 if the image has none.
size_t facade_slice_pitch(const struct facade *facade, const size_t *region);

static inline size_t texels_in(const size_t *region)
{
    return region[0] * region[1] * region[2];
}

// After hook_memory and hook_transfers.
void hook_facades(cl_icd_dispatch *table);

#endif
