// Staged copies through host memory, of only the range and direction that the use needs.
#include "driver/cl/memory.h"
#include "driver/gl/buffer.h"
#include "driver/gl/staging.h"
#include "transport/route/route.h"
#include "transport/timer.h"

struct copy {
    struct staging staging; // a byte has the same offset here as in the object
    cl_mem pin;
    struct texels texels;
};

static clgl_status share(struct transport *transport, struct storage *storage)
{
    struct copy *copy = storage->state;
    storage->copied_by_gl = true;
    if (is_image(storage)) {
        TRY(clgli_storage_stage_image(transport, storage, &copy->texels));
    } else {
        TRY(clgli_storage_make_gl(transport->gl, storage));
        TRY(clgli_cl_buffer(transport->cl, storage->size, &storage->mem));
    }
    TRY(clgli_staging_create(transport->gl, storage->size, may_stage_in_a_map(transport),
                             &copy->staging));
    copy->pin = clgli_cl_pin(transport->cl, copy->staging.host, storage->size);
    return CLGL_OK;
}

static void stop(struct transport *transport, struct storage *storage, const struct gl *gl)
{
    (void)gl;
    struct copy *copy = storage->state;
    clgli_cl_free_mem(transport->cl, &copy->pin);
}

static void free_gl(struct transport *transport, struct storage *storage, const struct gl *gl)
{
    (void)transport;
    struct copy *copy = storage->state;
    clgli_texels_close(gl, &copy->texels);
    clgli_staging_destroy(gl, &copy->staging);
}

static clgl_status to_staging(const struct batch *batch, const struct use *use)
{
    const struct gl *gl = batch->transport->gl;
    struct copy *copy = use->storage->state;
    if (is_image(use->storage))
        TRY(clgli_batch_move_texels(batch, use, &copy->texels, copy->staging.name));
    else
        clgli_buffer_copy(gl, use->storage->name, use->offset, copy->staging.name, use->offset,
                          use->size);
    return clgli_staging_to_host(gl, &copy->staging, use->offset, use->size);
}

// A copy from staging also reaches immutable buffers, which glBufferSubData does not.
static clgl_status from_staging(const struct batch *batch, const struct use *use)
{
    const struct gl *gl = batch->transport->gl;
    struct copy *copy = use->storage->state;
    clgli_staging_to_buffer(gl, &copy->staging, use->offset, use->size);
    if (is_image(use->storage))
        return clgli_batch_move_texels(batch, use, &copy->texels, copy->staging.name);
    clgli_buffer_copy(gl, copy->staging.name, use->offset, use->storage->name, use->offset,
                      use->size);
    return CLGL_OK;
}

static clgl_status copy_in_gl(const struct batch *batch)
{
    for (const struct use *use = batch->uses; use < batch->uses + batch->count; use++) {
        if (!must_copy(batch, use))
            continue;
        clgli_time_gl(batch, ACTIVITY_GL_COPY);
        TRY((batch->direction == CLGL_TO_CL ? to_staging : from_staging)(batch, use));
    }
    return CLGL_OK;
}

static clgl_status copy_in_cl(const struct batch *batch)
{
    for (const struct use *use = batch->uses; use < batch->uses + batch->count; use++) {
        const struct copy *copy = use->storage->state;
        if (!must_copy(batch, use))
            continue;
        clgli_time_cl(batch, ACTIVITY_CL_COPY);
        TRY(clgli_batch_copy_host(batch, use, copy->staging.host + use->offset, CL_FALSE));
        clgli_count(batch->counters, COUNTER_HOST_BYTES, use->size);
    }
    return CLGL_OK;
}

const struct route clgli_route_copy = {
    .name = "copy",
    .syncs = 1U << CLGL_SYNC_FINISH,
    .state_size = sizeof(struct copy),
    .share = share,
    .stop = stop,
    .free = free_gl,
    .copy_in_gl = copy_in_gl,
    .copy_in_cl = copy_in_cl,
};
