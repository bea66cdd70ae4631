// Vulkan allocates, and GL and CL both import the memory. A created object lives there. Any other
// is copied, on the GPU, to and from a buffer that does.
#include "driver/cl/memory.h"
#include "transport/heap.h"
#include "transport/leak.h"
#include "transport/route/route.h"
#include "transport/stage.h"

#include <stdlib.h>

struct driver {
    struct heap heap;
    list_call acquire, release;
};

struct external {
    struct stage stage;
    struct region *region;
};

static clgl_status find_calls(const struct cl *cl, struct driver *driver)
{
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
    // With any sync, only a semaphore call makes the memory visible.
    if (!transport->gl->fn.EXT_semaphore || !transport->gl->fn.EXT_semaphore_fd)
        return FAIL(CLGL_ERROR_UNAVAILABLE, "GL lacks GL_EXT_semaphore_fd");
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

// Where CL cannot use an image that is made of imported memory, it gets a buffer of its own.
static clgl_status share_buffer(struct heap *heap, struct storage *storage)
{
    struct external *external = storage->state;
    const struct cl *cl = heap->transport->cl;
    const bool copied = (storage->flags & CLGL_BUFFER_IMAGES) && cl->quirks.no_image_of_imported;
    const bool whole = !copied && (storage->flags & (CLGL_SUB_BUFFERS | CLGL_BUFFER_IMAGES));
    TRY(clgli_heap_buffer(heap, storage->size, whole, &external->region,
                          storage->wrapped ? &external->stage.name : &storage->name,
                          copied ? &external->stage.mem : &storage->mem));
    return copied ? clgli_cl_plain_buffer(cl, storage->size, &storage->mem) : CLGL_OK;
}

static clgl_status share_image(struct heap *heap, struct storage *storage)
{
    struct external *external = storage->state;
    const struct gl *gl = heap->transport->gl;
    storage->verbatim = !storage->wrapped && !needs_conversion(storage) && clgli_heap_has_room() &&
                        clgli_can_mark_textures(gl);
    if (!storage->verbatim)
        return clgli_heap_buffer(heap, storage->size, false, &external->region,
                                 &external->stage.name, &external->stage.mem);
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
    storage->imported = external->stage.name ? external->stage.name : storage->name;
    // A buffer has no layout to change, so it can do without calls that leak. An image cannot.
    if (storage->verbatim || !transport->cl->quirks.leaks_external_lists)
        storage->driver_mem = external->stage.mem ? external->stage.mem : storage->mem;
    storage->skip_steps = !external->stage.name && !external->stage.mem && !storage->driver_mem;
    return clgli_stage_open(transport, storage);
}

static void free_gl(struct transport *transport, struct storage *storage, const struct gl *gl)
{
    struct driver *driver = transport->route_state[CLGL_ROUTE_EXTERNAL];
    struct external *external = storage->state;
    clgli_stage_free(transport, storage, gl);
    clgli_heap_give_back(&driver->heap, external->region, gl);
}

static clgl_status change_hands(const struct batch *batch, bool held, cl_event wait, cl_event *done)
{
    (void)wait, (void)done;
    const struct driver *driver = batch->transport->route_state[CLGL_ROUTE_EXTERNAL];
    if (batch->transport->cl->quirks.leaks_external_lists) {
        if (held && clgli_leak_must_end(batch->transport))
            return CLGL_OK;
        const size_t length = clgli_batch_list(batch, held);
        if (length)
            clgli_leak_list(length);
    }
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
    .objection = clgli_stage_objection,
    .share = share,
    .stop = clgli_stage_stop,
    .free = free_gl,
    .copy_in_gl = clgli_stage_copy_in_gl,
    .copy_in_cl = clgli_stage_copy_in_cl,
    .change_hands = change_hands,
};
