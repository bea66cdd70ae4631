// A persistently mapped GL buffer is the CL buffer's host pointer. Such memory is current on the
// host only while CL has it mapped, so it is mapped for as long as GL has the object.
#include "driver/gl/buffer.h"
#include "transport/route/route.h"
#include "transport/sync/semaphore_pool.h"

struct mapped {
    void *host;
    bool in_use; // CL has mapped it at least once
};

static clgl_status open_route(clgl_bridge *bridge)
{
    if (!bridge->gl.fn.BufferStorage)
        return FAIL(CLGL_ERROR_UNAVAILABLE,
                    "GL lacks persistent maps (GL 4.4, GL_ARB_buffer_storage or "
                    "GL_EXT_buffer_storage)");
    return CLGL_OK;
}

static const char *objection(const clgl_bridge *bridge, const struct storage *storage)
{
    (void)bridge;
    if (is_image(storage))
        return "an image cannot be mapped";
    return storage->wrapped ? "a wrapped buffer's storage is not clgl's to map" : NULL;
}

static clgl_status map(const struct cl *cl, cl_command_queue queue, const struct storage *storage,
                       cl_bool blocking)
{
    const struct mapped *mapped = storage->state;
    cl_int error = CL_SUCCESS;
    void *host =
        cl->fn.clEnqueueMapBuffer(queue, storage->mem, blocking, CL_MAP_READ | CL_MAP_WRITE, 0,
                                  storage->size, 0, NULL, NULL, &error);
    TRY(cl_made("clEnqueueMapBuffer", host, error));
    if (host == mapped->host)
        return CLGL_OK;
    cl->fn.clEnqueueUnmapMemObject(queue, storage->mem, host, 0, NULL, NULL);
    return FAIL(CLGL_ERROR_UNAVAILABLE, "the CL driver does not map a buffer at its host pointer");
}

static clgl_status share(clgl_bridge *bridge, struct storage *storage)
{
    const struct cl *cl = &bridge->cl;
    struct mapped *mapped = storage->state;
    const struct buffer_desc desc = {
        .kind = BUFFER_PERSISTENT,
        .size = storage->size,
        .map = &mapped->host,
    };
    TRY(clgli_buffer_create(&bridge->gl, &desc, &storage->name));

    cl_int error = CL_SUCCESS;
    storage->mem = cl->fn.clCreateBuffer(cl->context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR,
                                         storage->size, mapped->host, &error);
    TRY(cl_made("clCreateBuffer", storage->mem, error));
    TRY(map(cl, cl->service, storage, CL_TRUE));
    mapped->in_use = true;
    return CLGL_OK;
}

// Unmapping makes a device with its own memory read the host's, which goes with the GL context.
static void stop(clgl_bridge *bridge, struct storage *storage, const struct gl *gl)
{
    const struct cl *cl = &bridge->cl;
    const struct mapped *mapped = storage->state;
    if (!mapped->in_use || storage->held || (!gl && !cl->is_cpu))
        return;
    cl->fn.clEnqueueUnmapMemObject(cl->service, storage->mem, mapped->host, 0, NULL, NULL);
    clgli_cl_finish(cl, cl->service);
}

static clgl_status cl_in(struct handoff *handoff)
{
    FOR_EACH_ON (handoff, CLGL_ROUTE_MAPPED, object) {
        struct storage *storage = &object->storage;
        const struct mapped *mapped = storage->state;
        if (!storage->held)
            TRY(CALL_CL(&handoff->bridge->cl, clEnqueueUnmapMemObject, handoff->queue, storage->mem,
                        mapped->host, 0, NULL, NULL));
        storage->held = true;
    }
    return CLGL_OK;
}

static clgl_status cl_out(struct handoff *handoff)
{
    if (handoff->gl_may_be_gone)
        return CLGL_OK;
    FOR_EACH_ON (handoff, CLGL_ROUTE_MAPPED, object) {
        if (object->storage.held)
            TRY(map(&handoff->bridge->cl, handoff->queue, &object->storage, CL_FALSE));
        object->storage.held = false;
    }
    return CLGL_OK;
}

const struct route clgli_route_mapped = {
    .name = "mapped",
    .syncs = 1U << CLGL_SYNC_FINISH,
    .state_size = sizeof(struct mapped),
    .open = open_route,
    .objection = objection,
    .share = share,
    .stop = stop,
    .steps = {[CL_IN] = cl_in, [CL_OUT] = cl_out},
};
