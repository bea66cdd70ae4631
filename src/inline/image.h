// Images.
#ifndef CLGL_INLINE_IMAGE_H
#define CLGL_INLINE_IMAGE_H

#include "inline/memory.h"

enum {
    MAX_TEXEL = 16,
};

// Fills in what follows from the storage's shape.
void image_describe(cl_mem image, cl_image_format format);

// What a shader must know of an image that is an argument. It reads sRGB as the stored bytes. A
// depth image may also be passed as a colour image, whose red is the depth.
cl_int image_variant(cl_mem image, const struct arg *declared, struct variant_arg *variant);

// The rows of a box of texels in host memory, from the pitches that a program gives.
cl_int image_host_rows(cl_mem image, const size_t box[3], size_t row_pitch, size_t slice_pitch,
                       struct rows *rows);
// What a program calls the slice pitch of those.
size_t image_slice_pitch(cl_mem image, struct rows rows);

// From the colour of clEnqueueFillImage.
void image_texel(cl_mem image, const void *colour, uint8_t texel[MAX_TEXEL]);

void add_image_calls(cl_icd_dispatch *table);

#endif
