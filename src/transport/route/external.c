// Vulkan allocates, and GL and CL both import the memory. A created object lives there. Any other
// is copied, on the GPU, to and from a buffer that does.
#include "base/log.h"
#include "driver/cl/image.h"
#include "driver/cl/memory.h"
#include "driver/gl/buffer.h"
#include "transport/heap.h"
#include "transport/route/route.h"

#include <stdlib.h>

struct driver {
    struct heap heap;
    list_call acquire, release; // NULL where they are left out
};

struct external {
    struct region *region;
    GLuint stage;     // the GL buffer in shared memory, for an object that is not there itself
    cl_mem stage_mem; // the CL buffer in shared memory, where storage.mem is not there itself
    struct texels texels;
    struct write_mark mark; // of the stage
};

static clgl_status find_calls(const struct cl *cl, struct driver *driver)
{
    if (cl->quirks.leaks_external_lists) {
        LOG("this driver leaks in CL's acquire and release of external memory, and "
            "needs neither, so they are left out");
        return CLGL_OK;
    }
    driver->acquire = (list_call)clgli_cl_function(&cl->fn, cl->platform,
                                                   "clEnqueueAcquireExternalMemObjectsKHR");
    driver->release = (list_call)clgli_cl_function(&cl->fn, cl->platform,
                                                   "clEnqueueReleaseExternalMemObjectsKHR");
    if (!driver->acquire || !driver->release)
        return FAIL(CLGL_ERROR_UNAVAILABLE, "the CL platform lacks cl_khr_external_memory's calls");
    return CLGL_OK;
}

static clgl_status open_route(struct transport *transport)
{
    const struct cl *cl = transport->cl;
    if (!transport->gl->fn.EXT_memory_object || !transport->gl->fn.EXT_memory_object_fd)
        return FAIL(CLGL_ERROR_UNAVAILABLE, "GL lacks GL_EXT_memory_object_fd");
    TRY(clgli_cl_require(cl, "cl_khr_external_memory_opaque_fd"));
    if (!cl->fn.clCreateBufferWithProperties || !cl->fn.clCreateImageWithProperties)
        return FAIL(CLGL_ERROR_UNAVAILABLE, "the OpenCL loader is older than OpenCL 3.0");

    struct driver *driver = calloc(1, sizeof *driver);
    if (!driver)
        return FAIL_MEMORY();
    transport->route_state[CLGL_ROUTE_EXTERNAL] = driver;
    TRY(find_calls(cl, driver));
    return clgli_heap_open(&driver->heap, transport);
}

static void close_route(struct transport *transport, const struct gl *gl)
{
    struct driver *driver = transport->route_state[CLGL_ROUTE_EXTERNAL];
    clgli_heap_close(&driver->heap, gl);
    free(driver);
    transport->route_state[CLGL_ROUTE_EXTERNAL] = NULL;
}

static const char *objection(const struct transport *transport, const struct storage *storage)
{
    return transport->cl->quirks.no_copy_to_1d_array && storage->shape.target == GL_TEXTURE_1D_ARRAY
               ? "the driver cannot copy a buffer to a 1D array image"
               : NULL;
}

// Where CL cannot use an image that is made of imported memory, it gets a buffer of its own.
static clgl_status share_buffer(struct heap *heap, struct storage *storage)
{
    struct external *external = storage->state;
    const struct cl *cl = heap->transport->cl;
    const bool copied = (storage->flags & CLGL_BUFFER_IMAGES) && cl->quirks.no_image_of_imported;
    const bool whole = !copied && (storage->flags & (CLGL_SUB_BUFFERS | CLGL_BUFFER_IMAGES));
    TRY(clgli_heap_buffer(heap, storage->size, whole, &external->region,
                          storage->wrapped ? &external->stage : &storage->name,
                          copied ? &external->stage_mem : &storage->mem));
    return copied ? clgli_cl_plain_buffer(cl, storage->size, &storage->mem) : CLGL_OK;
}

static clgl_status share_image(struct heap *heap, struct storage *storage)
{
    struct external *external = storage->state;
    const struct gl *gl = heap->transport->gl;
    storage->verbatim = !storage->wrapped && !clgli_storage_needs_conversion(storage) &&
                        clgli_heap_has_room() && clgli_can_mark_textures(gl);
    if (!storage->verbatim) {
        TRY(clgli_heap_buffer(heap, storage->size, false, &external->region, &external->stage,
                              &external->stage_mem));
        return clgli_storage_stage_image(heap->transport, storage, &external->texels);
    }
    const clgl_status status =
        clgli_heap_texture(heap, &storage->shape, &external->region, &storage->name, &storage->mem);
    TRY(status == CLGL_ERROR_CL ? CLGL_ERROR_UNAVAILABLE : status);
    return clgli_write_mark_open(gl, storage->name, &storage->shape, &storage->mark);
}

static clgl_status share(struct transport *transport, struct storage *storage)
{
    struct driver *driver = transport->route_state[CLGL_ROUTE_EXTERNAL];
    struct external *external = storage->state;
    TRY((is_image(storage) ? share_image : share_buffer)(&driver->heap, storage));
    storage->imported = external->stage ? external->stage : storage->name;
    if (driver->acquire)
        storage->driver_mem = external->stage_mem ? external->stage_mem : storage->mem;
    storage->skip_steps = !external->stage && !external->stage_mem && !storage->driver_mem;
    if (!external->stage)
        return CLGL_OK;
    const struct shape stage = {.size = storage->size};
    return clgli_write_mark_open(transport->gl, external->stage, &stage, &external->mark);
}

static void stop(struct transport *transport, struct storage *storage, const struct gl *gl)
{
    (void)gl;
    struct external *external = storage->state;
    clgli_cl_free_mem(transport->cl, &external->stage_mem);
}

static void free_gl(struct transport *transport, struct storage *storage, const struct gl *gl)
{
    struct driver *driver = transport->route_state[CLGL_ROUTE_EXTERNAL];
    struct external *external = storage->state;
    clgli_write_mark_close(gl, &external->mark);
    clgli_texels_close(gl, &external->texels);
    clgli_buffer_delete(gl, &external->stage);
    clgli_heap_give_back(&driver->heap, external->region, gl);
}

static bool is_staged(const struct batch *batch, const struct use *use)
{
    const struct external *external = use->storage->state;
    return external->stage && must_copy(batch, use);
}

// Buffers come last, as their copies share one change of GL's state. Only wrapped ones are staged,
// and a ring has none.
static clgl_status copy_in_gl(const struct batch *batch)
{
    struct transport *transport = batch->transport;
    const struct gl *gl = transport->gl;
    const bool out = batch->direction == CLGL_TO_CL;
    bool buffers = false;
    for (const struct use *use = batch->uses; use < batch->uses + batch->count; use++) {
        const struct external *external = use->storage->state;
        if (!out)
            clgli_mark_written(gl, &external->mark);
        if (!is_staged(batch, use))
            continue;
        if (is_image(use->storage))
            TRY((out ? clgli_texels_to_buffer : clgli_texels_from_buffer)(gl, &external->texels,
                                                                          external->stage));
        buffers |= !is_image(use->storage);
        clgli_count(batch->counters, COUNTER_DEVICE_BYTES, use->size);
    }
    if (!buffers)
        return CLGL_OK;

    assert(clgli_is_locked(transport->lock));
    for (const struct use *use = batch->uses; use < batch->uses + batch->count; use++) {
        const GLuint own = use->storage->name, stage = use->storage->imported;
        if (is_staged(batch, use) && !is_image(use->storage))
            clgli_fast_copy(gl, &transport->fast_copy, out ? own : stage, out ? stage : own,
                            use->offset, use->size);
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

static clgl_status copy_in_cl(const struct batch *batch)
{
    for (const struct use *use = batch->uses; use < batch->uses + batch->count; use++) {
        const struct external *external = use->storage->state;
        if (!external->stage_mem || !must_copy(batch, use))
            continue;
        TRY(enqueue_copy(batch, use, external->stage_mem));
        // A copy on each side counts once, and GL's side has counted its own.
        if (!external->stage)
            clgli_count(batch->counters, COUNTER_DEVICE_BYTES, use->size);
    }
    return CLGL_OK;
}

static clgl_status change_hands(const struct batch *batch, bool held, cl_event wait, cl_event *done)
{
    (void)wait, (void)done;
    const struct driver *driver = batch->transport->route_state[CLGL_ROUTE_EXTERNAL];
    return clgli_batch_call(batch,
                            held ? "clEnqueueAcquireExternalMemObjectsKHR"
                                 : "clEnqueueReleaseExternalMemObjectsKHR",
                            held ? driver->acquire : driver->release, held, NULL, NULL);
}

const struct route clgli_route_external = {
    .name = "external",
    .syncs = 1U << CLGL_SYNC_SEMAPHORE | 1U << CLGL_SYNC_FINISH,
    .state_size = sizeof(struct external),
    .open = open_route,
    .close = close_route,
    .objection = objection,
    .share = share,
    .stop = stop,
    .free = free_gl,
    .copy_in_gl = copy_in_gl,
    .copy_in_cl = copy_in_cl,
    .change_hands = change_hands,
};
