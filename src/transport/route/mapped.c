// A persistently mapped GL buffer is the CL buffer's host pointer. Such memory is current on the
// host only while CL has it mapped, so it is mapped for as long as GL has the object.
#include "driver/gl/buffer.h"
#include "transport/route/route.h"

struct mapped {
    void *host;
    bool in_use; // CL has mapped it at least once
};

static clgl_status open_route(struct transport *transport)
{
    if (!transport->gl->fn.BufferStorage)
        return FAIL(CLGL_ERROR_UNAVAILABLE,
                    "GL lacks persistent maps (GL 4.4, GL_ARB_buffer_storage or "
                    "GL_EXT_buffer_storage)");
    return CLGL_OK;
}

static const char *objection(const struct transport *transport, const struct storage *storage)
{
    (void)transport;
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

static clgl_status share(struct transport *transport, struct storage *storage)
{
    const struct cl *cl = transport->cl;
    struct mapped *mapped = storage->state;
    const struct buffer_desc desc = {
        .kind = BUFFER_PERSISTENT,
        .size = storage->size,
        .map = &mapped->host,
    };
    TRY(clgli_buffer_create(transport->gl, &desc, &storage->name));

    cl_int error = CL_SUCCESS;
    storage->mem = cl->fn.clCreateBuffer(cl->context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR,
                                         storage->size, mapped->host, &error);
    TRY(cl_made("clCreateBuffer", storage->mem, error));
    TRY(map(cl, cl->service, storage, CL_TRUE));
    mapped->in_use = true;
    return CLGL_OK;
}

// Unmapping makes a device with its own memory read the host's, which goes with the GL context.
static void stop(struct transport *transport, struct storage *storage, const struct gl *gl)
{
    const struct cl *cl = transport->cl;
    const struct mapped *mapped = storage->state;
    if (!mapped->in_use || storage->held || (!gl && !cl->is_cpu))
        return;
    cl->fn.clEnqueueUnmapMemObject(cl->service, storage->mem, mapped->host, 0, NULL, NULL);
    clgli_cl_finish(cl, cl->service);
}

static clgl_status change_hands(const struct batch *batch, bool held, cl_event wait, cl_event *done)
{
    (void)wait, (void)done;
    const struct cl *cl = batch->transport->cl;
    for (size_t i = 0; i < batch->count; i++) {
        struct storage *storage = batch->uses[i].storage;
        const struct mapped *mapped = storage->state;
        if (storage->held != held)
            TRY(held ? CALL_CL(cl, clEnqueueUnmapMemObject, batch->queue, storage->mem,
                               mapped->host, 0, NULL, NULL)
                     : map(cl, batch->queue, storage, CL_FALSE));
        storage->held = held;
    }
    return CLGL_OK;
}

const struct route clgli_route_mapped = {
    .name = "mapped",
    .syncs = 1U << CLGL_SYNC_FINISH,
    .state_size = sizeof(struct mapped),
    .driver_copies = true,
    .open = open_route,
    .objection = objection,
    .share = share,
    .stop = stop,
    .change_hands = change_hands,
};
