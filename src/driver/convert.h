// Converting texels on the host, for the few cases that GL's own transfers cannot.
#ifndef CLGL_DRIVER_CONVERT_H
#define CLGL_DRIVER_CONVERT_H

#include "driver/format.h"

// Channels that the source lacks become 0, and alpha 1.
void clgli_convert(const void *source, struct layout from, void *target, struct layout to,
                   size_t count);

// In place, between GL_UNSIGNED_INT_2_10_10_10_REV and four UNORM16, or from four UINT16.
void clgli_unpack_rgb10_a2(void *texels, size_t count);
void clgli_pack_rgb10_a2(void *texels, enum component from, size_t count);

// In place, to floats, from GL_FLOAT_32_UNSIGNED_INT_24_8_REV or a GL_UNSIGNED_INT's upper 24 bits.
void clgli_unpack_depth(void *texels, GLenum type, size_t count);

// Replaces the depth in texels of GL_DEPTH_STENCIL, keeping the stencil.
void clgli_merge_depth(const void *source, struct layout from, void *target, GLenum packed_type,
                       size_t count);

#endif
