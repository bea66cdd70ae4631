// Putting an object's storage on a route, and taking it off.
#include "base/log.h"
#include "driver/cl/image.h"
#include "driver/cl/memory.h"
#include "driver/gl/buffer.h"
#include "driver/gl/texture.h"
#include "transport/route/route.h"

#include <stdlib.h>

// Up to these sizes, copying a wrapped buffer on the GPU is no slower than `native`. The first is
// measured; the second follows from the rate of GL's own copy.
static const size_t max_shader_copy = 64 * MIB;
static const size_t max_plain_copy = 6 * MIB;

clgl_status clgli_storage_make_gl(const struct gl *gl, struct storage *storage)
{
    if (storage->wrapped)
        return CLGL_OK;
    if (is_image(storage))
        return clgli_texture_create(gl, &storage->shape, 0, &storage->name);
    return clgli_buffer_create(gl, &(struct buffer_desc){.size = storage->size}, &storage->name);
}

void clgli_storage_stop(clgl_bridge *bridge, struct storage *storage, const struct gl *gl)
{
    const struct route *route = clgli_routes[storage->route];
    if (route && route->stop)
        route->stop(bridge, storage, gl);
    clgli_cl_free_mem(&bridge->cl, &storage->mem);
    clgli_cl_free_mem(&bridge->cl, &storage->backing);
}

void clgli_storage_free(clgl_bridge *bridge, struct storage *storage, const struct gl *gl)
{
    const struct route *route = clgli_routes[storage->route];
    clgli_write_mark_close(gl, &storage->mark);
    if (!storage->wrapped && is_image(storage))
        clgli_texture_delete(gl, &storage->name);
    else if (!storage->wrapped)
        clgli_buffer_delete(gl, &storage->name);
    if (route && route->free)
        route->free(bridge, storage, gl);
    free(storage->state);
}

static clgl_status open_touch(const struct gl *gl, struct storage *storage)
{
    const struct shape *shape = &storage->shape;
    if (shape->store)
        TRY(clgli_write_mark_open(gl, shape->store, &(struct shape){.size = shape->width},
                                  &storage->mark));
    else if (!is_image(storage))
        TRY(clgli_write_mark_open(gl, storage->name, shape, &storage->mark));
    storage->mark.foreign = storage->wrapped;
    return CLGL_OK;
}

// Undoes a share, back to the request.
static void undo_share(clgl_bridge *bridge, struct storage *storage, const struct storage *request)
{
    clgli_storage_stop(bridge, storage, &bridge->gl);
    clgli_storage_free(bridge, storage, &bridge->gl);
    *storage = *request;
}

clgl_status clgli_storage_share(clgl_bridge *bridge, struct storage *storage, clgl_route id)
{
    const struct route *route = clgli_routes[id];
    const struct storage request = *storage;
    if (route->state_size) {
        storage->state = calloc(1, route->state_size);
        if (!storage->state)
            return FAIL_MEMORY();
    }
    storage->route = id;
    clgl_status status = route->share(bridge, storage);
    if (status == CLGL_OK)
        status = open_touch(&bridge->gl, storage);
    if (status != CLGL_OK)
        undo_share(bridge, storage, &request);
    return status;
}

static clgl_status try_route(clgl_bridge *bridge, struct storage *storage, clgl_route id)
{
    const struct route *route = clgli_routes[id];
    // `copy` is the last resort, whatever sync is forced.
    const clgl_sync first = id == CLGL_ROUTE_COPY ? CLGL_SYNC_AUTO : bridge->forced_sync;
    const char *reason = route->objection ? route->objection(bridge, storage) : NULL;
    if (!reason)
        reason = clgli_method_try(bridge, id, first, storage->sync);
    if (reason)
        return FAIL(clgli_method_status(bridge, id, reason), "%s", reason);

    const struct storage request = *storage;
    TRY(clgli_storage_share(bridge, storage, id));
    reason = storage->verbatim ? clgli_method_try_format(bridge, id, &storage->shape) : NULL;
    if (!reason)
        return CLGL_OK;
    undo_share(bridge, storage, &request);
    return FAIL(CLGL_ERROR_UNAVAILABLE, "%s", reason);
}

static bool is_dear_to_copy(const clgl_bridge *bridge, const struct storage *storage)
{
    if (is_image(storage) || storage->size > max_shader_copy)
        return true;
    return storage->size > max_plain_copy &&
           !clgli_fast_copy_is_allowed(&bridge->gl, &bridge->fast_copy);
}

// The routes to try, in order, ending in AUTO. Those that lose their turn get the reason.
static void plan(const clgl_bridge *bridge, struct storage *storage, clgl_route order[ROUTE_COUNT])
{
    clgl_route first = storage->preferred;
    const char *reason = "another route was preferred";
    if (bridge->forced_route) {
        first = bridge->forced_route;
        reason = "another route is forced";
    } else if (!first && storage->wrapped && is_dear_to_copy(bridge, storage)) {
        first = CLGL_ROUTE_NATIVE;
        reason = "it would copy this object, and native need not";
    }

    size_t count = 0;
    if (first)
        order[count++] = first;
    for (const clgl_route *route = clgli_route_order; first && *route != first; route++)
        storage->passed_over[*route] = reason;
    for (const clgl_route *route = clgli_route_order; *route; route++)
        if (*route != first && (!bridge->forced_route || *route == CLGL_ROUTE_COPY))
            order[count++] = *route;
    order[count] = CLGL_ROUTE_AUTO;
}

static void settle(const clgl_bridge *bridge, struct storage *storage)
{
    storage->passed_over[storage->route] = NULL;
    for (const clgl_route *route = clgli_route_order; *route != storage->route; route++)
        if (bridge->forced_route && !storage->passed_over[*route])
            storage->passed_over[*route] = "another route is forced";
    if (storage->route != bridge->route)
        LOG("GL %s %u is on %s, and not %s: %s", noun(storage), storage->name,
            clgl_route_name(storage->route), clgl_route_name(bridge->route),
            storage->passed_over[bridge->route] ? storage->passed_over[bridge->route]
                                                : "that was preferred");
}

static clgl_status place(clgl_bridge *bridge, struct storage *storage)
{
    clgl_route order[ROUTE_COUNT];
    plan(bridge, storage, order);
    clgl_status status = CLGL_ERROR_UNAVAILABLE;
    for (const clgl_route *route = order; *route; route++) {
        status = try_route(bridge, storage, *route);
        if (status == CLGL_OK) {
            settle(bridge, storage);
            break;
        }
        // Quiet while choosing, loud when the user chose.
        if (*route == bridge->forced_route && status != CLGL_ERROR_UNAVAILABLE)
            break;
        storage->passed_over[*route] = clgli_keep_cause(bridge);
    }
    return status;
}

clgl_status clgli_storage_create(clgl_bridge *bridge, struct storage *storage)
{
    const bool gl_only = (bridge->flags | storage->flags) & CLGL_GL_ONLY;
    const size_t limit = gl_only ? PTRDIFF_MAX : bridge->cl.max_size;
    storage->size = storage->shape.size;
    if (is_image(storage)) {
        storage->layout = clgli_natural_layout(storage->shape.format);
        if (!gl_only)
            TRY(clgli_cl_plan_image(&bridge->cl, &storage->shape, &storage->layout));
        storage->size = texel_count(&storage->shape) * clgli_texel_size(storage->layout);
    }
    if (storage->size == 0)
        return FAIL(CLGL_ERROR_ZERO_SIZE, "the size is zero; a buffer needs a byte at least");
    if (storage->size > limit)
        return FAIL(CLGL_ERROR_TOO_LARGE,
                    "%zu bytes is more than the %zu that one object can have here; split it",
                    storage->size, limit);
    if (!gl_only)
        return place(bridge, storage);
    TRY(clgli_storage_make_gl(&bridge->gl, storage));
    const clgl_status status = open_touch(&bridge->gl, storage);
    if (status != CLGL_OK)
        clgli_storage_free(bridge, storage, &bridge->gl);
    return status;
}
