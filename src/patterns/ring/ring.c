// Creating and destroying a ring.
#include "patterns/ring/ring.h"

#include "api/announce.h"
#include "transport/sync/table.h"

#include <stdlib.h>

enum {
    DEFAULT_DEPTH = 3,
    MAX_DEPTH = 32,
};

static void stop_ring(struct resource *resource, const struct gl *gl)
{
    clgl_ring *ring = (clgl_ring *)resource;
    clgl_bridge *bridge = resource->bridge;
    for (struct slot *slot = ring->slots; slot < ring->slots + ring->depth; slot++) {
        slot->handoff.batch.context = bridge->transport.context;
        // Without GL, the tokens that only GL can take are left for free_ring.
        if (gl || !clgli_handoff_needs_gl(&slot->handoff))
            clgli_handoff_close(&slot->handoff);
    }
    clgli_cl_finish(&bridge->cl, bridge->cl.queue);
    for (struct slot *slot = ring->slots; slot < ring->slots + ring->depth; slot++)
        slot->object->resource.stop(&slot->object->resource, gl);
}

static void free_ring(struct resource *resource, const struct gl *gl)
{
    clgl_ring *ring = (clgl_ring *)resource;
    for (struct slot *slot = ring->slots; slot < ring->slots + ring->depth; slot++) {
        slot->handoff.batch.context = resource->bridge->transport.context;
        clgli_handoff_close(&slot->handoff);
        slot->object->resource.free(&slot->object->resource, gl);
    }
    clgli_condition_destroy(&ring->changed);
    clgli_mutex_destroy(&ring->lock);
    free(ring);
}

static clgl_status check_desc(const clgl_bridge *bridge, const clgl_ring_desc *desc)
{
    TRY(clgli_bridge_require_cl(bridge));
    TRY(clgli_check_reserved("clgl_ring_desc", desc->reserved32, desc->reserved,
                             COUNT(desc->reserved)));
    if (desc->depth == 1 || desc->depth > MAX_DEPTH)
        return FAIL(CLGL_ERROR_INVALID_ARGUMENT, "a ring has from 2 to %d slots, not %u", MAX_DEPTH,
                    desc->depth);
    TRY(CHECK_ENUM(clgl_ring_mode, desc->mode, CLGL_RING_NEWEST));
    TRY(CHECK_ENUM(clgl_access, desc->access, CLGL_OVERWRITE));
    if (desc->object.gl_name)
        return FAIL(CLGL_ERROR_INVALID_ARGUMENT, "a ring creates its slots; leave gl_name 0");
    if (desc->object.flags & CLGL_GL_ONLY)
        return FAIL(CLGL_ERROR_NO_DEVICE, "CL fills a ring's slots; leave CLGL_GL_ONLY out");
    return CLGL_OK;
}

// Only the host can tell which slot is the newest finished one.
static void choose_syncs(const clgl_ring *ring, struct storage *storage)
{
    for (size_t direction = 0; direction < DIRECTIONS; direction++)
        if (!clgli_syncs[storage->sync[direction]]->deferrable)
            storage->sync[direction] = CLGL_SYNC_FINISH;
    if (ring->mode == CLGL_RING_NEWEST)
        storage->sync[CLGL_TO_GL] = CLGL_SYNC_FINISH;
}

static clgl_status add_slot(clgl_ring *ring, const clgl_ring_desc *desc)
{
    clgl_bridge *bridge = ring->resource.bridge;
    clgl_object *object = NULL;
    TRY(clgli_object_create(bridge, &desc->object, ORIGIN_SLOT, &object));
    object->owner = OWNER_RING;
    object->use = (struct use){&object->storage, desc->access, 0, object->storage.size};
    object->queue = bridge->cl.queue;
    choose_syncs(ring, &object->storage);
    clgli_announce(object);

    struct slot *slot = &ring->slots[ring->depth++];
    *slot = (struct slot){.object = object, .room.use = object->use, .since = ++ring->clock};
    slot->handoff.batch = clgli_batch_of_one(&bridge->transport, &slot->room, bridge->cl.queue);
    TRY(clgli_handoff_send(&slot->handoff, CLGL_TO_CL));

    // A filling thread with no context must be able to start before the first draw.
    if (clgli_handoff_needs_gl(&slot->handoff)) {
        clgli_gl_finish(&bridge->gl);
        clgli_handoff_poll(&slot->handoff);
    }
    return CLGL_OK;
}

static clgl_status create_ring(clgl_bridge *bridge, const clgl_ring_desc *desc, clgl_ring **out)
{
    TRY(check_desc(bridge, desc));
    const size_t depth = desc->depth ? desc->depth : DEFAULT_DEPTH;
    clgl_ring *ring = calloc(1, sizeof *ring + depth * sizeof ring->slots[0]);
    if (!ring)
        return FAIL_MEMORY();
    ring->resource = (struct resource){.bridge = bridge, .stop = stop_ring, .free = free_ring};
    ring->mode = desc->mode;
    clgli_mutex_init(&ring->lock);
    clgli_condition_init(&ring->changed);

    clgl_status status = CLGL_OK;
    while (status == CLGL_OK && ring->depth < depth)
        status = add_slot(ring, desc);
    if (status != CLGL_OK) {
        struct saved_cause cause;
        clgli_save_cause(&cause);
        stop_ring(&ring->resource, &bridge->gl);
        free_ring(&ring->resource, &bridge->gl);
        return FAIL(status, "%s", cause.text);
    }
    clgli_resource_add(&ring->resource);
    *out = ring;
    return CLGL_OK;
}

clgl_status clgl_create_ring(clgl_bridge *bridge, const clgl_ring_desc *desc, clgl_ring **ring)
{
    if (ring)
        *ring = NULL;
    if (!ring || !desc)
        return report(__func__, FAIL_NULL(ring ? "desc" : "ring"));
    clgl_status status = clgli_bridge_enter_gl(bridge);
    if (status == CLGL_OK) {
        status = create_ring(bridge, desc, ring);
        clgli_bridge_leave(bridge);
    }
    return report(__func__, status);
}

void clgl_destroy_ring(clgl_ring *ring)
{
    if (ring)
        clgli_resource_destroy(&ring->resource);
}
