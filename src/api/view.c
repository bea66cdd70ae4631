#include "api/view.h"

#include "driver/gl/buffer.h"

#include <stdlib.h>

struct view {
    struct texels texels;
    GLuint buffer;
};

static void close_one(const struct gl *gl, struct view **view)
{
    if (!*view)
        return;
    clgli_texels_close(gl, &(*view)->texels);
    clgli_buffer_delete(gl, &(*view)->buffer);
    free(*view);
    *view = NULL;
}

static clgl_status open_one(const struct gl *gl, const struct storage *storage, bool wide,
                            struct view *view)
{
    struct layout layout = clgli_natural_layout(storage->shape.format);
    if (wide)
        layout.component = clgli_widest_component(layout.component);
    const struct buffer_desc desc = {.size =
                                         texel_count(&storage->shape) * clgli_texel_size(layout)};
    TRY(clgli_texels_open(gl, storage->name, &storage->shape, layout, &view->texels));
    return clgli_buffer_create(gl, &desc, &view->buffer);
}

clgl_status clgli_view_read(clgl_object *image, bool wide, GLuint *buffer)
{
    clgl_bridge *bridge = image->resource.bridge;
    const struct gl *gl = &bridge->gl;
    struct view **view = &image->views[wide];
    assert(clgli_is_locked(&bridge->lock) && image->owner == OWNER_GL);
    if (!*view) {
        *view = calloc(1, sizeof **view);
        const clgl_status status =
            *view ? open_one(gl, &image->storage, wide, *view) : FAIL_MEMORY();
        if (status != CLGL_OK) {
            close_one(gl, view);
            return status;
        }
    }

    struct texels *texels = &(*view)->texels;
    const uint64_t start = clgli_now();
    *buffer = (*view)->buffer;
    gl_barrier(gl);
    clgli_storage_begin_gl(gl, &image->storage);
    const clgl_status status = clgli_texels_to_buffer(gl, texels, *buffer);
    clgli_storage_end_gl(gl, &image->storage);
    if (texels->waited)
        clgli_count_wait(&bridge->counters, "wait for GL", start);
    if (texels->host_reason)
        clgli_count(&bridge->counters, COUNTER_CONVERTED_BYTES,
                    texel_count(&image->storage.shape) * clgli_texel_size(texels->layout));
    return status;
}

void clgli_view_close(clgl_object *image, const struct gl *gl)
{
    for (size_t i = 0; i < COUNT(image->views); i++)
        close_one(gl, &image->views[i]);
}
