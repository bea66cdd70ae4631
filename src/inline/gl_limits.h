// What a GL driver allows a kernel.
#ifndef CLGL_INLINE_GL_LIMITS_H
#define CLGL_INLINE_GL_LIMITS_H

#include "driver/gl/context.h"
#include "program/shader.h"

struct limits {
    char renderer[256];
    struct shader_target target; // without what only a probe can tell
    size_t group_items, group_size[3], group_count[3];
    size_t local_bytes, buffer_bytes, memory_bytes;
    size_t alignment; // of a sub-buffer, in bytes
    size_t image_side, image_3d_side, image_layers, buffer_texels;
};

// Whether a GL_VERSION text is that of desktop GL 4.3 or later.
bool is_recent_gl(const char *version);

// Of the current context. Fails, with a cause, if the device cannot run there.
clgl_status limits_read(const struct gl *gl, struct limits *limits);

// Those that the device reports: the current GL context's when first asked, or else a windowless
// one's. NULL, with a cause, if there is neither.
const struct limits *device_limits(void);

#endif
