// Vulkan allocates, and GL and CL both import the memory. A created object lives there. Any other
// is copied, on the GPU, to and from a buffer that does.
#include "base/log.h"
#include "driver/cl/memory.h"
#include "driver/gl/buffer.h"
#include "transport/heap.h"
#include "transport/route/route.h"
#include "transport/sync/semaphore_pool.h"

#include <stdlib.h>

typedef cl_int(CL_API_CALL *change_hands_function)(cl_command_queue, cl_uint, const cl_mem *,
                                                   cl_uint, const cl_event *, cl_event *);

struct driver {
    struct heap heap;
    change_hands_function acquire, release; // NULL where they are left out
};

struct external {
    struct region *region;
    GLuint stage;     // the GL buffer in shared memory, for an object that is not there itself
    cl_mem stage_mem; // the CL buffer in shared memory, where storage.mem is not there itself
    struct texels texels;
    struct write_mark mark; // of the stage
};

static clgl_status check_drivers(const clgl_bridge *bridge, uint8_t uuid[UUID_SIZE])
{
    const struct cl *cl = &bridge->cl;
    if (!bridge->gl.fn.EXT_memory_object || !bridge->gl.fn.EXT_memory_object_fd)
        return FAIL(CLGL_ERROR_UNAVAILABLE, "GL lacks GL_EXT_memory_object_fd");
    TRY(clgli_cl_require(cl, "cl_khr_external_memory_opaque_fd"));
    if (!cl->fn.clCreateBufferWithProperties || !cl->fn.clCreateImageWithProperties)
        return FAIL(CLGL_ERROR_UNAVAILABLE, "the OpenCL loader is older than OpenCL 3.0");
    if (!clgli_cl_uuid(&cl->fn, cl->platform, cl->device, uuid) ||
        !clgli_gl_has_uuid(&bridge->gl, uuid))
        return FAIL(CLGL_ERROR_UNAVAILABLE, "GL and CL are not on one device, by their UUIDs");
    return CLGL_OK;
}

static clgl_status find_calls(const clgl_bridge *bridge, struct driver *driver)
{
    const struct cl *cl = &bridge->cl;
    if (cl->quirks.leaks_external_lists) {
        LOG("this driver leaks in CL's acquire and release of external memory, and "
            "needs neither, so they are left out");
        return CLGL_OK;
    }
    driver->acquire = (change_hands_function)clgli_cl_function(
        &cl->fn, cl->platform, "clEnqueueAcquireExternalMemObjectsKHR");
    driver->release = (change_hands_function)clgli_cl_function(
        &cl->fn, cl->platform, "clEnqueueReleaseExternalMemObjectsKHR");
    if (!driver->acquire || !driver->release)
        return FAIL(CLGL_ERROR_UNAVAILABLE, "the CL platform lacks cl_khr_external_memory's calls");
    return CLGL_OK;
}

static clgl_status open_route(clgl_bridge *bridge)
{
    const struct cl *cl = &bridge->cl;
    uint8_t uuid[UUID_SIZE];
    TRY(check_drivers(bridge, uuid));

    struct driver *driver = calloc(1, sizeof *driver);
    if (!driver)
        return FAIL_MEMORY();
    bridge->route_state[CLGL_ROUTE_EXTERNAL] = driver;
    TRY(find_calls(bridge, driver));

    cl_uint bits = 0;
    TRY(CALL_CL(cl, clGetDeviceInfo, cl->device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof bits, &bits,
                NULL));
    TRY(clgli_vulkan_open(uuid, &bridge->vulkan));
    driver->heap = (struct heap){
        .gl = &bridge->gl,
        .context = &bridge->context,
        .cl = cl,
        .vulkan = bridge->vulkan,
        .alignment = max_size(max_size(bits / 8, 256), clgli_vulkan_alignment(bridge->vulkan)),
    };
    return CLGL_OK;
}

static void close_route(clgl_bridge *bridge, const struct gl *gl)
{
    struct driver *driver = bridge->route_state[CLGL_ROUTE_EXTERNAL];
    if (driver)
        clgli_heap_close(&driver->heap, gl);
    clgli_vulkan_close(bridge->vulkan);
    bridge->vulkan = NULL;
    free(driver);
    bridge->route_state[CLGL_ROUTE_EXTERNAL] = NULL;
}

static const char *objection(const clgl_bridge *bridge, const struct storage *storage)
{
    (void)bridge;
    return storage->shape.target == GL_TEXTURE_1D_ARRAY
               ? "NVIDIA cannot copy a buffer to a 1D array image"
               : NULL;
}

// NVIDIA cannot use an image that is made of imported memory, so CL may need a buffer of its own.
static clgl_status share_buffer(clgl_bridge *bridge, struct heap *heap, struct storage *storage)
{
    struct external *external = storage->state;
    const bool copied = storage->flags & CLGL_BUFFER_IMAGES;
    struct placement placement = {0};
    const clgl_status status = clgli_heap_buffer(
        heap, storage->size, !copied && (storage->flags & CLGL_SUB_BUFFERS), &placement);
    external->region = placement.region;
    storage->imported = placement.name;
    *(storage->wrapped ? &external->stage : &storage->name) = placement.name;
    *(copied ? &external->stage_mem : &storage->mem) = placement.mem;
    TRY(status);
    return copied ? clgli_cl_plain_buffer(&bridge->cl, storage->size, &storage->mem) : CLGL_OK;
}

static clgl_status share_texture(clgl_bridge *bridge, struct heap *heap, struct storage *storage)
{
    struct external *external = storage->state;
    struct placement placement = {0};
    const clgl_status status = clgli_heap_texture(heap, &storage->shape, &placement);
    external->region = placement.region;
    storage->imported = storage->name = placement.name;
    storage->mem = placement.mem;
    storage->verbatim = true;
    TRY(status == CLGL_ERROR_CL ? CLGL_ERROR_UNAVAILABLE : status);
    return clgli_write_mark_open(&bridge->gl, storage->name, &storage->shape, &storage->mark);
}

static clgl_status stage_image(clgl_bridge *bridge, struct heap *heap, struct storage *storage)
{
    struct external *external = storage->state;
    struct placement placement = {0};
    const clgl_status status = clgli_heap_buffer(heap, storage->size, false, &placement);
    external->region = placement.region;
    storage->imported = external->stage = placement.name;
    external->stage_mem = placement.mem;
    TRY(status);
    return clgli_stage_image(bridge, storage, &external->texels);
}

static clgl_status share(clgl_bridge *bridge, struct storage *storage)
{
    struct driver *driver = bridge->route_state[CLGL_ROUTE_EXTERNAL];
    struct external *external = storage->state;
    if (!is_image(storage))
        TRY(share_buffer(bridge, &driver->heap, storage));
    else if (!storage->wrapped && !clgli_needs_conversion(storage) && clgli_heap_has_room() &&
             clgli_can_mark_textures(&bridge->gl))
        TRY(share_texture(bridge, &driver->heap, storage));
    else
        TRY(stage_image(bridge, &driver->heap, storage));
    storage->inert = !external->stage && !external->stage_mem && !driver->acquire;
    if (!external->stage)
        return CLGL_OK;
    const struct shape stage = {.size = storage->size};
    return clgli_write_mark_open(&bridge->gl, external->stage, &stage, &external->mark);
}

static void stop(clgl_bridge *bridge, struct storage *storage, const struct gl *gl)
{
    (void)gl;
    struct external *external = storage->state;
    clgli_cl_free_mem(&bridge->cl, &external->stage_mem);
}

static void free_gl(clgl_bridge *bridge, struct storage *storage, const struct gl *gl)
{
    struct driver *driver = bridge->route_state[CLGL_ROUTE_EXTERNAL];
    struct external *external = storage->state;
    clgli_write_mark_close(gl, &external->mark);
    clgli_texels_close(gl, &external->texels);
    clgli_buffer_delete(gl, &external->stage);
    clgli_heap_give_back(&driver->heap, external->region, gl);
}

static clgl_status gl_copy_images(struct handoff *handoff)
{
    const struct gl *gl = &handoff->bridge->gl;
    FOR_EACH_ON (handoff, CLGL_ROUTE_EXTERNAL, object) {
        const struct external *external = object->storage.state;
        if (!is_image(&object->storage) || !external->stage || !must_copy(handoff, object))
            continue;
        TRY(handoff->direction == CLGL_TO_CL
                ? clgli_texels_to_buffer(gl, &external->texels, external->stage)
                : clgli_texels_from_buffer(gl, &external->texels, external->stage));
        count_bytes(handoff, COUNTER_DEVICE_BYTES, object->size);
    }
    return CLGL_OK;
}

static clgl_status gl_copy(struct handoff *handoff)
{
    clgl_bridge *bridge = handoff->bridge;
    const bool out = handoff->direction == CLGL_TO_CL;
    TRY(gl_copy_images(handoff));

    // Only wrapped buffers get here, and a ring has none: the bridge's lock is held.
    bool copied = false;
    FOR_EACH_ON (handoff, CLGL_ROUTE_EXTERNAL, object) {
        const struct external *external = object->storage.state;
        const GLuint own = object->storage.name;
        if (is_image(&object->storage) || !external->stage || !must_copy(handoff, object))
            continue;
        clgli_fast_copy(&bridge->gl, &bridge->fast_copy, out ? own : external->stage,
                        out ? external->stage : own, object->offset, object->size);
        count_bytes(handoff, COUNTER_DEVICE_BYTES, object->size);
        copied = true;
    }
    if (copied)
        clgli_fast_copy_end(&bridge->gl, &bridge->fast_copy);
    return CLGL_OK;
}

static clgl_status gl_in(struct handoff *handoff)
{
    FOR_EACH_ON (handoff, CLGL_ROUTE_EXTERNAL, object) {
        const struct external *external = object->storage.state;
        clgli_mark_written(&handoff->bridge->gl, &external->mark);
    }
    return gl_copy(handoff);
}

static clgl_status cl_copy_one(const struct handoff *handoff, const clgl_object *object,
                               cl_mem stage)
{
    const struct storage *storage = &object->storage;
    const struct cl *cl = &handoff->bridge->cl;
    const bool in = handoff->direction == CLGL_TO_CL;
    const size_t origin[3] = {0};
    const size_t region[3] = {storage->shape.width, storage->shape.height, storage->shape.depth};
    cl_mem buffer = is_image(storage) ? storage->backing : storage->mem;
    if (buffer)
        return CALL_CL(cl, clEnqueueCopyBuffer, handoff->queue, in ? stage : buffer,
                       in ? buffer : stage, object->offset, object->offset, object->size, 0, NULL,
                       NULL);
    return in ? CALL_CL(cl, clEnqueueCopyBufferToImage, handoff->queue, stage, storage->mem, 0,
                        origin, region, 0, NULL, NULL)
              : CALL_CL(cl, clEnqueueCopyImageToBuffer, handoff->queue, storage->mem, stage, origin,
                        region, 0, 0, NULL, NULL);
}

static clgl_status cl_copy(struct handoff *handoff)
{
    FOR_EACH_ON (handoff, CLGL_ROUTE_EXTERNAL, object) {
        const struct external *external = object->storage.state;
        if (!external->stage_mem || !must_copy(handoff, object))
            continue;
        TRY(cl_copy_one(handoff, object, external->stage_mem));
        // A copy on each side counts once, and GL's side has counted its own.
        if (!external->stage)
            count_bytes(handoff, COUNTER_DEVICE_BYTES, object->size);
    }
    return CLGL_OK;
}

static cl_mem imported_mem(const struct storage *storage)
{
    const struct external *external = storage->state;
    return external->stage_mem ? external->stage_mem : storage->mem;
}

static clgl_status change_hands(struct handoff *handoff, bool held)
{
    const struct driver *driver = handoff->bridge->route_state[CLGL_ROUTE_EXTERNAL];
    const cl_uint count =
        driver->acquire ? clgli_collect(handoff, CLGL_ROUTE_EXTERNAL, held, imported_mem) : 0;
    if (count == 0)
        return CLGL_OK;
    const change_hands_function call = held ? driver->acquire : driver->release;
    TRY(cl_status(held ? "clEnqueueAcquireExternalMemObjectsKHR"
                       : "clEnqueueReleaseExternalMemObjectsKHR",
                  call(handoff->queue, count, handoff->lists.mems, 0, NULL, NULL)));
    clgli_mark_held(handoff, CLGL_ROUTE_EXTERNAL, held);
    return CLGL_OK;
}

static clgl_status cl_in(struct handoff *handoff)
{
    TRY(change_hands(handoff, true));
    TRY(clgli_handoff_order(handoff));
    return cl_copy(handoff);
}

static clgl_status cl_out(struct handoff *handoff)
{
    TRY(cl_copy(handoff));
    TRY(clgli_handoff_order(handoff));
    return change_hands(handoff, false);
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
    .steps = {gl_copy, cl_in, cl_out, gl_in},
};
