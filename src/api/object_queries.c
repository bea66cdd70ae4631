// What an application can ask of an object.
#include "api/chain.h"
#include "transport/leak.h"

cl_mem clgl_mem(const clgl_object *object)
{
    object = first_level(object);
    return object ? object->storage.mem : NULL;
}

uint32_t clgl_gl_name(const clgl_object *object)
{
    return object ? object->storage.name : 0;
}

size_t clgl_size(const clgl_object *object)
{
    object = first_level(object);
    return object ? object->storage.size : 0;
}

clgl_route clgl_object_route(const clgl_object *object)
{
    object = first_level(object);
    return object ? object->storage.route : CLGL_ROUTE_AUTO;
}

clgl_sync clgl_object_sync(const clgl_object *object, clgl_direction direction)
{
    object = first_level(object);
    return object && (unsigned)direction < DIRECTIONS
               ? clgli_leak_sync(&object->resource.bridge->transport,
                                 object->storage.sync[direction])
               : CLGL_SYNC_AUTO;
}

const char *clgl_object_reason(const clgl_object *object, clgl_route route)
{
    object = first_level(object);
    if (object && route == CLGL_ROUTE_AUTO)
        return object->storage.host_reason;
    return object && (unsigned)route < ROUTE_COUNT ? object->storage.passed_over[route] : NULL;
}

clgl_status clgl_get_texture_info(const clgl_object *object, clgl_texture_info *info)
{
    object = first_level(object);
    if (info)
        *info = (clgl_texture_info){0};
    if (!object || !info)
        return report(__func__, FAIL_NULL(object ? "info" : "object"));
    const struct storage *storage = &object->storage;
    if (!is_image(storage))
        return report(__func__, FAIL(CLGL_ERROR_WRONG_KIND,
                                     "GL buffer %u is no image; ask clgl_size", storage->name));

    const struct shape *shape = &storage->shape;
    *info = (clgl_texture_info){
        .target = shape->target,
        .level = shape->level,
        .format = shape->format->gl,
        .width = shape->width,
        .height = shape->height,
        .depth = shape->depth,
        .samples = shape->samples,
    };
    if (storage->mem)
        info->cl_format = shape->samples ? clgli_format_to_cl(shape->format)
                                         : clgli_layout_to_cl(storage->layout);
    if (storage->converted)
        info->conversion = storage->host_reason ? CLGL_CONVERSION_HOST : CLGL_CONVERSION_GPU;
    if (storage->bgra)
        info->cl_format.image_channel_order = CL_BGRA;
    return CLGL_OK;
}

const char *clgl_format_name(size_t index, uint32_t *format)
{
    const struct format *found = clgli_format_at(index);
    if (format)
        *format = found ? found->gl : 0;
    return found ? found->name : NULL;
}
