// A chain is one object for several levels of a texture. Each level is an object that wraps it. The
// chain's own storage is only a request, and is on no route.
#ifndef CLGL_API_CHAIN_H
#define CLGL_API_CHAIN_H

#include "api/object.h"

enum {
    MAX_LEVELS = 32,
};

struct chain {
    uint32_t asked; // as in clgl_object_desc.levels
    clgl_object *levels[MAX_LEVELS];
};

// Makes the levels for a request, and puts them in place of those that the object has. A created
// texture keeps what those held. On failure the object is as it was.
clgl_status clgli_chain_build(clgl_object *object, struct storage request, uint32_t asked);

// The two steps of freeing, as for a resource.
void clgli_chain_stop(clgl_object *object, const struct gl *gl);
void clgli_chain_free(clgl_object *object, const struct gl *gl);

// What stands for an object in a call that takes one image.
static inline clgl_object *first_level(const clgl_object *object)
{
    return object && object->level_count ? object->chain->levels[0] : (clgl_object *)object;
}

#endif
