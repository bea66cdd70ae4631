// The driver's own sharing: cl_khr_gl_sharing. What it cannot share, or would share wrongly, goes
// through a stage.
#include "driver/gl/buffer.h"
#include "driver/gl/describe.h"
#include "driver/gl/guard.h"
#include "driver/gl/mutable.h"
#include "transport/route/route.h"
#include "transport/stage.h"

static clgl_status open_route(struct transport *transport)
{
    if (!transport->cl->shares_with)
        return FAIL(CLGL_ERROR_UNAVAILABLE, "%s", transport->cl->no_sharing);
    return CLGL_OK;
}

// Other devices leave such an image to `external`. The inline device has only the host after this.
static bool is_staged_for_inline(const struct transport *transport, const struct storage *storage)
{
    if (!transport->cl->is_inline || !is_image(storage))
        return false;
    // The device would share it as CL_sRGBA, and every route gives CL_RGBA.
    if (storage->shape.format->gl == GL_SRGB8_ALPHA8)
        return true;
    return storage->wrapped &&
           ((storage->flags & CLGL_MAY_ORPHAN) ||
            clgli_texture_lacks_levels(transport->gl, storage->name, &storage->shape));
}

static const char *objection(const struct transport *transport, const struct storage *storage)
{
    const struct gl *gl = transport->gl;
    const struct cl_quirks *quirks = &transport->cl->quirks;
    const struct shape *shape = &storage->shape;
    const bool buffer = !is_image(storage);
    if (shape->samples)
        return NULL;
    if (storage->wrapped && (storage->flags & CLGL_MAY_ORPHAN) && !transport->cl->is_inline)
        return "with CLGL_MAY_ORPHAN, the driver's cl_mem could lose its storage unnoticed";
    if (quirks->sharing_needs_gl_thread && storage->in_ring)
        return "the driver's sharing would hold up a ring's filling thread, or race with GL";
    if (needs_conversion(storage) || is_staged_for_inline(transport, storage))
        return clgli_stage_objection(transport, storage);
    if (storage->wrapped && clgli_texture_lacks_levels(gl, storage->name, shape))
        return "the texture is incomplete: its filter needs mipmaps that it does not have";
    if (quirks->no_gl_sub_buffers && buffer && (storage->flags & CLGL_SUB_BUFFERS))
        return "some drivers crash on a sub-buffer of a GL buffer";
    if (quirks->no_image_of_gl_buffer && buffer && (storage->flags & CLGL_BUFFER_IMAGES))
        return "some drivers cannot use an image that is made of a GL buffer";
    if (quirks->loses_persistent_maps && buffer && storage->wrapped &&
        clgli_buffer_is_persistent(gl, storage->name))
        return "some drivers leave what CL writes out of a persistent map";
    if (quirks->wrong_array_layers && is_array(shape) &&
        clgli_texture_has_mipmaps(gl, storage->name, shape))
        return "some drivers find the wrong layers in an array texture with mipmaps";
    if (quirks->ignores_texture_range && shape->target == GL_TEXTURE_BUFFER)
        return "some drivers ignore a buffer texture's range, and refuse it new storage";
    return NULL;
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

static clgl_status borrow(const struct transport *transport, GLuint name, const struct shape *shape,
                          cl_mem *mem)
{
    const struct cl *cl = transport->cl;
    const bool guarded = cl->quirks.disturbs_gl_state;
    const struct guard guard =
        guarded ? clgli_guard_begin(transport->gl, shape) : (struct guard){0};
    transport->gl->fn.Flush();

    cl_int error = CL_SUCCESS;
    const char *call = "clCreateFromGLBuffer";
    if (shape->kind == CLGL_BUFFER) {
        *mem = cl->fn.clCreateFromGLBuffer(cl->context, CL_MEM_READ_WRITE, name, &error);
    } else if (shape->kind == CLGL_TEXTURE) {
        call = "clCreateFromGLTexture";
        *mem = cl->fn.clCreateFromGLTexture(cl->context, CL_MEM_READ_WRITE, shape->target,
                                            shape->level, name, &error);
    } else {
        call = "clCreateFromGLRenderbuffer";
        *mem = cl->fn.clCreateFromGLRenderbuffer(cl->context, CL_MEM_READ_WRITE, name, &error);
    }
    if (guarded)
        clgli_guard_end(transport->gl, guard);
    const clgl_status status = cl_made(call, *mem, error);
    if (status != CLGL_OK)
        clgli_cl_extend_cause(cl);
    return status == CLGL_ERROR_CL ? CLGL_ERROR_UNAVAILABLE : status;
}

static bool needs_stage(const struct transport *transport, const struct storage *storage)
{
    const struct cl_quirks *quirks = &transport->cl->quirks;
    if (storage->shape.samples)
        return false;
    if (needs_conversion(storage) || storage->may_move ||
        is_staged_for_inline(transport, storage) ||
        (quirks->misses_fast_clears && is_image(storage)))
        return true;
    if (quirks->loses_unfilled_faces && is_face(&storage->shape) &&
        clgli_is_mutable(transport->gl, storage->name, &storage->shape))
        return true;
    return quirks->wrong_levels && storage->wrapped && storage->shape.kind == CLGL_TEXTURE &&
           !clgli_texture_is_whole(transport->gl, storage->name, &storage->shape);
}

static clgl_status share(struct transport *transport, struct storage *storage)
{
    if (!needs_stage(transport, storage)) {
        TRY(clgli_storage_make_gl(transport->gl, storage));
        TRY(borrow(transport, storage->name, &storage->shape, &storage->mem));
        storage->driver_mem = storage->mem;
        // CL has only GL's reads of samples, so their format needs no trial.
        return is_image(storage) && !storage->shape.samples ? check_format(transport->cl, storage)
                                                            : CLGL_OK;
    }
    struct stage *stage = storage->state;
    cl_mem *mem = is_image(storage) ? &stage->mem : &storage->mem;
    TRY(clgli_buffer_create(transport->gl, &(struct buffer_desc){.size = storage->size},
                            &stage->name));
    TRY(borrow(transport, stage->name, &(struct shape){.size = storage->size}, mem));
    storage->driver_mem = *mem;
    return clgli_stage_open(transport, storage);
}

static clgl_status change_hands(const struct batch *batch, bool held, cl_event wait, cl_event *done)
{
    const struct cl_api *fn = &batch->transport->cl->fn;
    return clgli_batch_call(batch, held ? "clEnqueueAcquireGLObjects" : "clEnqueueReleaseGLObjects",
                            held ? fn->clEnqueueAcquireGLObjects : fn->clEnqueueReleaseGLObjects,
                            held, wait, done);
}

const struct route clgli_route_native = {
    .name = "native",
    .syncs = 1U << CLGL_SYNC_EVENT | 1U << CLGL_SYNC_IMPLICIT | 1U << CLGL_SYNC_FINISH,
    .state_size = sizeof(struct stage),
    .borrows = true,
    .open = open_route,
    .objection = objection,
    .share = share,
    .stop = clgli_stage_stop,
    .free = clgli_stage_free,
    .copy_in_gl = clgli_stage_copy_in_gl,
    .copy_in_cl = clgli_stage_copy_in_cl,
    .change_hands = change_hands,
};
