// Staged copies through host memory, of only the range and direction that the use needs.
#include "driver/cl/memory.h"
#include "driver/gl/buffer.h"
#include "driver/gl/staging.h"
#include "transport/route/route.h"

struct copy {
    struct staging staging; // a byte has the same offset here as in the object
    cl_mem pin;
    struct texels texels;
};

static clgl_status share(clgl_bridge *bridge, struct storage *storage)
{
    struct copy *copy = storage->state;
    if (is_image(storage)) {
        TRY(clgli_stage_image(bridge, storage, &copy->texels));
    } else {
        TRY(clgli_storage_make_gl(&bridge->gl, storage));
        TRY(clgli_cl_buffer(&bridge->cl, storage->size, &storage->mem));
    }
    TRY(clgli_staging_create(&bridge->gl, storage->size, &copy->staging));
    copy->pin = clgli_cl_pin(&bridge->cl, copy->staging.host, storage->size);
    return CLGL_OK;
}

static void stop(clgl_bridge *bridge, struct storage *storage, const struct gl *gl)
{
    (void)gl;
    struct copy *copy = storage->state;
    clgli_cl_free_mem(&bridge->cl, &copy->pin);
}

static void free_gl(clgl_bridge *bridge, struct storage *storage, const struct gl *gl)
{
    (void)bridge;
    struct copy *copy = storage->state;
    clgli_texels_close(gl, &copy->texels);
    clgli_staging_destroy(gl, &copy->staging);
}

static clgl_status gl_out(struct handoff *handoff)
{
    const struct gl *gl = &handoff->bridge->gl;
    FOR_EACH_ON (handoff, CLGL_ROUTE_COPY, object) {
        const struct copy *copy = object->storage.state;
        if (!must_copy(handoff, object))
            continue;
        if (is_image(&object->storage))
            TRY(clgli_texels_to_buffer(gl, &copy->texels, copy->staging.name));
        else
            clgli_buffer_copy(gl, object->storage.name, object->offset, copy->staging.name,
                              object->offset, object->size);
        TRY(clgli_staging_to_host(gl, &copy->staging, object->offset, object->size));
    }
    return CLGL_OK;
}

static clgl_status enqueue_copy(const struct handoff *handoff, const clgl_object *object)
{
    const struct cl *cl = &handoff->bridge->cl;
    const struct storage *storage = &object->storage;
    const struct copy *copy = storage->state;
    const bool in = handoff->direction == CLGL_TO_CL;
    uint8_t *host = copy->staging.host + object->offset;

    if (is_image(storage) && !storage->backing) {
        const size_t origin[3] = {0};
        const size_t region[3] = {storage->shape.width, storage->shape.height,
                                  storage->shape.depth};
        return in ? CALL_CL(cl, clEnqueueWriteImage, handoff->queue, storage->mem, CL_FALSE, origin,
                            region, 0, 0, host, 0, NULL, NULL)
                  : CALL_CL(cl, clEnqueueReadImage, handoff->queue, storage->mem, CL_FALSE, origin,
                            region, 0, 0, host, 0, NULL, NULL);
    }
    cl_mem mem = storage->backing ? storage->backing : storage->mem;
    return in ? CALL_CL(cl, clEnqueueWriteBuffer, handoff->queue, mem, CL_FALSE, object->offset,
                        object->size, host, 0, NULL, NULL)
              : CALL_CL(cl, clEnqueueReadBuffer, handoff->queue, mem, CL_FALSE, object->offset,
                        object->size, host, 0, NULL, NULL);
}

static clgl_status cl_copy(struct handoff *handoff)
{
    FOR_EACH_ON (handoff, CLGL_ROUTE_COPY, object) {
        if (!must_copy(handoff, object))
            continue;
        TRY(enqueue_copy(handoff, object));
        count_bytes(handoff, COUNTER_HOST_BYTES, object->size);
    }
    return CLGL_OK;
}

// A copy from staging also reaches immutable buffers, which glBufferSubData does not.
static clgl_status gl_in(struct handoff *handoff)
{
    const struct gl *gl = &handoff->bridge->gl;
    FOR_EACH_ON (handoff, CLGL_ROUTE_COPY, object) {
        const struct copy *copy = object->storage.state;
        if (!must_copy(handoff, object))
            continue;
        clgli_staging_to_buffer(gl, &copy->staging, object->offset, object->size);
        if (is_image(&object->storage))
            TRY(clgli_texels_from_buffer(gl, &copy->texels, copy->staging.name));
        else
            clgli_buffer_copy(gl, copy->staging.name, object->offset, object->storage.name,
                              object->offset, object->size);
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
    .steps = {gl_out, cl_copy, cl_copy, gl_in},
};
