#include "api/object.h"

#include "api/announce.h"
#include "api/chain.h"
#include "api/checks.h"
#include "api/overlap.h"
#include "api/request.h"
#include "api/slab.h"
#include "api/view.h"
#include "engine/handoff.h"
#include "engine/place.h"
#include "transport/contents.h"
#include "transport/watch.h"

void clgli_object_set_queue(clgl_object *object, cl_command_queue queue)
{
    const struct cl *cl = &object->resource.bridge->cl;
    if (object->queue && object->queue != queue && object->queue != cl->queue)
        cl->fn.clReleaseCommandQueue(object->queue);
    object->queue = queue;
}

static void stop_object(struct resource *resource, const struct gl *gl)
{
    clgl_object *object = (clgl_object *)resource;
    struct transport *transport = &resource->bridge->transport;
    if (object->chain) {
        clgli_chain_stop(object, gl);
        return;
    }
    // Only the context that released the object is known to come after CL's work on it.
    if (object->owner == OWNER_CL || clgli_storage_borrows(&object->storage) ||
        object->context != transport->context)
        clgli_cl_finish(transport->cl, object->queue);
    // GL gets what CL wrote, if it can still take it.
    if (object->owner == OWNER_CL && gl && clgli_object_check_fresh(object) == CLGL_OK) {
        struct room_for_one room = {.use = object->use};
        struct handoff handoff = {.batch =
                                      clgli_batch_of_one(transport, &room, transport->cl->service)};
        clgli_handoff_run(&handoff, CLGL_TO_GL);
        clgli_cl_finish(transport->cl, transport->cl->service);
    }
    clgli_watch_stop(transport, &object->storage, object->owner == OWNER_CL);
    object->owner = OWNER_GL;
    clgli_object_set_queue(object, NULL);
    clgli_storage_stop(transport, &object->storage, gl);
}

static void free_storage(clgl_object *object, const struct gl *gl)
{
    clgli_overlap_remove(object);
    clgli_view_close(object, gl);
    clgli_storage_free(&object->resource.bridge->transport, &object->storage, gl);
}

static void free_object(struct resource *resource, const struct gl *gl)
{
    clgl_object *object = (clgl_object *)resource;
    (object->chain ? clgli_chain_free : free_storage)(object, gl);
    clgli_slab_give_back(resource->bridge, object);
}

static clgl_status make_storage(clgl_bridge *bridge, struct storage *storage, const void *data,
                                const struct storage *old)
{
    TRY(clgli_place(&bridge->methods, storage));
    const clgl_status status = clgli_contents_fill(&bridge->gl, storage, data, old);
    if (status != CLGL_OK)
        clgli_storage_discard(&bridge->transport, storage);
    else if (bridge->transport.debugging)
        clgli_watch_start(&bridge->transport, storage);
    return status;
}

static clgl_status build(clgl_object *object, const clgl_object_desc *desc, enum origin origin)
{
    clgl_bridge *bridge = object->resource.bridge;
    struct storage *storage = &object->storage;
    TRY(clgli_storage_request(&bridge->gl, desc,
                              origin == ORIGIN_WRAPPED || origin == ORIGIN_OWN_LEVEL, storage));
    storage->in_ring = origin == ORIGIN_SLOT;
    storage->fixed = origin == ORIGIN_OWN_LEVEL;
    // The routes make no array, so a created one is a chain even with one level.
    if (desc->levels || (!storage->wrapped && is_array(&storage->shape)))
        return storage->in_ring
                   ? FAIL(CLGL_ERROR_INVALID_ARGUMENT,
                          "a ring's slots can have neither levels nor layers")
                   : clgli_chain_build(object, *storage, desc->levels ? desc->levels : 1);
    TRY(make_storage(bridge, storage, desc->data, NULL));
    clgli_overlap_add(object);
    return CLGL_OK;
}

clgl_status clgli_object_create(clgl_bridge *bridge, const clgl_object_desc *desc,
                                enum origin origin, clgl_object **object)
{
    clgl_object *made = clgli_slab_take(bridge);
    if (!made)
        return FAIL_MEMORY();
    made->resource = (struct resource){.bridge = bridge, .stop = stop_object, .free = free_object};
    const clgl_status status = build(made, desc, origin);
    if (status == CLGL_OK)
        *object = made;
    else
        clgli_slab_give_back(bridge, made);
    return status;
}

clgl_status clgli_object_replace(clgl_object *object, struct storage request)
{
    clgl_bridge *bridge = object->resource.bridge;
    if (object->chain)
        return clgli_chain_build(object, request, object->chain->asked);
    TRY(make_storage(bridge, &request, NULL, &object->storage));
    stop_object(&object->resource, &bridge->gl);
    free_storage(object, &bridge->gl);
    object->storage = request;
    object->refresh_failed = object->deleted = false;
    clgli_overlap_add(object);
    return CLGL_OK;
}

static clgl_status create(const char *call, clgl_bridge *bridge, const clgl_object_desc *desc,
                          bool wrap, clgl_object **object)
{
    if (object)
        *object = NULL;
    if (!object || !desc)
        return report(call, FAIL_NULL(object ? "desc" : "object"));
    clgl_status status = clgli_bridge_enter_gl(bridge);
    if (status != CLGL_OK)
        return report(call, status);
    status = clgli_object_create(bridge, desc, wrap ? ORIGIN_WRAPPED : ORIGIN_CREATED, object);
    if (status == CLGL_OK) {
        clgli_resource_add(&(*object)->resource);
        clgli_announce(*object);
    }
    clgli_bridge_leave(bridge);
    return report(call, status);
}

clgl_status clgl_create_object(clgl_bridge *bridge, const clgl_object_desc *desc,
                               clgl_object **object)
{
    return create(__func__, bridge, desc, desc && desc->gl_name, object);
}

clgl_status clgl_create_buffer(clgl_bridge *bridge, size_t size, const void *data,
                               clgl_object **object)
{
    return create(__func__, bridge, &(clgl_object_desc){.size = size, .data = data}, false, object);
}

clgl_status clgl_wrap_buffer(clgl_bridge *bridge, uint32_t gl_buffer, clgl_object **object)
{
    return create(__func__, bridge, &(clgl_object_desc){.gl_name = gl_buffer}, true, object);
}

clgl_status clgl_create_texture(clgl_bridge *bridge, uint32_t format, uint32_t width,
                                uint32_t height, uint32_t depth, clgl_object **object)
{
    const clgl_object_desc desc = {
        .kind = CLGL_TEXTURE,
        .format = format,
        .width = width,
        .height = height,
        .depth = depth,
    };
    return create(__func__, bridge, &desc, false, object);
}

clgl_status clgl_wrap_texture(clgl_bridge *bridge, uint32_t target, uint32_t gl_texture,
                              int32_t level, clgl_object **object)
{
    const clgl_object_desc desc = {
        .kind = CLGL_TEXTURE,
        .gl_name = gl_texture,
        .target = target,
        .level = level,
    };
    return create(__func__, bridge, &desc, true, object);
}

clgl_status clgl_wrap_renderbuffer(clgl_bridge *bridge, uint32_t gl_renderbuffer,
                                   clgl_object **object)
{
    const clgl_object_desc desc = {.kind = CLGL_RENDERBUFFER, .gl_name = gl_renderbuffer};
    return create(__func__, bridge, &desc, true, object);
}

void clgl_destroy_object(clgl_object *object)
{
    if (object && !object->storage.in_ring && !object->in_chain)
        clgli_resource_destroy(&object->resource);
}
