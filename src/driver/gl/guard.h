// Keeps the application's GL state across a CL call that shares an object, for the quirk
// disturbs_gl_state. That driver binds the object, and takes any pending error.
#ifndef CLGL_DRIVER_GL_GUARD_H
#define CLGL_DRIVER_GL_GUARD_H

#include "driver/gl/context.h"

struct guard {
    GLenum target, error;
    GLuint binding;
};

struct guard clgli_guard_begin(const struct gl *gl, const struct shape *shape);
void clgli_guard_end(const struct gl *gl, struct guard guard);

#endif
