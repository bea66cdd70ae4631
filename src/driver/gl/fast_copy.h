// Copying buffers by shader. For 64 MiB on an H100, that takes 50 us and glCopyBufferSubData 750.
#ifndef CLGL_DRIVER_GL_FAST_COPY_H
#define CLGL_DRIVER_GL_FAST_COPY_H

#include "driver/gl/compute.h"

// Copies ranges with a shader where that is safe and pays, saving the state once for all.
struct fast_copy {
    GLuint program;
    bool broken;
    enum {
        FAST_COPY_IDLE,
        FAST_COPY_RUNNING,
        FAST_COPY_REFUSED,
    } phase;
    struct compute_state saved;
};

// Whether a large range would go by shader now.
bool clgli_fast_copy_is_allowed(const struct gl *gl, const struct fast_copy *copy);

// The range has the same offset in both buffers. A run of these ends with clgli_fast_copy_end.
void clgli_fast_copy(const struct gl *gl, struct fast_copy *copy, GLuint from, GLuint to,
                     size_t offset, size_t size);
void clgli_fast_copy_end(const struct gl *gl, struct fast_copy *copy);

#endif
