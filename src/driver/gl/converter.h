// Converting an image's texels to and from a buffer with shaders. Conditional rendering discards
// all of it, which is the caller's to find out.
#ifndef CLGL_DRIVER_GL_CONVERTER_H
#define CLGL_DRIVER_GL_CONVERTER_H

#include "driver/gl/transfer.h"

// As in texels.glsl.
enum converter_pass {
    PASS_READ,
    PASS_STORE,
    PASS_COMPARE,
    PASS_DRAW,
    PASS_PATCH,
    PASS_COUNT,
};

// It starts zeroed, and makes each of these when that is first needed.
struct converter {
    GLuint programs[PASS_COUNT];
    bool broken[PASS_COUNT];
    const void *context; // the GL context that the programs are for, where a quirk cares
    GLuint sampler;
    GLuint given;  // starts with the texels of the last read, against which a write compares
    GLuint stored; // the texels as they are stored, for an image that only a transfer can write
};

// Each of these returns NULL, or why no shader can do the work. The first two tell what is known
// of the image beforehand, and the others need the first to be NULL.
const char *clgli_converter_obstacle(const struct gl *gl, const struct image *image,
                                     struct layout layout);
const char *clgli_converter_write_obstacle(const struct gl *gl, const struct image *image);
const char *clgli_converter_read(const struct gl *gl, struct converter *converter,
                                 const struct image *image, struct layout layout, GLuint buffer);
// Writes the texels that have changed since the last read, or `all`.
const char *clgli_converter_write(const struct gl *gl, struct converter *converter,
                                  const struct image *image, struct layout layout, GLuint buffer,
                                  bool all);

void clgli_converter_close(const struct gl *gl, struct converter *converter);

#endif
