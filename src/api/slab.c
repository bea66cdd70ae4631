#include "api/slab.h"

#include <stdlib.h>

struct slab {
    struct slab *next;
    size_t used;
    clgl_object objects[128];
};

clgl_object *clgli_slab_take(clgl_bridge *bridge)
{
    assert(clgli_is_locked(&bridge->lock));
    clgl_object *object = bridge->spare;
    if (object) {
        bridge->spare = object->same_hash;
        *object = (clgl_object){0};
        return object;
    }
    if (!bridge->slabs || bridge->slabs->used == COUNT(bridge->slabs->objects)) {
        struct slab *slab = calloc(1, sizeof *slab);
        if (!slab)
            return NULL;
        slab->next = bridge->slabs;
        bridge->slabs = slab;
    }
    return &bridge->slabs->objects[bridge->slabs->used++];
}

void clgli_slab_give_back(clgl_bridge *bridge, clgl_object *object)
{
    *object = (clgl_object){.same_hash = bridge->spare};
    bridge->spare = object;
}

void clgli_slab_close(clgl_bridge *bridge)
{
    while (bridge->slabs) {
        struct slab *slab = bridge->slabs;
        bridge->slabs = slab->next;
        free(slab);
    }
}
