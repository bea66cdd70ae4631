#include "api/embed.h"

#include "api/checks.h"
#include "api/params.h"
#include "driver/cl/image.h"

clgl_status clgli_embed_read_method(const char *route_variable, const char *sync_variable,
                                    clgl_params *params)
{
    return clgli_params_read_method(route_variable, sync_variable, params);
}

clgl_status clgli_embed_create(const struct cl_api *cl, const clgl_params *params,
                               const char *unforce, clgl_bridge **bridge)
{
    TRY(clgli_bridge_create(cl, params, unforce, bridge));
    (*bridge)->announces_all = true;
    return CLGL_OK;
}

const struct gl *clgli_embed_gl(const clgl_bridge *bridge)
{
    return &bridge->gl;
}

bool clgli_embed_is_acquired(clgl_object *object)
{
    clgli_lock(&object->resource.bridge->lock);
    const bool acquired = object->owner == OWNER_CL;
    clgli_unlock(&object->resource.bridge->lock);
    return acquired;
}

clgl_status clgli_embed_check_fresh(clgl_object *object)
{
    TRY(clgli_bridge_enter_gl(object->resource.bridge));
    const clgl_status status = clgli_object_check_fresh(object);
    clgli_bridge_leave(object->resource.bridge);
    return status;
}

void clgli_embed_set_access(clgl_object *object, clgl_access access)
{
    clgli_lock(&object->resource.bridge->lock);
    object->use.access = access;
    clgli_unlock(&object->resource.bridge->lock);
}

clgl_status clgli_embed_plan_image(clgl_bridge *bridge, const struct shape *shape,
                                   struct layout *layout)
{
    clgli_lock(&bridge->lock);
    const clgl_status status = clgli_cl_plan_image(&bridge->cl, shape, layout);
    clgli_unlock(&bridge->lock);
    return status;
}

void clgli_embed_forget_queue(clgl_object *object)
{
    clgli_lock(&object->resource.bridge->lock);
    clgli_object_set_queue(object, NULL);
    clgli_unlock(&object->resource.bridge->lock);
}
