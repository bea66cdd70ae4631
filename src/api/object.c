#include "api/object.h"

#include "api/checks.h"
#include "api/overlap.h"
#include "api/request.h"
#include "api/slab.h"
#include "engine/handoff.h"
#include "engine/place.h"
#include "transport/contents.h"
#include "transport/route/table.h"

void clgli_object_set_queue(clgl_object *object, cl_command_queue queue)
{
    const struct cl *cl = &object->resource.bridge->cl;
    if (object->queue && object->queue != queue && object->queue != cl->queue)
        cl->fn.clReleaseCommandQueue(object->queue);
    object->queue = queue;
}

static bool borrows(const clgl_object *object)
{
    return object->storage.route && clgli_routes[object->storage.route]->borrows;
}

static void stop_object(struct resource *resource, const struct gl *gl)
{
    clgl_object *object = (clgl_object *)resource;
    struct transport *transport = &resource->bridge->transport;
    // Only the context that released the object is known to come after CL's work on it.
    if (object->owner == OWNER_CL || borrows(object) || object->context != transport->context)
        clgli_cl_finish(transport->cl, object->queue);
    // GL gets what CL wrote, if it can still take it.
    if (object->owner == OWNER_CL && gl && clgli_object_check_fresh(object) == CLGL_OK) {
        struct room_for_one room = {.use = object->use};
        struct handoff handoff = {.batch =
                                      clgli_batch_of_one(transport, &room, transport->cl->service)};
        clgli_handoff_run(&handoff, CLGL_TO_GL);
        clgli_cl_finish(transport->cl, transport->cl->service);
    }
    object->owner = OWNER_GL;
    clgli_object_set_queue(object, NULL);
    clgli_storage_stop(transport, &object->storage, gl);
}

static void free_object(struct resource *resource, const struct gl *gl)
{
    clgl_object *object = (clgl_object *)resource;
    clgli_overlap_remove(object);
    clgli_storage_free(&resource->bridge->transport, &object->storage, gl);
    clgli_slab_give_back(resource->bridge, object);
}

static clgl_status make_storage(clgl_bridge *bridge, struct storage *storage, const void *data,
                                const struct storage *old)
{
    TRY(clgli_place(&bridge->methods, storage));
    const clgl_status status = clgli_contents_fill(&bridge->gl, storage, data, old);
    if (status != CLGL_OK)
        clgli_storage_discard(&bridge->transport, storage);
    return status;
}

clgl_status clgli_object_create(clgl_bridge *bridge, const clgl_object_desc *desc,
                                enum origin origin, clgl_object **object)
{
    clgl_object *made = clgli_slab_take(bridge);
    if (!made)
        return FAIL_MEMORY();
    made->resource = (struct resource){.bridge = bridge, .stop = stop_object, .free = free_object};
    clgl_status status =
        clgli_storage_request(&bridge->gl, desc, origin == ORIGIN_WRAPPED, &made->storage);
    made->storage.in_ring = origin == ORIGIN_SLOT;
    if (status == CLGL_OK)
        status = make_storage(bridge, &made->storage, desc->data, NULL);
    if (status != CLGL_OK) {
        clgli_slab_give_back(bridge, made);
        return status;
    }
    clgli_overlap_add(made);
    *object = made;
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
    if (status == CLGL_OK)
        clgli_resource_add(&(*object)->resource);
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
    if (object && !object->storage.in_ring)
        clgli_resource_destroy(&object->resource);
}

// The new storage is complete before the old one goes, so a failure loses nothing. Only a refresh
// on a route that borrows has let go of its cl_mem by now.
static clgl_status replace_storage(clgl_object *object, const struct shape *shape)
{
    clgl_bridge *bridge = object->resource.bridge;
    struct storage *old = &object->storage;
    struct storage storage = {
        .shape = *shape,
        .name = old->wrapped ? old->name : 0,
        .wrapped = old->wrapped,
        .flags = old->flags,
        .preferred = old->preferred,
    };
    TRY(make_storage(bridge, &storage, NULL, old));
    stop_object(&object->resource, &bridge->gl);
    clgli_overlap_remove(object);
    clgli_storage_free(&bridge->transport, old, &bridge->gl);
    *old = storage;
    object->refresh_failed = object->deleted = false;
    clgli_overlap_add(object);
    return CLGL_OK;
}

static clgl_status resize(clgl_object *object, const struct shape *wanted)
{
    const struct storage *storage = &object->storage;
    if (storage->wrapped)
        return FAIL(CLGL_ERROR_WRONG_KIND,
                    "GL %s %u is the application's; give it new storage and call clgl_refresh",
                    NAMED(object));
    if (storage->shape.kind != wanted->kind)
        return FAIL(CLGL_ERROR_WRONG_KIND, "GL %s %u takes clgl_resize_%s", NAMED(object),
                    noun(storage));
    TRY(clgli_object_check_idle(object));

    struct shape shape = storage->shape;
    shape.size = wanted->size;
    if (is_image(storage))
        TRY(clgli_shape_set_extent(&object->resource.bridge->gl, &shape, wanted->width,
                                   wanted->height, wanted->depth));
    if (shape.target != storage->shape.target)
        return FAIL(CLGL_ERROR_INVALID_ARGUMENT,
                    "GL texture %u cannot change between 2D and 3D; the depth is 0 only for 2D",
                    storage->name);
    return replace_storage(object, &shape);
}

static clgl_status refresh(clgl_object *object)
{
    if (!object->storage.wrapped)
        return FAIL(CLGL_ERROR_WRONG_KIND,
                    "GL %s %u was created by clgl, and needs no refresh; resize it instead",
                    NAMED(object));
    const clgl_status state = clgli_object_check_fresh(object);
    if (state == CLGL_ERROR_DELETED)
        return state;
    if (state != CLGL_ERROR_RESPECIFIED)
        TRY(clgli_object_check_idle(object));
    struct shape shape;
    TRY(clgli_shape_now(&object->resource.bridge->gl, &object->storage, &shape));

    // While the old cl_mem lives, a driver may give a new one the old storage too.
    if (borrows(object)) {
        stop_object(&object->resource, &object->resource.bridge->gl);
        object->refresh_failed = true;
    }
    return replace_storage(object, &shape);
}

// A resize to `wanted`, or without it a refresh.
static clgl_status change(const char *call, clgl_object *object, const struct shape *wanted)
{
    if (!object)
        return report(call, FAIL_NULL("object"));
    clgl_status status = clgli_bridge_enter_gl(object->resource.bridge);
    if (status == CLGL_OK) {
        status = wanted ? resize(object, wanted) : refresh(object);
        clgli_bridge_leave(object->resource.bridge);
    }
    return report(call, status);
}

clgl_status clgl_resize_buffer(clgl_object *object, size_t size)
{
    return change(__func__, object, &(struct shape){.size = size});
}

clgl_status clgl_resize_texture(clgl_object *object, uint32_t width, uint32_t height,
                                uint32_t depth)
{
    const struct shape wanted = {
        .kind = CLGL_TEXTURE, .width = width, .height = height, .depth = depth};
    return change(__func__, object, &wanted);
}

clgl_status clgl_refresh(clgl_object *object)
{
    return change(__func__, object, NULL);
}
