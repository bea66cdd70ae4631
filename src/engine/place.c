#include "engine/place.h"

#include "driver/cl/image.h"
#include "driver/gl/describe.h"
#include "driver/gl/mutable.h"
#include "transport/route/table.h"

// Up to these sizes, copying a wrapped buffer on the GPU is no slower than `native`. The first is
// measured; the second follows from the rate of GL's own copy.
static const size_t max_shader_copy = 64 * MIB;
static const size_t max_plain_copy = 6 * MIB;

static clgl_status try_route(struct methods *methods, struct storage *storage, clgl_route id)
{
    const struct route *route = clgli_routes[id];
    // `copy` is the last resort, whatever sync is forced.
    const clgl_sync first = id == CLGL_ROUTE_COPY ? CLGL_SYNC_AUTO : methods->forced_sync;
    const char *reason = route->objection ? route->objection(methods->transport, storage) : NULL;
    if (!reason)
        reason = clgli_method_try(methods, id, first, storage->sync);
    if (reason)
        return FAIL(clgli_method_status(methods, id, reason), "%s", reason);

    const struct storage request = *storage;
    TRY(clgli_storage_share(methods->transport, storage, id));
    reason = storage->verbatim ? clgli_method_try_format(methods, id, &storage->shape) : NULL;
    if (!reason)
        return CLGL_OK;
    clgli_storage_discard(methods->transport, storage);
    *storage = request;
    return FAIL(CLGL_ERROR_UNAVAILABLE, "%s", reason);
}

// No query shows new storage of the same size. Whether a buffer gets any depends on its usage and
// on the work in flight, so a probe can vouch only for images. A forced route is taken at its word.
static bool may_move(struct methods *methods, const struct storage *storage)
{
    const struct transport *transport = methods->transport;
    if (!storage->wrapped || storage->fixed || !transport->cl->shares_with ||
        methods->forced_route || !clgli_is_mutable(transport->gl, storage->name, &storage->shape))
        return false;
    // The inline device binds a buffer by its name each time.
    if (!is_image(storage))
        return !transport->cl->is_inline;
    return !clgli_method_follows(methods, storage->shape.kind);
}

static bool is_faster_on_native(const struct methods *methods, const struct storage *storage)
{
    if (needs_conversion(storage))
        return false;
    if (!storage->may_move && (is_image(storage) || storage->size > max_shader_copy))
        return true;
    // GL's own copy is slow only to and from imported memory.
    return !is_image(storage) && storage->size > max_plain_copy &&
           !clgli_fast_copy_is_allowed(methods->transport->gl, &methods->transport->fast_copy);
}

// The routes to try, in order, ending in AUTO. Those that lose their turn get the reason.
static void plan(const struct methods *methods, struct storage *storage,
                 clgl_route order[ROUTE_COUNT])
{
    clgl_route first = storage->preferred;
    const char *reason = "another route was preferred";
    if (methods->forced_route) {
        first = methods->forced_route;
        reason = "another route is forced";
    } else if (!first && storage->wrapped && is_faster_on_native(methods, storage)) {
        first = CLGL_ROUTE_NATIVE;
        reason = storage->may_move ? "it would copy this object more slowly than native"
                                   : "it would copy this object, and native need not";
    }

    size_t count = 0;
    if (first)
        order[count++] = first;
    for (const clgl_route *route = clgli_route_order; first && *route != first; route++)
        storage->passed_over[*route] = reason;
    for (const clgl_route *route = clgli_route_order; *route; route++)
        if (*route != first && (!methods->forced_route || *route == CLGL_ROUTE_COPY))
            order[count++] = *route;
    order[count] = CLGL_ROUTE_AUTO;
}

static void explain(const struct methods *methods, struct storage *storage)
{
    storage->passed_over[storage->route] = NULL;
    for (const clgl_route *route = clgli_route_order; *route != storage->route; route++)
        if (methods->forced_route && !storage->passed_over[*route])
            storage->passed_over[*route] = "another route is forced";
}

static clgl_status place(struct methods *methods, struct storage *storage)
{
    clgl_route order[ROUTE_COUNT];
    storage->may_move = may_move(methods, storage);
    plan(methods, storage, order);
    clgl_status status = CLGL_ERROR_UNAVAILABLE;
    for (const clgl_route *route = order; *route; route++) {
        status = try_route(methods, storage, *route);
        if (status == CLGL_OK) {
            explain(methods, storage);
            break;
        }
        // Quiet while choosing, loud when the user chose.
        if (*route == methods->forced_route && status != CLGL_ERROR_UNAVAILABLE)
            break;
        storage->passed_over[*route] = clgli_method_keep_cause(methods);
    }
    return status;
}

// No route can copy samples, and only the inline device reads them where they are.
static clgl_status place_multisample(struct methods *methods, struct storage *storage, bool gl_only)
{
    const struct cl *cl = methods->transport->cl;
    if (gl_only || !cl->is_inline || !cl->shares_with)
        return clgli_refuse_multisample(CLGL_TEXTURE, storage->name);
    // CLGL_DEBUG forces `copy` unasked, and must not make a right program fail.
    if (methods->forced_route && methods->forced_route != CLGL_ROUTE_NATIVE &&
        !methods->transport->debugging)
        return FAIL(CLGL_ERROR_UNSUPPORTED_FORMAT,
                    "GL texture %u is multisample, which only `native` takes; force no other route",
                    storage->name);
    storage->layout = clgli_natural_layout(storage->shape.format);
    storage->size = texel_count(&storage->shape) * clgli_texel_size(storage->layout);
    TRY(try_route(methods, storage, CLGL_ROUTE_NATIVE));
    for (const clgl_route *route = clgli_route_order; *route != CLGL_ROUTE_NATIVE; route++)
        storage->passed_over[*route] = "it cannot copy a multisample texture";
    return CLGL_OK;
}

clgl_status clgli_place(struct methods *methods, struct storage *storage)
{
    const bool gl_only = !methods->route || (storage->flags & CLGL_GL_ONLY);
    if (storage->shape.samples)
        return place_multisample(methods, storage, gl_only);
    const size_t limit = gl_only ? PTRDIFF_MAX : methods->transport->cl->max_size;
    storage->size = storage->shape.size;
    if (is_image(storage)) {
        storage->layout = clgli_natural_layout(storage->shape.format);
        if (!gl_only)
            TRY(clgli_cl_plan_image(methods->transport->cl, &storage->shape, &storage->layout));
        storage->size = texel_count(&storage->shape) * clgli_texel_size(storage->layout);
    }
    if (storage->size == 0)
        return FAIL(CLGL_ERROR_ZERO_SIZE, "the size is zero; a buffer needs a byte at least");
    if (storage->size > limit)
        return FAIL(CLGL_ERROR_TOO_LARGE,
                    "%zu bytes is more than the %zu that one object can have here; split it",
                    storage->size, limit);
    return gl_only ? clgli_storage_share(methods->transport, storage, CLGL_ROUTE_AUTO)
                   : place(methods, storage);
}
