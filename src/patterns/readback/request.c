#include "patterns/readback/request.h"

#include "api/checks.h"
#include "api/overlap.h"
#include "api/view.h"
#include "driver/gl/buffer.h"

#include <stdlib.h>

static clgl_status check_in_gl(clgl_object *object, size_t offset, size_t size)
{
    TRY(clgli_bridge_require_gl(object->resource.bridge));
    TRY(clgli_object_check_fresh(object));
    return clgli_overlap_check(object, &(struct use){&object->storage, CLGL_READ, offset, size},
                               false);
}

// From `buffer` at `offset`, or from `region` of the image if there is one.
static clgl_status read_in_cl(struct request *request, const clgl_object *object, cl_mem buffer,
                              size_t offset, size_t size, const clgl_region *region)
{
    const struct cl *cl = &object->resource.bridge->cl;
    cl_command_queue queue = object->queue ? object->queue : cl->queue;
    uint8_t *host = request->raw ? request->raw : request->staging->host + request->offset;
    TRY(clgli_cl_order(cl, queue));
    if (!region) {
        TRY(CALL_CL(cl, clEnqueueReadBuffer, queue, buffer, CL_FALSE, offset, size, host, 0, NULL,
                    &request->event));
    } else {
        const size_t origin[3] = {region->x, region->y, region->z};
        const size_t extent[3] = {region->width, region->height, region->depth};
        TRY(CALL_CL(cl, clEnqueueReadImage, queue, object->storage.mem, CL_FALSE, origin, extent, 0,
                    0, host, 0, NULL, &request->event));
    }
    if (clgli_cl_order(cl, queue) != CLGL_OK || cl->fn.clFlush(queue) != CL_SUCCESS)
        clgli_cl_finish(cl, queue);
    return CLGL_OK;
}

clgl_status clgli_request_buffer(struct request *request, clgl_object *buffer, size_t offset)
{
    const struct gl *gl = &buffer->resource.bridge->gl;
    if (!request->from_gl)
        return read_in_cl(request, buffer, buffer->storage.mem, offset, request->size, NULL);
    TRY(check_in_gl(buffer, offset, request->size));
    gl_barrier(gl);
    clgli_storage_begin_gl(gl, &buffer->storage);
    clgli_buffer_copy(gl, buffer->storage.name, offset, request->staging->name, request->offset,
                      request->size);
    clgli_storage_end_gl(gl, &buffer->storage);
    request->fence = gl_fence(gl);
    return CLGL_OK;
}

static clgl_status image_in_gl(struct request *request, clgl_object *image, clgl_region region)
{
    const struct gl *gl = &image->resource.bridge->gl;
    const struct shape *shape = &image->storage.shape;
    GLuint whole = 0;
    TRY(check_in_gl(image, 0, image->storage.size));
    TRY(clgli_view_read(image, false, &whole));

    // Whole rows lie together, and take one copy for each layer.
    const size_t texel = clgli_texel_size(request->layout);
    const size_t rows = region.width == shape->width ? region.height : 1;
    const size_t piece = rows * region.width * texel;
    size_t to = request->offset;
    for (size_t z = region.z; z < region.z + region.depth; z++)
        for (size_t y = region.y; y < region.y + region.height; y += rows, to += piece)
            clgli_buffer_copy(gl, whole,
                              ((z * shape->height + y) * shape->width + region.x) * texel,
                              request->staging->name, to, piece);
    request->fence = gl_fence(gl);
    return CLGL_OK;
}

clgl_status clgli_request_image(struct request *request, clgl_object *image, clgl_region region)
{
    const struct storage *storage = &image->storage;
    if (request->from_gl)
        return image_in_gl(request, image, region);
    const size_t texel = clgli_texel_size(storage->layout);
    const size_t size = request->size / clgli_texel_size(request->layout) * texel;
    if (storage->bgra || !same_layout(storage->layout, request->layout)) {
        request->raw_coding =
            (struct coding){storage->layout, storage->bgra ? PACKED_BGRA : UNPACKED};
        request->raw = malloc(size);
        if (!request->raw)
            return FAIL_MEMORY();
    }
    return read_in_cl(request, image, storage->backing, region.x * texel, size,
                      storage->backing ? NULL : &region);
}

clgl_status clgli_request_complete(const struct gl *gl, struct request *request)
{
    if (request->from_gl)
        return clgli_staging_to_host(gl, request->staging, request->offset, request->size);
    if (request->raw)
        clgli_convert(request->raw, request->raw_coding, request->staging->host + request->offset,
                      (struct coding){request->layout, UNPACKED},
                      request->size / clgli_texel_size(request->layout), NULL);
    return CLGL_OK;
}
