#include "transport/stage.h"

#include "driver/cl/image.h"
#include "driver/cl/memory.h"
#include "driver/gl/buffer.h"
#include "transport/timer.h"

const char *clgli_stage_objection(const struct transport *transport, const struct storage *storage)
{
    return transport->cl->quirks.no_copy_to_1d_array && storage->shape.target == GL_TEXTURE_1D_ARRAY
               ? "the driver cannot copy a buffer to a 1D array image"
               : NULL;
}

clgl_status clgli_stage_open(const struct transport *transport, struct storage *storage)
{
    struct stage *stage = storage->state;
    if (!stage->name)
        return CLGL_OK;
    const char *objection = clgli_stage_objection(transport, storage);
    if (objection)
        return FAIL(CLGL_ERROR_UNAVAILABLE, "%s", objection);
    storage->copied_by_gl = true;
    if (is_image(storage))
        TRY(clgli_storage_stage_image(transport, storage, &stage->texels));
    return clgli_write_mark_open(transport->gl, stage->name, &(struct shape){.size = storage->size},
                                 &stage->mark);
}

void clgli_stage_stop(struct transport *transport, struct storage *storage, const struct gl *gl)
{
    (void)gl;
    struct stage *stage = storage->state;
    clgli_cl_free_mem(transport->cl, &stage->mem);
}

void clgli_stage_free(struct transport *transport, struct storage *storage, const struct gl *gl)
{
    (void)transport;
    struct stage *stage = storage->state;
    clgli_write_mark_close(gl, &stage->mark);
    clgli_texels_close(gl, &stage->texels);
    clgli_buffer_delete(gl, &stage->name);
}

static bool is_staged(const struct batch *batch, const struct use *use)
{
    const struct stage *stage = use->storage->state;
    return stage->name && must_copy(batch, use);
}

// Buffers come last, as their copies share one change of GL's state. Only wrapped ones are staged,
// and a ring has none.
clgl_status clgli_stage_copy_in_gl(const struct batch *batch)
{
    struct transport *transport = batch->transport;
    const struct gl *gl = transport->gl;
    const bool out = batch->direction == CLGL_TO_CL;
    bool buffers = false;
    for (const struct use *use = batch->uses; use < batch->uses + batch->count; use++) {
        struct stage *stage = use->storage->state;
        if (!out)
            clgli_mark_written(gl, &stage->mark);
        if (!is_staged(batch, use))
            continue;
        clgli_time_gl(batch, ACTIVITY_GL_COPY);
        if (is_image(use->storage))
            TRY(clgli_batch_move_texels(batch, use, &stage->texels, stage->name));
        buffers |= !is_image(use->storage);
        clgli_count(batch->counters, COUNTER_DEVICE_BYTES, use->size);
    }
    if (!buffers)
        return CLGL_OK;

    assert(clgli_is_locked(transport->lock));
    for (const struct use *use = batch->uses; use < batch->uses + batch->count; use++) {
        const struct stage *stage = use->storage->state;
        const GLuint own = use->storage->name;
        if (is_staged(batch, use) && !is_image(use->storage))
            clgli_fast_copy(gl, &transport->fast_copy, out ? own : stage->name,
                            out ? stage->name : own, use->offset, use->size);
    }
    clgli_fast_copy_end(gl, &transport->fast_copy);
    return CLGL_OK;
}

static clgl_status enqueue_copy(const struct batch *batch, const struct use *use, cl_mem stage)
{
    const struct storage *storage = use->storage;
    const struct cl *cl = batch->transport->cl;
    const bool in = batch->direction == CLGL_TO_CL;
    cl_mem buffer = buffer_in_cl(storage);
    if (buffer)
        return CALL_CL(cl, clEnqueueCopyBuffer, batch->queue, in ? stage : buffer,
                       in ? buffer : stage, use->offset, use->offset, use->size, 0, NULL, NULL);
    return in ? CALL_CL(cl, clEnqueueCopyBufferToImage, batch->queue, stage, storage->mem, 0,
                        WHOLE_IMAGE(storage->shape), 0, NULL, NULL)
              : CALL_CL(cl, clEnqueueCopyImageToBuffer, batch->queue, storage->mem, stage,
                        WHOLE_IMAGE(storage->shape), 0, 0, NULL, NULL);
}

clgl_status clgli_stage_copy_in_cl(const struct batch *batch)
{
    for (const struct use *use = batch->uses; use < batch->uses + batch->count; use++) {
        const struct stage *stage = use->storage->state;
        if (!stage->mem || !must_copy(batch, use))
            continue;
        clgli_time_cl(batch, ACTIVITY_CL_COPY);
        TRY(enqueue_copy(batch, use, stage->mem));
        // A copy on each side counts once, and GL's side has counted its own.
        if (!stage->name)
            clgli_count(batch->counters, COUNTER_DEVICE_BYTES, use->size);
    }
    return CLGL_OK;
}
