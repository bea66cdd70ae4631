// The memory of a bridge's objects. A hand-off walks its list several times, and objects that lay
// among the drivers' allocations would each take a page, which costs more than the walk.
#ifndef CLGL_API_SLAB_H
#define CLGL_API_SLAB_H

#include "api/object.h"

// Zeroed, or NULL.
clgl_object *clgli_slab_take(clgl_bridge *bridge);
void clgli_slab_give_back(clgl_bridge *bridge, clgl_object *object);
void clgli_slab_close(clgl_bridge *bridge);

#endif
