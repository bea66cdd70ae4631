// What the layer, which embeds the library, needs of it beyond the public API.
#ifndef CLGL_API_EMBED_H
#define CLGL_API_EMBED_H

#include "driver/cl/api.h"
#include "driver/gl/context.h"

#include <clgl/clgl.h>

// Sets the route and the sync from the variables of these names, where those are set.
clgl_status clgli_embed_read_method(const char *route_variable, const char *sync_variable,
                                    clgl_params *params);

// clgl_create without CLGL_DEBUG or the variables that force a choice, calling OpenCL through `cl`.
// If a forced route or sync cannot be had, the cause ends with the advice in `unforce`.
clgl_status clgli_embed_create(const struct cl_api *cl, const clgl_params *params,
                               const char *unforce, clgl_bridge **bridge);

const struct gl *clgli_embed_gl(const clgl_bridge *bridge);

bool clgli_embed_is_acquired(clgl_object *object);

// Whether a wrapped object is still what was shared. Needs GL.
clgl_status clgli_embed_check_fresh(clgl_object *object);

// Changes the access that an acquired object's release goes by.
void clgli_embed_set_access(clgl_object *object, clgl_access access);

// The layout that CL would get for an image of this shape.
clgl_status clgli_embed_plan_image(clgl_bridge *bridge, const struct shape *shape,
                                   struct layout *layout);

// Promises that CL has finished with the object, so that nothing waits for the queue that had it.
void clgli_embed_forget_queue(clgl_object *object);

#endif
