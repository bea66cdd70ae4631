#include "transport/contents.h"

#include "driver/cl/image.h"
#include "driver/gl/buffer.h"
#include "driver/gl/texels.h"
#include "driver/gl/texture.h"

#include <stdlib.h>
#include <string.h>

enum {
    DEBUG_BYTE = 0xCD,
};

static void fill_buffer(const struct gl *gl, const struct storage *storage, const void *data,
                        const struct storage *old)
{
    size_t filled = 0;
    if (data) {
        filled = storage->size;
        clgli_buffer_write(gl, storage->name, 0, filled, data);
    } else if (old) {
        filled = min_size(old->size, storage->size);
        gl_barrier(gl);
        clgli_storage_begin_gl(gl, old);
        clgli_buffer_copy(gl, old->name, 0, storage->name, 0, filled);
        clgli_storage_end_gl(gl, storage);
    }
    if (filled < storage->size)
        clgli_buffer_zero(gl, storage->name, filled, storage->size - filled);
    clgli_storage_end_gl(gl, storage);
}

static clgl_status keep_through_host(const struct gl *gl, const struct storage *storage,
                                     const struct storage *old, uint8_t *texels)
{
    const struct shape *to = &storage->shape;
    const struct shape *from = &old->shape;
    const size_t texel = clgli_texel_size(storage->layout);
    uint8_t *before = malloc(texel_count(from) * texel);
    if (!before)
        return FAIL_MEMORY();
    const clgl_status status = clgli_texels_download(gl, old->name, from, storage->layout, before);
    for (size_t z = 0; status == CLGL_OK && z < min_size(to->depth, from->depth); z++)
        for (size_t y = 0; y < min_size(to->height, from->height); y++)
            memcpy(texels + (z * to->height + y) * to->width * texel,
                   before + (z * from->height + y) * from->width * texel,
                   min_size(to->width, from->width) * texel);
    free(before);
    return status;
}

// The texels go through the host because glCopyImageSubData refuses a texture that the
// application's filter has made incomplete.
static clgl_status fill_texture(const struct gl *gl, const struct storage *storage,
                                const struct storage *old)
{
    uint8_t *texels = calloc(storage->size, 1);
    if (!texels)
        return FAIL_MEMORY();
    clgl_status status = CLGL_OK;
    if (old) {
        gl_barrier(gl);
        status = keep_through_host(gl, storage, old, texels);
    }
    if (status == CLGL_OK)
        status = clgli_texels_upload(gl, storage->name, &storage->shape, storage->layout, texels);
    if (status == CLGL_OK && old)
        clgli_texture_copy_sampling(gl, storage->shape.target, old->name, storage->name);
    free(texels);
    return status;
}

clgl_status clgli_contents_fill(const struct gl *gl, const struct storage *storage,
                                const void *data, const struct storage *old)
{
    if (is_image(storage))
        return storage->wrapped ? CLGL_OK : fill_texture(gl, storage, old);
    // An upload may still be running, or work for the last user of pooled memory.
    clgli_storage_begin_gl(gl, storage);
    if (!storage->wrapped)
        fill_buffer(gl, storage, data, old);
    return CLGL_OK;
}

// Only an aid, so a failure is no reason to fail the hand-off.
void clgli_contents_spoil(const struct batch *batch)
{
    static const cl_float magenta[4] = {1, 0, 1, 1};
    static const cl_uint integers[4] = {DEBUG_BYTE / 2, 0, DEBUG_BYTE / 2, DEBUG_BYTE / 2};
    const struct cl *cl = batch->transport->cl;
    for (const struct use *use = batch->uses; use < batch->uses + batch->count; use++) {
        const struct storage *storage = use->storage;
        const void *colour =
            is_integer(storage->layout.component) ? (const void *)integers : magenta;
        if (use->access == CLGL_OVERWRITE && buffer_in_cl(storage))
            cl->fn.clEnqueueFillBuffer(batch->queue, buffer_in_cl(storage), &(uint8_t){DEBUG_BYTE},
                                       1, use->offset, use->size, 0, NULL, NULL);
        else if (use->access == CLGL_OVERWRITE)
            cl->fn.clEnqueueFillImage(batch->queue, storage->mem, colour,
                                      WHOLE_IMAGE(storage->shape), 0, NULL, NULL);
    }
    if (clgli_batch_order(batch) != CLGL_OK)
        clgli_cl_finish(cl, batch->queue);
}
