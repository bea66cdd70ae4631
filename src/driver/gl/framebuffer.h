// Reaching renderbuffers, and some textures, through a framebuffer. Contexts do not share
// framebuffers, so each lasts for one call.
#ifndef CLGL_DRIVER_GL_FRAMEBUFFER_H
#define CLGL_DRIVER_GL_FRAMEBUFFER_H

#include "driver/gl/pixels.h"

struct attachment {
    GLuint framebuffer, read_before, draw_before;
};

// Binds a new framebuffer for reading and drawing, with the image's first layer.
struct attachment clgli_framebuffer_attach(const struct gl *gl, GLuint name,
                                           const struct shape *shape);
void clgli_framebuffer_attach_layer(const struct gl *gl, GLuint name, const struct shape *shape,
                                    uint32_t layer);
void clgli_framebuffer_detach(const struct gl *gl, const struct attachment *attachment);

// Whether the image can be attached, and so read and drawn to.
bool clgli_framebuffer_accepts(const struct gl *gl, GLuint name, const struct shape *shape);
void clgli_framebuffer_read(const struct gl *gl, GLuint name, const struct shape *shape,
                            struct pixels pixels, void *data);
// Between 2D images of one format and size.
void clgli_framebuffer_blit(const struct gl *gl, GLuint from, const struct shape *from_shape,
                            GLuint to, const struct shape *to_shape);

// The height of what is attached at a time.
static inline uint32_t layer_rows(const struct shape *shape)
{
    return shape->target == GL_TEXTURE_1D_ARRAY ? 1 : shape->height;
}

static inline uint32_t layer_count(const struct shape *shape)
{
    return shape->target == GL_TEXTURE_1D_ARRAY ? shape->height : shape->depth;
}

#endif
