// The driver's own sharing: cl_khr_gl_sharing.
#include "driver/cl/memory.h"
#include "driver/gl/buffer.h"
#include "driver/gl/describe.h"
#include "transport/route/route.h"
#include "transport/sync/semaphore_pool.h"

static clgl_status open_route(clgl_bridge *bridge)
{
    if (!bridge->cl.shares_with)
        return FAIL(CLGL_ERROR_UNAVAILABLE, "%s", bridge->cl.no_sharing);
    return CLGL_OK;
}

static const char *objection(const clgl_bridge *bridge, const struct storage *storage)
{
    if (storage->wrapped && (storage->flags & CLGL_MAY_ORPHAN))
        return "with CLGL_MAY_ORPHAN, the driver's cl_mem could lose its storage unnoticed";
    if (storage->wrapped && clgli_texture_lacks_levels(&bridge->gl, storage->name, &storage->shape))
        return "the texture is incomplete: its filter needs mipmaps that it does not have";
    if (!is_image(storage) && (storage->flags & CLGL_SUB_BUFFERS))
        return "NVIDIA crashes on a sub-buffer of a GL buffer";
    if (!is_image(storage) && (storage->flags & CLGL_BUFFER_IMAGES))
        return "NVIDIA cannot use an image that is made of a GL buffer";
    if (!is_image(storage) && storage->wrapped &&
        clgli_buffer_is_persistent(&bridge->gl, storage->name))
        return "NVIDIA leaves what CL writes out of a persistent map";
    const GLenum target = storage->shape.target;
    if (is_array(&storage->shape) &&
        clgli_texture_has_mipmaps(&bridge->gl, storage->name, &storage->shape))
        return "NVIDIA finds the wrong layers in an array texture with mipmaps";
    if (target == GL_TEXTURE_BUFFER)
        return "NVIDIA ignores a buffer texture's range, and refuses it new storage while shared";
    return clgli_needs_conversion(storage);
}

// Drivers may give RGBA8 as CL_BGRA, which a kernel cannot tell apart.
static clgl_status check_format(const struct cl *cl, struct storage *storage)
{
    const cl_image_format wanted = clgli_layout_to_cl(storage->layout);
    cl_image_format got = {0};
    TRY(CALL_CL(cl, clGetImageInfo, storage->mem, CL_IMAGE_FORMAT, sizeof got, &got, NULL));
    storage->verbatim = true;
    storage->bgra = got.image_channel_order == CL_BGRA && wanted.image_channel_order == CL_RGBA;
    if (got.image_channel_data_type != wanted.image_channel_data_type ||
        (got.image_channel_order != wanted.image_channel_order && !storage->bgra))
        return FAIL(CLGL_ERROR_UNAVAILABLE, "the driver shares %s in another format",
                    storage->shape.format->name);
    return CLGL_OK;
}

static clgl_status share(clgl_bridge *bridge, struct storage *storage)
{
    const struct cl *cl = &bridge->cl;
    const struct shape *shape = &storage->shape;
    TRY(clgli_storage_make_gl(&bridge->gl, storage));
    bridge->gl.fn.Flush();

    cl_int error = CL_SUCCESS;
    const char *call = "clCreateFromGLBuffer";
    if (shape->kind == CLGL_BUFFER) {
        storage->mem =
            cl->fn.clCreateFromGLBuffer(cl->context, CL_MEM_READ_WRITE, storage->name, &error);
    } else if (shape->kind == CLGL_TEXTURE) {
        call = "clCreateFromGLTexture";
        storage->mem = cl->fn.clCreateFromGLTexture(cl->context, CL_MEM_READ_WRITE, shape->target,
                                                    shape->level, storage->name, &error);
    } else {
        call = "clCreateFromGLRenderbuffer";
        storage->mem = cl->fn.clCreateFromGLRenderbuffer(cl->context, CL_MEM_READ_WRITE,
                                                         storage->name, &error);
    }
    const clgl_status status = cl_made(call, storage->mem, error);
    if (status != CLGL_OK)
        return status == CLGL_ERROR_CL ? CLGL_ERROR_UNAVAILABLE : status;
    return is_image(storage) ? check_format(cl, storage) : CLGL_OK;
}

static cl_mem own_mem(const struct storage *storage)
{
    return storage->mem;
}

static clgl_status change_hands(struct handoff *handoff, bool held)
{
    const struct cl *cl = &handoff->bridge->cl;
    const cl_uint count = clgli_collect(handoff, CLGL_ROUTE_NATIVE, held, own_mem);
    if (count == 0)
        return CLGL_OK;

    cl_event *event = NULL;
    if (handoff->wants_event && !handoff->undoing) {
        clgli_cl_free_event(cl, &handoff->own_event);
        event = &handoff->own_event;
    }
    const cl_event *gate = handoff->gate ? &handoff->gate : NULL;
    TRY(held ? CALL_CL(cl, clEnqueueAcquireGLObjects, handoff->queue, count, handoff->lists.mems,
                       gate != NULL, gate, event)
             : CALL_CL(cl, clEnqueueReleaseGLObjects, handoff->queue, count, handoff->lists.mems, 0,
                       NULL, event));
    clgli_mark_held(handoff, CLGL_ROUTE_NATIVE, held);
    return CLGL_OK;
}

static clgl_status cl_in(struct handoff *handoff)
{
    return change_hands(handoff, true);
}

static clgl_status cl_out(struct handoff *handoff)
{
    return change_hands(handoff, false);
}

const struct route clgli_route_native = {
    .name = "native",
    .syncs = 1U << CLGL_SYNC_EVENT | 1U << CLGL_SYNC_IMPLICIT | 1U << CLGL_SYNC_FINISH,
    .borrows = true,
    .open = open_route,
    .objection = objection,
    .share = share,
    .steps = {[CL_IN] = cl_in, [CL_OUT] = cl_out},
};
