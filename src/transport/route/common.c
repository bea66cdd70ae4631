#include "driver/cl/image.h"
#include "transport/route/route.h"

cl_uint clgli_collect(struct handoff *handoff, clgl_route route, bool held,
                      cl_mem (*which)(const struct storage *storage))
{
    cl_uint count = 0;
    FOR_EACH_ON (handoff, route, object)
        if (object->storage.held != held)
            handoff->lists.mems[count++] = which(&object->storage);
    return count;
}

void clgli_mark_held(struct handoff *handoff, clgl_route route, bool held)
{
    FOR_EACH_ON (handoff, route, object)
        object->storage.held = held;
}

const char *clgli_needs_conversion(const struct storage *storage)
{
    if (!is_image(storage) || is_verbatim(storage->shape.format, storage->layout))
        return NULL;
    return "the CL device has no image in this very format, so the texels must be converted";
}

clgl_status clgli_stage_image(clgl_bridge *bridge, struct storage *storage, struct texels *texels)
{
    TRY(clgli_storage_make_gl(&bridge->gl, storage));
    TRY(clgli_texels_open(&bridge->gl, storage->name, &storage->shape, storage->layout, texels));
    return clgli_cl_image(&bridge->cl, &storage->shape, storage->layout, &storage->mem,
                          &storage->backing);
}
