// Binding images and buffers to texture units and image units for a dispatch, and putting those
// back.
#ifndef CLGL_INLINE_UNITS_H
#define CLGL_INLINE_UNITS_H

#include "driver/gl/sampling.h"
#include "inline/storage.h"

enum {
    IMAGE_UNIT_FIELDS = 6,
};

// Only `count` must start as zero.
struct units {
    size_t count;
    GLenum active;
    struct unit {
        struct binding binding;
        const struct storage *storage;
        struct sampling sampling;
        GLuint sampler;
        GLuint made; // the texture of a buffer
        GLint image[IMAGE_UNIT_FIELDS];
    } saved[MAX_BINDINGS];
};

clgl_status units_bind(cl_context context, const struct gl *gl, struct units *units,
                       const struct binding *binding, const struct storage *storage, uint32_t *lod);
// Lets a shader fetch the words of a range, which `storage` holds or has been copied from.
clgl_status units_bind_words(cl_context context, const struct gl *gl, struct units *units,
                             const struct binding *binding, const struct storage *storage,
                             struct block_range range);
void units_restore(const struct gl *gl, const struct units *units);

#endif
