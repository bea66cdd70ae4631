// GL's own transfers of texels, whatever kind of image has them. Conditional rendering discards
// none but a renderbuffer's blit.
#ifndef CLGL_DRIVER_GL_TRANSFER_H
#define CLGL_DRIVER_GL_TRANSFER_H

#include "driver/gl/pixels.h"

struct image {
    GLuint name;
    struct shape shape;
    GLuint shadow; // a renderbuffer is written and sampled through this texture
};

clgl_status clgli_image_open(const struct gl *gl, GLuint name, const struct shape *shape,
                             struct image *image);
void clgli_image_close(const struct gl *gl, struct image *image);

// The image itself if it is a texture; otherwise its shadow, which this brings up to date.
struct image clgli_image_as_texture(const struct gl *gl, const struct image *image);

// ES reads only the colours that it can render to.
bool clgli_transfer_can_read(const struct gl *gl, const struct image *image);
// Whether reading the stored pixels and writing them back keeps every bit.
bool clgli_transfer_is_exact(const struct gl *gl, const struct image *image);

// The texels lie tightly. A buffer texture's are not converted, so they must be the stored pixels.
void clgli_transfer_to_buffer(const struct gl *gl, const struct image *image, struct pixels pixels,
                              GLuint buffer);
void clgli_transfer_from_buffer(const struct gl *gl, const struct image *image,
                                struct pixels pixels, GLuint buffer);
clgl_status clgli_transfer_to_host(const struct gl *gl, const struct image *image,
                                   struct pixels pixels, void *data);
// Writes the texels that are `chosen`, with a call for each run of them, or for NULL all. A buffer
// texture takes only NULL.
clgl_status clgli_transfer_from_host(const struct gl *gl, const struct image *image,
                                     struct pixels pixels, const void *data, const bool *chosen);

static inline bool is_written_by_blit(const struct gl *gl, const struct image *image)
{
    return image->shadow && !gl->fn.CopyImageSubData;
}

#endif
