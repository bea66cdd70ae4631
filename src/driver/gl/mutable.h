// Mutable storage, which an application may replace at the same size with nothing to show for it.
#ifndef CLGL_DRIVER_GL_MUTABLE_H
#define CLGL_DRIVER_GL_MUTABLE_H

#include "driver/gl/context.h"

bool clgli_is_mutable(const struct gl *gl, GLuint name, const struct shape *shape);

// For a 2D texture or a renderbuffer of GL_RGBA8, on which a probe plays the application.
// Gives it new storage, and first a name if that is 0. `mipmaps` is for a texture.
void clgli_mutable_specify(const struct gl *gl, GLuint *name, const struct shape *shape,
                           bool mipmaps);
void clgli_mutable_delete(const struct gl *gl, GLuint name, const struct shape *shape);

#endif
