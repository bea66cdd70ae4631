// Binding textures, and making the library's own.
#ifndef CLGL_DRIVER_GL_TEXTURE_H
#define CLGL_DRIVER_GL_TEXTURE_H

#include "driver/gl/context.h"

#define TEXTURE_TARGETS 11
extern const struct texture_target {
    const char *name;
    GLenum target, binding;
} clgli_texture_targets[TEXTURE_TARGETS];

// Binds for a moment, and returns what to bind afterwards. Both take a cube face for its cube map.
GLuint clgli_texture_bind(const struct gl *gl, GLenum target, GLuint name);
GLenum clgli_texture_object_target(GLenum target);
// The glGet name of a texture target's binding; 0 if this context has no such target.
GLenum clgli_texture_binding(const struct gl *gl, GLenum target);

// Fails unless the current context can make textures of it.
clgl_status clgli_texture_check_format(const struct gl *gl, const struct format *format);

// A 2D, 3D or 2D array texture of one level, in `memory` if that is not 0. Its contents are
// undefined.
clgl_status clgli_texture_create(const struct gl *gl, const struct shape *shape, GLuint memory,
                                 GLuint *name);
// Gives such a texture, in no `memory`, so many levels in all. `mipmaps` sets a filter that uses
// them; it is for a single level too, if a resize can add more.
clgl_status clgli_texture_add_levels(const struct gl *gl, GLuint name, const struct shape *shape,
                                     uint32_t count, bool mipmaps);
void clgli_texture_delete(const struct gl *gl, GLuint *name);
void clgli_texture_copy_sampling(const struct gl *gl, GLenum target, GLuint from, GLuint to);

#endif
