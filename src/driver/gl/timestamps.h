// GL's timestamp queries. They never touch a query target, so the application's own can be active.
#ifndef CLGL_DRIVER_GL_TIMESTAMPS_H
#define CLGL_DRIVER_GL_TIMESTAMPS_H

#include "driver/gl/context.h"

// The bits that a timestamp has, as a mask. 0 if the context has no timestamps.
uint64_t clgli_timestamp_mask(const struct gl *gl);

// False until the GPU has got there. Never waits.
bool clgli_timestamp_read(const struct gl *gl, GLuint query, uint64_t *time);

#endif
