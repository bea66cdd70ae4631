// The colour and depth formats of core OpenGL, and how much of a pattern each holds without loss.
#ifndef CLGL_BENCH_FORMATS_H
#define CLGL_BENCH_FORMATS_H

#include <stdint.h>

// What kernels and shaders read and write. Their variants are in this order.
enum texel_type {
    TEXEL_FLOAT,
    TEXEL_INT,
    TEXEL_UINT,
    TEXEL_TYPE_COUNT
};

enum {
    FORMAT_IN_CL = 1,    // cl_khr_gl_sharing shows it as it is
    FORMAT_STORABLE = 2, // a shader can write it as an image
    FORMAT_SRGB = 4,
    FORMAT_STENCIL = 8,
};

// Channel c of a texel holds `(word >> 8 * c) & top[c]`, as a share of top[c] unless it is an
// integer. The steps are wide enough to outlast the format's rounding.
struct texture_format {
    const char *name; // without "GL_"
    uint32_t gl;
    uint32_t texel_size; // in bytes, without a driver's padding
    enum texel_type type;
    unsigned traits;
    uint32_t top[4];
};

enum {
    FORMAT_RGBA8 = 0,
    FORMAT_COUNT = 70
};

extern const struct texture_format texture_formats[];

// The bits of a word that a texel keeps.
static inline uint32_t format_mask(const struct texture_format *format)
{
    return format->top[0] | format->top[1] << 8 | format->top[2] << 16 | format->top[3] << 24;
}

#endif
