// Reaching renderbuffers, and some textures, through a framebuffer. Contexts do not share
// framebuffers, so each lasts for one call.
#ifndef CLGL_DRIVER_GL_FRAMEBUFFER_H
#define CLGL_DRIVER_GL_FRAMEBUFFER_H

#include "driver/gl/context.h"

// Whether the image can be attached, and so read. The texels of an array must be read as 4 bytes.
bool clgli_framebuffer_accepts(const struct gl *gl, GLuint name, const struct shape *shape);
void clgli_framebuffer_read(const struct gl *gl, GLuint name, const struct shape *shape,
                            GLenum format, GLenum type, void *pixels);
// Fills the image from a 2D texture of the same format and size.
void clgli_framebuffer_blit(const struct gl *gl, GLuint name, const struct shape *shape,
                            GLuint texture);

#endif
