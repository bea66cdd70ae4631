#include "transport/batch.h"

#include "base/log.h"
#include "driver/cl/image.h"
#include "driver/cl/memory.h"

enum {
    // From so many objects on, marking each takes longer than the switch that it overlaps.
    MIN_BATCH = 1000,
};

struct batch clgli_batch_start(struct transport *transport, cl_command_queue queue)
{
    assert(clgli_is_locked(transport->lock));
    return (struct batch){
        .transport = transport,
        .counters = transport->counters,
        .queue = queue,
        .out_of_order = queue == transport->cl->queue && transport->cl->out_of_order,
        .context = transport->context,
        .gl_side = transport->context,
    };
}

struct batch clgli_batch_of_one(struct transport *transport, struct room_for_one *room,
                                cl_command_queue queue)
{
    struct batch batch = clgli_batch_start(transport, queue);
    batch.uses = &room->use;
    batch.count = 1;
    batch.mems = &room->mem;
    batch.names = room->names;
    return batch;
}

clgl_status clgli_batch_order(const struct batch *batch)
{
    if (!batch->out_of_order)
        return CLGL_OK;
    return CALL_CL(batch->transport->cl, clEnqueueBarrierWithWaitList, batch->queue, 0, NULL, NULL);
}

// A ring hands over one object, so it never takes the batched path, which needs the bridge's lock.
void clgli_batch_end_gl(const struct batch *batch)
{
    struct transport *transport = batch->transport;
    const struct gl *gl = transport->gl;
    assert(batch->count < MIN_BATCH || clgli_is_locked(transport->lock));
    const bool batched =
        batch->count >= MIN_BATCH && clgli_may_stay_resident(gl, &transport->residency_marker);
    for (size_t i = 0; i < batch->count; i++) {
        struct storage *storage = batch->uses[i].storage;
        if (batched && !is_image(storage) && storage->imported && !storage->copied_by_gl)
            clgli_stay_resident(gl, &storage->mark);
        else
            clgli_storage_end_gl(gl, storage);
    }
    if (batched)
        gl_barrier(gl);
}

clgl_status clgli_batch_move_texels(const struct batch *batch, const struct use *use,
                                    struct texels *texels, GLuint buffer)
{
    const struct gl *gl = batch->transport->gl;
    struct storage *storage = use->storage;
    const uint64_t start = clgli_now();
    const clgl_status status =
        batch->direction == CLGL_TO_CL
            ? clgli_texels_to_buffer(gl, texels, buffer)
            : clgli_texels_from_buffer(gl, texels, buffer, use->access == CLGL_OVERWRITE);
    const char *reason = texels->host_reason;
    if (texels->waited)
        clgli_count_wait(batch->counters, reason ? "convert on the host" : "wait for GL", start);
    if (reason)
        clgli_count(batch->counters, COUNTER_CONVERTED_BYTES, use->size);
    if (reason && !storage->host_reason && batch->counters)
        WARN("the host converts the texels of %s: %s", clgli_label(storage, 1).text, reason);
    if (reason)
        storage->host_reason = reason;
    return status;
}

clgl_status clgli_batch_copy_host(const struct batch *batch, const struct use *use, void *host,
                                  cl_bool blocking)
{
    const struct cl *cl = batch->transport->cl;
    const struct storage *storage = use->storage;
    const bool in = batch->direction == CLGL_TO_CL;
    cl_mem buffer = buffer_in_cl(storage);
    if (buffer)
        return in ? CALL_CL(cl, clEnqueueWriteBuffer, batch->queue, buffer, blocking, use->offset,
                            use->size, host, 0, NULL, NULL)
                  : CALL_CL(cl, clEnqueueReadBuffer, batch->queue, buffer, blocking, use->offset,
                            use->size, host, 0, NULL, NULL);
    return in ? CALL_CL(cl, clEnqueueWriteImage, batch->queue, storage->mem, blocking,
                        WHOLE_IMAGE(storage->shape), 0, 0, host, 0, NULL, NULL)
              : CALL_CL(cl, clEnqueueReadImage, batch->queue, storage->mem, blocking,
                        WHOLE_IMAGE(storage->shape), 0, 0, host, 0, NULL, NULL);
}

cl_uint clgli_batch_list(const struct batch *batch, bool held)
{
    cl_uint count = 0;
    for (size_t i = 0; i < batch->count; i++)
        if (batch->uses[i].storage->driver_mem && batch->uses[i].storage->held != held)
            batch->mems[count++] = batch->uses[i].storage->driver_mem;
    return count;
}

clgl_status clgli_batch_call(const struct batch *batch, const char *name, list_call call, bool held,
                             cl_event wait, cl_event *done)
{
    const cl_uint count = clgli_batch_list(batch, held);
    if (count == 0)
        return CLGL_OK;
    if (done)
        clgli_cl_free_event(batch->transport->cl, done);
    TRY(cl_result(batch->transport->cl, name,
                  call(batch->queue, count, batch->mems, wait != NULL, wait ? &wait : NULL, done)));
    for (size_t i = 0; i < batch->count; i++)
        batch->uses[i].storage->held = held;
    return CLGL_OK;
}
