// Binding images to texture units and image units for a dispatch, and putting those back.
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
        GLint image[IMAGE_UNIT_FIELDS];
    } saved[MAX_BINDINGS];
};

clgl_status units_bind(cl_context context, const struct gl *gl, struct units *units,
                       const struct binding *binding, const struct storage *storage, uint32_t *lod);
void units_restore(const struct gl *gl, const struct units *units);

#endif
