// Asking GL what an application's object is.
#ifndef CLGL_DRIVER_GL_DESCRIBE_H
#define CLGL_DRIVER_GL_DESCRIBE_H

#include "driver/gl/context.h"

// Fills in a shape whose kind, target and level are set, or says why it cannot be shared.
clgl_status clgli_describe(const struct gl *gl, GLuint name, struct shape *shape);
// For what cannot take such an image. Gives CLGL_ERROR_UNSUPPORTED_FORMAT.
clgl_status clgli_refuse_multisample(clgl_kind kind, GLuint name);

// For a target that can have them.
bool clgli_texture_has_mipmaps(const struct gl *gl, GLuint name, const struct shape *shape);
// Whether the image is all of its storage: there is no other level, and it is no view of a part.
bool clgli_texture_is_whole(const struct gl *gl, GLuint name, const struct shape *shape);
// Whether a wrapped texture is known to lack levels that its filter needs.
bool clgli_texture_lacks_levels(const struct gl *gl, GLuint name, const struct shape *shape);

#endif
