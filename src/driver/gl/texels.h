// Moves an image's texels to and from a buffer that holds them tightly in some layout. It takes the
// first way that works: GL's own transfers if nothing is to be converted, shaders, and the host.
//
// Converting there and back would not keep every bit. So a read keeps a copy of what it gave, and
// the next write passes over the texels that still equal it.
#ifndef CLGL_DRIVER_GL_TEXELS_H
#define CLGL_DRIVER_GL_TEXELS_H

#include "driver/gl/converter.h"

struct texels {
    struct image image;
    struct layout layout;
    bool direct;          // GL's transfers carry the texels as they are
    const char *obstacle; // why no shader can ever read the image, or NULL
    struct converter converter;
    uint8_t *on_host; // the buffer's texels, and then those that were given
    enum {
        GIVEN_NOWHERE,
        GIVEN_ON_GPU,
        GIVEN_ON_HOST,
    } given;
    bool written; // since the last read, so the image may differ from what was given

    // How the last move went, and before the first, how it is expected to.
    const char *host_reason; // why the host converted, or NULL
    bool waited;             // for GL
};

clgl_status clgli_texels_open(const struct gl *gl, GLuint name, const struct shape *shape,
                              struct layout layout, struct texels *texels);
void clgli_texels_close(const struct gl *gl, struct texels *texels);

// What shaders have written to the image needs a gl_barrier first.
clgl_status clgli_texels_to_buffer(const struct gl *gl, struct texels *texels, GLuint buffer);
// `all` is for when the call above has not filled the buffer since the image last changed.
clgl_status clgli_texels_from_buffer(const struct gl *gl, struct texels *texels, GLuint buffer,
                                     bool all);

// The same for host memory, for created textures. Downloading blocks.
clgl_status clgli_texels_download(const struct gl *gl, GLuint name, const struct shape *shape,
                                  struct layout layout, void *data);
clgl_status clgli_texels_upload(const struct gl *gl, GLuint name, const struct shape *shape,
                                struct layout layout, const void *data);

#endif
