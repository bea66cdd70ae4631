// The state that changes what a transfer of texels reads or writes.
#ifndef CLGL_DRIVER_GL_PIXEL_STORE_H
#define CLGL_DRIVER_GL_PIXEL_STORE_H

#include "driver/gl/context.h"

enum {
    PIXEL_STORE_SETTINGS = 9,
    PIXEL_TRANSFER_SETTINGS = 14,
};

struct pixel_store {
    bool packing;
    bool compatibility;
    GLuint buffer;
    GLint settings[PIXEL_STORE_SETTINGS];
    GLfloat transfer[PIXEL_TRANSFER_SETTINGS];
};

// Sets up for tightly packed, unchanged texels in `buffer`, or in host memory for 0.
void clgli_pixel_store_begin(const struct gl *gl, bool packing, GLuint buffer,
                             struct pixel_store *saved);
void clgli_pixel_store_end(const struct gl *gl, const struct pixel_store *saved);

#endif
