#ifndef CLGL_DRIVER_GL_STAGING_H
#define CLGL_DRIVER_GL_STAGING_H

#include "driver/gl/context.h"

// A GL buffer with host memory beside it. If it is persistent, they are one and the same.
struct staging {
    GLuint name;
    uint8_t *host;
    bool persistent;
};

clgl_status clgli_staging_create(const struct gl *gl, size_t size, bool persistent,
                                 struct staging *staging);
void clgli_staging_destroy(const struct gl *gl, struct staging *staging);

// Bring a range up to date in the host memory, which blocks, or in the buffer. Neither does
// anything for a persistent one.
clgl_status clgli_staging_to_host(const struct gl *gl, const struct staging *staging, size_t offset,
                                  size_t size);
void clgli_staging_to_buffer(const struct gl *gl, const struct staging *staging, size_t offset,
                             size_t size);

#endif
