// Desktop GL adds, drops and unpacks channels as it transfers. The host converts what is left:
// wider channels, buffer textures, depth in four channels, depth beside stencil, and much of ES.
#ifndef CLGL_DRIVER_GL_TEXELS_H
#define CLGL_DRIVER_GL_TEXELS_H

#include "driver/gl/context.h"

// Moves an image's texels to and from a buffer that holds them tightly in some layout.
struct texels {
    GLuint name;
    struct shape shape;
    struct layout layout;
    GLuint shadow;    // a renderbuffer is written through this texture
    uint8_t *scratch; // only where GL cannot convert: the buffer's texels, then GL's
};

clgl_status clgli_texels_open(const struct gl *gl, GLuint name, const struct shape *shape,
                              struct layout layout, struct texels *texels);
void clgli_texels_close(const struct gl *gl, struct texels *texels);

clgl_status clgli_texels_to_buffer(const struct gl *gl, const struct texels *texels, GLuint buffer);
// May change the buffer.
clgl_status clgli_texels_from_buffer(const struct gl *gl, const struct texels *texels,
                                     GLuint buffer);

// The same for host memory, for created textures. Downloading blocks.
clgl_status clgli_texels_download(const struct gl *gl, GLuint name, const struct shape *shape,
                                  struct layout layout, void *data);
clgl_status clgli_texels_upload(const struct gl *gl, GLuint name, const struct shape *shape,
                                struct layout layout, const void *data);

#endif
