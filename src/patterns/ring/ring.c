// Creating and destroying a ring.
#include "patterns/ring/ring.h"

#include "transport/sync/sync.h"

#include <stdlib.h>

enum {
    DEFAULT_DEPTH = 3,
    MAX_DEPTH = 32,
};

static void stop_ring(struct resource *resource, const struct gl *gl)
{
    clgl_ring *ring = (clgl_ring *)resource;
    const struct cl *cl = &resource->bridge->cl;
    for (size_t i = 0; i < ring->depth; i++) {
        ring->slots[i].single.handoff.context = resource->bridge->context;
        // Without GL, the tokens that only GL can take are left for free_ring.
        const struct handoff *handoff = &ring->slots[i].single.handoff;
        const bool needs_gl =
            handoff->tokens[CLGL_SYNC_FINISH].fence ||
            (handoff->direction == CLGL_TO_GL && handoff->tokens[CLGL_SYNC_SEMAPHORE].live);
        if (gl || !needs_gl)
            clgli_handoff_abandon(&ring->slots[i].single.handoff);
    }
    clgli_cl_finish(cl, cl->queue);
    for (size_t i = 0; i < ring->depth; i++) {
        struct resource *object = &ring->slots[i].single.object->resource;
        object->stop(object, gl);
    }
}

static void free_ring(struct resource *resource, const struct gl *gl)
{
    clgl_ring *ring = (clgl_ring *)resource;
    for (size_t i = 0; i < ring->depth; i++) {
        ring->slots[i].single.handoff.context = resource->bridge->context;
        clgli_handoff_abandon(&ring->slots[i].single.handoff);
        struct resource *object = &ring->slots[i].single.object->resource;
        object->free(object, gl);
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
    if ((unsigned)desc->mode > CLGL_RING_NEWEST)
        return FAIL(CLGL_ERROR_INVALID_ARGUMENT, "%d is no clgl_ring_mode", (int)desc->mode);
    if ((unsigned)desc->access > CLGL_OVERWRITE)
        return FAIL(CLGL_ERROR_INVALID_ARGUMENT, "%d is no clgl_access", (int)desc->access);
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
    TRY(clgli_object_create(bridge, &desc->object, false, &object));
    object->in_ring = true;
    object->owner = OWNER_RING;
    object->access = desc->access;
    object->size = object->storage.size;
    object->queue = bridge->cl.queue;
    choose_syncs(ring, &object->storage);

    struct slot *slot = &ring->slots[ring->depth++];
    slot->since = ++ring->clock;
    clgli_single_handoff_init(&slot->single, object);
    struct handoff *handoff = &slot->single.handoff;
    handoff->context = bridge->context;
    handoff->deferred = true;
    TRY(clgli_handoff_send(handoff, CLGL_TO_CL));

    // A filling thread with no context must be able to start before the first draw.
    struct token *token = &handoff->tokens[CLGL_SYNC_FINISH];
    if (token->fence) {
        bridge->gl.fn.Finish();
        clgli_sync_finish.drop(handoff, token);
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
        stop_ring(&ring->resource, &bridge->gl);
        free_ring(&ring->resource, &bridge->gl);
        return status;
    }
    clgli_resource_add(bridge, &ring->resource);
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
